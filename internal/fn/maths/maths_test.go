package maths

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSinesAndCosinesAreThoseOfPackageMath(t *testing.T) {
	r, angles := rand.New(rand.NewPCG(1, 2)), []float64{0, math.Pi, math.Pi / 2, math.Pi / 4, 1e300}
	for range 20_000 {
		angles = append(angles, math.Ldexp(r.NormFloat64(), r.IntN(40)-15))
	}
	got := make([]float64, len(angles))
	for quarters, want := range []func(float64) float64{math.Sin, math.Cos} {
		sines(uint64(quarters), want)(got, angles)
		for i, angle := range angles {
			if !(math.Abs(got[i]-want(angle)) <= 0x1p-50*math.Abs(want(angle))+1e-20) {
				t.Fatalf("%d quarters past %v: got %v, want %v", quarters, angle, got[i], want(angle))
			}
		}
	}
}

func TestLog1pIsThatOfPackageMath(t *testing.T) {
	r, values := rand.New(rand.NewPCG(3, 4)), []float64{0, -1, -2, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for range 5000 {
		values = append(values, math.Ldexp(r.NormFloat64(), r.IntN(130)-65))
	}
	got := make([]float64, len(values))
	log1p(got, values)
	for i, v := range values {
		if want := math.Log1p(v); got[i] != want && !(math.Abs(got[i]-want) <= 0x1p-51*math.Abs(want)) && (!math.IsNaN(got[i]) || !math.IsNaN(want)) {
			t.Fatalf("at %v: got %v, want %v", v, got[i], want)
		}
	}
}
