package expr

import (
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
)

// Cols is a [Col] for each name, for the functions that work across a row:
//
//	df.Assign("total", expr.RowSum(expr.Cols("q1", "q2", "q3")...))
func Cols(names ...string) []Expr { return eachOf(names, Col) }

func eachOf[T, R any](all []T, change func(T) R) []R {
	changed := make([]R, len(all))
	for i, v := range all {
		changed[i] = change(v)
	}
	return changed
}

// folded combines values pairwise, so that a wide frame makes a shallow expression. Without any it is none.
func folded(values []Expr, combine func(Expr, any) Expr, none any) Expr {
	switch len(values) {
	case 0:
		return Lit(none)
	case 1:
		return values[0]
	}
	half := (len(values) + 1) / 2
	return combine(folded(values[:half], combine, none), folded(values[half:], combine, none))
}

// truth is Python's: all but zero and empty text is true. Missing values stay missing.
func truth(e Expr) Expr {
	return e.byType(func(x *fn.Term) Expr {
		switch value := ofTerm(fn.AsText(x), nil); {
		case fn.AsText(x).Type.IsText():
			return value.Ne("").Where(value.NotNA(), nil)
		case x.Type.IsTemporal():
			return value.AsType(dtype.Int64).AsType(dtype.Bool)
		default:
			return value.AsType(dtype.Bool)
		}
	})
}

// All is true where none of the values is false, zero or empty text. Like all functions across a row, it skips missing values.
func All(values ...Expr) Expr {
	return folded(eachOf(values, func(e Expr) Expr { return truth(e).FillNA(true) }), Expr.And, true)
}

// Any is true where one of the values is other than false, zero or empty text.
func Any(values ...Expr) Expr {
	return folded(eachOf(values, func(e Expr) Expr { return truth(e).FillNA(false) }), Expr.Or, false)
}

// Coalesce is the first of the values that is present.
func Coalesce(values ...any) Expr { return folded(eachOf(values, Lit), Expr.FillNA, nil) }

// RowCount is how many of the values are present.
func RowCount(values ...Expr) Expr { return Expr(ast.Call(maths.RowCount, opened(values)...)) }

// RowSum adds the values of each row, and is 0 where there are none. Texts are joined.
func RowSum(values ...Expr) Expr {
	return folded(eachOf(values, func(e Expr) Expr {
		return e.byType(func(x *fn.Term) Expr {
			switch value := ofTerm(x, nil); {
			case x.Type.IsText():
				return value.FillNA("")
			case x.Type == dtype.Bool:
				return value.FillNA(false).AsType(dtype.Int64)
			default:
				return value.FillNA(Lit(0).AsType(x.Type))
			}
		})
	}), Expr.Add, 0.0)
}

// RowProd multiplies the values of each row, and is 1 where there are none.
func RowProd(values ...Expr) Expr {
	return folded(eachOf(values, func(e Expr) Expr { return e.FillNA(1) }), Expr.Mul, 1.0)
}

// RowMin is the least of each row's values.
func RowMin(values ...Expr) Expr {
	return folded(values, func(a Expr, b any) Expr { return a.Mask(a.Gt(b).Or(a.IsNA()), b) }, nil)
}

// RowMax is the greatest of each row's values.
func RowMax(values ...Expr) Expr {
	return folded(values, func(a Expr, b any) Expr { return a.Mask(a.Lt(b).Or(a.IsNA()), b) }, nil)
}

func floatsFor(call string, values []Expr) []Expr {
	return eachOf(values, func(e Expr) Expr {
		return e.byType(func(x *fn.Term) Expr {
			if !x.Type.IsNumeric() && x.Type != dtype.Bool && x.Type != dtype.Null {
				return ofTerm(nil, fmt.Errorf("%w: %s takes numbers, not %s (%s)", dtype.ErrType, call, x, x.Type))
			}
			return ofTerm(fn.Cast(x, dtype.Float64))
		})
	})
}

// RowMean is the average of each row's numbers.
func RowMean(values ...Expr) Expr {
	return RowSum(floatsFor("RowMean", values)...).Div(RowCount(values...))
}

// RowVar is the sample variance of each row's numbers, and missing below two.
func RowVar(values ...Expr) Expr {
	values = floatsFor("RowVar", values)
	n := RowCount(values...)
	mean := RowSum(values...).Div(n)
	squares := eachOf(values, func(e Expr) Expr {
		distance := e.Sub(mean)
		return distance.Mul(distance)
	})
	return RowSum(squares...).Div(n.Sub(1)).Where(n.Gt(1).And(mean.Sub(mean).NotNA()), nil)
}

// RowStd is the square root of [RowVar].
func RowStd(values ...Expr) Expr { return RowVar(values...).Sqrt() }

// RowMedian is the middle of each row's numbers.
func RowMedian(values ...Expr) Expr {
	return Expr(ast.Call(maths.RowMedian, opened(values)...))
}
