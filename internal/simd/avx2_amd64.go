//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Each loop handles 64 values for each of words > 0.

//go:noescape
func compareInt64(out *uint64, values unsafe.Pointer, words int, o Order, limits operand)

//go:noescape
func compareFloat64(out *uint64, values unsafe.Pointer, words int, o Order, limits operand)

//go:noescape
func compareInt32(out *uint64, values unsafe.Pointer, words int, o Order, limits operand)

//go:noescape
func compress32(dst, values unsafe.Pointer, keep *uint64, words int, lanes *[256][8]uint8)

//go:noescape
func compress64(dst, values unsafe.Pointer, keep *uint64, words int, lanes *[16][8]uint32)

//go:noescape
func matchBytes(out *uint64, data *byte, words int, a, b byte)

func extractBits(word, mask uint64) uint64

// These handle n > 0 values, in whole vectors.

//go:noescape
func combineFloats(dst unsafe.Pointer, x, y operand, n int, op Operator) (anyNaN bool)

//go:noescape
func blend64(dst unsafe.Pointer, x, y operand, pick *uint64, words int)

//go:noescape
func smallToFloats(dst *float64, values *int64, n int)

//go:noescape
func sumLanes(lanes *[2][8]float64, values *float64, n int)

//go:noescape
func scaleWords(words, values unsafe.Pointer, n, size int, base, stride uint32)

//go:noescape
func addIntegers(sums *int64, groups uint32, ids *uint32, values *int64, n int) int

//go:noescape
func addFloats(sums *Compensated, groups uint32, ids *uint32, values *float64, n int) int

//go:noescape
func extremes64(lanes *[2][8]int64, values *int64, n int)

//go:noescape
func extremes32(lanes *[2][8]int32, values *int32, n int)

//go:noescape
func widen64(dst *Wide, values unsafe.Pointer, n int)

// compareSmall is compareInt64 for the low halves of wide values. It reports whether they all fit in those.
//
//go:noescape
func compareSmall(out *uint64, values *Wide, words int, o Order, limit int64) bool
