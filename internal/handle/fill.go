package handle

import (
	"errors"
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// FillWhere returns e with a value on the rows where gap is true. One value fills columns of many types,
// so one that does not suit e is an error only if there is such a row.
func FillWhere(e, gap expr.Expr, value any) expr.Expr {
	name := ast.Expr(e).Name()
	return expr.Expr(ast.Computed(func(s ast.Scope, args []*fn.Term) (*fn.Term, error) {
		own, gap, value := expr.Expr(ast.Bound("", args[0])), expr.Expr(ast.Bound("", args[1])), expr.Expr(ast.Bound("", args[2]))
		t := args[0].Type
		unless := func(wrong expr.Expr, result expr.Expr, message string, values ...ast.Expr) (*fn.Term, error) {
			required := Require(wrong.Not(), fmt.Sprintf("column %q (%s) %s", name, t, message), values...)
			return ast.Expr(expr.When(expr.Expr(required)).Then(result).Otherwise(nil)).Bind(s)
		}
		const unfit = "has a missing value that cannot be filled with"
		filled, err := fn.Apply(fn.When, args[1], args[2], args[0])
		rows, ofRows := s.(rowScope)
		mismatch := errors.Is(err, dtype.ErrType)
		switch {
		case ofRows && args[1].Func == fn.IsNA && rows.frame.knownComplete(args[1].Args[0]) && (filled == nil || filled.Type == t || t == dtype.Bool):
			return args[0], nil
		case mismatch:
			return unless(gap.And(value.NotNA()), own, unfit, ast.Expr(value))
		case err != nil:
			return nil, err
		case t == dtype.Bool && filled.Type != t:
			return unless(gap.And(value.NotNA()).And(value.Ne(0)).And(value.Ne(1)), expr.When(gap).Then(value.AsType(t)).Otherwise(own), unfit, ast.Expr(value))
		case t.IsInteger() && filled.Type.IsFloat():
			const exact = 1 << 53
			return unless(own.Gt(exact).Or(own.Lt(-exact)), expr.Expr(ast.Bound("", filled)), "would become floats to be filled, which would round", ast.Expr(own))
		}
		return filled, nil
	}, ast.Expr(e), ast.Expr(gap), ast.Expr(expr.Lit(value))))
}
