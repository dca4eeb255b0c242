package window_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

var seeds = flag.Uint64("seeds", 200, "how many random windows to try")

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomRecords has whole numbers, with missing ones alone and in long runs.
func randomRecords(r *rand.Rand) []record {
	all := make([]record, oneOf(r, 1, 5, 64, 150, 330))
	fill := func(field func(*record) *float64, distinct int) {
		turn, gap := oneOf(r, [2]float64{0, 1}, [2]float64{0.1, 0.7}, [2]float64{0.03, 0.015}), false
		for i := range all {
			if gap && r.Float64() < turn[1] || !gap && r.Float64() < turn[0] {
				gap = !gap
			}
			if *field(&all[i]) = float64(r.IntN(distinct) - distinct/2); gap {
				*field(&all[i]) = missing
			}
		}
	}
	fill(func(r *record) *float64 { return &r.key }, oneOf(r, 1, 3, 40))
	fill(func(r *record) *float64 { return &r.order }, oneOf(r, 4, 60, 1000))
	fill(func(r *record) *float64 { return &r.x }, oneOf(r, 3, 200))
	fill(func(r *record) *float64 { return &r.y }, 9)
	return all
}

func frameOf(all []record) *frame.DataFrame {
	var key, order, x, y []float64
	for _, r := range all {
		key, order, x, y = append(key, r.key), append(order, r.order), append(x, r.x), append(y, r.y)
	}
	return frame.New(series.Of("key", key), series.Of("order", order), series.Of("x", x), series.Of("y", y))
}

func randomOver(r *rand.Rand) over {
	return over{r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(2) == 0}
}

func (o over) key(t dtype.Type) expr.Expr {
	key := expr.Col("order").AsType(t)
	if o.descending {
		key = key.Desc()
	}
	if o.missingFirst {
		key = key.NAFirst()
	}
	return key
}

func (o over) apply(r *rand.Rand, e expr.Expr) expr.Expr {
	if o.ordered {
		e = e.OrderBy(o.key(oneOf(r, dtype.Int64, dtype.Int16, dtype.Float64, dtype.Decimal(9, 0))))
	}
	if o.partitioned {
		e = e.OverExpr(expr.Col("key").AsType(oneOf(r, dtype.Int64, dtype.Float64, dtype.String)))
	}
	return e
}

func randomFrame(r *rand.Rand, ordered bool) (f window.Frame) {
	for i, b := range []*window.Bound{&f.Start, &f.End} {
		offset := int64(2*i-1) * oneOf[int64](r, 0, 0, 1, 2, 7, 90, -1, -5)
		if *b = oneOf(r, window.Bound{}, window.Rows(offset), window.Rows(0)); ordered {
			*b = oneOf(r, *b, *b, window.Bound{Unit: window.ByPeers}, window.Bound{Unit: window.ByDistance, Offset: offset, Float: float64(offset), Open: r.IntN(3) == 0})
		}
	}
	if r.IntN(4) == 0 {
		return window.Frame{Start: window.Rows(-r.Int64N(12)), End: window.Rows(r.Int64N(3))}
	}
	return f
}

// randomCall returns a function and its arguments, whose values are those of x and y in some type.
func randomCall(r *rand.Rand, o over) (window.Func, []ast.Expr) {
	x := ast.Column("x").Cast(oneOf(r, dtype.Float64, dtype.Float64, dtype.Int64, dtype.Int8, dtype.Decimal(9, 2)))
	f := window.Func{Frame: randomFrame(r, o.ordered)}
	switch r.IntN(10) {
	case 0:
		return window.Func{Kind: window.RowNumber + window.Kind(r.IntN(9)), N: oneOf[int64](r, 1, 3, 100)}, nil
	case 1:
		return oneOf(r, window.Shift(oneOf[int64](r, 1, -1, 3, -70)), window.Fill(r.IntN(2) == 0, oneOf[int64](r, 0, 0, 2))), []ast.Expr{x}
	case 2:
		f.Kind, f.N, f.SkipMissing = window.Pick, oneOf[int64](r, 1, -1, 3, -2), r.IntN(2) == 0
		return f, []ast.Expr{oneOf(r, x, x.Cast(dtype.String))}
	case 3:
		return window.Cumulative(oneOf(r, "Sum", "Min", "Max")), []ast.Expr{x}
	case 4:
		if r.IntN(2) == 0 {
			return window.Func{Kind: window.Interpolated}, []ast.Expr{x, ast.Expr(expr.CumCount())}
		}
		return window.Func{Kind: window.Decaying, Aggregate: "Mean", Decay: window.Decay{Alpha: oneOf(r, 0.1, 0.6), Adjust: true}}, []ast.Expr{x}
	}
	f.Aggregate = oneOf(r, "Size", "Count", "Sum", "Sum", "Mean", "Min", "Max", "Var", "Skew", "Cov", "Quantile", "NUnique", "First", "Last", "Mode", "MaxBy")
	f.Frame.MinPeriods = oneOf[int64](r, 0, 0, 1, 3)
	switch f.Aggregate {
	case "Size":
		f.Frame.MinPeriods = 0
		return f, nil
	case "Cov":
		return f, []ast.Expr{x, ast.Column("y")}
	case "MaxBy":
		return f, []ast.Expr{ast.Column("y"), x}
	case "Quantile":
		f.Params = agg.Params{Number: oneOf(r, 0, 0.3, 0.5, 1)}
	}
	return f, []ast.Expr{x}
}

