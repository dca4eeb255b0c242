package simd

import (
	"bytes"
	"unicode/utf8"
)

// ValidUTF8 is [utf8.Valid], and keeps its speed on text that is not ASCII.
func ValidUTF8(data []byte) bool {
	const behind = 3 // the bytes that the assembly looks back
	if !hasAVX2 || len(data) < behind+32 || data[0]|data[1]|data[2] >= utf8.RuneSelf {
		return utf8.Valid(data)
	}
	blocks := (len(data) - behind) / 32
	if !validBlocks(&data[behind], blocks, &everyByte) {
		return false
	}
	last := behind + blocks*32 - 1
	for !utf8.RuneStart(data[last]) {
		last--
	}
	return utf8.Valid(data[last:])
}

// everyByte has a vector full of each byte from 0x80.
var everyByte = func() (vectors [128][32]byte) {
	for b := range vectors {
		vectors[b] = [32]byte(bytes.Repeat([]byte{byte(0x80 + b)}, 32))
	}
	return vectors
}()
