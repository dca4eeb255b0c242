package local

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

func sortKeys(schema *dtype.Schema, named []plan.SortKey) []keys.Sort {
	by := make([]keys.Sort, len(named))
	for i, key := range named {
		by[i] = keys.Sort{Column: schema.Index(key.Column), Descending: key.Descending, MissingFirst: key.MissingFirst}
	}
	return by
}

func (e *execution) sort(n *plan.Sort) (*column.Table, error) {
	by := sortKeys(n.Schema(), n.Keys)
	if groups := sortsGroups(n); groups != nil {
		inOrder := false
		t, err := e.metered(groups, func(plan.Node) (t *column.Table, err error) {
			t, inOrder, err = e.grouped(groups, true)
			return t, err
		})
		if err != nil || inOrder {
			return t, err
		}
		return sorted(e.ctx, t, by, n.Limit)
	}
	if n.Limit == plan.End {
		t, err := e.run(n.Input())
		if err != nil {
			return nil, err
		}
		return sorted(e.ctx, t, by, n.Limit)
	}
	p, err := e.pipeline(n.Input(), nil)
	if err != nil {
		return nil, err
	}
	if n.Limit < p.total/8 && p.total > p.rows {
		return top(p, by, n.Limit)
	}
	t, err := p.collect()
	if err != nil {
		return nil, err
	}
	return sorted(e.ctx, t, by, n.Limit)
}

// sorted returns the first limit rows of t in order.
func sorted(ctx context.Context, t *column.Table, by []keys.Sort, limit int) (*column.Table, error) {
	if key := &t.Columns[by[0].Column]; len(by) == 1 && !by[0].Descending && limit >= t.Len &&
		key.Type.Storage() == dtype.Int64 && key.Missing() == 0 && slices.IsSorted(column.Values[int64](key)) {
		return t, nil // as times usually are
	}
	order, err := keys.Order(ctx, t, by)
	if err != nil {
		return nil, err
	}
	if limit >= t.Len && slices.IsSorted(order) {
		return t, nil
	}
	return vec.TakeTable(ctx, t, order[:min(limit, t.Len)])
}

// leaders is the rows that one goroutine has seen that may be among the first.
type leaders struct {
	tables []*column.Table
	rows   int
	// worst is the first key of the last row that made the cut, once there has been one.
	worst *column.Column
}

// top returns the first limit rows in order. It keeps only rows whose first key could still make the cut.
func top(p *pipeline, by []keys.Sort, limit int) (*column.Table, error) {
	width := len(p.schema.Fields)
	schema := dtype.NewSchema(append(slices.Clip(p.schema.Fields), dtype.Field{Type: dtype.Int64})...)
	byThenPosition := append(slices.Clip(by), keys.Sort{Column: width})
	cut := func(ctx context.Context, tables []*column.Table) (*column.Table, error) {
		t, err := vec.Concat(ctx, schema, tables)
		if err != nil {
			return nil, err
		}
		return sorted(ctx, t, byThenPosition, limit)
	}
	workers, alone := make([]leaders, p.workers()), par.WithThreads(p.ctx, 1)
	err := p.eachKept(0, p.pieces(), func(b *batch, columns []*column.Column) error {
		w := &workers[b.worker]
		keep := w.contenders(b, columns[by[0].Column], by)
		t := &column.Table{Schema: schema, Len: keep.Count()}
		if t.Len == 0 {
			return nil
		}
		positions := vec.Sequence(b.Arena, b.position, b.Len)
		for _, c := range append(slices.Clip(columns), &positions) {
			t.Columns = append(t.Columns, vec.Keep(nil, c, keep, t.Len))
		}
		if w.tables, w.rows = append(w.tables, t), w.rows+t.Len; w.rows < 2*limit+p.rows/4 {
			return nil
		}
		t, err := cut(alone, w.tables)
		if err == nil {
			worst := t.Columns[by[0].Column].Slice(max(t.Len-1, 0), t.Len)
			*w = leaders{[]*column.Table{t}, t.Len, &worst}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var all []*column.Table
	for _, w := range workers {
		all = append(all, w.tables...)
	}
	t, err := cut(p.ctx, all)
	if err != nil {
		return nil, err
	}
	return &column.Table{Schema: p.schema, Columns: t.Columns[:width], Len: t.Len}, nil
}

// contenders returns the rows of a batch that may come before the worst leader. A later row loses a tie on all keys.
func (w *leaders) contenders(b *batch, key *column.Column, by []keys.Sort) column.Bitmap {
	switch {
	case w.worst != nil && w.worst.Len == 0:
		return vec.NoBits(b.Arena, b.Len)
	case w.worst == nil || !w.worst.Has(0) || key.Type == dtype.Bool || key.Type.IsNested():
		return vec.NewBitmap(b.Arena, b.Len).Fill(b.Len)
	}
	before, orTies := fn.Lt, fn.Le
	if by[0].Descending {
		before, orTies = fn.Gt, fn.Ge
	}
	if len(by) > 1 {
		before = orTies
	}
	passes := before.Run(&fn.Call{Arena: b.Arena, Type: dtype.Bool, Len: b.Len, Args: []*column.Column{key, w.worst}})
	if by[0].MissingFirst && key.Valid != nil {
		return vec.Either(b.Arena, passes.Bits(), vec.Not(b.Arena, key.Valid, b.Len))
	}
	return passes.Bits()
}
