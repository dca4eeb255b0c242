package local

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

func (e *execution) union(n *plan.Union) (_ *column.Table, err error) {
	tables := make([]*column.Table, len(n.Inputs()))
	for i, input := range n.Inputs() {
		if tables[i], err = e.run(input); err != nil {
			return nil, err
		}
	}
	return vec.Concat(e.ctx, n.Schema(), tables)
}
