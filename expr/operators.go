package expr

import "github.com/quolldf/quoll/internal/fn"

// Add is e + other. It joins texts, and moves a date or timestamp by a duration.
// In all arithmetic a missing value gives a missing one, and integer overflow is an error.
func (e Expr) Add(other any) Expr { return e.binary(fn.Add, other) }

// Sub is e - other. The difference of two dates or timestamps is a duration.
func (e Expr) Sub(other any) Expr { return e.binary(fn.Sub, other) }

// Mul is e * other.
func (e Expr) Mul(other any) Expr { return e.binary(fn.Mul, other) }

// Div is e / other as a float: 7 / 2 is 3.5, 1 / 0 is infinite and 0 / 0 is missing.
func (e Expr) Div(other any) Expr { return e.binary(fn.Div, other) }

// FloorDiv is e / other rounded down: -7 by 2 is -4. An integer by zero is missing.
func (e Expr) FloorDiv(other any) Expr { return e.binary(fn.FloorDiv, other) }

// Mod is what [Expr.FloorDiv] leaves, with the sign of other: -7 by 2 is 1.
func (e Expr) Mod(other any) Expr { return e.binary(fn.Mod, other) }

// Pow is e to the power of other. A negative integer power of an integer is an error.
func (e Expr) Pow(other any) Expr { return e.binary(fn.Pow, other) }

// Neg is -e.
func (e Expr) Neg() Expr { return e.unary(fn.Neg) }

// Abs is e without its sign.
func (e Expr) Abs() Expr { return e.unary(fn.Abs) }

// Eq is e == other. Like all comparisons but [Expr.Ne], it is false where either side is missing.
func (e Expr) Eq(other any) Expr { return e.binary(fn.Eq, other) }

// Ne is e != other. It is true where either side is missing.
func (e Expr) Ne(other any) Expr { return e.binary(fn.Ne, other) }

// Lt is e < other. Texts compare by code point.
func (e Expr) Lt(other any) Expr { return e.binary(fn.Lt, other) }

// Le is e <= other.
func (e Expr) Le(other any) Expr { return e.binary(fn.Le, other) }

// Gt is e > other.
func (e Expr) Gt(other any) Expr { return e.binary(fn.Gt, other) }

// Ge is e >= other.
func (e Expr) Ge(other any) Expr { return e.binary(fn.Ge, other) }

// And is true where both are, false where either is false, and else missing. Where e is false, other cannot fail.
func (e Expr) And(other any) Expr { return e.binary(fn.And, other) }

// Or is true where either is, false where both are false, and else missing. Where e is true, other cannot fail.
func (e Expr) Or(other any) Expr { return e.binary(fn.Or, other) }

// Xor is true where just one of the two is.
func (e Expr) Xor(other any) Expr { return e.binary(fn.Xor, other) }

// Not is the opposite of e.
func (e Expr) Not() Expr { return e.unary(fn.Not) }

// IsNA is true where e is missing. NaN counts as missing.
func (e Expr) IsNA() Expr { return e.unary(fn.IsNA) }

// NotNA is true where e is present.
func (e Expr) NotNA() Expr { return e.unary(fn.NotNA) }

// FillNA is e where that is present, and else value.
func (e Expr) FillNA(value any) Expr { return e.binary(fn.FillNA, value) }
