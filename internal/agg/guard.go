package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// guard makes an answer missing for a group with too few rows in which all arguments are present.
type guard struct {
	Accumulator
	count    count
	minCount int64
	complete bool // all rows are needed
}

func (g *guard) Grow(groups int) {
	g.Accumulator.Grow(groups)
	g.count.Grow(groups)
}

func (g *guard) Add(ids []uint32, args []*column.Column, first int64) {
	g.Accumulator.Add(ids, args, first)
	if len(args) > 1 {
		args = []*column.Column{{Valid: vec.Both(nil, args[0].Valid, args[1].Valid)}}
	}
	g.count.Add(ids, args, first)
}

func (g *guard) Merge(ids []uint32, state []column.Column) {
	g.count.Merge(ids, state)
	g.Accumulator.Merge(ids, state[1:])
}

func (g *guard) State() []column.Column { return append(g.count.State(), g.Accumulator.State()...) }

func (g *guard) Result(ctx context.Context, sizes []int64) (column.Column, error) {
	out, err := g.Accumulator.Result(ctx, sizes)
	var rows []uint32
	for id, missing := range g.count.missing {
		if sizes[id]-missing < g.minCount || g.complete && missing > 0 {
			if rows == nil {
				rows = mem.Iota(mem.Make[uint32](len(sizes)), 0)
			}
			rows[id] = uint32(len(sizes))
		}
	}
	if err != nil || rows == nil {
		return out, err
	}
	return takeOrMissing(&out, rows), nil
}
