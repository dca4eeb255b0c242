//go:build !purego

package simd

// Each loop takes a positive multiple of 4 values.

//go:noescape
func roundFloats(dst, values *float64, n int, scale float64, r Rounding)

//go:noescape
func squareRoots(dst, values *float64, n int)

//go:noescape
func logarithms(dst, values *float64, n int, s *series) (beyond bool)

//go:noescape
func exponentials(dst, values *float64, n int, s *series) (beyond bool)

// divideIntegers stops at the first vector with a value beyond its reach.
//
//go:noescape
func divideIntegers(dst, values *int64, n int, s *series, p Part) (done int)
