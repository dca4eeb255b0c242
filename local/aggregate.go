package local

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/par"
)

// cachedBatches is how many batches' worth of groups a hash table holds before it leaves the cache.
const cachedBatches = 64

func (e *execution) aggregate(n *plan.Aggregate) (*column.Table, error) {
	if n.Phase == plan.Final {
		return e.mergeStates(n)
	}
	t, _, err := e.grouped(n, false)
	return t, err
}

// sortsGroups returns the aggregation that a sort puts in order of its keys, or nil.
func sortsGroups(n *plan.Sort) *plan.Aggregate {
	groups, ok := n.Input().(*plan.Aggregate)
	isKey := func(by plan.SortKey, key dtype.Field) bool { return by == plan.SortKey{Column: key.Name} }
	if !ok || groups.Phase != plan.Whole || n.Limit != plan.End || !slices.EqualFunc(n.Keys, groups.Keys, isKey) {
		return nil
	}
	return groups
}

// aggregatedNames returns the keys of n, and then the arguments of one aggregate after another.
func aggregatedNames(n *plan.Aggregate) []string {
	names := make([]string, 0, len(n.Keys)+len(n.Aggregates))
	for _, key := range n.Keys {
		names = append(names, key.Name)
	}
	for _, a := range n.Aggregates {
		for _, arg := range a.Args {
			names = append(names, arg.Name)
		}
	}
	return names
}

// grouped aggregates rows, and reports whether that left the groups in order of key, which the caller may prefer.
func (e *execution) grouped(n *plan.Aggregate, prefersOrder bool) (_ *column.Table, inOrder bool, _ error) {
	p, err := e.pipeline(n.Input(), aggregatedNames(n))
	if err == nil && n.Phase == plan.Whole && n.Spec.Lists() && p.probe != nil && !p.probe.expands() {
		err = p.joinWhole() // lists keep all their rows anyway, and a table can be sorted
	}
	if err != nil {
		return nil, false, err
	}
	g := group.New(n.Spec, p.workers(), p.total, cachedBatches*e.batchRows)
	if g.MayGiveUp = n.Phase == plan.Whole && p.table != nil; g.MayGiveUp {
		if outputs := textCounts(n, p); outputs != nil {
			if n, err = countingFirsts(n, p, outputs); err != nil {
				return nil, false, err
			}
			return (&execution{ctx: e.ctx, batchRows: e.batchRows}).grouped(n, prefersOrder) // off the meter, which has seen the step
		}
	}
	if err = group.ErrUnique; !g.MayGiveUp || !n.Spec.Lists() {
		grows := e.growth(n, p)
		err = p.eachKept(0, p.pieces(), func(b *batch, columns []*column.Column) error {
			if grows != nil && grows.Add(-int64(b.Len)) < 0 {
				return &tooLarge{step: n}
			}
			return g.Add(p.ctx, b.worker, b.Arena, columns[:len(n.Keys)], columns[len(n.Keys):], b.Len, n.First+b.position-p.first)
		})
	}
	var t *column.Table
	if err == nil {
		t, err = g.Finish(e.ctx, n.Phase == plan.Partial)
	}
	if !errors.Is(err, group.ErrUnique) {
		return t, false, err
	}
	atOnce := group.ByHashing
	if inOrder = prefersOrder || n.Spec.Lists(); inOrder {
		atOnce = group.BySorting
	}
	if t, err = p.collect(); err == nil {
		t, err = atOnce(e.ctx, n.Spec, t, e.batchRows)
	}
	return t, inOrder, err
}

// growth returns how many rows n may take from a join that multiplies them, or nil if their number does not matter.
func (e *execution) growth(n *plan.Aggregate, p *pipeline) *atomic.Int64 {
	if p.probe == nil || !p.probe.expands() {
		return nil
	}
	row, keepsValues := fixedBytes(n.Spec.Partial())
	if len(n.Keys) == 0 && !keepsValues {
		return nil
	}
	rows := new(atomic.Int64)
	rows.Store(int64(e.most / row))
	return rows
}

func (e *execution) mergeStates(n *plan.Aggregate) (*column.Table, error) {
	states, err := e.run(n.Input())
	if err != nil {
		return nil, err
	}
	return e.merge(n.Spec, states, false)
}

// merge returns a row for each key of some states: its answers, or its state if partial.
func (e *execution) merge(spec *group.Spec, states *column.Table, partial bool) (*column.Table, error) {
	size := pieceBatches * e.batchRows
	ctx, workers := par.Pin(e.ctx, par.Pieces(states.Len, size))
	g := group.New(spec, workers, states.Len, cachedBatches*e.batchRows)
	err := par.Ranges(ctx, states.Len, size, func(worker, lo, hi int) error { return g.Merge(ctx, worker, states.Slice(lo, hi)) })
	if err != nil {
		return nil, err
	}
	return g.Finish(e.ctx, partial)
}
