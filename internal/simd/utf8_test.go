package simd

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func TestValidUTF8AgreesWithTheStandardLibrary(t *testing.T) {
	edges := []byte{0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xEC, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF}
	n := len(edges)
	for _, at := range []int{1, 3, 33, 64, 65, 66} { // around the ends of blocks and of the data
		data := bytes.Repeat([]byte{'a'}, 70)
		for i := range n * n * n * n {
			copy(data[at:], []byte{edges[i%n], edges[i/n%n], edges[i/n/n%n], edges[i/n/n/n]})
			if got := ValidUTF8(data); got != utf8.Valid(data) {
				t.Fatalf("got %v for %q", got, data)
			}
		}
	}
}
