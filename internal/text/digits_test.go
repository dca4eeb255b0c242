package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAppendIntAgreesWithStrconv(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for n := int64(1); n < math.MaxInt64/10; n *= 10 {
		values = append(values, n-1, n, -n)
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		values = append(values, int64(r.Uint64())>>r.IntN(64))
	}
	for _, n := range values {
		if got := string(AppendInt([]byte("x"), n)); got != "x"+strconv.FormatInt(n, 10) {
			t.Fatalf("%d gave %s", n, got)
		}
	}
}

func TestAppendFloat64AgreesWithAppendFloat(t *testing.T) {
	values := []float64{0, math.Inf(1), math.NaN()}
	for e := -20; e < 60; e++ {
		values = append(values, math.Ldexp(1, e), math.Pow10(e))
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range 40_000 {
		values = append(values, math.Ldexp(1+r.Float64(), r.IntN(72)-16),
			float64(r.Int64()>>r.IntN(64))/math.Pow10(r.IntN(20)), math.Ldexp(float64(r.Int64()>>r.IntN(64)), -r.IntN(64)))
	}
	for _, near := range values {
		for _, f := range []float64{near, -math.Nextafter(near, 0), math.Nextafter(near, math.MaxFloat64)} {
			if got, want := AppendFloat64([]byte("x"), f), AppendFloat([]byte("x"), f, 64); string(got) != string(want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}
