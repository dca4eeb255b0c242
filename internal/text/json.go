package text

import (
	"encoding/binary"
	"math/bits"
)

const eachByte = 0x0101010101010101

// Unplain has its lowest set bit in the first byte of word that is a quote, a backslash or a control character.
func Unplain(word uint64) uint64 {
	flipped, slash := word^0x02*eachByte, word^'\\'*eachByte // the flip puts the quote next to the controls
	return ((flipped - 0x21*eachByte) | (slash - eachByte)) &^ word & (0x80 * eachByte)
}

// plainPrefix returns how many bytes of s need no escape.
func plainPrefix(s []byte) (n int) {
	for ; n+8 <= len(s); n += 8 {
		if found := Unplain(binary.LittleEndian.Uint64(s[n:])); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(s) && s[n] >= ' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendJSONString appends s in quotes. Package json would allocate for each.
func AppendJSONString(dst, s []byte) []byte {
	const hex = "0123456789abcdef"
	for dst = append(dst, '"'); ; {
		n := plainPrefix(s)
		if dst = append(dst, s[:n]...); n == len(s) {
			return append(dst, '"')
		}
		if b := s[n]; shortEscapes[b] != 0 {
			dst = append(dst, '\\', shortEscapes[b])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
		}
		s = s[n+1:]
	}
}
