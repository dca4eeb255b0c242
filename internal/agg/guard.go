package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

// guard makes an answer missing for a group with too few rows in which all arguments are present.
type guard struct {
	Accumulator
	count    count
	minCount int64
	complete bool // all rows are needed
}

func (g *guard) Held() int { return Held(g.Accumulator) }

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
	if err != nil {
		return out, err
	}
	enough := vec.NoBits(nil, len(sizes))
	for id, missing := range g.count.missing {
		if sizes[id]-missing >= g.minCount && (missing == 0 || !g.complete) {
			enough.Set(id)
		}
	}
	return vec.Masked(nil, &out, enough), nil
}
