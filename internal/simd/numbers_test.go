package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestNumberLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, n := range lengths {
		x, y, whole, codes := make([]float64, n), make([]float64, n), make([]int64, n), make([]uint32, n)
		exact := new(big.Float).SetPrec(2000)
		for i := range n {
			x[i], y[i], codes[i] = math.Ldexp(r.NormFloat64(), r.IntN(30)), r.NormFloat64(), r.Uint32()
			whole[i] = []int64{r.Int64N(2*SmallInteger-1) - SmallInteger + 1, SmallInteger - 1, 1 - SmallInteger, 0}[r.IntN(4)]
			exact.Add(exact, big.NewFloat(x[i]))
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

		sum := Compensated{}.PlusAll(x)
		if want, _ := exact.Float64(); sum.Sum+sum.Lost != want {
			t.Errorf("%d values add up to %v, want %v", n, sum, want)
		}
	}
}
