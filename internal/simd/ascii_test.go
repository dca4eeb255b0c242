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

func TestNextMemberIsTheFirst(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		has, text, wide := new([256]bool), make([]byte, r.IntN(80)), r.IntN(8) == 0
		for c := range has {
			has[c] = c < 128 && r.IntN(20) == 0 || c >= 128 && wide
		}
		for i := range text {
			text[i] = byte(r.IntN(128) | r.IntN(11)/10<<7)
		}
		from := r.IntN(len(text) + 1)
		want := from
		for want < len(text) && !has[text[want]] {
			want++
		}
		if got := NewByteSet(has).Next(string(text), from); got != want {
			t.Fatalf("%q from %d: got %d, want %d", text, from, got, want)
		}
	}
}
