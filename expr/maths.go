package expr

import (
	"errors"
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Round keeps this many places after the point, and takes a half to the even side. With -2 it rounds to hundreds.
func (e Expr) Round(places int) Expr { return e.binary(maths.Round, places) }

// Floor rounds down to a whole number. Floats stay floats.
func (e Expr) Floor() Expr { return e.unary(maths.Floor) }

// Ceil rounds up to a whole number.
func (e Expr) Ceil() Expr { return e.unary(maths.Ceil) }

// Trunc drops the fraction.
func (e Expr) Trunc() Expr { return e.unary(maths.Trunc) }

// Sign is -1, 0 or 1.
func (e Expr) Sign() Expr { return e.unary(maths.Sign) }

// IsInf is true where e is infinite.
func (e Expr) IsInf() Expr { return e.unary(maths.IsInf).FillNA(false) }

// Sqrt is the square root. Like NumPy's other functions here it gives a float64, which is missing where NumPy gives NaN.
func (e Expr) Sqrt() Expr { return e.unary(maths.Sqrt) }

// Cbrt is the cube root.
func (e Expr) Cbrt() Expr { return e.unary(maths.Cbrt) }

// Exp is the exponential.
func (e Expr) Exp() Expr { return e.unary(maths.Exp) }

// Expm1 is [Expr.Exp] less 1, without losing digits near zero.
func (e Expr) Expm1() Expr { return e.unary(maths.Expm1) }

// Log is the natural logarithm.
func (e Expr) Log() Expr { return e.unary(maths.Log) }

// Log2 is the logarithm to base 2.
func (e Expr) Log2() Expr { return e.unary(maths.Log2) }

// Log10 is the logarithm to base 10.
func (e Expr) Log10() Expr { return e.unary(maths.Log10) }

// Log1p is the [Expr.Log] of e + 1, without losing digits near zero.
func (e Expr) Log1p() Expr { return e.unary(maths.Log1p) }

// Sin is the sine of an angle in radians.
func (e Expr) Sin() Expr { return e.unary(maths.Sin) }

// Cos is the cosine of an angle in radians.
func (e Expr) Cos() Expr { return e.unary(maths.Cos) }

// Tan is the tangent of an angle in radians.
func (e Expr) Tan() Expr { return e.unary(maths.Tan) }

// ArcSin is the inverse of [Expr.Sin].
func (e Expr) ArcSin() Expr { return e.unary(maths.ArcSin) }

// ArcCos is the inverse of [Expr.Cos].
func (e Expr) ArcCos() Expr { return e.unary(maths.ArcCos) }

// ArcTan is the inverse of [Expr.Tan].
func (e Expr) ArcTan() Expr { return e.unary(maths.ArcTan) }

// Sinh is the hyperbolic sine.
func (e Expr) Sinh() Expr { return e.unary(maths.Sinh) }

// Cosh is the hyperbolic cosine.
func (e Expr) Cosh() Expr { return e.unary(maths.Cosh) }

// Tanh is the hyperbolic tangent.
func (e Expr) Tanh() Expr { return e.unary(maths.Tanh) }

// ArcSinh is the inverse of [Expr.Sinh].
func (e Expr) ArcSinh() Expr { return e.unary(maths.ArcSinh) }

// ArcCosh is the inverse of [Expr.Cosh].
func (e Expr) ArcCosh() Expr { return e.unary(maths.ArcCosh) }

// ArcTanh is the inverse of [Expr.Tanh].
func (e Expr) ArcTanh() Expr { return e.unary(maths.ArcTanh) }

// ArcTan2 is the angle of the point (x, e).
func (e Expr) ArcTan2(x any) Expr { return e.binary(maths.ArcTan2, x) }

// ToNumeric reads text as float64, or as the type in opt.DType, and leaves numbers as they are. Blank text is missing.
// Other text that spells no such number is an error, or missing with opt.Coerce. An integer that would lose digits is always an error.
//
// Series.ToNumeric looks at the values to choose between integers and floats, as pandas does.
func (e Expr) ToNumeric(options ...opt.ForToNumeric) Expr {
	wanted, chosen := option.Find[opt.DType](options)
	onError, to := option.Get[opt.Errors](options), dtype.Type(wanted)
	if !chosen {
		to = dtype.Float64
	}
	if onError > opt.Coerce {
		return Expr(ast.Mistake(errors.New("ToNumeric takes opt.Raise or opt.Coerce")))
	} else if !to.IsNumeric() || to.Check() != nil {
		return Expr(ast.Mistake(fmt.Errorf("%w: ToNumeric needs a type of numbers, not %s", dtype.ErrType, to)))
	}
	return e.byType(func(x *fn.Term) Expr {
		switch x = fn.AsText(x); {
		case x.Type.IsText():
			return ofTerm(maths.ToNumeric(x, to, onError == opt.Coerce), nil)
		case chosen:
			return ofTerm(fn.Cast(x, to))
		case x.Type.IsNumeric() || x.Type == dtype.Bool:
			return ofTerm(x, nil)
		case x.Type.IsTemporal():
			return ofTerm(fn.Cast(x, dtype.Int64))
		}
		return ofTerm(fn.Cast(x, to))
	})
}
