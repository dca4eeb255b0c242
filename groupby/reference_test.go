package groupby_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// row has an x that may be missing, and a y that is not.
type row struct {
	at int
	x  *float64
	y  int64
}

func present(rows []row) (xs []float64) {
	for _, r := range rows {
		if r.x != nil {
			xs = append(xs, *r.x)
		}
	}
	return xs
}

func ys(rows []row) (all []float64) {
	for _, r := range rows {
		all = append(all, float64(r.y))
	}
	return all
}

func quantile(xs []float64, q float64) float64 {
	if slices.Sort(xs); len(xs) == 0 {
		return math.NaN()
	}
	at := q * float64(len(xs)-1)
	below, above := xs[int(at)], xs[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

func counts(xs []float64) map[float64]int {
	all := map[float64]int{}
	for _, x := range xs {
		all[x]++
	}
	return all
}

// centred returns the sum of the products of the distances of some columns from their means.
func centred(columns ...[]float64) (sum float64) {
	products := slices.Repeat([]float64{1}, len(columns[0]))
	for _, values := range columns {
		total := 0.0
		for _, v := range values {
			total += v
		}
		for i, v := range values {
			products[i] *= v - total/float64(len(values))
		}
	}
	for _, p := range products {
		sum += p
	}
	return sum
}

var x, y = expr.Col("x"), expr.Col("y")

var references = []struct {
	expr.Expr
	naive func([]row) float64
}{
	{x.Median(), func(rows []row) float64 { return quantile(present(rows), 0.5) }},
	{x.Quantile(0), func(rows []row) float64 { return quantile(present(rows), 0) }},
	{x.Quantile(0.9999), func(rows []row) float64 { return quantile(present(rows), 0.9999) }},
	{y.Quantile(0.3), func(rows []row) float64 { return quantile(ys(rows), 0.3) }},
	{y.Mod(2).Abs().Quantile(0.5), func(rows []row) float64 {
		odd := ys(rows)
		for i := range odd {
			odd[i] = math.Abs(math.Mod(odd[i], 2))
		}
		return quantile(odd, 0.5)
	}},
	{x.NUnique(), func(rows []row) float64 { return float64(len(counts(present(rows)))) }},
	{x.AsType(dtype.String).NUnique().With(opt.DropNA(false)), func(rows []row) float64 {
		return float64(len(counts(present(rows))) + min(len(rows)-len(present(rows)), 1))
	}},
	{y.NUnique(), func(rows []row) float64 { return float64(len(counts(ys(rows)))) }},
	{expr.Col("text").NUnique(), func(rows []row) float64 { return float64(len(counts(ys(rows)))) }},
	{x.Mode(), func(rows []row) float64 {
		all := counts(present(rows))
		if len(all) == 0 {
			return math.NaN()
		}
		return slices.MaxFunc(slices.Sorted(maps.Keys(all)), func(a, b float64) int { return all[a] - all[b] })
	}},
	{y.Mode(), func(rows []row) float64 {
		all := counts(ys(rows))
		return slices.MaxFunc(slices.Sorted(maps.Keys(all)), func(a, b float64) int { return all[a] - all[b] })
	}},
	{y.IdxMax(), func(rows []row) float64 {
		return float64(slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.y, b.y) }).at)
	}},
	{x.First().With(opt.SkipNA(false)), func(rows []row) float64 { return *cmp.Or(rows[0].x, new(math.NaN())) }},
	{x.Sum().With(opt.MinCount(2)), func(rows []row) (sum float64) {
		if len(present(rows)) < 2 {
			return math.NaN()
		}
		for _, v := range present(rows) {
			sum += v
		}
		return sum
	}},
	{x.Cov(y), func(rows []row) float64 {
		both := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.x == nil })
		return centred(present(both), ys(both)) / max(float64(len(both)-1), 0)
	}},
	{y.Skew(), func(rows []row) float64 {
		all, n := ys(rows), float64(len(rows))
		if n < 3 {
			return math.NaN()
		} else if len(counts(all)) == 1 {
			return 0
		}
		return n / (n - 1) / (n - 2) * centred(all, all, all) / math.Pow(centred(all, all)/(n-1), 1.5)
	}},
}

// keyings turn a group's number into keys that sort as the numbers do.
var keyings = map[string][]expr.Expr{
	"integer": {expr.Col("k")},
	"sparse":  {expr.Col("k").Mul(1 << 33)},
	"two":     {expr.Col("k").FloorDiv(50).Mul(1 << 20).As("high"), expr.Col("k").Mod(50).As("low")},
	"float":   {expr.Col("k").FloorDiv(3).Div(7).As("high"), expr.Col("k").Mod(3).As("low")},
	"text":    {expr.Col("k").Add(1_000_000).AsType(dtype.String)},
}

