package ast

import "github.com/quolldf/quoll/internal/window"

// Moving underlies expr.Rolling and expr.EWM, whose results are expressions, Series or frames.
type Moving[Result any] struct {
	rows MovingRows
	each EachColumn[Result]
}

// MovingRows completes a function with the rows that it sees, and returns its call.
type MovingRows func(f window.Func, args ...Expr) Expr

// EachColumn returns what change makes of some columns, for the user's call of that name.
type EachColumn[Result any] func(call string, change func(Expr) Expr) Result

// NewMoving returns the windows over the columns of each.
func NewMoving[R any](rows MovingRows, each EachColumn[R]) Moving[R] { return Moving[R]{rows, each} }

// Rows returns the first argument of NewMoving.
func (m Moving[R]) Rows() MovingRows { return m.rows }

// Call returns f of the arguments that args makes of each column.
func (m Moving[R]) Call(name string, f window.Func, args func(Expr) []Expr) (result R) {
	if m.each == nil { // the zero Moving
		return result
	}
	return m.each(name, func(column Expr) Expr { return m.rows(f, args(column)...).Alias(column.Name()) })
}
