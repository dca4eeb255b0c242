package local

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// explosion takes the lists of a table apart, a batch of rows at a time.
type explosion struct {
	*plan.Explode
	input *column.Table
	lists []int // the columns to take apart
	least int64 // rows that a list gives
}

func (e *execution) explode(n *plan.Explode) (*column.Table, error) {
	input, err := e.run(n.Input())
	if err != nil {
		return nil, err
	}
	x := explosion{Explode: n, input: input, least: int64(simd.Bit(n.KeepEmpty))}
	for _, f := range n.Columns {
		x.lists = append(x.lists, n.Schema().Index(f.Name))
	}
	ctx, batches := e.ctx, par.Pieces(input.Len, e.batchRows)
	if batches <= pieceBatches/4 {
		ctx = par.WithThreads(ctx, 1)
	}
	starts := make([]int, batches+1)
	err = par.Ranges(ctx, input.Len, e.batchRows, func(_, lo, hi int) (err error) {
		starts[lo/e.batchRows+1], err = x.count(lo, hi)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range batches {
		starts[i+1] += starts[i]
	}
	if bytes := x.bytes(starts[batches]); bytes > e.most {
		return nil, &tooLarge{n, bytes, fmt.Sprintf("the lists have %d elements", starts[batches])}
	}
	out, err := vec.NewAssemblers(n.Schema().Fields, starts[batches])
	if err != nil {
		return nil, err
	}
	// Without an empty list to give a row to, the elements are the column already.
	ready := map[int]column.Column{}
	for _, i := range x.lists {
		if elements := input.Columns[i].Elements(); elements.Len == starts[batches] {
			ready[i] = elements
		}
	}
	err = par.Ranges(ctx, input.Len, e.batchRows, func(_, lo, hi int) error {
		a, at, end := mem.NewArena(), starts[lo/e.batchRows], starts[lo/e.batchRows+1]
		defer a.Free()
		var owners []uint32
		for i := range out {
			if _, done := ready[i]; done {
				continue
			}
			if c := &input.Columns[i]; slices.Contains(x.lists, i) {
				rows, found := vec.SplitNoRow(a, paddedElements(a, c.Offsets[lo:hi+1], end-at))
				out[i].PutFound(a, at, &c.Children[0], rows, found)
			} else {
				if owners == nil {
					owners = vec.Owners(a, input.Columns[x.lists[0]].Offsets[lo:hi+1], uint32(lo), x.least, end-at)
				}
				out[i].PutTaken(a, at, c, owners)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t, err := vec.Finish(e.ctx, n.Schema(), out, starts[batches])
	for i, elements := range ready {
		t.Columns[i] = elements
	}
	return t, err
}

// bytes returns about how much memory so many rows of the result take beyond the lists' elements.
func (x *explosion) bytes(rows int) (bytes float64) {
	for i := range x.input.Columns {
		if !slices.Contains(x.lists, i) {
			bytes += meanBytes(&x.input.Columns[i]) * float64(rows)
		}
	}
	return bytes
}

// count returns how many rows some lists give, which must be the same in each column.
func (x *explosion) count(lo, hi int) (n int, _ error) {
	first := x.input.Columns[x.lists[0]].Offsets[lo : hi+1]
	for row, end := range first[1:] {
		n += int(max(end-first[row], x.least))
	}
	for i, list := range x.lists[1:] {
		other := x.input.Columns[list].Offsets[lo : hi+1]
		for row, end := range first[1:] {
			if ours, theirs := end-first[row], other[row+1]-other[row]; max(ours, x.least) != max(theirs, x.least) {
				return 0, fmt.Errorf("lists that explode together must be equally long, but a row has %d values in %q and %d in %q",
					ours, x.Columns[0].Name, theirs, x.Columns[i+1].Name)
			}
		}
	}
	return n, nil
}

// paddedElements returns the n positions of the lists' elements, with [vec.NoRow] for each empty list.
func paddedElements(a *mem.Arena, offsets []int64, n int) []uint32 {
	// Marking the empty lists' places and then counting past them needs no branch.
	empty, pads := mem.Zeros[uint32](a, n+1), int64(0)
	for row, end := range offsets[1:] {
		isEmpty := simd.Bit(end == offsets[row])
		empty[offsets[row]-offsets[0]+pads] = uint32(isEmpty)
		pads += int64(isEmpty)
	}
	next := uint32(offsets[0])
	for i, isEmpty := range empty[:n] {
		empty[i] = next | -isEmpty
		next += 1 - isEmpty
	}
	return empty[:n]
}
