package simd

import (
	"math"
	"math/bits"
)

// Part is what a [Division] gives.
type Part uint8

// The parts. The quotient is rounded down, and the multiple is the value less the rest.
const (
	Quotient Part = iota
	Rest
	Multiple
)

// Division adds Before to an integer, divides it by the positive By, and adds After to a part of the outcome. It wraps around.
type Division struct {
	Part              Part
	By, Before, After int64
}

// Moderate is a size of integers that leaves room for some smaller ones to be added.
const Moderate = 1 << 62

// Of sets dst, which may be values itself. It reports whether all that it divided were of less than Moderate size.
func (d Division) Of(dst, values []int64) (moderate bool) {
	dst, done := dst[:len(values)], 0
	if hasAVX2 && len(values) >= 16 {
		// Without their last bits, which are worth under an eighth of the divisor, values within reach are exact as floats.
		dropped := min(max(bits.Len64(uint64(d.By))-4, 0), 13)
		reach, word := int64(1)<<(49+dropped), func(n int64) float64 { return math.Float64frombits(uint64(n)) }
		constants := newSeries(word(d.Before), word(reach), word(-2*reach), word(int64(dropped)), 0x1p52, 0x1p52+0x1p49,
			float64(int64(1)<<dropped)/float64(d.By), wholeBias, word(d.By), word(d.After))
		done = divideIntegers(&dst[0], &values[0], len(values)&^3, &constants, d.Part)
	}
	inverse, sizes := math.MaxUint64/uint64(d.By), int64(0)
	for i := done; i < len(values); i++ {
		v := values[i] + d.Before
		size := v ^ v>>63
		rough, _ := bits.Mul64(uint64(size), inverse) // or one too few
		quotient := int64(rough+Bit(size-int64(rough)*d.By >= d.By)) ^ v>>63
		switch sizes |= size; d.Part {
		case Quotient:
			dst[i] = quotient + d.After
		case Rest:
			dst[i] = v - quotient*d.By + d.After
		default:
			dst[i] = quotient*d.By + d.After
		}
	}
	return sizes < Moderate
}
