package frame

import (
	"context"
	"fmt"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// Str has the functions of text that make a frame of a Series, as with pandas' expand=True. For the others see [expr.Str].
type Str struct{ s *Series }

// Str returns the functions of s, which is text or a category.
func (s *Series) Str() Str { return Str{s} }

func (t Str) columns(call string, parts func(expr.Str) []expr.Expr) *DataFrame {
	return t.s.ToFrame().step("frame: "+call, func(h *handle.Frame) error { return h.Project(handle.Exprs(parts(t.s.Expr().Str()))) })
}

// Extract has a column for each of [expr.Str.ExtractGroups].
func (t Str) Extract(pattern string, options ...opt.ForPattern) *DataFrame {
	return t.columns("Extract", func(s expr.Str) []expr.Expr { return s.ExtractGroups(pattern, options...) })
}

// Partition has the three columns of [expr.Str.Partition].
func (t Str) Partition(separator string) *DataFrame {
	return t.columns("Partition", func(s expr.Str) []expr.Expr { return s.Partition(separator) })
}

// RPartition has the three columns of [expr.Str.RPartition].
func (t Str) RPartition(separator string) *DataFrame {
	return t.columns("RPartition", func(s expr.Str) []expr.Expr { return s.RPartition(separator) })
}

// Split has the columns "0", "1" and so on for the parts of [expr.Str.Split]. It runs once to count them, and refuses over 10,000.
func (t Str) Split(ctx context.Context, separator string, options ...opt.ForSplit) (*DataFrame, error) {
	return t.expand(ctx, "Split", t.s.Expr().Str().Split(separator, options...))
}

// RSplit is [Str.Split] for [expr.Str.RSplit].
func (t Str) RSplit(ctx context.Context, separator string, options ...opt.ForRSplit) (*DataFrame, error) {
	return t.expand(ctx, "RSplit", t.s.Expr().Str().RSplit(separator, options...))
}

func (t Str) expand(ctx context.Context, call string, lists expr.Expr) (*DataFrame, error) {
	// Splitting again for each part beats making lists while the parts are few.
	const few, most = 4, 10_000
	longest, err := t.s.handle().Step("frame: "+call, func(h *handle.Frame) error {
		return h.Aggregate(handle.Grouping{}, []ast.Expr{ast.Expr(lists.Str().Len().FillNA(1).Max())})
	}).Collect(ctx)
	if err != nil {
		return nil, handle.Named("frame: "+call, err)
	}
	n := column.Values[int64](&longest.Columns[0])[0]
	if n > most {
		return nil, fmt.Errorf("frame: %s: a text has %d parts, more than the limit of %d columns; use opt.N, or Explode the lists", call, n, most)
	}
	get := lists.Str().Get
	if n > few {
		get = func(i int) expr.Expr { return lists.List().Get(i) }
	}
	parts := make([]expr.Expr, n)
	for i := range parts {
		parts[i] = get(i).As(strconv.Itoa(i))
	}
	return t.columns(call, func(expr.Str) []expr.Expr { return parts }), nil
}
