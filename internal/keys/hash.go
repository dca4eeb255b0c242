package keys

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Hasher deals keys into buckets by value alone, so that every goroutine and machine with the same seed agrees.
type Hasher struct {
	Seed uint64
	// known has the hashes of each key column's latest dictionary.
	known []hashedDictionary
}

type hashedDictionary struct {
	dict   *column.Dictionary
	hashes []uint64
}

// Buckets returns which of n buckets each row falls in.
func (h *Hasher) Buckets(keys []column.Column, rows, n int) []uint32 {
	if h.known == nil {
		h.known = make([]hashedDictionary, len(keys))
	}
	for i := range keys {
		if d := keys[i].Dict; d != nil && d != h.known[i].dict && d.Values.Len <= 2*rows {
			h.known[i] = hashedDictionary{d, h.texts(nil, &d.Values)}
		}
	}
	a, buckets := mem.NewArena(), mem.Make[uint32](rows)
	defer a.Free()
	room := mem.Take[uint64](a, min(batchRows, rows))
	for lo := 0; lo < rows; lo += batchRows {
		hashes := room[:min(batchRows, rows-lo)]
		h.hash(hashes, keys, lo)
		for i, hash := range hashes {
			buckets[lo+i] = uint32(hash >> 32 * uint64(n) >> 32)
		}
	}
	return buckets
}

// hash fills all with the hashes of the rows from first.
func (h *Hasher) hash(all []uint64, keys []column.Column, first int) {
	a := mem.NewArena()
	defer a.Free()
	for lo := 0; lo < len(all); lo += batchRows {
		hashes := all[lo:min(lo+batchRows, len(all))]
		clear(hashes)
		for i := range keys {
			part := keys[i].Slice(first+lo, first+lo+len(hashes))
			part = vec.Packed(a, &part)
			first, second := h.words(a, i, &part)
			h.mix(hashes, first)
			h.mix(hashes, second)
			for row := range part.Valid.Zeros(part.Len) {
				hashes[row] = ^hashes[row] // unlike that of zero
			}
		}
		a.Reset()
	}
}

// words gives a missing value the word 0.
func (h *Hasher) words(a *mem.Arena, i int, c *column.Column) (first, second []uint64) {
	switch {
	case !c.Type.IsText():
		return exactWords(a, c)
	case c.Dict != nil && c.Dict == h.known[i].dict:
		first = mem.Take[uint64](a, c.Len)
		vec.Gather(first, h.known[i].hashes, c.Codes())
	default:
		first = h.texts(a, new(vec.Plain(a, c)))
	}
	for row := range c.Valid.Zeros(c.Len) {
		first[row] = 0
	}
	return first, nil
}

func (h *Hasher) texts(a *mem.Arena, c *column.Column) []uint64 {
	hashes := mem.Take[uint64](a, c.Len)
	hashtab.HashTexts(hashes, c, h.Seed)
	return hashes
}

func (h *Hasher) mix(hashes, words []uint64) {
	hashes, seed := hashes[:len(words)], h.Seed
	for i, word := range words {
		hashes[i] = hashtab.Mix(hashes[i]^seed, word)
	}
}
