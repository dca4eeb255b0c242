package vec

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// A packed list or struct is bytes that compare as the values do: part by part, with a missing part after any other.
// One of these marks stands before each part, and the first after a list's last.
const (
	packedEnd byte = iota
	packedPresent
	packedMissing
)

// Packed returns a list or struct column as binary keys. Any other column comes back as it is.
func Packed(a *mem.Arena, c *column.Column) column.Column {
	if !c.Type.IsNested() {
		return *c
	}
	out := column.Column{Type: dtype.Binary, Len: c.Len, Valid: c.Valid, Data: mem.Take[byte](a, 32*c.Len)[:0], Offsets: mem.Take[int64](a, c.Len+1)}
	out.Offsets[0] = 0
	for row := range c.Len {
		if c.Has(row) {
			out.Data = pack(out.Data, c, row, true)
		}
		out.Offsets[row+1] = int64(len(out.Data))
	}
	return out
}

// AppendPacked appends one present row. Unlike a key, it tells -0 from 0.
func AppendPacked(dst []byte, c *column.Column, row int) []byte { return pack(dst, c, row, false) }

func pack(dst []byte, c *column.Column, row int, oneZero bool) []byte {
	switch t := c.Type; {
	case t.IsList():
		for at := c.Offsets[row]; at < c.Offsets[row+1]; at++ {
			dst = packPart(dst, &c.Children[0], int(at), oneZero)
		}
		return append(dst, packedEnd)
	case t.IsStruct():
		for i := range c.Children {
			dst = packPart(dst, &c.Children[i], row, oneZero)
		}
		return dst
	case t.IsText(): // two zeros end it, so a zero within is followed by a one
		rest := c.Bytes(row)
		for i := bytes.IndexByte(rest, 0); i >= 0; i = bytes.IndexByte(rest, 0) {
			dst, rest = append(append(dst, rest[:i+1]...), 1), rest[i+1:]
		}
		return append(append(dst, rest...), 0, 0)
	case t.Kind() == dtype.KindBool:
		return append(dst, byte(simd.Bit(c.Bits().Get(row))))
	}
	at, width := len(dst), c.Type.Width()
	if width == 8 {
		dst = binary.BigEndian.AppendUint64(dst, column.Values[uint64](c)[row])
	} else {
		dst = append(dst, c.Data[row*width:(row+1)*width]...)
		slices.Reverse(dst[at:])
	}
	number := dst[at:]
	if c.Type.IsFloat() && number[0] >= 0x80 {
		if !oneZero || number[0] != 0x80 || slices.Max(number[1:]) != 0 {
			invert(number)
		}
	} else if !c.Type.IsUnsigned() {
		number[0] ^= 0x80
	}
	return dst
}

func packPart(dst []byte, c *column.Column, row int, oneZero bool) []byte {
	if !c.Has(row) {
		return append(dst, packedMissing)
	}
	return pack(append(dst, packedPresent), c, row, oneZero)
}

func invert(number []byte) {
	for i := range number {
		number[i] = ^number[i]
	}
}

// Unpack returns the lists or structs of type t that a binary column holds.
func Unpack(t dtype.Type, packed *column.Column) column.Column {
	out := Missing(nil, t, 0)
	for row := range packed.Len {
		if packed.Has(row) {
			unpack(&out, packed.Bytes(row), true)
		} else {
			unpack(&out, nil, false)
		}
	}
	return out
}

// unpack adds a row to c, and returns the bytes after it.
func unpack(c *column.Column, from []byte, present bool) []byte {
	row := c.Len
	c.Len++
	if c.Valid = mem.Extend(c.Valid, column.Words(c.Len)); present {
		c.Valid.Set(row)
	}
	switch t := c.Type; {
	case t.IsList():
		if present {
			for from[0] != packedEnd {
				from = unpack(&c.Children[0], from[1:], from[0] == packedPresent)
			}
			from = from[1:]
		}
		c.Offsets = append(c.Offsets, int64(c.Children[0].Len))
	case t.IsStruct():
		for i := range c.Children {
			if present {
				from = unpack(&c.Children[i], from[1:], from[0] == packedPresent)
			} else {
				unpack(&c.Children[i], nil, false)
			}
		}
	case t.IsText():
		for more := present; more; {
			end := bytes.IndexByte(from, 0)
			c.Data, more = append(c.Data, from[:end+int(from[end+1])]...), from[end+1] == 1
			from = from[end+2:]
		}
		c.Offsets = append(c.Offsets, int64(len(c.Data)))
	case t.Kind() == dtype.KindBool:
		if c.Data = mem.Extend(c.Data, 8*column.Words(c.Len)); present {
			c.Bits()[row>>6] |= uint64(from[0]) << (row & 63)
			from = from[1:]
		}
	default:
		if c.Data = mem.Extend(c.Data, c.Len*t.Width()); present {
			number := c.Data[row*t.Width():]
			if from = from[copy(number, from):]; t.IsFloat() && number[0] < 0x80 {
				invert(number)
			} else if !t.IsUnsigned() {
				number[0] ^= 0x80
			}
			slices.Reverse(number)
		}
	}
	return from
}
