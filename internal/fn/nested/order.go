package nested

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

func sortLists(c *fn.Call, x *column.Column) column.Column {
	elements := x.Elements()
	pairs := &column.Table{Columns: []column.Column{column.Of(dtype.Uint32, owners(c, x), nil), elements}, Len: elements.Len}
	order, err := keys.Order(par.WithThreads(context.Background(), 1), pairs, []keys.Sort{{Column: 0}, {Column: 1, Descending: c.Args[1].Bits().Get(0)}})
	if err != nil {
		panic(err) // it had no context to end
	}
	return column.OfLists(vec.Rebased(c.Arena, x), vec.Take(c.Arena, &elements, order), x.Valid)
}

func unique(c *fn.Call, x *column.Column) column.Column {
	elements, rows, offsets := x.Elements(), owners(c, x), vec.Rebased(c.Arena, x)
	if elements.Len == 0 {
		return *x
	}
	longest := int64(0)
	for row, end := range offsets[1:] {
		longest = max(longest, end-offsets[row])
	}
	var first column.Bitmap
	switch {
	case longest > searchedList:
		first = firstOfEach(c, idsOf(c, column.Of(dtype.Uint32, rows, nil), elements))
	case elements.Valid == nil && elements.Dict != nil:
		first = firstInList(c, elements.Codes(), rows, offsets)
	case elements.Valid == nil && elements.Type.Storage().IsInteger():
		first = firstInList(c, vec.Int64s(c.Arena, &elements), rows, offsets)
	default:
		first = firstInList(c, idsOf(c, elements), rows, offsets)
	}
	return column.OfLists(setBefore(c, x, first), vec.Keep(c.Arena, &elements, first, first.Count()), x.Valid)
}

// idsOf gives equal rows of some columns one number, which is below a few times their length.
func idsOf(c *fn.Call, columns ...column.Column) []uint32 {
	fields, all, n := make([]dtype.Field, len(columns)), make([]*column.Column, len(columns)), columns[0].Len
	for i := range columns {
		fields[i].Type, all[i] = columns[i].Type, &columns[i]
	}
	index := keys.NewIndex(fields, 8*n)
	index.Expected = n
	index.Prepare(c.Arena, all)
	index.Reset()
	return index.IDs(c.Arena, n)
}

func firstOfEach(c *fn.Call, ids []uint32) column.Bitmap {
	seen, first := mem.Zeros[uint8](c.Arena, int(slices.Max(ids))+1), vec.NoBits(c.Arena, len(ids))
	for at, id := range ids {
		first[at>>6] |= uint64(seen[id]^1) << (at & 63)
		seen[id] = 1
	}
	return first
}

// searchedList is the longest list whose repeats firstInList finds with few searches.
const searchedList = 128

// firstInList searches a list only if the latest value with the same hash stands in it and is another.
func firstInList[T uint32 | int64](c *fn.Call, values []T, rows []uint32, offsets []int64) column.Bitmap {
	var latest [1 << 12]uint32 // a position plus one
	first := vec.NewBitmap(c.Arena, len(values)).Fill(len(values))
	for at, v := range values {
		slot, start := &latest[uint64(v)*0x9E3779B97F4A7C15>>52], offsets[rows[at]]
		if int64(*slot) > start && (values[*slot-1] == v || slices.Contains(values[start:at], v)) {
			first.Clear(at)
		}
		*slot = uint32(at + 1)
	}
	return first
}
