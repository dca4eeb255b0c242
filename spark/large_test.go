package spark_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/spark"
	"github.com/quolldf/quoll/sql"
)

func scattered(rows int) *frame.DataFrame {
	random := rand.New(rand.NewPCG(3, 4))
	var keys, values, times []any
	for at := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC); len(keys) < rows; at = at.Add(time.Duration(random.IntN(3)) * time.Hour) {
		keys, values, times = append(keys, random.IntN(5)), append(values, float64(random.IntN(9))), append(times, at)
		if random.IntN(3) == 0 {
			values[len(values)-1] = nil
		}
	}
	return frame.New(series.Of("k", keys), series.Of("v", values), series.Of("at", times))
}

type program func(ctx context.Context, df *frame.DataFrame) *frame.DataFrame

func computing(all ...expr.Expr) program {
	return func(_ context.Context, df *frame.DataFrame) *frame.DataFrame {
		for i, e := range all {
			df = df.Assign(string(rune('A'+i)), e)
		}
		return df
	}
}

func querying(text string) program {
	return func(ctx context.Context, df *frame.DataFrame) *frame.DataFrame {
		return sql.Query(ctx, text, sql.Table("t", df))
	}
}

func chained(chain func(df *frame.DataFrame) *frame.DataFrame) program {
	return func(_ context.Context, df *frame.DataFrame) *frame.DataFrame { return chain(df) }
}

func asText(e expr.Expr) expr.Expr { return e.AsType(dtype.String) }

var (
	v = col("v")
	// orderDependent is work that one partition would make easy.
	orderDependent = []program{
		computing(v.CumSum(), v.CumMin(), v.FFill(), v.BFill(), v.Expanding().Mean(), v.Add(1e6).Expanding().Std().Round(6), v.Interpolate(), v.Sub(v.Mean())),
		computing(v.Shift(1), v.Shift(-6), v.Diff(2), v.Rolling(3, opt.MinPeriods(1)).Sum(), v.Rolling(9, opt.MinPeriods(2), opt.Center(true)).Median(), v.FFill(opt.Limit(1))),
		computing(v.Rank(), v.Rank(opt.Ascending(false), opt.Pct(true)), v.CumSum().Over("k"), expr.CumCount(opt.Ascending(false))),
		chained(func(df *frame.DataFrame) *frame.DataFrame { return df.SetIndex("at").Rolling("3h").Sum() }),
		chained(func(df *frame.DataFrame) *frame.DataFrame {
			return df.SortValues("v").ResetIndex().Filter(col("k").Gt(0)).ILoc(3, -4)
		}),
		chained(func(df *frame.DataFrame) *frame.DataFrame { return df.Filter(v.Gt(2)).Tail(7) }),
		computing(v.Sub(v.Median()), col("at").Quantile(0.3), col("k").Quantile(1), v.Where(v.Lt(0), nil).Median()),
		chained(func(df *frame.DataFrame) *frame.DataFrame { return df.Select("v").Describe() }),
		chained(func(df *frame.DataFrame) *frame.DataFrame { return df.Select("v").Transform(asText).Describe() }),
		chained(func(df *frame.DataFrame) *frame.DataFrame {
			return df.GroupBy("k").Col("v").Sum().ResetIndex().SortValues("v").Repartition(2)
		}),
		chained(func(df *frame.DataFrame) *frame.DataFrame {
			return df.SortBy(v.Desc()).GroupBy("k").With(opt.Sort(false)).Agg(col("at").First(), v.ToList(), v.IdxMax().As("best"))
		}),
		chained(func(df *frame.DataFrame) *frame.DataFrame {
			return df.Merge(df.Head(6), opt.On{"v"}, opt.Outer).DropDuplicates()
		}),
		chained(func(df *frame.DataFrame) *frame.DataFrame { return df.Merge(df.Head(1), opt.On{"k"}, opt.Left) }),
		chained(func(df *frame.DataFrame) *frame.DataFrame {
			return df.MergeAsOf(df.Filter(v.Gt(5)), opt.On{"at"}, opt.Nearest)
		}),
		querying(`SELECT dense_rank() OVER w, ntile(4) OVER w, sum(k) OVER w, count(*) OVER (ORDER BY k DESC RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING)
			FROM t WINDOW w AS (ORDER BY v)`),
		querying(`WITH sums AS (SELECT k, sum(v) AS v FROM t GROUP BY k) SELECT k, v IN (SELECT v + k FROM sums), (SELECT max(v) FROM sums) FROM sums ORDER BY k`),
	}
)

