package simd

import (
	"iter"
	"math"
	"math/bits"
	"unsafe"
)

// Operator is an operation on two floats that has a loop of its own.
type Operator uint8

// The operators. FloorDivide and Modulo are Python's.
const (
	Add Operator = iota
	Subtract
	Multiply
	Divide
	FloorDivide
	Modulo
	Least
	Greatest
)

// Combine sets dst[i] to x[i] op y[i], and reports whether any is NaN. An x or y of one value stands for all.
// Dst may start at or before either, except for FloorDivide and Modulo.
func Combine[T float32 | float64](dst, x, y []T, op Operator) (anyNaN bool) {
	x, eachX := spread(x, len(dst))
	y, eachY := spread(y, len(dst))
	if op == Divide && eachY == 0 {
		if fraction, _ := math.Frexp(float64(y[0])); fraction == 0.5 && 1/y[0]*y[0] == 1 { // a power of two has an exact inverse
			y, op = []T{1 / y[0]}, Multiply
		}
	}
	done := 0
	if hasAVX2 && len(dst) >= 4 && unsafe.Sizeof(dst[0]) == 8 {
		var spare [2][8]T
		done = len(dst) &^ 3
		anyNaN = combineFloats(unsafe.Pointer(&dst[0]), operandOf(x, &spare[0]), operandOf(y, &spare[1]), done, op)
		if anyNaN && (op == FloorDivide || op == Modulo) { // or the loop was not sure of a row
			for i := range NaNs(dst[:done]) {
				dst[i] = floored(x[i&eachX], y[i&eachY], op)
			}
			anyNaN = HasNaN(dst[:done])
		}
	}
	for i := done; i < len(dst); i++ {
		switch a, b := x[i&eachX], y[i&eachY]; op {
		case Add:
			dst[i] = a + b
		case Subtract:
			dst[i] = a - b
		case Multiply:
			dst[i] = a * b
		case Divide:
			dst[i] = a / b
		case Least, Greatest:
			if dst[i] = b; op == Least && a < b || op == Greatest && a > b {
				dst[i] = a
			}
		default:
			dst[i] = floored(a, b, op)
		}
	}
	return anyNaN || HasNaN(dst[done:])
}

// NaNs yields the positions of the NaNs. The caller may change a value that it has been given.
func NaNs[T float32 | float64](values []T) iter.Seq[int] {
	return func(yield func(int) bool) {
		var numbers [16]uint64
		for lo := 0; lo < len(values); lo += 64 * len(numbers) {
			part := values[lo:min(len(values), lo+64*len(numbers))]
			words := numbers[:(len(part)+63)/64]
			Compare(words, part, Equal, part)
			for w, word := range words {
				for word = ^word; word != 0; word &= word - 1 {
					if i := lo + w*64 + bits.TrailingZeros64(word); i >= len(values) || !yield(i) {
						return
					}
				}
			}
		}
	}
}

func floored[T float32 | float64](a, b T, op Operator) T {
	if op == Modulo {
		return T(floatModulo(float64(a), float64(b)))
	}
	return T(floatFloorDivide(float64(a), float64(b)))
}

// Remainder is math.Mod, which loops over the bits of the quotient. While that is a whole float, one fused step is exact.
func Remainder(a, b float64) float64 {
	quotient := a / b
	if !(math.Abs(quotient) < 1<<52) || math.IsInf(b, 0) {
		return math.Mod(a, b)
	}
	rest := math.FMA(-float64(int64(quotient)), b, a)
	if rest != 0 && (rest < 0) != (a < 0) { // the division rounded up to a whole number
		rest += math.Copysign(b, a)
	}
	return rest
}

// floatModulo has the divisor's sign, as in Python.
func floatModulo(a, b float64) float64 {
	rest := Remainder(a, b)
	if rest == 0 {
		return math.Copysign(0, b)
	}
	if (rest < 0) != (b < 0) {
		rest += b
	}
	return rest
}

// floatFloorDivide agrees with floatModulo, which the floor of a rounded quotient may not.
func floatFloorDivide(a, b float64) float64 {
	if b == 0 {
		return a / b
	}
	rest := Remainder(a, b)
	quotient := (a - rest) / b
	if rest != 0 && (rest < 0) != (b < 0) {
		quotient--
	}
	if quotient == 0 {
		return math.Copysign(0, a/b)
	}
	whole := math.Floor(quotient)
	if quotient-whole > 0.5 { // it is whole but for rounding
		whole++
	}
	return whole
}
