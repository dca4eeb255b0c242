package agg

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Runs is a batch whose groups come in long runs of rows, as when it is in order of key.
// Row by row, each update of a group's state would wait for the one before.
type Runs struct {
	Arena *mem.Arena
	// IDs has the group of each run, and Starts its first row and then the number of rows.
	IDs, Starts []uint32
	ofRows      []uint32
}

// Add is [Accumulator.Add] for the batch.
func (r *Runs) Add(to Accumulator, args []*column.Column, first int64) {
	switch a := to.(type) {
	case size:
		return
	case *count:
		if args[0].Valid == nil {
			return
		}
	case *mean:
		r.Add(a.summer, args, first)
		r.Add(&a.count, args, first)
		return
	case *witness:
		r.Add(a.Accumulator, args, first)
		a.mark(r.rowIDs, args[0])
		return
	case *floatSum:
		values, ignored := column.Values[float64](args[0]), mem.Take[uint32](r.Arena, args[0].Len) // one sum needs no ids
		for i, id := range r.IDs {
			simd.AddFloatsInto(a.sums[id:id+1], ignored[r.Starts[i]:r.Starts[i+1]], values[r.Starts[i]:])
		}
		return
	case *end:
		for i, id := range r.IDs {
			row, stop, step := int(r.Starts[i]), int(r.Starts[i+1])-1, 1
			if a.last {
				row, stop, step = stop, row, -1
			}
			for row != stop && !a.keepMissing && !args[0].Has(row) {
				row += step
			}
			a.offer(id, args[0], row, first+int64(row)+1)
		}
		return
	case *extreme:
		if pick := runExtremes[a.typ.Storage()]; pick != nil && args[0].Valid == nil {
			best := pick(r, args[0], a.sign > 0)
			a.Add(r.IDs, []*column.Column{&best}, first)
			return
		}
	}
	to.Add(r.rowIDs(), args, first)
}

var runExtremes = map[dtype.Type]func(*Runs, *column.Column, bool) column.Column{
	dtype.Int32: bestOfRuns[int32], dtype.Int64: bestOfRuns[int64], dtype.Float64: bestOfRuns[float64],
}

func bestOfRuns[T vec.Number](r *Runs, c *column.Column, greatest bool) column.Column {
	out := mem.Take[T](r.Arena, len(r.IDs))
	for i := range out {
		run := column.Values[T](c)[r.Starts[i]:r.Starts[i+1]]
		best := run[0]
		for _, v := range run {
			if greatest && v > best || !greatest && v < best {
				best = v
			}
		}
		out[i] = best
	}
	return column.Of(c.Type, out, nil)
}

// CountInto adds the rows of each run to its group's size.
func (r *Runs) CountInto(sizes []int64) {
	for i, id := range r.IDs {
		sizes[id] += int64(r.Starts[i+1] - r.Starts[i])
	}
}

func (r *Runs) rowIDs() []uint32 {
	if r.ofRows == nil {
		r.ofRows = mem.Take[uint32](r.Arena, int(r.Starts[len(r.IDs)]))
		for i, id := range r.IDs {
			run := r.ofRows[r.Starts[i]:r.Starts[i+1]]
			for row := range run {
				run[row] = id
			}
		}
	}
	return r.ofRows
}
