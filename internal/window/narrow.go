package window

import (
	"math"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// A narrow frame of numbers is found by doubling: from the aggregates of all stretches of one row come those of two, then
// four, and so on. That is more work for each row than two stacks are, but it is done in vectors.

// narrowAggregate is how two stretches merge, what stands for a missing row, and the fewest rows that have an answer.
type narrowAggregate struct {
	merge simd.Operator
	none  float64
	least int64
}

var narrowAggregates = map[string]narrowAggregate{
	"Sum": {}, "Mean": {least: 1}, "Min": {simd.Least, math.Inf(1), 1}, "Max": {simd.Greatest, math.Inf(-1), 1},
}

// isNarrow reports whether doubling pays: each partition costs a few calls, and a frame's rows of padding.
func (j *job) isNarrow() bool {
	const widest, fewestRows = 512, 128
	start, end := j.frame.Start, j.frame.End
	_, known := narrowAggregates[j.Func.Aggregate]
	return known && j.Func.Kind == Aggregated && !j.Func.KeepMissing && !j.Func.Params.KeepMissing && j.Share.Role == Answers &&
		start.Unit == ByRows && end.Unit == ByRows && start.Offset <= min(end.Offset, 0) && end.Offset >= -1 && end.Offset-start.Offset < widest &&
		addsAsFloats(j.args[0], widest) && (j.ids == nil || j.n/len(j.starts) >= max(fewestRows, int(end.Offset-start.Offset)))
}

// addsAsFloats reports whether c has floats, or integers so small that floats hold the sum of any n.
func addsAsFloats(c *column.Column, n int64) bool {
	b, most := c.Bounds, simd.SmallInteger/n
	return c.Type == dtype.Float64 || c.Type == dtype.Int64 && b.Known && b.Min > -most && b.Max < most
}

// doubler is one goroutine's memory for a batch and the rows around it.
type doubler struct {
	*job
	narrowAggregate
	width        int
	rows, merged simd.Sums
	// counts has the present rows of each frame, and bits has 1 for each such row.
	counts, bits []float64
}

func (j *job) doubled() (column.Column, error) {
	out, width := newAnswers[float64](j, dtype.Float64), int(j.frame.End.Offset-j.frame.Start.Offset)+1
	err := j.inPieces(func(from, to int) {
		own, a := mem.NewArena(), mem.NewArena()
		defer own.Free()
		defer a.Free()
		size := min(j.batchRows(), to-from) + width
		room := func() []float64 { return mem.Take[float64](own, size) }
		d := doubler{j, narrowAggregates[j.Func.Aggregate], width, simd.Sums{Sum: room(), Lost: mem.Zeros[float64](own, size)}, simd.Sums{Sum: room(), Lost: room()}, room(), room()}
		for first := from; first < to; first += j.batchRows() {
			n := min(j.batchRows(), to-first)
			j.eachPartition(first, first+n, func(start, end, lo, hi int) {
				counts := d.counts[lo-first:][:hi-lo+width-1]
				d.load(a, counts, start, end, lo+int(j.frame.Start.Offset))
				d.answer(out.values[lo:hi], counts[:hi-lo])
			})
			answered := vec.NewBitmap(a, n)
			simd.CompareTo(answered, d.counts[:n], simd.Greater, float64(max(j.frame.MinPeriods, d.least)-1))
			if out.settle(a, first, n, answered); !j.Result.Type.IsFloat() {
				integers := mem.Cast[int64](out.values[first:])
				for i, v := range out.values[first:][:n] {
					integers[i] = int64(v)
				}
			}
			a.Reset()
		}
	})
	return out.column(j.Result.Type), err
}

// load takes as many rows from first as counts has room for, and counts those in each frame that are present and from start to end.
func (d *doubler) load(a *mem.Arena, counts []float64, start, end, first int) {
	n := len(counts)
	lo, hi := max(first, start), min(first+n, end)
	values, present := d.floats(0)[lo:hi], d.args[0].Valid.Slice(lo, hi)
	if d.argType() == dtype.Int64 {
		values = mem.Take[float64](a, hi-lo)
		simd.SmallToFloats(values, column.Values[int64](d.args[0])[lo:hi])
	} else if d.Func.FiniteOnly {
		present = vec.Both(a, present, finiteBits(a, values))
	}
	complete := present == nil || present.Count() == len(values)
	if complete && len(values) == n {
		copy(d.rows.Sum, values)
		simd.Fill(counts, float64(d.width))
		return
	}
	present = vec.Present(a, &column.Column{Len: len(values), Valid: present})
	pad := func(dst, values []float64, none float64) {
		simd.Fill(dst[:lo-first], none)
		simd.Blend(dst[lo-first:hi-first], values, []float64{none}, present)
		simd.Fill(dst[hi-first:n], none)
	}
	pad(d.rows.Sum, values, d.none)
	pad(d.bits, []float64{1}, 0)
	d.combine(counts, d.bits[:n], simd.Add)
}

func (d *doubler) answer(out, counts []float64) {
	n := len(out) + d.width - 1
	if d.merge != simd.Add {
		simd.Combine(out, d.combine(d.merged.Sum, d.rows.Sum[:n], d.merge), []float64{0}, simd.Add) // which makes -0 and 0 one value
		return
	}
	sums := d.rows
	d.double(n, func(n, offset int, single bool) {
		later := sums
		if single {
			later = d.rows
		}
		d.merged.Slice(0, n).Merge(sums, later.Slice(offset, offset+n))
		sums = d.merged
	})
	if d.Func.Aggregate == "Sum" {
		counts = []float64{1}
	}
	sums.Divide(out, counts)
}

// combine returns, in dst, what op makes of each frame of rows.
func (d *doubler) combine(dst, rows []float64, op simd.Operator) []float64 {
	copy(dst, rows)
	d.double(len(rows), func(n, offset int, single bool) {
		later := dst
		if single {
			later = rows
		}
		simd.Combine(dst[:n], dst[:n], later[offset:][:n], op)
	})
	return dst[:len(rows)-d.width+1]
}

// double lengthens all stretches within some rows from one row to a frame. Merge adds to each of the first n the stretch,
// or the single row, that starts offset rows later.
func (d *doubler) double(rows int, merge func(n, offset int, single bool)) {
	for bit, span := bits.Len(uint(d.width))-2, 1; bit >= 0; bit-- {
		merge(rows-2*span+1, span, false)
		if span *= 2; d.width>>bit&1 != 0 {
			merge(rows-span, span, true)
			span++
		}
	}
}
