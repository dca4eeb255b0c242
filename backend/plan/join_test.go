package plan_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// counting returns n rows whose columns all count from zero.
func counting(n int, names ...string) *frame.DataFrame {
	values, columns := make([]int64, n), []*frame.Series{}
	for i := range values {
		values[i] = int64(i)
	}
	for _, name := range names {
		columns = append(columns, series.Of(name, values))
	}
	return frame.New(columns...)
}

func TestJoinRules(t *testing.T) {
	large, middle, tiny := counting(1000, "a", "b"), counting(100, "c", "d"), counting(10, "e")
	c, d, e := expr.Col("c"), expr.Col("d"), expr.Col("e")
	onAC := func(how opt.How) *frame.DataFrame { return large.Merge(middle, opt.LeftOn{"a"}, opt.RightOn{"c"}, how) }
	for name, c := range map[string]struct {
		df   *frame.DataFrame
		want string
	}{
		"a filter that needs the right row makes a left join inner, and reaches both keys": {onAC(opt.Left).Filter(c.Gt(5)).Agg(b.Sum()), `
Aggregate [b = Sum(b)] by []
  Project b
    Join inner on [a = c], in any order
      Filter a > 5
        Table of 1000 rows
      Project c
        Filter c > 5
          Table of 100 rows`},
		"a condition that can fail stays in the join": {onAC(opt.Inner).Filter(b.Add(1).Gt(2)).Agg(b.Sum()), `
Aggregate [b = Sum(b)] by []
  Project b
    Join inner on [a = c] where (b + 1) > 2, in any order
      Table of 1000 rows
      Project c
        Table of 100 rows`},
		"equalities become keys, and the smallest result comes first": {
			large.Merge(tiny, opt.Cross).Merge(middle, opt.Cross).Filter(a.Eq(c).And(d.Eq(e))).Agg(b.Sum()), `
Aggregate [b = Sum(b)] by []
  Project b
    Join inner on [a = c], in any order
      Table of 1000 rows
      Project c
        Join inner on [d = e], in any order
          Table of 100 rows
          Table of 10 rows`},
		"what every branch of an Or demands is taken out": {
			large.Merge(middle, opt.Cross).Filter(a.Eq(c).And(b.Eq(1)).And(d.Eq(2)).Or(a.Eq(c).And(b.Eq(3)))).Agg(b.Sum()), `
Aggregate [b = Sum(b)] by []
  Project b
    Join inner on [c = a] where ((b == 1) & (d == 2)) | (b == 3), in any order
      Table of 100 rows
      Filter (b == 1) | (b == 3)
        Table of 1000 rows`},
	} {
		if got, err := c.df.Explain(); err != nil || got != c.want[1:]+"\n" {
			t.Errorf("%s: %v\ngot\n%swant%s", name, err, got, c.want)
		}
	}
}

// watched notes the parts that are read.
type watched struct {
	tens
	read *[]int
}

func (w watched) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	*w.read = append(*w.read, parts...)
	return w.tens.Read(ctx, parts, cols)
}

func TestAJoinReadsOnlyThePartsThatItsKeysReach(t *testing.T) {
	var read []int
	source := (*frame.DataFrame)(handle.New(plan.NewScan(watched{read: &read}), local.Backend{Threads: 1}))
	keys, err := (*handle.Frame)(frame.New(series.Of("a", []int64{29, 9}))).MoveTo(t.Context(), local.Backend{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	got, err := series.Values[int64](t.Context(), source.Merge((*frame.DataFrame)(keys)).Col("a"))
	if err != nil || !slices.Equal(got, []int64{9, 29}) || !slices.Equal(read, []int{0, 2}) {
		t.Errorf("got %v from the parts %v: %v", got, read, err)
	}
}

func TestWorkThatIsSpelledTwiceRunsOnce(t *testing.T) {
	df, other := counting(100, "a", "b"), counting(100, "c")
	sums := func(limit int) *frame.DataFrame { return df.Filter(a.Gt(limit)).GroupBy("a").Sum() }
	matched := df.Merge(other, opt.Cross).Filter(a.Eq(expr.Col("c")))
	for _, c := range []struct {
		df    *frame.DataFrame
		step  string
		times int
	}{
		{sums(1).Join(sums(1), opt.RSuffix("2")), "Aggregate", 1},
		{sums(1).Join(sums(2), opt.RSuffix("2")), "Aggregate", 2},
		{matched.ResetIndex(opt.Drop(true)).Merge(matched.ResetIndex(opt.Drop(true)), opt.On{"b"}), "on [a = c]", 1},
	} {
		if got, err := c.df.Explain(); err != nil || strings.Count(got, c.step) != c.times {
			t.Errorf("want %q %d times: %v\n%s", c.step, c.times, err, got)
		}
	}
}