func floatsOf(t *testing.T, s *frame.Series) []float64 {
	t.Helper()
	values, err := series.Values[float64](t.Context(), s.Transform(func(e expr.Expr) expr.Expr { return e.AsType(dtype.Float64).FillNA(math.Inf(1)) }))
	if err != nil {
		t.Error(err)
	}
	return values
}

func TestRandomWindowsAgreeWithTheReference(t *testing.T) {
	type trial struct {
		about string
		input *frame.DataFrame
		calls [2]expr.Expr
		want  [2][]float64
	}
	var trials []trial
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		all, o := randomRecords(r), randomOver(r)
		next := trial{about: fmt.Sprintf("seed %d, %+v", seed, o), input: frameOf(all)}
		for i := range next.calls {
			f, args := randomCall(r, o)
			next.about += ", " + f.String()
			next.calls[i], next.want[i] = o.apply(r, expr.Expr(ast.Window(f, args...))), reference(all, o, f)
		}
		trials = append(trials, next)
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		backendtest.Cases(t, b, trials, func(t *testing.T, trial trial) {
			both, err := backendtest.On(t, b, trial.input).Assign("0", trial.calls[0]).Assign("1", trial.calls[1]).Compute(t.Context())
			if err != nil && backendtest.KnownGap(b, err.Error()) {
				t.Skip(err)
			} else if err != nil {
				t.Fatalf("%s: %v", trial.about, err)
			}
			for i, want := range trial.want {
				for row, got := range floatsOf(t, both.Col(fmt.Sprint(i))) {
					if math.IsNaN(want[row]) != math.IsInf(got, 1) || math.Abs(got-want[row]) > 1e-9*(1+math.Abs(want[row])) {
						t.Errorf("%s: call %d gives %v in row %d of %d, want %v", trial.about, i, got, row, len(want), want[row])
						break
					}
				}
			}
		})
	})
}

func TestTheFirstRowsOfEachPartitionAgreeWithTheReference(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for seed := range *seeds / 2 {
			r := rand.New(rand.NewPCG(seed, 1))
			all, o, k := randomRecords(r), randomOver(r), oneOf(r, 0, 1, 2, 5)
			f := window.Func{Kind: oneOf(r, window.RowNumber, window.RowsLeft, window.Rank, window.AverageRank, window.DenseRank), N: 1}
			o.ordered = true
			var want []float64
			for row, place := range reference(all, o, f) {
				if place <= float64(k) {
					want = append(want, float64(row))
				}
			}
			df := backendtest.On(t, b, frameOf(all)).Assign("row", expr.Position())
			ways := []*frame.DataFrame{df.Filter(o.apply(r, expr.Expr(ast.Window(f))).Le(k))}
			switch groups := df.SortBy(o.key(dtype.Int64)).GroupBy("key").With(opt.DropNA(false)); {
			case f.Kind == window.RowNumber && o.partitioned:
				ways = append(ways, groups.Head(k).SortValues("row"))
			case f.Kind == window.RowsLeft && o.partitioned:
				ways = append(ways, groups.Tail(k).SortValues("row"))
			}
			for _, kept := range ways {
				if got := floatsOf(t, kept.Col("row")); !slices.Equal(got, want) {
					t.Errorf("seed %d, %+v, %s <= %d: got rows %v, want %v", seed, o, f, k, got, want)
				}
			}
		}
	})
}

