package simd

import "math"

// Rounding is a way to make a float whole. The values are the processor's.
type Rounding uint8

// The roundings.
const (
	ToEven Rounding = iota
	Down
	Up
	ToZero
)

// vectors runs a loop on as many values as fill whole vectors, and returns the rest.
func vectors(dst, values []float64, loop func(dst, values *float64, n int)) (_, _ []float64) {
	dst, done := dst[:len(values)], 0
	if hasAVX2 && len(values) >= 4 {
		done = len(values) &^ 3
		loop(&dst[0], &values[0], done)
	}
	return dst[done:], values[done:]
}

// Round sets dst[i] to values[i] times scale, made whole and divided by scale. It keeps a value that scaling would overflow.
func Round(dst, values []float64, scale float64, r Rounding) {
	dst, values = vectors(dst, values, func(dst, values *float64, n int) { roundFloats(dst, values, n, scale, r) })
	whole := [...]func(float64) float64{math.RoundToEven, math.Floor, math.Ceil, math.Trunc}[r]
	for i, v := range values {
		if scaled := float64(v * scale); scaled-scaled == 0 {
			v = whole(scaled) / scale
		}
		dst[i] = v
	}
}

// Sqrt sets dst[i] to the square root of values[i].
func Sqrt(dst, values []float64) {
	dst, values = vectors(dst, values, squareRoots)
	for i, v := range values {
		dst[i] = math.Sqrt(v)
	}
}

// The logarithm of 2 in two parts, of which the first times any exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// series has the constants of Log or Exp, each a vector full.
type series [18][4]float64

func newSeries(constants ...float64) (s series) {
	for i, c := range constants {
		s[i] = [4]float64{c, c, c, c}
	}
	return s
}

// sum evaluates the polynomial whose coefficients, from the highest, start at the seventh constant.
// Conversions keep compilers from fusing operations, so that all processors agree.
func (s *series) sum(x float64, terms int) float64 {
	sum := s[6][0]
	for i := 7; i < 6+terms; i++ {
		sum = float64(sum*x) + s[i][0]
	}
	return sum
}

const (
	rootHalf  = 0x3fe6a09e667f3bcd // the bits of the root of one half
	logShift  = 0x3ff<<52 - rootHalf
	wholeBias = 0x1.8p52 // added to a small float, it leaves that rounded in the low bits
)

var (
	logSeries = newSeries(ln2High, ln2Low, math.Float64frombits(logShift), math.Float64frombits(rootHalf), 0x1p52, 1,
		2./21, 2./19, 2./17, 2./15, 2./13, 2./11, 2./9, 2./7, 2./5, 2./3, 0x1p52+1023)
	expSeries = newSeries(ln2High, ln2Low, math.Log2E, wholeBias, 0, 1,
		1./6227020800, 1./479001600, 1./39916800, 1./3628800, 1./362880, 1./40320, 1./5040, 1./720, 1./120, 1./24, 1./6, 1./2)
)

// Log sets dst[i] to the natural logarithm of values[i]. It writes a value as 2^k (1+f), whose second factor is near 1,
// and sums the series of 2 atanh(s) for s = f/(2+f).
func Log(dst, values []float64) {
	out, rest := vectors(dst, values, func(dst, values *float64, n int) { logarithms(dst, values, n, &logSeries) })
	for i, v := range rest {
		bits := math.Float64bits(v) + logShift
		k, near := float64(int64(bits>>52)-1023), math.Float64frombits(bits<<12>>12+rootHalf)
		f := near - 1
		s := f / (near + 1)
		z := s * s
		out[i] = float64(k*ln2High) + (f - (float64(s*(f-float64(logSeries.sum(z, 10)*z))) - float64(k*ln2Low)))
	}
	for i, v := range values {
		if math.Float64bits(v)-1<<52 >= 0x7fe<<52 { // it is not positive, finite and normal
			dst[i] = math.Log(v)
		}
	}
}

// Exp sets dst[i] to e to the power of values[i]. It writes a value as k ln 2 + r, and sums Taylor's series for the small r.
func Exp(dst, values []float64) {
	out, rest := vectors(dst, values, func(dst, values *float64, n int) { exponentials(dst, values, n, &expSeries) })
	for i, v := range rest {
		biased := float64(v*math.Log2E) + wholeBias
		k := biased - wholeBias
		r := v - float64(k*ln2High) - float64(k*ln2Low)
		near := float64(expSeries.sum(r, 12)*float64(r*r)) + r + 1
		out[i] = math.Float64frombits(math.Float64bits(near) + math.Float64bits(biased)<<52)
	}
	for i, v := range values {
		if !(v*v < 700*700) {
			dst[i] = math.Exp(v)
		}
	}
}
