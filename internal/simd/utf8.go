package simd

import (
	"strings"
	"unicode/utf8"
)

// ValidUTF8 is [utf8.Valid], and keeps its speed on text that is not ASCII.
func ValidUTF8(data []byte) bool {
	const behind = 3 // the bytes that the assembly looks back
	if !hasAVX2 || len(data) < behind+32 || data[0]|data[1]|data[2] >= utf8.RuneSelf {
		return utf8.Valid(data)
	}
	blocks := (len(data) - behind) / 32
	if !validBlocks(&data[behind], blocks, &faultyPairs) {
		return false
	}
	last := behind + blocks*32 - 1
	for !utf8.RuneStart(data[last]) {
		last--
	}
	return utf8.Valid(data[last:])
}

// bytePairs has a bit for each kind of fault in two bytes, by the halves of those bytes that allow it, as Keiser and Lemire describe.
type bytePairs struct{ firstHigh, firstLow, secondHigh [16]byte }

var faultyPairs = func() (p bytePairs) {
	const halves, ascii, continuation, lead = "0123456789ABCDEF", "01234567", "89AB", "CDEF"
	for bit, fault := range [8][3]string{
		{lead, halves, ascii + lead},
		{ascii, halves, continuation},
		{"C", "01", continuation},            // overlong
		{"E", "0", "89"},                     // overlong
		{"E", "D", "AB"},                     // a surrogate
		{"F", "456789ABCDEF", "9AB"},         // above 10FFFF
		{"F", "056789ABCDEF", "8"},           // overlong, or above 10FFFF
		{continuation, halves, continuation}, // right only in a longer sequence
	} {
		for i, table := range [...]*[16]byte{&p.firstHigh, &p.firstLow, &p.secondHigh} {
			for _, half := range fault[i] {
				table[strings.IndexRune(halves, half)] |= 1 << bit
			}
		}
	}
	return p
}()
