package simd

import (
	"math"
	"math/bits"
	"unsafe"
)

// Expand undoes [Compress]: it deals values to the rows of dst whose bit in keep is set, and zeroes the others.
func Expand[T any](dst, values []T, keep []uint64) {
	var zero T
	size := unsafe.Sizeof(zero)
	done, used := 0, 0
	if hasAVX2 && (size == 4 || size == 8) {
		done, used = wholeWords(len(dst), len(values), keep)
	}
	switch {
	case done == 0:
	case size == 4:
		expand32(unsafe.Pointer(&dst[0]), unsafe.Pointer(&values[0]), &keep[0], done, &sources)
	default:
		expand64(unsafe.Pointer(&dst[0]), unsafe.Pointer(&values[0]), &keep[0], done, &sources64)
	}
	expandGo(dst[done*64:], values[used:], keep[done:])
}

// wholeWords returns how many words of keep cover only rows, and leave a vector of the kept values after theirs.
func wholeWords(rows, kept int, keep []uint64) (words, used int) {
	for words, used = len(keep), kept; words > 0 && (words*64 > rows || kept-used < 8); {
		words--
		used -= bits.OnesCount64(keep[words])
	}
	return words, used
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

// sources and sources64 list, for each mask, the 32-bit lane from which each lane comes, or -1 for zero.
var sources, sources64 = func() (narrow [256][8]int8, wide [16][8]int8) {
	for mask := range narrow {
		for lane := range 8 {
			narrow[mask][lane] = int8(bits.OnesCount(uint(mask&(1<<lane-1))) | (mask>>lane&1 - 1))
		}
	}
	for mask := range wide {
		for lane := range 8 {
			wide[mask][lane] = 2*narrow[mask][lane/2] + int8(lane&1)
		}
	}
	return narrow, wide
}()

// HasNaN reports whether any of values is NaN.
func HasNaN[T float32 | float64](values []T) bool {
	done := 0
	if hasAVX2 && len(values) >= 16 {
		done = len(values) &^ 15
		size := int(unsafe.Sizeof(values[0]))
		if anyNaN(unsafe.Pointer(&values[0]), done*size, size) {
			return true
		}
	}
	for _, v := range values[done:] {
		if math.IsNaN(float64(v)) {
			return true
		}
	}
	return false
}
