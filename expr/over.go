package expr

import "github.com/quolldf/quoll/internal/ast"

// Over makes the aggregates and window functions in e see only the rows with the same values in these columns or index levels:
//
//	expr.Col("qty").Div(expr.Col("qty").Sum().Over("shop"))
//
// The rows with a missing key are one more group. Without Over they see all rows, in the frame's order.
func (e Expr) Over(keys ...string) Expr {
	return Expr(ast.Expr(e).Over(ast.Over{Partition: ast.Columns(keys)}))
}

// OverExpr is [Expr.Over] for keys that are computed, such as the year of a date.
func (e Expr) OverExpr(keys ...Expr) Expr {
	return Expr(ast.Expr(e).Over(ast.Over{Partition: opened(keys)}))
}

// OrderBy makes the aggregates and window functions in e see their rows in the order of keys, which may end in Desc and NAFirst.
// Rows that tie come in the frame's order, and each result stays in its own row:
//
//	expr.Col("qty").CumSum().OrderBy(expr.Col("day")).Over("shop")
func (e Expr) OrderBy(keys ...Expr) Expr {
	return Expr(ast.Expr(e).Over(ast.Over{Order: opened(keys)}))
}
