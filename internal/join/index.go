// Package join finds, for the keys of a batch of rows, the rows of a table that match them.
//
// A key becomes one word, found by position, by rank in a bitmap or by hash, as its range allows.
package join

import (
	"context"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// None stands for the match of a row that has none.
const None = math.MaxUint32

// chunkRows is a piece of work that repays a goroutine and still notices a cancelled context at once.
const chunkRows = 1 << 15

// Index finds a table's rows by key. Goroutines may share it, once it has been built and grouped.
type Index struct {
	// Repeats says that some key stands twice.
	Repeats bool
	// Most is how many rows one key has at most, as far as Group has listed them.
	Most int

	alike   bool // all rows have one key
	coder   *keys.Coder
	finder  finder
	entries entries
	// One row leads each key. The key's rows are members[starts[leader]:starts[leader+1]].
	starts, members []uint32
}

// NewIndex indexes a table of keys, for about this many searches. Without columns, all rows have the same key.
// A missing value matches only in a column for which missingMatches is set.
func NewIndex(ctx context.Context, t *column.Table, missingMatches []bool, searches int) (x *Index, err error) {
	x = &Index{Most: 1}
	if x.coder, x.entries.words, x.entries.usable, err = keys.NewCoder(ctx, t, missingMatches); err != nil {
		return nil, err
	}
	var distinct int
	rows := t.Len
	if x.entries.usable != nil {
		rows = x.entries.usable.Count()
	}
	// A range may cost memory in proportion to the rows, and a little more if many searches repay it.
	switch base, span := x.coder.Base, x.coder.Span; {
	case span > 0 && span <= min(uint64(3*rows+min(searches, 1<<16)), math.MaxUint32):
		x.finder, distinct, err = newDirect(ctx, x.entries, base, span)
	case span > 0 && span <= uint64(64*rows+16*min(searches, 1<<22)):
		x.finder, distinct, err = newRanked(ctx, x.entries, base, span)
	default:
		x.finder, distinct, err = newHashed(ctx, x.entries)
	}
	x.Repeats, x.alike = distinct < rows, distinct == 1 && rows == t.Len
	return x, err
}

// Leaders returns for each of n keys the row that leads it, or None.
func (x *Index) Leaders(a *mem.Arena, keys []*column.Column, n int) []uint32 {
	words, usable := x.coder.Words(a, keys, n)
	leaders := mem.Take[uint32](a, n)
	x.find(leaders, words, usable)
	return leaders
}

func (x *Index) find(leaders []uint32, words []uint64, usable column.Bitmap) {
	x.finder.find(leaders, words)
	for i := range usable.Zeros(len(words)) {
		leaders[i] = None
	}
}

// Group lists the rows of each key: those of order and in that order, or all in theirs if it is nil.
func (x *Index) Group(ctx context.Context, order []uint32) error {
	n := len(x.entries.words)
	if x.alike && order == nil {
		var leader [1]uint32
		x.find(leader[:], x.entries.words[:1], nil)
		x.starts, x.members, x.Most = make([]uint32, leader[0]+2), mem.Iota(mem.Make[uint32](n), 0), n
		x.starts[leader[0]+1] = uint32(n)
		return nil
	}
	leaders := mem.Make[uint32](n)
	err := par.Ranges(ctx, n, chunkRows, func(_, lo, hi int) error {
		x.find(leaders[lo:hi], x.entries.words[lo:hi], x.entries.usable.Slice(lo, hi))
		return nil
	})
	if err != nil {
		return err
	}
	if order == nil {
		order = mem.Iota(mem.Make[uint32](n), 0)
	}
	// A counting sort. Counts stand two places on and cursors one, so that the starts end up in place.
	starts, members, alone := mem.Zeros[uint32](nil, n+2), mem.Make[uint32](len(order)), par.WithThreads(ctx, 1)
	err = par.Ranges(alone, len(order), chunkRows, func(_, lo, hi int) error {
		for _, row := range order[lo:hi] {
			if leader := leaders[row]; leader != None {
				starts[leader+2]++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	most, sum := uint32(1), uint32(0)
	for i, count := range starts {
		most, sum = max(most, count), sum+count
		starts[i] = sum
	}
	x.starts, x.members, x.Most = starts, members[:sum], int(most)
	places := mem.Make[uint32](min(len(order), chunkRows))
	return par.Ranges(alone, len(order), chunkRows, func(_, lo, hi int) error {
		// In two passes, so that no write waits for its place to be read.
		for i, row := range order[lo:hi] {
			if places[i] = None; leaders[row] != None {
				places[i] = starts[leaders[row]+1]
				starts[leaders[row]+1]++
			}
		}
		for i, row := range order[lo:hi] {
			if places[i] != None {
				members[places[i]] = row
			}
		}
		return nil
	})
}
