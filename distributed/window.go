package distributed

import (
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/window"
)

// callsByNeed is a window's calls by what a piece of its rows needs of the others.
type callsByNeed map[window.Need][]window.Call

// window brings each partition's rows together. Without partitions the rows stay spread, in the window's order,
// unless a call has no summary of the earlier ones.
func (q *query) window(n *plan.Window, pieces []piece) (_ []piece, err error) {
	if n.Orders != nil && len(n.Partition) == 0 {
		for _, spec := range n.ByOrder() {
			if pieces, err = q.window(plan.NewWindow(pieces[0].node, spec), pieces); err != nil {
				break
			}
		}
		return pieces, err
	}
	input, calls, ordered := n.Input().Schema(), callsByNeed{}, false
	for _, c := range n.Calls {
		need := c.Need(input, len(n.Order) > 0)
		calls[need], ordered = append(calls[need], c), ordered || need != window.NeedsAggregate || c.Ordered(input)
	}
	position := n.Schema().Unused("#position")
	switch {
	case len(calls[window.NeedsNothing]) == len(n.Calls):
		return each(pieces, n), nil
	case len(n.Partition) > 0:
		pieces, err = q.byKeys(withPositions(pieces, position), n.Partition, rand.Uint64())
		pieces = each(pieces, n)
	case calls[window.NeedsAllRows] != nil:
		pieces, err = q.exchange(input, pieces, wire.Split{})
		return each(pieces, n), err
	case len(n.Order) == 0 || !ordered:
		if pieces, err = q.shares(calls, nil, pieces); err != nil {
			return nil, err
		}
		return each(pieces, selecting(pieces[0].node, n.Schema())), nil
	default:
		pieces = withPositions(pieces, position)
		if pieces, err = q.sort(plan.NewSort(pieces[0].node, n.Order, plan.End), pieces); err == nil {
			pieces, err = q.shares(calls, n.Order, pieces)
		}
	}
	if err != nil {
		return nil, err
	}
	return q.restore(pieces, n.Schema(), position)
}

func selecting(n plan.Node, schema *dtype.Schema) plan.Node {
	return plan.NewProject(n, schema.Names(), fn.ColumnsOf(schema.Fields))
}

// shares adds the calls' results, in any order, to consecutive pieces of one partition.
func (q *query) shares(calls callsByNeed, order []plan.SortKey, pieces []piece) ([]piece, error) {
	schema := pieces[0].node.Schema()
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	if parts.Rows() == 0 {
		parts = parts[:1]
	} else {
		parts = slices.DeleteFunc(parts, func(part wire.Part) bool { return part.Rows == 0 })
	}
	rows := piecesOf(schema, parts)
	pin := new(plan.Shared) // the stages that read the rows must not drop them
	q.shared[pin] = rows
	defer delete(q.shared, pin)
	pieces = slices.Clone(rows)
	if spec := (plan.WindowSpec{Order: order, Calls: calls[window.NeedsContext]}); spec.Calls != nil {
		err = q.withContext(pieces, spec, parts)
	}
	if spec := (plan.WindowSpec{Order: order, Calls: slices.Concat(calls[window.NeedsCarry], calls[window.NeedsPlace])}); spec.Calls != nil && err == nil {
		err = q.withCarry(pieces, spec, len(calls[window.NeedsCarry]), rows)
	}
	if calls[window.NeedsAggregate] != nil && err == nil {
		err = q.withAggregates(pieces, calls[window.NeedsAggregate], rows)
	}
	return pieces, err
}

// inRole returns the step that gives what calls do in another role, and the fields of that.
func inRole(input plan.Node, order []plan.SortKey, calls []window.Call, role window.Role) (plan.Node, *dtype.Schema) {
	calls, fields := slices.Clone(calls), make([]dtype.Field, len(calls))
	for i := range calls {
		calls[i].Share.Role = role
		fields[i] = calls[i].Field()
	}
	return plan.NewWindow(input, plan.WindowSpec{Order: order, Calls: calls}), dtype.NewSchema(fields...)
}

// withContext runs calls on each part between the few rows of the others that its frames reach.
func (q *query) withContext(pieces []piece, spec plan.WindowSpec, parts wire.Parts) error {
	schema := pieces[0].node.Schema()
	marked, marks := inRole(pieces[0].node, spec.Order, spec.Calls, window.Context)
	wanted := fn.Column(marks.Fields[0])
	for _, mark := range marks.Fields[1:] {
		wanted, _ = fn.Apply(fn.Or, wanted, fn.Column(mark)) // both are booleans
	}
	filter := plan.NewFilter(marked, wanted)
	contexts, err := q.store(each(each(each(pieces, marked), filter), selecting(filter, schema)))
	for i := 0; err == nil && i < len(pieces); i++ {
		around, before := held(schema, slices.Concat(contexts[:i], parts[i:i+1], contexts[i+1:])...), contexts[:i].Rows()
		pieces[i].node = plan.NewSlice(plan.NewWindow(around, spec), before, before+parts[i].Rows)
	}
	return err
}

// withCarry tells each piece where its rows stand. The first so many calls also pass their state from one to the next.
func (q *query) withCarry(pieces []piece, spec plan.WindowSpec, carrying int, rows []piece) error {
	rows, starts, err := q.counted(rows)
	if err != nil {
		return err
	}
	for i, p := range rows {
		spec.Calls = slices.Clone(spec.Calls)
		for c := range spec.Calls {
			spec.Calls[c].Share.First, spec.Calls[c].Share.Rows = int64(starts[i]), int64(starts[len(rows)])
		}
		if pieces[i].node = plan.NewWindow(pieces[i].node, spec); carrying == 0 || i == len(rows)-1 {
			continue
		}
		summarized, summaries := inRole(p.node, spec.Order, spec.Calls[:carrying], window.Summary)
		stored, err := q.run(q.ctx, piece{p.worker, selecting(plan.NewSlice(summarized, 0, 1), summaries)}, wire.Split{})
		if err != nil {
			return err
		}
		t, err := q.cluster.peers.get(q.ctx, stored[0])
		if err != nil {
			return err
		}
		spec.Calls = slices.Clone(spec.Calls)
		for c := range carrying {
			spec.Calls[c].Share.Carry = window.ReadCarry(t.Columns[c].Bytes(0))
		}
	}
	return nil
}

// withAggregates sends the one row of the calls' answers to every piece.
func (q *query) withAggregates(pieces []piece, calls []window.Call, rows []piece) error {
	aggregates := make([]group.Aggregate, len(calls))
	for i, c := range calls {
		aggregates[i] = c.Aggregate(rows[0].node.Schema())
	}
	n := plan.NewAggregate(rows[0].node, nil, aggregates, plan.Whole, 0)
	answers, err := q.aggregate(n, rows)
	if err != nil {
		return err
	}
	parts, err := q.store(answers)
	for i := range pieces {
		pieces[i].node = plan.NewJoin(pieces[i].node, held(n.Schema(), parts...), plan.JoinSpec{Kind: plan.Inner})
	}
	return err
}
