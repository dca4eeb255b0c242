package agg

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// cells holds one value of any type for each group. All start missing.
type cells struct {
	typ    dtype.Type
	n      int
	filled column.Bitmap
	data   []uint64 // fixed-width values, or bits
	texts  [][]byte // or packed lists and structs
}

func (c *cells) Grow(groups int) {
	c.n, c.filled = groups, mem.Extend(c.filled, column.Words(groups))
	if c.typ.IsText() || c.typ.IsNested() {
		c.texts = grown(c.texts, groups)
	} else {
		c.data = mem.Extend(c.data, column.Words(groups*max(8*c.typ.Width(), 1)))
	}
}

// set copies a row.
func (c *cells) set(id uint32, from *column.Column, row int) {
	if c.filled.Set(int(id)); !from.Has(row) {
		c.filled.Clear(int(id))
	}
	switch width := c.typ.Width(); {
	case width == 8:
		c.data[id] = column.Values[uint64](from)[row]
	case width > 0:
		copy(mem.Cast[byte](c.data)[int(id)*width:], from.Data[row*width:(row+1)*width])
	case c.texts != nil && !from.Has(row):
		c.texts[id] = nil
	case c.typ.IsText():
		c.texts[id] = append(c.texts[id][:0], from.Bytes(row)...)
	case c.typ.IsNested():
		c.texts[id] = vec.AppendPacked(c.texts[id][:0], from, row)
	case from.Bits().Get(row):
		column.Bitmap(c.data).Set(int(id))
	default:
		column.Bitmap(c.data).Clear(int(id))
	}
}

func (c *cells) column() column.Column {
	valid := c.filled
	if valid.Count() == c.n {
		valid = nil
	}
	switch {
	case c.typ.IsText():
		return vec.OfTexts(c.typ, c.texts, valid)
	case c.typ.IsNested():
		packed := vec.OfTexts(dtype.Binary, c.texts, valid)
		return vec.Unpack(c.typ, &packed)
	case c.typ == dtype.Bool:
		return column.OfBits(c.n, c.data, valid)
	}
	return column.Column{Type: c.typ, Len: c.n, Valid: valid, Data: mem.Cast[byte](c.data)[:c.n*c.typ.Width()]}
}
