package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// pythonDivmod follows the language's definition: the rest has the divisor's sign, and the quotient agrees with it.
func pythonDivmod(a, b float64) (quotient, rest float64) {
	if rest = math.Mod(a, b); b == 0 {
		return a / b, rest
	}
	if quotient = (a - rest) / b; rest == 0 {
		rest = math.Copysign(0, b)
	} else if (rest < 0) != (b < 0) {
		quotient, rest = quotient-1, rest+b
	}
	if quotient == 0 {
		return math.Copysign(0, a/b), rest
	}
	return math.Ceil(quotient - 0.5), rest
}

func TestCombineIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	corners := []float64{0, 1, 0.1, 7.5, 2, 0.25, 5e-324, 0x1p-1023, 0x1p1023, 1e-20, 1e18, math.MaxFloat64, math.Inf(1)}
	draw := func() float64 {
		size := []float64{corners[r.IntN(len(corners))], float64(r.IntN(100)) / 10, math.Ldexp(r.Float64(), r.IntN(60))}[r.IntN(3)]
		return math.Copysign(size, r.NormFloat64())
	}
	for _, n := range slices.Repeat(append(lengths, 2500), 8) {
		for _, sizes := range [][2]int{{n, n}, {1, n}, {n, 1}} {
			x, y, got := drawn(sizes[0], draw), drawn(sizes[1], draw), make([]float64, n)
			for op := range Modulo + 1 {
				if anyNaN := Combine(got, x, y, op); anyNaN != slices.ContainsFunc(got, math.IsNaN) {
					t.Fatalf("operator %d on %v values says %v of NaNs", op, sizes, anyNaN)
				}
				for i, v := range got {
					a, b := x[i%len(x)], y[i%len(y)]
					want := []float64{a + b, a - b, a * b, a / b, 0, 0}[op]
					if op == FloorDivide {
						if want, _ = pythonDivmod(a, b); math.Abs(want) >= 1<<52 { // taking off a half would round
							continue
						}
					} else if op == Modulo {
						_, want = pythonDivmod(a, b)
					}
					if math.Float64bits(v) != math.Float64bits(want) && (!math.IsNaN(v) || !math.IsNaN(want)) {
						t.Fatalf("operator %d on %v and %v gives %v, want %v", op, a, b, v, want)
					}
				}
			}
		}
	}
}

func TestDivisionIsThatOfBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		d := Division{Part(r.IntN(3)), max(r.Int64()>>r.IntN(63), 1), r.Int64N(3) - 1, r.Int64N(100)}
		shift := r.IntN(20)
		values := drawn(r.IntN(100), func() int64 {
			v := int64(r.Uint64()) >> shift
			return []int64{v, v / d.By * d.By}[r.IntN(2)]
		})
		got := slices.Clone(values)
		moderate := d.Of(got, got)
		for i, v := range values {
			v += d.Before
			quotient, rest := new(big.Int).DivMod(big.NewInt(v), big.NewInt(d.By), new(big.Int))
			if want := []int64{quotient.Int64(), rest.Int64(), v - rest.Int64()}[d.Part] + d.After; got[i] != want {
				t.Fatalf("%+v of %d is %d, want %d", d, values[i], got[i], want)
			}
		}
		if moderate == slices.ContainsFunc(values, func(v int64) bool { return v+d.Before >= Moderate || v+d.Before < -Moderate }) {
			t.Fatalf("%+v takes %v for moderate: %v", d, values, moderate)
		}
	}
}
