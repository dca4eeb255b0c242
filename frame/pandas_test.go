package frame_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// twin is a pandas expression and the same in Go.
type twin struct {
	pandas string
	quoll  fmt.Stringer
}

func value(df *frame.DataFrame, e expr.Expr) *frame.Series { return df.Assign("value", e).Col("value") }

func wide(df *frame.DataFrame, columns int) *frame.DataFrame {
	for i := range columns {
		df = df.Assign(fmt.Sprint("c", i), i)
	}
	return df
}

func twins(df, n *frame.DataFrame) []twin {
	shop, item, qty := expr.Col("shop"), expr.Col("item"), expr.Col("qty")
	price, paid, at := expr.Col("price"), expr.Col("paid"), expr.Col("at")
	return []twin{
		{`df`, df},
		{`df[["qty", "shop"]]`, df.Select("qty", "shop")},
		{`df[[]]`, df.Select()},
		{`df.price`, df.Col("price")},
		{`df[df.qty > 2]`, df.Filter(qty.Gt(2))},
		{`df[df.qty > 2.5]`, df.Filter(df.Col("qty").Expr().Gt(2.5))},
		{`df[df.qty > 99]`, df.Filter(qty.Gt(99))},
		{`df.qty[df.qty > 99]`, df.Col("qty").Filter(qty.Gt(99))},
		{`df[df.price != 4]`, df.Filter(price.Ne(4))},
		{`df[~(df.price > 0)]`, df.Filter(price.Gt(0).Not())},
		{`df[(df.shop == "north") & df.paid | df["item"].isna()]`, df.Filter(shop.Eq("north").And(paid).Or(item.IsNA()))},
		{`df[df.shop >= df["item"]]`, df.Filter(shop.Ge(item))},
		{`df[df["at"] >= "2024-03-10"]`, df.Filter(at.Ge("2024-03-10"))},
		{`df[df["at"] < pd.Timestamp(2024, 3, 10, 12)]`, df.Filter(at.Lt(time.Date(2024, 3, 10, 12, 0, 0, 0, time.UTC)))},
		{`df.assign(qty=df.qty * df.price, one=1, tag="x")`, df.Assign("qty", qty.Mul(price)).Assign("one", 1).Assign("tag", "x")},
		{`(df.qty / df.price).rename("value")`, value(df, qty.Div(price))},
		{`(df.qty / 0).rename("value")`, value(df, qty.Div(0))},
		{`(df.qty // 2).rename("value")`, value(df, qty.FloorDiv(2))},
		{`(df.qty % -2).rename("value")`, value(df, qty.Mod(-2))},
		{`(df.qty // df.price).rename("value")`, value(df, qty.FloorDiv(price))},
		{`(df.qty % df.price).rename("value")`, value(df, qty.Mod(price))},
		{`(df.qty ** 3).rename("value")`, value(df, qty.Pow(3))},
		{`(df.price ** 0.5).rename("value")`, value(df, price.Pow(0.5))},
		{`(df.price ** df.qty.abs().mul(0)).rename("value")`, value(df, price.Pow(qty.Abs().Mul(0)))},
		{`(10 - -df.price).rename("value")`, value(df, expr.Lit(10).Sub(price.Neg()))},
		{`(df.qty + df.paid).rename("value")`, value(df, qty.Add(paid))},
		{`(df.paid ^ (df.qty > 2)).rename("value")`, value(df, paid.Xor(qty.Gt(2)))},
		{`(df.shop + "/" + df["item"]).rename("value")`, value(df, shop.Add("/").Add(item))},
		{`(df.price.fillna(df.qty)).rename("value")`, value(df, price.FillNA(qty))},
		{`(df.note.fillna("-")).rename("value")`, value(df, expr.Col("note").FillNA("-"))},
		{`(df.price.fillna(0).astype("int32")).rename("value")`, value(df, price.FillNA(0).AsType(dtype.Int32))},
		{`(df.price.astype(str)).rename("value")`, value(df, price.AsType(dtype.String))},
		{`(df.qty.astype(bool)).rename("value")`, value(df, qty.AsType(dtype.Bool))},
		{`(df.qty.astype(str).astype("float32") * 0.1).rename("value")`, value(df, qty.AsType(dtype.String).AsType(dtype.Float32).Mul(0.1))},
		{`(pd.Series(np.select([df.qty < 0, df.price > 1], ["back", df.shop], "free"))).rename("value")`, value(df, expr.When(qty.Lt(0)).Then("back").When(price.Gt(1)).Then(shop).Otherwise("free"))},
		{`(df.qty.where(df.paid, 0.5)).rename("value")`, value(df, expr.When(paid).Then(qty).Otherwise(0.5))},
		{`df[["at"]] + pd.Timedelta(milliseconds=1500)`, df.Select("at").Assign("at", at.Add(1500*time.Millisecond))},
		{`df[["at"]] - pd.Timestamp("2024-03-10")`, df.Select("at").Assign("at", at.Sub("2024-03-10"))},
		{`((df["at"] - pd.Timestamp("2024-03-10")) / pd.Timedelta(hours=1)).rename("value")`, value(df, at.Sub("2024-03-10").Div(time.Hour))},
		{`df.sort_values("price", kind="stable")`, df.SortValues("price")},
		{`df.sort_values(["shop", "qty"], ascending=[False, True])`, df.SortBy(shop.Desc(), qty)},
		{`df.sort_values(["item", "at"], na_position="first")`, df.SortBy(item.NAFirst(), at.NAFirst())},
		{`df.sort_values("qty", key=abs, ascending=False, kind="stable").head(3)`, df.SortBy(qty.Abs().Desc()).Head(3)},
		{`df.price.sort_values(ascending=False)`, df.Col("price").SortValues(opt.Ascending(false))},
		{`df.head(-5)`, df.Head(-5)},
		{`df.tail(2)`, df.Tail(2)},
		{`df.tail(0)`, df.Tail(0)},
		{`df[df.paid].tail(-1).reset_index()`, df.Filter(paid).Tail(-1).ResetIndex()},
		{`df.tail(3).reset_index(drop=True)`, df.Tail(3).ResetIndex(opt.Drop(true))},
		{`df.head(2).reset_index().reset_index()`, df.Head(2).ResetIndex().ResetIndex()},
		{`df.set_index("qty")`, df.SetIndex("qty")},
		{`df.set_index("at").price`, df.SetIndex("at").Col("price")},
		{`df[df.shop.notna()].set_index(["shop", "qty"]).sort_values(["shop", "price"])`, df.Filter(shop.NotNA()).SetIndex("shop", "qty").SortValues("shop", "price")},
		{`df.set_index(["paid", "item"]).tail(3).reset_index()`, df.SetIndex("paid", "item").Tail(3).ResetIndex()},
		{`df.drop(columns="at").groupby("shop").sum()`, df.Select("shop", "item", "qty", "price", "paid", "note").GroupBy("shop").Sum()},
		{`df.groupby("shop").mean(numeric_only=True)`, df.GroupBy("shop").With(opt.NumericOnly(true)).Mean()},
		{`df.groupby("shop")[["at"]].mean()`, df.GroupBy("shop").Select("at").Mean()},
		{`df.groupby("shop")[["qty", "price"]].std()`, df.GroupBy("shop").Select("qty", "price").Std()},
		{`df.groupby("shop").qty.var()`, df.GroupBy("shop").Col("qty").Var()},
		{`df.groupby("shop").min()`, df.GroupBy("shop").Min()},
		{`df.groupby("shop").max()`, df.GroupBy("shop").Max()},
		{`df.groupby("shop").first()`, df.GroupBy("shop").First()},
		{`df.groupby("shop").last()`, df.GroupBy("shop").Last()},
		{`df.groupby("shop").count()`, df.GroupBy("shop").Count()},
		{`df.groupby(["shop", "item"]).size().rename("size")`, df.GroupBy("shop", "item").Size()},
		{`df.groupby("price", dropna=False).qty.sum()`, df.GroupBy("price").With(opt.DropNA(false)).Col("qty").Sum()},
		{`df.groupby("item", sort=False, dropna=False).qty.sum().reset_index()`, df.GroupBy("item").With(opt.Sort(false), opt.DropNA(false)).Col("qty").Sum().ResetIndex()},
		{`df.set_index("shop").groupby(["paid", "shop"]).agg(total=("qty", "sum"), top=("price", "max"), size=("qty", "size"))`, df.SetIndex("shop").GroupBy("paid", "shop").Agg(qty.Sum().As("total"), price.Max().As("top"), expr.Size())},
		{`df.groupby("shop").qty.agg(np.ptp).to_frame()`, df.GroupBy("shop").Agg(qty.Max().Sub(qty.Min()))},
		{`df[df.qty > 99].groupby("shop")[["qty"]].sum()`, df.Filter(qty.Gt(99)).GroupBy("shop").Select("qty").Sum()},
		{`df["item"].value_counts()`, df.Col("item").ValueCounts()},
		{`df.qty.value_counts().reset_index()`, df.Col("qty").ValueCounts().ResetIndex()},
		{`pd.Series(df.note.unique(), name="note")`, df.Col("note").Unique()},
		{`n`, n},
		{`(n.n * 1000).rename("value")`, value(n, expr.Col("n").Mul(1000))},
		{`(n.n % 7).rename("value")`, value(n, expr.Col("n").Mod(7))},
		{`n.head(60).tail(12)`, n.Head(60).Tail(12)},
		{`n.assign(k=n.n // 40, x=n.n / 8).set_index(["k", "n"])`, n.Assign("k", expr.Col("n").FloorDiv(40)).Assign("x", expr.Col("n").Div(8)).SetIndex("k", "n")},
		{`n.head(2).assign(**{f"c{i}": i for i in range(25)})`, wide(n.Head(2), 25)},
		{`pd.DataFrame({"a": [1e10, 1.5], "b": [1e-7, 1], "c": [1234567.0, 2], "d": [np.inf, -np.inf], "e": [1 / 3, 1e5]})`, frame.New(series.Of("a", []float64{1e10, 1.5}), series.Of("b", []float64{1e-7, 1}), series.Of("c", []float64{1234567, 2}), series.Of("d", []float64{math.Inf(1), math.Inf(-1)}), series.Of("e", []float64{1.0 / 3, 1e5}))},
		{`pd.DataFrame({"名前": ["x" * 60, "a\nb", "日本語"]})`, frame.New(series.Of("名前", []string{strings.Repeat("x", 60), "a\nb", "日本語"}))},
	}
}

