package radix

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// largeSorter cuts runs that exceed the cache into buckets that do not, on all cores.
type largeSorter struct {
	sorter
	total   int
	scratch []*scratch // by worker
}

const buckets = 1 << digitBits

func (s *largeSorter) sort(ctx context.Context, rows []uint32, items []uint64, p place) error {
	var loaded []uint64
	for ; p.key < len(s.keys); p = s.after(p, rows[0]) {
		words := s.keys[p.key].Words
		inPlace := words != nil && len(rows) == s.total // nothing has moved yet
		if !inPlace {
			if loaded == nil {
				loaded = mem.Make[uint64](len(rows))
			}
			words = loaded
		}
		pieces := par.Pieces(len(rows), cachedRows)
		los, his := make([]uint64, pieces), make([]uint64, pieces)
		err := par.Ranges(ctx, len(rows), cachedRows, func(_, lo, hi int) error {
			if piece := lo / cachedRows; inPlace {
				los[piece], his[piece] = extremes(words[lo:hi])
			} else {
				los[piece], his[piece] = s.load(words[lo:hi], rows[lo:hi], p)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if lo, hi := slices.Min(los), slices.Max(his); lo != hi {
			return s.split(ctx, rows, items, words, s.packing(lo, hi), p)
		}
	}
	return nil
}

// split deals rows into buckets by the leading digit of their words, then sorts each bucket.
func (s *largeSorter) split(ctx context.Context, rows []uint32, items, words []uint64, k packing, p place) error {
	shift := max(k.top, s.rowBits+digitBits) - digitBits
	wordShift := (shift - s.rowBits + k.dropped) & 63
	next := make([][buckets]uint32, par.Pieces(len(rows), cachedRows))
	err := par.Ranges(ctx, len(rows), cachedRows, func(_, lo, hi int) error {
		counts, base := &next[lo/cachedRows], k.base
		for _, word := range words[lo:hi] {
			counts[(word-base)>>wordShift%buckets]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	var starts [buckets + 1]uint32
	for b := range buckets {
		at := starts[b]
		for piece := range next {
			next[piece][b], at = at, at+next[piece][b]
		}
		starts[b+1] = at
	}
	err = par.Ranges(ctx, len(rows), cachedRows, func(_, lo, hi int) error {
		s.deal(items, &next[lo/cachedRows], words[lo:hi], rows[lo:hi], k, shift)
		return nil
	})
	if err != nil {
		return err
	}
	err = par.Each(ctx, buckets, func(worker, b int) error {
		rows, items := rows[starts[b]:starts[b+1]], items[starts[b]:starts[b+1]]
		if len(rows) > cachedRows {
			for i, item := range items {
				rows[i] = uint32(item & (1<<s.rowBits - 1))
			}
			return nil
		}
		if s.scratch[worker] == nil {
			s.scratch[worker] = newScratch(nil, cachedRows)
		}
		s.finish(s.scratch[worker], rows, items, k, shift, p)
		return nil
	})
	for b := 0; err == nil && b < buckets; b++ {
		if lo, hi := starts[b], starts[b+1]; hi-lo > cachedRows {
			from := p
			if wordShift == 0 {
				from = s.after(p, rows[lo])
			}
			err = s.sort(ctx, rows[lo:hi], items[lo:hi], from)
		}
	}
	return err
}

func (s *sorter) deal(items []uint64, next *[buckets]uint32, words []uint64, rows []uint32, k packing, shift uint) {
	rows = rows[:len(words)]
	for i, word := range words {
		item := s.pack(k, word, rows[i])
		at := &next[item>>(shift&63)%buckets]
		items[*at] = item
		*at++
	}
}
