package agg

import (
	"context"
	"slices"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Held returns how many values Add has made an accumulator keep. Most keep none.
func Held(a Accumulator) int {
	if holder, ok := a.(interface{ Held() int }); ok {
		return holder.Held()
	}
	return 0
}

// bag keeps each group's values in no order. Merging copies none of them.
type bag[T any] struct {
	groups, held int
	// What add has taken, in memory that the next bag reuses.
	arena  *mem.Arena
	added  []batch[T]
	pieces []piece[T]
}

// bagArenas are far larger than other arenas, which would all grow to their size in a common pool.
var bagArenas = sync.Pool{New: func() any { return new(mem.Arena) }}

type batch[T any] struct {
	ids    []uint32 // or none while there is only one group
	values []T
}

// piece is a list of values for each of some groups.
type piece[T any] struct {
	batch[T]
	offsets []int64
}

func (b *bag[T]) Grow(groups int) { b.groups = groups }
func (b *bag[T]) Held() int       { return b.held }

// add copies the rows whose bit in valid is set, where nil stands for all.
func (b *bag[T]) add(ids []uint32, values []T, valid column.Bitmap) {
	if b.arena == nil {
		b.arena = bagArenas.Get().(*mem.Arena)
	}
	more := batch[T]{values: copied(b.arena, values, valid)}
	if b.groups > 1 {
		more.ids = copied(b.arena, ids, valid)
	}
	b.added, b.held = append(b.added, more), b.held+len(more.values)
}

// copied is kept, into memory of its own.
func copied[T any](a *mem.Arena, values []T, keep column.Bitmap) []T {
	if keep == nil {
		return append(mem.Take[T](a, len(values))[:0], values...)
	}
	return kept(a, values, keep)
}

func (b *bag[T]) merge(ids []uint32, offsets []int64, values []T) {
	if offsets[0] < offsets[len(ids)] {
		b.pieces = append(b.pieces, piece[T]{batch[T]{mem.Clone(ids), values}, offsets})
	}
}

// sortAdded turns what add has taken into a last piece.
func (b *bag[T]) sortAdded() {
	if b.added == nil {
		return
	}
	offsets := make([]int64, b.groups+2)
	for _, more := range b.added {
		CountInto(offsets[2:], more.ids)
		offsets[2] += int64(len(more.values) - len(more.ids))
	}
	for id := range b.groups {
		offsets[id+2] += offsets[id+1]
	}
	values, next := mem.Make[T](int(offsets[b.groups+1])), offsets[1:b.groups+1]
	for _, more := range b.added {
		scatter(values, next, more.ids, more.values)
	}
	b.arena.Reset()
	bagArenas.Put(b.arena)
	b.pieces = append(b.pieces, piece[T]{batch[T]{mem.Iota(mem.Make[uint32](b.groups), 0), values}, offsets[:b.groups+1]})
	b.arena, b.added = nil, nil
}

// runs returns every piece's values for a group, for one group after another, and where each group starts.
func (b *bag[T]) runs() (runs [][]T, starts []int64) {
	b.sortAdded()
	starts = make([]int64, b.groups+2)
	for _, p := range b.pieces {
		CountInto(starts[2:], p.ids)
	}
	for id := range b.groups {
		starts[id+2] += starts[id+1]
	}
	runs = make([][]T, starts[b.groups+1])
	for _, p := range b.pieces {
		for i, id := range p.ids {
			runs[starts[id+1]] = p.values[p.offsets[i]:p.offsets[i+1]]
			starts[id+1]++
		}
	}
	return runs, starts
}

// lists ends the bag and returns the values of one group after another.
func (b *bag[T]) lists() (offsets []int64, values []T) {
	if len(b.pieces) == 0 && b.added != nil {
		b.sortAdded()
		return b.pieces[0].offsets, b.pieces[0].values
	}
	runs, starts := b.runs()
	offsets, values = make([]int64, b.groups+1), mem.Make[T](total(runs))[:0]
	for id := range b.groups {
		for _, run := range runs[starts[id]:starts[id+1]] {
			values = append(values, run...)
		}
		offsets[id+1] = int64(len(values))
	}
	return offsets, values
}

func total[T any](runs [][]T) (n int) {
	for _, run := range runs {
		n += len(run)
	}
	return n
}

// eachGroup ends a bag and calls do for each group that has values, with scratch that one goroutine keeps.
// Where there are too few groups to share out, the context lets do use several.
func eachGroup[T, Scratch any](ctx context.Context, b *bag[T], do func(ctx context.Context, s *Scratch, id int, runs [][]T) error) error {
	const pieceValues = 1 << 15
	runs, starts := b.runs()
	pieces := total(runs)/pieceValues + 1
	ctx, workers := par.Pin(ctx, pieces)
	scratch, within := make([]Scratch, workers), ctx
	if b.groups >= 2*workers {
		within = par.WithThreads(ctx, 1)
	}
	return par.Ranges(ctx, b.groups, max(b.groups/pieces, 1), func(worker, lo, hi int) (err error) {
		for id := lo; id < hi && err == nil; id++ {
			if own := runs[starts[id]:starts[id+1]]; slices.ContainsFunc(own, func(run []T) bool { return len(run) > 0 }) {
				err = do(within, &scratch[worker], id, own)
			}
		}
		return err
	})
}
