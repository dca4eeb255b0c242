package main

import (
	"context"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func groupRows(in *input) []*row {
	t := in.t
	byKey := func(name string, e expr.Expr, polars, duckdb, pandas string) *row {
		return lazy(name, func() *frame.DataFrame { return t.GroupBy("k").Agg(e) }, `t.group_by("k").agg(`+polars+`)`, `SELECT k, `+duckdb+` FROM t GROUP BY k`, pandas).anyOrder()
	}
	correlations := `t.select("x", "y", "n").corr()`
	if *nulls > 0 { // that would give NaN, where the others take the rows that each pair has
		correlations = `t.select(pl.concat_list(pl.corr(a, b) for b in "xyn").alias(a) for a in "xyn").explode(list("xyn"))`
	}
	var ninth float64
	quantile := work("quantile", func(ctx context.Context) (_ *frame.DataFrame, err error) {
		ninth, err = t.Col("x").Quantile(ctx, 0.9)
		return nil, err
	}, `t["x"].quantile(0.9, "linear")`, `SELECT quantile_cont(x, 0.9) FROM t`, `t.x.quantile(0.9)`)
	quantile.after = func(context.Context) (*frame.DataFrame, error) {
		return series.Of("x", []float64{ninth}).ToFrame(), nil
	}
	return []*row{
		byKey("group-std", x.Std(), `c.x.std()`, `stddev(x)`, `t.groupby("k").x.std()`),
		byKey("group-median", x.Median(), `c.x.median()`, `median(x)`, `t.groupby("k").x.median()`),
		byKey("group-nunique", col("n").NUnique(), `c.n.n_unique()`, `count(DISTINCT n)`, `t.groupby("k").n.nunique()`),
		lazy("group-mode", func() *frame.DataFrame { return t.Select("k", "n").GroupBy("k").Mode() },
			`t.group_by("k").agg(c.n.mode().min())`,
			`SELECT k, first(n ORDER BY c DESC, n) FROM (SELECT k, n, count(*) AS c FROM t WHERE n NOTNULL GROUP BY ALL) GROUP BY k`, ``).anyOrder(),
		lazy("counts-repeated", func() *frame.DataFrame { return t.Col("city").ValueCounts().ToFrame() },
			`t["city"].drop_nulls().value_counts(sort=True)`, `SELECT * FROM (SELECT city, count(*) AS n FROM t WHERE city NOTNULL GROUP BY city ORDER BY n DESC)`, `t.city.value_counts()`).anyOrder(),
		lazy("counts-unique", func() *frame.DataFrame { return t.Col("code").ValueCounts().ToFrame() },
			`t["code"].drop_nulls().value_counts(sort=True)`, `SELECT * FROM (SELECT code, count(*) AS n FROM t WHERE code NOTNULL GROUP BY code ORDER BY n DESC)`, `t.code.value_counts()`).anyOrder(),
		lazy("nunique-text", func() *frame.DataFrame { return t.Select("code").NUnique().ResetIndex(dropLabels) },
			`t["code"].drop_nulls().n_unique()`, `SELECT count(DISTINCT code) FROM t`, `t.code.nunique()`),
		lazy("drop-duplicates", func() *frame.DataFrame { return t.Select("k", "n", "x").DropDuplicates(opt.Subset{"k", "n"}) },
			`t.select("k", "n", "x").unique(["k", "n"], keep="first", maintain_order=True)`, ``, `t[["k", "n", "x"]].drop_duplicates(["k", "n"])`),
		quantile,
		lazy("corr", func() *frame.DataFrame { return t.Select("x", "y", "n").Corr().ResetIndex(dropLabels) }, correlations, ``, `t[["x", "y", "n"]].corr()`),
	}
}

func shapeRows(in *input) []*row {
	t := in.t
	var labelled *frame.DataFrame
	aligned := lazy("add-aligned", func() *frame.DataFrame { return t.Col("x").Add(labelled.Col("y")).ResetIndex(dropLabels) },
		`t.select("id", "x").join(t.select("shuffled", "y"), left_on="id", right_on="shuffled", how="full", maintain_order="left").select(c.x + c.y)`, ``,
		`s = t.set_index("shuffled").y.rename_axis(None); t.x + s`)
	aligned.before = func(ctx context.Context) (err error) {
		labelled, err = t.Select("shuffled", "y").SetIndex("shuffled").Compute(ctx)
		return err
	}
	var stacked *frame.DataFrame
	unstack := work("unstack", func(ctx context.Context) (*frame.DataFrame, error) {
		return computed(ctx)(stacked.Col("x").Unstack(ctx))
	},
		`cells.pivot("col", index="row", sort_columns=True).sort("row")`, `PIVOT cells ON col IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) USING first(x) ORDER BY row`,
		`s = cells.set_index(["row", "col"]).x; s.unstack()`)
	unstack.before = func(ctx context.Context) (err error) {
		stacked, err = in.cells.SetIndex("row", "col").Compute(ctx)
		return err
	}
	return []*row{
		aligned, unstack,
		lazy("filter", func() *frame.DataFrame { return t.Filter(x.Gt(60).And(col("n").Lt(500))) },
			`t.filter((c.x > 60) & (c.n < 500))`, `SELECT * FROM t WHERE x > 60 AND n < 500`, `t[(t.x > 60) & (t.n < 500)]`),
		lazy("sort-text", func() *frame.DataFrame { return in.plain.SortValues("code") },
			`plain.sort("code", maintain_order=True, nulls_last=True)`, `SELECT * FROM plain ORDER BY code, id`, `plain.sort_values("code", kind="stable")`).slowInPandas(),
		lazy("largest", func() *frame.DataFrame { return t.NLargest(10, "x") }, `t.top_k(10, by="x")`, `SELECT * FROM t ORDER BY x DESC LIMIT 10`, `t.nlargest(10, "x")`).anyOrder(),
		lazy("melt", func() *frame.DataFrame { return t.Melt(opt.IDVars{"id"}, opt.ValueVars{"x", "y"}) },
			`t.unpivot(["x", "y"], index="id")`, `SELECT id, variable, value FROM (SELECT id, x, y FROM t) UNPIVOT INCLUDE NULLS (value FOR variable IN (x, y))`, `t.melt("id", ["x", "y"])`),
		work("pivot-table", func(ctx context.Context) (*frame.DataFrame, error) {
			return computed(ctx)(t.Assign("digit", col("n").Mod(10)).PivotTable(ctx, opt.Index{"k"}, opt.Columns{"digit"}, opt.Values{"y"}))
		}, `t.select("k", "y", digit=c.n % 10).pivot("digit", index="k", aggregate_function="mean", sort_columns=True).sort("k")`,
			`PIVOT (SELECT k, y, n % 10 AS digit FROM t) ON digit IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) USING avg(y) ORDER BY k`, `t.assign(digit=t.n % 10).pivot_table("y", "k", "digit")`),
		lazy("explode", func() *frame.DataFrame {
			return t.Assign("word", col("city").Str().Split(" ")).Select("id", "word").Explode("word")
		}, `t.select("id", c.city.str.split(" ")).explode("city")`, `SELECT id, unnest(split(city, ' ')) FROM t`, `t[["id"]].assign(word=t.city.str.split(" ")).explode("word")`).slowInPandas(),
		lazy("merge-small", func() *frame.DataFrame { return in.plain.Merge(in.sizes, opt.On{"k"}, opt.Left) },
			`plain.join(sizes, on="k", how="left")`, `SELECT * FROM plain LEFT JOIN sizes USING (k)`, `plain.merge(sizes, on="k", how="left")`).anyOrder(),
		lazy("merge-text", func() *frame.DataFrame { return in.plain.Merge(in.owners, opt.On{"code"}) },
			`plain.join(owners, on="code")`, `SELECT * FROM plain JOIN owners USING (code)`, `plain.merge(owners, on="code")`).anyOrder().slowInPandas(),
		lazy("as-of", func() *frame.DataFrame { return t.Select("at", "x").MergeAsOf(in.quotes.Drop("k"), opt.On{"at"}) },
			`t.select("at", "x").join_asof(quotes.drop("k"), on="at")`, `SELECT t."at", x, price FROM t ASOF LEFT JOIN quotes USING ("at")`, `pd.merge_asof(t[["at", "x"]], quotes[["at", "price"]], on="at")`),
		lazy("as-of-by", func() *frame.DataFrame { return t.Select("at", "k").MergeAsOf(in.quotes, opt.On{"at"}, opt.By{"k"}) },
			`t.select("at", "k").join_asof(quotes, on="at", by="k", check_sortedness=False)`, `SELECT t."at", k, price FROM t ASOF LEFT JOIN quotes USING (k, "at")`, `pd.merge_asof(t[["at", "k"]], quotes, on="at", by="k")`),
	}
}

// computed finishes a call that runs to find its columns, and leaves the rest lazy.
func computed(ctx context.Context) func(*frame.DataFrame, error) (*frame.DataFrame, error) {
	return func(df *frame.DataFrame, err error) (*frame.DataFrame, error) {
		if err != nil {
			return nil, err
		}
		return df.Compute(ctx)
	}
}
