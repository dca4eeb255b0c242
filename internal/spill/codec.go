package spill

import (
	"bufio"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// header precedes a column's buffers, each padded to whole words, and then its dictionary or children.
// Only the process that wrote a file reads it, so they stand as they do in memory.
type header struct {
	rows, valid, data, offsets int64
	bounds                     column.Bounds
	coded, sorted              bool
	_                          [6]byte
}

// encoder leaves errors to Flush.
type encoder struct {
	*bufio.Writer
	written int64
}

func (e *encoder) column(a *mem.Arena, c *column.Column) {
	if c.Dict != nil && c.Dict.Values.Len > c.Len/2 {
		c = new(vec.Plain(a, c))
	}
	data, offsets, children := c.Data, c.Offsets, c.Children
	if c.Type.IsList() {
		children, offsets = []column.Column{c.Elements()}, vec.Rebased(a, c)
	} else if offsets != nil {
		data, offsets = data[offsets[0]:offsets[c.Len]], vec.Rebased(a, c)
	}
	h := []header{{rows: int64(c.Len), valid: 8 * int64(len(c.Valid)), data: int64(len(data)), offsets: 8 * int64(len(offsets)), bounds: c.Bounds}}
	if c.Dict != nil {
		h[0].coded, h[0].sorted, children = true, c.Dict.Sorted, []column.Column{c.Dict.Values}
	}
	for _, buffer := range [...][]byte{mem.Cast[byte](h), mem.Cast[byte](c.Valid), data, mem.Cast[byte](offsets)} {
		padding := -len(buffer) & 7
		_, _ = e.Write(buffer)
		_, _ = e.WriteString("\x00\x00\x00\x00\x00\x00\x00"[:padding])
		e.written += int64(len(buffer) + padding)
	}
	for i := range children {
		e.column(a, &children[i])
	}
}

// decoder makes columns that share its words.
type decoder struct{ rest []uint64 }

func (d *decoder) next(bytes int64) []byte {
	words := d.rest[:(bytes+7)/8]
	d.rest = d.rest[len(words):]
	return mem.Cast[byte](words)[:bytes:bytes]
}

func (d *decoder) column(t dtype.Type) column.Column {
	h := mem.Cast[header](d.rest)[:1]
	d.next(int64(len(mem.Cast[byte](h))))
	c := column.Column{Type: t, Len: int(h[0].rows), Bounds: h[0].bounds}
	c.Valid = mem.Cast[uint64](d.next(h[0].valid))
	c.Data = d.next(h[0].data)
	c.Offsets = mem.Cast[int64](d.next(h[0].offsets))
	switch {
	case h[0].coded:
		c.Dict = &column.Dictionary{Values: d.column(t), Sorted: h[0].sorted}
	case t.IsList():
		c.Children = []column.Column{d.column(t.Element())}
	case t.IsStruct():
		for _, f := range t.Fields() {
			c.Children = append(c.Children, d.column(f.Type))
		}
	}
	return c
}
