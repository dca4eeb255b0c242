package join

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
)

// hashed finds any words, by open addressing. A slot holds its word, so that a search misses the cache once.
type hashed struct {
	slots []slot
	seed  uint64 // random, so that no input is slow by design
}

// slot takes 12 bytes. Its row is stored plus one, so that zero is empty.
type slot struct{ low, high, row uint32 }

func (s *slot) word() uint64 { return uint64(s.low) | uint64(s.high)<<32 }

const (
	// block is how many words go through each pass together.
	block = 512
	// roomySlots is the size up to which a table is kept nearly empty: it stays in cache anyway.
	roomySlots = 1 << 16
	// regionSlots is the least that repays a goroutine, which reads all words to fill its own region.
	regionSlots = 1 << 18
	mostRegions = 8
)

func home(seed, word uint64, slots int) uint32 {
	at, _ := bits.Mul64(hashtab.Mix(seed, word), uint64(slots))
	return uint32(at)
}

func newHashed(ctx context.Context, e entries) (_ finder, distinct int, err error) {
	n := len(e.words)
	h := &hashed{mem.Make[slot](max(2*n, min(16*n, roomySlots)) + 1), rand.Uint64()}
	ctx, regions := par.Pin(ctx, min(len(h.slots)/regionSlots, mostRegions))
	size := par.Pieces(len(h.slots), regions)
	added, spilled := make([]int, regions), make([][]uint32, regions)
	err = par.Ranges(ctx, len(h.slots), size, func(_, lo, hi int) (err error) {
		added[lo/size], spilled[lo/size], err = h.fill(ctx, e, lo, hi)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	for _, row := range slices.Concat(spilled...) {
		word := e.words[row]
		at := int(home(h.seed, word, len(h.slots)))
		for h.slots[at].row != 0 && h.slots[at].word() != word {
			at = (at + 1) % len(h.slots)
		}
		distinct += int(simd.Bit(h.slots[at].row == 0))
		h.slots[at] = slot{uint32(word), uint32(word >> 32), row + 1}
	}
	for _, n := range added {
		distinct += n
	}
	return h, distinct, nil
}

// fill adds the words whose home is among slots lo to hi. It returns how many were new, and the rows that would run past hi.
func (h *hashed) fill(ctx context.Context, e entries, lo, hi int) (added int, spilled []uint32, err error) {
	region := h.slots[lo:hi]
	for from := 0; from < len(region) && ctx.Err() == nil; from += regionSlots {
		clear(region[from:min(from+regionSlots, len(region))])
	}
	var which, homes, taken [block]uint32
	err = e.each(ctx, func(rows []uint32, words []uint64) {
		for from := 0; from < len(words); from += block {
			n, seed, slots := uint64(0), h.seed, len(h.slots)
			for i := from; i < min(from+block, len(words)); i++ {
				at := home(seed, words[i], slots) - uint32(lo)
				which[n%block], homes[n%block] = uint32(i), at
				n += simd.Bit(at < uint32(len(region)))
			}
			for i, at := range homes[:n] {
				taken[i] = region[at].row // brings all the slots into the cache at once
			}
			for i, at := range homes[:n] {
				word, row := words[which[i]], rows[which[i]]
				for int(at) < len(region) && region[at].row != 0 && region[at].word() != word {
					at++
				}
				if int(at) == len(region) {
					spilled = append(spilled, row)
				} else if region[at].row == 0 {
					region[at] = slot{uint32(word), uint32(word >> 32), row + 1}
					added++
				}
			}
		}
	})
	return added, spilled, err
}

// find tries one slot for each word of a block, then the next for those still unsettled. No pass branches, so cache misses overlap.
func (h *hashed) find(rows []uint32, words []uint64) {
	var which, places [block]uint32
	slots, seed := h.slots, h.seed
	for lo := 0; lo < len(words); lo += block {
		words := words[lo:min(lo+block, len(words))]
		rows := rows[lo:][:len(words)]
		for i, word := range words {
			which[i%block], places[i%block] = uint32(i), home(seed, word, len(slots))
		}
		if len(slots) > 2*roomySlots {
			for i, at := range places[:len(words)] {
				rows[i] = slots[at].row // brings all the slots into the cache at once
			}
		}
		for n := uint64(len(words)); n > 0; {
			unsettled := uint64(0)
			for k, i := range which[:n] {
				at := places[k%block]
				s := &slots[at]
				rows[i] = s.row - 1
				which[unsettled%block], places[unsettled%block] = i, (at+1)&-uint32(simd.Bit(int(at)+1 != len(slots)))
				unsettled += simd.Bit(s.word() != words[i]) & simd.Bit(s.row != 0)
			}
			n = unsettled
		}
	}
}
