package groupby

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// AggEach returns several aggregates of each column, as pandas' agg does for a list:
//
//	g.AggEach(expr.Expr.Sum, expr.Expr.Mean) // qty_sum, qty_mean, price_sum, price_mean
//
// After [Grouped.Col] the columns are just sum and mean. A function may name its result with As.
func (g Grouped[R, F, S]) AggEach(aggregates ...func(expr.Expr) expr.Expr) F {
	view, _, frame, _ := g.parts()
	return frame(view.Each("groupby: AggEach", false, func(column ast.Expr) []ast.Expr {
		return prefixed(view, column, handle.EachOf(column, aggregates))
	}))
}

// prefixed puts a column's name before those of its aggregates, unless it is a Series.
func prefixed(view handle.View, column ast.Expr, outputs []ast.Expr) []ast.Expr {
	for i := 0; !view.Series && i < len(outputs); i++ {
		outputs[i] = outputs[i].Alias(column.Name() + "_" + outputs[i].Name())
	}
	return outputs
}

// Reduce returns one aggregate of each column, under the column's name:
//
//	g.Reduce(func(e expr.Expr) expr.Expr { return e.Max().Sub(e.Min()) })
func (g Grouped[R, F, S]) Reduce(aggregate func(expr.Expr) expr.Expr) R {
	if aggregate == nil {
		aggregate = func(expr.Expr) expr.Expr { return expr.Expr{} }
	}
	return g.each("Reduce", aggregate, nil)
}

func (g Grouped[R, F, S]) each(call string, aggregate func(expr.Expr) expr.Expr, options []opt.ForAggregate) R {
	view, result, _, _ := g.parts()
	view.NumericOnly = bool(option.Or(options, opt.NumericOnly(view.NumericOnly)))
	options = option.Without[opt.NumericOnly](options)
	return result(view.Each("groupby: "+call, view.Series, func(column ast.Expr) []ast.Expr {
		return []ast.Expr{ast.Expr(aggregate(expr.Expr(column))).With(options).Alias(column.Name())}
	}))
}

// Quantile returns [expr.Expr.Quantile] of each column.
func (g Grouped[R, F, S]) Quantile(q float64, options ...opt.ForAggregate) R {
	return g.each("Quantile", func(e expr.Expr) expr.Expr { return e.Quantile(q) }, options)
}

// Join returns [expr.Expr.Join] of each column.
func (g Grouped[R, F, S]) Join(separator string) R {
	return g.each("Join", func(e expr.Expr) expr.Expr { return e.Join(separator) }, nil)
}

// Count returns [expr.Expr.Count] of each column.
func (g Grouped[R, F, S]) Count() R { return g.each("Count", expr.Expr.Count, nil) }

// Unique returns [expr.Expr.Unique] of each column.
func (g Grouped[R, F, S]) Unique() R { return g.each("Unique", expr.Expr.Unique, nil) }

// ToList returns [expr.Expr.ToList] of each column.
func (g Grouped[R, F, S]) ToList() R { return g.each("ToList", expr.Expr.ToList, nil) }

// Sum returns [expr.Expr.Sum] of each column.
func (g Grouped[R, F, S]) Sum(options ...opt.ForAggregate) R {
	return g.each("Sum", expr.Expr.Sum, options)
}

// Prod returns [expr.Expr.Prod] of each column.
func (g Grouped[R, F, S]) Prod(options ...opt.ForAggregate) R {
	return g.each("Prod", expr.Expr.Prod, options)
}

// Mean returns [expr.Expr.Mean] of each column.
func (g Grouped[R, F, S]) Mean(options ...opt.ForAggregate) R {
	return g.each("Mean", expr.Expr.Mean, options)
}

// Median returns [expr.Expr.Median] of each column.
func (g Grouped[R, F, S]) Median(options ...opt.ForAggregate) R {
	return g.each("Median", expr.Expr.Median, options)
}

// Std returns [expr.Expr.Std] of each column.
func (g Grouped[R, F, S]) Std(options ...opt.ForAggregate) R {
	return g.each("Std", expr.Expr.Std, options)
}

// Var returns [expr.Expr.Var] of each column.
func (g Grouped[R, F, S]) Var(options ...opt.ForAggregate) R {
	return g.each("Var", expr.Expr.Var, options)
}

// Sem returns [expr.Expr.Sem] of each column.
func (g Grouped[R, F, S]) Sem(options ...opt.ForAggregate) R {
	return g.each("Sem", expr.Expr.Sem, options)
}

// Skew returns [expr.Expr.Skew] of each column.
func (g Grouped[R, F, S]) Skew(options ...opt.ForAggregate) R {
	return g.each("Skew", expr.Expr.Skew, options)
}

// Kurt returns [expr.Expr.Kurt] of each column.
func (g Grouped[R, F, S]) Kurt(options ...opt.ForAggregate) R {
	return g.each("Kurt", expr.Expr.Kurt, options)
}

// Min returns [expr.Expr.Min] of each column.
func (g Grouped[R, F, S]) Min(options ...opt.ForAggregate) R {
	return g.each("Min", expr.Expr.Min, options)
}

// Max returns [expr.Expr.Max] of each column.
func (g Grouped[R, F, S]) Max(options ...opt.ForAggregate) R {
	return g.each("Max", expr.Expr.Max, options)
}

// IdxMin returns [expr.Expr.IdxMin] of each column.
func (g Grouped[R, F, S]) IdxMin(options ...opt.ForAggregate) R {
	return g.each("IdxMin", expr.Expr.IdxMin, options)
}

// IdxMax returns [expr.Expr.IdxMax] of each column.
func (g Grouped[R, F, S]) IdxMax(options ...opt.ForAggregate) R {
	return g.each("IdxMax", expr.Expr.IdxMax, options)
}

// First returns [expr.Expr.First] of each column.
func (g Grouped[R, F, S]) First(options ...opt.ForAggregate) R {
	return g.each("First", expr.Expr.First, options)
}

// Last returns [expr.Expr.Last] of each column.
func (g Grouped[R, F, S]) Last(options ...opt.ForAggregate) R {
	return g.each("Last", expr.Expr.Last, options)
}

// Any returns [expr.Expr.Any] of each column.
func (g Grouped[R, F, S]) Any(options ...opt.ForAggregate) R {
	return g.each("Any", expr.Expr.Any, options)
}

// All returns [expr.Expr.All] of each column.
func (g Grouped[R, F, S]) All(options ...opt.ForAggregate) R {
	return g.each("All", expr.Expr.All, options)
}

// NUnique returns [expr.Expr.NUnique] of each column.
func (g Grouped[R, F, S]) NUnique(options ...opt.ForAggregate) R {
	return g.each("NUnique", expr.Expr.NUnique, options)
}

// Mode returns [expr.Expr.Mode] of each column.
func (g Grouped[R, F, S]) Mode(options ...opt.ForAggregate) R {
	return g.each("Mode", expr.Expr.Mode, options)
}
