package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/internal/mem"
)

func (w Wide) big() *big.Int {
	n := big.NewInt(w.High)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(w.Low))
}

func randomWides(r *rand.Rand, n int, large bool) ([]Wide, []int64) {
	wide, narrow := make([]Wide, n), make([]int64, n)
	for i := range narrow {
		narrow[i] = []int64{r.Int64N(5) - 2, int64(r.Uint64()), math.MinInt64, math.MaxInt64}[r.IntN(2+2*(n%2))]
	}
	if Widen(wide, narrow); large {
		wide[r.IntN(n)].High += r.Int64N(2)*4 - 2
	}
	return wide, narrow
}

func TestWideLoopsAgreeWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 300; n++ {
		large, lengths := r.IntN(3) == 0, [][2]int{{n, n}, {n, 1}, {1, n}}[r.IntN(3)]
		x, narrow := randomWides(r, lengths[0], large)
		y, _ := randomWides(r, lengths[1], false)
		if lo, hi := Extremes(narrow); lo != slices.Min(narrow) || hi != slices.Max(narrow) {
			t.Fatalf("the extremes of %v are not %d and %d", narrow, lo, hi)
		}
		halves := mem.Cast[int32](narrow)
		if lo, hi := Extremes(halves); lo != int64(slices.Min(halves)) || hi != int64(slices.Max(halves)) {
			t.Fatalf("the extremes of %v are not %d and %d", halves, lo, hi)
		}
		for op, exact := range []func(z, x, y *big.Int) *big.Int{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul} {
			got := make([]Wide, n)
			if CombineSmall(got, x, y, Operator(op)) == large {
				t.Fatalf("%d values, large %v: taken for the opposite", n, large)
			}
			for i := 0; i < n && !large; i++ {
				if want := exact(new(big.Int), big.NewInt(narrow[i%len(x)]), y[i%len(y)].big()); got[i].big().Cmp(want) != 0 {
					t.Fatalf("operator %d: got %v, want %v", op, got[i].big(), want)
				}
			}
		}
		for o := Equal; o <= Less && len(x) == n; o++ {
			limits, _ := randomWides(r, len(y), r.IntN(4) == 0)
			got := make([]uint64, (n+63)/64)
			CompareWide(got, x, o, limits)
			for i, v := range x {
				if limit := limits[i%len(limits)]; got[i/64]>>(i%64)&1 != Bit(o.Holds(v.big().Cmp(limit.big()))) {
					t.Fatalf("order %d is wrong for %v and %v", o, v, limit)
				}
			}
		}
	}
}

func TestWideSums(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 140 {
		groups, n := 1+r.IntN(40), []int{100, 600, 1 << 13}[round%3]
		sums, wraps, want := make([]Wide, groups), make([]int64, groups), make([]big.Int, groups)
		ids, values := make([]uint32, n), make([]Wide, n)
		for i := range ids {
			v := int64(r.Uint64()>>(round%2)) >> (round % 20)
			if ids[i], values[i] = r.Uint32N(uint32(groups)), (Wide{uint64(v), v >> 63}); round%7 == 0 {
				values[i].High = v
			}
			want[ids[i]].Add(&want[ids[i]], values[i].big())
		}
		AddWideInto(sums, wraps, ids, values)
		for id, sum := range sums {
			if got := new(big.Int).Lsh(big.NewInt(wraps[id]), 128); got.Add(got, sum.big()).Cmp(&want[id]) != 0 {
				t.Fatalf("round %d: got %v, want %v", round, got, &want[id])
			}
		}
	}
}
