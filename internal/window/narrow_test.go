package window

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// longRows has a few long partitions of whole floats, whose sums are exact in any order. NaN stands for a missing value.
func longRows(r *rand.Rand) (keys []int64, values []float64, in Input) {
	n, partitions, gaps := 1+r.IntN(2500), 1+r.IntN(3), []float64{0, 0.001, 0.1, 0.99}[r.IntN(4)]
	keys, values = make([]int64, n), make([]float64, n)
	for i := range n {
		if keys[i], values[i] = int64(r.IntN(partitions)), float64(r.IntN(2000)-1000); r.Float64() < gaps {
			values[i] = []float64{math.NaN(), math.NaN(), math.NaN(), math.Inf(1)}[r.IntN(4)]
		}
	}
	x := column.Of(dtype.Float64, slices.Clone(values), nil)
	vec.DropNaN(nil, &x)
	schema := dtype.NewSchema(dtype.Field{Name: "k", Type: dtype.Int64}, dtype.Field{Name: "x", Type: dtype.Float64})
	in = Input{Table: &column.Table{Schema: schema, Columns: []column.Column{column.Of(dtype.Int64, keys, nil), x}, Len: n}, BatchRows: []int{1, 100, 4096}[r.IntN(3)]}
	if partitions > 1 {
		in.Partition = []int{0}
	}
	return keys, values, in
}

// checkLong compares f with what want makes of each partition's values and a place among them.
func checkLong(t *testing.T, r *rand.Rand, f Func, want func(values []float64, at int) float64) {
	t.Helper()
	keys, values, in := longRows(r)
	got, err := Run(t.Context(), in, []Call{{Func: f, Args: []string{"x"}, Result: dtype.Field{Type: dtype.Float64}}})
	if err == nil {
		err = got[0].Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	partitions, seen := map[int64][]float64{}, map[int64]int{}
	for row, key := range keys {
		partitions[key] = append(partitions[key], values[row])
	}
	for row, key := range keys {
		v, want := column.Values[float64](&got[0])[row], want(partitions[key], seen[key])
		if seen[key]++; got[0].Has(row) == math.IsNaN(want) || got[0].Has(row) && v != want {
			t.Fatalf("%s: row %d of %d is %v (present: %v), want %v", f, row, len(keys), v, got[0].Has(row), want)
		}
	}
}

func TestMovingFloatsOfLongPartitions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 120 {
		before, after := r.IntN([]int{4, 40, 600}[r.IntN(3)]), r.IntN(6)-2
		f := Func{Aggregate: []string{"Sum", "Mean", "Min", "Max"}[r.IntN(4)], FiniteOnly: r.IntN(2) == 0}
		f.Frame = Frame{Start: Rows(int64(-before)), End: Rows(int64(after)), MinPeriods: int64(r.IntN(2) * r.IntN(before+2))}
		checkLong(t, r, f, func(values []float64, at int) float64 {
			n, sum, least, greatest := 0, 0.0, math.Inf(1), math.Inf(-1)
			for i := max(at-before, 0); i <= min(at+after, len(values)-1); i++ {
				if v := values[i]; !math.IsNaN(v) && (!f.FiniteOnly || !math.IsInf(v, 0)) {
					n, sum, least, greatest = n+1, sum+v, min(least, v), max(greatest, v)
				}
			}
			switch {
			case int64(n) < f.Frame.MinPeriods || n == 0 && f.Aggregate != "Sum":
				return math.NaN()
			case f.Aggregate == "Sum":
				return sum
			case f.Aggregate == "Mean":
				return sum / float64(n)
			case f.Aggregate == "Min":
				return least
			}
			return greatest
		})
	}
}

func TestFillsOfLongPartitions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 100 {
		step := 2*(i%2) - 1
		checkLong(t, r, Fill(step > 0, 0), func(values []float64, at int) float64 {
			for math.IsNaN(values[at]) && uint(at+step) < uint(len(values)) {
				at += step
			}
			return values[at]
		})
	}
}

func TestMovingSumsOfIntegersAreExactWhateverTheirSize(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for size := range 54 {
		values, width := make([]int64, 700), 1+r.IntN(500)
		for i := range values {
			values[i] = r.Int64N(1 << size)
		}
		x := column.Of(dtype.Int64, values, nil)
		x.Bounds = vec.Measure(&x)
		sum := Call{Func: Func{Aggregate: "Sum", Frame: Frame{Start: Rows(int64(1 - width)), End: Rows(0)}}, Args: []string{""}, Result: dtype.Field{Type: dtype.Int64}}
		got, err := Run(t.Context(), Input{Table: tableOf(x), BatchRows: 1000}, []Call{sum})
		if err != nil {
			t.Fatal(err)
		}
		for i, want := 0, int64(0); i < len(values); i++ {
			if want += values[i]; i >= width {
				want -= values[i-width]
			}
			if v := column.Values[int64](&got[0])[i]; v != want {
				t.Fatalf("row %d of width %d is %d, want %d", i, width, v, want)
			}
		}
	}
}
