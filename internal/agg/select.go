package agg

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// selector finds the values of some ranks without sorting the others. It keeps its memory from group to group.
type selector[T word] struct {
	// ranks come in pairs, which are equal or neighbours.
	ranks, sorted []int
	values, found []T
	less          column.Bitmap
}

// find returns the value of each rank among the n values of runs, which it leaves as they are.
func (s *selector[T]) find(ctx context.Context, runs [][]T, n int) (_ []T, err error) {
	const manyValues, fewRanks = 1 << 15, 16
	s.found = s.found[:0]
	narrowed := n >= manyValues && len(s.ranks) <= fewRanks
	for i := 0; narrowed && i < len(s.ranks); i += 2 {
		narrowed, err = s.narrow(ctx, runs, n, s.ranks[i:i+2])
	}
	if narrowed || err != nil {
		return s.found, err
	}
	s.found = s.found[:0]
	s.pick(runs, s.ranks, 0)
	return s.found, nil
}

// pick appends the values of some ranks to found, given that skipped values come before those of runs.
func (s *selector[T]) pick(runs [][]T, ranks []int, skipped int) {
	values, rising := s.values[:0], ranks
	for _, run := range runs {
		values = appendAll(values, run)
	}
	if len(ranks) > 2 {
		s.sorted = append(s.sorted[:0], ranks...)
		slices.Sort(s.sorted)
		rising = s.sorted
	}
	s.values = values
	values, skipped = s.closeIn(values, rising, skipped)
	settle(values, rising, skipped, 2*bits.Len(uint(len(values))))
	for _, rank := range ranks {
		s.found = append(s.found, values[rank-skipped])
	}
}

// closeIn drops the values on the other side of one pivot after another, while all the rising ranks lie on one side.
// Vectors do that several times as fast as they could keep both sides. It also returns the rank of the least that is left.
func (s *selector[T]) closeIn(values []T, ranks []int, base int) ([]T, int) {
	for tries := 2 * bits.Len(uint(len(values))); tries > 0 && len(values) >= 128; tries-- {
		s.less = mem.Extend(s.less[:0], column.Words(len(values)))
		simd.CompareTo(s.less, values, simd.Less, pivotOf(values))
		n := s.less.Count()
		if ranks[len(ranks)-1]-base >= n {
			if n == 0 || ranks[0]-base < n {
				break
			}
			for w, word := range s.less {
				s.less[w] = ^word
			}
			s.less, base, n = s.less.Trim(len(values)), base+n, len(values)-n
		}
		simd.Compress(values[:n], values, s.less)
		values = values[:n]
	}
	return values, base
}

func pivotOf[T word](values []T) T {
	x, y, z := values[len(values)/4], values[len(values)/2], values[len(values)/4*3]
	return max(min(x, y), min(max(x, y), z))
}

// narrow picks a pair of ranks from only the values between two limits that a sample suggests. It reports whether they were there.
func (s *selector[T]) narrow(ctx context.Context, runs [][]T, n int, ranks []int) (bool, error) {
	lo, hi := s.limits(runs, n, ranks[0])
	inside, below, within := make([][]T, len(runs)), make([]int, len(runs)), make([]int, len(runs))
	err := par.Each(ctx, len(runs), func(_, i int) error {
		const step = 4096
		a := mem.NewArena()
		defer a.Free()
		for part := range slices.Chunk(runs[i], step) {
			less, keep := vec.NewBitmap(a, len(part)), vec.NewBitmap(a, len(part))
			simd.CompareTo(less, part, simd.Less, lo)
			simd.CompareTo(keep, part, simd.Greater, hi)
			keep = vec.Not(a, vec.Either(a, less, keep), len(part))
			if below[i], within[i] = below[i]+less.Count(), within[i]+keep.Count(); lo < hi {
				inside[i] = appendAll(inside[i], kept(a, part, keep))
			}
			a.Reset()
		}
		return nil
	})
	skipped, end := 0, 0
	for i := range runs {
		skipped, end = skipped+below[i], end+below[i]+within[i]
	}
	switch {
	case err != nil || ranks[0] < skipped || ranks[1] >= end:
		return false, err
	case lo == hi:
		s.found = append(s.found, lo, lo)
	default:
		s.pick(inside, ranks, skipped)
	}
	return true, nil
}

// limits returns two values that very likely enclose that of a rank.
func (s *selector[T]) limits(runs [][]T, n, rank int) (lo, hi T) {
	root := 1 << (bits.Len(uint(n)) / 3) // of the sample's size
	gap, at := n/(root*root), 0
	s.values = s.values[:0]
	for _, run := range runs {
		for ; at < len(run); at += 1 + rand.IntN(2*gap) {
			s.values = append(s.values, run[at])
		}
		at -= len(run)
	}
	middle, last := int(int64(rank)*int64(len(s.values))/int64(n)), len(s.values)-1
	ends := []int{max(middle-2*root, 0), min(middle+2*root, last)} // four standard deviations
	settle(s.values, ends, 0, 2*bits.Len(uint(last)))
	lo, hi = s.values[ends[0]], s.values[ends[1]]
	for i := 0; (ends[0] == 0 || ends[1] == last) && i < len(runs); i++ { // the sample says nothing of the tails
		if len(runs[i]) > 0 && ends[0] == 0 {
			lo = min(lo, slices.Min(runs[i]))
		} else if len(runs[i]) > 0 {
			hi = max(hi, slices.Max(runs[i]))
		}
	}
	return lo, hi
}

// settle moves the values of some rising ranks to their sorted places. The first value's rank is base.
func settle[T word](values []T, ranks []int, base, depth int) {
	for ; len(ranks) > 0; depth-- {
		if len(values) <= fewValues {
			sortFew(values)
			return
		} else if depth <= 0 {
			slices.Sort(values)
			return
		}
		pivot := pivotOf(values)
		less := partition(values, pivot)
		rest := less
		if less < len(values)/8 || less == 0 { // many values may equal the pivot
			rest += partitionEqual(values[less:], pivot)
		}
		left := 0
		for left < len(ranks) && ranks[left]-base < less {
			left++
		}
		right := left
		for right < len(ranks) && ranks[right]-base < rest {
			right++
		}
		settle(values[:less], ranks[:left], base, depth-1)
		values, ranks, base = values[rest:], ranks[right:], base+rest
	}
}

const fewValues = 12

// sortFew counts the values that come before each, which takes no branch that depends on them.
func sortFew[T word](values []T) {
	var (
		copied [16]T
		places [16]uint8
	)
	for i, v := range values {
		place := uint8(0)
		for j, earlier := range values[:i] {
			less := uint8(simd.Bit(v < earlier))
			places[j&15] += less
			place += 1 - less
		}
		copied[i&15], places[i&15] = v, place
	}
	for i := range values {
		values[places[i&15]] = copied[i&15]
	}
}

// partition moves the values below pivot to the front without a branch, and returns their number.
//
//go:noinline
func partition[T word](values []T, pivot T) (n int) {
	for i, v := range values {
		values[i], values[n] = values[n], v
		n += int(simd.Bit(v < pivot))
	}
	return n
}

func partitionEqual[T word](values []T, pivot T) (n int) {
	for i, v := range values {
		values[i], values[n] = values[n], v
		n += int(simd.Bit(v <= pivot))
	}
	return n
}
