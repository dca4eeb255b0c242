//go:build !purego

package simd

//go:noescape
func positions(dst *uint32, mask *uint64, words int, lanes *[256][8]uint8) int

//go:noescape
func parseIntegers(dst *int64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func parseFloats(dst *float64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int
