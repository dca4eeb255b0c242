package local

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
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
