package simd

import "math/bits"

// Expand undoes [Compress]: it deals values to the rows of dst whose bit in keep is set, and zeroes the others.
func Expand[T any](dst, values []T, keep []uint64) {
	expandGo(dst, values, keep)
}

func expandGo[T any](dst, values []T, keep []uint64) {
	clear(dst)
	n := 0
	for w, word := range keep {
		for ; word != 0; word &= word - 1 {
			dst[w*64+bits.TrailingZeros64(word)] = values[n]
			n++
		}
	}
}

// LookUp sets dst[i] to table[codes[i]], and reports whether all codes lie within the table.
func LookUp[T any](dst, table []T, codes []uint32) bool {
	return lookUpGo(dst, table, codes)
}

//go:noinline
func lookUpGo[T any](dst, table []T, codes []uint32) bool {
	dst = dst[:len(codes)]
	for i, code := range codes {
		if uint(code) >= uint(len(table)) {
			return false
		}
		dst[i] = table[code]
	}
	return true
}
