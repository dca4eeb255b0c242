package group

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// risingKeys stands in for a table's index while its one key never falls: each change then starts a group.
type risingKeys struct {
	typ   dtype.Type
	heads []int64
}

// expectOrder has an empty table try without its index, if the key suits.
func (t *table) expectOrder() *table {
	if keys := t.spec.keys; len(keys) == 1 && (keys[0].Type.Storage() == dtype.Int64 || keys[0].Type.Storage() == dtype.Int32) {
		t.rising = &risingKeys{typ: keys[0].Type}
	}
	return t
}

// assign returns the group of each key, or nil and no new group if they do not rise.
func (r *risingKeys) assign(a *mem.Arena, key *column.Column) []uint32 {
	if key.Missing() > 0 || key.Len == 0 {
		return nil
	}
	values, known := vec.Int64s(a, key), len(r.heads)
	ids, heads := mem.Take[uint32](a, len(values)), mem.Take[int64](a, len(values)+1)
	if heads[0] = values[0]; known > 0 {
		heads[0] = r.heads[known-1]
	}
	first, last, added, falls := uint32(max(known-1, 0)), heads[0], uint64(0), uint64(0)
	for i, v := range values {
		added, falls = added+simd.Bit(v != last), falls|simd.Bit(v < last)
		heads[added], ids[i], last = v, first+uint32(added), v
	}
	if falls != 0 {
		return nil
	}
	r.heads = mem.Extend(r.heads, int(first)+int(added)+1)
	copy(r.heads[first:], heads)
	return ids
}

func (r *risingKeys) column() column.Column {
	out := column.Of(r.typ, r.heads, nil)
	if r.typ.Width() == 4 {
		out = column.Of(r.typ, vec.Convert[int32](nil, r.heads), nil)
	}
	out.Bounds = column.Bounds{Min: r.heads[0], Max: r.heads[len(r.heads)-1], Known: true}
	return out
}
