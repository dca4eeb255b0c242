package expr

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// List has the functions of lists. A missing list gives a missing answer.
type List struct{ e Expr }

// List returns the functions of e as a list.
func (e Expr) List() List { return List{e} }

// Len is the number of elements, the missing ones included.
func (l List) Len() Expr { return l.e.unary(nested.Len) }

// Get is the element at a position, which counts from the end if negative. It is missing if there is none.
func (l List) Get(position any) Expr { return l.e.binary(nested.Get, position) }

// Slice is the elements from start to before stop, which count from the end if negative. [End] reaches the end.
func (l List) Slice(start, stop int) Expr {
	return Expr(ast.Call(nested.Slice, ast.Expr(l.e), ast.Literal(start), ast.Literal(stop)))
}

// Contains is true if an element equals the value. A missing value finds a missing element.
func (l List) Contains(value any) Expr { return l.e.binary(nested.Contains, value) }

// Join is the texts with a separator between them. It is missing if one of them is.
func (l List) Join(separator string) Expr { return l.e.binary(nested.Join, separator) }

// Sum adds the present elements, and is 0 without any.
func (l List) Sum() Expr { return l.e.unary(nested.Sum) }

// Mean is the average of the present elements.
func (l List) Mean() Expr { return l.e.unary(nested.Mean) }

// Min is the least present element.
func (l List) Min() Expr { return l.e.unary(nested.Min) }

// Max is the greatest present element.
func (l List) Max() Expr { return l.e.unary(nested.Max) }

// Sort puts the elements in order, with missing ones last.
func (l List) Sort(options ...opt.ForSort) Expr {
	if option.Get[opt.NAFirst](options) {
		return l.e.refused("a list's Sort puts missing elements last, and does not take opt.NAFirst")
	}
	return l.e.binary(nested.Sort, !bool(option.Or(options, opt.Ascending(true))))
}

// Unique keeps the first of equal elements.
func (l List) Unique() Expr { return l.e.unary(nested.Unique) }
