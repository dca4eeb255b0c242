package simd

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// These run the assembly where there is some, and the Go twins under -tags purego.

var lengths = []int{0, 1, 7, 63, 64, 65, 128, 200, 1000}

func bitsWhere(n int, set func(i int) bool) []uint64 {
	out := make([]uint64, (n+63)/64)
	for i := range n {
		out[i/64] |= Bit(set(i)) << (i % 64)
	}
	return out
}

func checkCompareTo[T cmp.Ordered](t *testing.T, choices ...T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range lengths {
		values := make([]T, n)
		for i := range values {
			values[i] = choices[r.IntN(len(choices))]
		}
		for _, limit := range choices {
			for order, sign := range map[Order]int{Equal: 0, Greater: 1, Less: -1} {
				got := slices.Repeat([]uint64{math.MaxUint64}, (n+63)/64)
				CompareTo(got, values, order, limit)
				if !slices.Equal(got, bitsWhere(n, func(i int) bool { return cmp.Compare(values[i], limit) == sign })) {
					t.Errorf("%d values of %T, order %d, limit %v", n, limit, order, limit)
				}
				limits := slices.Clone(values)
				slices.Reverse(limits)
				if Compare(got, values, order, limits); !slices.Equal(got, bitsWhere(n, func(i int) bool { return cmp.Compare(values[i], limits[i]) == sign })) {
					t.Errorf("%d values of %T, order %d, a limit for each", n, limit, order)
				}
			}
		}
	}
}

func TestCompareTo(t *testing.T) {
	checkCompareTo[int64](t, math.MinInt64, -1, 0, 1<<32, math.MaxInt64)
	checkCompareTo[int32](t, math.MinInt32, -1, 0, math.MaxInt32)
	checkCompareTo[uint64](t, 0, 1<<63, math.MaxUint64)
	checkCompareTo(t, math.Inf(-1), math.Copysign(0, -1), 0, 0.5, math.Inf(1))
}

func checkCompress[T uint16 | uint32 | uint64](t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, n := range lengths {
		for _, share := range []float64{0, 0.03, 0.5, 1} {
			var values, want []T
			keep := bitsWhere(n, func(i int) bool {
				values = append(values, T(r.Uint64()))
				kept := r.Float64() < share
				if kept {
					want = append(want, values[i])
				}
				return kept
			})
			const fence = 16
			got := make([]T, len(want)+fence)
			if Compress(got[:len(want)], values, keep); !slices.Equal(got, append(want, make([]T, fence)...)) {
				t.Errorf("%d values of %T, keeping %v", n, values, share)
			}
			odd := make([]uint64, (len(want)+63)/64)
			CompressBits(odd, bitsWhere(n, func(i int) bool { return values[i]%2 == 1 }), keep)
			if !slices.Equal(odd, bitsWhere(len(want), func(i int) bool { return want[i]%2 == 1 })) {
				t.Errorf("%d bits, keeping %v", n, share)
			}
		}
	}
}

func TestCompress(t *testing.T) {
	checkCompress[uint16](t)
	checkCompress[uint32](t)
	checkCompress[uint64](t)
}

func TestMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, n := range lengths {
		data := make([]byte, n)
		want := bitsWhere(n, func(i int) bool {
			data[i] = ",\nx\xff"[r.IntN(4)]
			return data[i] == ',' || data[i] == 0xff
		})
		got := slices.Repeat([]uint64{math.MaxUint64}, len(want))
		if Match(got, data, ',', 0xff); !slices.Equal(got, want) {
			t.Errorf("%d bytes", n)
		}
	}
}
