//go:build !purego

package simd

//go:noescape
func asciiBlocks(data *byte, blocks int) bool

//go:noescape
func flipBlocks(dst, src *byte, blocks int, first byte) bool

// nextMember takes at least 16 bytes.
//
//go:noescape
func nextMember(text string, rows *[16]byte, wide uint32) int
