package maths

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// index finds values among fixed keys. A position counts from 1, so that 0 means none.
type index struct {
	keys  *column.Column
	words []uint64 // of each position
	slots []uint32
	// Integers in a narrow range are direct: the slot is the distance from base, and the last one is for all others.
	direct     bool
	base, seed uint64
	shift      uint
	wideSeed   maphash.Seed
}

// newIndex ignores missing keys. Of equal ones the last counts.
func newIndex(keys *column.Column) *index {
	const sparse = 1 << 13 // slots that cost little to clear, and make collisions rare
	in := &index{keys: keys, seed: rand.Uint64(), wideSeed: maphash.MakeSeed()}
	in.words = append([]uint64{0}, in.wordsOf(nil, keys)...)
	size := max(4<<bits.Len(uint(keys.Len)), min(keys.Len*64, sparse))
	if b := vec.Measure(keys); b.Known && uint64(b.Max-b.Min) < uint64(max(2*size, 2*sparse)) {
		in.direct, in.base, in.slots = true, uint64(b.Min), make([]uint32, b.Max-b.Min+2)
	} else {
		in.slots, in.shift = make([]uint32, 1<<(bits.Len(uint(size))-1)), uint(65-bits.Len(uint(size)))
	}
	for i := range vec.Present(nil, keys).Ones() {
		if word := in.words[i+1]; in.direct {
			in.slots[word-in.base] = uint32(i + 1)
		} else {
			*in.probe(word, keys, i) = uint32(i + 1)
		}
	}
	return in
}

func isWide(t dtype.Type) bool { return t.IsText() || t.Width() > 8 }

func bytesAt(x *column.Column, row int) []byte {
	if x.Type.IsText() {
		return x.Bytes(row)
	}
	return x.Data[row*x.Width():][:x.Width()]
}

// wordsOf returns words that are equal for equal values. They are hashes if the values are wide.
func (in *index) wordsOf(a *mem.Arena, x *column.Column) []uint64 {
	switch {
	case x.Type == dtype.Float32:
		return floatWords(a, column.Values[float32](x))
	case x.Type == dtype.Float64:
		return floatWords(a, column.Values[float64](x))
	case !isWide(x.Type):
		return mem.Cast[uint64](vec.Int64s(a, x))
	}
	words := mem.Take[uint64](a, x.Len)
	if x.Offsets != nil {
		for i := range words {
			words[i] = maphash.Bytes(in.wideSeed, x.Data[x.Offsets[i]:x.Offsets[i+1]])
		}
		return words
	}
	for i := range words {
		words[i] = maphash.Bytes(in.wideSeed, bytesAt(x, i))
	}
	return words
}

func floatWords[T vec.Float](a *mem.Arena, values []T) []uint64 {
	out := mem.Take[float64](a, len(values))
	for i, v := range values {
		out[i] = float64(v) + 0 // which has no negative zero
	}
	return mem.Cast[uint64](out)
}

// probe returns the slot that holds a row's value, or else the empty one where it belongs.
func (in *index) probe(word uint64, x *column.Column, row int) *uint32 {
	for at := hashtab.Mix(in.seed, word) >> in.shift; ; at = (at + 1) & uint64(len(in.slots)-1) {
		found := in.slots[at]
		if found == 0 || in.words[found] == word && (!isWide(x.Type) || bytes.Equal(bytesAt(x, row), bytesAt(in.keys, int(found-1)))) {
			return &in.slots[at]
		}
	}
}

// find returns the position of each row's value, and 0 for a missing one.
func (in *index) find(a *mem.Arena, x *column.Column) []uint32 {
	words, slots := in.wordsOf(a, x), in.slots
	found := mem.Take[uint32](a, x.Len)[:len(words)]
	if in.direct {
		base, last := in.base, uint64(len(slots)-1)
		for i, word := range words {
			found[i] = slots[min(word-base, last)]
		}
	} else {
		// The first pass takes no branch, so the cache misses of many rows overlap.
		seed, shift, wide := in.seed, in.shift&63, isWide(x.Type)
		for i, word := range words {
			found[i] = slots[hashtab.Mix(seed, word)>>shift]
		}
		for i, guess := range found {
			if guess != 0 && (wide || in.words[guess] != words[i]) {
				found[i] = *in.probe(words[i], x, i)
			}
		}
	}
	for i := range x.Valid.Zeros(x.Len) {
		found[i] = 0
	}
	return found
}