func TestPlansDropRowsBeforeTheirWindows(t *testing.T) {
	df, x := frameOf(make([]record, 3)), expr.Col("x")
	for _, c := range []struct {
		df    *frame.DataFrame
		steps []string // from the top
	}{
		{df.SortBy(x.Desc()).GroupBy("key").Head(2), []string{"RowNumber(", "Sort by x", "Leads[2]"}},
		{df.SortBy(x).GroupBy("key").Tail(1), []string{"RowsLeft(", "Sort by x", "Contends[1]"}},
		{df.Filter(x.Rank(opt.RankMin).Over("key").Lt(4)), []string{"Rank(", "Contends[3]"}},
		{df.Assign("s", x.CumSum().Over("key")).Filter(expr.Col("s").Gt(0)).Filter(expr.Col("key").Eq(1)), []string{"Filter", "CumSum", "Filter key"}},
	} {
		plan, err := c.df.Explain()
		rest, found := plan, err == nil
		for i := 0; found && i < len(c.steps); i++ {
			_, rest, found = strings.Cut(rest, c.steps[i])
		}
		if !found {
			t.Errorf("want the steps %q, got\n%s%v", c.steps, plan, err)
		}
	}
	if plan, _ := df.Assign("s", x.CumSum()).Filter(x.Gt(0)).Select("y").Explain(); strings.Contains(plan, "Window") {
		t.Errorf("a window that nothing reads is still in\n%s", plan)
	}
}

func TestWindowsOfManyColumnsShareAFewSteps(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "k,v\na,3\nb,\na,1\nb,2\n")
		for i := range 20 {
			df = df.Assign(fmt.Sprint("c", i), expr.Col("v").Mul(1-i%2*2))
		}
		numbers := df.Drop("k")
		backendtest.Equal(t, numbers.Rank().Select("c18", "c19"), "c18,c19\n3.0,1.0\n,\n1.0,3.0\n2.0,2.0\n")
		backendtest.Equal(t, df.GroupBy("k").Rank().Select("c0", "c1", "c19"), "c0,c1,c19\n2.0,1.0,1.0\n,,\n1.0,2.0,2.0\n1.0,1.0,1.0\n")
		for _, wide := range []*frame.DataFrame{numbers.Rank(opt.Pct(true)), numbers.Interpolate().Shift(1)} {
			if plan, err := wide.Explain(); err != nil || strings.Count(plan, "Window") > 3 {
				t.Errorf("got %d window steps and the error %v", strings.Count(plan, "Window"), err)
			}
		}
	})
}

func TestARollingVarianceKeepsItsDigitsFarFromZero(t *testing.T) {
	values := make([]float64, 5000)
	for i := range values {
		values[i] = 1e15 + float64(i%3)
	}
	values[100] = 1e150
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		s := backendtest.On(t, b, frame.New(series.Of("v", values))).Col("v").Rolling(3)
		means := floatsOf(t, s.Mean().Tail(-103))
		for row, variance := range floatsOf(t, s.Var().Tail(-103)) {
			if math.Abs(variance-1) > 1e-14 || means[row] != 1e15+1 {
				t.Fatalf("row %d has the variance %v and the mean %v", row+103, variance, means[row])
			}
		}
	})
}

func TestTheMeanOfEqualValuesIsThatValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		value, size := r.NormFloat64()*math.Pow10(r.IntN(20)-10), 1+r.IntN(300)
		s := series.Of("v", slices.Repeat([]float64{value}, 3*size))
		for _, mean := range slices.Concat(floatsOf(t, s.Rolling(size, opt.MinPeriods(1)).Mean()), floatsOf(t, s.EWM(opt.Span(size)).Mean())) {
			if mean != value {
				t.Fatalf("%d times %v have the mean %v", size, value, mean)
			}
		}
	}
}

func TestFramedSumsOfIntegersAreExact(t *testing.T) {
	pairs := func(f *agg.Func) func(expr.Expr) expr.Expr {
		return func(e expr.Expr) expr.Expr {
			return expr.Expr(ast.Window(window.Framed(f, agg.Params{}, window.Frame{Start: window.Rows(-1), End: window.Rows(0)}), ast.Expr(e)))
		}
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "v\n9223372036854775807\n-9223372036854775806\n-2\n0\n")
		backendtest.Equal(t, df.Transform(pairs(agg.Sum)), "v\n9223372036854775807\n1\n-9223372036854775808\n-2\n")
		if _, err := df.Transform(expr.Expr.Abs).Transform(pairs(agg.Sum)).Compute(t.Context()); err == nil || !strings.Contains(err.Error(), "overflows") {
			t.Errorf("got the error %v, want an overflow", err)
		}
		backendtest.Equal(t, df.Tail(3).Transform(expr.Expr.Abs).Tail(2).Transform(pairs(agg.Prod)), "v\n2\n0\n")
	})
}
