//go:build !amd64 || purego

package simd

// Never called; these let the shared entry points compile.
var (
	positions     func(*uint32, *uint64, int, *[256][8]uint8) int
	parseIntegers func(_ *int64, _ *uint32, _ *byte, _, _ *uint32, _ int, _ *tables) int
	parseFloats   func(_ *float64, _ *uint32, _ *byte, _, _ *uint32, _ int, _ *tables) int
)
