package keys

import (
	"context"
	"math/rand/v2"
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
}

// NewDistinct compares the rows of t by all its columns. The answer lies in the arena.
func NewDistinct(ctx context.Context, a *mem.Arena, t *column.Table) (d *Distinct, err error) {
	const partRows, mostParts = 1 << 13, 1 << 10
	n, keys := t.Len, slices.Clone(t.Columns)
	for i := 0; i < len(keys) && err == nil; i++ {
		if c := &keys[i]; c.Type.IsNested() {
			*c, err = packAll(ctx, c)
		} else if c.Dict != nil {
			*c = column.Of(dtype.Uint32, c.Codes(), c.Valid)
		}
	}
	s := hashedRows{items: mem.Take[uint64](a, n), chunk: min(max(n/8&^63, partRows), 1<<17), parts: min(n/partRows+1, mostParts)}
	if err == nil {
		err = s.deal(ctx, keys)
	}
	if err == nil {
		err = s.match(ctx)
	}
	if err != nil {
		return nil, err
	}
	d = &Distinct{vec.NewBitmap(a, n), mem.Take[uint32](a, n)}
	mistaken := make([][]uint32, len(s.starts))
	err = par.Ranges(ctx, n, s.chunk, func(_, lo, hi int) error {
		d.note(s.items[lo:hi], lo)
		mistaken[lo/s.chunk] = d.verify(keys, lo, hi)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return d, d.correct(ctx, keys, slices.Concat(mistaken...))
}

// hashedRows is rows dealt by hash into parts, each chunk by itself.
type hashedRows struct {
	items        []uint64
	chunk, parts int
	starts       [][]uint32 // where each chunk's parts start among its items, and the last ends
}

// inUse tells any item from an empty slot. No row number has this bit.
const inUse = 1 << 31

func (s *hashedRows) deal(ctx context.Context, keys []column.Column) error {
	seed, parts := rand.Uint64(), uint64(s.parts)
	s.starts = make([][]uint32, par.Pieces(len(s.items), s.chunk))
	return par.Ranges(ctx, len(s.items), s.chunk, func(_, lo, hi int) error {
		a := mem.NewArena()
		defer a.Free()
		hashes, items, next := mem.Take[uint64](a, hi-lo), s.items[lo:hi], make([]uint32, parts+2)
		(&Hasher{Seed: seed}).hash(hashes, keys, lo)
		for _, hash := range hashes {
			next[uint64(uint32(hash))*parts>>32+2]++
		}
		for part := range parts {
			next[part+2] += next[part+1]
		}
		for i, hash := range hashes {
			at := &next[uint64(uint32(hash))*parts>>32+1]
			items[*at] = hash>>32<<32 | inUse | uint64(lo+i)
			*at++
		}
		s.starts[lo/s.chunk] = next
		return nil
	})
}

// match replaces the hash of each item by the first row that has it.
func (s *hashedRows) match(ctx context.Context) error {
	return par.Each(ctx, s.parts, func(_, part int) error {
		a := mem.NewArena()
		defer a.Free()
		// A part may have any number of rows, but the random seed spreads the distinct hashes evenly.
		slots := mem.Zeros[uint64](a, 4*len(s.items)/s.parts+1)
		for chunk, starts := range s.starts {
			matchItems(slots, s.items[chunk*s.chunk:][starts[part]:starts[part+1]])
		}
		return nil
	})
}

func matchItems(slots, items []uint64) {
	size := uint64(len(slots))
	for i, item := range items {
		at := item >> 32 * size >> 32
		for min(slots[at], (slots[at]^item)>>32) != 0 { // one branch for a slot that is neither empty nor this hash's
			if at++; at == size {
				at = 0
			}
		}
		first := slots[at]
		if first == 0 {
			first = item
		}
		slots[at], items[i] = first, first&(inUse-1)<<32|item&(inUse-1)
	}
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
func (d *Distinct) verify(keys []column.Column, lo, hi int) (mistaken []uint32) {
	a := mem.NewArena()
	defer a.Free()
	for ; lo < hi; lo += batchRows {
		rows, leaders := d.Repeats(a, lo, min(lo+batchRows, hi))
		differences := mem.Zeros[uint64](a, len(rows))
		for i := 0; i < len(keys) && len(rows) > 0; i++ {
			noteDifferences(a, differences, new(vec.Take(a, &keys[i], rows)), new(vec.Take(a, &keys[i], leaders)))
		}
		for i, difference := range differences {
			if difference != 0 {
				mistaken = append(mistaken, rows[i])
			}
		}
		a.Reset()
	}
	return mistaken
}

// correct compares mistaken rows with each other under a new seed. Any row that equals one of them made the same mistake.
func (d *Distinct) correct(ctx context.Context, keys []column.Column, mistaken []uint32) error {
	if len(mistaken) == 0 {
		return nil
	}
	t := &column.Table{Len: len(mistaken)}
	for i := range keys {
		t.Columns = append(t.Columns, vec.Take(nil, &keys[i], mistaken))
	}
	among, err := NewDistinct(ctx, nil, t)
	for i := 0; err == nil && i < len(mistaken); i++ {
		if d.Leaders[mistaken[i]] = mistaken[among.Leaders[i]]; among.Firsts.Get(i) {
			d.Firsts.Set(int(mistaken[i]))
		}
	}
	return err
}
