package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

func (e *execution) callOnBatches(n *plan.Batches) (*column.Table, error) {
	p, err := e.pipeline(n.Input(), nil)
	if err != nil {
		return nil, err
	}
	if n.Singly {
		p.rows, p.piece = 1, 1
	}
	made := make([][]*column.Table, p.pieces())
	err = p.eachKept(0, len(made), func(b *batch, columns []*column.Column) error {
		in := &column.Table{Schema: p.schema, Len: b.Len}
		for _, c := range columns {
			in.Columns = append(in.Columns, *c)
		}
		out, err := n.Func.Run(p.ctx, b.position, in)
		made[b.piece] = append(made[b.piece], out)
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(e.ctx, n.Schema(), slices.Concat(made...))
}
