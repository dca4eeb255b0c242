package agg

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// NUnique is the number of distinct values. With KeepMissing the missing value is one of them.
var NUnique = &Func{
	Name: "NUnique", seesMissing: true, types: Count.types,
	start: func(c Call) Accumulator {
		switch t := c.Args[0]; {
		case t.IsText() || t.Width() == 4:
			return &distinctWords[uint32]{call: c, few: newTally(c)}
		case t.Width() == 8:
			return &distinctWords[uint64]{call: c, few: newTally(c)}
		}
		return distinctCount{newTally(c)}
	},
}

type distinctCount struct{ *tally }

func (d distinctCount) Result(context.Context, []int64) (column.Column, error) {
	owners, values, _ := d.pairs()
	return d.count(owners, &values), nil
}

// distinctWords tallies pairs of a group and a value while they are few. Many would leave the cache,
// so it then keeps all values, as words that are equal where they are, and counts each group's at the end.
type distinctWords[W uint32 | uint64] struct {
	bag[W]
	call    Call
	few     *tally
	rows    int // that few has taken
	missing count
	// Texts become codes of dict while all come from its family, and from then on those of an interner that starts with it.
	dict     *column.Dictionary
	interner *hashtab.Interner
}

func (d *distinctWords[W]) Grow(groups int) {
	if d.bag.Grow(groups); d.few != nil {
		d.few.Grow(groups)
	}
	d.missing.Grow(groups)
}

func (d *distinctWords[W]) Add(ids []uint32, args []*column.Column, first int64) {
	const sample, most = 2048, 1 << 16
	if d.missing.Add(ids, args, first); d.few == nil {
		d.keep(ids, args[0])
		return
	}
	d.few.Add(ids, args, first)
	if d.rows += len(ids); d.few.index.Hashed() > min(max(d.rows-d.rows/16, sample), most) {
		d.endTally()
	}
}

func (d *distinctWords[W]) endTally() {
	if d.few != nil && d.rows > 0 {
		owners, values, _ := d.few.pairs()
		d.keep(owners, &values)
	}
	d.few = nil
}

func (d *distinctWords[W]) keep(ids []uint32, values *column.Column) {
	a := mem.NewArena()
	defer a.Free()
	if values.Missing() == values.Len {
		return
	}
	words := column.Values[W](new(d.coded(a, values)))
	if values.Type.IsFloat() { // -0 and 0 are one value
		words = append(mem.Take[W](a, len(words))[:0], words...)
		for i, w := range words {
			if w<<1 == 0 {
				words[i] = 0
			}
		}
	}
	d.add(ids, words, values.Valid)
}

func (d *distinctWords[W]) coded(a *mem.Arena, c *column.Column) column.Column {
	switch {
	case !c.Type.IsText():
		return *c
	case d.interner != nil:
	case c.Dict != nil && (d.dict == nil || d.dict.Family() == c.Dict.Family()):
		if d.dict == nil || c.Dict.Values.Len > d.dict.Values.Len {
			d.dict = c.Dict
		}
		return *c
	default:
		if d.interner = hashtab.NewInterner(c.Type); d.dict != nil {
			d.interner.Translation(d.dict)
		}
	}
	return d.interner.Encode(a, c)
}

func (d *distinctWords[W]) Merge(ids []uint32, state []column.Column) {
	d.missing.Merge(ids, state)
	if elements := state[1].Elements(); elements.Len > 0 {
		d.merge(ids, vec.Rebased(nil, &state[1]), column.Values[W](new(d.coded(nil, &elements))))
	}
}

func (d *distinctWords[W]) State() []column.Column {
	d.endTally()
	offsets, words := d.lists()
	elements := column.Of(d.call.Args[0], words, nil)
	if d.interner != nil {
		d.dict = d.interner.Dictionary()
	}
	if elements.Dict = d.dict; len(words) == 0 {
		elements = vec.Missing(nil, elements.Type, 0)
	}
	return append(d.missing.State(), column.OfLists(offsets, elements, nil))
}

