package csv

import (
	"context"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/internal/par"
)

// pass is one reading of some columns of some chunks.
type pass struct {
	chunks   []chunk
	firsts   []int // the first row of each chunk, and then the total
	builders []builder
	workers  int
	keep     bool // the values, and not just their types
}

func (l *layout) newPass(ctx context.Context, chunks []chunk, cols []int, keep bool) *pass {
	p := &pass{chunks, make([]int, len(chunks)+1), make([]builder, len(cols)), par.Workers(ctx, len(chunks)), keep}
	for i, c := range chunks {
		p.firsts[i+1] = p.firsts[i] + c.rows
	}
	for i, col := range cols {
		p.builders[i] = builder{pass: p, Field: l.names.Fields[col], col: col, dialect: &l.dialects[col], found: l.found[col]}
	}
	return p
}

func (p *pass) rows() int { return p.firsts[len(p.chunks)] }

// sweep parses what the drafts lack.
func (p *pass) sweep(ctx context.Context) error {
	done := make([][]bool, len(p.builders)) // as of now, since drafts change on the way
	for k := range p.builders {
		if d := p.builders[k].draft; d != nil {
			done[k] = d.done
		}
	}
	return par.Each(par.WithThreads(ctx, p.workers), len(p.chunks), func(worker, i int) error {
		var s *scanner
		for k := range p.builders {
			if done[k] != nil && done[k][i] {
				continue
			}
			if s == nil {
				s = newScanner()
				defer s.free()
				if err := s.split(ctx, p.chunks[i]); err != nil {
					return err
				}
			}
			b := &p.builders[k]
			c, err := s.column(ctx, b.col, b.dialect)
			if err != nil {
				return err
			}
			if row := b.add(c, worker, i); row >= 0 {
				return s.errorAt(ctx, int(c.Starts[row]), "column %q: %w: %.80q does not fit %s", b.Name, dtype.ErrType, c.At(row), b.Type)
			}
		}
		return nil
	})
}

func (p *pass) schema() *dtype.Schema {
	fields := make([]dtype.Field, len(p.builders))
	for k := range p.builders {
		_, d := p.builders[k].note(0)
		fields[k] = dtype.Field{Name: p.builders[k].Name, Type: d.typ}
	}
	return dtype.NewSchema(fields...)
}

// complete sweeps until no draft lacks a chunk. Later sweeps read only the chunks that came before a change of type.
func (p *pass) complete(ctx context.Context) error {
	for k := 0; k < len(p.builders); k++ {
		if d := p.builders[k].draft; len(p.chunks) > 0 && (d == nil || slices.Contains(d.done, false)) {
			if err := p.sweep(ctx); err != nil {
				return err
			}
			k = -1
		}
	}
	return nil
}

// learn finds the type of every column, and every fault of the files, without keeping any values.
func (p *pass) learn(ctx context.Context) error {
	if err := p.sweep(ctx); err != nil {
		return err
	}
	for k := range p.builders {
		// The loops for plain floats note no decimal mark, which matters only where there are two.
		if b := &p.builders[k]; b.draft != nil && (b.dialect.settled(b.found) || b.found&(numerals.Comma|numerals.LoneComma) == 0 && b.dialect.decimal != ',') {
			b.draft.done = slices.Repeat([]bool{true}, len(p.chunks))
		}
	}
	return p.complete(ctx)
}

func (p *pass) table(ctx context.Context) (*column.Table, error) {
	if p.rows() > column.MaxRows {
		return nil, fmt.Errorf("%s: %d rows are more than the %d that one process holds in a frame", p.chunks[0].in.Path, p.rows(), column.MaxRows)
	}
	if err := p.complete(ctx); err != nil {
		return nil, err
	}
	t := &column.Table{Schema: p.schema(), Columns: make([]column.Column, len(p.builders)), Len: p.rows()}
	for k := range p.builders {
		if d := p.builders[k].draft; d.text != nil && d.text.unique {
			d.text.fit()
			d.done = d.text.placed
		}
	}
	if err := p.sweep(ctx); err != nil { // for the text that had no place yet
		return nil, err
	}
	err := par.Each(par.WithThreads(ctx, p.workers), len(p.builders), func(_, k int) (err error) {
		t.Columns[k], err = p.builders[k].draft.finish(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}
