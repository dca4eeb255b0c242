package json

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// pass is one reading of some chunks. It parses them into drafts of the types that the values so far suggest,
// and starts a new draft when a column's type changes.
type pass struct {
	*files
	chunks   []int
	firsts   []int // the first row of each chunk, and then the total
	declared opt.Types
	wanted   func(name string) bool
	keep     bool // the values, and not just their types
	parsers  []*parser

	mu     sync.Mutex
	found  shape
	paths  int
	drafts []*draft // in the columns' order; the slice is replaced, not changed
}

// draft is a column of one type under construction.
type draft struct {
	dtype.Field
	parts *vec.Assembler
	done  []bool // by chunk
}

func (f *files) newPass(ctx context.Context, chunks []int, declared opt.Types, wanted func(string) bool, keep bool) *pass {
	p := &pass{files: f, chunks: chunks, firsts: make([]int, len(chunks)+1), declared: declared, wanted: wanted, keep: keep}
	for i, c := range chunks {
		p.firsts[i+1] = p.firsts[i] + f.chunks[c].Rows
	}
	p.parsers = make([]*parser, par.Workers(ctx, len(chunks)))
	for i := range p.parsers {
		p.parsers[i] = newParser(wanted)
	}
	return p
}

func (p *pass) free() {
	for _, parser := range p.parsers {
		parser.free()
	}
}

func (p *pass) rows() int { return p.firsts[len(p.chunks)] }

// note adds what a parser has met, and returns the drafts that suit all there is.
func (p *pass) note(t *tree) ([]*draft, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	paths, changed := p.found.merge(&t.root)
	if p.paths += paths; p.paths > maxPaths {
		return nil, fmt.Errorf("%s has more than the limit of %d different keys", p.pattern, maxPaths)
	} else if !changed {
		return p.drafts, nil
	}
	var fields []dtype.Field
	for _, name := range p.found.names() {
		t, isDeclared := p.declared[name]
		if !p.wanted(name) {
			continue
		} else if !isDeclared {
			t = p.found.fields[name].typ(dtype.Float64)
		}
		fields = append(fields, dtype.Field{Name: name, Type: t})
	}
	err := p.redraft(fields)
	return p.drafts, err
}

// redraft keeps the drafts whose field is among these, and starts the others.
func (p *pass) redraft(fields []dtype.Field) error {
	old := make(map[dtype.Field]*draft, len(p.drafts))
	for _, d := range p.drafts {
		old[d.Field] = d
	}
	if textfile.TooSparse(p.size, p.allRows*leaves(dtype.Struct(fields...))) {
		return fmt.Errorf("%s: its records share so few keys that they make no table", p.pattern)
	}
	drafts := make([]*draft, len(fields))
	for i, f := range fields {
		if drafts[i] = old[f]; drafts[i] == nil {
			drafts[i] = &draft{Field: f}
		}
		if p.keep && drafts[i].parts == nil {
			parts, err := vec.NewAssemblers(fields[i:i+1], p.rows())
			if err != nil {
				return fmt.Errorf("%s: %w", p.pattern, err)
			}
			drafts[i].parts, drafts[i].done = &parts[0], make([]bool, len(p.chunks))
		}
	}
	p.drafts = drafts
	return nil
}

// sweep parses the chunks. While learning, it parses all and notes their types; otherwise only those that a draft lacks.
func (p *pass) sweep(ctx context.Context, learning bool) error {
	return par.Each(par.WithThreads(ctx, len(p.parsers)), len(p.chunks), func(worker, i int) (err error) {
		if !learning && !slices.ContainsFunc(p.drafts, func(d *draft) bool { return !d.done[i] }) {
			return nil
		}
		parser, chunk := p.parsers[worker], p.files.chunks[p.chunks[i]]
		if err := parser.load(ctx, chunk); err != nil {
			return err
		}
		parser.base = int64(p.chunks[i]) << 32
		if parser.rows(p.layouts[chunk.File]); parser.problem != nil {
			return parser.err(ctx)
		}
		var drafts []*draft
		if !learning {
			drafts = p.drafts
		} else if drafts, err = p.note(&parser.tree); err != nil {
			return err
		}
		for _, d := range drafts {
			if _, isDeclared := p.declared[d.Name]; p.keep && !d.done[i] || !p.keep && isDeclared {
				p.convert(parser, d, i)
			}
			if parser.problem != nil && p.rebuilt[chunk.File] {
				return fmt.Errorf("%s: %w", chunk.File.Path, parser.problem)
			}
		}
		return parser.err(ctx)
	})
}

func (p *pass) convert(parser *parser, d *draft, i int) {
	n, rows := parser.root.fields[d.Name], parser.chunk.Rows
	if n == nil {
		n = &parser.sink
	}
	parser.arena.Reset()
	c := converter{parser, d.Name, p.rows(), func(width int) []byte { return d.parts.Place(p.firsts[i], rows, width) }}
	if out := c.column(n, d.Type, c.members(n, rows, nil), p.keep); p.keep && parser.problem == nil {
		d.parts.Adopt(p.firsts[i], &out)
		d.done[i] = true
	}
}

func (p *pass) schema() *dtype.Schema {
	fields := make([]dtype.Field, len(p.drafts))
	for i, d := range p.drafts {
		fields[i] = d.Field
	}
	return dtype.NewSchema(fields...)
}

// table parses what the drafts lack, and returns them.
func (p *pass) table(ctx context.Context) (*column.Table, error) {
	if err := p.sweep(ctx, false); err != nil {
		return nil, err
	}
	t := &column.Table{Schema: p.schema(), Columns: make([]column.Column, len(p.drafts)), Len: p.rows()}
	return t, par.Each(par.WithThreads(ctx, len(p.parsers)), len(p.drafts), func(_, i int) (err error) {
		t.Columns[i], err = p.drafts[i].parts.Finish(ctx)
		return err
	})
}
