// Package keys turns the values of key columns into numbers: dense ids for
// grouping, hashes for partitioning and words for sorting.
//
// Keys are packed into as few words as their ranges allow. A small word is its own id; otherwise a hash table gives one. A list or
// struct is packed into bytes that compare as it does. Keys that hardly repeat stay where they are: see [Distinct].
package keys

import (
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Index gives each distinct key an id. It packs a key into as few words as the values
// seen so far allow. If that is one small number it is the id; else a hash table finds it.
type Index struct {
	// Expected is how many keys its hash tables make room for at once.
	Expected int
	// DirectSlots is the most ids that it takes to be direct, from the next Reset on.
	DirectSlots int

	lanes, wanted []lane
	interners     []*hashtab.Interner
	prepared      []column.Column

	seen   []byte         // 1 for each slot of a direct index that is in use
	unseen int            // the first slot that may not be
	table  *hashtab.Table // unless the index is direct
	words  [][]uint64
	digits int // how many of the words hold digits
}

// NewIndex returns an empty index, which is direct while that takes no more than directSlots ids.
func NewIndex(fields []dtype.Field, directSlots int) *Index {
	x := &Index{
		wanted: make([]lane, len(fields)), interners: make([]*hashtab.Interner, len(fields)),
		prepared: make([]column.Column, len(fields)), DirectSlots: directSlots,
	}
	for i, f := range fields {
		x.wanted[i] = newLane(f.Type)
	}
	return x
}

// Prepare takes a batch of keys, and reports whether they fit the index as it is.
// If not, the caller saves what the ids stand for and calls Reset.
func (x *Index) Prepare(a *mem.Arena, keys []*column.Column) (fit bool) {
	fit = x.seen != nil || x.table != nil
	for i, c := range keys {
		x.prepared[i] = x.coded(a, i, c)
		if x.wanted[i].widen(&x.prepared[i]) {
			fit = false
		}
	}
	if fit {
		for i := range x.lanes {
			x.lanes[i].dict = x.wanted[i].dict
		}
	}
	return fit
}

// coded returns text as codes: its own while all batches share a dictionary, and ours from then on.
func (x *Index) coded(a *mem.Arena, i int, c *column.Column) column.Column {
	if c.Type.IsNested() {
		packed := vec.Packed(a, c)
		c = &packed
	}
	dict := x.wanted[i].dict
	if !c.Type.IsText() || c.Dict != nil && x.interners[i] == nil && (dict == nil || dict.Family() == c.Dict.Family()) {
		return *c
	}
	if c.Missing() == c.Len {
		return vec.Plain(a, c)
	}
	if x.interners[i] == nil {
		x.interners[i] = hashtab.NewInterner(c.Type)
		x.interners[i].Reserve(x.Expected)
	}
	if c.Dict != nil && c.Dict.Values.Len > 32*c.Len { // too few rows to repay translating it
		plain := vec.Plain(a, c)
		c = &plain
	}
	return x.interners[i].Encode(a, c)
}

// Reset empties the index and lays it out for all keys prepared so far.
func (x *Index) Reset() {
	x.lanes = append(x.lanes[:0], x.wanted...)
	x.seen, x.unseen, x.table = nil, 0, nil
	slots := x.placeDigits((*lane).radix)
	if x.digits <= 1 && slots <= uint64(x.DirectSlots) && !slices.ContainsFunc(x.lanes, func(l lane) bool { return l.wide > 0 }) {
		x.seen = make([]byte, slots)
		return
	}
	// A hash table wastes nothing on unused numbers, so its digits take whole bits.
	x.placeDigits(wholeBits)
	width := x.digits
	for i := range x.lanes {
		x.lanes[i].wideWord, width = width, width+x.lanes[i].wide
	}
	x.table, x.words = hashtab.New(width), make([][]uint64, width)
	x.table.Reserve(x.Expected)
}

// placeDigits gives each digit room for size values, and returns how many values the last word then has.
func (x *Index) placeDigits(size func(*lane) uint64) uint64 {
	x.digits = 0
	stride := uint64(1)
	for i := len(x.lanes) - 1; i >= 0; i-- { // the first key is the leading digit, so direct ids follow the keys' order
		l := &x.lanes[i]
		if l.size = size(l); l.size == 1 {
			continue
		}
		if over, _ := bits.Mul64(stride, l.size); over != 0 || x.digits == 0 {
			x.digits, stride = x.digits+1, 1
		}
		l.word, l.stride = x.digits-1, stride
		stride *= l.size
	}
	return stride
}

// Hashed returns the most entries in any of the index's hash tables.
func (x *Index) Hashed() (entries int) {
	if x.table != nil {
		entries = x.table.Len()
	}
	for _, in := range x.interners {
		if in != nil {
			entries = max(entries, in.Len())
		}
	}
	return entries
}

// Len returns the number of ids. Those of a direct index need not all be in use.
func (x *Index) Len() int {
	if x.table != nil {
		return x.table.Len()
	}
	return len(x.seen)
}

// IDs returns the id of each of the n keys just prepared.
func (x *Index) IDs(a *mem.Arena, n int) []uint32 {
	if x.table == nil {
		ids := x.directIDs(a, n)
		x.markSeen(ids)
		return ids
	}
	for w := range x.digits {
		x.words[w] = mem.Take[uint64](a, n)
	}
	for i := len(x.lanes) - 1; i >= 0; i-- {
		l, c := &x.lanes[i], &x.prepared[i]
		if l.radix() > 1 {
			addDigits(a, l, x.words[l.word], c)
		}
		if l.wide > 0 {
			first, second := exactWords(a, c)
			copy(x.words[l.wideWord:][:l.wide], [][]uint64{first, second})
		}
	}
	ids := mem.Take[uint32](a, n)
	x.table.Assign(ids, x.words...)
	return ids
}

func (x *Index) directIDs(a *mem.Arena, n int) []uint32 {
	if x.digits == 0 {
		return mem.Zeros[uint32](a, n)
	}
	if c := &x.prepared[0]; len(x.lanes) == 1 && c.Dict != nil && c.Valid == nil {
		return c.Codes()
	}
	ids := mem.Take[uint32](a, n)
	for i := len(x.lanes) - 1; i >= 0; i-- {
		if l := &x.lanes[i]; l.radix() > 1 {
			addDigits(a, l, ids, &x.prepared[i])
		}
	}
	return ids
}

// markSeen costs nothing once every slot is in use, which is soon for most keys.
func (x *Index) markSeen(ids []uint32) {
	seen := x.seen
	if x.unseen == len(seen) {
		return
	}
	for _, id := range ids {
		seen[id] = 1
	}
	for x.unseen < len(seen) && seen[x.unseen] != 0 {
		x.unseen++
	}
}

// Keys returns the keys that are in use, in order of id, and which ids those are. Nil stands for all.
func (x *Index) Keys() (keys []column.Column, used column.Bitmap, n int) {
	n = x.Len()
	if x.table == nil && slices.Contains(x.seen[x.unseen:], 0) {
		used = vec.NewBitmap(nil, n)
		simd.Match(used, x.seen, 1, 1)
		n = used.Count()
	}
	a := mem.NewArena()
	defer a.Free()
	var ids []uint32
	if used != nil {
		ids = simd.Positions(mem.Take[uint32](a, n+simd.Margin), used)
	} else if x.table == nil {
		ids = mem.Iota(mem.Take[uint32](a, n), 0)
	}
	keys = make([]column.Column, len(x.lanes))
	for i := range keys {
		l := &x.lanes[i]
		scratch := a
		if l.typ.Width() == 8 { // the words become the column
			scratch = nil
		}
		keys[i] = l.column(nil, n, func(w int) []uint64 {
			if x.table != nil {
				return x.table.Words(scratch, w)
			}
			return vec.Convert[uint64](scratch, ids)
		})
		if l.nested.IsNested() {
			keys[i] = vec.Unpack(x.lanes[i].nested, &keys[i])
		}
	}
	return keys, used, n
}
