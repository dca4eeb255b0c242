//go:build !purego

package simd

import "unsafe"

// These four take a positive multiple of 8 values. The look-ups ask memory ahead for all but the last codes, which must be at least lookAhead.

//go:noescape
func largest(codes *uint32, n int) uint32

//go:noescape
func lookUp32(dst, table unsafe.Pointer, codes *uint32, n, unasked int)

//go:noescape
func lookUp64(dst, table unsafe.Pointer, codes *uint32, n, unasked int)

//go:noescape
func clampWords(dst *uint32, words *uint64, n int, base uint64, last uint32)

// copySpans takes at least one span. It moves whole strides of 32 or 64 bytes, so it stops at one that ends too near the end of out or data.
//
//go:noescape
func copySpans(out []byte, at int64, data []byte, spans []int64, stride int) (left int, end int64)
