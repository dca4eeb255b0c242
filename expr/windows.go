package expr

import (
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

func (e Expr) window(f window.Func, more ...Expr) Expr {
	return Expr(ast.Window(f, opened(append([]Expr{e}, more...))...))
}

// bound returns what build makes of e once that is bound, so that build knows its type and does not move the windows in it.
func (e Expr) bound(build func(e Expr, t dtype.Type) Expr) Expr {
	return e.byType(func(x *fn.Term) Expr { return build(ofTerm(x.Strong(), nil), x.Type) })
}

// refused is the expression, under e's name, that fails to bind.
func (e Expr) refused(format string, args ...any) Expr {
	return Expr(ast.Mistake(fmt.Errorf(format, args...)).Alias(ast.Expr(e).Name()))
}

// CumSum is the sum of the values so far. Like the other cumulative functions it skips missing values, which stay missing.
func (e Expr) CumSum() Expr { return e.window(window.Cumulative(agg.Sum.Name)) }

// CumProd is the product of the values so far.
func (e Expr) CumProd() Expr { return e.window(window.Cumulative(agg.Prod.Name)) }

// CumMin is the least value so far.
func (e Expr) CumMin() Expr { return e.window(window.Cumulative(agg.Min.Name)) }

// CumMax is the greatest value so far.
func (e Expr) CumMax() Expr { return e.window(window.Cumulative(agg.Max.Name)) }

// CumCount is the number of rows before this one, or after it given opt.Ascending(false).
func CumCount(options ...opt.ForCumCount) Expr {
	f := window.Func{Kind: window.RowNumber}
	if !option.Or(options, opt.Ascending(true)) {
		f.Kind = window.RowsLeft
	}
	return Expr(ast.Window(f)).As("cumcount")
}

// Shift is the value so many rows earlier, or later if periods is negative.
func (e Expr) Shift(periods int, options ...opt.ForShift) Expr {
	if fill, ok := option.Find[opt.Fill](options); ok {
		return e.window(window.Shift(int64(periods)), Lit(fill.Value))
	}
	return e.window(window.Shift(int64(periods)))
}

// Diff is the value less that of [Expr.Shift]. For booleans it is whether they differ.
func (e Expr) Diff(periods int) Expr {
	return e.bound(func(e Expr, t dtype.Type) Expr {
		if t.IsInteger() {
			e = e.AsType(dtype.Int64)
		}
		if earlier := e.Shift(periods); t == dtype.Bool {
			return When(e.NotNA().And(earlier.NotNA())).Then(e.Ne(earlier)).Otherwise(nil)
		}
		f := window.Shift(int64(periods))
		f.Subtracts = true
		return e.window(f)
	})
}

// PctChange is [Expr.Diff] as a share of the earlier value.
func (e Expr) PctChange(periods int) Expr { return e.Div(e.Shift(periods)).Sub(1) }

// FFill replaces a missing value by the last present one before it.
func (e Expr) FFill(options ...opt.ForFFill) Expr { return e.filled(false, options) }

// BFill replaces a missing value by the first present one after it.
func (e Expr) BFill(options ...opt.ForFFill) Expr { return e.filled(true, options) }

func (e Expr) filled(backward bool, options []opt.ForFFill) Expr {
	limit, limited := option.Find[opt.Limit](options)
	if limited && limit < 1 {
		return e.refused("the limit must be at least 1, not %d", limit)
	}
	return e.window(window.Fill(backward, int64(limit)))
}

var rankKinds = []window.Kind{
	opt.RankAverage: window.AverageRank, opt.RankMin: window.Rank, opt.RankMax: window.MaxRank,
	opt.RankFirst: window.RowNumber, opt.RankDense: window.DenseRank,
}

// Rank is the value's place in sorted order, from 1 and as a float.
func (e Expr) Rank(options ...opt.ForRank) Expr {
	method, missing := option.Get[opt.RankMethod](options), option.Get[opt.NAOption](options)
	if int(method) >= len(rankKinds) || missing > opt.NABottom {
		return e.refused("there is no rank method %d with NAOption %d; use the constants of package opt", method, missing)
	}
	return e.bound(func(e Expr, _ dtype.Type) Expr {
		key, most := e, e.Count()
		if !option.Or(options, opt.Ascending(true)) {
			key = key.Desc()
		}
		if missing == opt.NATop {
			key = key.NAFirst()
		}
		rank := e.window(window.Func{Kind: rankKinds[method], N: 1, Float: true, KeepMissing: missing == opt.NAKeep}).OrderBy(key)
		switch {
		case !bool(option.Get[opt.Pct](options)):
			return rank
		case method == opt.RankDense:
			return rank.bound(func(rank Expr, _ dtype.Type) Expr { return rank.Div(rank.Max()) })
		case missing != opt.NAKeep:
			most = Size()
		}
		return rank.Div(most)
	})
}
