package window

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// scan gives the rows to step in batches, in order or backward, each with the index of its partition's state.
func scan[S any](j *job, none S, backward bool, step func(a *mem.Arena, states []S, ids []uint32, first int) error) (err error) {
	ids, size := j.ids, min(j.batchRows(), j.n)
	if !j.inPlace {
		ids, err = j.arrangedIDs()
	}
	a, own, states := mem.NewArena(), mem.NewArena(), slices.Repeat([]S{resumed(j, none)}, j.slots)
	defer a.Free()
	defer own.Free()
	zeros := mem.Zeros[uint32](own, size)
	for i, batches := 0, par.Pieces(j.n, size); i < batches && err == nil; i++ {
		first := i * size
		if backward {
			first = (batches - 1 - i) * size
		}
		batch := zeros[:min(size, j.n-first)]
		if ids != nil {
			batch = ids[first:][:len(batch)]
		}
		if err = step(a, states, batch, first); err == nil {
			err = j.ctx.Err()
		}
		a.Reset()
	}
	carry(j, states[0])
	return err
}

// running is scan for a step that sets a number for each row.
func running[S, T any](j *job, none S, backward bool, step func(states []S, ids []uint32, out []T, first int) (fits bool)) (column.Column, error) {
	out := newAnswers[T](j, dtype.Int64)
	if _, float := any(out.values).([]float64); float {
		out.stored = dtype.Float64
	}
	err := scan(j, none, backward, func(a *mem.Arena, states []S, ids []uint32, first int) error {
		if !step(states, ids, out.values[first:][:len(ids)], first) {
			return j.overflow()
		}
		var valid column.Bitmap
		if j.Func.KeepMissing {
			valid = j.args[0].Valid.Slice(first, first+len(ids))
		}
		out.settle(a, first, len(ids), valid)
		return nil
	})
	return out.column(j.Result.Type), err
}

func (j *job) runningFloatSum() (column.Column, error) {
	all := j.floats(0)
	return running(j, simd.Compensated{}, false, func(sums []simd.Compensated, ids []uint32, out []float64, first int) bool {
		values, out := all[first:][:len(ids)], out[:len(ids)]
		if len(sums) == 1 { // it stays in registers
			sum := sums[0]
			for i, v := range values {
				sum = sum.Plus(v)
				out[i] = restored(sum.Sum, sum.Lost)
			}
			sums[0] = sum
			return true
		}
		for i, id := range ids {
			sum := sums[id].Plus(values[i])
			sums[id], out[i] = sum, restored(sum.Sum, sum.Lost)
		}
		return true
	})
}

func (j *job) runningIntegerSum() (column.Column, error) {
	all := column.Values[int64](j.args[0])
	return running(j, 0, false, func(sums []int64, ids []uint32, out []int64, first int) bool {
		values, out, wrapped := all[first:][:len(ids)], out[:len(ids)], int64(0)
		if len(sums) == 1 { // it stays in a register
			sum := sums[0]
			for i, v := range values {
				wrapped |= (sum ^ (sum + v)) & (v ^ (sum + v))
				sum += v
				out[i] = sum
			}
			sums[0] = sum
			return wrapped >= 0
		}
		for i, id := range ids {
			old := sums[id]
			sum := old + values[i]
			sums[id], out[i] = sum, sum
			wrapped |= (old ^ sum) & (values[i] ^ sum)
		}
		return wrapped >= 0
	})
}

func (j *job) runningExtreme() (column.Column, error) {
	o := orderedOf(j.args[0], j.wantsGreatest())
	return running(j, math.MaxInt64, false, func(least []int64, ids []uint32, out []int64, first int) bool {
		for i, id := range ids {
			word := min(least[id], o.word(first+i))
			least[id], out[i] = word, o.value(word)
		}
		return true
	})
}

// direction returns the first index and the step of a loop over n rows.
func direction(backward bool, n int) (i, step int) {
	if backward {
		return n - 1, -1
	}
	return 0, 1
}

func (j *job) runningCount() (column.Column, error) {
	backward := j.Func.Kind == RowsLeft
	return running(j, uint32(0), backward, func(counts, ids []uint32, out []int64, _ int) bool {
		from := j.Func.N
		for i, step := direction(backward, len(ids)); uint(i) < uint(len(ids)); i += step {
			out[i] = from + int64(counts[ids[i]])
			counts[ids[i]]++
		}
		return true
	})
}

// runningPick shifts by one row, or fills without a limit.
func (j *job) runningPick() (column.Column, error) {
	valid, fills := j.args[0].Valid, j.Func.SkipMissing
	if fills && valid == nil {
		return *j.args[0], nil
	}
	backward := j.Func.fills(true) || j.Func.Frame.End == Rows(1)
	if fill := fillers[j.args[0].Width()]; fills && fill != nil && j.ids == nil && len(j.args) == 1 {
		return fill(j, backward)
	}
	out := j.picker()
	err := scan(j, uint32(vec.NoRow), backward, func(a *mem.Arena, latest, ids []uint32, first int) error {
		sources := mem.Take[uint32](a, len(ids))
		for i, step := direction(backward, len(ids)); uint(i) < uint(len(ids)); i += step {
			row, source := uint32(first+i), latest[ids[i]]
			if fills {
				if valid.Get(first + i) {
					source = row
				}
				row = source
			}
			sources[i], latest[ids[i]] = source, row
		}
		return j.putPicked(out, a, first, sources)
	})
	return j.picked(out, err)
}
