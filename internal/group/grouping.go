package group

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

const partitions = 256

// Grouping is one aggregation under way.
type Grouping struct {
	spec    *Spec
	rows    int
	limit   int
	workers []worker

	once       sync.Once
	seed       uint64
	partitions []partition
}

type worker struct {
	table *table
	rows  int // in table
	// Once its keys have proved nearly unique, a worker stops looking them up and takes each row for a group.
	unique   bool
	keys     []*column.Table
	ungroups states
	hasher   keys.Hasher
}

// partition holds partial results whose keys no other partition has.
type partition struct {
	mu           sync.Mutex
	pieces       []*column.Table
	rows, merged int
}

// New starts grouping at most rows rows on a number of workers, each with at most limit groups in its hash table.
func New(spec *Spec, workers, rows, limit int) *Grouping {
	return &Grouping{spec: spec, rows: rows, limit: limit, workers: make([]worker, workers)}
}

// Add takes n rows, of which the first is at position first. Each worker's rows must come in order.
// There is an arg for each aggregate that takes one.
func (g *Grouping) Add(ctx context.Context, worker int, a *mem.Arena, keys, args []*column.Column, n int, first int64) error {
	w := &g.workers[worker]
	if !w.unique {
		t := g.table(w)
		t.add(t.assign(a, keys, n), args, first)
		return g.added(ctx, w, n)
	}
	batch := &column.Table{Columns: make([]column.Column, len(keys)), Len: n}
	for i, key := range keys {
		batch.Columns[i] = vec.Clone(key)
	}
	if w.keys = append(w.keys, batch); len(w.keys) == 1 {
		w.ungroups = newStates(g.spec)
	}
	ids := mem.Iota(mem.Take[uint32](a, n), uint32(w.ungroups.groups))
	w.ungroups.grow(w.ungroups.groups + n)
	if w.ungroups.add(ids, args, first); w.ungroups.groups < g.limit/2 {
		return nil
	}
	return g.flush(ctx, w)
}

// Merge takes rows of partial results.
func (g *Grouping) Merge(ctx context.Context, worker int, partial *column.Table) error {
	w := &g.workers[worker]
	g.table(w).mergeTable(partial)
	return g.added(ctx, w, partial.Len)
}

func (g *Grouping) table(w *worker) *table {
	if w.table == nil {
		w.table, w.rows = newTable(g.spec, g.rows), 0
	}
	return w.table
}

func (g *Grouping) added(ctx context.Context, w *worker, rows int) error {
	if w.rows += rows; w.table.index.Hashed() < g.limit {
		return nil
	}
	w.unique = w.table.index.Hashed() > w.rows/2
	return g.flush(ctx, w)
}

// flush deals what a worker holds into the partitions.
func (g *Grouping) flush(ctx context.Context, w *worker) (err error) {
	g.once.Do(func() { g.seed, g.partitions = rand.Uint64(), make([]partition, partitions) })
	ctx = par.WithThreads(ctx, 1)
	var partial *column.Table
	switch {
	case w.table != nil:
		partial, w.table = w.table.state(), nil
	case w.keys != nil:
		if partial, err = vec.Concat(ctx, dtype.NewSchema(g.spec.keys...), w.keys); err != nil {
			return err
		}
		partial.Schema, partial.Columns, w.keys = g.spec.Partial(), w.ungroups.appendState(partial.Columns), nil
	default:
		return nil
	}
	w.hasher.Seed = g.seed
	pieces, err := vec.Split(ctx, partial, w.hasher.Buckets(partial.Columns[:len(g.spec.keys)], partial.Len, partitions), partitions)
	for i := 0; err == nil && i < len(pieces); i++ {
		g.keep(&g.partitions[i], pieces[i])
		err = ctx.Err()
	}
	return err
}

// keep merges a partition whenever it has doubled, so that memory follows the groups and not the rows.
func (g *Grouping) keep(p *partition, piece *column.Table) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if piece.Len > 0 {
		p.pieces, p.rows = append(p.pieces, piece), p.rows+piece.Len
	}
	if p.rows > max(g.limit/4, 2*p.merged) {
		merged := g.merged(p).state()
		p.pieces, p.rows, p.merged = []*column.Table{merged}, merged.Len, merged.Len
	}
}

func (g *Grouping) merged(p *partition) *table {
	t := newTable(g.spec, p.rows)
	t.index.Expected = p.rows // these keys were too many for the cache, so they hardly repeat
	for _, piece := range p.pieces {
		t.mergeTable(piece)
	}
	p.pieces = nil
	return t
}

// Finish returns a row for each group in no particular order: its answers, or its states if partial.
func (g *Grouping) Finish(ctx context.Context, partial bool) (*column.Table, error) {
	finish := func(t *table) (*column.Table, error) {
		if partial {
			return t.state(), nil
		}
		return t.result()
	}
	if g.partitions == nil {
		all := g.table(&g.workers[0])
		for _, w := range g.workers[1:] {
			if w.table != nil {
				all.mergeTable(w.table.state())
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		return finish(all)
	}
	err := par.Each(ctx, len(g.workers), func(_, i int) error { return g.flush(ctx, &g.workers[i]) })
	if err != nil {
		return nil, err
	}
	results := make([]*column.Table, partitions)
	err = par.Each(ctx, partitions, func(_, i int) (err error) {
		results[i], err = finish(g.merged(&g.partitions[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(ctx, results[0].Schema, results)
}
