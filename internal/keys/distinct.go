package keys

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Distinct says which rows of a table repeat an earlier one. A missing value equals another.
//
// It copies no key. A row travels as one word, half its hash above its number, into a part that stays in cache.
// Only the rows that meet their hash again are compared, so it suits keys that hardly repeat.
type Distinct struct {
	// Firsts has the rows that repeat none.
	Firsts column.Bitmap
	// Leaders has for each row the first that equals it.
	Leaders []uint32

	keys   []column.Column
	hashed hashedRows
	// Rows that share only a hash with an earlier one are compared among themselves.
	mistaken []uint32
	among    *Distinct
}

// NewDistinct compares the rows of t by all its columns. The answer lies in the arena.
func NewDistinct(ctx context.Context, a *mem.Arena, t *column.Table) (*Distinct, error) {
	return newDistinct(ctx, a, t, false)
}

// newDistinct keeps its hash tables if find will need them.
func newDistinct(ctx context.Context, a *mem.Arena, t *column.Table, finds bool) (_ *Distinct, err error) {
	n, keys := t.Len, slices.Clone(t.Columns)
	for i := 0; i < len(keys) && err == nil; i++ {
		if c := &keys[i]; c.Type.IsNested() {
			*c, err = packAll(ctx, c)
		} else if c.Dict != nil {
			*c = column.Of(dtype.Uint32, c.Codes(), c.Valid)
		}
	}
	d := &Distinct{Firsts: vec.NewBitmap(a, n), Leaders: mem.Take[uint32](a, n), keys: keys}
	scratch, s := mem.NewArena(), &d.hashed
	defer scratch.Free()
	if *s = newHashedRows(scratch, n); finds {
		s.keepSlots(a)
	}
	if err == nil {
		err = s.deal(ctx, keys)
	}
	if err == nil {
		err = s.match(ctx)
	}
	if err != nil {
		return nil, err
	}
	mistaken := make([][]uint32, len(s.starts))
	err = par.Ranges(ctx, n, s.chunk, func(_, lo, hi int) error {
		d.note(s.items[lo:hi], lo)
		mistaken[lo/s.chunk] = d.verify(lo, hi)
		return nil
	})
	if s.items, s.starts, d.mistaken = nil, nil, slices.Concat(mistaken...); err != nil {
		return nil, err
	}
	return d, d.correct(ctx, finds)
}

// note takes the matched items of the rows from lo.
func (d *Distinct) note(items []uint64, lo int) {
	leaders, firsts := d.Leaders, d.Firsts
	for _, item := range items {
		leaders[uint32(item)] = uint32(item >> 32)
	}
	for from := lo; from < lo+len(items); from += 64 {
		word := uint64(0)
		for i, leader := range leaders[from:min(from+64, lo+len(items))] {
			word |= simd.Bit(leader == uint32(from+i)) << (i & 63)
		}
		firsts[from/64] = word
	}
}

// Repeats returns the rows from lo to hi that repeat an earlier one, and their leaders. Row lo starts a word of the bitmap.
func (d *Distinct) Repeats(a *mem.Arena, lo, hi int) (rows, leaders []uint32) {
	repeats := vec.Not(a, d.Firsts[lo/64:column.Words(hi)], hi-lo)
	rows = simd.Positions(mem.Take[uint32](a, repeats.Count()+simd.Margin), repeats)
	leaders = mem.Take[uint32](a, len(rows))
	for i := range rows {
		rows[i] += uint32(lo)
		leaders[i] = d.Leaders[rows[i]]
	}
	return rows, leaders
}

// verify returns the rows from lo to hi that share only a hash with their leaders.
func (d *Distinct) verify(lo, hi int) (mistaken []uint32) {
	a := mem.NewArena()
	defer a.Free()
	for ; lo < hi; lo += batchRows {
		rows, leaders := d.Repeats(a, lo, min(lo+batchRows, hi))
		for _, i := range d.unlike(a, taken(a, d.keys, rows), leaders) {
			mistaken = append(mistaken, rows[i])
		}
		a.Reset()
	}
	return mistaken
}

func taken(a *mem.Arena, keys []column.Column, rows []uint32) []column.Column {
	out := make([]column.Column, len(keys))
	for i := range keys {
		out[i] = vec.Take(a, &keys[i], rows)
	}
	return out
}

// unlike returns which of some keys differ from those of the given rows.
func (d *Distinct) unlike(a *mem.Arena, keys []column.Column, rows []uint32) (which []uint32) {
	differences := mem.Zeros[uint64](a, len(rows))
	for i := 0; i < len(keys) && len(rows) > 0; i++ {
		noteDifferences(a, differences, &keys[i], new(vec.Take(a, &d.keys[i], rows)))
	}
	for i, difference := range differences {
		if difference != 0 {
			which = append(which, uint32(i))
		}
	}
	return which
}

// correct compares the mistaken rows under a new seed. Any row that equals one of them made the same mistake.
func (d *Distinct) correct(ctx context.Context, finds bool) (err error) {
	if len(d.mistaken) == 0 {
		return nil
	}
	d.among, err = newDistinct(ctx, nil, &column.Table{Columns: taken(nil, d.keys, d.mistaken), Len: len(d.mistaken)}, finds)
	for i := 0; err == nil && i < len(d.mistaken); i++ {
		if d.Leaders[d.mistaken[i]] = d.mistaken[d.among.Leaders[i]]; d.among.Firsts.Get(i) {
			d.Firsts.Set(int(d.mistaken[i]))
		}
	}
	return err
}

// find returns for each of some other keys, none nested or coded, the first row that equals it, or the number of rows.
// Goroutines may find together.
func (d *Distinct) find(a *mem.Arena, keys []column.Column) []uint32 {
	absent := uint32(len(d.Leaders))
	rows, which := d.hashed.find(a, keys, absent)
	candidates := rows
	if len(which) < len(rows) {
		keys, candidates = taken(a, keys, which), mem.Take[uint32](a, len(which))
		vec.Gather(candidates, rows, which)
	}
	wrong := d.unlike(a, keys, candidates)
	for _, i := range wrong {
		rows[which[i]] = absent
	}
	if wrong != nil && d.among != nil {
		for i, row := range d.among.find(a, taken(a, keys, wrong)) {
			if int(row) < len(d.mistaken) {
				rows[which[wrong[i]]] = d.mistaken[row]
			}
		}
	}
	return rows
}
