package agg

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
)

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
