package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/window"
)

func (e *execution) window(n *plan.Window) (*column.Table, error) {
	t, err := e.run(n.Input())
	if err != nil {
		return nil, err
	}
	schema := n.Input().Schema()
	in := window.Input{Table: &column.Table{Schema: schema, Columns: t.Columns, Len: t.Len}, BatchRows: e.batchRows}
	for _, name := range n.Partition {
		in.Partition = append(in.Partition, schema.Index(name))
	}
	for _, key := range n.Order {
		in.Order = append(in.Order, keys.Sort{Column: schema.Index(key.Column), Descending: key.Descending, MissingFirst: key.MissingFirst})
	}
	results, err := window.Run(e.ctx, in, n.Calls)
	if err != nil {
		return nil, err
	}
	return &column.Table{Schema: n.Schema(), Columns: slices.Concat(t.Columns, results), Len: t.Len}, nil
}
