package group

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Rows often come in order of their first key, such as an id or a time. While they do, a worker
// starts a new table now and then. Each stays in cache, and shares few keys with the others.

// rise follows one worker's first keys.
type rise struct {
	started, over bool
	bottom, top   int64 // of the table at hand
}

// followRise seals the worker's table if it is large, and no later batch is likely to need it.
func (g *Grouping) followRise(w *worker, keys []*column.Column) (err error) {
	r := &w.rise
	if r.over = r.over || len(keys) == 0 || g.rows < g.limit || keys[0].Missing() > 0; r.over {
		return nil
	}
	b := vec.Measure(keys[0])
	if r.over = !b.Known || r.started && b.Min < r.top; r.over {
		return nil
	}
	leaps := uint64(b.Min-r.top) > uint64(r.top-r.bottom)/2 // over the rows of other workers
	if w.table != nil && w.table.groups >= g.limit/64 && (leaps || w.rows >= g.limit/2) {
		if r.over = uint64(r.top-r.bottom) < uint64(w.table.groups/64); !r.over { // else the later keys make the groups
			err = g.seal(w)
		}
	}
	if r.started, r.top = true, b.Max; w.table == nil {
		r.bottom = b.Min
		g.table(w).expectOrder()
	}
	return err
}

// rose reports whether all rows came in order, and filled several tables.
func (g *Grouping) rose() bool {
	return g.partitions == nil && !slices.ContainsFunc(g.workers, func(w worker) bool { return w.rise.over || w.table != nil && !w.rise.started }) &&
		slices.ContainsFunc(g.workers, func(w worker) bool { return len(w.sealed) > 1 })
}

// byRanges merges the sealed tables for one range of the first key at a time, and returns what finish makes of each.
func (g *Grouping) byRanges(ctx context.Context, finish func(context.Context, *table) (*column.Table, error)) (*column.Table, error) {
	var sealed []*column.Table
	for i := range g.workers {
		if err := g.seal(&g.workers[i]); err != nil {
			return nil, err
		}
		sealed = append(sealed, g.workers[i].sealed...)
	}
	starts := make([]int64, len(sealed))
	for i, t := range sealed {
		t.Columns[0].Bounds = vec.Measure(&t.Columns[0])
		starts[i] = t.Columns[0].Bounds.Min
	}
	slices.SortFunc(sealed, func(x, y *column.Table) int { return cmp.Compare(x.Columns[0].Bounds.Min, y.Columns[0].Bounds.Min) })
	slices.Sort(starts)
	starts = slices.Compact(starts)
	results := make([]*column.Table, len(starts))
	err := par.Each(ctx, len(starts), func(_, i int) (err error) {
		last, merged, a := int64(math.MaxInt64), newTable(g.spec, g.limit).expectOrder(), mem.NewArena()
		defer a.Free()
		if i+1 < len(starts) {
			last = starts[i+1] - 1
		}
		for _, t := range sealed {
			if b := t.Columns[0].Bounds; b.Min <= last && b.Max >= starts[i] {
				merged.mergeTable(within(a, t, starts[i], last))
			}
		}
		results[i], err = finish(par.WithThreads(ctx, 1), merged)
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(ctx, results[0].Schema, results)
}

// within returns the rows of t whose first key is from lo to hi.
func within(a *mem.Arena, t *column.Table, lo, hi int64) *column.Table {
	keys, below, above := vec.Int64s(a, &t.Columns[0]), vec.NewBitmap(a, t.Len), vec.NewBitmap(a, t.Len)
	simd.CompareTo(below, keys, simd.Less, lo)
	simd.CompareTo(above, keys, simd.Greater, hi)
	keep := vec.Not(a, vec.Either(a, below, above), t.Len)
	kept := &column.Table{Schema: t.Schema, Len: keep.Count()}
	if kept.Len == t.Len {
		return t
	}
	for i := range t.Columns {
		kept.Columns = append(kept.Columns, vec.Keep(nil, &t.Columns[i], keep, kept.Len))
	}
	b := &kept.Columns[0].Bounds
	b.Min, b.Max = max(b.Min, lo), min(b.Max, hi)
	return kept
}
