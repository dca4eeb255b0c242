// Package refine makes dates and categories of the text columns that a reader has made. Their types depend on all their values.
package refine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// rule refines one column. Its calls take plain text, and goroutines may make them at once.
type rule interface {
	// see learns from some values, and returns the first that does not fit with the reason, or -1.
	see(values *column.Column) (misfit int, reason string)
	// open reports whether the column may still be refined.
	open() bool
	// decide returns the type, once all values are seen. It is String if they stay as they are.
	decide() (dtype.Type, error)
	convert(values *column.Column) column.Column
}

// Declared returns the types that a reader should give: those of [opt.Types], with text for what [Apply] will refine.
func Declared(options []opt.ForRead) (opt.Types, error) {
	declared, types := option.Get[opt.Types](options), opt.Types{}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		t := declared[name]
		if err := t.Check(); err != nil {
			return nil, fmt.Errorf("the type of column %q: %w", name, err)
		} else if t == dtype.Null {
			return nil, fmt.Errorf("the type of column %q: %w: null holds no values", name, dtype.ErrType)
		}
		if types[name] = t; t.IsCategory() {
			types[name] = dtype.String
		}
	}
	for _, name := range option.Get[opt.ParseDates](options) {
		if t, ok := declared[name]; ok && t != dtype.String {
			return nil, fmt.Errorf("column %q is in both opt.Types and opt.ParseDates; leave it out of one", name)
		}
		types[name] = dtype.String
	}
	return types, nil
}

// Apply refines contents as the request's options say.
func Apply(ctx context.Context, contents format.Contents, r format.Request) (format.Contents, error) {
	s := &source{Source: contents.Source, path: r.Pattern}
	if contents.Table != nil {
		s.Source = whole{contents.Table}
	}
	err := s.choose(r.Options)
	if err != nil || len(s.pending()) == 0 {
		return contents, err
	}
	if err := s.learn(ctx); err != nil {
		return contents, err
	}
	if contents.Table == nil {
		contents.Source = s
	} else {
		contents.Table, err = s.Read(ctx, []int{0}, mem.Iota(make([]int, len(s.rules)), 0))
	}
	return contents, err
}

// whole is a table as a source of one part.
type whole struct{ table *column.Table }

func (whole) String() string                { return "table" }
func (w whole) Schema() *dtype.Schema       { return w.table.Schema }
func (w whole) Parts() []int                { return []int{w.table.Len} }
func (whole) Summary(int, int) plan.Summary { return plan.Summary{} }

func (w whole) Read(_ context.Context, _, cols []int) (*column.Table, error) {
	return w.table.Select(cols), nil
}

type source struct {
	plan.Source
	path   string
	rules  []rule // by column
	schema *dtype.Schema
}

func (s *source) Schema() *dtype.Schema { return s.schema }

func (s *source) Summary(int, int) plan.Summary { return plan.Summary{} }

func (s *source) Weigh(part int, cols []int) int64 { return plan.Weigh(s.Source, part, cols) }

func (s *source) choose(options []opt.ForRead) (err error) {
	fields, declared := s.Source.Schema().Fields, option.Get[opt.Types](options)
	s.rules = make([]rule, len(fields))
	for i, f := range fields {
		t, isDeclared := declared[f.Name]
		switch named := slices.Contains(option.Get[opt.ParseDates](options), f.Name); {
		case f.Type != dtype.String:
		case t.IsCategory():
			s.rules[i] = newCategories(t)
		case named, !isDeclared && bool(option.Get[opt.InferDates](options)):
			if s.rules[i], err = newDates(named, options); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *source) pending() (cols []int) {
	for i, r := range s.rules {
		if r != nil && r.open() {
			cols = append(cols, i)
		}
	}
	return cols
}

// pieceRows repay a goroutine.
const pieceRows = 1 << 14

func (s *source) learn(ctx context.Context) error {
	parts := s.Parts()
	firsts := make([]int, len(parts)+1)
	for i, rows := range parts {
		firsts[i+1] = firsts[i] + rows
	}
	// The first part goes alone, since it rules out most columns.
	if err := s.see(ctx, 0, 0); err != nil {
		return err
	}
	err := par.Each(ctx, len(parts)-1, func(_, i int) error { return s.see(par.WithThreads(ctx, 1), i+1, firsts[i+1]) })
	fields := slices.Clone(s.Source.Schema().Fields)
	for i := 0; err == nil && i < len(fields); i++ {
		if s.rules[i] == nil {
			continue
		}
		if fields[i].Type, err = s.rules[i].decide(); err != nil {
			return fmt.Errorf("%s: column %q: %w", s.path, fields[i].Name, err)
		} else if fields[i].Type == dtype.String {
			s.rules[i] = nil
		}
	}
	s.schema = dtype.NewSchema(fields...)
	return err
}

func (s *source) see(ctx context.Context, part, first int) error {
	cols := s.pending()
	if len(cols) == 0 || part >= len(s.Parts()) {
		return nil
	}
	t, err := s.Source.Read(ctx, []int{part}, cols)
	for i := 0; err == nil && i < len(cols); i++ {
		c, r := &t.Columns[i], s.rules[cols[i]]
		if c.Dict != nil {
			if misfit, _ := r.see(&c.Dict.Values); misfit < 0 {
				continue
			}
		}
		err = par.Ranges(ctx, c.Len, pieceRows, func(_, lo, hi int) error {
			if !r.open() {
				return nil
			}
			piece := c.Slice(lo, hi)
			piece = vec.Plain(nil, &piece)
			if row, reason := r.see(&piece); row >= 0 {
				return fmt.Errorf("%s, row %d: column %q: %w: %.80q %s", s.path, first+lo+row+1, t.Schema.Fields[i].Name, dtype.ErrType, piece.Bytes(row), reason)
			}
			return nil
		})
	}
	return err
}

func (s *source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	t, err := s.Source.Read(ctx, parts, cols)
	if err != nil {
		return nil, err
	}
	out := &column.Table{Schema: s.schema.Select(cols), Columns: slices.Clone(t.Columns), Len: t.Len}
	for i, col := range cols {
		if r := s.rules[col]; r != nil {
			if out.Columns[i], err = converted(ctx, r, &t.Columns[i], out.Schema.Fields[i:i+1]); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

func converted(ctx context.Context, r rule, c *column.Column, field []dtype.Field) (column.Column, error) {
	out, err := vec.NewAssemblers(field, c.Len)
	if err != nil {
		return column.Column{}, err
	}
	var entries column.Column
	if c.Dict != nil {
		entries = r.convert(&c.Dict.Values)
	}
	err = par.Ranges(ctx, c.Len, pieceRows, func(_, lo, hi int) error {
		piece := c.Slice(lo, hi)
		if present := piece.Valid; c.Dict == nil {
			piece = r.convert(&piece)
		} else if piece = vec.Take(nil, &entries, piece.Codes()); present != nil {
			piece = vec.Masked(nil, &piece, present)
		}
		piece.Bounds = vec.Measure(&piece)
		out[0].Adopt(lo, &piece)
		return nil
	})
	if err != nil {
		return column.Column{}, err
	}
	return out[0].Finish(ctx)
}