func (d *distinctWords[W]) Result(ctx context.Context, _ []int64) (column.Column, error) {
	d.endTally()
	counts := d.missing.missing
	for id, missing := range counts {
		counts[id] = int64(simd.Bit(missing > 0 && d.call.KeepMissing))
	}
	seed := rand.Uint64()
	return column.Of(dtype.Int64, counts, nil), eachGroup(ctx, &d.bag, func(ctx context.Context, s *wordSet[W], id int, runs [][]W) error {
		n, err := s.count(ctx, runs, seed)
		counts[id] += int64(n)
		return err
	})
}

// wordSet counts distinct words. It keeps its memory from group to group.
type wordSet[W uint32 | uint64] struct {
	seen  column.Bitmap
	slots []W
}

// cachedWords is the most words whose hash table stays in cache.
const cachedWords = 1 << 15

func (s *wordSet[W]) count(ctx context.Context, runs [][]W, seed uint64) (int, error) {
	n, lo, hi := total(runs), ^W(0), W(0)
	for i := 0; i < len(runs) && (lo > hi || uint64(hi-lo) < 64*uint64(n)); i++ {
		for _, w := range runs[i] {
			lo, hi = min(lo, w), max(hi, w)
		}
	}
	switch {
	case uint64(hi-lo) < min(64*uint64(n), math.MaxInt32):
		s.seen = mem.Extend(s.seen[:0], column.Words(int(hi-lo)+1))
		for _, run := range runs {
			for _, w := range run {
				s.seen.Set(int(w - lo))
			}
		}
		return s.seen.Count(), ctx.Err()
	case n <= cachedWords:
		return s.hashed(runs, n, seed), nil
	}
	return countInParts(ctx, runs, n, seed)
}

// hashed lets zero stand for an empty slot. Its table grows with the distinct words, which may be far fewer than n.
func (s *wordSet[W]) hashed(runs [][]W, n int, seed uint64) int {
	for size := bits.Len(uint(min(n, cachedWords))) + 2; ; size += 2 {
		s.slots = mem.Extend(s.slots[:0], 1<<size)
		if distinct, ok := fillSlots(s.slots, runs, seed); ok {
			return distinct
		}
	}
}

func fillSlots[W uint32 | uint64](slots []W, runs [][]W, seed uint64) (distinct int, ok bool) {
	mask, zero := uint64(len(slots)-1), uint64(0)
	shift := bits.LeadingZeros64(mask) & 63
	for _, run := range runs {
		for _, w := range run {
			at := hashtab.Mix(seed, uint64(w)) >> shift
			for min(slots[at], slots[at]^w) != 0 { // one branch for a slot that is neither empty nor w's
				at = (at + 1) & mask
			}
			distinct, zero = distinct+int(simd.Bit(slots[at] != w)), zero|simd.Bit(w == 0)
			if slots[at] = w; distinct > len(slots)/2 {
				return 0, false
			}
		}
	}
	return distinct + int(zero), true
}

// countInParts deals the words by hash into parts that stay in cache.
func countInParts[W uint32 | uint64](ctx context.Context, runs [][]W, n int, seed uint64) (int, error) {
	const chunkWords, mostParts = 1 << 17, 1 << 10
	var chunks [][]W
	for _, run := range runs {
		chunks = slices.AppendSeq(chunks, slices.Chunk(run, chunkWords))
	}
	parts := bag[W]{groups: min(4*n/cachedWords, mostParts), pieces: make([]piece[W], len(chunks))}
	all := mem.Iota(make([]uint32, parts.groups), 0)
	err := par.Each(ctx, len(chunks), func(_, i int) error {
		a := mem.NewArena()
		defer a.Free()
		ids := mem.Take[uint32](a, len(chunks[i]))
		for at, w := range chunks[i] {
			ids[at] = uint32(hashtab.Mix(^seed, uint64(w)) >> 32 * uint64(len(all)) >> 32)
		}
		offsets := offsetsOf(ids, len(all))
		parts.pieces[i] = piece[W]{batch[W]{all, byGroup(chunks[i], ids, offsets)}, offsets}
		return nil
	})
	if err != nil {
		return 0, err
	}
	var distinct atomic.Int64
	err = eachGroup(ctx, &parts, func(_ context.Context, s *wordSet[W], _ int, runs [][]W) error {
		distinct.Add(int64(s.hashed(runs, total(runs), seed)))
		return nil
	})
	return int(distinct.Load()), err
}
