package frame

import (
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
)

// ValueCounts returns how often each present value occurs, labelled by value and called "count".
// The most frequent comes first, and those that tie come in order of appearance.
func (s *Series) ValueCounts() *Series {
	return asSeries(s.handle().Step("frame: ValueCounts", func(h *handle.Frame) error {
		if err := h.Aggregate(handle.Grouping{Keys: []ast.Expr{h.Expr()}, Unsorted: true}, []ast.Expr{ast.Size().Alias("count")}); err != nil {
			return err
		}
		return h.Sort([]ast.Expr{ast.Column("count").Descending()})
	}))
}

// Unique returns the distinct values in order of appearance, the missing value included.
func (s *Series) Unique() *Series {
	return asSeries(s.handle().Step("frame: Unique", func(h *handle.Frame) error {
		if err := h.Aggregate(handle.Grouping{Keys: []ast.Expr{h.Expr()}, Unsorted: true, KeepMissing: true}, nil); err != nil {
			return err
		}
		return h.ResetIndex(false)
	}))
}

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
