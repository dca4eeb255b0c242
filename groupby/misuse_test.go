package groupby_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func second[T any](_ T, err error) error { return err }

func TestMistakesAreErrorsThatNameTheCause(t *testing.T) {
	ctx, df := t.Context(), frame.New(series.Of("k", []string{"a", "b", "a"}), series.Of("x", []int64{1, 2, 3}))
	g, ended := df.GroupBy("k"), func() context.Context { ctx, cancel := context.WithCancel(ctx); cancel(); return ctx }()
	whole := func(d *frame.DataFrame) (*frame.DataFrame, error) { return d, nil }
	byLength := func(short, long *frame.DataFrame) func(*frame.DataFrame) (*frame.DataFrame, error) {
		return func(d *frame.DataFrame) (*frame.DataFrame, error) {
			n, err := d.Len(ctx)
			return []*frame.DataFrame{short, long}[n-1], err
		}
	}
	for i, c := range []struct {
		err  error
		want string
	}{
		{g.AggEach().Err(), "at least one aggregate"},
		{g.AggEach(nil).Err(), "none that is nil"},
		{g.AggEach(func(e expr.Expr) expr.Expr { return e.Max().Add(1) }).Err(), "name it with As"},
		{g.AggEach(expr.Expr.Sum, expr.Expr.Sum).Err(), `"x_sum"`},
		{g.Reduce(nil).Err(), "the expression is empty"},
		{g.Agg(x.With(opt.MinCount(1))).Err(), "right after an aggregate"},
		{g.Agg(expr.Aggregate[int, int](x, nil)).Err(), "the function is nil"},
		{g.Agg(expr.Aggregate(x, func([]string) int { return 0 })).Err(), `column "x"`},
		{g.Quantile(0.5, opt.Interpolation("cubic")).Err(), `no interpolation "cubic"`},
		{g.Sum(opt.AlongColumns).Err(), "opt.Axis means nothing to Sum"},
		{g.GetGroup("a", "b").Err(), "2 values for 1 keys"},
		{g.Select().ValueCounts().Err(), "no column"},
		{g.Describe(opt.IncludeTimes).Err(), "no column of the included types"},
		{df.GroupBy("typo").Describe().Err(), `"typo"`},
		{second(df.GroupBy("typo").NGroups(ctx)), `"typo"`},
		{second(frame.Groups{}.Apply(ctx, whole)), "not made by a constructor"},
		{second(g.Apply(ctx, nil)), "the function is nil"},
		{second(g.Apply(ended, whole)), context.Canceled.Error()},
		{second(g.Apply(ctx, byLength(nil, nil))), "the frame is nil"},
		{second(g.Apply(ctx, byLength(df, df.Select("x")))), "group [b] gives columns"},
		{second(g.Apply(ctx, byLength(df, df.Assign("x", "text")))), `group [b] gives "x" as int64`},
		{df.Mode(opt.NumericOnly(true)).Select("k").Err(), `"k"`},
		{df.Select("typo").Corr(opt.Spearman).Err(), `"typo"`},
		{df.CorrWithFrame(nil).Err(), "the frame is nil"},
		{df.Select("x").CorrWith(nil).Err(), "the frame is nil"},
		{df.Select().Sum(opt.AlongColumns).Err(), "no column"},
		{(*frame.Series)(nil).Mode().Err(), "the frame is nil"},
		{second(series.Reduce[int](ctx, df.Col("x"), nil)), "the expression is empty"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %s", i, c.err, c.want)
		}
	}
	own := errors.New("own")
	if _, err := g.Apply(ctx, func(*frame.DataFrame) (*frame.DataFrame, error) { return nil, own }); !errors.Is(err, own) {
		t.Errorf("got %v, want the function's error", err)
	}
}

func TestApplyJoinsIntegersAndFloatsAndNeedsNoGroup(t *testing.T) {
	df := frame.New(series.Of("k", []int64{1, 2}), series.Of("x", []int64{3, 4}))
	answers := []any{1, 0.5}
	next := func(*frame.DataFrame) (*frame.DataFrame, error) {
		defer func() { answers = answers[1:] }()
		return frame.FromRows([]string{"x"}, [][]any{{answers[0]}}), nil
	}
	for _, c := range []struct {
		*frame.DataFrame
		want float64
	}{{df, 1.5}, {df.Head(0), 0}} {
		all, err := c.GroupBy("k").Apply(t.Context(), next)
		if err != nil {
			t.Fatal(err)
		}
		if sum, err := series.Sum[float64](t.Context(), all.Col("x")); sum != c.want || err != nil {
			t.Errorf("got %v, %v; want %v", sum, err, c.want)
		}
	}
}
