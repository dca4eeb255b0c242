package dataset

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

func (s *source) String() string        { return s.name }
func (s *source) Schema() *dtype.Schema { return s.schema }
func (s *source) Parts() []int          { return s.rows }

func (s *source) Summary(at, col int) plan.Summary {
	p, f := s.parts[at], s.schema.Fields[col]
	if key := s.keys[f.Name]; key != nil {
		if !key.Has(p.file) {
			return plan.Summary{AllMissing: true}
		}
		return plan.Summary{Range: vec.Take(nil, key, []uint32{uint32(p.file), uint32(p.file)}), AllPresent: true, Distinct: 1}
	}
	stored := p.Stored.Index(f.Name)
	if stored < 0 {
		return plan.Summary{AllMissing: p.counted == nil}
	}
	summary := p.run.Summary(at-p.run.first, stored)
	if summary.Range.Type != f.Type {
		summary.Range = column.Column{}
	}
	return summary
}

func (s *source) Weigh(at int, cols []int) int64 {
	p, stored := s.parts[at], []int(nil)
	for _, col := range cols {
		if i := p.Stored.Index(s.schema.Fields[col].Name); i >= 0 {
			stored = append(stored, i)
		}
	}
	return p.run.Weigh(at-p.run.first, stored) + 8*int64(s.rows[at]*(len(cols)-len(stored)))
}

func (s *source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	var tables []*column.Table
	for lo, hi := 0, 0; lo < len(parts); lo = hi {
		for hi < len(parts) && s.parts[parts[hi]].run == s.parts[parts[lo]].run {
			hi++
		}
		t, err := s.readRun(ctx, nil, parts[lo:hi], cols)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return vec.Concat(ctx, s.schema.Select(cols), tables)
}

func (s *source) Lend(ctx context.Context, a *mem.Arena, part int, cols []int) (*column.Table, error) {
	return s.readRun(par.WithThreads(ctx, 1), a, []int{part}, cols)
}

// readRun reads parts of one run. With an arena there is only one.
func (s *source) readRun(ctx context.Context, a *mem.Arena, parts, cols []int) (out *column.Table, err error) {
	first, schema := s.parts[parts[0]], s.schema.Select(cols)
	var (
		stored           *column.Table
		inRun, inStorage []int
	)
	for _, at := range parts {
		inRun = append(inRun, at-first.run.first)
	}
	for _, f := range schema.Fields {
		if i := first.Stored.Index(f.Name); i >= 0 {
			inStorage = append(inStorage, i)
		}
	}
	if a != nil {
		stored, err = first.run.Lend(ctx, a, inRun[0], inStorage)
	} else {
		stored, err = first.run.Read(ctx, inRun, inStorage)
	}
	if err != nil {
		return nil, err
	}
	out = &column.Table{Schema: schema, Columns: make([]column.Column, len(cols)), Len: stored.Len}
	next := stored.Columns
	for i, f := range schema.Fields {
		c := &out.Columns[i]
		if first.Stored.Index(f.Name) >= 0 {
			*c, next = next[0], next[1:]
		} else if *c, err = s.derived(ctx, f, parts, out.Len); err != nil {
			return nil, err
		}
		if p := first.periods[f.Name]; p != "" {
			*c, err = p.Starts(c)
		}
		if err == nil {
			*c, err = Cast(ctx, *c, f)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: column %q: %w", first.path, f.Name, err)
		}
	}
	return out, nil
}

// pieceRows is how many rows are made or cast at a time.
const pieceRows = 1 << 18

// derived returns the n rows of a column that the files do not store.
func (s *source) derived(ctx context.Context, f dtype.Field, parts []int, n int) (column.Column, error) {
	key := s.keys[f.Name]
	if key == nil {
		if m := s.parts[parts[0]].member; m.counted == nil || m.countedName() != f.Name {
			return vec.Missing(nil, f.Type, n), nil
		}
		f.Type = dtype.Int64
	}
	out, err := vec.NewAssemblers([]dtype.Field{f}, n)
	if err != nil {
		return column.Column{}, err
	}
	a, at := mem.NewArena(), 0
	defer a.Free()
	for _, i := range parts {
		p := s.parts[i]
		for lo := 0; lo < s.rows[i] && ctx.Err() == nil; lo += pieceRows {
			a.Reset()
			var piece column.Column
			if size := min(pieceRows, s.rows[i]-lo); key != nil {
				value := key.Slice(p.file, p.file+1)
				piece = vec.Repeat(a, &value, size)
			} else {
				piece = vec.Sequence(a, p.firstRow+int64(lo), size)
				for row, position := range column.Values[int64](&piece) {
					column.Values[int64](&piece)[row] = p.counted.Start + position*p.counted.Step
				}
				piece.Bounds = vec.Measure(&piece)
			}
			out[0].Put(at, &piece)
			at += piece.Len
		}
	}
	if err := ctx.Err(); err != nil {
		return column.Column{}, err
	}
	return out[0].Finish(ctx)
}

// Cast returns c in the type of a field, and fails if that loses a value.
func Cast(ctx context.Context, c column.Column, to dtype.Field) (column.Column, error) {
	if c.Type == to.Type {
		return c, nil
	}
	from := dtype.Field{Name: to.Name, Type: c.Type}
	term, err := fn.Cast(fn.Column(from), to.Type)
	if err != nil {
		return c, err
	}
	out, err := vec.NewAssemblers([]dtype.Field{to}, c.Len)
	if err != nil {
		return c, err
	}
	input := &column.Table{Schema: dtype.NewSchema(from), Columns: []column.Column{c}, Len: c.Len}
	program := eval.Compile(input.Schema, []*fn.Term{term})
	err = par.Ranges(ctx, c.Len, pieceRows, func(_, lo, hi int) error {
		e := eval.New(program)
		defer e.Close()
		e.Start(input, lo, hi, int64(lo))
		piece, err := e.Value(0, nil)
		if err != nil {
			return err
		} else if before := c.Slice(lo, hi); piece.Missing() > before.Missing() {
			return fmt.Errorf("%w: a value is not in %s", dtype.ErrType, to.Type)
		}
		out[0].Put(lo, piece)
		return nil
	})
	if err != nil {
		return c, err
	}
	return out[0].Finish(ctx)
}
