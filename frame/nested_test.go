package frame_test

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func tagged() *frame.DataFrame {
	return frame.New(series.Of("id", []string{"1", "x"}), series.Of("tags", [][]string{{"a", "b"}, {"c"}}), series.Of("n", []int{1, 2}))
}

func TestFiltersOnOtherColumnsComeBeforeExplode(t *testing.T) {
	exploded := tagged().Explode("tags", opt.IgnoreIndex(true))
	// The cast would fail on the row that the condition before it drops.
	kept := exploded.Filter(expr.Col("tags").Ne("c")).Filter(expr.Col("id").AsType(dtype.Int64).Eq(1)).Filter(expr.Col("n").Gt(0))
	kept = kept.ResetIndex(opt.Drop(true))
	steps, err := kept.Explain()
	above, below, _ := strings.Cut(steps, "Explode")
	if err != nil || !strings.Contains(above, "AsType") || !strings.Contains(below, "Filter n > 0") {
		t.Errorf("got %v and the plan\n%s", err, steps)
	}
	if n, err := kept.Len(t.Context()); n != 2 || err != nil {
		t.Errorf("got %d rows and %v, want 2", n, err)
	}
}

func TestMistakesWithNestedTypesAndBinsAreNamed(t *testing.T) {
	n, tags := expr.Col("n"), expr.Col("tags")
	for want, e := range map[string]expr.Expr{
		"needs values of one type":   expr.ListOf(n, tags),
		"at least one field":         expr.StructOf(),
		`two columns are called "n"`: expr.StructOf(n, n),
		`no such column "m"`:         expr.StructOf(n).Struct().Field("m"),
		"not a struct":               n.Struct().Field("m"),
		"List.Get does not take":     tags.List().Get("0"),
		"List.Sum does not take":     tags.List().Sum(),
		"List.Join does not take":    expr.ListOf(n).List().Join(""),
		"AsType cannot turn":         n.AsType(dtype.List(dtype.Int64)),
		"must be a slice":            n.Cut(3),
		"at least two edges":         n.Cut([]int(nil)),
		"cannot cut values":          n.Cut([]string{"a", "b"}),
		"precision must be":          n.Cut([]int{0, 1}, nil, opt.Precision(-1)),
		"ClosedLeft or ClosedRight":  n.Cut([]int{0, 1}, opt.ClosedBoth),
	} {
		if err := tagged().Assign("x", e).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := tagged().Assign("s", expr.StructOf(n)).Unnest("s").Err(); err == nil || !strings.Contains(err.Error(), `called "n"`) {
		t.Errorf("a field took the name of a column: %v", err)
	}
}
