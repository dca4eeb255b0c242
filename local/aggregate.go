package local

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/par"
)

// cachedBatches is how many batches' worth of groups a hash table holds before it leaves the cache.
const cachedBatches = 64

func (e *execution) aggregate(n *plan.Aggregate) (*column.Table, error) {
	if n.Phase == plan.Final {
		return e.mergeStates(n)
	}
	names := make([]string, 0, len(n.Keys)+len(n.Aggregates))
	for _, key := range n.Keys {
		names = append(names, key.Name)
	}
	for _, a := range n.Aggregates {
		for _, arg := range a.Args {
			names = append(names, arg.Name)
		}
	}
	p, err := e.pipeline(n.Input(), names)
	if err != nil {
		return nil, err
	}
	g := group.New(n.Spec, p.workers(), p.total, cachedBatches*e.batchRows)
	err = p.eachKept(0, p.pieces(), func(b *batch, columns []*column.Column) error {
		return g.Add(p.ctx, b.worker, b.Arena, columns[:len(n.Keys)], columns[len(n.Keys):], b.Len, n.First+b.position-p.first)
	})
	if err != nil {
		return nil, err
	}
	return g.Finish(e.ctx, n.Phase == plan.Partial)
}

func (e *execution) mergeStates(n *plan.Aggregate) (*column.Table, error) {
	states, err := e.run(n.Input())
	if err != nil {
		return nil, err
	}
	size := pieceBatches * e.batchRows
	ctx, workers := par.Pin(e.ctx, par.Pieces(states.Len, size))
	g := group.New(n.Spec, workers, states.Len, cachedBatches*e.batchRows)
	err = par.Ranges(ctx, states.Len, size, func(worker, lo, hi int) error { return g.Merge(ctx, worker, states.Slice(lo, hi)) })
	if err != nil {
		return nil, err
	}
	return g.Finish(e.ctx, false)
}
