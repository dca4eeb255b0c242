package local

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// union counts its inputs' rows first, so that what they compute or keep is written once, to its final place.
func (e *execution) union(n *plan.Union) (*column.Table, error) {
	type input struct {
		*pipeline
		kept  selection
		first int
	}
	var inputs []input
	rows := 0
	for _, node := range n.Inputs() {
		p, err := e.overTable(node)
		if err != nil {
			return nil, err
		}
		kept, err := p.selection()
		if err != nil {
			return nil, err
		}
		if kept.rows > 0 {
			inputs, rows = append(inputs, input{p, kept, rows}), rows+kept.rows
		}
	}
	if len(inputs) == 1 {
		return inputs[0].selected(inputs[0].kept)
	}
	assemblers, err := vec.NewAssemblers(n.Schema().Fields, rows)
	all := mem.Iota(make([]int, len(assemblers)), 0)
	for i := 0; err == nil && i < len(inputs); i++ {
		err = inputs[i].deliver(assemblers, inputs[i].first, all, inputs[i].kept)
	}
	if err != nil {
		return nil, err
	}
	return vec.Finish(e.ctx, n.Schema(), assemblers, rows)
}

// overTable returns a pipeline of n's rows that reads a table, and keeps nothing alive that it has no use for.
func (e *execution) overTable(n plan.Node) (*pipeline, error) {
	if _, held := belowPipeline(n).(*plan.Table); !held {
		t, err := e.run(n)
		if err != nil {
			return nil, err
		}
		p := &pipeline{ctx: e.ctx, schema: n.Schema(), table: t, total: t.Len, program: eval.Compile(n.Schema(), fn.ColumnsOf(n.Schema().Fields))}
		p.size(len(t.Columns), e.batchRows)
		return p, nil
	}
	return e.pipeline(n, nil)
}