func TestManyRowsGiveTheSameAnswersInBlocks(t *testing.T) {
	session := ownSession(t, backendtest.ForFewRows)
	session.TreatAsLarge(1)
	df := scattered(37)
	remote := backendtest.On(t, session, df)
	backendtest.Cases(t, session, orderDependent, func(t *testing.T, p program) { sameRows(t, p(t.Context(), remote), p(t.Context(), df)) })
}

func TestFewRowsAreLookedUpInOrder(t *testing.T) {
	session := ownSession(t, backendtest.ForFewRows)
	session.TreatAsLarge(10)
	df := scattered(37)
	for _, keys := range [][]any{{3.0, 1.0}, {3.0, nil, 1.0}, {1.0, 3.0, 1.0}, {nil, 1.0, nil}} {
		few := frame.New(series.Of("v", keys), series.Range("n", 0, len(keys)))
		for _, how := range []opt.How{opt.Inner, opt.Left} {
			sameRows(t, backendtest.On(t, session, df).Merge(backendtest.On(t, session, few), opt.On{"v"}, how), df.Merge(few, opt.On{"v"}, how))
		}
	}
}

func TestGroupsAreNumberedInOnePartitionOrMany(t *testing.T) {
	for _, session := range []*spark.Session{ownSession(t), backendtest.Spark(t)} { // only the first joins small partitions
		sums := session.Query(t.Context(), "SELECT id % 5 AS k, -id AS v FROM range(0, 10, 1, 2)").GroupBy("k").Sum().ResetIndex()
		backendtest.Equal(t, sums.SortValues("v").ResetIndex().Tail(3), "index,k,v\n2,2,-9\n1,1,-7\n0,0,-5\n")
	}
}

func TestNoTaskTakesAllRowsOfALargeFrame(t *testing.T) {
	large := backendtest.Spark(t).Query(t.Context(), "SELECT id % 5 AS k, double(id) AS v, TIMESTAMP_NTZ '2024-01-01' AS at FROM range(1000000000)")
	for _, p := range orderDependent[:10] {
		text, err := p(t.Context(), large).Explain()
		must(t, err)
		for line := range strings.Lines(text) {
			if strings.Contains(line, "collect_list(") && !strings.Contains(line, " OVER (") && !strings.Contains(line, "SELECT k_") {
				t.Errorf("%.200s gathers all values", line)
			}
		}
		for _, window := range strings.Split(text, " OVER (")[1:] {
			if !strings.HasPrefix(window, "PARTITION BY ") && !strings.HasPrefix(window, "ORDER BY block_") {
				t.Errorf("OVER (%.60s... has one partition", window)
			}
		}
	}
}

func TestThreeHundredMegabytesMakeTheRoundTrip(t *testing.T) {
	const rows, width = 1_000_000, 290
	session := ownSession(t)
	df := frame.New(series.Range("n", 0, rows)).
		Assign("text", col("n").Mul(7919).AsType(dtype.String).Str().RJust(width)).Assign("half", col("n").Div(2))
	df, err := df.Compute(t.Context())
	must(t, err)
	back, err := convert.ToLocal(t.Context(), backendtest.On(t, session, df))
	must(t, err)
	same := expr.All(col("n").Eq(df.Col("n")), col("text").Eq(df.Col("text")), col("half").Eq(df.Col("half")))
	backendtest.Equal(t, back.Assign("same", same).GroupBy("same").Agg(expr.Size().As("rows")), "same,rows\nTrue,1000000\n")
}

func TestGoFunctionsDescribeWorkOnEachGroup(t *testing.T) {
	df := scattered(30)
	for _, options := range []opt.GroupKeys{true, false} {
		leaders := func(df *frame.DataFrame) *frame.DataFrame {
			out, err := df.Repartition(3).GroupBy("k").With(options).Apply(t.Context(), func(group *frame.DataFrame) (*frame.DataFrame, error) {
				return group.SortValues("v").Head(2).Assign("sum", v.CumSum()), nil
			})
			must(t, err)
			return out
		}
		sameRows(t, leaders(backendtest.On(t, backendtest.Spark(t), df)), leaders(df))
	}
}
