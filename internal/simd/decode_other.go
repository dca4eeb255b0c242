//go:build !amd64 || purego

package simd

import "unsafe"

// Never called; these let the shared entry points compile.
var (
	expand32      func(_, _ unsafe.Pointer, _ *uint64, _ int, _ *[256][8]int8)
	expand64      func(_, _ unsafe.Pointer, _ *uint64, _ int, _ *[16][8]int8)
	anyNaN        func(_ unsafe.Pointer, _, _ int) bool
	unsnappyShort func(*Snappy, int, *[256]snappyTag)
	unsnappyPairs func(_, _ *Snappy, _ int, _ *[256]snappyTag)
)
