package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLargeValuesThatCancelHaveASum(t *testing.T) {
	sums := make([]Compensated, 1)
	if AddFloatsInto(sums, make([]uint32, 32), slices.Repeat([]float64{1e308, -1e308}, 16)); sums[0] != (Compensated{}) {
		t.Errorf("got %v", sums[0])
	}
}

func TestNumberLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, n := range lengths {
		x, whole, codes := make([]float64, n), make([]int64, n), make([]uint32, n)
		for i := range n {
			x[i], codes[i] = math.Ldexp(r.NormFloat64(), r.IntN(30)), r.Uint32()
			whole[i] = []int64{r.Int64N(2*SmallInteger-1) - SmallInteger + 1, SmallInteger - 1, 1 - SmallInteger, 0}[r.IntN(4)]
		}
		each := func(what string, holds func(i int) bool) {
			for i := range n {
				if !holds(i) {
					t.Fatalf("%s: value %d of %d", what, i, n)
				}
			}
		}
		got := make([]float64, n)
		SmallToFloats(got, whole)
		each("SmallToFloats", func(i int) bool { return math.Float64bits(got[i]) == math.Float64bits(float64(whole[i])) })

		words := make([]uint32, n)
		Scale(words, whole, 5, 1)
		Scale(words, codes, 9, 1000)
		each("Scale", func(i int) bool { return words[i] == uint32(whole[i])-5+(codes[i]-9)*1000 })

		for _, groups := range []uint32{1, 3} {
			ids, floats, integers := make([]uint32, n), make([]Compensated, groups), make([]int64, groups)
			exact, want := make([]big.Rat, groups), make([]int64, groups)
			for i := range ids {
				id := codes[i] % groups
				ids[i], want[id] = id, want[id]+whole[i]
				exact[id].Add(&exact[id], new(big.Rat).SetFloat64(x[i]))
			}
			AddInto(integers, ids, whole)
			AddFloatsInto(floats, ids, x)
			for id, sum := range floats {
				if nearest, _ := exact[id].Float64(); sum.Sum+sum.Lost != nearest || integers[id] != want[id] {
					t.Errorf("%d values in %d groups add up to %v and %d, want %v and %d", n, groups, sum, integers[id], nearest, want[id])
				}
			}
		}
	}
}

func TestBlendTakesEachValueFromTheSideOfItsBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range lengths {
		for _, sizes := range [][2]int{{n, n}, {1, n}, {n, 1}, {1, 1}} {
			x, y, got := drawn(sizes[0], r.Int64), drawn(sizes[1], r.Int64), make([]int64, n)
			pick := bitsWhere(n, func(int) bool { return r.IntN(2) == 0 })
			Blend(got, x, y, pick)
			for i, v := range got {
				if side := [][]int64{y, x}[pick[i/64]>>(i%64)&1]; v != side[i%len(side)] {
					t.Fatalf("row %d of %d, from %v values", i, n, sizes)
				}
			}
		}
	}
}

func drawn[T any](n int, draw func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}
