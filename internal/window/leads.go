package window

import (
	"math"
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// leaders has the k least words so far of each partition, as heaps with the greatest on top.
type leaders struct {
	k     int
	words []int64
}

// offer replaces the greatest word of a partition by a lesser one.
func (l leaders) offer(id int, word int64) {
	heap, i := l.words[id*l.k:][:l.k], 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) {
			child += int(simd.Bit(heap[child+1] > heap[child]))
		}
		if word >= heap[child] {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = word
}

// mark marks the rows from lo to hi that join the leaders, or that tie with the worst if ties count.
func (l leaders) mark(marks column.Bitmap, o *ordered, ids []uint32, lo, hi int, ties bool) {
	for ; lo < hi; lo += 64 {
		// Few rows pass, and no branch could tell which.
		var passed uint64
		for row := lo; row < min(lo+64, hi); row++ {
			passed |= simd.Bit(o.word(row) <= l.words[int(ids[row])*l.k]) << (row & 63)
		}
		for rest := passed; rest != 0; rest &= rest - 1 {
			row := lo + bits.TrailingZeros64(rest)
			if id, word := int(ids[row]), o.word(row); word < l.words[id*l.k] {
				l.offer(id, word)
			} else if !ties && word < math.MaxInt64 {
				passed &^= rest & -rest
			}
		}
		marks[lo>>6] = passed
	}
}

// leads looks only at the first key of the order, and keeps every row if it cannot read that as words or would keep most anyway.
func (j *job) leads() (column.Column, error) {
	marks, by := vec.NewBitmap(nil, j.n), j.Order[0]
	key := &j.Table.Columns[by.Column]
	if key.Dict != nil && key.Dict.Sorted {
		codes := column.Of(dtype.Uint32, key.Codes(), key.Valid)
		key = &codes
	}
	if !hasWords(key.Type) || j.Func.N < 1 || j.Func.N > int64(j.n/j.slots/2) {
		return column.OfBits(j.n, marks.Fill(j.n), nil), nil
	}
	o, ids, k := orderedOf(key, by.Descending), j.ids, int(j.Func.N)
	if by.MissingFirst {
		o.missing = math.MinInt64
	}
	if ids == nil {
		ids = make([]uint32, j.n)
	}
	ties := j.Func.Kind == Contends || len(j.Order) > 1 || by.MissingFirst && key.Valid != nil
	ctx, workers := par.Pin(j.ctx, j.n/max(j.pieceRows(), 2*k*j.slots))
	all := make([]leaders, workers)
	for i := range all {
		all[i] = leaders{k, slices.Repeat([]int64{math.MaxInt64}, k*j.slots)}
	}
	err := par.Ranges(par.WithThreads(ctx, workers), j.n, j.pieceRows(), func(worker, lo, hi int) error {
		all[worker].mark(marks, o, ids, lo, hi, ties)
		return nil
	})
	if err != nil {
		return column.Column{}, err
	}
	best := all[0]
	for _, other := range all[1:] {
		for i, word := range other.words {
			if word < best.words[i/k*k] {
				best.offer(i/k, word)
			}
		}
	}
	return column.OfBits(j.n, marks, nil), j.inPieces(func(lo, hi int) {
		part := marks[lo>>6 : column.Words(hi)]
		for i := range part.Ones() {
			part[i>>6] &^= simd.Bit(o.word(lo+i) > best.words[int(ids[lo+i])*k]) << (i & 63)
		}
	})
}
