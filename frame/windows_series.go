package frame

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

// CumSum returns [expr.Expr.CumSum] of s.
func (s *Series) CumSum() *Series { return (*Series)(s.ToFrame().CumSum()) }

// CumProd returns [expr.Expr.CumProd] of s.
func (s *Series) CumProd() *Series { return (*Series)(s.ToFrame().CumProd()) }

// CumMin returns [expr.Expr.CumMin] of s.
func (s *Series) CumMin() *Series { return (*Series)(s.ToFrame().CumMin()) }

// CumMax returns [expr.Expr.CumMax] of s.
func (s *Series) CumMax() *Series { return (*Series)(s.ToFrame().CumMax()) }

// Shift returns [expr.Expr.Shift] of s.
func (s *Series) Shift(periods int, options ...opt.ForShift) *Series {
	return (*Series)(s.ToFrame().Shift(periods, options...))
}

// Diff returns [expr.Expr.Diff] of s.
func (s *Series) Diff(periods int) *Series { return (*Series)(s.ToFrame().Diff(periods)) }

// PctChange returns [expr.Expr.PctChange] of s.
func (s *Series) PctChange(periods int) *Series { return (*Series)(s.ToFrame().PctChange(periods)) }

// Rank returns [expr.Expr.Rank] of s.
func (s *Series) Rank(options ...opt.ForRank) *Series { return (*Series)(s.ToFrame().Rank(options...)) }

// FFill returns [expr.Expr.FFill] of s.
func (s *Series) FFill(options ...opt.ForFFill) *Series {
	return (*Series)(s.ToFrame().FFill(options...))
}

// BFill returns [expr.Expr.BFill] of s.
func (s *Series) BFill(options ...opt.ForFFill) *Series {
	return (*Series)(s.ToFrame().BFill(options...))
}

// Interpolate returns [expr.Expr.Interpolate] of s.
func (s *Series) Interpolate(options ...opt.ForInterpolate) *Series {
	return (*Series)(s.ToFrame().Interpolate(options...))
}

// Rolling is [expr.Expr.Rolling] for s.
func (s *Series) Rolling(size any, options ...opt.ForRolling) expr.Rolling[*Series] {
	return mover(s.handle(), asSeries).Rolling(size, options)
}

// Expanding is [expr.Expr.Expanding] for s.
func (s *Series) Expanding(options ...opt.ForExpanding) expr.Rolling[*Series] {
	return mover(s.handle(), asSeries).Expanding(options)
}

// EWM is [expr.Expr.EWM] for s.
func (s *Series) EWM(decay opt.Decay, options ...opt.ForEWM) expr.EWM[*Series] {
	return mover(s.handle(), asSeries).EWM(decay, options)
}
