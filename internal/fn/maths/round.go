package maths

import (
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The roundings take a number and, if they keep other than 0 places after the point, an integer literal.
// Floats keep their type, integers widen to 64 bits if they change, and decimals lose the places that are gone.
var (
	// Round takes a half to the even side, and RoundAway away from zero.
	Round     = halfEven.named("Round")
	RoundAway = halfAway.named("RoundAway")
	Floor     = down.named("Floor")
	Ceil      = up.named("Ceil")
	Trunc     = towardZero.named("Trunc")
)

type rounding uint8

const (
	halfEven   = rounding(simd.ToEven)
	down       = rounding(simd.Down)
	up         = rounding(simd.Up)
	towardZero = rounding(simd.ToZero)
	halfAway   = towardZero + 1
)

func (r rounding) named(name string) *fn.Func {
	return Family.Define(&fn.Func{Name: name, Bind: bindRounding, Run: r.run})
}

// placesOf keeps the number of places within what can matter to a float.
func placesOf(literal *column.Column) int {
	return int(min(max(column.Values[int64](literal)[0], -400), 400))
}

func bindRounding(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	t, places := args[0].Type, 0
	if len(args) > 1 {
		if args[1].Type.IsInteger() {
			args[1] = fn.Converted(args[1], dtype.Int64)
		}
		if args[1].Type != dtype.Int64 || args[1].Value == nil || !args[1].Value.Has(0) {
			return t, fmt.Errorf("%w: %s needs a constant integer for its places, not %s", dtype.ErrType, f.Name, args[1])
		}
		places = placesOf(args[1].Value)
	}
	switch {
	case !isNumber(t):
		return t, fn.WrongTypes(f, args[:1])
	case t.Kind() == dtype.KindDecimal && places < t.Scale():
		scale := max(places, 0)
		return dtype.Decimal(min(t.Precision()-t.Scale()+scale+1, dtype.MaxPrecision), scale), nil
	case t.IsInteger() && t != dtype.Uint64 && places < 0:
		args[0] = fn.Converted(args[0], dtype.Int64)
	}
	return args[0].Type, nil
}

func (r rounding) run(c *fn.Call) column.Column {
	x, places := c.Arg(0), 0
	if len(c.Args) > 1 {
		places = placesOf(c.Args[1])
	}
	switch {
	case x.Type == dtype.Float64:
		return column.Of(c.Type, r.floats(c.Arena, column.Values[float64](x), places), x.Valid)
	case x.Type == dtype.Float32:
		return column.Of(c.Type, r.singles(c.Arena, column.Values[float32](x), places), x.Valid)
	case !x.Type.IsNumeric() || places >= x.Type.Scale():
		return *x
	case x.Type == dtype.Int64:
		return roundIntegers[int64](c, r, x, -places)
	case x.Type == dtype.Uint64:
		return roundIntegers[uint64](c, r, x, -places)
	}
	return roundDecimals(c, r, x, places)
}

// floats scales, rounds and scales back as NumPy does, but keeps a value that scaling would overflow.
func (r rounding) floats(a *mem.Arena, values []float64, places int) []float64 {
	out, scale := mem.Take[float64](a, len(values)), math.Pow10(min(max(places, -places), 308))
	switch {
	case places < 0:
		for i, v := range values {
			out[i] = v / scale
		}
		for i, v := range r.floats(a, out, 0) {
			out[i] = v * scale
		}
	case r == halfAway:
		for i, v := range values {
			if out[i] = math.Round(v*scale) / scale; math.IsInf(out[i], 0) {
				out[i] = v
			}
		}
	default:
		simd.Round(out, values, scale, simd.Rounding(r))
	}
	return out
}

// singles scales in single precision, as NumPy does, so that the float32 nearest to a half is that half.
func (r rounding) singles(a *mem.Arena, values []float32, places int) []float32 {
	wide := vec.Convert[float64](a, values)
	if places <= 0 || places > 10 {
		return vec.Convert[float32](a, r.floats(a, wide, places))
	}
	out, scale := mem.Take[float32](a, len(values)), math.Pow10(places)
	for i, v := range wide {
		if wide[i] = v * scale; math.Abs(wide[i]) < 1<<24 {
			wide[i] = float64(float32(wide[i]))
		}
	}
	for i, v := range r.floats(a, wide, 0) {
		out[i] = float32(v / scale)
	}
	return out
}

// grows reports whether an inexact quotient moves away from zero. Half is how its remainder compares with one half.
func (r rounding) grows(negative, odd bool, half int) bool {
	switch r {
	case halfEven:
		return half > 0 || half == 0 && odd
	case halfAway:
		return half >= 0
	}
	return r == down && negative || r == up && !negative
}

// dropDigits divides by a power of ten.
func (r rounding) dropDigits(v decimal128.Num, digits int) decimal128.Num {
	size, quotient, half := v.Abs(), decimal128.Num{}, -1
	rest := size
	if digits <= dtype.MaxPrecision {
		unit := decimal128.GetScaleMultiplier(digits)
		if size.HighBits()|unit.HighBits() == 0 {
			quotient, rest = decimal128.FromU64(size.LowBits()/unit.LowBits()), decimal128.FromU64(size.LowBits()%unit.LowBits())
		} else {
			quotient, rest = size.Div(unit)
		}
		half = rest.Cmp(unit.Sub(rest))
	}
	if rest.Sign() != 0 && r.grows(v.Sign() < 0, quotient.LowBits()&1 != 0, half) {
		quotient = quotient.Add(decimal128.FromU64(1))
	}
	if v.Sign() < 0 {
		return quotient.Negate()
	}
	return quotient
}

func roundIntegers[T int64 | uint64](c *fn.Call, r rounding, x *column.Column, digits int) column.Column {
	out, unit := mem.Take[T](c.Arena, c.Len), decimal128.GetScaleMultiplier(min(digits, 21))
	widen := func(v T) decimal128.Num {
		if v < 0 {
			return decimal128.FromI64(int64(v))
		}
		return decimal128.FromU64(uint64(v))
	}
	for i, v := range column.Values[T](x) {
		rounded := r.dropDigits(widen(v), digits).Mul(unit)
		if out[i] = T(rounded.LowBits()); widen(out[i]) != rounded {
			c.Fail(i, fn.Overflows)
		}
	}
	return column.Of(c.Type, out, x.Valid)
}

func roundDecimals(c *fn.Call, r rounding, x *column.Column, places int) column.Column {
	out := mem.Take[decimal128.Num](c.Arena, c.Len)
	for i, v := range column.Values[decimal128.Num](x) {
		fits := true
		if out[i] = r.dropDigits(v, x.Type.Scale()-places); places < 0 {
			out[i], fits = column.Decimal{Unscaled: out[i], Scale: places}.Rescale(c.Type)
		}
		if !fits {
			c.Fail(i, fn.Overflows)
		}
	}
	return column.Of(c.Type, out, x.Valid)
}
