// Package hashtab turns keys into dense ids, in the order of their first appearance.
package hashtab

import (
	"math/bits"
	"math/rand/v2"

	"github.com/quolldf/quoll/internal/mem"
)

const (
	// taken marks a slot in use; its other bits are the id.
	taken = 1 << 31
	// sparseSlots is the size up to which a table is kept nearly empty: it stays
	// in cache anyway, and each collision costs a mispredicted branch.
	sparseSlots = 1 << 15
	// block is how many keys go through each pass together.
	block = 1024
)

// Table numbers keys that are a fixed count of 64-bit words. Keys come column by
// column: word w of key i is words[w][i].
type Table struct {
	width int
	keys  []uint64 // width words for each id
	slots []uint32
	shift uint
	seed  uint64 // random, so that no input is slow by design
}

// New returns an empty table for keys of width words.
func New(width int) *Table {
	t := &Table{width: width, seed: rand.Uint64()}
	t.resize(64)
	return t
}

// Reserve makes room for n keys at once, which saves placing them again each time the table grows.
func (t *Table) Reserve(n int) {
	if n < cap(t.keys)/t.width {
		return
	}
	t.resize(max(4<<bits.Len(uint(n)), min(16<<bits.Len(uint(n)), sparseSlots)))
}

// Len returns how many keys the table holds.
func (t *Table) Len() int { return len(t.keys) / t.width }

// Words returns a copy of word w of every key, in order of id.
func (t *Table) Words(a *mem.Arena, w int) []uint64 {
	out, keys, width := mem.Take[uint64](a, t.Len()), t.keys, t.width
	for id := range out {
		out[id] = keys[id*width+w]
	}
	return out
}

// Mix adds a word to a hash, whose high bits are the best mixed.
func Mix(h, word uint64) uint64 {
	hi, lo := bits.Mul64(h^word, 0x9E3779B97F4A7C15)
	return (hi ^ lo) * 0xD6E8FEB86659FD93
}

// Assign sets ids[i] to the id of key i, and adds the keys that are new.
func (t *Table) Assign(ids []uint32, words ...[]uint64) {
	var misses [block]uint16
	for lo := 0; lo < len(ids); lo += block {
		if len(t.keys) == 0 {
			t.find(words, lo) // an empty slot guesses id 0, so there must be one
		}
		for _, i := range t.guess(ids, words, lo, &misses) {
			ids[lo+int(i)] = t.find(words, lo+int(i))
		}
	}
}

func (t *Table) home(words [][]uint64, i int) uint64 {
	h := t.seed
	for _, column := range words {
		h = Mix(h, column[i])
	}
	return h >> (t.shift & 63)
}

func (t *Table) differs(id uint32, words [][]uint64, i int) (difference uint64) {
	key := t.keys[int(id)*len(words):]
	for w, column := range words {
		difference |= key[w] ^ column[i]
	}
	return difference
}

// find probes for key i and adds it if it is new.
func (t *Table) find(words [][]uint64, i int) uint32 {
	mask := uint64(len(t.slots) - 1)
	at := t.home(words, i)
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if id := t.slots[at] &^ taken; t.differs(id, words, i) == 0 {
			return id
		}
	}
	id := t.Len()
	t.slots[at] = uint32(id) | taken
	for _, column := range words {
		t.keys = append(t.keys, column[i])
	}
	if len(t.keys) == cap(t.keys) {
		t.grow()
	}
	return uint32(id)
}

func (t *Table) grow() {
	grown := 2 * len(t.slots)
	if grown <= sparseSlots {
		grown *= 2
	}
	t.resize(grown)
}

func (t *Table) resize(slots int) {
	room := slots / 4
	if slots < sparseSlots {
		room = slots / 16
	}
	t.keys = append(mem.Make[uint64](room * t.width)[:0], t.keys...)
	t.slots, t.shift = mem.Zeros[uint32](nil, slots), uint(64-bits.TrailingZeros(uint(slots)))
	for id := range t.Len() {
		h := t.seed
		for _, word := range t.keys[id*t.width : (id+1)*t.width] {
			h = Mix(h, word)
		}
		at := h >> t.shift
		for t.slots[at] != 0 {
			at = (at + 1) & uint64(slots-1)
		}
		t.slots[at] = uint32(id) | taken
	}
}

// Lookup sets ids[i] to the id of key i, or to Len if the table lacks it. Goroutines may look up together.
func (t *Table) Lookup(ids []uint32, words ...[]uint64) {
	mask, absent := uint64(len(t.slots)-1), uint32(t.Len())
	if absent == 0 {
		clear(ids)
		return
	}
	var misses [block]uint16
	for lo := 0; lo < len(ids); lo += block {
		for _, i := range t.guess(ids, words, lo, &misses) {
			row := lo + int(i)
			ids[row] = absent
			for at := t.home(words, row); t.slots[at] != 0; at = (at + 1) & mask {
				if id := t.slots[at] &^ taken; t.differs(id, words, row) == 0 {
					ids[row] = id
					break
				}
			}
		}
	}
}
