package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFunctionsOfFloatsAreThoseOfPackageMath(t *testing.T) {
	r, values := rand.New(rand.NewPCG(9, 10)), []float64{0, 1, -1, 0.5, 2.5, 5e-324, 1e-310, 699.9, -699.9, 709.7, -745, math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for range 5000 {
		values = append(values, r.NormFloat64()*100, 1+r.NormFloat64()/1e6, r.Float64()*2, math.Ldexp(r.Float64(), r.IntN(2000)-1000))
	}
	rounding := func(r Rounding) func(_, _ []float64) { return func(dst, values []float64) { Round(dst, values, 1, r) } }
	for name, c := range map[string]struct {
		loop  func(dst, values []float64)
		want  func(float64) float64
		error float64
	}{
		"Log": {Log, math.Log, 0x1p-51}, "Exp": {Exp, math.Exp, 0x1p-51}, "Sqrt": {Sqrt, math.Sqrt, 0},
		"ToEven": {rounding(ToEven), math.RoundToEven, 0}, "Down": {rounding(Down), math.Floor, 0},
		"Up": {rounding(Up), math.Ceil, 0}, "ToZero": {rounding(ToZero), math.Trunc, 0},
	} {
		together, alone := make([]float64, len(values)), make([]float64, 1)
		c.loop(together, values)
		for i, v := range values {
			c.loop(alone, values[i:i+1]) // too short for a vector
			got, want := together[i], c.want(v)
			if math.IsNaN(got) && math.IsNaN(want) {
				continue
			}
			if got != alone[0] || got != want && !(math.Abs(got-want) <= c.error*math.Abs(want)) {
				t.Fatalf("%s(%v) is %v in a vector and %v alone, want %v", name, v, got, alone[0], want)
			}
		}
	}
}
