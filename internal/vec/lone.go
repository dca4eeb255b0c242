package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Found returns which of the positions are not math.MaxUint32, which stands for no row.
func Found(a *mem.Arena, rows []uint32) column.Bitmap {
	found := NewBitmap(a, len(rows))
	simd.CompareTo(found, mem.Cast[int32](rows), simd.Greater, -1)
	return found
}

// TakeOrMissing is [Take] with a missing value for each position that is not [Found].
func TakeOrMissing(a *mem.Arena, c *column.Column, rows []uint32) column.Column {
	found := Found(a, rows)
	switch count := found.Count(); {
	case count == len(rows):
		return Take(a, c, rows)
	case c.Len == 0:
		return Missing(a, c.Type, len(rows))
	case c.Offsets != nil:
		present := mem.Take[uint32](a, count)
		simd.Compress(present, rows, found)
		out := Take(a, c, present)
		offsets, taken := mem.Take[int64](a, len(rows)+1), uint64(0)
		for i := range rows {
			offsets[i] = out.Offsets[taken]
			taken += found[i>>6] >> (i & 63) & 1
		}
		offsets[len(rows)] = out.Offsets[count]
		out.Len, out.Offsets, out.Valid = len(rows), offsets, Both(a, found, GatherBits(a, c.Valid, firstIfNone(a, rows)))
		return out
	case c.Type.Kind() == dtype.KindStruct:
		out := column.Column{Type: c.Type, Len: len(rows), Valid: Both(a, found, GatherBits(a, c.Valid, firstIfNone(a, rows)))}
		for i := range c.Children {
			out.Children = append(out.Children, TakeOrMissing(a, &c.Children[i], rows))
		}
		return out
	}
	out := Take(a, c, firstIfNone(a, rows))
	out.Valid = Both(a, found, out.Valid)
	ZeroMissing(&out)
	return out
}

func firstIfNone(a *mem.Arena, rows []uint32) []uint32 {
	safe := mem.Take[uint32](a, len(rows))
	for i, row := range rows {
		safe[i] = row &^ uint32(int32(row)>>31)
	}
	return safe
}
