//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Each loop handles 64 values for each of words > 0.

//go:noescape
func compareInt64(out *uint64, values unsafe.Pointer, words int, o Order, limit int64)

//go:noescape
func compareFloat64(out *uint64, values unsafe.Pointer, words int, o Order, limit float64)

//go:noescape
func compareInt32(out *uint64, values unsafe.Pointer, words int, o Order, limit int32)

//go:noescape
func compress32(dst, values unsafe.Pointer, keep *uint64, words int, lanes *[256][8]uint8)

//go:noescape
func compress64(dst, values unsafe.Pointer, keep *uint64, words int, lanes *[16][8]uint32)

//go:noescape
func matchBytes(out *uint64, data *byte, words int, a, b byte)

func extractBits(word, mask uint64) uint64