func TestAggregatesAgreeWithNaiveOnesOnEveryBackend(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for _, groups := range []int{0, 3, 400} {
			compareWithReference(t, b, 250, groups, "integer", "two", "float", "text")
		}
	})
}

func TestAggregatesOfManyRowsAgreeWithNaiveOnes(t *testing.T) {
	for _, c := range []struct {
		batchRows, rows, groups int
		keys                    []string
	}{
		{0, 300_000, 0, []string{"integer"}},
		{0, 300_000, 3, []string{"integer"}},
		{256, 40_000, 300, []string{"sparse", "text"}},
		{64, 30_000, 6000, []string{"sparse", "float"}},
		{0, 70_000, 200_000, []string{"two", "float", "text"}},
	} {
		compareWithReference(t, local.Backend{BatchRows: c.batchRows}, c.rows, c.groups, c.keys...)
	}
}

// compareWithReference aggregates all rows if there are no groups. The last group's key is missing.
func compareWithReference(t *testing.T, b backend.Backend, n, groups int, keys ...string) {
	t.Helper()
	random, byKey, seen := rand.New(rand.NewPCG(uint64(n), uint64(groups))), map[int][]row{}, []int(nil)
	ks, xs, yValues, texts := make([]*int, n), make([]*float64, n), make([]int64, n), make([]string, n)
	for i := range n {
		k := random.IntN(groups + 1)
		if k < groups {
			ks[i] = &k
		}
		if yValues[i] = random.Int64N(int64(n/8)) - 5; random.IntN(5) > 0 {
			xs[i] = new(float64(random.IntN(2*n)-n) / 8)
		}
		if texts[i] = fmt.Sprint("é", yValues[i]); byKey[k] == nil {
			seen = append(seen, k)
		}
		byKey[k] = append(byKey[k], row{i, xs[i], yValues[i]})
	}
	df := backendtest.On(t, b, frame.New(series.Of("k", ks), series.Of("x", xs), series.Of("y", yValues), series.Of("text", texts)))
	var outputs []expr.Expr
	wanted := make([]map[int]float64, len(references))
	for i, r := range references {
		outputs, wanted[i] = append(outputs, r.As(fmt.Sprint(i))), map[int]float64{}
		for k, rows := range byKey {
			wanted[i][k] = r.naive(rows)
		}
	}
	for at, name := range keys {
		order, agg := slices.Sorted(slices.Values(seen)), df.Agg
		if groups > 0 {
			agg = df.GroupByExpr(keyings[name]...).With(opt.DropNA(false), opt.Sort(at%2 == 0)).Agg
		}
		if at%2 == 1 {
			order = seen
		}
		result, err := agg(outputs...).Compute(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for i := range references {
			got, err := series.Values[*float64](t.Context(), result.Col(fmt.Sprint(i)))
			if err != nil || len(got) != len(order) {
				t.Fatalf("%d rows by %d %s keys: %d groups, want %d: %v", n, groups, name, len(got), len(order), err)
			}
			for place, k := range order {
				if g, w := *cmp.Or(got[place], new(math.NaN())), wanted[i][k]; math.IsNaN(g) != math.IsNaN(w) || math.Abs(g-w) > 1e-7*max(math.Abs(w), 1) {
					t.Fatalf("%d rows by %d %s keys: aggregate %d of group %d is %v, want %v", n, groups, name, i, k, g, w)
				}
			}
		}
		compareLists(t, agg, order, byKey)
	}
}

func compareLists(t *testing.T, agg func(...expr.Expr) *frame.DataFrame, order []int, byKey map[int][]row) {
	t.Helper()
	all, err := series.Values[[]*float64](t.Context(), agg(x.ToList()).Col("x"))
	distinct, otherErr := series.Values[[]float64](t.Context(), agg(y.Unique()).Col("y"))
	if err := cmp.Or(err, otherErr); err != nil {
		t.Fatal(err)
	}
	for place, k := range order {
		var (
			xs     []*float64
			firsts []float64
		)
		known := map[int64]bool{}
		for _, r := range byKey[k] {
			if xs = append(xs, r.x); !known[r.y] {
				firsts, known[r.y] = append(firsts, float64(r.y)), true
			}
		}
		if !reflect.DeepEqual(all[place], xs) || !slices.Equal(distinct[place], firsts) {
			t.Fatalf("the lists of group %d differ", k)
		}
	}
}
