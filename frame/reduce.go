package frame

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Unique returns the distinct values in order of appearance, the missing value included.
func (s *Series) Unique() *Series {
	return asSeries(s.handle().Step("frame: Unique", func(h *handle.Frame) error {
		if err := h.Aggregate(handle.Grouping{Keys: []ast.Expr{h.Expr()}, Unsorted: true, KeepMissing: true}, nil); err != nil {
			return err
		}
		return cmp.Or(h.Become(s.Name(), ast.Label(0)), h.ResetIndex(true))
	}))
}

// Count returns the number of values that are present.
func (s *Series) Count(ctx context.Context) (int, error) {
	return answer[int](ctx, "Count", s, s.Expr().Count())
}

// NUnique returns the number of distinct values. The missing value counts only given opt.DropNA(false).
func (s *Series) NUnique(ctx context.Context, options ...opt.ForAggregate) (int, error) {
	return answer[int](ctx, "NUnique", s, s.Expr().NUnique().With(options...))
}

// IsUnique reports whether no value stands twice, not even the missing one.
func (s *Series) IsUnique(ctx context.Context) (bool, error) {
	return answer[bool](ctx, "IsUnique", s, s.Expr().NUnique().With(opt.DropNA(false)).Eq(expr.Size()))
}

// IsMonotonicIncreasing reports whether no value is missing or less than the one before it.
func (s *Series) IsMonotonicIncreasing(ctx context.Context) (bool, error) {
	return s.never(ctx, "IsMonotonicIncreasing", expr.Expr.Lt)
}

// IsMonotonicDecreasing reports whether no value is missing or greater than the one before it.
func (s *Series) IsMonotonicDecreasing(ctx context.Context) (bool, error) {
	return s.never(ctx, "IsMonotonicDecreasing", expr.Expr.Gt)
}

func (s *Series) never(ctx context.Context, call string, compare func(expr.Expr, any) expr.Expr) (bool, error) {
	return answer[bool](ctx, call, s, s.Expr().IsNA().Or(compare(s.Expr(), s.Expr().Shift(1))).Any().Not())
}

// Any returns [expr.Expr.Any] of all values.
func (s *Series) Any(ctx context.Context, options ...opt.ForAggregate) (bool, error) {
	return answer[bool](ctx, "Any", s, s.Expr().Any().With(options...))
}

// All returns [expr.Expr.All] of all values.
func (s *Series) All(ctx context.Context, options ...opt.ForAggregate) (bool, error) {
	return answer[bool](ctx, "All", s, s.Expr().All().With(options...))
}

// Mean returns the average of the present numbers, or NaN if there are none.
// For Sum, Prod, Min, Max, IdxMin, IdxMax and any other answer that need not be a float, see package series.
func (s *Series) Mean(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Mean", s.Expr().Mean().With(options...))
}

// Median returns [expr.Expr.Median] of all values, or NaN.
func (s *Series) Median(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Median", s.Expr().Median().With(options...))
}

// Std returns [expr.Expr.Std] of all values, or NaN.
func (s *Series) Std(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Std", s.Expr().Std().With(options...))
}

// Var returns [expr.Expr.Var] of all values, or NaN.
func (s *Series) Var(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Var", s.Expr().Var().With(options...))
}

// Sem returns [expr.Expr.Sem] of all values, or NaN.
func (s *Series) Sem(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Sem", s.Expr().Sem().With(options...))
}

// Skew returns [expr.Expr.Skew] of all values, or NaN.
func (s *Series) Skew(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Skew", s.Expr().Skew().With(options...))
}

// Kurt returns [expr.Expr.Kurt] of all values, or NaN.
func (s *Series) Kurt(ctx context.Context, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Kurt", s.Expr().Kurt().With(options...))
}

// Quantile returns [expr.Expr.Quantile] of all values, or NaN.
func (s *Series) Quantile(ctx context.Context, q float64, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Quantile", s.Expr().Quantile(q).With(options...))
}

// Quantiles is [DataFrame.Quantiles].
func (s *Series) Quantiles(qs []float64, options ...opt.ForAggregate) *Series {
	return (*Series)(s.ToFrame().Quantiles(qs, option.Without[opt.NumericOnly](options)...))
}

// AggEach is [DataFrame.AggEach].
func (s *Series) AggEach(aggregates ...func(expr.Expr) expr.Expr) *Series {
	return (*Series)(s.ToFrame().AggEach(aggregates...))
}

func (s *Series) float(ctx context.Context, call string, aggregate expr.Expr) (float64, error) {
	if s.Type().IsTemporal() {
		return math.NaN(), handle.Named("frame: "+call, fmt.Errorf("%w: the answer for %q (%s) is not a float; use series.Reduce", ErrType, s.Name(), s.Type()))
	}
	found, err := answer[*float64](ctx, call, s, aggregate)
	if found == nil {
		return math.NaN(), err
	}
	return *found, nil
}

func answer[T any](ctx context.Context, call string, s *Series, aggregate expr.Expr) (T, error) {
	return handle.Answer[T](ctx, "frame: "+call, s.handle(), ast.Expr(aggregate))
}
