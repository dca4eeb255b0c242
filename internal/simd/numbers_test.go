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
		x, y, whole, codes := make([]float64, n), make([]float64, n), make([]int64, n), make([]uint32, n)
		for i := range n {
			x[i], y[i], codes[i] = math.Ldexp(r.NormFloat64(), r.IntN(30)), r.NormFloat64(), r.Uint32()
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
		for op := range Divide + 1 {
			Combine(got, x, y, op)
			each("Combine", func(i int) bool { return got[i] == []float64{x[i] + y[i], x[i] - y[i], x[i] * y[i], x[i] / y[i]}[op] })
		}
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
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 63, 64, 65, 300} {
		x, y, want, got, pick := make([]int64, n), make([]int64, n), make([]int64, n), make([]int64, n), make([]uint64, (n+63)/64)
		for i := range n {
			x[i], y[i] = random.Int64(), -random.Int64()
			if want[i] = y[i]; random.IntN(2) == 0 {
				want[i], pick[i/64] = x[i], pick[i/64]|1<<(i%64)
			}
		}
		if Blend(got, x, y, pick); !slices.Equal(got, want) {
			t.Errorf("%d values: got %v, want %v", n, got, want)
		}
	}
}
