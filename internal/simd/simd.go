// Package simd holds the loops that have an AVX2 form. Each entry point hands
// the bulk of its input to assembly where the processor allows, and the rest,
// or all of it, to a Go twin. Build with -tags purego for the twins alone.
package simd

import (
	"cmp"
	"math/bits"
	"unsafe"

	"github.com/quolldf/quoll/internal/mem"
)

// Order is a comparison that has a loop of its own; the others are their negations.
type Order uint8

// The comparisons.
const (
	Equal Order = iota
	Greater
	Less
)

// Holds reports whether the comparison is true of a three-way result.
func (o Order) Holds(sign int) bool {
	return o == Equal && sign == 0 || o == Greater && sign > 0 || o == Less && sign < 0
}

// Bit returns 1 for true, without a branch.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// operand is where a loop finds its next vector of an argument, and how many bytes on the one after it is.
type operand struct {
	at   unsafe.Pointer
	step int
}

// operandOf repeats a single value in spare, where the loop then stays.
func operandOf[T any](values []T, spare *[8]T) operand {
	if len(values) > 1 {
		return operand{unsafe.Pointer(&values[0]), 32}
	}
	for i := range spare {
		spare[i] = values[0]
	}
	return operand{unsafe.Pointer(spare), 0}
}

// spread returns an argument of n values or of one for all, and the mask that makes a row an index into it.
func spread[T any](values []T, n int) (_ []T, mask int) {
	if len(values) == 1 {
		return values, 0
	}
	return values[:n], -1
}

// CompareTo sets bit i of out to whether values[i] stands in order o to limit.
func CompareTo[T cmp.Ordered](out []uint64, values []T, o Order, limit T) {
	Compare(out, values, o, []T{limit})
}

// Compare is [CompareTo] with a limit for each value, or one for all.
func Compare[T cmp.Ordered](out []uint64, values []T, o Order, limits []T) {
	limits, each := spread(limits, len(values))
	done := 0
	if whole := len(values) / 64; hasAVX2 && whole > 0 {
		var spare [8]T
		done = whole
		switch from := operandOf(limits, &spare); any(spare[0]).(type) {
		case int64:
			compareInt64(&out[0], unsafe.Pointer(&values[0]), whole, o, from)
		case float64:
			compareFloat64(&out[0], unsafe.Pointer(&values[0]), whole, o, from)
		case int32:
			compareInt32(&out[0], unsafe.Pointer(&values[0]), whole, o, from)
		default:
			done = 0
		}
	}
	if each == 0 {
		compareToGo(out[done:], values[done*64:], o, limits[0])
	} else {
		compareGo(out[done:], values[done*64:], o, limits[done*64:])
	}
}

func compareGo[T cmp.Ordered](out []uint64, left []T, o Order, right []T) {
	if o == Greater {
		left, right = right, left
	}
	for w := range out {
		word, block := uint64(0), left[w*64:min(len(left), w*64+64)]
		others := right[w*64:][:len(block)]
		if o == Equal {
			for i, v := range block {
				word |= Bit(v == others[i]) << (i & 63)
			}
		} else {
			for i, v := range block {
				word |= Bit(v < others[i]) << (i & 63)
			}
		}
		out[w] = word
	}
}

func compareToGo[T cmp.Ordered](out []uint64, values []T, o Order, limit T) {
	for w := range out {
		block, word := values[w*64:min(len(values), w*64+64)], uint64(0)
		switch o {
		case Equal:
			for i, v := range block {
				word |= Bit(v == limit) << (i & 63)
			}
		case Greater:
			for i, v := range block {
				word |= Bit(v > limit) << (i & 63)
			}
		case Less:
			for i, v := range block {
				word |= Bit(v < limit) << (i & 63)
			}
		}
		out[w] = word
	}
}

// Compress fills dst with the values whose bit in keep is set. There must be len(dst) of them. It may work in place.
func Compress[T any](dst, values []T, keep []uint64) {
	var zero T
	size := unsafe.Sizeof(zero)
	done, written := 0, 0
	if hasAVX2 && (size == 4 || size == 8) && len(dst) > len(values)/16 {
		// The assembly stores whole vectors, so it stops a vector short of the end of dst.
		done, written = wholeWords(len(values), len(dst), keep)
		switch {
		case done == 0:
		case size == 4:
			compress32(unsafe.Pointer(&dst[0]), unsafe.Pointer(&values[0]), &keep[0], done, &lanes32)
		default:
			compress64(unsafe.Pointer(&dst[0]), unsafe.Pointer(&values[0]), &keep[0], done, &lanes64)
		}
	}
	compressGo(dst[written:], values[done*64:], keep[done:])
}

func compressGo[T any](dst, values []T, keep []uint64) {
	n := 0
	for w, word := range keep {
		for dense := bits.OnesCount64(word) >= 60; dense && word != 0; { // a few long runs
			from := bits.TrailingZeros64(word)
			word += 1 << (from & 63)
			n += copy(dst[n:], values[w*64+from:w*64+bits.TrailingZeros64(word)])
			word &= word - 1
		}
		for ; word != 0; word &= word - 1 {
			dst[n] = values[w*64+bits.TrailingZeros64(word)]
			n++
		}
	}
}

// lanes32 and lanes64 list, for each mask, the 32-bit lanes to move to the front.
var lanes32, lanes64 = func() (narrow [256][8]uint8, wide [16][8]uint32) {
	for mask := range narrow {
		compressGo(narrow[mask][:], []uint8{0, 1, 2, 3, 4, 5, 6, 7}, []uint64{uint64(mask)})
	}
	for mask := range wide {
		compressGo(mem.Cast[[2]uint32](wide[mask][:]), [][2]uint32{{0, 1}, {2, 3}, {4, 5}, {6, 7}}, []uint64{uint64(mask)})
	}
	return narrow, wide
}()

// CompressBits fills zeroed dst with the bits of values whose bit in keep is set.
func CompressBits(dst, values, keep []uint64) {
	at := uint(0)
	for w, mask := range keep {
		if mask == 0 {
			continue
		}
		var word uint64
		if hasAVX2 {
			word = extractBits(values[w], mask)
		} else {
			word = extractBitsGo(values[w], mask)
		}
		dst[at>>6] |= word << (at & 63)
		if carry := word >> (64 - at&63); carry != 0 {
			dst[at>>6+1] = carry
		}
		at += uint(bits.OnesCount64(mask))
	}
}

func extractBitsGo(word, mask uint64) (out uint64) {
	for n := 0; mask != 0; n, mask = n+1, mask&(mask-1) {
		out |= word >> bits.TrailingZeros64(mask) & 1 << (n & 63)
	}
	return out
}

// Match sets bit i of out to whether data[i] is a or b, and clears the spare bits.
func Match(out []uint64, data []byte, a, b byte) {
	done := 0
	if hasAVX2 && len(data) >= 64 {
		done = len(data) / 64
		matchBytes(&out[0], &data[0], done, a, b)
	}
	matchGo(out[done:], data[done*64:], a, b)
}

func matchGo(out []uint64, data []byte, a, b byte) {
	for w := range out {
		word := uint64(0)
		for i, c := range data[w*64 : min(len(data), w*64+64)] {
			word |= (Bit(c == a) | Bit(c == b)) << (i & 63)
		}
		out[w] = word
	}
}
