package frame

import (
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
)

// Series is one named column with its row labels. Package series makes one from Go values and reads them back.
type Series handle.Frame

func asSeries(h *handle.Frame) *Series { return (*Series)(h) }

func (s *Series) handle() *handle.Frame { return (*handle.Frame)(s) }

// ToFrame returns the frame whose only column is s.
func (s *Series) ToFrame() *DataFrame { return (*DataFrame)(s) }

// Err returns the first mistake in the chain of calls that made s.
func (s *Series) Err() error { return s.handle().Err() }

// Name returns the column's name.
func (s *Series) Name() string { return s.handle().First().Name }

// Type returns the column's type.
func (s *Series) Type() dtype.Type { return s.handle().First().Type }

// Expr returns s as an expression, for Filter or Assign on the frame that it came from.
func (s *Series) Expr() expr.Expr { return expr.Expr(s.handle().Expr()) }

// Pipe returns the Series that an expression makes of s:
//
//	s.Pipe(func(e expr.Expr) expr.Expr { return e.Mul(2).FillNA(0) })
//	s.Pipe(expr.Expr.Abs)
func (s *Series) Pipe(change func(expr.Expr) expr.Expr) *Series {
	return asSeries(s.handle().Step("frame: Pipe", func(h *handle.Frame) error {
		var e ast.Expr
		if change != nil {
			e = ast.Expr(change(s.Expr()))
		}
		return h.Become(s.Name(), e)
	}))
}

// Rename returns s under another name.
func (s *Series) Rename(name string) *Series {
	return asSeries(s.handle().Step("frame: Rename", func(h *handle.Frame) error { return h.Become(name, h.Expr()) }))
}

// Filter is [DataFrame.Filter].
func (s *Series) Filter(condition expr.Expr) *Series { return (*Series)(s.ToFrame().Filter(condition)) }

// Head is [DataFrame.Head].
func (s *Series) Head(n int) *Series { return (*Series)(s.ToFrame().Head(n)) }

// Tail is [DataFrame.Tail].
func (s *Series) Tail(n int) *Series { return (*Series)(s.ToFrame().Tail(n)) }

// SortOption is an option of [Series.SortValues].
type SortOption interface{ applyToSort(ascending *bool) }

// Ascending says whether values rise, as by default, or fall.
type Ascending bool

func (o Ascending) applyToSort(ascending *bool) { *ascending = bool(o) }

// SortValues sorts the values, with missing ones last. Rows that tie keep their order.
func (s *Series) SortValues(options ...SortOption) *Series {
	key, ascending := s.Expr(), true
	if handle.Apply(options, func(o SortOption) { o.applyToSort(&ascending) }); !ascending {
		key = key.Desc()
	}
	return (*Series)(s.ToFrame().SortBy(key))
}

// ResetIndex is [DataFrame.ResetIndex]: it returns a frame of the labels and the values.
func (s *Series) ResetIndex(options ...IndexOption) *DataFrame {
	return s.ToFrame().ResetIndex(options...)
}

// ValueCounts returns how often each present value occurs, labelled by value and called "count".
// The most frequent comes first, and those that tie come in order of appearance.
func (s *Series) ValueCounts() *Series {
	return asSeries(s.handle().Step("frame: ValueCounts", func(h *handle.Frame) error {
		if err := h.Aggregate(handle.Grouping{Keys: []string{s.Name()}, Unsorted: true}, []ast.Expr{ast.Size().Alias("count")}); err != nil {
			return err
		}
		return h.Sort([]ast.Expr{ast.Column("count").Descending()})
	}))
}

// Unique returns the distinct values in order of appearance, the missing value included.
func (s *Series) Unique() *Series {
	return asSeries(s.handle().Step("frame: Unique", func(h *handle.Frame) error {
		if err := h.Aggregate(handle.Grouping{Keys: []string{s.Name()}, Unsorted: true, KeepMissing: true}, nil); err != nil {
			return err
		}
		return h.ResetIndex(false)
	}))
}

// Compute is [DataFrame.Compute].
func (s *Series) Compute(ctx context.Context) (*Series, error) {
	df, err := s.ToFrame().Compute(ctx)
	return (*Series)(df), err
}

// Len returns the number of rows.
func (s *Series) Len(ctx context.Context) (int, error) { return s.ToFrame().Len(ctx) }

// Count returns the number of values that are present.
func (s *Series) Count(ctx context.Context) (int, error) {
	n, err := s.reduce(ctx, agg.Count)
	if err != nil {
		return 0, err
	}
	return int(n), nil
}

// Mean returns the average of the present numbers, or NaN if there are none. For Sum, Min and Max see package series.
func (s *Series) Mean(ctx context.Context) (float64, error) { return s.reduce(ctx, agg.Mean) }

// Std returns the sample standard deviation of the present numbers, or NaN below two.
func (s *Series) Std(ctx context.Context) (float64, error) { return s.reduce(ctx, agg.Std) }

func (s *Series) reduce(ctx context.Context, f *agg.Func) (float64, error) {
	call := "frame: " + f.Name
	t, err := s.handle().Step(call, func(h *handle.Frame) error {
		if s.Type().IsTemporal() && f != agg.Count {
			return fmt.Errorf("%w: the answer for %q (%s) is not a float; use ToFrame().Agg", ErrType, s.Name(), s.Type())
		}
		return h.Aggregate(handle.Grouping{}, []ast.Expr{h.Expr().Aggregate(f).Cast(dtype.Float64)})
	}).Collect(ctx)
	if err != nil || !t.Columns[0].Has(0) {
		return math.NaN(), handle.Named(call, err)
	}
	return column.Values[float64](&t.Columns[0])[0], nil
}
