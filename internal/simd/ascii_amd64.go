//go:build !purego

package simd

//go:noescape
func asciiBlocks(data *byte, blocks int) bool

//go:noescape
func flipBlocks(dst, src *byte, blocks int, first byte) bool
