package frame_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func everyKind() *frame.DataFrame {
	day := time.Date(2024, 3, 9, 0, 0, 0, 0, time.UTC)
	return frame.New(
		series.Of("n", []int64{3, math.MinInt64, 3}), series.Of("x", []float64{1.5, math.NaN(), math.Inf(1)}), series.Of("s", []any{"a b", nil, "é"}),
		series.Of("t", []time.Time{day, day.Add(time.Hour), day.AddDate(0, 0, 2)}), series.Of("l", [][]int{{1, 2}, nil, {}}),
		series.Of("c", []string{"a", "b", "a"}).AsType(dtype.Category("a", "b")), series.Of("none", []any{nil, nil, nil}),
	)
}

// oddValues are tried for each parameter that can take them. The first that suits stands in while another parameter varies.
func oddValues(ctx context.Context) []any {
	df := everyKind()
	return []any{
		ctx, io.Discard, 1, 0, -1, math.MaxInt, math.MinInt, 0.5, -1.0, math.NaN(), math.Inf(1), "n", "", "D", "0D", "999999999999999999h", "(", "\xff",
		expr.Col("n"), expr.Expr{}, expr.Lit(nil), df, df.Select("typo"), df.Head(0), df.Select(), new(frame.DataFrame), (*frame.DataFrame)(nil),
		df.Col("n"), df.Col("typo"), df.Col("l"), (*frame.Series)(nil), expr.Expr.Sum, dtype.Int8, dtype.Decimal(-1, 99), time.Duration(math.MinInt64),
		[]int{}, []any{nil}, []string{"n", "n"}, []float64{math.NaN()}, map[string]any{"n": nil}, map[string]string{"n": "x"}, struct{}{}, make(chan int),
		opt.Span(2), opt.Span(math.NaN()), opt.N(-1), opt.N(math.MaxInt), opt.Limit(math.MaxInt), opt.Limit(math.MinInt), opt.Step(math.MinInt), opt.Step(0),
		opt.MinPeriods(math.MaxInt), opt.MinPeriods(-1), opt.MinCount(math.MinInt), opt.DDOF(math.MaxInt), opt.Thresh(math.MinInt), opt.Frac(math.NaN()),
		opt.Precision(math.MaxInt), opt.Precision(math.MinInt), opt.Percentiles{}, opt.FillValue(nil), opt.FillValue(make(chan int)), opt.FillChar(-1),
		opt.Level{}, opt.Level{"typo"}, opt.On{}, opt.On{"t"}, opt.Subset{}, opt.Names{}, opt.Columns{}, opt.Columns{"s"}, opt.Prefix{}, opt.Along{},
		opt.Labels{}, opt.IDVars{"typo"}, opt.AlongColumns, opt.Axis(99), opt.Keep(99), opt.How(99), opt.Direction(99), opt.Closed(99), opt.Errors(99),
		opt.DType{}, opt.Center(true), opt.Regex(true), opt.Origin("x"), opt.Offset("x"), opt.Unit("x"), opt.Format("%"), opt.Margins(true),
	}
}

// argumentLists returns the lists in which one parameter after another takes each value, and its zero value.
func argumentLists(f reflect.Type, values []any) (lists [][]reflect.Value) {
	choices := make([][]reflect.Value, f.NumIn())
	var usual []reflect.Value
	for i := range choices {
		t, optional := f.In(i), f.IsVariadic() && i == f.NumIn()-1
		if optional {
			t = t.Elem()
		}
		for _, v := range values {
			if reflect.TypeOf(v).AssignableTo(t) && (t != reflect.TypeFor[any]() || !isSetting(v)) {
				choices[i] = append(choices[i], reflect.ValueOf(v))
			}
		}
		if t != reflect.TypeFor[context.Context]() {
			choices[i] = append(choices[i], reflect.Zero(t))
		}
		if !optional {
			usual = append(usual, choices[i][0])
		}
	}
	lists = append(lists, usual)
	for i, all := range choices {
		for _, v := range all {
			lists = append(lists, slices.Concat(usual[:i], []reflect.Value{v}, usual[min(i+1, len(usual)):]))
		}
	}
	return lists
}

func isSetting(v any) bool {
	_, isContext := v.(context.Context)
	return isContext || v == io.Discard || strings.HasSuffix(reflect.TypeOf(v).PkgPath(), "/opt")
}

type prober struct {
	*testing.T
	rows   *frame.DataFrame // for expressions
	values []any
	seen   map[string]bool
}

var (
	// printsOrWrites matches the methods that would fill the test's output or folder.
	printsOrWrites = regexp.MustCompile(`^(Write|Show|Print|Info)`)
	ownPackage     = regexp.MustCompile(`/(expr|groupby|frame)$`)
	helperColumn   = regexp.MustCompile(`(^|[ (])#[a-z]`)
)

// probe calls every method of receiver, and runs what comes back.
func (p prober) probe(path string, receiver reflect.Value) {
	for method, f := range receiver.Methods() {
		if printsOrWrites.MatchString(method.Name) {
			continue
		}
		for i, args := range argumentLists(f.Type(), p.values) {
			p.call(path+"."+method.Name, f, args, i == 0)
		}
	}
}

