package keys

import (
	"context"
	"math/rand/v2"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// hashedRows is rows dealt into parts by the low half of their hash, each chunk by itself. An item is the high half above the row.
type hashedRows struct {
	seed         uint64
	items        []uint64
	chunk, parts int
	starts       [][]uint32 // where each chunk's parts start among its items, and the last ends
	// A part may have any number of rows, but the random seed spreads the distinct hashes evenly, so all have this many slots.
	partSlots int
	slots     []uint64 // of one part after another, if they are kept
}

// inUse tells any item from an empty slot. No row number has this bit.
const inUse = 1 << 31

func newHashedRows(a *mem.Arena, n int) hashedRows {
	const partRows, mostParts = 1 << 13, 1 << 10
	parts := min(n/partRows+1, mostParts)
	return hashedRows{
		seed: rand.Uint64(), items: mem.Take[uint64](a, n),
		chunk: min(max(n/8&^63, partRows), 1<<17), parts: parts, partSlots: 4*n/parts + 1,
	}
}

// keepSlots prepares for find. It fills the slots further, since they then take memory all at once.
func (s *hashedRows) keepSlots(a *mem.Arena) {
	s.partSlots = 7*len(s.items)/4/s.parts + 1
	s.slots = mem.Take[uint64](a, s.parts*s.partSlots)
}

// scaled returns which of n equal ranges half a hash falls in.
func scaled(half uint32, n int) uint64 { return uint64(half) * uint64(n) >> 32 }

func (s *hashedRows) deal(ctx context.Context, keys []column.Column) error {
	s.starts = make([][]uint32, par.Pieces(len(s.items), s.chunk))
	return par.Ranges(ctx, len(s.items), s.chunk, func(_, lo, hi int) error {
		a, parts := mem.NewArena(), s.parts
		defer a.Free()
		hashes, items, next := mem.Take[uint64](a, hi-lo), s.items[lo:hi], make([]uint32, parts+2)
		(&Hasher{Seed: s.seed}).hash(hashes, keys, lo)
		for _, hash := range hashes {
			next[scaled(uint32(hash), parts)+2]++
		}
		for part := range parts {
			next[part+2] += next[part+1]
		}
		for i, hash := range hashes {
			at := &next[scaled(uint32(hash), parts)+1]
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
		a, slots := mem.NewArena(), s.slots
		defer a.Free()
		if slots == nil {
			slots = mem.Take[uint64](a, s.partSlots)
		} else {
			slots = slots[part*s.partSlots:][:s.partSlots]
		}
		clear(slots)
		for chunk, starts := range s.starts {
			items := s.items[chunk*s.chunk:][starts[part]:starts[part+1]]
			for i, item := range items {
				slot := slotOf(slots, item)
				first := *slot
				if first == 0 {
					first = item
				}
				*slot, items[i] = first, first&(inUse-1)<<32|item&(inUse-1)
			}
		}
		return nil
	})
}

// slotOf returns the slot that has the high half of a hash, or else the empty one where it belongs.
func slotOf(slots []uint64, hash uint64) *uint64 {
	at := int(scaled(uint32(hash>>32), len(slots)))
	for min(slots[at], (slots[at]^hash)>>32) != 0 { // one branch for both
		if at++; at == len(slots) {
			at = 0
		}
	}
	return &slots[at]
}

// find returns for each key the first row with its hash, or absent, and which keys have one.
func (s *hashedRows) find(a *mem.Arena, keys []column.Column, absent uint32) (rows, which []uint32) {
	n, parts, size := keys[0].Len, s.parts, s.partSlots
	hashes, items, rows, which := mem.Take[uint64](a, n), mem.Take[uint64](a, n), mem.Take[uint32](a, n), mem.Take[uint32](a, n+1)
	(&Hasher{Seed: s.seed}).hash(hashes, keys, 0)
	for i, hash := range hashes {
		rows[i] = uint32(scaled(uint32(hash), parts)*uint64(size) + scaled(uint32(hash>>32), size))
	}
	vec.Gather(items, s.slots, rows) // all at once, so that the cache misses overlap
	displaced := uint64(0)
	for i, item := range items {
		which[displaced] = uint32(i)
		displaced += simd.Bit(min(item, (item^hashes[i])>>32) != 0)
	}
	for _, i := range which[:displaced] {
		items[i] = *slotOf(s.slots[int(scaled(uint32(hashes[i]), parts))*size:][:size], hashes[i])
	}
	found := uint64(0)
	for i, item := range items {
		rows[i], which[found] = min(uint32(item)^inUse, absent), uint32(i)
		found += simd.Bit(item != 0)
	}
	return rows, which[:found]
}
