package expr

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

// Rolling is a window of rows for each row. Its methods give an [Expr], a Series or a DataFrame of floats.
// As in pandas, they skip missing and infinite values.
type Rolling[Result any] ast.Moving[Result]

// floats returns the arguments of a moving function: a column and some others, as floats.
func floats(name string, others ...Expr) func(ast.Expr) []ast.Expr {
	return func(column ast.Expr) (args []ast.Expr) {
		for _, arg := range append([]Expr{Expr(column)}, others...) {
			args = append(args, ast.Expr(arg.bound(func(e Expr, t dtype.Type) Expr {
				if !t.IsNumeric() && t != dtype.Bool && t != dtype.Null {
					return e.refused("%w: %s takes numbers, and %q is %s", dtype.ErrType, name, ast.Expr(arg).Name(), t)
				}
				return e.AsType(dtype.Float64)
			})))
		}
		return args
	}
}

func (r Rolling[R]) aggregate(f *agg.Func, params agg.Params, others ...Expr) R {
	return ast.Moving[R](r).Call(f.Name, window.Func{Aggregate: f.Name, Params: params, FiniteOnly: true}, floats(f.Name, others...))
}

func ddof(options []opt.ForRollingVar) agg.Params {
	return agg.DDOF(int(option.Or(options, opt.DDOF(1))))
}

// Count is the number of a window's values that are present. MinPeriods counts the missing ones too.
func (r Rolling[R]) Count() R {
	return ast.Moving[R](r).Call("Count", window.Func{Aggregate: agg.Sum.Name}, func(column ast.Expr) []ast.Expr {
		return []ast.Expr{ast.Expr(Expr(column).NotNA().AsType(dtype.Float64))}
	})
}

// Sum is the sum of a window's values.
func (r Rolling[R]) Sum() R { return r.aggregate(agg.Sum, agg.Params{}) }

// Mean is the average of a window's values.
func (r Rolling[R]) Mean() R { return r.aggregate(agg.Mean, agg.Params{}) }

// Min is the least of a window's values.
func (r Rolling[R]) Min() R { return r.aggregate(agg.Min, agg.Params{}) }

// Max is the greatest of a window's values.
func (r Rolling[R]) Max() R { return r.aggregate(agg.Max, agg.Params{}) }

// First is the first of a window's values that is present.
func (r Rolling[R]) First() R { return r.aggregate(agg.First, agg.Params{}) }

// Last is the last of a window's values that is present.
func (r Rolling[R]) Last() R { return r.aggregate(agg.Last, agg.Params{}) }

// Var is the sample variance of a window's values.
func (r Rolling[R]) Var(options ...opt.ForRollingVar) R { return r.aggregate(agg.Var, ddof(options)) }

// Std is the square root of [Rolling.Var].
func (r Rolling[R]) Std(options ...opt.ForRollingVar) R { return r.aggregate(agg.Std, ddof(options)) }

// Sem is the standard error of the mean of a window's values.
func (r Rolling[R]) Sem(options ...opt.ForRollingVar) R { return r.aggregate(agg.Sem, ddof(options)) }

// Skew is the unbiased skewness of a window's values.
func (r Rolling[R]) Skew() R { return r.aggregate(agg.Skew, agg.Params{}) }

// Kurt is the unbiased excess kurtosis of a window's values.
func (r Rolling[R]) Kurt() R { return r.aggregate(agg.Kurt, agg.Params{}) }

// Median is the middle of a window's values.
func (r Rolling[R]) Median() R { return r.aggregate(agg.Median, agg.Params{}) }

// Quantile is the value below which the share q of a window's values lie.
func (r Rolling[R]) Quantile(q float64, options ...opt.ForRollingQuantile) R {
	params := agg.Params{Number: q}
	if how := option.Get[opt.Interpolation](options); how != opt.QuantileLinear {
		params.Text = string(how)
	}
	return r.aggregate(agg.Quantile, params)
}

// Cov is the sample covariance with an expression or a Series, over a window's rows where both are present.
func (r Rolling[R]) Cov(other any, options ...opt.ForRollingVar) R {
	return r.aggregate(agg.Cov, ddof(options), Lit(other))
}

// Corr is Pearson's correlation with an expression or a Series, over a window's rows where both are present.
func (r Rolling[R]) Corr(other any) R { return r.aggregate(agg.Corr, agg.Params{}, Lit(other)) }

// Apply is what f makes of a window's values. NaN stands for a missing value, among those and as the answer.
// Several goroutines call f at once, and it must not keep the slice. On a cluster, f must be among its distributed.Functions.
func (r Rolling[R]) Apply(f func(values []float64) float64) R {
	args := floats("Apply")
	if f == nil {
		args = func(ast.Expr) []ast.Expr { return []ast.Expr{ast.Mistake(gofunc.ErrNil)} }
	}
	return ast.Moving[R](r).Call("Apply", window.Func{Kind: window.Applied, Apply: f, FiniteOnly: true}, args)
}
