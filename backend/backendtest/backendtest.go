// Package backendtest runs a test on every backend:
//
//	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
//		df := backendtest.CSV(t, b, "k,v\nb,\na,1.5\na,2\n")
//		backendtest.Equal(t, df.GroupBy("k").Sum(), "k,v\na,3.5\nb,0.0\n")
//	})
package backendtest

import (
	"context"
	"iter"
	"strings"
	"sync"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// cluster serves all tests of a program, and ends with it.
var cluster = sync.OnceValues(func() (*distributed.Cluster, error) {
	return distributed.StartLocal(context.Background(), 3, tinyBatches)
})

var tinyBatches = distributed.Engine{BatchRows: 2, Threads: 2}

// Each runs test as a subtest on each backend. Most have tiny batches, so that a few rows take the paths of many.
func Each(t *testing.T, test func(t *testing.T, b backend.Backend)) {
	t.Helper()
	workers, err := cluster()
	if err != nil {
		t.Fatal(err)
	}
	each(t, workers, test)
}

// EachWith is [Each] for a test that calls Go functions, which a cluster must know of.
func EachWith(t *testing.T, functions distributed.Functions, test func(t *testing.T, b backend.Backend)) {
	t.Helper()
	workers, err := distributed.StartLocal(t.Context(), 3, tinyBatches, functions)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := workers.Close(); err != nil {
			t.Error(err)
		}
	})
	each(t, workers, test)
}

func each(t *testing.T, workers *distributed.Cluster, test func(t *testing.T, b backend.Backend)) {
	t.Helper()
	for _, b := range []struct {
		name string
		backend.Backend
	}{
		{"local", local.Backend{}},
		{"one-row batches", local.Backend{BatchRows: 1, Threads: 3}},
		{"spilling", local.Backend{MemoryLimit: 1}},
		{"unoptimized", unoptimized{local.Backend{BatchRows: 67}}},
		{"cluster", workers},
	} {
		t.Run(b.name, func(t *testing.T) { test(t, b.Backend) })
	}
	t.Run("spark", func(t *testing.T) { test(t, Spark(t)) })
}

// unoptimized runs plans as the front end wrote them.
type unoptimized struct{ engine local.Backend }

func (unoptimized) Name() string { return "local, unoptimized" }

func (u unoptimized) Compute(ctx context.Context, plans ...plan.Node) (leaves []plan.Node, _ error) {
	for _, p := range plans {
		t, err := u.engine.Run(ctx, p)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, plan.NewTable(t))
	}
	return leaves, nil
}

func (u unoptimized) Stream(ctx context.Context, p plan.Node) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) { yield(u.engine.Run(ctx, p)) }
}

// On returns df on a backend.
func On(t *testing.T, b backend.Backend, df *frame.DataFrame) *frame.DataFrame {
	t.Helper()
	moved, err := convert.ToDistributed(t.Context(), df, b)
	if err != nil {
		t.Fatal(err)
	}
	return moved
}

// CSV returns the frame that text spells, on a backend.
func CSV(t *testing.T, b backend.Backend, text string, options ...opt.ForReadCSV) *frame.DataFrame {
	t.Helper()
	df, err := frame.ReadCSV(t.Context(), "input.csv", append([]opt.ForReadCSV{frame.On(b), frame.FromReader(strings.NewReader(text))}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return df
}

// Equal fails the test unless df, written as CSV, is want.
func Equal(t *testing.T, df *frame.DataFrame, want string) {
	t.Helper()
	var got strings.Builder
	if err := df.WriteCSV(t.Context(), &got); err != nil {
		t.Fatal(err)
	}
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", got.String(), want)
	}
}
