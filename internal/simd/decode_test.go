package simd

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

func TestExpandAndLookUp(t *testing.T) {
	testExpandAndLookUp[uint16](t)
	testExpandAndLookUp[uint32](t)
	testExpandAndLookUp[uint64](t)
}

func testExpandAndLookUp[T uint16 | uint32 | uint64](t *testing.T) {
	const fence = 77
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		var (
			keep         = make([]uint64, (n+63)/64)
			table, codes = []T{0}, make([]uint32, n)
			want         = append(make([]T, n), fence)
		)
		for i := range n {
			if rng.IntN(4) < n%5 {
				keep[i/64] |= 1 << (i % 64)
				want[i], codes[i] = T(rng.Uint64()), uint32(len(table))
				table = append(table, want[i])
			}
		}
		got := slices.Repeat([]T{fence}, n+1)
		if Expand(got[:n], table[1:], keep); !slices.Equal(got, want) {
			t.Fatalf("Expand gives %v, want %v", got, want)
		}
		got = slices.Repeat([]T{fence}, n+1)
		if !LookUp(got[:n], table, codes) || !slices.Equal(got, want) {
			t.Fatalf("LookUp gives %v, want %v", got, want)
		}
		if n > 0 {
			if codes[rng.IntN(n)] = []uint32{uint32(len(table)), math.MaxUint32}[n%2]; LookUp(got[:n], table, codes) {
				t.Fatalf("LookUp accepts %v for a table of %d", codes, len(table))
			}
		}
	}
}

func TestHasNaN(t *testing.T) {
	for at := range 50 {
		wide, narrow := slices.Repeat([]float64{math.Inf(1)}, 50), slices.Repeat([]float32{float32(math.Inf(-1))}, 50)
		wide[at], narrow[at] = math.NaN(), float32(math.NaN())
		if !HasNaN(wide) || !HasNaN(narrow) || HasNaN(wide[:at]) || HasNaN(narrow[:at]) {
			t.Errorf("wrong about a NaN at %d", at)
		}
	}
}

// repetitive returns bytes that compress to literals and copies of all lengths, near and far.
func repetitive(rng *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		length, offset := 1+rng.IntN(1<<rng.IntN(9)), 1+rng.IntN(1<<rng.IntN(18))
		for literal := offset > len(data) || rng.IntN(3) == 0; length > 0; length-- {
			if literal {
				data = append(data, byte(rng.Uint32()))
			} else {
				data = append(data, data[len(data)-offset])
			}
		}
	}
	return data
}

func TestUnsnappyAgreesWithTheLibrary(t *testing.T) {
	if !hasAVX2 {
		t.Skip("the library does the work here")
	}
	rng, fence := rand.New(rand.NewPCG(3, 4)), bytes.Repeat([]byte{77}, 200)
	for round := range 200 {
		data := repetitive(rng, rng.IntN(1<<(round%19)))
		block := s2.EncodeSnappyBetter(nil, data)
		_, start := binary.Uvarint(block)
		intact := bytes.Clone(block[start:])
		for changes := range 8 {
			want, err := snappy.DecodeStrict(nil, block)
			got := append(make([]byte, len(data)), fence...)
			decoder, whole := Snappy{Dst: got[:len(data)], Src: block[start:]}, Snappy{Dst: make([]byte, len(data)), Src: intact}
			if changes%2 == 0 {
				whole.Finish(&decoder)
			}
			ok := decoder.Finish([]*Snappy{nil, &whole}[round%2])
			if !whole.Finish(nil) || !bytes.Equal(whole.Dst, data) {
				t.Fatalf("round %d, %d changed bytes: the block beside it is wrong", round, changes)
			}
			if ok != (err == nil) || ok && !bytes.Equal(got[:len(data)], want) || !bytes.Equal(got[len(data):], fence) {
				t.Fatalf("round %d, %d changed bytes: decoded: %t; the library says %v", round, changes, ok, err)
			}
			if len(data) > 0 {
				block[start+rng.IntN(len(block)-start)] = byte(rng.Uint32())
			}
		}
	}
}
