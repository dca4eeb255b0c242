package arrowdata

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
)

var (
	int8s     = arrow.PrimitiveTypes.Int8
	int64s    = arrow.PrimitiveTypes.Int64
	strings32 = arrow.BinaryTypes.String
)

func parsed(t *testing.T, typ arrow.DataType, values string) arrow.ArrayData {
	t.Helper()
	a, _, err := array.FromJSON(memory.DefaultAllocator, typ, strings.NewReader(values))
	if err != nil {
		t.Fatal(typ, err)
	}
	return a.Data()
}

// raw returns an array whose buffers are as given. The first is its validity.
func raw(typ arrow.DataType, n int, children []arrow.ArrayData, buffers ...[]byte) *array.Data {
	all := make([]*memory.Buffer, len(buffers))
	for i, b := range buffers {
		all[i] = memory.NewBufferBytes(b)
	}
	return array.NewData(typ, n, all, children, array.UnknownNullCount, 0)
}

func bytesOf[T any](values ...T) []byte { return mem.Cast[byte](values) }

func encoded(indices, values arrow.ArrayData) *array.Data {
	typ := &arrow.DictionaryType{IndexType: indices.DataType(), ValueType: values.DataType()}
	return array.NewDataWithDictionary(typ, indices.Len(), indices.Buffers(), indices.NullN(), 0, values.(*array.Data))
}

func imported(data arrow.ArrayData) (string, error) {
	typ, err := FromType(data.DataType(), data)
	if err != nil {
		return "", err
	}
	c, err := new(Importer).Column(typ, data)
	if err != nil {
		return "", err
	}
	list := column.OfLists([]int64{0, int64(c.Len)}, c, nil)
	return fmt.Sprintf("%s %s", typ, text.JSON(&list)(nil, 0)), c.Check()
}

