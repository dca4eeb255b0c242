package csv

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/vec"
)

type source struct {
	pattern string
	layout  *layout
	schema  *dtype.Schema
	parts   []part
	rows    []int // by part
	kept    *column.Table
}

type part struct {
	chunks []chunk
	first  int // row
}

// open for a scan reads the files once to learn their types and to count their rows. It keeps the
// rows if they are few; otherwise the source parses the wanted columns again on each read.
func (z sizes) open(ctx context.Context, r format.Request) (format.Contents, error) {
	l, err := z.survey(ctx, r)
	if err != nil {
		return format.Contents{}, err
	}
	if r.Eager {
		t, err := l.read(ctx, l.chunks, l.allColumns())
		return format.Contents{Table: t}, err
	}
	s := &source{pattern: r.Pattern, layout: l}
	rows, size := 0, int64(0)
	for rest := l.chunks; len(rest) > 0; {
		n, first := 0, rows
		for limit := size + int64(z.part); n < len(rest) && size < limit; n++ {
			rows, size = rows+rest[n].rows, size+rest[n].hi-rest[n].lo
		}
		s.parts, s.rows, rest = append(s.parts, part{rest[:n], first}), append(s.rows, rows-first), rest[n:]
	}
	// No cell takes more than eight bytes besides its text, unless it is a declared decimal.
	if size+8*l.cells() > int64(z.kept) {
		s.schema, err = l.learn(ctx)
	} else if s.kept, err = l.read(ctx, l.chunks, l.allColumns()); err == nil {
		s.schema = s.kept.Schema
	}
	return format.Contents{Source: s}, err
}

func (s *source) String() string { return fmt.Sprintf("csv %q", s.pattern) }

func (s *source) Schema() *dtype.Schema { return s.schema }

func (s *source) Parts() []int { return s.rows }

func (s *source) Summary(int, int) plan.Summary { return plan.Summary{} }

func (s *source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	var chunks []chunk
	for _, p := range parts {
		chunks = append(chunks, s.parts[p].chunks...)
	}
	if s.kept == nil && len(cols) > 0 {
		return s.layout.read(ctx, chunks, cols)
	}
	// The answer needs no file, but a changed one must fail alike at any size.
	t := &column.Table{Schema: s.schema.Select(cols)}
	for i, c := range chunks {
		if t.Len += c.rows; i == 0 || c.in != chunks[i-1].in {
			if err := c.in.ReadAt(ctx, nil, 0); err != nil {
				return nil, err
			}
		}
	}
	if len(cols) == 0 {
		return t, ctx.Err()
	}
	kept := s.kept.Select(cols)
	if t.Len == kept.Len {
		return kept, ctx.Err()
	}
	slices := make([]*column.Table, len(parts))
	for i, p := range parts {
		slices[i] = kept.Slice(s.parts[p].first, s.parts[p].first+s.rows[p])
	}
	if len(slices) == 1 {
		return slices[0], ctx.Err()
	}
	return vec.Concat(ctx, t.Schema, slices)
}
