package handle

import (
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Mover replaces a frame's columns by what change makes of them, but for those that hold the times of the windows.
type Mover[Result any] func(call string, times []string, change func(ast.Expr) ast.Expr) Result

func (m Mover[R]) over(kind string, like ast.Moving[expr.Expr], times []string) ast.Moving[R] {
	return ast.NewMoving(like.Rows(), func(call string, change func(ast.Expr) ast.Expr) R { return m(kind+"."+call, times, change) })
}

// Rolling is [expr.Expr.Rolling] for each column.
func (m Mover[R]) Rolling(size any, options []opt.ForRolling) expr.Rolling[R] {
	return expr.Rolling[R](m.over("Rolling", ast.Moving[expr.Expr](expr.Expr{}.Rolling(size, options...)), option.Get[opt.On](options)))
}

// Expanding is [expr.Expr.Expanding] for each column.
func (m Mover[R]) Expanding(options []opt.ForExpanding) expr.Rolling[R] {
	return expr.Rolling[R](m.over("Expanding", ast.Moving[expr.Expr](expr.Expr{}.Expanding(options...)), nil))
}

// EWM is [expr.Expr.EWM] for each column.
func (m Mover[R]) EWM(decay opt.Decay, options []opt.ForEWM) expr.EWM[R] {
	return expr.EWM[R](m.over("EWM", ast.Moving[expr.Expr](expr.Expr{}.EWM(decay, options...)), nil))
}

// Changed returns the named columns as change leaves them. It passes over those that hold times, which f must have.
func (f *Frame) Changed(names, times []string, change func(ast.Expr) ast.Expr) ([]ast.Expr, error) {
	for _, name := range times {
		if _, err := f.Column(name); err != nil {
			return nil, err
		}
	}
	all := ast.Columns(names)
	for i, name := range names {
		if !slices.Contains(times, name) {
			all[i] = change(all[i]).Alias(name)
		}
	}
	return all, nil
}
