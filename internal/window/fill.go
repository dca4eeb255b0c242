package window

import (
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// fillers has a method for the commonest widths of values.
var fillers = map[int]func(j *job, backward bool) (column.Column, error){4: filled[uint32], 8: filled[uint64]}

// filled copies the values of the only partition, and then visits just the gaps.
func filled[T any](j *job, backward bool) (column.Column, error) {
	out, present := *j.args[0], presenceOf(j.args[0].Valid)
	values, all := column.Values[T](&out), mem.Make[T](j.n)
	err := j.inPieces(func(lo, hi int) {
		copy(all[lo:hi], values[lo:hi])
		edge, source := lo, present.last(lo+1)
		if backward {
			edge, source = hi-1, present.next(hi-1, -1)
		}
		if source >= 0 {
			all[edge] = values[source]
		}
		fillGaps(all[lo:hi], out.Valid[lo>>6:column.Words(hi)], backward)
	})
	from, to := present.next(0, j.n), j.n // the rows that have a source
	if backward {
		from, to = 0, present.last(j.n)+1
	}
	if out.Data, out.Valid = mem.Cast[byte](all), nil; to-from < j.n {
		out.Valid = vec.NoBits(nil, j.n)
		out.Valid.OrAt(from, vec.NewBitmap(nil, to-from).Fill(to-from))
	}
	return out, err
}

// fillGaps leaves the value at which it starts as it is.
func fillGaps[T any](values []T, valid column.Bitmap, backward bool) {
	if !backward {
		for i := range valid.Zeros(len(values)) {
			values[i] = values[max(i-1, 0)]
		}
		return
	}
	for w, last := len(valid)-1, len(values)-1; w >= 0; w-- {
		for gaps := bits.Reverse64(^valid[w]); gaps != 0; gaps &= gaps - 1 {
			if i := w<<6 + 63 - bits.TrailingZeros64(gaps); i < last {
				values[i] = values[i+1]
			}
		}
	}
}
