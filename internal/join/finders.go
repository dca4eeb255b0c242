package join

import (
	"context"
	"math/bits"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// finder knows one row for each word of a table.
type finder interface {
	// find sets rows[i] to the row for words[i], or to None.
	find(rows []uint32, words []uint64)
}

// entries is what a finder is made from: the word of each row, of which only the usable count.
type entries struct {
	words  []uint64
	usable column.Bitmap
}

// each calls do with runs of usable rows and their words, in order.
func (e entries) each(ctx context.Context, do func(rows []uint32, words []uint64)) error {
	const run = 4096
	size := min(run, len(e.words))
	a := mem.NewArena()
	defer a.Free()
	rows, kept := mem.Take[uint32](a, size+simd.Margin), mem.Take[uint64](a, size)
	return par.Ranges(par.WithThreads(ctx, 1), len(e.words), run, func(_, lo, hi int) error {
		if e.usable == nil {
			do(mem.Iota(rows[:hi-lo], uint32(lo)), e.words[lo:hi])
			return nil
		}
		rows := simd.Positions(rows, e.usable.Slice(lo, hi))
		for i := range rows {
			rows[i] += uint32(lo)
			kept[i] = e.words[rows[i]]
		}
		do(rows, kept[:len(rows)])
		return nil
	})
}

// direct has a place for every word of a narrow range, and then one for all others.
type direct struct {
	base uint64
	rows []uint32
}

func newDirect(ctx context.Context, e entries, base, span uint64) (_ finder, distinct int, err error) {
	places := mem.Make[uint32](int(span) + 1)
	ctx, regions := par.Pin(ctx, min(len(places)/regionSlots, mostRegions))
	var used atomic.Int64
	err = par.Ranges(ctx, len(places), par.Pieces(len(places), regions), func(_, lo, hi int) error {
		region := places[lo:hi]
		simd.Fill(region, None)
		err := e.each(ctx, func(rows []uint32, words []uint64) {
			var elsewhere uint32
			to := [2]*uint32{&elsewhere}
			for i, word := range words {
				digit, last := word-base-uint64(lo), uint64(len(region)-1)
				to[1] = &region[simd.Clamp(digit, last)]
				*to[simd.Bit(digit <= last)] = rows[i]
			}
		})
		used.Add(int64(vec.Found(nil, region).Count()))
		return err
	})
	return &direct{base, places}, int(used.Load()), err
}

func (d *direct) find(rows []uint32, words []uint64) {
	simd.Digits(rows, words, d.base, uint32(len(d.rows)-1))
	vec.Gather(rows, d.rows, rows[:len(words)])
}

// ranked has a bit for every word of a thinly used range. Counting the bits before a word's gives its place.
// At two bits a word it stays in cache, and most words that are absent cost nothing more.
type ranked struct {
	base, span uint64
	blocks     []rankedBlock
	rows       []uint32 // None, and then the row for each set bit
}

type rankedBlock struct{ bits, before uint32 }

func newRanked(ctx context.Context, e entries, base, span uint64) (_ finder, distinct int, err error) {
	r := &ranked{base: base, span: span, blocks: mem.Zeros[rankedBlock](nil, int(span/32)+1)}
	err = e.each(ctx, func(_ []uint32, words []uint64) {
		for _, word := range words {
			r.blocks[(word-base)/32].bits |= 1 << ((word - base) % 32)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	for i := range r.blocks {
		r.blocks[i].before = uint32(distinct)
		distinct += bits.OnesCount32(r.blocks[i].bits)
	}
	r.rows = mem.Make[uint32](distinct + 1)
	r.rows[0] = None
	return r, distinct, e.each(ctx, func(rows []uint32, words []uint64) {
		for i, word := range words {
			r.rows[r.blocks[(word-base)/32].place(word-base)] = rows[i]
		}
	})
}

// place is 0 for a word that is absent.
func (b rankedBlock) place(digit uint64) uint32 {
	upTo := b.bits << (^digit % 32)
	return (b.before + uint32(bits.OnesCount32(upTo))) & uint32(int32(upTo)>>31)
}

func (r *ranked) find(rows []uint32, words []uint64) {
	blocks, places, base, span := r.blocks, r.rows, r.base, r.span
	rows = rows[:len(words)]
	for i, word := range words {
		digit := simd.Clamp(word-base, span)
		rows[i] = places[blocks[digit/32].place(digit)]
	}
}
