//go:build !amd64 || purego

package simd

// Never called; these let the shared entry points compile.
var (
	validBlocks                               func(*byte, int, *bytePairs) bool
	neighbours                                func(_, _, _ *uint32, _, _ int)
	positions                                 func(*uint32, *uint64, int, int) int
	tinyIntegers, shortIntegers, longIntegers parser[int64]
	shortFloats, longFloats                   parser[float64]
)
