package frame_test

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func TestAMergeTooLargeToHoldIsRefused(t *testing.T) {
	alike := frame.New(series.Of("k", make([]int64, 1_000_000)))
	for _, how := range []opt.How{opt.Inner, opt.Left, opt.Outer, opt.Cross} {
		if _, err := alike.Merge(alike, how).Compute(t.Context()); err == nil || !strings.Contains(err.Error(), "one key stands 1000000 times") {
			t.Errorf("how %d: got %v", how, err)
		}
	}
}

func TestAFilterNeverFailsOnRowsThatAMergeDropped(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		left, right := backendtest.CSV(t, b, "k,text\n1,10\n2,x\n3,30\n"), backendtest.CSV(t, b, "k,other\n1,5\n3,7\n4,y\n")
		number := func(name string) expr.Expr { return expr.Col(name).AsType(dtype.Int64) }
		backendtest.Equal(t, left.Merge(right).Filter(number("text").Gt(20)).Select("k"), "k\n3\n")
		backendtest.Equal(t, left.Merge(right, opt.Semi).Filter(number("text").Gt(20)).Select("k"), "k\n3\n")
		backendtest.Equal(t, left.Merge(right, opt.Left).Filter(number("other").Lt(6)).Select("k"), "k\n1\n")
		backendtest.Equal(t, left.Merge(right).Filter(number("other").Mul(2).Eq(number("text"))).Agg(expr.Size()), "size\n1\n")
	})
}

func TestMergeOfCategories(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		typed := func(text string, to dtype.Type) *frame.DataFrame {
			return backendtest.CSV(t, b, text).Assign("k", expr.Col("k").AsType(to))
		}
		sizes := dtype.Category("s", "m", "l")
		left := typed("k,x\nl,1\nm,2\n", sizes)
		backendtest.Equal(t, left.Merge(typed("k,y\nl,3\ns,4\n", sizes), opt.Outer), "k,x,y\ns,,4\nm,2,\nl,1,3\n")
		for _, other := range []dtype.Type{dtype.String, dtype.Category("l", "s")} {
			backendtest.Equal(t, left.Merge(typed("k,y\nl,3\ns,4\n", other), opt.Outer), "k,x,y\nl,1,3\nm,2,\ns,,4\n")
		}
	})
}

func TestMergeRefusesUnusableArguments(t *testing.T) {
	df := frame.New(series.Of("k", []int64{1}))
	for want, got := range map[string]*frame.DataFrame{
		"nil":               df.Merge(nil),
		"none of its":       df.Merge(df, opt.How(99)),
		"at least one key":  df.Merge(df, opt.On{}),
		"take no indicator": df.Merge(df, opt.Semi, opt.Indicator(true)),
		"the direction":     df.MergeAsOf(df, opt.Both),
		"does not suit":     df.MergeAsOf(df, opt.Tolerance("2s")),
		"ambiguous":         df.SetIndex("k").Assign("k", 2).Merge(df, opt.On{"k"}),
	} {
		if err := got.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheHeadOfAHugeMergeRunsNoFurther(t *testing.T) {
	df := frame.New(series.Of("k", make([]int64, 1_000_000))).ResetIndex()
	backendtest.Equal(t, df.Merge(df, opt.On{"k"}).Head(3), "index_x,k,index_y\n0,0,0\n0,0,1\n0,0,2\n")
}