func (p prober) call(path string, f reflect.Value, args []reflect.Value, usual bool) {
	defer func() {
		if cause := recover(); cause != nil && !p.seen[path] {
			p.seen[path] = true
			p.Errorf("%s%.60v panics: %v\n%s", path, args, cause, debug.Stack())
		}
	}()
	for _, result := range f.Call(args) {
		var err error
		switch r := result.Interface().(type) {
		case error:
			err = r
		case *frame.DataFrame:
			_, err = r.Compute(p.Context())
		case *frame.Series:
			if names := r.ToFrame().Columns(); r.Err() == nil && len(names) != 1 {
				p.Errorf("%s%.60v gives a Series with the columns %q", path, args, names)
			}
			_, err = r.Compute(p.Context())
		case expr.Expr:
			_, err = p.rows.Assign("out", r).Compute(p.Context())
		default:
			// An accessor or view has methods of its own. The first that a path leads to gets them all.
			if t := result.Type(); ownPackage.MatchString(t.PkgPath()) && strings.Count(path, ".") < 3 {
				p.view(path, result, usual)
			}
		}
		if err != nil && (helperColumn.MatchString(err.Error()) || strings.Contains(err.Error(), "runtime error")) && !p.seen[path] {
			p.seen[path] = true
			p.Errorf("%s%.60v shows internals: %v", path, args, err)
		}
	}
}

func (p prober) view(path string, view reflect.Value, usual bool) {
	receiver, _, _ := strings.Cut(path, ".")
	if key := fmt.Sprint(receiver, view.Type()); usual && !p.seen[key] {
		p.seen[key] = true
		p.probe(path, view)
	} else if mean := view.MethodByName("Mean"); mean.IsValid() {
		p.call(path+".Mean", mean, nil, false)
	}
}

func TestNoArgumentMakesAMethodPanicOrShowInternals(t *testing.T) {
	df := everyKind()
	numbers := df.SetIndex("t").Select("n", "x")
	receivers := map[string]any{
		"frame": df, "numbers": numbers, "levels": df.SetIndex("s", "c").Select("n", "x"), "noRows": numbers.Head(0), "noColumns": df.Select(),
		"mistake": df.Select("typo"), "nil": (*frame.DataFrame)(nil), "nilSeries": (*frame.Series)(nil), "mistakenSeries": df.Col("typo"), "noExpr": expr.Expr{},
		"groups": df.GroupBy("s"), "numberGroups": df.SetIndex("t").GroupBy("c").Col("x"), "noGroups": frame.Groups{}, "mistakenGroups": df.GroupBy("typo"),
		"bins": numbers.Resample("D"), "rolling": numbers.Rolling(2), "groupRolling": numbers.GroupBy("n").Rolling("2D"),
	}
	for name, s := range df.Items() {
		receivers["series_"+name], receivers["expr_"+name] = s, expr.Col(name)
	}
	p := prober{t, df, oddValues(t.Context()), map[string]bool{}}
	for name, receiver := range receivers {
		p.probe(name, reflect.ValueOf(receiver))
	}
}

func TestNoArgumentMakesAFunctionPanicOrShowInternals(t *testing.T) {
	type row struct{ N *int }
	p := prober{t, everyKind(), oddValues(t.Context()), map[string]bool{}}
	p.values = append(p.values, []*frame.DataFrame{p.rows, p.rows.Select()}, []*frame.DataFrame{nil}, []*frame.Series{nil}, [][]any{nil},
		"2024-01-01", opt.Periods(math.MaxInt), opt.Freq("ns"), opt.TZ("x"), opt.Keys{nil, nil}, opt.Normalize(true))
	for _, f := range []any{
		expr.All, expr.Any, expr.Coalesce, expr.RowCount, expr.RowSum, expr.RowProd, expr.RowMin, expr.RowMean, expr.RowStd, expr.RowMedian,
		expr.Apply[int, int], expr.TryApply[int, int], expr.Apply2[int, int, int], expr.ApplyRows[row, int], expr.Aggregate[int, int],
		expr.Level, expr.Lit, expr.Grouper, expr.ListOf, expr.StructOf, expr.ToDatetimeOf, expr.Timestamp, expr.Timedelta, expr.When, expr.CumCount,
		frame.Concat, frame.ConcatSeries, frame.DateRange, frame.PeriodRange, frame.New, frame.FromRows, frame.Crosstab,
		series.Item[any], series.Map[int, int], series.Range, series.FromMap[string, any], series.ToMap[any, any], series.Reduce[any], series.Sum[int],
		series.IdxMax[any], series.Of[any], series.Values[any], series.ValuesAndValid[string], convert.ToLocal[*frame.Series], convert.ToArrow,
		convert.FromMaps[any], convert.ToMaps, convert.ToColumns[any], convert.ToMatrix[float64], convert.ToLabelled[any, row], convert.ToStructs[row],
	} {
		f := reflect.ValueOf(f)
		for i, args := range argumentLists(f.Type(), p.values) {
			p.call(path.Base(runtime.FuncForPC(f.Pointer()).Name()), f, args, i == 0)
		}
	}
}
