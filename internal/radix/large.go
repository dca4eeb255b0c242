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
	total  int
	arenas []*mem.Arena // by worker
}

const buckets = 1 << digitBits

// pieceRows returns how many of n rows a goroutine takes at a time.
func pieceRows(n int) int { return min(max(n/8, sharedRows), cachedRows) }

func (s *largeSorter) sort(ctx context.Context, rows []uint32, items []uint64, p place) error {
	var loaded []uint64
	a, size := mem.NewArena(), pieceRows(len(rows))
	defer a.Free()
	for p.key < len(s.keys) {
		key := &s.keys[p.key]
		words, inPlace := key.Words, key.Words != nil && len(rows) == s.total // nothing has moved yet
		if !inPlace {
			if loaded == nil {
				loaded = mem.Take[uint64](a, len(rows))
			}
			words = loaded
		}
		pieces := par.Pieces(len(rows), size)
		los, his := make([]uint64, pieces), make([]uint64, pieces)
		err := par.Ranges(ctx, len(rows), size, func(_, lo, hi int) error {
			if piece := lo / size; inPlace {
				los[piece], his[piece] = Extremes(words[lo:hi])
			} else {
				los[piece], his[piece] = s.load(words[lo:hi], rows[lo:hi], p)
			}
			return nil
		})
		switch lo, hi := slices.Min(los), slices.Max(his); {
		case err != nil:
			return err
		case lo == hi:
			p = s.after(p, rows[0])
		case key.Text == nil:
			return s.split(ctx, rows, items, words, s.packing(lo, hi, true), p)
		case key.sharedBytes(lo, hi) > 0:
			p.offset += key.sharedBytes(lo, hi)
		default:
			k, err := s.condense(ctx, key, words)
			if err != nil {
				return err
			}
			return s.split(ctx, rows, items, words, k, p)
		}
	}
	return nil
}

func (s *largeSorter) condense(ctx context.Context, key *Key, words []uint64) (packing, error) {
	seen, ranks := make([]alphabet, len(s.arenas)), new(numerals)
	err := par.Ranges(ctx, len(words), sharedRows, func(worker, lo, hi int) error {
		seen[worker].note(words[lo:hi])
		return nil
	})
	if err != nil {
		return packing{}, err
	}
	k := s.packing(0, ranks.learn(seen), key.endsIn(seen))
	return k, par.Ranges(ctx, len(words), sharedRows, func(_, lo, hi int) error {
		ranks.rank(words[lo:hi])
		return nil
	})
}

// split deals rows into buckets by the leading digit of their words, then sorts each bucket.
func (s *largeSorter) split(ctx context.Context, rows []uint32, items, words []uint64, k packing, p place) error {
	shift := max(k.top, s.rowBits+digitBits) - digitBits
	wordShift := (shift - s.rowBits + k.dropped) & 63
	size := pieceRows(len(rows))
	next := make([][buckets]uint32, par.Pieces(len(rows), size))
	err := par.Ranges(ctx, len(rows), size, func(_, lo, hi int) error {
		counts, base := &next[lo/size], k.base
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
	err = par.Ranges(ctx, len(rows), size, func(_, lo, hi int) error {
		s.deal(items, &next[lo/size], words[lo:hi], rows[lo:hi], k, shift)
		return nil
	})
	if err != nil {
		return err
	}
	err = par.Ranges(ctx, buckets, max(buckets*sharedRows/4/len(rows), 1), func(worker, from, to int) error {
		largest := uint32(0)
		for b := from; b < to; b++ {
			largest = max(largest, starts[b+1]-starts[b])
		}
		s.arenas[worker].Reset()
		sc := newScratch(s.arenas[worker], min(int(largest), cachedRows))
		for b := from; b < to; b++ {
			rows, items := rows[starts[b]:starts[b+1]], items[starts[b]:starts[b+1]]
			if len(rows) <= cachedRows {
				s.finish(sc, rows, items, k, shift, p)
				continue
			}
			for i, item := range items {
				rows[i] = uint32(item & (1<<s.rowBits - 1))
			}
		}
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
