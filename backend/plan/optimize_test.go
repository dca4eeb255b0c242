package plan_test

import (
	"context"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// tens is a source of three parts with two rows each: a is 0 and 9, 10 and 19, 20 and 29. b is 1, 1, then missing.
type tens struct{}

func (tens) String() string { return "tens" }
func (tens) Parts() []int   { return []int{2, 2, 2} }

func (tens) Schema() *dtype.Schema {
	return dtype.NewSchema(dtype.Field{Name: "a", Type: dtype.Int64}, dtype.Field{Name: "b", Type: dtype.Int64})
}

func (tens) column(part, col int) column.Column {
	switch {
	case col == 0:
		return column.Of(dtype.Int64, []int64{int64(10 * part), int64(10*part + 9)}, nil)
	case part == 0:
		return column.Of(dtype.Int64, []int64{1, 1}, nil)
	}
	return vec.Missing(nil, dtype.Int64, 2)
}

func (s tens) Summary(part, col int) plan.Summary {
	if c := s.column(part, col); c.Valid == nil {
		return plan.Summary{Range: c, AllPresent: true}
	}
	return plan.Summary{AllMissing: true}
}

func (s tens) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	var tables []*column.Table
	for _, part := range parts {
		whole := column.Table{Schema: s.Schema(), Columns: []column.Column{s.column(part, 0), s.column(part, 1)}, Len: 2}
		tables = append(tables, whole.Select(cols))
	}
	return vec.Concat(ctx, s.Schema().Select(cols), tables)
}

func scan(b backend.Backend) *frame.DataFrame {
	return (*frame.DataFrame)(handle.New(plan.NewScan(tens{}), b))
}

var a, b = expr.Col("a"), expr.Col("b")

func TestRules(t *testing.T) {
	df := scan(local.Backend{})
	for name, c := range map[string]struct {
		df   *frame.DataFrame
		want string
	}{
		"unread columns and row numbers are dropped": {df.Assign("c", b.Add(1)).Filter(a.Gt(0)).Agg(a.Sum()), `
Aggregate [a = Sum(a)] by []
  Filter a > 0
    Scan tens [a], 3 of 3 parts`},
		"filters pass projections and sorts and reach the scan": {df.Assign("c", b.Add(1)).SortValues("c").Filter(a.Gt(15)).Filter(expr.Col("c").Ne(3)), `
Project a, b, c, #row
  Sort by c
    Project a, b, #row, c = b + 1
      Filter a > 15, (b + 1) != 3
        Scan tens [a, b, #row], 2 of 3 parts`},
		"sort and head are a top-k": {df.SortBy(a.Desc()).Head(5).Head(3).ResetIndex(opt.Drop(true)), `
Top 3 by a descending
  Scan tens [a, b], 3 of 3 parts`},
		"a filter does not pass a top-k": {df.Select("a").SortValues("a").Head(2).Filter(a.Gt(0)), `
Filter a > 0
  Top 2 by a
    Scan tens [a, #row], 3 of 3 parts`},
		"a sort that nothing observes is dropped": {df.SortValues("b").Agg(a.Max()), `
Aggregate [a = Max(a)] by []
  Scan tens [a], 3 of 3 parts`},
		"a sort that First observes stays": {df.SortValues("b").Agg(a.First(), b.Max()), `
Aggregate [a = First(a), b = Max(b)] by []
  Sort by b
    Scan tens [a, b], 3 of 3 parts`},
		"tail reads the last parts": {df.Tail(3), `
Slice [1:4]
  Scan tens [a, b, #row], 2 of 3 parts`},
	} {
		if got, err := c.df.Explain(); err != nil || got != c.want[1:]+"\n" {
			t.Errorf("%s: %v\ngot\n%swant%s", name, err, got, c.want)
		}
	}
}

func TestSkippedPartsChangeNeitherRowsNorLabels(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, on backend.Backend) {
		for _, c := range []struct {
			condition    expr.Expr
			parts, index string
		}{
			{a.Gt(19), "1", "4 5"}, {a.Ge(19), "2", "3 4 5"}, {a.Lt(10), "1", "0 1"}, {a.Le(10), "2", "0 1 2"},
			{expr.Lit(10).Gt(a), "1", "0 1"}, {a.Eq(15), "1", ""}, {a.Eq(99), "0", ""}, {a.Gt(18.5), "2", "3 4 5"},
			{a.Lt(5).Or(a.Gt(25)), "2", "0 5"}, {a.Gt(9).And(a.Lt(20)), "1", "2 3"}, {a.Gt(9).Not(), "3", "0 1"},
			{a.Neg().Lt(-25), "3", "5"}, {a.AsType(dtype.String).Gt("3"), "3", "1"},
			{b.Ne(1), "2", "2 3 4 5"}, {b.Ne(2), "3", "0 1 2 3 4 5"}, {b.Lt(5), "1", "0 1"},
			{b.IsNA(), "2", "2 3 4 5"}, {b.NotNA(), "1", "0 1"}, {b.FillNA(7).Eq(7), "3", "2 3 4 5"},
		} {
			df := scan(on).Filter(c.condition)
			if got, err := df.Explain(); err != nil || !strings.Contains(got, c.parts+" of 3 parts") {
				t.Errorf("want %s parts: %v\n%s", c.parts, err, got)
			}
			backendtest.Equal(t, df.ResetIndex().Select("index"), strings.Join(strings.Fields("index "+c.index), "\n")+"\n")
		}
	})
}

func TestPlansRunTogetherShareTheirSort(t *testing.T) {
	sorted := scan(local.Backend{}).SortBy(a.Desc())
	plans := []plan.Node{(*handle.Frame)(sorted.Head(1)).Plan(), (*handle.Frame)(sorted.Filter(a.Lt(10))).Plan()}
	var shared []plan.Node
	for _, p := range plan.Optimize(plans...) {
		for ; len(p.Inputs()) > 0; p = p.Inputs()[0] {
			if _, ok := p.(*plan.Shared); ok {
				shared = append(shared, p)
			}
		}
	}
	if len(shared) != 2 || shared[0] != shared[1] {
		t.Errorf("the plans share %v", shared)
	}
	backendtest.Each(t, func(t *testing.T, on backend.Backend) {
		leaves, err := on.Compute(t.Context(), plans...)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []string{"a\n29\n", "a\n9\n0\n"} {
			backendtest.Equal(t, (*frame.DataFrame)(handle.New(leaves[i], on)).Select("a"), want)
		}
	})
}
