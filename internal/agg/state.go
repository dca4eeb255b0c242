package agg

import (
	"context"
	"slices"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// words wraps state that is not a value of the user's, such as a float that may be NaN.
func words[T int64 | uint64 | float64](state []T) column.Column {
	return column.Of(dtype.Int64, state, nil)
}

// recordColumns returns a column for each field of records that hold only 8-byte numbers.
func recordColumns[R any](all []R) []column.Column {
	flat, out := mem.Cast[int64](all), make([]column.Column, unsafe.Sizeof(all[0])/8)
	for field := range out {
		values := mem.Make[int64](len(all))
		for i := range values {
			values[i] = flat[i*len(out)+field]
		}
		out[field] = words(values)
	}
	return out
}

// records undoes recordColumns on the first columns of state.
func records[R any](state []column.Column) []R {
	all := mem.Make[R](state[0].Len)
	flat, fields := mem.Cast[int64](all), int(unsafe.Sizeof(all[0])/8)
	for field := range fields {
		for i, v := range column.Values[int64](&state[field]) {
			flat[i*fields+field] = v
		}
	}
	return all
}

// kept returns the values whose bit is set, where nil stands for all.
func kept[T any](a *mem.Arena, values []T, keep column.Bitmap) []T {
	if keep == nil {
		return values
	}
	out := mem.Take[T](a, keep.Count())
	simd.Compress(out, values, keep)
	return out
}

// concat returns the rows of all parts, which are no more than a process holds.
func concat(t dtype.Type, parts []column.Column) column.Column {
	schema, tables := dtype.NewSchema(dtype.Field{Type: t}), make([]*column.Table, len(parts))
	for i := range parts {
		tables[i] = &column.Table{Schema: schema, Columns: parts[i : i+1], Len: parts[i].Len}
	}
	all, err := vec.Concat(par.WithThreads(context.Background(), 1), schema, tables)
	if err != nil {
		panic(err)
	}
	return all.Columns[0]
}

// appendOwners appends ids[i] for each element of list i.
func appendOwners(owners, ids []uint32, lists *column.Column) []uint32 {
	start := int64(len(owners)) - lists.Offsets[0]
	owners = mem.Extend(owners, int(start+lists.Offsets[lists.Len]))
	for i, id := range ids {
		for at := lists.Offsets[i]; at < lists.Offsets[i+1]; at++ {
			owners[start+at] = id
		}
	}
	return owners
}

// offsetsOf returns where each group starts once the rows are in order of id.
func offsetsOf(ids []uint32, groups int) []int64 {
	offsets := make([]int64, groups+1)
	CountInto(offsets[1:], ids)
	for id := range groups {
		offsets[id+1] += offsets[id]
	}
	return offsets
}

// byGroup returns values in order of id, and otherwise in their own.
func byGroup[T any](values []T, ids []uint32, offsets []int64) []T {
	out := mem.Make[T](len(values))
	scatter(out, mem.Clone(offsets[:len(offsets)-1]), ids, values)
	return out
}

// scatter puts each value at the next place of its group, which without ids is the first.
//
//go:noinline
func scatter[T any](out []T, next []int64, ids []uint32, values []T) {
	if len(ids) == 0 && len(values) > 0 {
		next[0] += int64(copy(out[next[0]:], values))
		return
	}
	for i, id := range ids[:len(values)] {
		at := next[id]
		out[at], next[id] = values[i], at+1
	}
}

// gathered returns, for each of some columns, the list of each group's rows.
func gathered(ids []uint32, groups int, columns ...column.Column) []column.Column {
	offsets, inOrder := offsetsOf(ids, groups), slices.IsSorted(ids)
	var rows []uint32
	for i, c := range columns {
		switch {
		case inOrder:
		case c.Width() == 8 && c.Valid == nil:
			c.Data = mem.Cast[byte](byGroup(column.Values[uint64](&c), ids, offsets))
		default:
			if rows == nil {
				rows = byGroup(mem.Iota(mem.Make[uint32](len(ids)), 0), ids, offsets)
			}
			c = vec.Take(nil, &c, rows)
		}
		columns[i] = column.OfLists(offsets, c, nil)
	}
	return columns
}
