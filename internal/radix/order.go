// Package radix finds the stable order of rows under a list of keys.
//
// A row travels as one word: the leading bits of its key above its row number.
// Rows that tie on those bits are loaded again with the bits that follow.
package radix

import (
	"context"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Key is either one word a row, compared as unsigned, or plain text compared by bytes.
type Key struct {
	Words      []uint64
	Text       *column.Column
	Descending bool // of Text; words come already turned
}

// place is how far into the keys a run of rows is known to tie.
type place struct{ key, offset int }

type sorter struct {
	keys    []Key
	rowBits uint
}

// Order returns the numbers of n rows, sorted by keys and then by number.
func Order(ctx context.Context, n int, keys []Key) ([]uint32, error) {
	rows := mem.Make[uint32](n)
	err := par.Ranges(ctx, n, cachedRows, func(_, lo, hi int) error {
		mem.Iota(rows[lo:hi], uint32(lo))
		return nil
	})
	if err != nil {
		return nil, err
	}
	s, a := sorter{keys, uint(bits.Len(uint(n)))}, mem.NewArena()
	defer a.Free()
	ctx, workers := par.Pin(ctx, n/sharedRows)
	if workers == 1 && n <= cachedRows {
		s.sortCached(newScratch(a, n), rows, mem.Take[uint64](a, n), place{})
		return rows, ctx.Err()
	}
	large := largeSorter{sorter: s, total: n, arenas: make([]*mem.Arena, workers)}
	for i := range large.arenas {
		large.arenas[i] = mem.NewArena()
		defer large.arenas[i].Free()
	}
	return rows, large.sort(ctx, rows, mem.Take[uint64](a, n), place{})
}

// load sets words to the key of each row at p, and returns the least and greatest.
func (s *sorter) load(words []uint64, rows []uint32, p place) (lo, hi uint64) {
	key := &s.keys[p.key]
	words = words[:len(rows)]
	if key.Text == nil {
		for i, row := range rows {
			words[i] = key.Words[row]
		}
		return extremes(words)
	}
	key.loadText(words, rows, p.offset)
	return extremes(words)
}

func extremes(words []uint64) (lo, hi uint64) {
	lo = ^uint64(0)
	for _, w := range words {
		lo, hi = min(lo, w), max(hi, w)
	}
	return lo, hi
}

// after returns where to go on for rows that tie with row on the whole word at p.
func (s *sorter) after(p place, row uint32) place {
	if text := s.keys[p.key].Text; text != nil && text.Offsets[row+1]-text.Offsets[row] > int64(p.offset+textStep) {
		return place{p.key, p.offset + textStep}
	}
	return place{key: p.key + 1}
}

// packing squeezes words from a known range in beside the row number.
type packing struct {
	base    uint64
	dropped uint // low bits of the word that do not fit
	top     uint // bits in use in a packed item
}

func (s *sorter) packing(lo, hi uint64) packing {
	top := uint(bits.Len64(hi-lo)) + s.rowBits
	return packing{lo, max(top, 64) - 64, min(top, 64)}
}

func (s *sorter) pack(k packing, word uint64, row uint32) uint64 {
	return (word-k.base)>>(k.dropped&63)<<(s.rowBits&63) | uint64(row)
}

// sortCached sorts rows that fit in cache and tie up to p. It overwrites items.
func (s *sorter) sortCached(sc *scratch, rows []uint32, items []uint64, p place) {
	for ; len(rows) > 1 && p.key < len(s.keys); p = s.after(p, rows[0]) {
		lo, hi := s.load(items, rows, p)
		if lo == hi {
			continue
		}
		if key := &s.keys[p.key]; key.Text != nil && len(rows) >= manyTexts {
			if shared := key.sharedBytes(lo, hi); shared > 0 {
				s.sortCached(sc, rows, items, place{p.key, p.offset + shared})
				return
			}
			lo, hi = 0, condense(items[:len(rows)])
		}
		k := s.packing(lo, hi)
		for i, row := range rows {
			items[i] = s.pack(k, items[i], row)
		}
		s.finish(sc, rows, items, k, k.top, p)
		return
	}
}

// finish sorts packed items that tie above bit top, writes their rows and breaks the ties that remain.
func (s *sorter) finish(sc *scratch, rows []uint32, items []uint64, k packing, top uint, p place) {
	sortItems(items, sc.spare, sc.counts, s.rowBits, top)
	rowMask := uint64(1)<<s.rowBits - 1
	rows = rows[:len(items)]
	for i, item := range items {
		rows[i] = uint32(item & rowMask)
	}
	if k.dropped == 0 && p.key == len(s.keys)-1 && s.keys[p.key].Text == nil {
		return
	}
	for start := 0; start < len(items)-1; {
		end := start + 1
		for end < len(items) && items[end]^items[start] <= rowMask {
			end++
		}
		if end-start > 1 {
			next := p
			if k.dropped == 0 {
				next = s.after(p, rows[start])
			}
			s.sortCached(sc, rows[start:end], items[start:end], next)
		}
		start = end
	}
}
