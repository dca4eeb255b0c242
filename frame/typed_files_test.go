package frame_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// typedFiles are the formats that keep types, with each of their codecs.
var typedFiles = map[string][]opt.Compression{
	"t.arrow": {0, opt.LZ4}, "t.arrows": {0, opt.Zstd}, "t.parquet": {0, opt.Zstd, opt.Gzip, opt.LZ4, opt.Uncompressed},
	"t.parquet.gzip": {0, opt.Gzip},
}

var withArrow = frame.Formats(ipc.Format, ipc.Stream)

// everyType has a column of each type, whose last row is missing.
func everyType(t *testing.T) *frame.DataFrame {
	types, rows := opt.Types{}, make([][]string, 5)
	add := func(typ dtype.Type, values [3]string) {
		name := fmt.Sprint("c", len(types))
		types[name] = typ
		for row, cell := range []string{name, values[0], values[1], values[2], ""} {
			rows[row] = append(rows[row], cell)
		}
	}
	for typ, values := range rising {
		add(typ, values)
	}
	add(dtype.Bool, [3]string{"True", "False", "True"})
	add(dtype.Decimal(5, 2), [3]string{"-999.99", "0.00", "1.50"})
	add(dtype.Decimal(18, 0), [3]string{"-999999999999999999", "0", "7"})
	add(dtype.Timestamp(dtype.Second, "+05:30"), [3]string{"1960-01-01 00:00:01+05:30", "", "9000-01-01 00:00:00+05:30"})
	add(dtype.OrderedCategory("S", "unused", "M", ""), [3]string{"M", "S", "M"})
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	df := backendtest.CSV(t, local.Backend{}, text.String(), types)
	var all []expr.Expr
	for _, name := range df.Columns() {
		all = append(all, expr.Col(name))
	}
	return df.Assign("struct", expr.StructOf(all...)).Assign("list", expr.ListOf(expr.Col("struct"), expr.Col("struct"))).Assign("null", expr.Lit(nil))
}

// sameFrame checks the labels, types and values of a frame.
func sameFrame(t *testing.T, what string, got, want *frame.DataFrame) {
	t.Helper()
	var texts [2]bytes.Buffer
	for i, df := range []*frame.DataFrame{got, want} {
		if err := df.WriteCSV(t.Context(), &texts[i], opt.WithIndex(true)); err != nil {
			t.Fatalf("%s: %v", what, err)
		}
	}
	if !slices.Equal(got.Schema().Fields, want.Schema().Fields) || texts[0].String() != texts[1].String() {
		t.Fatalf("%s:\ngot  %v\n%.2000s\nwant %v\n%.2000s", what, got.Schema().Fields, &texts[0], want.Schema().Fields, &texts[1])
	}
}

func TestTypedFilesKeepValuesTypesAndLabels(t *testing.T) {
	all, ctx := everyType(t), t.Context()
	twice := all.SetIndexBy(expr.Col("c0"), expr.Col("c1").As("k"))
	for name, codecs := range typedFiles {
		path := filepath.Join(t.TempDir(), name)
		for _, codec := range codecs {
			for what, df := range map[string]*frame.DataFrame{"all": all, "no rows": all.Head(0), "a level named as a column": twice} {
				if err := df.Write(ctx, path, withArrow, codec); err != nil {
					t.Fatal(name, what, err)
				}
				read, err := frame.Read(ctx, path, withArrow)
				if err != nil {
					t.Fatal(name, what, err)
				}
				sameFrame(t, name+", "+what, read, df)
				sameFrame(t, name+" scanned, "+what, frame.Scan(ctx, path, withArrow).Select("list", "c3"), df.Select("list", "c3"))
			}
		}
		kept := all.Filter(expr.Position().Gt(1))
		if err := kept.Write(ctx, path, withArrow, opt.WithIndex(true)); err != nil {
			t.Fatal(err)
		}
		sameFrame(t, name+" with row numbers", frame.Scan(ctx, path, withArrow), kept)
		if err := twice.Write(ctx, path, withArrow, opt.WithIndex(false)); err != nil {
			t.Fatal(err)
		}
		sameFrame(t, name+" without its index", frame.Scan(ctx, path, withArrow), all)
	}
}

func TestAStoredIndexMayStayAColumn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := backendtest.CSV(t, local.Backend{}, "k,v\na,1\n").SetIndex("k").Write(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	if got := frame.Scan(t.Context(), path, opt.IndexCol{}).Columns(); !slices.Equal(got, []string{"k", "v"}) {
		t.Errorf("the columns are %q", got)
	}
}
