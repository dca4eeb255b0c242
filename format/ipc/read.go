package ipc

import (
	"context"
	"fmt"
	"io"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/codec"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// source is the record batches of files that have one schema.
type source struct {
	schema  *dtype.Schema
	batches []*batch
	rows    []int
}

func (*source) String() string                { return "arrow" }
func (s *source) Schema() *dtype.Schema       { return s.schema }
func (s *source) Parts() []int                { return s.rows }
func (*source) Summary(int, int) plan.Summary { return plan.Summary{} }

func (s *source) Weigh(part int, cols []int) (size int64) {
	const ratio = 8 // of compression, which only the buffers themselves tell
	b := s.batches[part]
	for _, col := range cols {
		for _, r := range b.nodes[col].appendRanges(nil) {
			size += r.End - r.Start
		}
	}
	if b.codec != codec.None {
		size *= ratio
	}
	return size + 8*int64(b.rows*len(cols))
}

func (s *source) Lend(ctx context.Context, a *mem.Arena, part int, cols []int) (*column.Table, error) {
	t := &column.Table{Schema: s.schema.Select(cols), Columns: make([]column.Column, len(cols)), Len: s.rows[part]}
	return t, s.each(ctx, part, cols, func(i int, read reader) (err error) {
		t.Columns[i], err = read(a)
		return err
	})
}

func (s *source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	if len(parts) == 1 {
		return s.Lend(ctx, nil, parts[0], cols)
	}
	schema, starts := s.schema.Select(cols), make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i] + s.rows[part]
	}
	out, err := vec.NewAssemblers(schema.Fields, starts[len(parts)])
	if err != nil {
		return nil, err
	}
	err = par.Each(ctx, len(parts), func(_, p int) error {
		return s.each(par.WithThreads(ctx, 1), parts[p], cols, func(i int, read reader) error {
			var a *mem.Arena
			if schema.Fields[i].Type.Width() > 0 { // the assembler copies these at once
				a = mem.NewArena()
				defer a.Free()
			}
			c, err := read(a)
			if err == nil {
				out[i].Adopt(starts[p], &c)
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return vec.Finish(ctx, schema, out, starts[len(parts)])
}

// reader reads one column of a part.
type reader func(*mem.Arena) (column.Column, error)

// each calls use for each of some columns of a part, while its file is open.
func (s *source) each(ctx context.Context, part int, cols []int, use func(i int, read reader) error) error {
	const sharedValues = 1 << 15 // fewer do not repay a goroutine
	b := s.batches[part]
	if b.rows*len(cols) < sharedValues {
		ctx = par.WithThreads(ctx, 1)
	}
	return b.file.Use(ctx, func(r io.ReaderAt) (err error) {
		if b.file.Remote {
			var ranges []dataset.Range
			for _, col := range cols {
				ranges = b.nodes[col].appendRanges(ranges)
			}
			if r, err = dataset.Fetch(ctx, r, ranges); err != nil {
				return err
			}
		}
		return par.Each(ctx, len(cols), func(_, i int) error {
			f, err := s.schema.Fields[cols[i]], b.file.refusals[cols[i]]
			if err == nil {
				err = use(i, func(a *mem.Arena) (column.Column, error) { return b.column(ctx, a, r, cols[i], f.Type) })
			}
			if err != nil {
				return fmt.Errorf("%s: column %q: %w", b.file.Path, f.Name, err)
			}
			return nil
		})
	})
}
