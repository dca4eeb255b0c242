package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// textCounts returns, for each aggregate of n that counts the distinct values of a table's plain text, which output of p that is.
// Such text hardly repeats, or it would have a dictionary, so an accumulator would keep a copy of it all.
func textCounts(n *plan.Aggregate, p *pipeline) (outputs map[int]int) {
	output := len(n.Keys)
	for i, a := range n.Aggregates {
		if a.Func == agg.NUnique && a.Params.MinCount == 0 && a.Args[0].Type.IsText() {
			if source, ok := p.program.Source(output); ok && p.table.Columns[source].Dict == nil {
				if outputs == nil {
					outputs = map[int]int{}
				}
				outputs[i] = output
			}
		}
		output += len(a.Args)
	}
	return outputs
}

// countingFirsts returns n over the rows of p, with some distinct counts turned into counts of the rows that are the first of their kind.
func countingFirsts(n *plan.Aggregate, p *pipeline, outputs map[int]int) (*plan.Aggregate, error) {
	t, err := p.collect()
	if err != nil {
		return nil, err
	}
	marked, aggregates := &column.Table{Schema: t.Schema, Columns: slices.Clip(t.Columns), Len: t.Len}, slices.Clone(n.Aggregates)
	for i, output := range outputs {
		a := mem.NewArena()
		distinct, err := keys.NewDistinct(p.ctx, a, t.Select(append(mem.Iota(make([]int, len(n.Keys)), 0), output)))
		if err != nil {
			return nil, err
		}
		firsts := mem.Clone(distinct.Firsts)
		if a.Free(); !aggregates[i].Params.KeepMissing {
			firsts = vec.Both(nil, firsts, t.Columns[output].Valid)
		}
		field := dtype.Field{Name: marked.Schema.Unused("#first"), Type: dtype.Bool}
		marked.Schema = dtype.NewSchema(append(slices.Clip(marked.Schema.Fields), field)...)
		marked.Columns = append(marked.Columns, column.OfBits(t.Len, firsts, firsts))
		aggregates[i].Func, aggregates[i].Args, aggregates[i].Params = agg.Count, []dtype.Field{field}, agg.Params{}
	}
	return plan.NewAggregate(plan.NewTable(marked), n.Keys, aggregates, n.Phase, n.First), nil
}
