package parquet_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// corpus holds data/ of apache/parquet-testing.
const corpus = "../../../shared/formats/parquet"

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func open(t testing.TB, pattern string) plan.Source {
	t.Helper()
	source, err := openPath(t.Context(), pattern)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func readAll(ctx context.Context, pattern string) (*column.Table, error) {
	source, err := openPath(ctx, pattern)
	if err != nil {
		return nil, err
	}
	return source.Read(ctx, upTo(len(source.Parts())), upTo(len(source.Schema().Fields)))
}

// read returns a result that keeps the promises of package column.
func read(t *testing.T, threads int, source plan.Source, parts, cols []int) *column.Table {
	t.Helper()
	table, err := source.Read(par.WithThreads(t.Context(), threads), parts, cols)
	if err == nil {
		err = table.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// stored returns row i with times as their numbers.
func stored(c column.Column, i int) any {
	if !c.Has(i) {
		return nil
	}
	c.Type = c.Type.Storage()
	return c.Value(i)
}

// digest sums up values as testdata/make.py does.
func digest(pieces ...column.Column) string {
	sum := sha256.New()
	for _, c := range pieces {
		for i := range c.Len {
			fmt.Fprintln(sum, spelled(c, i))
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}

func spelled(c column.Column, i int) string {
	if c.Has(i) && c.Type.IsNested() {
		parts := ""
		for _, child := range c.Children {
			for lo, hi := span(c, i); lo < hi; lo++ {
				parts += spelled(child, lo) + " "
			}
		}
		return fmt.Sprintf("%x", "["+parts+"]")
	}
	switch v := stored(c.Text(), i).(type) {
	case nil:
		return "-"
	case bool:
		return fmt.Sprintf("%x", map[bool]string{false: "0", true: "1"}[v])
	case float32, float64:
		return fmt.Sprintf("%x", fmt.Sprintf("%016x", math.Float64bits(reflect.ValueOf(v).Float())))
	case []byte:
		return fmt.Sprintf("%x", v)
	default:
		return fmt.Sprintf("%x", fmt.Sprint(v))
	}
}

// span returns the rows of a nested column's children that make up one of its own.
func span(c column.Column, i int) (lo, hi int) {
	if c.Type.IsList() {
		return int(c.Offsets[i]), int(c.Offsets[i+1])
	}
	return i, i + 1
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestReadsAsPyarrowDoes(t *testing.T) { compareWithPyarrow(t, "testdata", "expected.tsv") }

func TestReadsTheCorpusAsPyarrowDoes(t *testing.T) {
	if _, err := os.Stat(corpus); err != nil {
		t.Skip(err)
	}
	compareWithPyarrow(t, corpus, "corpus.tsv")
}

func compareWithPyarrow(t *testing.T, folder, list string) {
	text, err := os.ReadFile(filepath.Join("testdata", list))
	if err != nil {
		t.Fatal(err)
	}
	byFile := map[string][][]string{}
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		byFile[cells[0]] = append(byFile[cells[0]], cells[1:])
	}
	for name, columns := range byFile {
		t.Run(name, func(t *testing.T) {
			source := open(t, filepath.Join(folder, name))
			if n := len(source.Schema().Fields); n != len(columns) {
				t.Fatalf("%d columns, want %d", n, len(columns))
			}
			for col, want := range columns {
				compareColumn(t, source, col, want[0], want[1], want[2])
			}
		})
	}
}

func compareColumn(t *testing.T, source plan.Source, col int, name, typ, sum string) {
	parts := upTo(len(source.Parts()))
	if f := source.Schema().Fields[col]; f.Name != name || f.Type.String() != typ {
		t.Errorf("got column %q of %s, want %q of %s", f.Name, f.Type, name, typ)
	}
	var streamed []column.Column
	for _, part := range parts {
		c := read(t, 1, source, []int{part}, []int{col}).Columns[0]
		checkSummary(t, name, source.Summary(part, col), c)
		streamed = append(streamed, c)
	}
	if whole := read(t, 3, source, parts, []int{col}).Columns[0]; digest(whole) != sum || digest(streamed...) != sum {
		t.Errorf("column %q differs from pyarrow's; it starts with %v", name, valuesOf(whole.Slice(0, min(whole.Len, 8))))
	}
}

func valuesOf(c column.Column) []any {
	all := make([]any, c.Len)
	for i := range all {
		all[i] = stored(c, i)
	}
	return all
}

func TestSparkTimestampsKeepFarYears(t *testing.T) {
	if _, err := os.Stat(corpus); err != nil {
		t.Skip(err)
	}
	c := read(t, 1, open(t, corpus+"/int96_from_spark.parquet"), []int{0}, []int{0}).Columns[0]
	// From the script in the file's description, which ran in a zone 8 hours behind UTC.
	want := "[2024-01-01 20:34:56.123456 +0000 UTC 9999-12-31 03:00:00 +0000 UTC <nil> 290000-12-30 23:00:00 +0000 UTC]"
	if got := fmt.Sprint([]any{c.Value(0), c.Value(2), c.Value(4), c.Value(5)}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPandasRangeIndexAndPeriods(t *testing.T) {
	source := open(t, "testdata/periods.parquet")
	year := source.Schema().Index("year")
	if year < 0 {
		t.Fatalf("the columns are %q", source.Schema().Names())
	}
	for first, want := range [][]int64{{2030, 2027, 2024}, {2024}} {
		if got := column.Values[int64](&read(t, 2, source, []int{0, 1}[first:], []int{year}).Columns[0]); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	all := read(t, 2, source, []int{0, 1}, upTo(year))
	for i := 1; i < year; i += 2 { // pandas' start_time follows each column of periods
		for row := range all.Len {
			if got, want := all.Columns[i].Value(row), all.Columns[i+1].Value(row); got != want {
				t.Errorf("a period of %s starts at %v, want %v", all.Schema.Fields[i].Name, got, want)
			}
		}
	}
}

func openPath(ctx context.Context, pattern string, options ...opt.ForRead) (plan.Source, error) {
	in, err := storage.Find(ctx, pattern, storage.Options{})
	if err != nil {
		return nil, err
	}
	contents, err := parquet.Format.Open(ctx, format.Request{Input: in, Options: options})
	return contents.Source, err
}
