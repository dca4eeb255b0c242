package frame

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// mover returns the maker of moving windows over each column of h.
func mover[R any](h *handle.Frame, result func(*handle.Frame) R) handle.Mover[R] {
	return func(call string, times []string, change func(ast.Expr) ast.Expr) R {
		return result(h.Step("frame: "+call, func(h *handle.Frame) error {
			all, err := h.Changed(h.Schema().Names(), times, change)
			if err != nil {
				return err
			}
			return h.Project(all)
		}))
	}
}

// CumSum returns [expr.Expr.CumSum] of each column.
func (df *DataFrame) CumSum() *DataFrame { return df.eachValue("CumSum", expr.Expr.CumSum) }

// CumProd returns [expr.Expr.CumProd] of each column.
func (df *DataFrame) CumProd() *DataFrame { return df.eachValue("CumProd", expr.Expr.CumProd) }

// CumMin returns [expr.Expr.CumMin] of each column.
func (df *DataFrame) CumMin() *DataFrame { return df.eachValue("CumMin", expr.Expr.CumMin) }

// CumMax returns [expr.Expr.CumMax] of each column.
func (df *DataFrame) CumMax() *DataFrame { return df.eachValue("CumMax", expr.Expr.CumMax) }

// Shift returns [expr.Expr.Shift] of each column.
func (df *DataFrame) Shift(periods int, options ...opt.ForShift) *DataFrame {
	return df.eachValue("Shift", func(e expr.Expr) expr.Expr { return e.Shift(periods, options...) })
}

// Diff returns [expr.Expr.Diff] of each column.
func (df *DataFrame) Diff(periods int) *DataFrame {
	return df.eachValue("Diff", func(e expr.Expr) expr.Expr { return e.Diff(periods) })
}

// PctChange returns [expr.Expr.PctChange] of each column.
func (df *DataFrame) PctChange(periods int) *DataFrame {
	return df.eachValue("PctChange", func(e expr.Expr) expr.Expr { return e.PctChange(periods) })
}

// Rank returns [expr.Expr.Rank] of each column.
func (df *DataFrame) Rank(options ...opt.ForRank) *DataFrame {
	return df.eachValue("Rank", func(e expr.Expr) expr.Expr { return e.Rank(options...) })
}

// FFill returns [expr.Expr.FFill] of each column.
func (df *DataFrame) FFill(options ...opt.ForFFill) *DataFrame {
	return df.eachValue("FFill", func(e expr.Expr) expr.Expr { return e.FFill(options...) })
}

// BFill returns [expr.Expr.BFill] of each column.
func (df *DataFrame) BFill(options ...opt.ForFFill) *DataFrame {
	return df.eachValue("BFill", func(e expr.Expr) expr.Expr { return e.BFill(options...) })
}

// Interpolate returns [expr.Expr.Interpolate] of each column.
func (df *DataFrame) Interpolate(options ...opt.ForInterpolate) *DataFrame {
	return df.eachValue("Interpolate", func(e expr.Expr) expr.Expr { return e.Interpolate(options...) })
}

// Rolling is [expr.Expr.Rolling] for each column but that of opt.On, which stays as it is.
func (df *DataFrame) Rolling(size any, options ...opt.ForRolling) expr.Rolling[*DataFrame] {
	return mover(df.handle(), asFrame).Rolling(size, options)
}

// Expanding is [expr.Expr.Expanding] for each column.
func (df *DataFrame) Expanding(options ...opt.ForExpanding) expr.Rolling[*DataFrame] {
	return mover(df.handle(), asFrame).Expanding(options)
}

// EWM is [expr.Expr.EWM] for each column.
func (df *DataFrame) EWM(decay opt.Decay, options ...opt.ForEWM) expr.EWM[*DataFrame] {
	return mover(df.handle(), asFrame).EWM(decay, options)
}
