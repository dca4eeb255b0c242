package distributed

import (
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func TestGoFunctionsAreCheckedBeforeAnythingRuns(t *testing.T) {
	key, n := NewKey(), expr.Col("n")
	w := closing(t, must(StartWorker(t.Context(), key, anyPort, Functions{"triple": Func(strings.ToUpper), "inverse": Func(inverse)})))
	scaled := func(by int) func(int) int { return func(n int) int { return n * by } }
	double := scaled(2)
	c := closing(t, must(Connect(t.Context(), w.Addr(), key, testFunctions, Functions{"double": Func(double)})))
	df := numbers(t, c, 10)
	for cause, e := range map[string]expr.Expr{
		"distributed.Functions":                       expr.Apply(n, scaled(3)),
		`lacks the function "double"`:                 expr.Apply(n, double),
		`"triple" as func(string) string, and the ca`: expr.Apply(n, triple),
	} {
		_, err := df.SortValues("n").Tail(5).Assign("n", e).Compute(t.Context())
		if expectError(t, err, nil, cause); w.Status().DoneTasks > 0 {
			t.Error("a task has run")
		}
	}
	_, err := df.Assign("n", expr.Apply(n, inverse)).Compute(t.Context())
	expectError(t, err, nil, "worker "+w.Addr(), "divide by zero", "distributed.inverse(")
	expectSum(t, df, 45)
	_, err = StartLocal(t.Context(), 1, Functions{"none": Func[int, int](nil)})
	expectError(t, err, nil, `"none": the function is nil`)
}

func TestNoWorkerTakesAHotKeyOrAWholeColumnAlone(t *testing.T) {
	rows := orders(1, 6000).Assign("hot", expr.When(expr.Col("v").Lt(900)).Then(0).Otherwise(expr.Col("v"))).Assign("id", expr.Position())
	v, id := expr.Col("v"), expr.Col("id")
	lookup := func(df *frame.DataFrame) *frame.DataFrame { return df.Assign("hot", id) }
	for name, chain := range map[string]func(*frame.DataFrame) *frame.DataFrame{
		"sort":      func(df *frame.DataFrame) *frame.DataFrame { return df.SortValues("hot") },
		"hot left":  func(df *frame.DataFrame) *frame.DataFrame { return df.Merge(lookup(df), opt.On{"hot"}, opt.Outer) },
		"hot right": func(df *frame.DataFrame) *frame.DataFrame { return lookup(df).Merge(df, opt.On{"hot"}, opt.Outer) },
		"window":    func(df *frame.DataFrame) *frame.DataFrame { return df.Assign("v", v.CumSum().Over("hot")) },
		"hot group": func(df *frame.DataFrame) *frame.DataFrame { return df.GroupBy("hot").Agg(id.Median(), v.Sum()) },
		"one group": func(df *frame.DataFrame) *frame.DataFrame {
			return df.Agg(id.Quantile(0.3), id.NUnique().As("n"), v.Mode())
		},
		"as of": func(df *frame.DataFrame) *frame.DataFrame {
			return df.MergeAsOf(df.Assign("id", id.Add(7)), opt.On{"id"})
		},
	} {
		c := closing(t, must(StartLocal(t.Context(), 4, Engine{BatchRows: 8})))
		expectSame(t, name, chain(must(convert.ToDistributed(t.Context(), rows, c))), chain(rows))
		for _, w := range c.own {
			if most := w.Status().LargestInput; most > 4500 {
				t.Errorf("%s: a task read %d rows at once", name, most)
			}
		}
	}
}

func TestAStepThatNeedsOneWorkerMustBeAskedFor(t *testing.T) {
	c := closing(t, must(StartLocal(t.Context(), 3, Engine{MemoryLimit: 1 << 20})))
	rows, median := orders(1, 30_000).Select("v"), expr.Col("v").Expanding().Median()
	df := must(convert.ToDistributed(t.Context(), rows, c))
	_, err := df.Assign("v", median).Compute(t.Context())
	expectError(t, err, nil, "needs all its rows on one worker", "Repartition(1)")
	expectSame(t, "once asked for", df.Repartition(1).Assign("v", median), rows.Assign("v", median))
	expectSame(t, "in many", df.Repartition(17).Assign("v", expr.Col("v").CumSum()), rows.Assign("v", expr.Col("v").CumSum()))
	expectError(t, df.Repartition(0).Err(), nil, "0 partitions are not between 1 and")
}

func TestPartitionsBeyondTheLimitGoToDisk(t *testing.T) {
	const limit = 2 << 20
	c, rows, folder := closing(t, must(StartLocal(t.Context(), 2, Engine{MemoryLimit: limit}, testFunctions))), orders(1, 24_000), t.TempDir()
	df := must(convert.ToDistributed(t.Context(), rows, c))
	for _, job := range jobs {
		if got, err := job.run(t.Context(), derived(df), folder+"/ours"); err != nil || got != must(job.run(t.Context(), derived(rows), folder+"/local")) {
			t.Errorf("%s: the answer differs: %v", job.name, err)
		}
	}
	if s := c.own[0].Status(); s.SpilledBytes == 0 || s.HeldBytes > limit/2 {
		t.Errorf("%d bytes are in memory and %d on disk", s.HeldBytes, s.SpilledBytes)
	}
	runtime.KeepAlive(df)
}

func TestTheStatusPageIsOnLoopbackAndShowsTextAsText(t *testing.T) {
	key := NewKey()
	w := closing(t, must(StartWorker(t.Context(), key, anyPort, StatusPage(":0"))))
	c := closing(t, must(Connect(t.Context(), w.Addr(), key)))
	must(numbers(t, c, 10).Filter(expr.Col("n").AsType(dtype.String).Ne("<script>")).Compute(t.Context()))
	get := func(url string) string {
		response := must(http.Get(url))
		return string(must(io.ReadAll(closing(t, response.Body))))
	}
	url := must(c.Status(t.Context())).Workers[0].Page
	site, _, _ := strings.Cut(url, "/?")
	if page := get(url); !strings.HasPrefix(url, "http://127.0.0.1:") || !strings.Contains(page, "&lt;script&gt;") || strings.Contains(page+url, string(key)) {
		t.Errorf("%s shows %s", url, page)
	}
	if page := get(site); strings.Contains(page, "script") || !strings.Contains(page, w.Addr()) {
		t.Errorf("without the token it shows %s", page)
	}
	if metrics := get(site + "/metrics"); !strings.Contains(metrics, "\nquoll_tasks_done_total 1\n") {
		t.Errorf("the metrics are %s", metrics)
	}
}
