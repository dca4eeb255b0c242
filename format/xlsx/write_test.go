package xlsx_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/xlsx"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func written(t *testing.T, df *frame.DataFrame, options ...opt.ForWrite) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := df.WriteAs(t.Context(), &out, xlsx.Format, options...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	micros := dtype.Timestamp(dtype.Microsecond, "")
	for _, c := range []struct {
		typ      dtype.Type
		values   string
		declared bool
	}{
		{dtype.Int64, "0\n-7\n123456789012\n9007199254740993\n-9223372036854775808", false},
		{dtype.Int64, "1234567890123456789", false},
		{dtype.Uint64, "1\n18446744073709551615", true},
		{dtype.Float64, "0.30000000000000004\n1e308\n5e-324\ninf\n-inf\n1.2345678901234567e18", false},
		{dtype.Float32, "0.1", true},
		{dtype.Decimal(30, 4), "12.5\n12345678901234567890.1234\n-0.0001", true},
		{dtype.Bool, "True\nFalse", false},
		{dtype.String, "007\n\"\"\n\"NA\"\n=1+1\n\" a\r\nb \"\n_x0041_x0042_\n<&>😀\n\x01\uffff_x0041\x02", false},
		{dtype.Binary, "ab\n\x01é", true},
		{dtype.Date, "2024-01-31\n1900-02-28\n1066-10-14", true},
		{micros, "2024-01-31 12:00:00.000001\n2024-01-31 23:59:59.999\n1850-01-01 00:00:00\n9999-12-31 23:59:59.999999", false},
		{dtype.Timestamp(dtype.Nanosecond, ""), "2024-01-31 12:00:00.000000001\n2024-01-31 12:00:00", true},
		{dtype.Timestamp(dtype.Microsecond, "Europe/Berlin"), "2024-10-27 02:30:00+02:00\n2024-10-27 02:30:00+01:00", true},
		{dtype.Duration(dtype.Microsecond), "36h\n1us\n-90m\n2000h", false},
		{dtype.Category("a", "b"), "b\na", true},
	} {
		types := opt.Types{"v": c.typ}
		df, err := frame.ReadCSV(t.Context(), "in.csv", types, frame.FromReader(strings.NewReader("v\n"+c.values+"\nNA\n")))
		if err != nil {
			t.Fatal(err)
		} else if !c.declared {
			types = nil
		}
		if got, want := read(t, written(t, df), types), shown(t, df, nil); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestARowOfMissingValuesIsKept(t *testing.T) {
	df := frame.New(series.Of("a", []float64{math.NaN(), 1.5}), series.Of("b", []float64{math.NaN(), 2.5}))
	if got := read(t, written(t, df)); got != "a float64 [nil|1.5]; b float64 [nil|2.5]" {
		t.Error(got)
	}
	if got := read(t, written(t, df, opt.WithIndex(true), opt.NARep("-"))); got != "Unnamed: 0 int64 [0|1]; a string [-|1.5]; b string [-|2.5]" {
		t.Error(got)
	}
}

func TestTextIsNeverAFormula(t *testing.T) {
	book := written(t, frame.New(series.Of("=A1", []string{"=1+1", "</t></is><f>1</f>"})))
	archive, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil || bytes.Contains(sheet, []byte("<f>")) || bytes.Count(sheet, []byte(`t="inlineStr"`)) != 3 {
		t.Errorf("%s, %v", sheet, err)
	}
}

func TestExcelsLimitsAreRefused(t *testing.T) {
	var wide []*series.Series
	for i := range 16385 {
		wide = append(wide, series.Of(strconv.Itoa(i), []bool{}))
	}
	for want, df := range map[string]*frame.DataFrame{
		"16384 columns": frame.New(wide...),
		`cell A3, in column "a": a cell holds 32767 characters`: frame.New(series.Of("a", []string{strings.Repeat("é", 32767), strings.Repeat("😀", 16384)})),
	} {
		if err := df.WriteAs(t.Context(), io.Discard, xlsx.Format); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	if err := frame.New(series.Of("a", make([]bool, 1<<20))).WriteAs(t.Context(), io.Discard, xlsx.Format); err == nil || !strings.Contains(err.Error(), "1048576 rows") {
		t.Error(err)
	}
}

func TestSeveralSheets(t *testing.T) {
	path, a, b := filepath.Join(t.TempDir(), "out.xlsx"), frame.New(series.Of("a", []int{1})), frame.New(series.Of("b", []int{2}))
	if err := xlsx.Write(t.Context(), path, []xlsx.Sheet{{"First", a}, {"Sheet1", b}}); err != nil {
		t.Fatal(err)
	}
	for _, second := range []xlsx.Sheet{{"first", b}, {"a/b", b}, {"", b}, {strings.Repeat("x", 32), b}, {"Second", nil}} {
		if err := xlsx.Write(t.Context(), path, []xlsx.Sheet{{"First", b}, second}); err == nil {
			t.Errorf("sheet %q was written", second.Name)
		}
	}
	if names, err := xlsx.SheetNames(t.Context(), path); err != nil || !slices.Equal(names, []string{"First", "Sheet1"}) {
		t.Error(names, err)
	}
	book, err := os.ReadFile(path)
	if got := read(t, book) + read(t, book, opt.SheetIndex(1)); err != nil || got != "a int64 [1]b int64 [2]" {
		t.Error(got, err)
	}
}
