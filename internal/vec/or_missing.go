package vec

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// NoRow is the position that the OrMissing functions turn into a missing value.
const NoRow = math.MaxUint32

// TakeOrMissing is Take for positions that may be NoRow.
func TakeOrMissing(a *mem.Arena, c *column.Column, rows []uint32) column.Column {
	rows, found := SplitNoRow(a, rows)
	return TakeFound(a, c, rows, found)
}

// Found returns which of the positions are not NoRow.
func Found(a *mem.Arena, rows []uint32) column.Bitmap {
	found := NewBitmap(a, len(rows))
	simd.CompareTo(found, mem.Cast[int32](rows), simd.Greater, -1)
	return found
}

// SplitNoRow returns rows with 0 for each NoRow, and which of them are real: nil if all are.
func SplitNoRow(a *mem.Arena, rows []uint32) ([]uint32, column.Bitmap) {
	found := Found(a, rows)
	if found.Count() == len(rows) {
		return rows, nil
	}
	safe := mem.Take[uint32](a, len(rows))
	copy(safe, rows)
	simd.Mask(safe, found)
	return safe, found
}

// TakeFound is Take with a missing value wherever found, unless nil, has no bit. The position there is 0 or any row's.
func TakeFound(a *mem.Arena, c *column.Column, rows []uint32, found column.Bitmap) column.Column {
	return takeInto(a, take64(a, len(rows)*c.Width()), c, rows, found)
}

// Masked returns c with the rows that keep lacks made missing. A nil bitmap keeps all.
func Masked(a *mem.Arena, c *column.Column, keep column.Bitmap) column.Column {
	if keep == nil || covers(keep, Present(a, c)) {
		return *c
	}
	if c.Width() == 0 && c.Type != dtype.Bool {
		return TakeFound(a, c, mem.Iota(mem.Take[uint32](a, c.Len), 0), keep)
	}
	out := *c
	out.Data, out.Valid = take64(a, len(c.Data)), Both(a, c.Valid, keep)
	copy(out.Data, c.Data)
	ZeroMissing(&out)
	return out
}
