package fn

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestConstantPowersAreThoseOfPackageMath(t *testing.T) {
	r, bases := rand.New(rand.NewPCG(1, 2)), []float64{0, math.Copysign(0, -1), 1, -1, 10, 5e-324, 1e300, math.Inf(1), math.Inf(-1)}
	for range 1500 {
		bases = append(bases, r.NormFloat64()*10, math.Ldexp(r.Float64(), r.IntN(2000)-1000))
	}
	got := make([]float64, len(bases))
	for _, exponent := range []float64{0, 1, 2, 3, -1, -2, 17, 0.5, -0.5, 1.5, 1. / 3, -2.2, 0.9, 5000, math.Inf(1), math.Inf(-1)} {
		raiseAll(nil, got, bases, exponent)
		for i, base := range bases {
			want, slack := math.Pow(base, exponent), 0.0
			if exponent != math.Trunc(exponent) { // both go by way of a rounded logarithm
				slack = 0x1p-51 * (2 + math.Abs(math.Log(base))) * want
			}
			if got[i] != want && !(math.Abs(got[i]-want) <= slack) && (!math.IsNaN(got[i]) || !math.IsNaN(want)) {
				t.Fatalf("%v to the power of %v is %v, want %v", base, exponent, got[i], want)
			}
		}
	}
}
