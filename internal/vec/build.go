package vec

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Integer is any integer that a column stores.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Float is any float that a column stores.
type Float interface{ float32 | float64 }

// Number is any integer or float that a column stores.
type Number interface{ Integer | Float }

// Missing returns n missing values.
func Missing(a *mem.Arena, t dtype.Type, n int) column.Column {
	out := column.Column{Type: t, Len: n, Valid: NoBits(a, n)}
	switch {
	case t.IsText():
		out.Offsets = mem.Zeros[int64](a, n+1)
	case t.IsList():
		out.Offsets, out.Children = mem.Zeros[int64](a, n+1), []column.Column{Missing(a, t.Element(), 0)}
	case t.IsStruct():
		for _, f := range t.Fields() {
			out.Children = append(out.Children, Missing(a, f.Type, n))
		}
	case t == dtype.Bool:
		out.Data = mem.Cast[byte](NoBits(a, n))
	default:
		out.Data = take64(a, n*t.Width())
		clear(out.Data)
	}
	return out
}

// Empty returns a table without rows.
func Empty(schema *dtype.Schema) *column.Table {
	t := &column.Table{Schema: schema, Columns: make([]column.Column, len(schema.Fields))}
	for i, f := range schema.Fields {
		t.Columns[i] = Missing(nil, f.Type, 0)
	}
	return t
}

// Sequence returns the n integers from start.
func Sequence(a *mem.Arena, start int64, n int) column.Column {
	out := column.Of(dtype.Int64, mem.Iota(mem.Take[int64](a, n), start), nil)
	out.Bounds = column.Bounds{Min: start, Max: start + int64(max(n-1, 0)), Known: true}
	return out
}

// KeptSequence returns the n > 0 integers from start whose bit in keep is set.
func KeptSequence(a *mem.Arena, start int64, keep column.Bitmap, n int) column.Column {
	values := mem.Take[int64](a, n)
	for i, position := range simd.Positions(mem.Take[uint32](a, n+simd.Margin), keep) {
		values[i] = start + int64(position)
	}
	out := column.Of(dtype.Int64, values, nil)
	out.Bounds = column.Bounds{Min: values[0], Max: values[n-1], Known: true}
	return out
}

// Clone returns a copy of c on the heap. It shares the dictionary, which never lives in an arena.
func Clone(c *column.Column) column.Column {
	out := *c
	out.Valid = mem.Clone(c.Valid)
	switch {
	case c.Type.IsStruct():
		out.Children = eachChild(c, Clone)
	case c.Type.IsList():
		elements := c.Elements()
		out.Children, out.Offsets = []column.Column{Clone(&elements)}, Rebased(nil, c)
	case c.Offsets == nil:
		out.Data = take64(nil, len(c.Data))
		copy(out.Data, c.Data)
	default:
		out.Data, out.Offsets = mem.Clone(c.Data[c.Offsets[0]:c.Offsets[c.Len]]), Rebased(nil, c)
	}
	return out
}

// CloneTable returns a copy of t on the heap.
func CloneTable(t *column.Table) *column.Table {
	out := &column.Table{Schema: t.Schema, Columns: make([]column.Column, len(t.Columns)), Len: t.Len}
	for i := range t.Columns {
		out.Columns[i] = Clone(&t.Columns[i])
	}
	return out
}

// ZeroMissing zeroes the missing rows of a fixed-width or boolean column whose data the caller owns.
func ZeroMissing(c *column.Column) {
	switch width := c.Width(); {
	case c.Valid == nil:
	case width == 8:
		simd.Mask(column.Values[uint64](c), c.Valid)
	case width == 4:
		simd.Mask(column.Values[uint32](c), c.Valid)
	case width > 0:
		for i := range c.Valid.Zeros(c.Len) {
			clear(c.Data[i*width : (i+1)*width])
		}
	case c.Type == dtype.Bool:
		bits := c.Bits()
		for w, word := range c.Valid {
			bits[w] &= word
		}
	}
}

// DropNaN makes the NaNs of a column whose data the caller owns missing.
func DropNaN(a *mem.Arena, c *column.Column) {
	switch c.Type {
	case dtype.Float64:
		dropNaN(a, c, column.Values[float64](c))
	case dtype.Float32:
		dropNaN(a, c, column.Values[float32](c))
	}
}

func dropNaN[T Float](a *mem.Arena, c *column.Column, values []T) {
	if !simd.HasNaN(values) {
		return
	}
	numbers := NewBitmap(a, c.Len).Fill(c.Len)
	for i := range simd.NaNs(values) {
		numbers.Clear(i)
		values[i] = 0
	}
	c.Valid = Both(a, c.Valid, numbers)
}

// Measure returns the tight bounds of an integer or temporal column, whatever it has recorded.
// They are unknown for other types, and for unsigned values above the int64 range.
func Measure(c *column.Column) column.Bounds {
	switch c.Type.Storage() {
	case dtype.Int8:
		return measure[int8](c)
	case dtype.Int16:
		return measure[int16](c)
	case dtype.Int32:
		return measure[int32](c)
	case dtype.Int64:
		return measure[int64](c)
	case dtype.Uint8:
		return measure[uint8](c)
	case dtype.Uint16:
		return measure[uint16](c)
	case dtype.Uint32:
		return measure[uint32](c)
	case dtype.Uint64:
		b := measure[int64](c)
		b.Known = b.Min >= 0
		return b
	}
	return column.Bounds{}
}

func measure[T Integer](c *column.Column) column.Bounds {
	values := column.Values[T](c)
	lo, hi := simd.Extremes(values)
	if c.Valid != nil && (lo == 0 || hi == 0) { // the zero may be a missing row's
		lo, hi = math.MaxInt64, math.MinInt64
		for i := range c.Valid.Ones() {
			lo, hi = min(lo, int64(values[i])), max(hi, int64(values[i]))
		}
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	return column.Bounds{Min: lo, Max: hi, Known: true}
}

// Int64s returns the values of a boolean, integer or temporal column as 64-bit words.
func Int64s(a *mem.Arena, c *column.Column) []int64 {
	switch c.Type.Storage().Kind() {
	case dtype.KindBool:
		out, bits := mem.Take[int64](a, c.Len), c.Bits()
		for i := range out {
			out[i] = int64(bits[i>>6] >> (i & 63) & 1)
		}
		return out
	case dtype.KindInt8:
		return Convert[int64](a, column.Values[int8](c))
	case dtype.KindInt16:
		return Convert[int64](a, column.Values[int16](c))
	case dtype.KindInt32:
		return Convert[int64](a, column.Values[int32](c))
	case dtype.KindUint8:
		return Convert[int64](a, column.Values[uint8](c))
	case dtype.KindUint16:
		return Convert[int64](a, column.Values[uint16](c))
	case dtype.KindUint32:
		return Convert[int64](a, column.Values[uint32](c))
	}
	return column.Values[int64](c)
}
