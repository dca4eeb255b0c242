package maths

import "math"

// A quarter turn in three parts, of which the first two times a count below 2^20 are exact.
const (
	quarterHigh   = 0x1.921fb544p0
	quarterMiddle = 0x1.0b4611a6p-34
	quarterLow    = math.Pi/2 - quarterHigh - quarterMiddle
)

// sines returns the loop for the sines of angles that are some quarter turns further. Unlike package math it takes no branch
// on the quadrant, which data makes unpredictable: it sums Taylor's series of both the sine and the cosine, and picks one.
func sines(quarters uint64, ofLarge func(float64) float64) func(out, values []float64) {
	return func(out, values []float64) {
		for i, v := range values {
			if !(v*v < 1e12) {
				out[i] = ofLarge(v)
				continue
			}
			biased := v*(2/math.Pi) + wholeBias
			k, quadrant := biased-wholeBias, math.Float64bits(biased)+quarters
			r := v - k*quarterHigh - k*quarterMiddle - k*quarterLow
			z := r * r
			w := z * z
			sin := r + r*z*(-1./6+z*(1./120)+w*(-1./5040+z*(1./362880))+w*w*(-1./39916800+z*(1./6227020800)+w*(-1./1307674368000+z*(1./355687428096000))))
			cos := 1 + z*(-1./2+z*(1./24)+w*(-1./720+z*(1./40320))+w*w*(-1./3628800+z*(1./479001600)+w*(-1./87178291200+z*(1./20922789888000))))
			odd := -(quadrant & 1)
			out[i] = math.Float64frombits((math.Float64bits(cos)&odd | math.Float64bits(sin)&^odd) ^ quadrant>>1<<63)
		}
	}
}
