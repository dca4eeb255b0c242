package groupby

import (
	"github.com/quolldf/quoll/internal/option"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// CumCount returns [expr.CumCount] within each group.
func (g Grouped[R, F, S]) CumCount(options ...opt.ForCumCount) S {
	return g.numbering("CumCount", "cumcount", func(view handle.View) ast.Expr { return over(expr.CumCount(options...), view.Keys) })
}

// CumSum is [Grouped.Transform] with [expr.Expr.CumSum].
func (g Grouped[R, F, S]) CumSum() R { return g.transform("CumSum", nil, expr.Expr.CumSum) }

// CumProd is [Grouped.Transform] with [expr.Expr.CumProd].
func (g Grouped[R, F, S]) CumProd() R { return g.transform("CumProd", nil, expr.Expr.CumProd) }

// CumMin is [Grouped.Transform] with [expr.Expr.CumMin].
func (g Grouped[R, F, S]) CumMin() R { return g.transform("CumMin", nil, expr.Expr.CumMin) }

// CumMax is [Grouped.Transform] with [expr.Expr.CumMax].
func (g Grouped[R, F, S]) CumMax() R { return g.transform("CumMax", nil, expr.Expr.CumMax) }

// Shift is [Grouped.Transform] with [expr.Expr.Shift].
func (g Grouped[R, F, S]) Shift(periods int, options ...opt.ForShift) R {
	return g.transform("Shift", option.Get[opt.Fill](options).Value, func(e expr.Expr) expr.Expr { return e.Shift(periods, options...) })
}

// Diff is [Grouped.Transform] with [expr.Expr.Diff].
func (g Grouped[R, F, S]) Diff(periods int) R {
	return g.transform("Diff", nil, func(e expr.Expr) expr.Expr { return e.Diff(periods) })
}

// PctChange is [Grouped.Transform] with [expr.Expr.PctChange].
func (g Grouped[R, F, S]) PctChange(periods int) R {
	return g.transform("PctChange", nil, func(e expr.Expr) expr.Expr { return e.PctChange(periods) })
}

// Rank is [Grouped.Transform] with [expr.Expr.Rank].
func (g Grouped[R, F, S]) Rank(options ...opt.ForRank) R {
	return g.transform("Rank", nil, func(e expr.Expr) expr.Expr { return e.Rank(options...) })
}

// FFill is [Grouped.Transform] with [expr.Expr.FFill].
func (g Grouped[R, F, S]) FFill(options ...opt.ForFFill) R {
	return g.transform("FFill", nil, func(e expr.Expr) expr.Expr { return e.FFill(options...) })
}

// BFill is [Grouped.Transform] with [expr.Expr.BFill].
func (g Grouped[R, F, S]) BFill(options ...opt.ForFFill) R {
	return g.transform("BFill", nil, func(e expr.Expr) expr.Expr { return e.BFill(options...) })
}

// Interpolate is [Grouped.Transform] with [expr.Expr.Interpolate].
func (g Grouped[R, F, S]) Interpolate(options ...opt.ForInterpolate) R {
	return g.transform("Interpolate", nil, func(e expr.Expr) expr.Expr { return e.Interpolate(options...) })
}
