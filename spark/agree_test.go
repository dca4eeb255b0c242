package spark_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/spark"
)

// The local backend answers to pandas elsewhere. These tests hold Spark to it, on values where engines tend to differ.

var col = expr.Col

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ownSession is for a test that changes or ends one.
func ownSession(t *testing.T, options ...spark.ForConnect) *spark.Session {
	t.Helper()
	backendtest.Spark(t)
	session, err := spark.Connect(t.Context(), os.Getenv(backendtest.SparkVariable), options...)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

// alike compares floats to twelve digits, and all else exactly.
func alike(got, want any) bool {
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	if g.CanFloat() && w.CanFloat() && got != want {
		return math.Abs(g.Float()-w.Float()) <= 1e-12*math.Abs(w.Float())+1e-300 && !math.IsInf(w.Float(), 0)
	}
	return fmt.Sprintf("%#v", got) == fmt.Sprintf("%#v", want) || reflect.DeepEqual(got, want)
}

// sameRows reports how two frames differ, in their labels too.
func sameRows(t *testing.T, got, want *frame.DataFrame) {
	t.Helper()
	var tables [2][2]*column.Table
	for i, df := range []*frame.DataFrame{want, got} {
		var err error
		if err = df.Err(); err == nil {
			tables[i][0], tables[i][1], err = (*handle.Frame)(df).CollectLabelled(t.Context())
		}
		if err != nil {
			t.Errorf("%v in %v", err, want.Columns())
			return
		}
	}
	for part, w := range tables[0] {
		g := tables[1][part]
		if !slices.Equal(g.Schema.Fields, w.Schema.Fields) || g.Len != w.Len {
			t.Errorf("got %d rows of %v, want %d of %v", g.Len, g.Schema.Fields, w.Len, w.Schema.Fields)
			return
		}
		for i, f := range w.Schema.Fields {
			for row := range w.Len {
				if x, y := g.Columns[i].Value(row), w.Columns[i].Value(row); !alike(x, y) {
					t.Errorf("%s, row %d: got %#v, want %#v", f.Name, row, x, y)
					break
				}
			}
		}
	}
}

// agree computes expressions on both backends. On a row where one fails here, it must fail there too, but only if it is needed.
func agree(t *testing.T, df *frame.DataFrame, all ...expr.Expr) {
	t.Helper()
	remote := backendtest.On(t, backendtest.Spark(t), df)
	rows, err := df.Len(t.Context())
	must(t, err)
	const together = 12
	backendtest.Cases(t, backendtest.Spark(t), slices.Collect(slices.Chunk(all, together)), func(t *testing.T, some []expr.Expr) {
		guarded := map[string]expr.Expr{}
		for _, e := range some {
			must(t, df.Assign("x", e).Err())
			var good, bad []int
			for row := range rows {
				if _, err := df.ILoc(row, row+1).Assign("x", e).Compute(t.Context()); err == nil {
					good = append(good, row)
				} else {
					bad = append(bad, row)
				}
			}
			name := (*handle.Frame)(df.Assign("x", e).Select("x")).Plan().String() + fmt.Sprint(" #", len(guarded))
			if bad != nil {
				if _, err := remote.ILoc(bad[0], bad[0]+1).Assign("x", e).Compute(t.Context()); err == nil {
					t.Errorf("%s does not fail on row %d", name, bad[0])
				}
				e = expr.When(expr.Position().IsIn(good)).Then(e).Otherwise(nil)
			}
			guarded[name] = e
		}
		sameRows(t, project(remote, guarded), project(df, guarded))
	})
}

func project(df *frame.DataFrame, columns map[string]expr.Expr) *frame.DataFrame {
	names := slices.Sorted(maps.Keys(columns))
	for _, name := range names {
		df = df.Assign(name, columns[name])
	}
	return df.Select(names...)
}
