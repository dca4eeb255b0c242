package quoll_test

import (
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func TestOnePipelineGivesOneAnswerEverywhere(t *testing.T) {
	fruit := frame.New(
		series.Of("name", []string{"apple", "pear", "plum", "apple", "banana", "pear"}),
		series.Of("count", []int64{5, 8, 3, 7, 2, 1}),
	)
	top := func(df *frame.DataFrame) *frame.DataFrame {
		return df.Filter(expr.Col("count").Gt(2)).GroupBy("name").Sum().ResetIndex().SortValues("count")
	}
	const want = "" +
		"    name  count\n" +
		"2   plum      3\n" +
		"1   pear      8\n" +
		"0  apple     12"

	if got := top(fruit).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) { // one is a cluster of three workers, and one is Spark
		spread, err := convert.ToDistributed(t.Context(), fruit, b)
		if err != nil {
			t.Fatal(err)
		}
		result, err := convert.ToLocal(t.Context(), top(spread))
		if err != nil {
			t.Fatal(err)
		}
		if got := result.String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
	t.Run("spark table", func(t *testing.T) {
		session := backendtest.Spark(t)
		spread := backendtest.On(t, session, fruit)
		if err := session.WriteTable(t.Context(), "fruit", spread, opt.Replace); err != nil {
			t.Fatal(err)
		}
		result, err := convert.ToLocal(t.Context(), top(session.Table(t.Context(), "fruit")))
		if err != nil {
			t.Fatal(err)
		}
		if got := result.String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
