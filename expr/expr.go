// Package expr describes computations on columns:
//
//	total := expr.Col("price").Mul(expr.Col("qty"))
//	sales.Assign("total", total).Filter(expr.Col("total").Gt(100))
//
// An expression is immutable data. The frame that receives it checks its names and types.
//
// A parameter of type any takes an [Expr], a Series or a plain Go value: a bool, number,
// string, []byte, time.Time, time.Duration, column.Decimal, a pointer to one, or nil for a
// missing value. A string is always text, never a column's name. Beside a date or timestamp
// it may spell one, as in "2024-01-31". Literals are never truncated to a column's type.
//
// An expression that can fail, such as a cast, never fails on a row that a filter or an untaken branch
// excluded before its value was needed.
package expr

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// Expr is a computation with a value for each row, or for each group.
type Expr ast.Expr

// Col is the column, or else the index level, of that name.
func Col(name string) Expr { return Expr(ast.Column(name)) }

// Index is the row's label, or the first level of it.
func Index() Expr { return Level(0) }

// Level is one level of the row's label, counted from the end if negative. [Col] finds a level by its name.
func Level(position int) Expr { return Expr(ast.Label(position)) }

// Position is the row's place in the frame, counted from zero, whatever its label.
func Position() Expr { return Expr(ast.Position()) }

// Lit is the same Go value on every row. It returns an [Expr] as it is.
func Lit(value any) Expr {
	switch v := value.(type) {
	case Expr:
		return v
	case Cases:
		return v.Otherwise(nil)
	case interface{ Expr() Expr }:
		return v.Expr()
	}
	return Expr(ast.Literal(value))
}

func (e Expr) unary(f *fn.Func) Expr { return Expr(ast.Call(f, ast.Expr(e))) }

func (e Expr) binary(f *fn.Func, other any) Expr {
	return Expr(ast.Call(f, ast.Expr(e), ast.Expr(Lit(other))))
}

// As names the column that e makes. Without it, that is the name of the first column in e.
func (e Expr) As(name string) Expr { return Expr(ast.Expr(e).Alias(name)) }

// AsType converts to another type. Floats lose their fractions and text is parsed.
// A value that does not fit or parse is an error; missing values stay missing.
func (e Expr) AsType(t dtype.Type) Expr { return Expr(ast.Expr(e).Cast(t)) }

// Desc makes a key of SortBy sort from greatest to least.
func (e Expr) Desc() Expr { return Expr(ast.Expr(e).Descending()) }

// NAFirst makes a key of SortBy put missing values first. Otherwise they come last, in either direction.
func (e Expr) NAFirst() Expr { return Expr(ast.Expr(e).MissingFirst()) }
