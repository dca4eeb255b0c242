package simd

import (
	"encoding/binary"
	"unicode/utf8"
)

const (
	lowBits  = 0x0101010101010101
	highBits = utf8.RuneSelf * lowBits
)

// IsASCII reports whether each byte is a character.
func IsASCII(data []byte) bool {
	if blocks := len(data) / 64; hasAVX2 && blocks > 0 {
		return asciiBlocks(&data[0], blocks) && isASCIIGo(data[blocks*64:])
	}
	return isASCIIGo(data)
}

func isASCIIGo(data []byte) bool {
	seen := uint64(0)
	for ; len(data) >= 16; data = data[16:] {
		seen |= binary.LittleEndian.Uint64(data) | binary.LittleEndian.Uint64(data[8:])
	}
	for _, c := range data {
		seen |= uint64(c)
	}
	return seen&highBits == 0
}

// FlipCase copies src to dst with the case turned of the 26 ASCII letters from first, and reports whether all bytes are ASCII.
func FlipCase(dst, src []byte, first byte) (ascii bool) {
	dst, ascii = dst[:len(src)], true
	if blocks := len(src) / 32; hasAVX2 && blocks > 0 {
		ascii = flipBlocks(&dst[0], &src[0], blocks, first)
		dst, src = dst[blocks*32:], src[blocks*32:]
	}
	return flipCaseGo(dst, src, first) && ascii
}

func flipCaseGo(dst, src []byte, first byte) bool {
	from, past, seen := (0x80-uint64(first))*lowBits, (0x80-uint64(first)-26)*lowBits, uint64(0)
	flipped := func(word uint64) uint64 {
		low := word &^ highBits
		seen |= word
		return word ^ (low+from)&^(low+past)&^word&highBits>>2
	}
	for ; len(src) >= 8; dst, src = dst[8:], src[8:] {
		binary.LittleEndian.PutUint64(dst, flipped(binary.LittleEndian.Uint64(src)))
	}
	for i, c := range src {
		dst[i] = byte(flipped(uint64(c)))
	}
	return seen&highBits == 0
}

// ByteSet is some ASCII characters, and either all other bytes or none.
type ByteSet struct {
	has *[256]bool
	// rows has for each low half of a byte a bit for each high half that makes it a member.
	rows [16]byte
	wide uint32 // all ones or none
}

// NewByteSet returns the set of the bytes whose entries are true, and keeps those.
func NewByteSet(has *[256]bool) *ByteSet {
	s := &ByteSet{has: has, wide: -uint32(Bit(has[utf8.RuneSelf]))}
	for c, member := range has[:utf8.RuneSelf] {
		s.rows[c&15] |= byte(Bit(member)) << (c >> 4)
	}
	return s
}

// Next returns the position of the first member in text from a position on, or else the length of text.
func (s *ByteSet) Next(text string, from int) int {
	if hasAVX2 && len(text)-from >= 16 && !s.has[text[from]] {
		return from + nextMember(text[from:], &s.rows, s.wide)
	}
	for from < len(text) && !s.has[text[from]] {
		from++
	}
	return from
}
