//go:build !amd64 || purego

package simd

// Never called; these let the shared entry points compile.
var (
	asciiBlocks func(*byte, int) bool
	flipBlocks  func(_, _ *byte, _ int, _ byte) bool
	nextMember  func(string, *[16]byte, uint32) int
)
