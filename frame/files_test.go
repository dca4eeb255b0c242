package frame_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func TestWriteCSVWritesNamedLevelsAndTakesOptions(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "k:v\nb:x,y\na:2\n", opt.Separator(':')).SortValues("k")
		backendtest.Equal(t, df, "k,v\na,2\nb,\"x,y\"\n")

		counts := df.GroupBy("k").Col("k").Count().ToFrame()
		if names := counts.IndexNames(); !slices.Equal(names, []string{"k"}) {
			t.Errorf("the levels are %q", names)
		}
		backendtest.Equal(t, counts, "k,k\na,1\nb,1\n")

		var got strings.Builder
		if err := df.SetIndex("v").WriteCSV(t.Context(), &got, opt.Separator(';'), opt.Header(false)); err != nil || got.String() != "2;a\nx,y;b\n" {
			t.Errorf("got %q, %v", got.String(), err)
		}
	})
}

func TestWriteCSVReportsItsWritersError(t *testing.T) {
	reader, writer := io.Pipe()
	err := errors.Join(reader.Close(), shop().WriteCSV(t.Context(), writer))
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// The files are two of the format's own test cases.
func TestParquetReadsAndScansAlike(t *testing.T) {
	const folder = "../format/parquet/testdata/"
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		read, err := frame.ReadParquet(t.Context(), folder+"dictionary-per-group.parquet", frame.On(b))
		if err != nil {
			t.Fatal(err)
		}
		for _, df := range []*frame.DataFrame{read, frame.ScanParquet(t.Context(), folder+"dictionary-per-group.parquet", frame.On(b))} {
			backendtest.Equal(t, df.GroupBy("tree").Sum().SortValues("qty"), "tree,qty\nyew,8\noak,21\nash,32\nelm,66\n")
			backendtest.Equal(t, df.Filter(expr.Col("qty").Gt(4)).Agg(expr.Col("qty").Sum()), "qty\n120\n")
		}
		amounts := frame.ScanParquet(t.Context(), folder+"negative-decimals.parquet", frame.On(b))
		backendtest.Equal(t, amounts.Filter(expr.Col("narrow").Lt(0).And(expr.Col("wide").Lt(0))), "id,narrow,wide\n1,-0.25,-0.25\n3,-300.25,-300.25\n")
	})
}

func TestAParquetScanSkipsRowGroups(t *testing.T) {
	plan, err := frame.ScanParquet(t.Context(), "../format/parquet/testdata/dictionary-per-group.parquet").Filter(expr.Col("qty").Gt(64)).Explain()
	if err != nil || !strings.Contains(plan, ", 0 of ") {
		t.Errorf("%v\n%s", err, plan)
	}
}
