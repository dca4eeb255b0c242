package handle

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/vec"
)

// Require returns the condition that is true, and fails with a message and some values where holds is not.
func Require(holds expr.Expr, message string, values ...ast.Expr) ast.Expr {
	return ast.Call(rows.Require, append([]ast.Expr{ast.Expr(holds), ast.Literal(message)}, values...)...)
}

// check fails the run on a row where a condition fails. The rows keep their identity.
func (f *Frame) check(required ast.Expr) error {
	term, err := f.Bind(required)
	if err == nil {
		base, terms := Lower(f.base, []*fn.Term{term})
		f.extend(plan.NewFilter(base, terms...))
	}
	return err
}

// counted returns the frame of one row whose column "size" is the number of f's rows.
func (f *Frame) counted() *Frame {
	count := *f
	_ = count.Aggregate(Grouping{}, []ast.Expr{ast.Size()}) // it reads no column
	return &count
}

// RowCount returns the number of another frame's rows as an expression over f's.
func (f *Frame) RowCount(of *Frame) expr.Expr {
	if rows, known := plan.Rows(of.rows()); known {
		return expr.Lit(rows)
	}
	count, err := f.Broadcast(of.counted(), ast.Column("size"))
	if err != nil {
		return expr.Expr(ast.Mistake(err))
	}
	return expr.Expr(count[0])
}

// RequireCount fails the run, with a message and some literals, unless a condition on the number of f's rows holds.
// The check has a row of its own, so that it is made even if f has none.
func (f *Frame) RequireCount(holds func(count expr.Expr) expr.Expr, message string, values ...ast.Expr) error {
	f.settle(nil)
	f.keepLabels()
	witness := f.counted()
	if err := witness.Filter(Require(holds(expr.Col("size")), message, values...)); err != nil {
		return err
	}
	schema := f.base.Schema()
	blanks := make([]*fn.Term, len(schema.Fields))
	for i, field := range schema.Fields {
		blanks[i] = fn.Literal(vec.Missing(nil, field.Type, 1))
	}
	if err := witness.Filter(ast.Expr(expr.Col("size").Lt(0))); err != nil {
		return err
	}
	f.changeRows(plan.NewUnion(plan.NewProject(witness.base, schema.Names(), blanks), f.base))
	return nil
}

// RequireRows fails the run if f has no rows.
func (f *Frame) RequireRows(message string, values ...ast.Expr) error {
	return f.RequireCount(func(count expr.Expr) expr.Expr { return count.Gt(0) }, message, values...)
}
