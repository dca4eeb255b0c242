package expr

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

// Interpolate fills each gap with floats on the straight line between the values around it, and a gap at the end with
// the last value. Given opt.Backward it fills from the other side, so a gap at the start instead, and given opt.Both from both.
func (e Expr) Interpolate(options ...opt.ForInterpolate) Expr {
	by, direction, area := option.Get[opt.InterpolateBy](options), option.Get[opt.Direction](options), option.Get[opt.LimitArea](options)
	if by > opt.ByIndex || direction > opt.Both || area > opt.Outside {
		return e.refused("Interpolate goes opt.ByPosition or opt.ByIndex, opt.Forward, opt.Backward or opt.Both, and opt.Inside or opt.Outside")
	}
	var limit []opt.ForFFill
	if rows, limited := option.Find[opt.Limit](options); limited {
		limit = append(limit, rows)
	}
	return e.bound(func(e Expr, _ dtype.Type) Expr {
		f := window.Func{Kind: window.Interpolated}
		if f.KeepMissing = by == opt.ByPosition && direction <= opt.Forward && area == 0 && limit == nil; f.KeepMissing {
			return e.window(f, CumCount())
		}
		line := CumCount().bound(func(x Expr, _ dtype.Type) Expr { return e.window(f, x) })
		if by == opt.ByIndex {
			line = Index().bound(func(x Expr, t dtype.Type) Expr {
				switch {
				case t.IsNumeric():
					x = x.AsType(dtype.Float64)
				case !t.IsTemporal():
					return e.refused("%w: Interpolate by the index needs labels that are numbers or times, not %s", dtype.ErrType, t)
				}
				return e.window(f, x).OrderBy(x)
			})
		}
		return When(e.NotNA().Or(e.fillable(direction, area, limit))).Then(line).Otherwise(nil)
	})
}

// fillable is true for the missing values that an interpolation may fill.
func (e Expr) fillable(direction opt.Direction, area opt.LimitArea, limit []opt.ForFFill) Expr {
	reached, fromBehind := e.FFill(limit...).NotNA(), e.BFill(limit...).NotNA()
	switch direction {
	case opt.Backward:
		reached = fromBehind
	case opt.Both:
		reached = reached.Or(fromBehind)
	}
	switch inside := e.FFill().NotNA().And(e.BFill().NotNA()); area {
	case opt.Inside:
		return reached.And(inside)
	case opt.Outside:
		return reached.And(inside.Not())
	}
	return reached
}