func TestPrintedAnswersAreThoseOfPandas(t *testing.T) {
	recorded, err := os.ReadFile("testdata/pandas.txt")
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string]string{}
	for _, section := range strings.Split(strings.TrimSuffix(string(recorded), "\n"), "\n>>> ")[1:] {
		code, answer, _ := strings.Cut(section, "\n")
		answers[code] = strings.ReplaceAll(answer, "dtype: str", "dtype: string")
	}
	numbers := make([]int, 100)
	for i := range numbers {
		numbers[i] = i
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := frame.ScanCSV(t.Context(), "testdata/sales.csv", opt.Types{"at": dtype.Timestamp(dtype.Microsecond, "")}, frame.On(b))
		all := twins(df, backendtest.On(t, b, frame.New(series.Of("n", numbers))))
		if len(all) != len(answers) {
			t.Errorf("%d cases for %d recorded answers", len(all), len(answers))
		}
		for _, c := range all {
			var got fmt.Stringer
			if s, ok := c.quoll.(*frame.Series); ok {
				got, err = convert.ToLocal(t.Context(), s)
			} else {
				got, err = convert.ToLocal(t.Context(), c.quoll.(*frame.DataFrame))
			}
			if err != nil || got.String() != answers[c.pandas] {
				t.Errorf("%s: %v\ngot\n%s\nwant\n%s", c.pandas, err, got, answers[c.pandas])
			}
		}
	})
}
