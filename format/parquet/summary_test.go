package parquet_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
)

func compare(x, y any) int {
	a, b := reflect.ValueOf(x), reflect.ValueOf(y)
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Or(cmp.Compare(a.Float(), b.Float()), cmp.Compare(1/a.Float(), 1/b.Float())) // -0 before 0
	case a.Kind() == reflect.Bool:
		return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y))
	case a.Kind() == reflect.Struct:
		return x.(column.Decimal).Unscaled.Cmp(y.(column.Decimal).Unscaled)
	}
	return cmp.Compare(fmt.Sprintf("%s", x), fmt.Sprintf("%s", y))
}

// checkSummary fails unless all that s says is true of c.
func checkSummary(t *testing.T, name string, s plan.Summary, c column.Column) {
	t.Helper()
	if s.AllPresent && c.Missing() > 0 || s.AllMissing && c.Missing() < c.Len {
		t.Errorf("column %q has %d of %d missing, but its summary is %+v", name, c.Missing(), c.Len, s)
	}
	if s.Range.Len == 0 {
		return
	}
	if err := s.Range.Check(); err != nil || s.Range.Type != c.Type || s.Range.Len != 2 || s.Range.Missing() > 0 {
		t.Fatalf("column %q has the range %+v: %v", name, s.Range, err)
	}
	lo, hi := stored(s.Range, 0), stored(s.Range, 1)
	for _, v := range valuesOf(c) {
		if v != nil && (compare(lo, v) > 0 || compare(v, hi) > 0) {
			t.Fatalf("column %q has %v, outside %v to %v", name, v, lo, hi)
		}
	}
}

func summaryOf(t *testing.T, path, name string) plan.Summary {
	t.Helper()
	source := open(t, path)
	return source.Summary(0, source.Schema().Index(name))
}

func TestSummaryTellsWhatIsKnown(t *testing.T) {
	// The ranges are those of the values from which testdata/make.py draws.
	for name, want := range map[string]string{
		"bool": "[false true]", "int8": "[-128 127]", "uint32": "[0 4294967295]", "uint64": "[0 18446744073709551615]",
		"float16": "[-Inf +Inf]", "string": "[ żółw]", "binary": "[[] [255 254]]", "decimal5": "[-999.99 999.99]",
		"timestamp_us": "[-1 1700000000123]", "no_ints": "[]",
	} {
		s := summaryOf(t, "testdata/dictionary.parquet", name)
		if got := fmt.Sprint(valuesOf(s.Range)); got != want || s.AllMissing != (name == "no_ints") {
			t.Errorf("%s has the range %s, want %s; all missing: %t", name, got, want, s.AllMissing)
		}
	}
	if !summaryOf(t, "testdata/fallback.parquet", "n").AllPresent {
		t.Error("a column without nulls is not known to be complete")
	}
	if s := summaryOf(t, "testdata/int96.parquet", "timestamp_ns"); s.Range.Len > 0 {
		t.Errorf("INT96 has no order, but the range %v", valuesOf(s.Range))
	}
}

// withFooter returns the name of a copy of a file whose footer has been edited.
func withFooter(t *testing.T, path string, edit func(*format.FileMetaData)) string {
	t.Helper()
	data := load(t, path)
	start := len(data) - 8 - int(binary.LittleEndian.Uint32(data[len(data)-8:]))
	var footer format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[start:len(data)-8], &footer); err != nil {
		t.Fatal(err)
	}
	edit(&footer)
	return save(t, framed(data[4:start], marshal(t, &footer)))
}

func marshal[T any](t *testing.T, value *T) []byte {
	t.Helper()
	data, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func eachStatistics(footer *format.FileMetaData, edit func(name string, s *format.Statistics)) {
	for _, group := range footer.RowGroups {
		for i := range group.Columns {
			edit(group.Columns[i].MetaData.PathInSchema[0], &group.Columns[i].MetaData.Statistics)
		}
	}
}

func TestSummaryTrustsOldStatisticsOnlyForSignedNumbers(t *testing.T) {
	path := withFooter(t, "testdata/dictionary.parquet", func(footer *format.FileMetaData) {
		footer.ColumnOrders = nil
		eachStatistics(footer, func(_ string, s *format.Statistics) {
			s.Min, s.Max, s.MinValue, s.MaxValue = s.MinValue, s.MaxValue, nil, nil
		})
	})
	for name, want := range map[string]int{"int32": 2, "float64": 2, "date": 2, "uint32": 0, "string": 0, "decimal9": 0, "float16": 0} {
		if got := summaryOf(t, path, name).Range.Len; got != want {
			t.Errorf("%s has a range of %d values, want %d", name, got, want)
		}
	}
}

func TestSummaryOfFloats(t *testing.T) {
	for _, c := range []struct {
		lo, hi float64
		want   string
	}{{0, math.Copysign(0, -1), "[-0 0]"}, {1, math.NaN(), "[]"}, {math.NaN(), 1, "[]"}, {2, 1, "[]"}} {
		path := withFooter(t, "testdata/checksums.parquet", func(footer *format.FileMetaData) {
			footer.RowGroups[0].Columns[1].MetaData.Statistics = format.Statistics{
				MinValue: binary.LittleEndian.AppendUint64(nil, math.Float64bits(c.lo)),
				MaxValue: binary.LittleEndian.AppendUint64(nil, math.Float64bits(c.hi)),
			}
		})
		s := summaryOf(t, path, "float64")
		if got := fmt.Sprint(valuesOf(s.Range)); got != c.want || s.AllPresent {
			t.Errorf("%v to %v gives %s, want %s; all present, though there may be a NaN: %t", c.lo, c.hi, got, c.want, s.AllPresent)
		}
	}
}

func TestBoundsIgnoreFalseStatistics(t *testing.T) {
	path := withFooter(t, "testdata/fallback.parquet", func(footer *format.FileMetaData) {
		eachStatistics(footer, func(_ string, s *format.Statistics) { s.MaxValue, s.Max = s.MinValue, s.Min })
	})
	got := read(t, 1, open(t, path), []int{0}, []int{0}).Columns[0].Bounds
	if want := (column.Bounds{Min: 0, Max: 74, Known: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
