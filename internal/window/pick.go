package window

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

func (j *job) pick() (column.Column, error) {
	if j.Func.isShift() && j.ids == nil {
		return j.shifted()
	}
	var (
		counted   presence
		positions []uint32 // of the rows that count, unless all do
	)
	if valid := j.args[0].Valid; j.Func.SkipMissing && valid != nil {
		counted, positions = presenceOf(valid), simd.Positions(mem.Make[uint32](j.n+simd.Margin), valid)
	}
	out, nth := j.picker(), j.Func.N
	return j.picked(out, j.walk(false, func() visitor {
		return func(f *frames) error {
			sources := mem.Take[uint32](f.arena, len(f.starts))
			for i, start := range f.starts {
				lo, hi := int64(counted.upTo(start)), int64(counted.upTo(f.ends[i]))
				at := lo + nth - 1
				if nth < 0 {
					at = hi + nth
				}
				switch {
				case at < lo || at >= hi || !f.answered.Get(i):
					sources[i] = vec.NoRow
				case counted.valid != nil:
					sources[i] = positions[at]
				default:
					sources[i] = uint32(at)
				}
			}
			return j.putPicked(out, f.arena, f.first, sources)
		}
	}))
}

// shifted moves all rows of the only partition.
func (j *job) shifted() (column.Column, error) {
	by := int(min(max(-j.frame.End.Offset, int64(-j.n)), int64(j.n)))
	lo, hi := max(by, 0), j.n+min(by, 0) // have a source
	out := j.picker()
	for _, lacking := range [][2]int{{0, lo}, {hi, j.n}} {
		others := vec.Missing(nil, j.Result.Type, lacking[1]-lacking[0])
		if len(j.args) > 1 {
			others = j.args[1].Slice(lacking[0], lacking[1])
		}
		out.Adopt(lacking[0], &others)
	}
	return j.picked(out, par.Ranges(j.ctx, hi-lo, j.pieceRows(), func(_, from, to int) error {
		a := mem.NewArena()
		defer a.Free()
		return j.put(out, a, lo+from, new(j.args[0].Slice(lo-by+from, lo-by+to)))
	}))
}

func (j *job) picker() *vec.Assembler {
	all, _ := vec.NewAssemblers([]dtype.Field{j.Result}, j.n) // the table has as many rows
	return &all[0]
}

// putPicked puts the first argument at each source. Where there is none it puts the second, or a missing value.
func (j *job) putPicked(out *vec.Assembler, a *mem.Arena, first int, sources []uint32) error {
	rows, found := vec.SplitNoRow(a, sources)
	if len(j.args) == 1 && !j.Func.Subtracts {
		a.Offer(out.Place(first, len(rows), j.args[0].Width()))
	}
	taken, n := vec.TakeFound(a, j.args[0], rows, found), len(sources)
	if found != nil && len(j.args) > 1 {
		condition, others := column.OfBits(n, found, nil), j.args[1].Slice(first, first+n)
		taken = fn.When.Run(&fn.Call{Arena: a, Type: j.Result.Type, Len: n, Args: []*column.Column{&condition, &taken, &others}})
	}
	return j.put(out, a, first, &taken)
}

func (j *job) put(out *vec.Assembler, a *mem.Arena, first int, picked *column.Column) error {
	if j.Func.Subtracts {
		own := j.args[0].Slice(first, first+picked.Len)
		call := &fn.Call{Arena: a, Type: j.Result.Type, Len: own.Len, Args: []*column.Column{&own, picked}}
		a.Offer(out.Place(first, own.Len, j.Result.Type.Width()))
		if *picked = fn.Sub.Run(call); call.Failed != nil {
			return j.overflow()
		}
	}
	out.Put(first, picked)
	return nil
}

func (j *job) picked(out *vec.Assembler, err error) (column.Column, error) {
	if err != nil {
		return column.Column{}, err
	}
	return out.Finish(j.ctx)
}
