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

func TestPowIsThatOfPackageMath(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	corners := []float64{0, 1, -1, 0.5, 1.5, 2, 3, 9, 17, -2.5, 5000, 5e-324, 1e300, math.Inf(1), math.Inf(-1)}
	draw := func() float64 {
		return []float64{corners[r.IntN(len(corners))], r.NormFloat64() * 30, r.Float64() * 3, math.Ldexp(r.Float64(), r.IntN(200)-100)}[r.IntN(4)]
	}
	bases, alone := drawn(1101, draw), make([]float64, 1)
	for _, exponent := range append(corners, 1.7, -0.3) {
		checkPow(t, bases, []float64{exponent})
		checkPow(t, bases, drawn(len(bases), draw))
	}
	if Pow(alone, []float64{9}, []float64{1.5}); alone[0] != 27 {
		t.Errorf("9 to the power of 1.5 is %v", alone[0])
	}
}

func checkPow(t *testing.T, bases, exponents []float64) {
	got, alone := make([]float64, len(bases)), make([]float64, 1)
	Pow(got, bases, exponents)
	for i, base := range bases {
		exponent := exponents[i%len(exponents)]
		Pow(alone, bases[i:i+1], []float64{exponent})
		want, slack := math.Pow(base, exponent), 0.0
		if exponent != math.Floor(exponent) { // package math rounds a logarithm, and then once for each factor
			slack = 0x1p-52 * (3 + math.Abs(exponent) + math.Abs(math.Log(base))) * want
		}
		if (got[i] != alone[0] || got[i] != want && !(math.Abs(got[i]-want) <= slack)) && (!math.IsNaN(got[i]) || !math.IsNaN(want)) {
			t.Fatalf("%v to the power of %v is %v in a vector and %v alone, want %v", base, exponent, got[i], alone[0], want)
		}
	}
}
