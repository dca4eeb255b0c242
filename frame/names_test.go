package frame_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/sql"
)

func TestErrorsWhileRunningNameTheUsersColumn(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.On(t, b, frame.New(series.Of("k", []int{1, 1}), series.Of("q#1", []int{math.MaxInt64, 3}), series.Of("s", []string{"x", "y"})))
		q, merged := expr.Col("q#1"), df.Merge(df, opt.On{"k"})
		for i, c := range []struct {
			df   *frame.DataFrame
			want string
		}{
			{merged.Assign("n", expr.Col("s_y").ToNumeric()), "ToNumeric(s)"},
			{merged.GroupBy("k").Agg(expr.Col("q#1_y").Sum()), "Sum(q#1_y)"},
			{df.Assign("n", df.SortBy(q).Col("s")).Assign("n", expr.Col("n").ToNumeric()), "ToNumeric(s)"},
			{df.Assign("n", df.SortBy(q).Col("q#1")).Assign("n", expr.Col("n").Add(1)), "q#1 + 1"},
			{df.Assign("n", q.Sub(1).CumSum()), "CumSum(q#1)"},
			{df.Assign("n", q.CumMax().Add(1)), "CumMax(q#1) + 1"},
			{df.Agg(q.Sum().As("a"), q.Sub(1).Sum().As("b")).Select("b"), "Sum(q#1)"},
			{sql.Query(t.Context(), `SELECT sum(b."q#1" - 1) FROM t a JOIN t b ON a.k = b.k`, sql.Table("t", df)), "Sum(q#1)"},
		} {
			if _, err := c.df.Compute(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) && !backendtest.KnownGap(b, err.Error()) {
				t.Errorf("case %d: got %v, want %s", i, err, c.want)
			}
		}
	})
}

func TestAWideFrameSuggestsTheColumnThatWasMeant(t *testing.T) {
	df := frame.New()
	for i := range 40 {
		df = df.Assign(fmt.Sprint("c", i), i)
	}
	if err := df.Assign("Unit Price", 1).Col("unit price").Err(); err == nil || !strings.HasSuffix(err.Error(), `and 11 more); did you mean "Unit Price"?`) {
		t.Error(err)
	}
}

func TestSQLNumbersALevelThatIsCalledAsAColumnIs(t *testing.T) {
	df := frame.New(series.Of("id", []int{7})).SetIndexBy(expr.Col("id").Add(1))
	backendtest.Equal(t, sql.Query(t.Context(), "SELECT * FROM t", sql.Table("t", df)), "id_1,id\n8,7\n")
}
