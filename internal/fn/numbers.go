package fn

import (
	"math/big"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

func integers[T int64 | uint64](c *Call, op operator, out []T, valid column.Bitmap) column.Column {
	left, right := column.Values[T](c.Arg(0))[:len(out)], column.Values[T](c.Arg(1))[:len(out)]
	switch op {
	case add:
		for i, a := range left {
			if out[i] = a + right[i]; (out[i] < a) != (right[i] < 0) {
				c.Fail(i, Overflows)
			}
		}
	case subtract:
		for i, a := range left {
			if out[i] = a - right[i]; (out[i] > a) != (right[i] < 0) {
				c.Fail(i, Overflows)
			}
		}
	case multiply:
		for i, a := range left {
			var fits bool
			if out[i], fits = product(a, right[i]); !fits {
				c.Fail(i, Overflows)
			}
		}
	case power:
		for i, a := range left {
			var fits bool
			if out[i], fits = raise(a, right[i]); right[i] < 0 {
				c.Fail(i, "has a negative power of an integer, so it does not fit")
			} else if !fits {
				c.Fail(i, Overflows)
			}
		}
		valid = powerPresence[T](c, valid)
	default:
		valid = vec.Both(c.Arena, valid, divideIntegers(c, op, out, left, right))
	}
	return Result(c, out, valid)
}

func product[T int64 | uint64](a, b T) (T, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if ^T(0) > 0 {
		return T(lo), hi == 0
	}
	return T(lo), int64(hi)-int64(a)>>63&int64(b)-int64(b)>>63&int64(a) == int64(lo)>>63
}

func raise[T int64 | uint64](base, exponent T) (out T, fits bool) {
	out, fits = 1, true
	for ; fits && exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			out, fits = product(out, base)
		}
		if fits && exponent > 1 {
			base, fits = product(base, base)
		}
	}
	return out, fits
}

// divideIntegers returns the rows whose divisor is not zero. Plain division is of a duration, and rounds towards zero.
func divideIntegers[T int64 | uint64](c *Call, op operator, out, left, right []T) (divisible column.Bitmap) {
	for i, a := range left {
		b := right[i]
		if b == 0 {
			if divisible == nil {
				divisible = vec.NewBitmap(c.Arena, c.Len).Fill(c.Len)
			}
			divisible.Clear(i)
			continue
		}
		quotient, rest := a/b, a%b
		if rest != 0 && (rest < 0) != (b < 0) && op != divide {
			quotient, rest = quotient-1, rest+b
		}
		if out[i] = quotient; op == modulo {
			out[i] = rest
		} else if a < 0 && b < 0 && quotient < 0 {
			c.Fail(i, Overflows)
		}
	}
	return divisible
}

// divideByConstant takes a positive divisor.
func divideByConstant(c *Call, op operator, x *column.Column, by int64) column.Column {
	values, part, bounds := mem.Take[int64](c.Arena, c.Len), simd.Rest, column.Bounds{Max: by - 1, Known: true}
	if op == floorDivide {
		part, bounds = simd.Quotient, column.Bounds{Min: calendar.FloorDiv(x.Bounds.Min, by), Max: calendar.FloorDiv(x.Bounds.Max, by), Known: x.Bounds.Known}
	}
	simd.Division{Part: part, By: by}.Of(values, column.Values[int64](x))
	out := column.Of(c.Type, values, x.Valid)
	out.Bounds = bounds
	return out
}

// floats takes operands.
func floats[T vec.Float](c *Call, op operator, x, y *column.Column, valid column.Bitmap) column.Column {
	if op == power {
		return floatPowers[T](c, valid)
	}
	values := mem.Take[T](c.Arena, c.Len)
	if simd.Combine(values, column.Values[T](x), column.Values[T](y), simd.Operator(op)) {
		return Result(c, values, valid)
	}
	out := column.Of(c.Type, values, valid)
	vec.ZeroMissing(&out)
	return out
}

func scaleDurations(c *Call, op operator, x, y *column.Column, valid column.Bitmap) column.Column {
	asFloats := *c
	asFloats.Type = dtype.Float64
	ticks := column.Of(dtype.Float64, vec.Convert[float64](c.Arena, column.Values[int64](x)), x.Valid)
	scaled := floats[float64](&asFloats, op, &ticks, y, valid)
	return Result(c, truncate[int64](c, column.Values[float64](&scaled)), scaled.Valid)
}

// smallDecimals is the quick way for decimals whose digits fit in 64 bits, as nearly all do.
func smallDecimals(c *Call, op operator) (_ column.Column, ok bool) {
	x, y := c.Args[0], c.Args[1]
	if op > multiply || !isDecimal(c.Type) || op == multiply && x.Type.Scale()+y.Type.Scale() != c.Type.Scale() {
		return column.Column{}, false
	}
	out, valid := mem.Take[simd.Wide](c.Arena, c.Len), column.Bitmap(nil)
	if !simd.CombineSmall(out, column.Values[simd.Wide](x), column.Values[simd.Wide](y), simd.Operator(op)) {
		return column.Column{}, false
	}
	for i, arg := range c.Args {
		if arg.Valid != nil {
			valid = vec.Both(c.Arena, valid, c.Arg(i).Valid)
		}
	}
	return Result(c, out, valid), true
}

func decimals(c *Call, op operator, left, right []decimal128.Num, valid column.Bitmap) column.Column {
	out, widest := mem.Take[decimal128.Num](c.Arena, c.Len), c.Type.Precision() == dtype.MaxPrecision
	if op >= floorDivide {
		valid = mem.Clone(vec.Present(c.Arena, &column.Column{Len: c.Len, Valid: valid}))
	}
	for i, a := range left {
		b, fits := right[i], true
		switch {
		case op == add:
			a = a.Add(b)
		case op == subtract:
			a = a.Sub(b)
		case op == multiply:
			a, fits = multiplyDecimals(a, b, c.Args[0].Type.Scale()+c.Args[1].Type.Scale()-c.Type.Scale())
		case b.Sign() == 0:
			valid.Clear(i)
		default:
			quotient, rest := a.Div(b)
			if rest.Sign() != 0 && rest.Sign() != b.Sign() {
				quotient, rest = quotient.Sub(decimal128.FromU64(1)), rest.Add(b)
			}
			if a = quotient; op == modulo {
				a = rest
			}
		}
		// Below the widest precision the type rule has left room for every answer.
		if out[i] = a; !fits || widest && !column.FitsDigits(a, dtype.MaxPrecision) {
			c.Fail(i, Overflows)
		}
	}
	return Result(c, out, valid)
}

// multiplyDecimals drops digits from the end of the product, rounding halves away from zero.
func multiplyDecimals(a, b decimal128.Num, drop int) (_ decimal128.Num, fits bool) {
	small := func(n decimal128.Num) bool { return n.HighBits() == int64(n.LowBits())>>63 }
	if drop == 0 && small(a) && small(b) {
		return a.Mul(b), true
	}
	exact, unit := new(big.Int).Mul(a.BigInt(), b.BigInt()), decimal128.GetScaleMultiplier(drop).BigInt()
	half := new(big.Int).Rsh(unit, 1)
	if exact.Sign() < 0 {
		half.Neg(half)
	}
	if exact.Quo(exact.Add(exact, half), unit); exact.BitLen() > 127 {
		return decimal128.Num{}, false
	}
	return decimal128.FromBigInt(exact), true
}
