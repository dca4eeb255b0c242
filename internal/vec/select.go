// Package vec moves and builds columns of any type. Functions that take an arena
// put their result there; it may also share memory with their input.
package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Take returns the rows of c at the given positions.
func Take(a *mem.Arena, c *column.Column, rows []uint32) column.Column {
	return takeInto(a, take64(a, len(rows)*c.Width()), c, rows, nil)
}

// take64 returns n bytes that are aligned for any value.
func take64(a *mem.Arena, n int) []byte {
	return mem.Cast[byte](mem.Take[uint64](a, (n+7)/8))[:n]
}

// takeInto is TakeFound with the place for fixed-width values given.
func takeInto(a *mem.Arena, dst []byte, c *column.Column, rows []uint32, found column.Bitmap) column.Column {
	if c.Len == 0 {
		return Missing(a, c.Type, len(rows))
	}
	out := column.Column{Type: c.Type, Len: len(rows), Data: dst, Dict: c.Dict, Bounds: c.Bounds}
	switch c.Width() {
	case 1:
		Gather(dst, c.Data, rows)
	case 2:
		Gather(mem.Cast[uint16](dst), column.Values[uint16](c), rows)
	case 4:
		Gather(mem.Cast[uint32](dst), column.Values[uint32](c), rows)
	case 8:
		Gather(mem.Cast[uint64](dst), column.Values[uint64](c), rows)
	case 16:
		Gather(mem.Cast[[2]uint64](dst), column.Values[[2]uint64](c), rows)
	default:
		switch {
		case c.Type == dtype.Bool:
			out.Data = mem.Cast[byte](GatherBits(a, c.Bits(), rows))
		case c.Type.IsStruct():
			out.Children = eachChild(c, func(field *column.Column) column.Column { return TakeFound(a, field, rows, found) })
		default:
			gatherSpans(a, &out, c, rows, found)
		}
	}
	if out.Valid = Both(a, GatherBits(a, c.Valid, rows), found); found != nil {
		ZeroMissing(&out)
	}
	return out
}

// Gather sets dst[i] to values[rows[i]].
func Gather[T any](dst, values []T, rows []uint32) {
	if !simd.LookUp(dst, values, rows) {
		panic("vec: a row is out of range")
	}
}

// GatherBits returns the bits at the given positions. A nil bitmap stays nil.
func GatherBits(a *mem.Arena, bits column.Bitmap, rows []uint32) column.Bitmap {
	if bits == nil {
		return nil
	}
	out := NewBitmap(a, len(rows))
	for w := range out {
		word := uint64(0)
		for i, row := range rows[w*64 : min(len(rows), w*64+64)] {
			word |= bits[row>>6] >> (row & 63) & 1 << (i & 63)
		}
		out[w] = word
	}
	return out
}

// gatherSpans fills out with rows of a plain text or list column, and leaves those that valid lacks empty.
func gatherSpans(a *mem.Arena, out, c *column.Column, rows []uint32, valid column.Bitmap) {
	starts, ends := spansOf(a, c.Offsets, rows, valid)
	joinSpans(a, out, c, starts, ends)
}

func spansOf(a *mem.Arena, offsets []int64, rows []uint32, valid column.Bitmap) (starts, ends []int64) {
	const block = 2048 // whose ends are still in the cache after their starts
	starts, ends = mem.Take[int64](a, len(rows)), mem.Take[int64](a, len(rows))
	for lo := 0; lo < len(rows); lo += block {
		Gather(starts[lo:], offsets, rows[lo:min(lo+block, len(rows))])
		Gather(ends[lo:], offsets[1:], rows[lo:min(lo+block, len(rows))])
	}
	for i := range valid.Zeros(len(rows)) {
		ends[i] = starts[i]
	}
	return starts, ends
}

func keptSpans(a *mem.Arena, c *column.Column, keep column.Bitmap, n int) (starts, ends []int64) {
	starts, ends = mem.Take[int64](a, n), mem.Take[int64](a, n)
	simd.Compress(starts, c.Offsets[:c.Len], keep)
	simd.Compress(ends, c.Offsets[1:], keep)
	return starts, ends
}

