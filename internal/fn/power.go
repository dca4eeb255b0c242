package fn

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// powerPresence keeps the rows that are 1 whatever the missing argument is, as pandas does.
func powerPresence[T vec.Number](c *Call, valid column.Bitmap) column.Bitmap {
	is := func(x *column.Column, row int, v T) bool {
		row = min(row, x.Len-1)
		return x.Has(row) && column.Values[T](x)[row] == v
	}
	out := mem.Clone(valid)
	for i := range valid.Zeros(c.Len) {
		if is(c.Args[0], i, 1) || is(c.Args[1], i, 0) {
			out.Set(i)
		}
	}
	return out
}

// floatPowers takes operands.
func floatPowers[T vec.Float](c *Call, x, y *column.Column, valid column.Bitmap) column.Column {
	out, bases, exponents := mem.Take[T](c.Arena, c.Len), column.Values[T](x), column.Values[T](y)
	if wide, ok := any(out).([]float64); ok && y.Len == 1 && x.Len == c.Len {
		raiseAll(c.Arena, wide, column.Values[float64](x), float64(exponents[0]))
	} else {
		for i := range out {
			out[i] = T(raiseFloat(float64(bases[min(i, x.Len-1)]), float64(exponents[min(i, y.Len-1)])))
		}
	}
	return Result(c, out, powerPresence[T](c, valid))
}

func raiseFloat(base, exponent float64) float64 {
	if exponent == 2 {
		return base * base
	}
	return math.Pow(base, exponent)
}

// raiseAll multiplies the power for the exponent's fraction by those for each of its bits. It leaves to raiseFloat
// the answers that are not well within the range of floats, since a step on the way to those may have left it.
func raiseAll(a *mem.Arena, out, bases []float64, exponent float64) {
	const step, mostExponent, tiny, huge = 1024, 1 << 10, 0x1p-500, 0x1p500
	if exponent == 2 {
		simd.Combine(out, bases, bases, simd.Multiply)
		return
	}
	whole, fraction := math.Modf(math.Abs(exponent))
	scratch := mem.Take[float64](a, min(step, len(out)))
	for lo := 0; lo < len(out); lo += step {
		powers := out[lo:min(lo+step, len(out))]
		own, squares := bases[lo:][:len(powers)], scratch[:len(powers)]
		if clear(powers); whole < mostExponent {
			raiseToFraction(powers, squares, own, fraction)
			for bits, factors := int(whole), own; bits > 0; bits, factors = bits>>1, squares {
				if bits&1 != 0 {
					simd.Combine(powers, powers, factors, simd.Multiply)
				}
				if bits > 1 {
					simd.Combine(squares, factors, factors, simd.Multiply)
				}
			}
			if exponent < 0 {
				simd.Combine(powers, []float64{1}, powers, simd.Divide)
			}
		}
		for i, v := range powers {
			if size := math.Abs(v); !(size > tiny && size < huge) {
				powers[i] = raiseFloat(own[i], exponent)
			}
		}
	}
}

func raiseToFraction(out, scratch, bases []float64, fraction float64) {
	switch fraction {
	case 0:
		simd.Combine(out, []float64{1}, []float64{0}, simd.Add)
	case 0.5:
		simd.Sqrt(out, bases)
	default:
		simd.Log(scratch, bases)
		simd.Combine(scratch, scratch, []float64{fraction}, simd.Multiply)
		simd.Exp(out, scratch)
	}
}