func TestForeignArrays(t *testing.T) {
	const long = `"more than twelve bytes"`
	from := func(typ arrow.DataType, values string) arrow.ArrayData { // a slice that leaves out the first row
		data := parsed(t, typ, values)
		return array.NewSliceData(data, 1, int64(data.Len()))
	}
	for want, data := range map[string]arrow.ArrayData{
		`null [null]`:                        from(arrow.Null, `[null,null]`),
		`bool [null,true]`:                   from(arrow.FixedWidthTypes.Boolean, `[false,null,true]`),
		`float32 [1.5,null]`:                 from(arrow.FixedWidthTypes.Float16, `[0,1.5,null]`),
		`string ["é",null]`:                  from(strings32, `["a","é",null]`),
		`string [null,"b",` + long + `]`:     from(arrow.BinaryTypes.StringView, `["a",null,"b",`+long+`]`),
		`binary [null,"AQI="]`:               from(&arrow.FixedSizeBinaryType{ByteWidth: 2}, `["AAA=",null,"AQI="]`),
		`date ["1969-12-31"]`:                from(arrow.FixedWidthTypes.Date64, `[0,-86400000]`),
		`duration[s] ["0 days 00:01:01"]`:    from(arrow.FixedWidthTypes.Time32s, `[0,61]`),
		`duration[us] ["0 days 00:00:01"]`:   from(arrow.FixedWidthTypes.Time64us, `[0,1000000]`),
		`decimal(5,2) [-1.25]`:               from(&arrow.Decimal32Type{Precision: 5, Scale: 2}, `["0","-1.25"]`),
		`decimal(12,2) [-1.25]`:              from(&arrow.Decimal64Type{Precision: 12, Scale: 2}, `["0","-1.25"]`),
		`decimal(30,2) [-1.25,null]`:         from(&arrow.Decimal256Type{Precision: 30, Scale: 2}, `["0","-1.25",null]`),
		`list<int8> [[2,null],null,[]]`:      from(arrow.ListOf(int8s), `[[1],[2,null],null,[]]`),
		`list<int8> [null,[3,4]]`:            from(arrow.FixedSizeListOf(2, int8s), `[[1,2],null,[3,4]]`),
		`list<int8> [[2,3],null]`:            from(arrow.ListViewOf(int8s), `[[1],[2,3],null]`),
		`struct<a: int8> [null,{"a":3}]`:     from(arrow.StructOf(arrow.Field{Name: "a", Type: int8s, Nullable: true}), `[{"a":1},null,{"a":3}]`),
		`category[b, a] ["b",null,"b",null]`: encoded(parsed(t, int8s, `[2,1,0,null]`), parsed(t, strings32, `["b",null,"b","a"]`)),
		`int64 [7,null]`:                     encoded(parsed(t, int64s, `[1,null]`), parsed(t, int64s, `[5,7]`)),
		`int64 [1,null]`:                     raw(int64s, 2, nil, []byte{0b1111_1101}, bytesOf[int64](1, 99)),
		`int64 [258]`:                        raw(int64s, 1, nil, nil, bytesOf[int64](258<<8, 0)[1:]),
		`float64 [null,2.0]`:                 raw(arrow.PrimitiveTypes.Float64, 2, nil, nil, bytesOf(math.NaN(), 2)),
		`string [null,"b"]`:                  raw(strings32, 2, nil, []byte{2}, bytesOf[int32](0, 1, 2), []byte("\xffb")),
		`struct<a: int8> [null]`:             raw(arrow.StructOf(arrow.Field{Name: "a", Type: int8s}), 1, []arrow.ArrayData{parsed(t, int8s, `[4]`)}, []byte{0}),

		`timestamp[ms, Europe/Berlin] ["1970-01-01T01:00:01+01:00"]`:       from(&arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "Europe/Berlin"}, `[0,1000]`),
		`list<struct<key: string, value: int8>> [[{"key":"k","value":1}]]`: from(arrow.MapOf(strings32, int8s), `[[],[{"key":"k","value":1}]]`),
	} {
		if got, err := imported(data); got != want || err != nil {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestDamagedArraysAreRefused(t *testing.T) {
	one := []arrow.ArrayData{parsed(t, int8s, `[1]`)}
	for _, c := range []struct {
		data arrow.ArrayData
		want string
	}{
		{raw(int64s, 2, nil, nil, bytesOf[int64](1)), "too short"},
		{raw(int8s, 9, nil, []byte{1}, make([]byte, 9)), "bitmap"},
		{raw(strings32, 2, nil, nil, bytesOf[int32](0, 2, 1), []byte("ab")), "offsets"},
		{raw(strings32, 1, nil, nil, bytesOf[int32](0, 3), []byte("ab")), "offsets"},
		{raw(strings32, 2, nil, nil, bytesOf[int32](0, 1, 2), []byte("é")), "not UTF-8"},
		{raw(arrow.BinaryTypes.StringView, 1, nil, nil, bytesOf[int32](20, 0, 5, 0)), "offsets"},
		{raw(arrow.ListOf(int8s), 1, one, nil, bytesOf[int32](0, 2)), "offsets"},
		{raw(arrow.ListOf(int8s), 1, nil, nil, bytesOf[int32](0, 0)), "no array of elements"},
		{raw(arrow.FixedSizeListOf(2, int8s), 1, one, nil), "offsets"},
		{raw(arrow.ListViewOf(int8s), 1, one, nil, bytesOf[int32](1), bytesOf[int32](1)), "offsets"},
		{raw(arrow.StructOf(arrow.Field{Name: "a", Type: int8s}), 2, one, nil), "lacks rows"},
		{raw(&arrow.Decimal128Type{Precision: 1}, 1, nil, nil, bytesOf[int64](10, 0)), "more digits"},
		{encoded(parsed(t, int8s, `[-1]`), parsed(t, strings32, `["a"]`)), "outside its dictionary"},
		{encoded(parsed(t, int8s, `[1]`), parsed(t, strings32, `["a"]`)), "outside its dictionary"},
		{raw(arrow.FixedWidthTypes.MonthInterval, 1, nil, nil, bytesOf[int32](1)), "no column holds"},
		{raw(&arrow.TimestampType{TimeZone: "Mars/Olympus"}, 1, nil, nil, bytesOf[int64](1)), "unknown time zone"},
	} {
		if _, err := imported(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.data.DataType(), err, c.want)
		}
	}
}

func TestCleanNumbersShareMemory(t *testing.T) {
	c := column.Of(dtype.Float64, []float64{1, 0, 3}, column.Bitmap{0b101})
	if back, err := FromArray(Array(&c)); err != nil || &back.Data[0] != &c.Data[0] || back.Has(1) {
		t.Error("the values were copied or changed", err)
	}
}
