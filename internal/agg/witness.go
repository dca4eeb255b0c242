package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// witness makes a sum missing for a group without values, as SQL's is, and counts no rows to find out.
// A sum of positive numbers shows by itself that it had some, so only a group with any other value needs a mark.
type witness struct {
	Accumulator
	marks   []uint8
	scratch column.Bitmap
}

func (f *Func) witnessed(p Params) bool { return f == Sum && p.MinCount == 1 && !p.KeepMissing }

func (w *witness) Held() int { return Held(w.Accumulator) }

func (w *witness) Grow(groups int) {
	w.Accumulator.Grow(groups)
	w.marks = mem.Extend(w.marks, groups)
}

func (w *witness) Add(ids []uint32, args []*column.Column, first int64) {
	w.Accumulator.Add(ids, args, first)
	w.mark(func() []uint32 { return ids }, args[0])
}

// mark asks for the rows' groups only if it needs them.
func (w *witness) mark(groups func() []uint32, c *column.Column) {
	w.scratch = mem.Extend(w.scratch[:0], column.Words(c.Len))
	positive := w.scratch[:column.Words(c.Len)]
	switch {
	case c.Type == dtype.Int64 && c.Bounds.Known && c.Bounds.Min > 0:
		return
	case c.Type == dtype.Int64:
		simd.CompareTo(positive, column.Values[int64](c), simd.Greater, 0)
	case c.Type == dtype.Float64:
		simd.CompareTo(positive, column.Values[float64](c), simd.Greater, 0)
	default:
		clear(positive)
	}
	others := c.Len - c.Missing() - positive.Count()
	if others == 0 {
		return
	}
	ids, marks := groups(), w.marks
	if c.Valid == nil && others > c.Len/4 {
		for _, id := range ids {
			marks[id] = 1
		}
		return
	}
	for row := range positive.Zeros(c.Len) {
		marks[ids[row]] |= uint8(simd.Bit(c.Has(row)))
	}
}

func (w *witness) Merge(ids []uint32, state []column.Column) {
	for i, mark := range column.Values[uint8](&state[0]) {
		w.marks[ids[i]] |= mark
	}
	w.Accumulator.Merge(ids, state[1:])
}

func (w *witness) State() []column.Column {
	return append([]column.Column{column.Of(dtype.Uint8, w.marks, nil)}, w.Accumulator.State()...)
}

func (w *witness) Result(ctx context.Context, sizes []int64) (column.Column, error) {
	out, err := w.Accumulator.Result(ctx, sizes)
	if err != nil {
		return out, err
	}
	some, marked := vec.NoBits(nil, out.Len), vec.NewBitmap(nil, out.Len)
	switch out.Type {
	case dtype.Int64:
		simd.CompareTo(some, column.Values[int64](&out), simd.Greater, 0)
	case dtype.Float64:
		simd.CompareTo(some, column.Values[float64](&out), simd.Greater, 0)
	case dtype.Float32:
		simd.CompareTo(some, column.Values[float32](&out), simd.Greater, 0)
	}
	simd.CompareTo(marked, w.marks, simd.Greater, 0)
	if some = vec.Either(nil, some, marked); some.Count() == out.Len {
		return out, nil
	}
	return vec.Masked(nil, &out, some), nil
}
