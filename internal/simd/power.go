package simd

import "math"

// Pow sets dst[i] to bases[i] to the power of exponents[i], or of the only exponent.
func Pow(dst, bases, exponents []float64) {
	exponents, each := spread(exponents, len(bases))
	if each == 0 && exponents[0] == 2 {
		Combine(dst[:len(bases)], bases, bases, Multiply)
		return
	} else if each == 0 && goesByBits(exponents[0]) {
		for lo := 0; lo < len(bases); lo += bitsRows {
			raiseByBits(dst[lo:min(lo+bitsRows, len(bases))], bases[lo:], exponents[0])
		}
		return
	}
	out, rest := vectors(dst, bases, func(to, from *float64, n int) {
		var spare [8]float64
		if powers(to, from, n, &logSeries, &expSeries, operandOf(exponents, &spare)) {
			for i := range NaNs(dst[:n]) {
				dst[i] = power(bases[i], exponents[i&each])
			}
		}
	})
	for i, base := range rest {
		out[i] = power(base, exponents[(len(bases)-len(rest)+i)&each])
	}
}

// power keeps the logarithm in two parts, since the exponent magnifies its error.
func power(base, exponent float64) float64 {
	if exponent == 2 {
		return base * base
	} else if goesByBits(exponent) {
		whole, fraction := math.Modf(math.Abs(exponent))
		power := math.Pow(base, whole)
		if fraction != 0 {
			power *= math.Sqrt(base)
		}
		if exponent < 0 {
			power = 1 / power
		}
		if isMiddling(power) {
			return power
		}
	} else if twice := exponent + exponent; hasLogarithm(base) && twice != math.Floor(twice) {
		k, f, less := logParts(base)
		exact := k * ln2High
		high := exact + f
		low, product := exact-high+f-less, float64(high*exponent)
		if power, reached := expOfSum(product, math.FMA(low, exponent, math.FMA(high, exponent, -product))); reached {
			return power
		}
	}
	return math.Pow(base, exponent)
}

// goesByBits reports whether an exponent is small and whole or half. Those often have exact answers, which multiplying finds.
func goesByBits(exponent float64) bool {
	return 2*exponent == math.Floor(2*exponent) && math.Abs(exponent) < 1<<10
}

// isMiddling reports whether a power is so far within the range of floats that no step on the way to it has left that.
func isMiddling(v float64) bool { return v*v > 0x1p-1000 && v*v < 0x1p1000 }

const bitsRows = 512

// raiseByBits multiplies the powers for each bit of the exponent, in the order of package math.
func raiseByBits(dst, bases []float64, exponent float64) {
	var room [bitsRows]float64
	whole, fraction := math.Modf(math.Abs(exponent))
	bases, squares := bases[:len(dst)], room[:len(dst)]
	Fill(dst, 1)
	for bits, factors := int(whole), bases; bits > 0; bits, factors = bits>>1, squares {
		if bits&1 != 0 {
			Combine(dst, dst, factors, Multiply)
		}
		if bits > 1 {
			Combine(squares, factors, factors, Multiply)
		}
	}
	if fraction != 0 {
		Sqrt(squares, bases)
		Combine(dst, dst, squares, Multiply)
	}
	if exponent < 0 {
		Combine(dst, []float64{1}, dst, Divide)
	}
	for i, v := range dst {
		if !isMiddling(v) {
			dst[i] = math.Pow(bases[i], exponent)
		}
	}
}
