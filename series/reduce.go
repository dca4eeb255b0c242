package series

import (
	"context"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// Reduce returns any aggregate of all values. A missing answer is an error, unless T is a pointer or can otherwise hold one:
//
//	middle, err := series.Reduce[time.Time](ctx, sales.Col("at"), expr.Expr.Median)
func Reduce[T any](ctx context.Context, s *Series, aggregate func(expr.Expr) expr.Expr) (T, error) {
	var e expr.Expr
	if aggregate != nil {
		e = aggregate(s.Expr())
	}
	return reduce[T](ctx, "Reduce", s, e, nil)
}

// Sum returns the sum of the present values, and 0 if there are none.
func Sum[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "Sum", s, s.Expr().Sum(), options)
}

// Prod returns the product of the present values, and 1 if there are none.
func Prod[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "Prod", s, s.Expr().Prod(), options)
}

// Min returns the least of the present values. Without any the answer is missing; see [Reduce].
func Min[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "Min", s, s.Expr().Min(), options)
}

// Max is [Min] for the greatest value.
func Max[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "Max", s, s.Expr().Max(), options)
}

// IdxMin returns the label of the first row with the least value.
func IdxMin[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "IdxMin", s, s.Expr().IdxMin(), options)
}

// IdxMax returns the label of the first row with the greatest value.
func IdxMax[T any](ctx context.Context, s *Series, options ...opt.ForAggregate) (T, error) {
	return reduce[T](ctx, "IdxMax", s, s.Expr().IdxMax(), options)
}

func reduce[T any](ctx context.Context, call string, s *Series, aggregate expr.Expr, options []opt.ForAggregate) (T, error) {
	return handle.Answer[T](ctx, "series: "+call, (*handle.Frame)(s), ast.Expr(aggregate).With(options))
}
