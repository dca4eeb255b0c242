package window

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// pick returns value nth of each frame, as [Pick] describes.
func (j *job) pick(nth int64, skipMissing bool) (column.Column, error) {
	var (
		values, present = j.args[0], presenceOf(j.args[0].Valid)
		counted         presence
		positions       []uint32 // of the rows that count, unless all do
		sources         = mem.Make[uint32](j.n)
	)
	if skipMissing && values.Valid != nil {
		counted, positions = present, simd.Positions(mem.Make[uint32](j.n+simd.Margin), values.Valid)
	}
	err := j.walk(func() visitor {
		return func(first int, starts, ends []int32) error {
			for i, start := range starts {
				lo, hi := int64(counted.upTo(start)), int64(counted.upTo(ends[i]))
				at := lo + nth - 1
				if nth < 0 {
					at = hi + nth
				}
				switch {
				case at < lo || at >= hi || !j.answers(first+i, present.between(start, ends[i])):
					sources[first+i] = noRow
				case counted.valid != nil:
					sources[first+i] = positions[at]
				default:
					sources[first+i] = uint32(at)
				}
			}
			return nil
		}
	})
	if err != nil {
		return column.Column{}, err
	}
	return picked(j.ctx, j.args, sources)
}

const noRow = ^uint32(0)

// picked returns the first argument at each source. Where there is none it returns the second, or a missing value.
func picked(ctx context.Context, args []*column.Column, sources []uint32) (column.Column, error) {
	t := tableOf(*args[0])
	var lacking []uint32
	for i, source := range sources {
		if source == noRow {
			sources[i], lacking = uint32(t.Len+len(lacking)), append(lacking, uint32(i))
		}
	}
	others := vec.Missing(nil, args[0].Type, len(lacking))
	if len(args) > 1 {
		others = vec.Take(nil, args[1], lacking)
	}
	t, err := vec.Concat(ctx, t.Schema, []*column.Table{t, tableOf(others)})
	if err == nil {
		t, err = vec.TakeTable(ctx, t, sources)
	}
	if err != nil {
		return column.Column{}, err
	}
	return t.Columns[0], nil
}
