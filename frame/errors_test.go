package frame_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/groupby"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func shop() *frame.DataFrame {
	return frame.New(series.Of("item", []string{"pen", "ink"}), series.Of("price", []float64{1.5, 4}))
}

func second[T any](_ T, err error) error { return err }

func TestMistakesNameTheCallAndTheCause(t *testing.T) {
	df, item, price, ctx := shop(), expr.Col("item"), expr.Col("price"), t.Context()
	var none *frame.DataFrame
	for _, c := range []struct {
		err, is error
		want    string
	}{
		{df.SortValues("prcie").Err(), frame.ErrNoColumn, `frame: SortValues: no such column "prcie" (have item, price)`},
		{df.Filter(expr.Col("x").Gt(1)).Err(), frame.ErrNoColumn, `frame: Filter: no such column "x"`},
		{df.GroupBy("x").Sum().Err(), frame.ErrNoColumn, `frame: GroupBy: no such column "x"`},
		{df.GroupBy("item").Col("x").Sum().Err(), frame.ErrNoColumn, `groupby: Col: no such column "x"`},
		{df.SetIndex("item").Col("item").Err(), frame.ErrNoColumn, `frame: Col: no such column "item" (have price); it is an index level`},
		{df.Filter(item.Gt(2)).Err(), frame.ErrType, `frame: Filter: wrong type: Gt does not take item (string) and 2 (int64)`},
		{df.Filter(price).Err(), frame.ErrType, `frame: Filter: wrong type: a condition must be bool, but price is float64`},
		{df.Assign("x", price.Add("1")).Err(), frame.ErrType, `frame: Assign: wrong type: Add does not take price (float64) and "1" (string)`},
		{df.Assign("x", make(chan int)).Err(), frame.ErrType, `frame: Assign: wrong type: a column cannot hold Go values of type chan int`},
		{df.Assign("x", price.AsType(dtype.Decimal(50, 2))).Err(), frame.ErrType, `frame: Assign: wrong type: decimal(50,2) needs a precision`},
		{df.GroupBy("price").Mean().Err(), frame.ErrType, `groupby: Mean: wrong type: Mean does not take item (string); choose columns`},
		{second(series.Values[int64](ctx, df.Col("price"))), frame.ErrType, `series: Values: column "price": wrong type: float64 cannot be read as Go values of type int64`},
		{frame.FromRows([]string{"a"}, [][]any{{1}, {"x"}}).Err(), frame.ErrType, `frame: FromRows: column "a": wrong type: row 1 holds string after rows of int`},
		{second(frame.ReadCSV(ctx, "absent.csv")), fs.ErrNotExist, `frame: ReadCSV: open absent.csv: `},
		{second(frame.ReadParquet(ctx, "absent.parquet")), fs.ErrNotExist, `frame: ReadParquet: open absent.parquet: `},
		{frame.ScanCSV(ctx, "absent*.csv").Head(1).Err(), fs.ErrNotExist, `frame: ScanCSV: no file matches absent*.csv`},
		{frame.ScanParquet(ctx, "absent.parquet").Err(), fs.ErrNotExist, `frame: ScanParquet: open absent.parquet: `},
		{frame.FromRows([]string{"a", "b"}, [][]any{{1}}).Err(), nil, `frame: FromRows: row 0 has 1 values for 2 columns`},
		{frame.New(series.Of("a", []int{1}), series.Of("b", []int{1, 2})).Err(), nil, `frame: New: column "b" has 2 rows and column "a" has 1`},
		{frame.New(df.Col("item"), df.Col("item")).Err(), nil, `frame: New: two columns are called "item"`},
		{df.Select("item", "item").Err(), nil, `frame: Select: two columns are called "item"`},
		{df.GroupBy("item").Agg(price.Min(), price.Max()).Err(), nil, `groupby: Agg: two columns are called "price"`},
		{df.GroupBy("item").Agg(price).Err(), nil, `groupby: Agg: column "price" is not a key, so it needs an aggregate`},
		{df.Filter(price.Desc().Gt(1)).Err(), nil, `frame: Filter: "price" has Desc or NAFirst`},
		{df.GroupBy("item").Col("item").Count().ResetIndex().Err(), nil, `frame: ResetIndex: the labels cannot become column "item"`},
		{df.SetIndex("item").Assign("x", df.Col("price")).Err(), frame.ErrType, `frame: Assign: wrong type: labels of type int64 cannot match labels of type string`},
		{df.Assign("x", backendtest.On(t, local.Backend{Threads: 1}, df).Col("price")).Err(), nil, `frame: Assign: the frames are on two backends`},
		{df.Rename(map[string]string{"item": "sku"}).Abs().Err(), frame.ErrType, `frame: Abs: wrong type: Abs does not take sku (string)`},
		{df.Assign("x", []bool{true, false}).Assign("y", expr.Col("x").Str().Len()).Err(), frame.ErrType, `frame: Assign: wrong type: Len does not take x (bool)`},
		{df.Assign("x", item.Shift(1)).GroupBy("price").Col("x").Mean().Err(), frame.ErrType, `groupby: Mean: wrong type: Mean does not take x (string)`},
		{df.Assign("x", price.Add(df.Tail(1).Col("item"))).Err(), frame.ErrType, `frame: Assign: wrong type: Add does not take price (float64) and item (string)`},
		{second(df.Tail(1).Col("item").ToDatetime().Compute(ctx)), nil, `frame: Compute: ToDatetime(item): "ink" does not spell`},
		{second(df.Col("item").ToNumeric(ctx)), nil, `frame: ToNumeric: ToNumeric(item): "pen" does not spell`},
		{df.Melt().Err(), frame.ErrType, `frame: Melt: wrong type: no column holds both string and float64, which "price" is`},
		{df.Stack().Err(), frame.ErrType, `frame: Stack: wrong type: no column holds both string and float64, which "price" is`},
		{second(df.Assign("x", df.Take(1, 1).Col("price")).Compute(ctx)), nil, `frame: Compute: column "price": labels that stand twice`},
		{df.SortValues().Err(), nil, `frame: SortValues: name at least one key`},
		{df.Filter(expr.Expr{}).Err(), nil, `frame: Filter: the expression is empty`},
		{groupby.Grouped[*frame.DataFrame, *frame.DataFrame, *frame.Series]{}.Sum().Err(), nil, `the frame is nil`},
		{none.Head(1).Err(), nil, `frame: Head: the frame is nil`},
		{new(frame.DataFrame).WriteCSV(ctx, io.Discard), nil, `frame: WriteCSV: the frame is nil`},
		{second(convert.ToDistributed(ctx, df, nil)), nil, `convert: ToDistributed: the backend is nil`},
	} {
		if c.err == nil || !strings.HasPrefix(c.err.Error(), c.want) || c.is != nil && !errors.Is(c.err, c.is) {
			t.Errorf("got %v\nwant %s..., matching %v", c.err, c.want, c.is)
		}
	}
}

