package expr

import (
	"reflect"

	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/gofunc"
)

// Aggregate is what a Go function makes of a group's values, in the order of their rows:
//
//	expr.Aggregate(price, func(prices []float64) float64 { return slices.Max(prices) - prices[0] })
//
// Missing values are left out, unless T is a pointer or can otherwise hold one. A group with no value to
// pass has a missing answer. Several goroutines may call f at once, and it may change or keep its slice.
// A panic in it becomes an error. On a cluster, f must be among its distributed.Functions.
func Aggregate[T, R any](e Expr, f func(values []T) R) Expr {
	if f == nil {
		return Expr(ast.Mistake(gofunc.ErrNil))
	}
	return Expr(ast.Aggregate(agg.Go, agg.Params{Custom: agg.NewCustom(f)}, ast.Expr(e).Readable(reflect.TypeFor[T]())))
}
