//go:build !purego

package simd

import "unsafe"

//go:noescape
func expand32(dst, values unsafe.Pointer, keep *uint64, words int, sources *[256][8]int8)

//go:noescape
func expand64(dst, values unsafe.Pointer, keep *uint64, words int, sources *[16][8]int8)

// anyNaN takes a positive multiple of 64 bytes of floats of the given size.
//
//go:noescape
func anyNaN(values unsafe.Pointer, bytes, size int) bool

// unsnappyShort decodes n > 0 elements, or stops at an unusual one. unsnappyPairs does so in two blocks by turns.
//
//go:noescape
func unsnappyShort(s *Snappy, n int, tags *[256]snappyTag)

//go:noescape
func unsnappyPairs(x, y *Snappy, n int, tags *[256]snappyTag)
