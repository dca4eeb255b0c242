package frame_test

import (
	"math"
	"slices"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func drawn(t *testing.T, df *frame.DataFrame, options ...opt.ForSample) []int {
	t.Helper()
	values, err := series.Values[int](t.Context(), df.Sample(options...).Col("n"))
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func TestOneSeedDrawsTheSameRowsOnEveryBackend(t *testing.T) {
	want := drawn(t, series.Range("n", 0, 300).ToFrame(), opt.Frac(0.1), opt.Seed(7))
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.On(t, b, series.Range("n", -50, 300).ToFrame()).Filter(expr.Col("n").Ge(0))
		if got := drawn(t, df, opt.Frac(0.1), opt.Seed(7)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestEveryOrderOfASampleIsAsLikely(t *testing.T) {
	const draws, orders = 3000, 6
	df, seen := series.Range("n", 0, 3).ToFrame(), map[[3]int]float64{}
	for seed := range opt.Seed(draws) {
		seen[[3]int(drawn(t, df, opt.N(3), seed))]++
	}
	for order, count := range seen {
		if deviation := math.Sqrt(draws * (orders - 1.0) / orders / orders); len(seen) != orders || math.Abs(count-draws/orders) > 4*deviation {
			t.Errorf("%v came %v times of %d, among %d orders", order, count, draws, len(seen))
		}
	}
}
