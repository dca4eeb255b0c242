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
			for op := range Greatest + 1 {
				if anyNaN := Combine(got, x, y, op); anyNaN != slices.ContainsFunc(got, math.IsNaN) {
					t.Fatalf("operator %d on %v values says %v of NaNs", op, sizes, anyNaN)
				}
				for i, v := range got {
					a, b := x[i%len(x)], y[i%len(y)]
					want := []float64{a + b, a - b, a * b, a / b, 0, 0, min(a, b), max(a, b)}[op]
					switch {
					case op == FloorDivide:
						if want, _ = pythonDivmod(a, b); math.Abs(want) >= 1<<52 { // taking off a half would round
							continue
						}
					case op >= Least && a == b: // either zero will do
						continue
					case op == Modulo:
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

func TestCombineIntegersIsRightOrSaysSo(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		n, op, shift := 1+r.IntN(12), Operator(r.IntN(3)), []int{0, 1, 31, 32, 50}[r.IntN(5)]
		draw := func() int64 { return int64(r.Uint64()) >> shift }
		x, y, got := drawn(n, draw), drawn([]int{1, n}[r.IntN(2)], draw), make([]int64, n)
		right, want := CombineIntegers(got, x, y, op), true
		for i, a := range x {
			b, exact := y[i%len(y)], new(big.Int)
			[]func(_, _ *big.Int) *big.Int{exact.Add, exact.Sub, exact.Mul}[op](big.NewInt(a), big.NewInt(b))
			want = want && exact.IsInt64() && (op != Multiply || a == int64(int32(a)) && b == int64(int32(b)))
			if right && got[i] != exact.Int64() {
				t.Fatalf("operator %d on %d and %d gives %d", op, a, b, got[i])
			}
		}
		if right != want {
			t.Fatalf("operator %d on %v and %v is sure: %v", op, x, y, right)
		}
	}
}

func TestProductsAndMask(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	whole := func() float64 { return float64(1 + r.IntN(1000)) } // which keeps the sums exact
	for _, n := range lengths {
		x, y, want := drawn(n, whole), drawn(n, whole), 0.0
		for i := range n {
			want += (x[i] - 3) * (y[i] - 5)
		}
		if got := Products(x, y, 3, 5); got != want {
			t.Errorf("%d products add up to %v, want %v", n, got, want)
		}
		values, keep := slices.Repeat([]uint64{1}, n), bitsWhere(n, func(int) bool { return r.IntN(9) > 0 })
		if Mask(values, keep); !slices.Equal(bitsWhere(n, func(i int) bool { return values[i] == 1 }), keep) {
			t.Errorf("of %d values, %v are left", n, values)
		}
	}
}
