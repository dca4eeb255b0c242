package simd

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLookUpInLargeTables(t *testing.T) {
	t.Run("4 bytes", lookUpInLarge[uint32])
	t.Run("8 bytes", lookUpInLarge[uint64])
}

func lookUpInLarge[T uint32 | uint64](t *testing.T) {
	rng, table := rand.New(rand.NewPCG(1, 2)), make([]T, cachedBytes)
	for i := range table {
		table[i] = T(rng.Uint64())
	}
	for n := range 3 * lookAhead {
		codes, want, got := make([]uint32, n), make([]T, n+1), make([]T, n+1)
		for i := range codes {
			codes[i] = rng.Uint32N(cachedBytes)
			want[i] = table[codes[i]]
		}
		if !LookUp(got, table, codes) || !slices.Equal(got, want) {
			t.Fatalf("%d codes: got %v, want %v", n, got, want)
		}
	}
}

func TestDigits(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for n := range 100 {
		base, last := rng.Uint64()>>rng.IntN(64), rng.Uint32()>>rng.IntN(32)
		words, want, got := make([]uint64, n), make([]uint32, n+1), make([]uint32, n+1)
		for i := range words {
			digit := rng.Uint64() >> rng.IntN(64) << rng.IntN(2)
			words[i], want[i] = base+digit, uint32(min(digit, uint64(last)))
		}
		if Digits(got, words, base, last); !slices.Equal(got, want) {
			t.Fatalf("%v from %d to %d: got %v, want %v", words, base, last, got, want)
		}
	}
}

func TestCopySpans(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		data, n := make([]byte, rng.IntN(1500)), rng.IntN(200)
		for i := range data {
			data[i] = byte(rng.Uint32())
		}
		want, wantEnds := []byte("before"), make([]int64, n)
		starts, ends, spans := make([]int64, n), make([]int64, n), make([]int64, n)
		for i := range n {
			starts[i] = rng.Int64N(int64(len(data)) + 1)
			ends[i] = min(starts[i]+rng.Int64N(100)>>rng.IntN(4), int64(len(data)))
			want = append(want, data[starts[i]:ends[i]]...)
			wantEnds[i] = int64(len(want))
		}
		size, fit := Spans(spans, starts, ends)
		got := slices.Concat([]byte("before"), make([]byte, size), []byte("after"))
		CopySpans(got[:6+size], 6, data, spans)
		if want = append(want, "after"...); !fit || !bytes.Equal(got, want) || !slices.Equal(spans, wantEnds) {
			t.Fatalf("spans %v to %v: got %q ending at %v, want %q", starts, ends, got, spans, want)
		}
	}
	for _, span := range [][2]int64{{0, 1 << 24}, {1 << 39, 1 << 39}} {
		if _, fit := Spans(make([]int64, 1), span[:1], span[1:]); fit {
			t.Errorf("a span holds bytes %d to %d", span[0], span[1])
		}
	}
}
