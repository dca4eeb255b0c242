package arrowdata

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Array returns c as an array of its [Type].
func Array(c *column.Column) arrow.Array { return array.MakeFromData(new(Exporter).data(c)) }

// Record returns t as a record of its [Schema].
func Record(t *column.Table) arrow.RecordBatch { return new(Exporter).Record(t) }

// Exporter makes the records of one stream. They share their dictionaries, so that each is sent once.
type Exporter struct {
	// KeepCodes, for an [Importer] of OwnData, leaves dictionary text as it is and gives only a category's codes.
	// The records' types then depend on how their columns are stored.
	KeepCodes bool

	dictionaries map[*column.Dictionary]*array.Data
}

// Record returns the rows of t.
func (x *Exporter) Record(t *column.Table) arrow.RecordBatch {
	fields, data := x.fields(t.Schema.Fields, t.Columns)
	arrays := make([]arrow.Array, len(data))
	for i := range data {
		arrays[i] = array.MakeFromData(data[i])
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(t.Len))
}

func (x *Exporter) fields(names []dtype.Field, columns []column.Column) ([]arrow.Field, []arrow.ArrayData) {
	fields, data := make([]arrow.Field, len(columns)), make([]arrow.ArrayData, len(columns))
	for i := range columns {
		data[i] = x.data(&columns[i])
		fields[i] = arrow.Field{Name: names[i].Name, Type: data[i].DataType(), Nullable: true}
	}
	return fields, data
}

func (x *Exporter) data(c *column.Column) *array.Data {
	buffers, missing := []*memory.Buffer{nil}, c.Missing()
	add := func(b []byte) { buffers = append(buffers, memory.NewBufferBytes(b)) }
	if missing > 0 && c.Type != dtype.Null {
		buffers[0] = memory.NewBufferBytes(mem.Cast[byte](c.Valid))
	}
	var (
		t        arrow.DataType
		children []arrow.ArrayData
	)
	switch {
	case c.Type == dtype.Null:
		t = arrow.Null
	case c.Type.IsStruct():
		var fields []arrow.Field
		fields, children = x.fields(c.Type.Fields(), c.Children)
		t = arrow.StructOf(fields...)
	case c.Type.IsList():
		elements := c.Elements()
		add(offsetsFromZero(c))
		children = []arrow.ArrayData{x.data(&elements)}
		t = arrow.LargeListOf(children[0].DataType())
	case c.Type.IsCategory() && x.KeepCodes:
		add(c.Data)
		t = arrow.PrimitiveTypes.Int32
	case c.Type.IsCategory():
		add(c.Data)
		values := x.dictionary(c.Text().Dict)
		if c.Type == dtype.Category() || c.Type == dtype.OrderedCategory() {
			values = array.NewSliceData(values, 0, 0).(*array.Data)
		}
		return array.NewDataWithDictionary(Type(c.Type), c.Len, buffers, missing, 0, values)
	case c.Dict != nil && x.KeepCodes:
		add(c.Data)
		t = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint32, ValueType: Type(c.Type), Ordered: c.Dict.Sorted}
		return array.NewDataWithDictionary(t, c.Len, buffers, missing, 0, x.dictionary(c.Dict))
	case c.Type.IsText():
		plain := vec.Plain(nil, c)
		add(offsetsFromZero(&plain))
		add(plain.Data[plain.Offsets[0]:plain.Offsets[c.Len]])
		t = Type(c.Type)
	default:
		add(c.Data)
		t = Type(c.Type)
	}
	return array.NewData(t, c.Len, buffers, children, missing, 0)
}

func offsetsFromZero(c *column.Column) []byte {
	if c.Offsets[0] == 0 {
		return mem.Cast[byte](c.Offsets)
	}
	return mem.Cast[byte](vec.Rebased(nil, c))
}

func (x *Exporter) dictionary(d *column.Dictionary) *array.Data {
	if x.dictionaries == nil {
		x.dictionaries = map[*column.Dictionary]*array.Data{}
	}
	if x.dictionaries[d] == nil {
		x.dictionaries[d] = x.data(&d.Values)
	}
	return x.dictionaries[d]
}
