package bag_test

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/bag"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/local"
)

type sale struct {
	Shop string `json:"shop"`
	Qty  int    `json:"qty"`
}

type odd struct {
	secret  []*int
	Any     any
	Lookup  map[[2]byte][]byte
	At      time.Time
	Address netip.Addr
}

type live struct{ next func() int }

var calls atomic.Int64

func double(n int) int             { calls.Add(1); return 2 * n }
func isEven(n int) bool            { return n%2 == 0 }
func qty(s sale) int               { return s.Qty }
func shop(s sale) string           { return s.Shop }
func addQty(sum int, s sale) int   { return sum + s.Qty }
func plus(a, b int) int            { return a + b }
func spell(s string, n int) string { return s + strconv.Itoa(n) }
func enliven(n int) live           { calls.Add(1); return live{func() int { return n + 1 }} }
func ask(l live) int               { return l.next() }
func inverse(n int) int            { return 100 / n }
func boxed(s sale) any             { return s }

var functions = distributed.Functions{
	"double": distributed.Func(double), "isEven": distributed.Func(isEven), "qty": distributed.Func(qty), "shop": distributed.Func(shop),
	"addQty": distributed.Func2(addQty), "spell": distributed.Func2(spell), "enliven": distributed.Func(enliven), "ask": distributed.Func(ask),
	"inverse": distributed.Func(inverse), "boxed": distributed.Func(boxed), "fields": distributed.Func(strings.Fields),
	"atoi": distributed.TryFunc(strconv.Atoi), "odd": distributed.Type[odd](),
}

func startCluster(t *testing.T, options ...distributed.ForStartLocal) *distributed.Cluster {
	t.Helper()
	cluster, err := distributed.StartLocal(t.Context(), 3, append(options, functions)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cluster.Close() })
	return cluster
}

func each(t *testing.T, test func(*testing.T, backend.Backend), options ...distributed.ForStartLocal) {
	t.Run("local", func(t *testing.T) { test(t, local.Backend{}) })
	t.Run("little memory", func(t *testing.T) { test(t, local.Backend{BatchRows: 2, Threads: 3, MemoryLimit: 1 << 10}) })
	t.Run("cluster", func(t *testing.T) { test(t, startCluster(t, options...)) })
}

func gives[R any](t *testing.T, r *bag.Result[R], want R) {
	t.Helper()
	if got, err := r.Compute(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %.300v, %v; want %.300v", got, err, want)
	}
}

