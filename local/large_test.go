package local_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// rows is enough to leave the cache: for the parallel radix sort, partitioned grouping and tables sent in many batches.
const rows = 420_000

func draw[T any](value func(r *rand.Rand, i int) T) []T {
	r, out := rand.New(rand.NewPCG(7, 8)), make([]T, rows)
	for i := range out {
		out[i] = value(r, i)
	}
	return out
}

func expect[T comparable](t *testing.T, what string, s *frame.Series, want []T) {
	t.Helper()
	if got, err := series.Values[T](t.Context(), s); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s: %d values differ from the %d wanted: %v", what, len(got), len(want), err)
	}
}

// checkKeys compares sorting and grouping by keys with the standard library's.
func checkKeys[T cmp.Ordered](t *testing.T, b backend.Backend, keys []T) {
	numbers := draw(func(_ *rand.Rand, i int) int { return i })
	df := backendtest.On(t, b, frame.New(series.Of("k", keys), series.Of("i", numbers)))

	order := slices.SortedFunc(slices.Values(numbers), func(i, j int) int { return cmp.Or(cmp.Compare(keys[j], keys[i]), i-j) })
	sorted := df.SortBy(expr.Col("k").Desc())
	expect(t, "sort", sorted.Col("i"), order)
	expect(t, "top 100", sorted.Head(100).Col("i"), order[:100])
	expect(t, "top 20000", sorted.Head(20000).Col("i"), order[:20000])

	sums := map[T]int{}
	for i, key := range keys {
		sums[key] += i
	}
	distinct, totals := slices.Sorted(maps.Keys(sums)), []int(nil)
	for _, key := range distinct {
		totals = append(totals, sums[key])
	}
	groups, err := df.GroupBy("k").Sum().ResetIndex().Compute(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "keys", groups.Col("k"), distinct)
	expect(t, "sums", groups.Col("i"), totals)

	var (
		appearing []T
		lasts     []int
	)
	groupOf := map[T]int{}
	for i, key := range keys {
		if _, seen := groupOf[key]; !seen {
			groupOf[key], appearing, lasts = len(lasts), append(appearing, key), append(lasts, 0)
		}
		lasts[groupOf[key]] = i
	}
	if groups, err = df.GroupBy("k").With(opt.Sort(false)).Last().ResetIndex().Compute(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect(t, "keys as they appear", groups.Col("k"), appearing)
	expect(t, "last rows", groups.Col("i"), lasts)
	expect(t, "distinct keys", df.Select("k").NUnique(), []int{len(distinct)})
}

func TestManyRows(t *testing.T) {
	cluster, err := distributed.StartLocal(t.Context(), 3)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cluster.Close() })
	for name, b := range map[string]backend.Backend{"local": local.Backend{BatchRows: 1024, Threads: 3}, "cluster": cluster} {
		t.Run(name+"/spread integers", func(t *testing.T) {
			checkKeys(t, b, draw(func(r *rand.Rand, _ int) int64 { return int64(r.Uint64N(rows) * 0x9E3779B97F4A7C15) }))
		})
		t.Run(name+"/one hot integer", func(t *testing.T) {
			checkKeys(t, b, draw(func(r *rand.Rand, i int) int { return r.IntN(2) * i }))
		})
		t.Run(name+"/floats of all sizes", func(t *testing.T) {
			checkKeys(t, b, draw(func(r *rand.Rand, _ int) float64 { return math.Ldexp(r.NormFloat64(), r.IntN(2)*r.IntN(900)) }))
		})
		t.Run(name+"/repeated text", func(t *testing.T) {
			checkKeys(t, b, draw(func(r *rand.Rand, _ int) string { return fmt.Sprint("id", r.IntN(5000)) }))
		})
		t.Run(name+"/text in short runs", func(t *testing.T) {
			checkKeys(t, b, draw(func(_ *rand.Rand, i int) string { return fmt.Sprint(i * 2 / 3 * 7919 % 270_001) }))
		})
		t.Run(name+"/unique text", func(t *testing.T) {
			checkKeys(t, b, draw(func(r *rand.Rand, _ int) string { return fmt.Sprint("https://example.com/", r.IntN(50*rows)) }))
		})
	}
}

// countdown is a context that is cancelled once it has been asked a number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestWorkCancelledAtAnyPointGivesNoAnswer(t *testing.T) {
	df, k := frame.New(series.Of("k", draw(func(r *rand.Rand, _ int) float64 { return r.Float64() }))), expr.Col("k")
	for name, query := range map[string]*frame.DataFrame{
		"filter": df.Filter(k.Gt(0.5)), "sort": df.SortValues("k"), "top": df.SortValues("k").Head(5), "group": df.GroupBy("k").Size().ToFrame(),
	} {
		whole := &countdown{Context: t.Context()}
		whole.left.Store(math.MaxInt32)
		if _, err := query.Compute(whole); err != nil {
			t.Fatal(err)
		}
		checks := math.MaxInt32 - whole.left.Load()
		if checks < rows/(1<<16) {
			t.Errorf("%s looked at its context only %d times", name, checks)
		}
		for tenth := range int64(9) {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(checks * tenth / 10)
			// How rows fall to goroutines changes the number of checks, so a run may end before the countdown does.
			answer, err := query.Compute(ctx)
			if cancelled := ctx.left.Load() < 0; cancelled != (answer == nil) || cancelled != errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled %d tenths in: %v", name, tenth, err)
			}
		}
	}
}

func TestGroupsOfKeysThatRise(t *testing.T) {
	for _, b := range []local.Backend{{}, {BatchRows: 256, Threads: 3}} {
		checkKeys(t, b, draw(func(_ *rand.Rand, i int) int64 { return int64(i/7*4 - 1000) }))
		checkKeys(t, b, draw(func(_ *rand.Rand, i int) int32 { return int32(i / 7 % 50_000 * 1000) })) // until they start again
	}
}
