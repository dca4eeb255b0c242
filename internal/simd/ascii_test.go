package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyLettersChangeCase(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 600 {
		src, first := make([]byte, n/2), "aA"[r.IntN(2)]
		for i := range src {
			src[i] = byte(r.IntN(128))
		}
		ascii := n%2 == 0 || len(src) == 0
		if !ascii {
			src[r.IntN(len(src))] |= 0x80
		}
		got, want := make([]byte, len(src)), slices.Clone(src)
		for i, c := range want {
			if c >= first && c < first+26 {
				want[i] ^= 'a' - 'A'
			}
		}
		if FlipCase(got, src, first) != ascii || IsASCII(src) != ascii || !slices.Equal(got, want) {
			t.Fatalf("%q from %c: got %q, or the wrong verdict on ASCII", src, first, got)
		}
	}
}
