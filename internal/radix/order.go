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
	"github.com/quolldf/quoll/internal/simd"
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
		return Extremes(words)
	}
	key.loadText(words, rows, p.offset)
	return Extremes(words)
}

// Extremes returns the least and greatest of some words.
func Extremes(words []uint64) (lo, hi uint64) {
	lo, otherLo, otherHi := ^uint64(0), ^uint64(0), uint64(0)
	for ; len(words) > 1; words = words[2:] { // two at a time, since each comparison waits for the one before
		lo, hi, otherLo, otherHi = min(lo, words[0]), max(hi, words[0]), min(otherLo, words[1]), max(otherHi, words[1])
	}
	for _, w := range words {
		lo, hi = min(lo, w), max(hi, w)
	}
	return min(lo, otherLo), max(hi, otherHi)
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
	ends    bool // no key goes on after its word
}

func (s *sorter) packing(lo, hi uint64, ends bool) packing {
	top := uint(bits.Len64(hi-lo)) + s.rowBits
	return packing{lo, max(top, 64) - 64, min(top, 64), ends}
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
		key := &s.keys[p.key]
		ends := key.Text == nil
		if !ends && len(rows) >= manyTexts {
			if shared := key.sharedBytes(lo, hi); shared > 0 {
				s.sortCached(sc, rows, items, place{p.key, p.offset + shared})
				return
			}
			lo = 0
			hi, ends = key.condense(items[:len(rows)])
		}
		k := s.packing(lo, hi, ends)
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
	next := p
	if k.dropped == 0 && k.ends {
		if next = (place{key: p.key + 1}); next.key == len(s.keys) {
			return
		}
	}
	for start, fetched := 0, 0; start < len(items)-1; start++ {
		if items[start+1]^items[start] > rowMask {
			continue
		}
		if start >= fetched && len(items)-start > fewItems && 1<<s.rowBits > 2*cachedRows {
			fetched = min(start+fetchedRows, len(items))
			s.fetch(items[start:fetched], next)
		}
		end := start + 2
		for end < len(items) && items[end]^items[start] <= rowMask {
			end++
		}
		own := next
		if k.dropped == 0 && !k.ends {
			own = s.after(p, rows[start])
		}
		s.sortCached(sc, rows[start:end], items[start:end], own)
		start = end - 1
	}
}

const fetchedRows = 512

// fetch brings the keys at p of the items that tie into the cache, all at once. Sorting would wait for a few at a time.
//
//go:noinline
func (s *sorter) fetch(items []uint64, p place) (sum byte) {
	var (
		rows  [fetchedRows]uint32
		words [fetchedRows]uint64
		n     uint64
	)
	rowMask, tied, key := uint64(1)<<s.rowBits-1, uint64(0), &s.keys[p.key]
	for i, item := range items[:len(items)-1] {
		ties := simd.Bit(items[i+1]^item <= rowMask)
		rows[n%fetchedRows], n, tied = uint32(item&rowMask), n+(ties|tied), ties
	}
	if key.Text == nil {
		simd.LookUp(words[:], key.Words, rows[:n])
		return 0
	}
	simd.LookUp(words[:], mem.Cast[uint64](key.Text.Offsets), rows[:n])
	for _, start := range words[:n] {
		if at := start + uint64(p.offset); at < uint64(len(key.Text.Data)) {
			sum += key.Text.Data[at]
		}
	}
	return sum
}
