package wire

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

var arrowTypes = map[dtype.Type]arrow.DataType{
	dtype.Null: arrow.PrimitiveTypes.Int8, dtype.Bool: arrow.FixedWidthTypes.Boolean,
	dtype.Int8: arrow.PrimitiveTypes.Int8, dtype.Int16: arrow.PrimitiveTypes.Int16,
	dtype.Int32: arrow.PrimitiveTypes.Int32, dtype.Int64: arrow.PrimitiveTypes.Int64,
	dtype.Uint8: arrow.PrimitiveTypes.Uint8, dtype.Uint16: arrow.PrimitiveTypes.Uint16,
	dtype.Uint32: arrow.PrimitiveTypes.Uint32, dtype.Uint64: arrow.PrimitiveTypes.Uint64,
	dtype.Float32: arrow.PrimitiveTypes.Float32, dtype.Float64: arrow.PrimitiveTypes.Float64,
	dtype.String: arrow.BinaryTypes.LargeString, dtype.Binary: arrow.BinaryTypes.LargeBinary,
	dtype.Date: arrow.PrimitiveTypes.Date32,
}

func arrowType(t dtype.Type) arrow.DataType {
	switch t.Kind() {
	case dtype.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision()), Scale: int32(t.Scale())}
	case dtype.KindTimestamp:
		return &arrow.TimestampType{Unit: arrow.TimeUnit(t.Unit()), TimeZone: t.Zone()}
	case dtype.KindDuration:
		return &arrow.DurationType{Unit: arrow.TimeUnit(t.Unit())}
	}
	return arrowTypes[t]
}

// toArrow views c as Arrow data. If c has a dictionary, values is that.
func toArrow(c *column.Column, values *array.Data) *array.Data {
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(c.Data)}
	if c.Valid != nil {
		buffers[0] = memory.NewBufferBytes(mem.Cast[byte](c.Valid))
	}
	switch {
	case c.Dict != nil:
		t := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint32, ValueType: values.DataType(), Ordered: c.Dict.Sorted}
		return array.NewDataWithDictionary(t, c.Len, buffers, c.Missing(), 0, values)
	case c.Type.IsText():
		own := vec.Clone(c) // whose offsets start at zero
		buffers = []*memory.Buffer{buffers[0], memory.NewBufferBytes(mem.Cast[byte](own.Offsets)), memory.NewBufferBytes(own.Data)}
	}
	return array.NewData(arrowType(c.Type), c.Len, buffers, nil, c.Missing(), 0)
}

// fromArrow views data that toArrow made and IPC carried, so that it starts at offset zero.
// If it has a dictionary, dict is that.
func fromArrow(t dtype.Type, data arrow.ArrayData, dict *column.Dictionary) column.Column {
	c := column.Column{Type: t, Len: data.Len(), Dict: dict}
	buffer := func(i int) []byte {
		if b := data.Buffers()[i]; b != nil {
			return b.Bytes()
		}
		return nil
	}
	bitmap := func(i int) column.Bitmap {
		bits := vec.NoBits(nil, c.Len)
		copy(mem.Cast[byte](bits), buffer(i))
		return bits.Trim(c.Len)
	}
	if data.NullN() > 0 {
		c.Valid = bitmap(0)
	}
	switch {
	case c.Width() > 0:
		c.Data = buffer(1)[:c.Len*c.Width()]
		c.Bounds = vec.Measure(&c)
	case t.IsText():
		c.Offsets, c.Data = mem.Cast[int64](buffer(1))[:c.Len+1], buffer(2)
	default:
		c.Data = mem.Cast[byte](bitmap(1))
	}
	return c
}

// dictionaryOf returns a copy of the dictionary of data, or nil if it has none.
func dictionaryOf(t dtype.Type, data arrow.ArrayData) *column.Dictionary {
	encoded, ok := data.DataType().(*arrow.DictionaryType)
	if !ok {
		return nil
	}
	values := fromArrow(t, data.Dictionary(), nil)
	return &column.Dictionary{Values: vec.Clone(&values), Sorted: encoded.Ordered}
}
