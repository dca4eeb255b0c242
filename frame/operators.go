package frame

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

// Add is [expr.Expr.Add], aligned as in [DataFrame.Combine].
func (df *DataFrame) Add(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Add", expr.Expr.Add, other, options)
}

// Sub is [expr.Expr.Sub], aligned as in [DataFrame.Combine].
func (df *DataFrame) Sub(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Sub", expr.Expr.Sub, other, options)
}

// Mul is [expr.Expr.Mul], aligned as in [DataFrame.Combine].
func (df *DataFrame) Mul(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Mul", expr.Expr.Mul, other, options)
}

// Div is [expr.Expr.Div], aligned as in [DataFrame.Combine].
func (df *DataFrame) Div(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Div", expr.Expr.Div, other, options)
}

// FloorDiv is [expr.Expr.FloorDiv], aligned as in [DataFrame.Combine].
func (df *DataFrame) FloorDiv(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("FloorDiv", expr.Expr.FloorDiv, other, options)
}

// Mod is [expr.Expr.Mod], aligned as in [DataFrame.Combine].
func (df *DataFrame) Mod(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Mod", expr.Expr.Mod, other, options)
}

// Pow is [expr.Expr.Pow], aligned as in [DataFrame.Combine].
func (df *DataFrame) Pow(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Pow", expr.Expr.Pow, other, options)
}

// Eq is [expr.Expr.Eq], aligned as in [DataFrame.Combine].
func (df *DataFrame) Eq(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Eq", expr.Expr.Eq, other, options)
}

// Ne is [expr.Expr.Ne], aligned as in [DataFrame.Combine].
func (df *DataFrame) Ne(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Ne", expr.Expr.Ne, other, options)
}

// Lt is [expr.Expr.Lt], aligned as in [DataFrame.Combine].
func (df *DataFrame) Lt(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Lt", expr.Expr.Lt, other, options)
}

// Le is [expr.Expr.Le], aligned as in [DataFrame.Combine].
func (df *DataFrame) Le(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Le", expr.Expr.Le, other, options)
}

// Gt is [expr.Expr.Gt], aligned as in [DataFrame.Combine].
func (df *DataFrame) Gt(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Gt", expr.Expr.Gt, other, options)
}

// Ge is [expr.Expr.Ge], aligned as in [DataFrame.Combine].
func (df *DataFrame) Ge(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Ge", expr.Expr.Ge, other, options)
}

// Add is [expr.Expr.Add], aligned as in [Series.Combine].
func (s *Series) Add(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Add", expr.Expr.Add, other, options)
}

// Sub is [expr.Expr.Sub], aligned as in [Series.Combine].
func (s *Series) Sub(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Sub", expr.Expr.Sub, other, options)
}

// Mul is [expr.Expr.Mul], aligned as in [Series.Combine].
func (s *Series) Mul(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Mul", expr.Expr.Mul, other, options)
}

// Div is [expr.Expr.Div], aligned as in [Series.Combine].
func (s *Series) Div(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Div", expr.Expr.Div, other, options)
}

// FloorDiv is [expr.Expr.FloorDiv], aligned as in [Series.Combine].
func (s *Series) FloorDiv(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("FloorDiv", expr.Expr.FloorDiv, other, options)
}

// Mod is [expr.Expr.Mod], aligned as in [Series.Combine].
func (s *Series) Mod(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Mod", expr.Expr.Mod, other, options)
}

// Pow is [expr.Expr.Pow], aligned as in [Series.Combine].
func (s *Series) Pow(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Pow", expr.Expr.Pow, other, options)
}

// Eq is [expr.Expr.Eq], aligned as in [Series.Combine].
func (s *Series) Eq(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Eq", expr.Expr.Eq, other, options)
}

// Ne is [expr.Expr.Ne], aligned as in [Series.Combine].
func (s *Series) Ne(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Ne", expr.Expr.Ne, other, options)
}

// Lt is [expr.Expr.Lt], aligned as in [Series.Combine].
func (s *Series) Lt(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Lt", expr.Expr.Lt, other, options)
}

// Le is [expr.Expr.Le], aligned as in [Series.Combine].
func (s *Series) Le(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Le", expr.Expr.Le, other, options)
}

// Gt is [expr.Expr.Gt], aligned as in [Series.Combine].
func (s *Series) Gt(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Gt", expr.Expr.Gt, other, options)
}

// Ge is [expr.Expr.Ge], aligned as in [Series.Combine].
func (s *Series) Ge(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Ge", expr.Expr.Ge, other, options)
}

// And is [expr.Expr.And], aligned as in [DataFrame.Combine].
func (df *DataFrame) And(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("And", expr.Expr.And, other, options)
}

// Or is [expr.Expr.Or], aligned as in [DataFrame.Combine].
func (df *DataFrame) Or(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Or", expr.Expr.Or, other, options)
}

// Xor is [expr.Expr.Xor], aligned as in [DataFrame.Combine].
func (df *DataFrame) Xor(other any, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Xor", expr.Expr.Xor, other, options)
}

// And is [expr.Expr.And], aligned as in [Series.Combine].
func (s *Series) And(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("And", expr.Expr.And, other, options)
}

// Or is [expr.Expr.Or], aligned as in [Series.Combine].
func (s *Series) Or(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Or", expr.Expr.Or, other, options)
}

// Xor is [expr.Expr.Xor], aligned as in [Series.Combine].
func (s *Series) Xor(other any, options ...opt.ForArithmetic) *Series {
	return s.operate("Xor", expr.Expr.Xor, other, options)
}

// Not is [expr.Expr.Not] for every column.
func (df *DataFrame) Not() *DataFrame { return df.eachValue("Not", expr.Expr.Not) }

// Not is [expr.Expr.Not].
func (s *Series) Not() *Series { return (*Series)(s.ToFrame().Not()) }

// Neg is [expr.Expr.Neg] for every column.
func (df *DataFrame) Neg() *DataFrame { return df.eachValue("Neg", expr.Expr.Neg) }

// Neg is [expr.Expr.Neg].
func (s *Series) Neg() *Series { return (*Series)(s.ToFrame().Neg()) }
