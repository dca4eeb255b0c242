package frame_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func TestGoroutinesExtendOneFrameWithoutSeeingEachOther(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		shared := wide(backendtest.On(t, b, shop()), 40) // wide frames share memory with those made from them
		var all sync.WaitGroup
		for i := range 8 {
			all.Go(func() {
				name := fmt.Sprint("own", i)
				df := shared.Assign(name, expr.Col("c1").Mul(i)).Assign("c1", 0)
				if got := df.Columns()[42:]; !slices.Equal(got, []string{name}) || df.Col(fmt.Sprint("own", i+1)).Err() == nil {
					t.Errorf("goroutine %d added %q", i, got)
				}
				if sum, err := series.Sum[int](t.Context(), df.GroupBy("item").Sum().Col(name)); sum != 2*i || err != nil {
					t.Errorf("goroutine %d got %d, %v", i, sum, err)
				}
			})
		}
		all.Wait()
		backendtest.Equal(t, shared.Select("c1"), "c1\n1\n1\n")
	})
}

func TestAnExpressionThatReusesItselfStaysSmall(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df, e := backendtest.On(t, b, shop()), expr.Col("price")
		for range 200 { // 2^200 leaves, if written out
			df, e = df.Assign("price", expr.Col("price").Add(expr.Col("price")).Div(2)), e.Add(e).Div(2)
		}
		df = df.Filter(e.Gt(2).Or(e.IsNA()))
		if _, err := df.Explain(); err != nil && backendtest.KnownGap(b, err.Error()) {
			t.Skip(err)
		}
		backendtest.Equal(t, df, "item,price\nink,4.0\n")
		if plan, err := df.Explain(); err != nil || len(plan) > 1e5 {
			t.Errorf("a plan of %d bytes, %v", len(plan), err)
		}
	})
}

func TestNewSeriesJoinAFrameByPosition(t *testing.T) {
	doubled := series.Of("price", []int{3, 4}).Transform(func(e expr.Expr) expr.Expr { return e.Mul(2) })
	backendtest.Equal(t, shop().Assign("n", doubled), "item,price,n\npen,1.5,6\nink,4.0,8\n")
	backendtest.Equal(t, frame.New(doubled.Rename("n"), shop().Col("price")), "n,price\n6,1.5\n8,4.0\n")
	backendtest.Equal(t, frame.New().Assign("n", doubled), "n\n6\n8\n")
	// Frames that grow from one frame do not overwrite each other's columns.
	stem := frame.New(series.Of("a", []int{0}))
	for _, name := range []string{"b", "c"} {
		stem = stem.Assign(name, series.Of("v", []int{1}))
	}
	left, right := stem.Assign("d", series.Of("v", []int{2})), stem.Assign("d", series.Of("v", []string{"x"}))
	backendtest.Equal(t, left, "a,b,c,d\n0,1,1,2\n")
	backendtest.Equal(t, right, "a,b,c,d\n0,1,1,x\n")
	last := shop().Tail(1)
	backendtest.Equal(t, frame.New(last.Col("price"), last.Col("item")).ResetIndex(), "index,price,item\n1,4.0,ink\n")
}

func TestALongChainOfFiltersKeepsItsRowNumbers(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "n\n"+strings.Repeat("1\n", 50))
		for range 48 { // each round drops the first row and adds one to the others
			df = df.ResetIndex().Filter(expr.Col("index").Gt(0)).Assign("n", expr.Col("n").Add(1)).Select("n").ResetIndex(opt.Drop(true))
		}
		backendtest.Equal(t, df.ResetIndex(), "index,n\n0,49\n1,49\n")
	})
}

func TestANarrowSelectionOfAWideFrame(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df, a := backendtest.On(t, b, wide(frame.New(series.Of("a", []int{1, 2, 3})), 40)), expr.Col("a")
		backendtest.Equal(t, df.Select("a").Assign("a", a.Mul(10)).Filter(a.Gt(15)), "a\n20\n30\n")
		backendtest.Equal(t, df.Col("a").Transform(expr.Expr.Neg).SortValues().ToFrame(), "a\n-3\n-2\n-1\n")
		backendtest.Equal(t, df.Col("a").Filter(df.Col("c1").Expr().Eq(1)).ToFrame(), "a\n1\n2\n3\n")
	})
}

func TestAReplacedSeriesIsNotKept(t *testing.T) {
	df := shop()
	for i := range 100 {
		df = df.Assign("price", expr.Lit(series.Of("v", []int{i, 0})).Add(series.Of("v", []int{1, 2})))
	}
	backendtest.Equal(t, df, "item,price\npen,100\nink,2\n")
	if held := len((*handle.Frame)(df).Plan().Inputs()[0].Schema().Fields); held > 10 {
		t.Errorf("a frame of two columns holds %d", held)
	}
}
