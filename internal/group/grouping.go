package group

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

const (
	partitions = 256
	// rowsPerSealedGroup keeps the cost of merging a sealed table small beside that of filling it.
	rowsPerSealedGroup = 32
)

// Grouping is one aggregation under way.
type Grouping struct {
	// MayGiveUp says that the caller can take all rows again, as one table.
	MayGiveUp bool

	spec    *Spec
	rows    int
	limit   int
	workers []worker
	held    atomic.Int64 // values that aggregates keep

	once       sync.Once
	seed       uint64
	partitions []partition
}

type worker struct {
	table *table
	rows  int // in table
	probe probe
	// sealed has the states of earlier tables. Aggregates that keep their values order them by group then, while those are in cache.
	sealed []*column.Table
	// Once its keys have proved nearly unique, a worker stops looking them up and takes each row for a group.
	unique   bool
	keys     []*column.Table
	ungroups states
	rise     rise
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
// The args are those of one aggregate after another.
func (g *Grouping) Add(ctx context.Context, worker int, a *mem.Arena, keys, args []*column.Column, n int, first int64) error {
	w := &g.workers[worker]
	if !w.unique {
		if err := g.followRise(w, keys); err != nil {
			return err
		}
		if t := g.table(w); !t.addRuns(a, keys, args, first) {
			t.add(t.assign(a, keys, n), args, first)
		}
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
	if w.rows += rows; g.hardlyRepeat(w) {
		return ErrUnique
	}
	if w.table.index.Hashed() < g.limit {
		if w.table.held() >= max(g.limit/2, rowsPerSealedGroup*w.table.groups) {
			return g.seal(w)
		}
		return nil
	}
	w.unique = w.table.index.Hashed() > w.rows/2
	return g.flush(ctx, w)
}

func (g *Grouping) seal(w *worker) error {
	if w.table == nil {
		return nil
	}
	held := w.table.held()
	w.sealed, w.table = append(w.sealed, w.table.state()), nil
	return g.hold(held)
}

func (g *Grouping) hold(values int) error {
	if g.held.Add(int64(values)) > column.MaxRows {
		return fmt.Errorf("an aggregate that keeps its values takes at most %d of them in one process", column.MaxRows)
	}
	return nil
}

// flush deals what a worker holds into the partitions.
func (g *Grouping) flush(ctx context.Context, w *worker) (err error) {
	g.once.Do(func() { g.seed, g.partitions = rand.Uint64(), make([]partition, partitions) })
	ctx = par.WithThreads(ctx, 1)
	if err = cmp.Or(g.seal(w), g.hold(w.ungroups.held())); err == nil && w.keys != nil {
		partial, err := vec.Concat(ctx, dtype.NewSchema(g.spec.keys...), w.keys)
		if err != nil {
			return err
		}
		partial.Schema, partial.Columns = g.spec.Partial(), w.ungroups.appendState(partial.Columns)
		w.sealed, w.keys, w.ungroups = append(w.sealed, partial), nil, states{}
	}
	for i := 0; err == nil && i < len(w.sealed); i++ {
		err = g.deal(ctx, w, w.sealed[i])
	}
	w.sealed = nil
	return err
}

func (g *Grouping) deal(ctx context.Context, w *worker, partial *column.Table) error {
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

// combined returns one table of what all workers hold.
func (g *Grouping) combined(ctx context.Context) (*table, error) {
	holds := len(g.workers) > 1 && slices.ContainsFunc(g.workers, func(w worker) bool { return w.table != nil && w.table.held() > 0 })
	sealing := ctx
	if !holds {
		sealing = par.WithThreads(ctx, 1)
	}
	err := par.Each(sealing, len(g.workers), func(_, i int) error {
		if i == 0 && !holds { // its table takes the others
			return nil
		}
		return g.seal(&g.workers[i])
	})
	if err != nil {
		return nil, err
	}
	all := g.table(&g.workers[0])
	for i := range g.workers {
		for _, partial := range g.workers[i].sealed {
			if all.mergeTable(partial); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return all, nil
}

// Finish returns a row for each group in no particular order: its answers, or its states if partial.
func (g *Grouping) Finish(ctx context.Context, partial bool) (*column.Table, error) {
	finish := func(ctx context.Context, t *table) (*column.Table, error) {
		if partial {
			return t.state(), nil
		}
		return t.result(ctx)
	}
	if g.rose() {
		return g.byRanges(ctx, finish)
	}
	if g.partitions == nil {
		all, err := g.combined(ctx)
		if err != nil {
			return nil, err
		}
		return finish(ctx, all)
	}
	err := par.Each(ctx, len(g.workers), func(_, i int) error { return g.flush(ctx, &g.workers[i]) })
	if err != nil {
		return nil, err
	}
	results := make([]*column.Table, partitions)
	err = par.Each(ctx, partitions, func(_, i int) (err error) {
		results[i], err = finish(par.WithThreads(ctx, 1), g.merged(&g.partitions[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(ctx, results[0].Schema, results)
}
