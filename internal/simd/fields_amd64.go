//go:build !purego

package simd

//go:noescape
func positions(dst *uint32, mask *uint64, words, usual int) int

// neighbours takes a positive multiple of 8 rows.
//
//go:noescape
func neighbours(starts, ends, grid *uint32, rows, width int)

// The parsers return how many rows they leave in rest. The short ones take fields of up to 16 bytes, and the tiny one of up to 8.

//go:noescape
func tinyIntegers(dst *int64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func shortIntegers(dst *int64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func longIntegers(dst *int64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func shortFloats(dst *float64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func longFloats(dst *float64, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

//go:noescape
func validBlocks(data *byte, blocks int, pairs *bytePairs) bool
