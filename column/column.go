// Package column holds data in Arrow's memory layout, as plain structs that cost
// nothing to slice. Backends and file formats exchange these; programs use
// packages frame and series instead.
//
// Nothing changes a column once it has been handed on. Kernels rely on three
// promises beyond Arrow's, which [Column.Check] verifies: a missing row holds
// zero (or no bytes), no float is NaN, and a dictionary's values are distinct.
package column

import (
	"math"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// MaxRows is the most rows that one process holds in one table.
const MaxRows = math.MaxInt32

// Column is a run of values of one type.
type Column struct {
	Type dtype.Type
	Len  int
	// Valid has a bit set for each row that is present. It may be nil when all are.
	Valid Bitmap
	// Data holds fixed-width values, a boolean's bitmap, uint32 codes into Dict, or the bytes that Offsets cut.
	Data []byte
	// Offsets has Len+1 positions: in Data for text without a dictionary, and in its child for a list. The first need not be 0.
	Offsets []int64
	// Children has the elements of all lists, or a column of Len rows for each field of a struct.
	// A missing list has no elements, and the fields of a missing struct are missing. A category's Data is int32 positions in its type's values.
	Children []Column
	// Dict is set for text that is stored as codes.
	Dict   *Dictionary
	Bounds Bounds
}

// Bounds, when known, enclose the present values of an integer or temporal column. They need not be tight.
type Bounds struct {
	Min, Max int64
	Known    bool
}

// Union returns bounds that enclose both b and o.
func (b Bounds) Union(o Bounds) Bounds {
	return Bounds{min(b.Min, o.Min), max(b.Max, o.Max), b.Known && o.Known}
}

// Dictionary holds the values that codes stand for: at least one, all distinct and present.
type Dictionary struct {
	Values Column
	// Sorted says that the values rise, so that codes compare as their values do.
	Sorted bool
	// Origin, if set, is shared by successive states of one growing dictionary.
	// Of two dictionaries with one origin, the shorter is a prefix of the longer.
	Origin *Dictionary
}

// Family identifies the dictionaries in which a code means the same as in d.
func (d *Dictionary) Family() *Dictionary {
	if d.Origin != nil {
		return d.Origin
	}
	return d
}

// Of returns a column of a fixed-width type that keeps values as its data.
func Of[T any](t dtype.Type, values []T, valid Bitmap) Column {
	return Column{Type: t, Len: len(values), Valid: valid, Data: mem.Cast[byte](values)}
}

// OfBits returns a boolean column of n rows that keeps bits as its data.
func OfBits(n int, bits, valid Bitmap) Column {
	return Column{Type: dtype.Bool, Len: n, Valid: valid, Data: mem.Cast[byte](bits)}
}

// OfCodes returns a text column that keeps codes as its data.
func OfCodes(codes []uint32, dict *Dictionary, valid Bitmap) Column {
	c := Of(dict.Values.Type, codes, valid)
	c.Dict = dict
	return c
}

// Values views a fixed-width column's data as T.
func Values[T any](c *Column) []T { return mem.Cast[T](c.Data) }

// Bits views a boolean column's data.
func (c *Column) Bits() Bitmap { return mem.Cast[uint64](c.Data) }

// Codes views a dictionary column's data.
func (c *Column) Codes() []uint32 { return mem.Cast[uint32](c.Data) }

// Width returns the bytes that a row takes in Data, or 0 for booleans, plain text, lists and structs.
func (c *Column) Width() int {
	if c.Dict != nil {
		return 4
	}
	return c.Type.Width()
}

// Has reports whether row i is present.
func (c *Column) Has(i int) bool { return c.Valid == nil || c.Valid.Get(i) }

// Missing returns how many rows are missing.
func (c *Column) Missing() int {
	if c.Valid == nil {
		return 0
	}
	return c.Len - c.Valid.Count()
}

// Bytes returns present row i of a text column, without copying.
func (c *Column) Bytes(i int) []byte {
	if c.Dict != nil {
		c, i = &c.Dict.Values, int(c.Codes()[i])
	}
	return c.Data[c.Offsets[i]:c.Offsets[i+1]]
}

// Slice returns rows lo to hi, sharing memory with c.
func (c *Column) Slice(lo, hi int) Column {
	out := *c
	if lo == 0 && hi == c.Len {
		return out
	}
	out.Len, out.Valid = hi-lo, c.Valid.Slice(lo, hi)
	switch width := c.Width(); {
	case width > 0:
		out.Data = c.Data[lo*width : hi*width]
	case c.Type.IsText() || c.Type.IsList():
		out.Offsets = c.Offsets[lo : hi+1]
	case c.Type.IsStruct():
		out.Children = make([]Column, len(c.Children))
		for i := range c.Children {
			out.Children[i] = c.Children[i].Slice(lo, hi)
		}
	default:
		out.Data = mem.Cast[byte](c.Bits().Slice(lo, hi))
	}
	return out
}

// Table is a list of columns of one length. It may have rows and no columns.
type Table struct {
	Schema  *dtype.Schema
	Columns []Column
	Len     int
}

// Slice returns rows lo to hi, sharing memory with t.
func (t *Table) Slice(lo, hi int) *Table {
	out := &Table{Schema: t.Schema, Columns: make([]Column, len(t.Columns)), Len: hi - lo}
	for i := range t.Columns {
		out.Columns[i] = t.Columns[i].Slice(lo, hi)
	}
	return out
}

// Select returns the columns at the given positions, sharing memory with t.
func (t *Table) Select(positions []int) *Table {
	out := &Table{Schema: t.Schema.Select(positions), Columns: make([]Column, len(positions)), Len: t.Len}
	for i, p := range positions {
		out.Columns[i] = t.Columns[p]
	}
	return out
}