func fails[R any](t *testing.T, r *bag.Result[R], want string) {
	t.Helper()
	if _, err := r.Compute(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestStepsAndResults(t *testing.T) {
	each(t, func(t *testing.T, on backend.Backend) {
		numbers := bag.FromSliceOn(on, upTo(1000))
		evens := bag.Map(numbers.Filter(isEven), double)
		gives(t, evens.Count(), 500)
		gives(t, evens.Take(3), []int{0, 4, 8})
		gives(t, evens.Take(0), nil)
		gives(t, numbers.Take(math.MaxInt), upTo(1000))
		gives(t, bag.Sum(evens), 499_000)
		gives(t, bag.Mean(evens), 998)
		gives(t, bag.Min(evens), 0)
		gives(t, bag.Max(evens), 1996)
		gives(t, bag.TopK(evens, 2), []int{1996, 1992})
		gives(t, bag.Fold(bag.FromSliceOn(on, upTo(12)), spell, func(a, b string) string { return a + b }), "01234567891011")

		words := bag.FlatMap(bag.FromSliceOn(on, []string{"to be", "", "or not to be be"}), strings.Fields)
		gives(t, bag.Distinct(words), []string{"to", "be", "or", "not"})
		gives(t, bag.Frequencies(words), []bag.Pair[string, int]{{"be", 3}, {"to", 2}, {"or", 1}, {"not", 1}})

		sales := bag.FromSliceOn(on, []sale{{"b", 1}, {"a", 7}, {"b", 7}, {"c", 2}, {"b", 1}})
		gives(t, bag.Pluck[int](sales, "qty").Collect(), []int{1, 7, 7, 2, 1})
		gives(t, bag.TopKBy(sales, 3, qty), []sale{{"a", 7}, {"b", 7}, {"c", 2}})
		gives(t, bag.Distinct(sales), []sale{{"b", 1}, {"a", 7}, {"b", 7}, {"c", 2}})
		gives(t, bag.FoldBy(sales, shop, addQty, plus), []bag.Pair[string, int]{{"b", 9}, {"a", 7}, {"c", 2}})

		maps := bag.FromSliceOn(on, []map[string]any{{"n": int8(1), "s": "x"}, {"n": int8(2)}})
		gives(t, bag.Pluck[int8](maps, "n").Collect(), []int8{1, 2})
		fails(t, bag.Pluck[string](maps, "s").Collect(), `plucking "s": a map lacks that key`)
		fails(t, bag.Pluck[string](maps, "n").Collect(), "a value is int8, not string")
	})
}

func TestEdgesOfNumbers(t *testing.T) {
	each(t, func(t *testing.T, on backend.Backend) {
		none := bag.FromSliceOn[int](on, nil)
		gives(t, none.Count(), 0)
		gives(t, bag.Sum(none), 0)
		fails(t, bag.Min(none), "bag: Min: the bag has no values")
		fails(t, bag.Mean(none), "no values")
		gives(t, bag.Sum(bag.FromSliceOn(on, []int8{100, 100, -100, -120})), -20)
		fails(t, bag.Sum(bag.FromSliceOn(on, []uint8{200, 100})), "300 does not fit uint8")
		gives(t, bag.Mean(bag.FromSliceOn(on, []int64{math.MinInt64, math.MinInt64})), math.MinInt64)
		floats := bag.FromSliceOn(on, []float64{math.NaN(), 1, 2})
		gives(t, bag.Min(floats), 1)
		gives(t, bag.Mean(floats), 1.5)
	})
}

func TestAnyValuePassesBetweenSteps(t *testing.T) {
	each(t, func(t *testing.T, on backend.Backend) {
		gives(t, bag.Map(bag.Map(bag.FromSliceOn(on, upTo(3)), enliven), ask).Collect(), []int{1, 2, 3})
		values := []odd{{}, {
			[]*int{nil, new(0)}, map[string]any{"a": []any{uint16(1), nil, 2.0}}, map[[2]byte][]byte{{1, 2}: {}, {3, 4}: nil},
			time.Unix(5, 6).In(time.FixedZone("here", 90)), netip.MustParseAddr("192.0.2.1"),
		}}
		gives(t, bag.FromSliceOn(on, values).Collect(), values)
	})
}

func TestWhatCannotCrossIsRefusedBeforeAnythingRuns(t *testing.T) {
	type stranger struct{ N int }
	cluster := startCluster(t)
	numbers := bag.FromSliceOn(cluster, upTo(10))
	calls.Store(0)
	fails(t, bag.Map(numbers, enliven).Collect(), "bag_test.live cannot go to another machine, since func() int")
	fails(t, bag.FromSliceOn(cluster, []chan int{nil}).Count(), "chan int has no meaning there")
	fails(t, bag.FromSliceOn(cluster, []any{sale{}}).Count(), "an any that holds a bag_test.sale")
	fails(t, bag.Distinct(bag.FromSliceOn(cluster, []*int{nil})), "would equal no other")
	fails(t, bag.FromSliceOn(cluster, []stranger{{1}}).Count(), "add distributed.Type[bag_test.stranger]()")
	err := bag.Compute(t.Context(), bag.Map(numbers, double).Count(), bag.Map(bag.FromSliceOn(cluster, upTo(3)), strconv.Itoa).Count())
	if err == nil || !strings.Contains(err.Error(), "strconv.Itoa: a Go function runs only on the local backend") || calls.Load() != 0 {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
	// Only running shows what a function puts in an any.
	fails(t, bag.Map(bag.FromSliceOn(cluster, []sale{{}}), boxed).Collect(), "an any that holds a bag_test.sale")
}

func TestErrorsCountOnlyWhereTheyAreReached(t *testing.T) {
	each(t, func(t *testing.T, on backend.Backend) {
		numbers := bag.TryMap(bag.FromSliceOn(on, append([]string{"4", "5", "0", "x"}, make([]string, 600)...)), strconv.Atoi)
		gives(t, numbers.Filter(isEven).Take(2), []int{4, 0})
		fails(t, numbers.Count(), `parsing "x"`)
		gives(t, bag.Map(numbers, inverse).Take(2), []int{25, 20})
		fails(t, bag.Map(numbers, inverse).Take(3), "the function panicked: runtime error: integer divide by zero")
	})
}

func TestMistakes(t *testing.T) {
	sales := bag.FromSlice([]sale{{"a", 1}})
	fails(t, bag.Pluck[int](sales, "qyt").Count(), `bag: Pluck: bag_test.sale has no exported field "qyt" (have Shop, Qty)`)
	fails(t, bag.Pluck[int](sales, "Shop").Count(), "is string, not int")
	fails(t, bag.Pluck[int](bag.FromSlice([]*sale{nil}), "Qty").Count(), "an element is nil")
	fails(t, sales.Filter(nil).Count(), "bag: Filter: the function is nil")
	fails(t, bag.FoldBy(sales, shop, nil, plus), "the function is nil")
	fails(t, bag.Fold(sales, addQty, nil), "the function is nil")
	fails(t, sales.Take(-1), "cannot be negative")
	fails(t, bag.TopKBy(sales, -1, qty), "cannot be negative")
	fails(t, bag.Bag[int]{}.Filter(isEven).Count(), "not made by a constructor")
	fails(t, bag.FromFrame[sale](nil).Count(), "the frame is nil")
	fails(t, bag.FromSlice(upTo(1)).ToFrame(), "int is not a struct")
	fails(t, bag.Distinct(bag.FromSlice([]any{[]int{1}})), "unhashable")
	fails(t, (*bag.Result[int])(nil), "a result is nil")
	if _, err := bag.TryMap(bag.FromSlice([]string{"x"}), strconv.Atoi).Count().Compute(t.Context()); !errors.Is(err, strconv.ErrSyntax) {
		t.Error(err)
	}
}

func TestTheContextEndsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls.Store(0)
	_, err := bag.Map(bag.FromSlice(upTo(100_000)), func(n int) int { cancel(); return double(n) }).Count().Compute(ctx)
	if !errors.Is(err, context.Canceled) || calls.Load() > 1000 {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func TestFrames(t *testing.T) {
	each(t, func(t *testing.T, on backend.Backend) {
		df := backendtest.CSV(t, on, "shop,qty\n"+strings.Repeat("a,1\nb,2\nc,3\n", 1000)).Filter(expr.Col("qty").Gt(1))
		sales := bag.FromFrame[sale](df)
		gives(t, bag.FoldBy(sales, shop, addQty, plus), []bag.Pair[string, int]{{"b", 2000}, {"c", 3000}})
		gives(t, bag.FromFrame[map[string]any](df).Take(1), []map[string]any{{"shop": "b", "qty": int64(2)}})
		if all, err := sales.Take(5000).Compute(t.Context()); len(all) != 2000 {
			t.Errorf("took %d: %v", len(all), err)
		}
		back, err := sales.ToFrame().Compute(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		backendtest.Equal(t, back.GroupBy("Shop").Sum(), "Shop,Qty\nb,2000\nc,3000\n")
	})
}