func TestTheFirstMistakeSticks(t *testing.T) {
	df, ctx := shop().Select("nope").SortValues("other").GroupBy("item").Sum().ResetIndex(), t.Context()
	for i, err := range []error{
		df.Err(), second(df.Compute(ctx)), second(df.Len(ctx)), second(df.Explain()), df.WriteCSV(ctx, io.Discard),
		df.Show(ctx), df.PrintSchema(), second(convert.ToLocal(ctx, df)), second(df.Col("a").Mean(ctx)),
		second(series.Values[int](ctx, df.Col("a"))), shop().Assign("a", df.Col("a")).Err(),
	} {
		if want := `frame: Select: no such column "nope" (have item, price)`; err == nil || err.Error() != want {
			t.Errorf("call %d: got %v, want %s", i, err, want)
		}
	}
}

func TestOnlyRowsThatCountCanFail(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "ok,s\nTrue,1\nFalse,oops\nTrue,3\nFalse,\n")
		ok, n := expr.Col("ok"), expr.Col("s").AsType(dtype.Int64)
		backendtest.Equal(t, df.Filter(ok).Assign("s", n), "ok,s\nTrue,1\nTrue,3\n")
		backendtest.Equal(t, df.Assign("s", n).Filter(ok), "ok,s\nTrue,1\nTrue,3\n")
		backendtest.Equal(t, df.Assign("s", n).SortValues("ok").ResetIndex(opt.Drop(true)).Filter(ok), "ok,s\nTrue,1\nTrue,3\n")
		backendtest.Equal(t, df.Filter(ok).Filter(n.Gt(1)), "ok,s\nTrue,3\n")
		backendtest.Equal(t, df.Filter(ok.And(n.Gt(1))), "ok,s\nTrue,3\n")
		backendtest.Equal(t, df.Filter(ok.Not().Or(n.Gt(1))).Select("ok"), "ok\nFalse\nTrue\nFalse\n")
		backendtest.Equal(t, df.Agg(expr.When(ok).Then(n.Add(1)).Otherwise(10).Sum().As("n")), "n\n26\n")
		backendtest.Equal(t, df.Agg(expr.When(ok).Then(nil).Otherwise(10).FillNA(n).Sum().As("n")), "n\n24\n")

		_, err := df.Assign("n", expr.When(ok.Not()).Then(n.Add(1)).Otherwise(0)).Compute(t.Context())
		if want := `AsType(s, int64): "oops" does not spell a value of type int64`; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestIntegerOverflowIsAnErrorOnlyInResults(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		const most, least = int64(math.MaxInt64), int64(math.MinInt64)
		df := backendtest.On(t, b, frame.New(series.Of("v", []int64{most, most, least, least, 7})))
		v := expr.Col("v")
		backendtest.Equal(t, df.Agg(v.Sum(), v.Mean().As("mean")), "v,mean\n5,1.0\n")
		for want, bad := range map[string]*frame.DataFrame{
			"Sum(v): the sum 18446744073709551614 overflows int64": df.Head(2).Agg(v.Sum()),
			"v + 1: 9223372036854775807 with 1 overflows int64":    df.Assign("v", v.Add(1)),
			"v - 1: -9223372036854775808 with 1 overflows int64":   df.Assign("v", v.Sub(1)),
			"with -1 overflows int64":                              df.Assign("v", v.Mul(-1)),
			"v // -1: -9223372036854775808 with -1 overflows":      df.Assign("v", v.FloorDiv(-1)),
			"7 with 23 overflows int64":                            df.Tail(1).Assign("v", v.Pow(23)),
			"Abs(v): -9223372036854775808 overflows":               df.Assign("v", v.Abs()),
			"does not fit uint64":                                  df.Assign("v", v.AsType(dtype.Uint64)),
			"does not fit int32":                                   df.Assign("v", v.AsType(dtype.Int32)),
		} {
			if _, err := bad.Compute(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestACancelledContextStopsEveryBackend(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.On(t, b, shop()).SortValues("item")
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for _, err := range []error{second(df.Compute(ctx)), second(df.Len(ctx)), df.WriteCSV(ctx, io.Discard)} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
	})
}
