//go:build !amd64 || purego

package simd

// Never called; these let the shared entry points compile.
var (
	validBlocks                 func(*byte, int, *[128][32]byte) bool
	positions                   func(*uint32, *uint64, int, int) int
	shortIntegers, longIntegers parser[int64]
	shortFloats, longFloats     parser[float64]
)
