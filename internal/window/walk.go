package window

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// frames is what a batch of positions see.
type frames struct {
	first        int
	starts, ends []int32
	// counts has each frame's rows in which all arguments are present, and answered the frames that have enough.
	counts   []int64
	answered column.Bitmap
	// steady says that each frame is the one before moved on by a row.
	steady bool
	arena  *mem.Arena
}

// visitor takes batches in order.
type visitor func(*frames) error

// walk gives all frames to visitors, a new one for each run of positions that a goroutine takes.
// If they slide, they must read a run's first frame anew, so runs begin only where that is narrow.
func (j *job) walk(slides bool, newVisitor func() visitor) error {
	cuts, present := j.cuts(slides), presenceOf(j.valid())
	j.carried.Count += present.between(0, int32(j.n))
	return par.Each(j.ctx, len(cuts)-1, func(_, i int) (err error) {
		a := mem.NewArena()
		defer a.Free()
		visit, f, widths := newVisitor(), &frames{arena: a}, []int64(nil)
		for f.first = cuts[i]; f.first < cuts[i+1] && err == nil; f.first += j.batchRows() {
			n := min(j.batchRows(), cuts[i+1]-f.first)
			f.starts, f.ends, f.answered = mem.Take[int32](a, n), mem.Take[int32](a, n), vec.NewBitmap(a, n)
			j.find(f.starts, f.ends, f.first)
			width := j.steadyWidth(f)
			f.steady = width >= 0
			if f.steady && present.between(f.starts[0], f.ends[n-1]) == int64(f.ends[n-1]-f.starts[0]) {
				if widths == nil {
					widths = slices.Repeat([]int64{width}, n)
				}
				f.counts = widths[:n]
			} else {
				f.counts = mem.Take[int64](a, n)
				present.count(f.counts, f.starts, f.ends, j.Share.Carry.Count)
			}
			simd.CompareTo(f.answered, f.counts, simd.Greater, j.frame.MinPeriods-1)
			if j.Func.KeepMissing {
				f.answered = vec.Both(a, f.answered, j.args[0].Valid.Slice(f.first, f.first+n))
			}
			if err = visit(f); err == nil {
				err = j.ctx.Err()
			}
			a.Reset()
		}
		return err
	})
}

// steadyWidth returns the rows in each frame of a batch if no end of a partition cuts one short, and else -1.
func (e *edges) steadyWidth(f *frames) int64 {
	width, last := e.frame.End.Offset-e.frame.Start.Offset+1, len(f.starts)-1
	if e.frame.Start.Unit != ByRows || e.frame.End.Unit != ByRows || int64(f.ends[0]-f.starts[0]) != width ||
		int64(f.ends[last]-f.starts[last]) != width || e.partitionAt(f.first) != e.partitionAt(f.first+last) {
		return -1
	}
	return width
}

// cuts returns where runs begin, each at a word of a bitmap.
func (e *edges) cuts(slides bool) []int {
	cuts := []int{0}
	var start, end [1]int32
	for at := e.pieceRows(); at < e.n; at += e.pieceRows() {
		if e.find(start[:], end[:], at); slides && int(end[0]-start[0]) > (at-cuts[len(cuts)-1])/4 {
			next := (int(e.starts[e.partitionAt(at)+1]) + 63) &^ 63
			if next-at > e.pieceRows() || next >= e.n {
				continue
			}
			at = next
		}
		cuts = append(cuts, at)
	}
	return append(cuts, e.n)
}

// unanswerBelow leaves the frames with fewer present rows without an answer.
func (f *frames) unanswerBelow(count int64) {
	enough := vec.NewBitmap(f.arena, len(f.counts))
	simd.CompareTo(enough, f.counts, simd.Greater, count-1)
	f.answered = vec.Both(f.arena, f.answered, enough)
}

// answers is a column that batches fill, each from a word of its bitmap.
type answers[T any] struct {
	stored dtype.Type
	values []T
	valid  column.Bitmap
}

func newAnswers[T any](j *job, stored dtype.Type) answers[T] {
	return answers[T]{stored, mem.Make[T](j.n), vec.NewBitmap(nil, j.n)}
}

// settle ends a batch, whose values count where valid says so and they are not NaN.
func (a answers[T]) settle(arena *mem.Arena, first, n int, valid column.Bitmap) {
	batch := column.Of(a.stored, a.values[first:first+n], valid)
	vec.ZeroMissing(&batch)
	vec.DropNaN(arena, &batch)
	copy(a.valid[first>>6:], vec.Present(arena, &batch))
}

// column returns the answers as a type that is no wider than the stored one.
func (a answers[T]) column(t dtype.Type) column.Column {
	c := column.Of(a.stored, a.values, a.valid)
	if a.valid.Count() == c.Len {
		c.Valid = nil
	}
	return narrowed(c, t)
}

func narrowed(c column.Column, t dtype.Type) column.Column {
	switch words := column.Values[int64](&c); {
	case t == dtype.Float32:
		return column.Of(t, vec.Convert[float32](nil, column.Values[float64](&c)), c.Valid)
	case t == dtype.Bool:
		bits := vec.NewBitmap(nil, c.Len)
		simd.CompareTo(bits, words, simd.Greater, 0)
		return column.OfBits(c.Len, bits, c.Valid)
	case t.Width() == 1:
		return column.Of(t, vec.Convert[int8](nil, words), c.Valid)
	case t.Width() == 2:
		return column.Of(t, vec.Convert[int16](nil, words), c.Valid)
	case t.Width() == 4:
		return column.Of(t, vec.Convert[int32](nil, words), c.Valid)
	}
	c.Type = t
	return c
}

// kernel sets the answers for batch after batch of one run.
type kernel[T any] func(out []T, f *frames) error

// framed returns the answers that kernels give as values of the stored type.
func framed[T any](j *job, stored dtype.Type, newKernel func() kernel[T]) (answers[T], error) {
	out := newAnswers[T](j, stored)
	return out, j.walk(true, func() visitor {
		set := newKernel()
		return func(f *frames) error {
			err := set(out.values[f.first:][:len(f.starts)], f)
			out.settle(f.arena, f.first, len(f.starts), f.answered)
			return err
		}
	})
}

// result is framed for answers that need no more than narrowing. Floats are stored in 64 bits.
func result[T any](j *job, newKernel func() kernel[T]) (column.Column, error) {
	out, err := framed(j, j.stored(), newKernel)
	return out.column(j.Result.Type), err
}

func (j *job) stored() dtype.Type {
	if j.Result.Type.IsFloat() {
		return dtype.Float64
	}
	return j.Result.Type
}

func (j *job) floats(arg int) []float64 { return column.Values[float64](j.args[arg]) }

func (j *job) counts() (column.Column, error) {
	return result(j, func() kernel[int64] {
		return func(out []int64, f *frames) error {
			copy(out, f.counts)
			return nil
		}
	})
}