// runningSizes returns the offsets of spans that are laid end to end.
func runningSizes(a *mem.Arena, starts, ends []int64) []int64 {
	offsets, size := mem.Take[int64](a, len(starts)+1), int64(0)
	offsets[0], ends = 0, ends[:len(starts)]
	for i, start := range starts {
		size += ends[i] - start
		offsets[i+1] = size
	}
	return offsets
}

// JoinText copies each data[starts[i]:ends[i]] into the data and offsets of a text column.
func JoinText[O uint32 | int64](a *mem.Arena, data []byte, starts, ends []O) ([]byte, []int64) {
	const overshoot = 64
	offsets := mem.Take[int64](a, len(starts)+1)
	size, fit := simd.Spans(offsets[1:], starts, ends)
	out := mem.Take[byte](a, int(size)+overshoot)
	if offsets[0] = 0; fit {
		simd.CopySpans(out, 0, data, offsets[1:])
		return out[:size], offsets
	}
	for i, start := range starts {
		offsets[i+1] = offsets[i] + int64(copy(out[offsets[i]:], data[start:ends[i]]))
	}
	return out[:size], offsets
}

// Plain returns a text column without its dictionary.
func Plain(a *mem.Arena, c *column.Column) column.Column {
	if c.Dict == nil {
		return *c
	}
	out := column.Column{Type: c.Type, Len: c.Len, Valid: c.Valid}
	gatherSpans(a, &out, &c.Dict.Values, c.Codes(), c.Valid)
	return out
}

// Keep returns the n rows of c whose bit in keep is set.
func Keep(a *mem.Arena, c *column.Column, keep column.Bitmap, n int) column.Column {
	return keepInto(a, take64(a, n*c.Width()), c, keep, n)
}

// keepInto is Keep with the place for fixed-width values given.
func keepInto(a *mem.Arena, dst []byte, c *column.Column, keep column.Bitmap, n int) column.Column {
	out := column.Column{Type: c.Type, Len: n, Data: dst, Dict: c.Dict, Bounds: c.Bounds}
	switch c.Width() {
	case 1:
		simd.Compress(dst, c.Data, keep)
	case 2:
		simd.Compress(mem.Cast[uint16](dst), column.Values[uint16](c), keep)
	case 4:
		simd.Compress(mem.Cast[uint32](dst), column.Values[uint32](c), keep)
	case 8:
		simd.Compress(mem.Cast[uint64](dst), column.Values[uint64](c), keep)
	case 16:
		simd.Compress(mem.Cast[[2]uint64](dst), column.Values[[2]uint64](c), keep)
	default:
		switch {
		case c.Type == dtype.Bool:
			out.Data = mem.Cast[byte](keepBits(a, c.Bits(), keep, n))
		case c.Type.IsStruct():
			out.Children = eachChild(c, func(field *column.Column) column.Column { return Keep(a, field, keep, n) })
		default:
			starts, ends := keptSpans(a, c, keep, n)
			joinSpans(a, &out, c, starts, ends)
		}
	}
	if c.Valid != nil && !covers(c.Valid, keep) {
		out.Valid = keepBits(a, c.Valid, keep, n)
	}
	return out
}

func keepBits(a *mem.Arena, bits, keep column.Bitmap, n int) column.Bitmap {
	out := mem.Zeros[uint64](a, column.Words(n))
	simd.CompressBits(out, bits, keep)
	return out
}

// Repeat returns n copies of the first row of c.
func Repeat(a *mem.Arena, c *column.Column, n int) column.Column {
	switch {
	case !c.Has(0):
		return Missing(a, c.Type, n)
	case c.Type.IsText() && c.Dict == nil:
		first := c.Slice(0, 1)
		return column.OfCodes(mem.Zeros[uint32](a, n), &column.Dictionary{Values: Clone(&first), Sorted: true}, nil)
	case c.Type.IsNested():
		return Take(a, c, mem.Zeros[uint32](a, n))
	case c.Type == dtype.Bool && c.Bits().Get(0):
		return column.OfBits(n, NewBitmap(a, n).Fill(n), nil)
	case c.Type == dtype.Bool:
		return column.OfBits(n, NoBits(a, n), nil)
	}
	out := column.Column{Type: c.Type, Len: n, Data: take64(a, n*c.Width()), Dict: c.Dict, Bounds: c.Bounds}
	for done := copy(out.Data, c.Data[:c.Width()]); done < len(out.Data); done *= 2 {
		copy(out.Data[done:], out.Data[:done])
	}
	return out
}
