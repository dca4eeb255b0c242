package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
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
	out := &column.Table{Schema: n.Schema(), Columns: slices.Clip(t.Columns), Len: t.Len}
	for _, spec := range n.ByOrder() {
		in.Order = sortKeys(schema, spec.Order)
		results, err := window.Run(e.ctx, in, spec.Calls)
		if err != nil {
			return nil, err
		}
		out.Columns = append(out.Columns, results...)
	}
	return out, nil
}
