package expr

import (
	"fmt"
	"math"

	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

// EWM is the rows so far, with weights that fall exponentially. Its methods give an [Expr], a Series or a DataFrame of floats.
// As in pandas, they skip missing and infinite values.
type EWM[Result any] ast.Moving[Result]

// EWM gives each row the rows so far, where earlier ones weigh less:
//
//	expr.Col("price").EWM(opt.Span(12), opt.Adjust(false)).Mean()
func (e Expr) EWM(decay opt.Decay, options ...opt.ForEWM) EWM[Expr] {
	d := window.Decay{Alpha: alphaOf(decay), Adjust: bool(option.Or(options, opt.Adjust(true))), IgnoreMissing: bool(option.Get[opt.IgnoreNA](options))}
	least, err := minPeriods(options, 0)
	if !(d.Alpha > 0 && d.Alpha <= 1) {
		err = fmt.Errorf("EWM needs a Com of at least 0, a Span of at least 1, a positive HalfLife or an Alpha above 0 and at most 1, not %T(%[1]v)", decay)
	}
	return EWM[Expr](e.moving(func(f window.Func, args ...ast.Expr) ast.Expr {
		f.Kind, f.Decay, f.Frame.MinPeriods = window.Decaying, d, least
		return ast.Window(f, args...)
	}, err))
}

func alphaOf(decay opt.Decay) float64 {
	switch d := decay.(type) {
	case opt.Alpha:
		return float64(d)
	case opt.Com:
		return 1 / (1 + float64(d))
	case opt.Span:
		return 2 / (1 + float64(d))
	case opt.HalfLife:
		if d > 0 {
			return -math.Expm1(-math.Ln2 / float64(d))
		}
	}
	return 0
}

func (w EWM[R]) aggregate(f *agg.Func) R {
	return ast.Moving[R](w).Call(f.Name, window.Func{Aggregate: f.Name, FiniteOnly: true}, floats(f.Name))
}

// Mean is the weighted average.
func (w EWM[R]) Mean() R { return w.aggregate(agg.Mean) }

// Var is the unbiased weighted variance.
func (w EWM[R]) Var() R { return w.aggregate(agg.Var) }

// Std is the square root of [EWM.Var].
func (w EWM[R]) Std() R { return w.aggregate(agg.Std) }
