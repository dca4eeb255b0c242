//go:build !amd64 || purego

package simd

import "unsafe"

// Never called; these let the shared entry points compile.
var (
	largest            func(*uint32, int) uint32
	lookUp32, lookUp64 func(_, _ unsafe.Pointer, _ *uint32, _, _ int)
	clampWords         func(*uint32, *uint64, int, uint64, uint32)
	copySpans          func([]byte, int64, []byte, []int64, int) (int, int64)
)
