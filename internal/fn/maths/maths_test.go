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
