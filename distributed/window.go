package distributed

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/window"
)

// window brings each partition's rows together. Without partitions the rows stay spread, in the window's order,
// unless a call has no summary of the earlier ones.
func (q *query) window(n *plan.Window, pieces []piece) (_ []piece, err error) {
	calls, ordered := needsOf(n)
	position := n.Schema().Unused("#position")
	switch {
	case len(calls[window.NeedsNothing]) == len(n.Calls):
		return each(pieces, n), nil
	case len(n.Partition) > 0:
		pieces, err = q.partitioned(n, withPositions(pieces, position))
	case calls[window.NeedsAllRows] != nil:
		pieces, err = q.gathered("the window function "+calls[window.NeedsAllRows][0].Func.String(), pieces)
		return each(pieces, n), err
	case !ordered:
		if pieces, err = q.onePartition(n, pieces); err != nil {
			return nil, err
		}
		return selecting(pieces, n.Schema()), nil
	default:
		pieces, err = q.onePartition(n, withPositions(pieces, position))
	}
	if err != nil {
		return nil, err
	}
	return q.restore(pieces, n.Schema(), position)
}

func needsOf(n *plan.Window) (calls window.Needs, ordered bool) {
	return window.NeedsOf(n.Calls, n.Input().Schema(), len(n.Order) > 0)
}

// onePartition runs a window on pieces that are all of one partition. Its rows and columns come in any order.
func (q *query) onePartition(n *plan.Window, pieces []piece) (_ []piece, err error) {
	calls, ordered := needsOf(n)
	if !ordered {
		return q.shares(calls, nil, pieces)
	}
	if pieces, err = q.sort(plan.NewSort(pieces[0].node, n.Order, plan.End), pieces, keepTies); err != nil {
		return nil, err
	}
	return q.shares(calls, n.Order, pieces)
}

// partitioned runs each partition on one worker, but shares out a hot one as if it were all the rows.
func (q *query) partitioned(n *plan.Window, pieces []piece) (done []piece, _ error) {
	d, err := q.byKeys(pieces, n.Partition, q.hashing(pieces...))
	if err != nil {
		return nil, err
	}
	if calls, _ := needsOf(n); calls[window.NeedsAllRows] != nil || calls[window.NeedsNothing] != nil || !q.skewed(d, inRows, 4*q.cluster.fewRows) {
		return each(q.received(d, q.stride(d)), n), nil
	}
	pieces = q.cluster.piecesOf(d.schema, d.all())
	defer q.hold(pieces)()
	h, err := q.hotKeys(pieces, n.Partition, q.hotShare(d, d.all().size().Rows))
	if err != nil {
		return nil, err
	}
	if h.keys.Len == 0 {
		return each(q.received(d, q.stride(d)), n), nil
	}
	apart, others, err := q.setApart(h, pieces)
	if err != nil {
		return nil, err
	}
	defer q.hold(slices.Concat(append(apart, others)...))()
	for _, rows := range apart {
		shared, err := q.onePartition(n, rows)
		if err != nil {
			return nil, err
		}
		done = append(done, selecting(shared, n.WithInputs(pieces[0].node).Schema())...)
	}
	if d, err = q.byKeys(others, n.Partition, q.hashing(others...)); err != nil {
		return nil, err
	}
	return append(done, each(q.received(d, q.stride(d)), n)...), nil
}

// shares adds the calls' results, in any order, to consecutive pieces of one partition.
func (q *query) shares(calls window.Needs, order []plan.SortKey, pieces []piece) ([]piece, error) {
	schema := pieces[0].node.Schema()
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	if parts.size().Rows == 0 {
		parts = parts[:1]
	} else {
		parts = parts.slice(0, plan.End)
	}
	rows := q.cluster.piecesOf(schema, parts)
	defer q.hold(rows)()
	pieces = slices.Clone(rows)
	if spec := (plan.WindowSpec{Order: order, Calls: calls[window.NeedsContext]}); spec.Calls != nil {
		err = q.withContext(pieces, spec, parts)
	}
	if len(calls[window.NeedsCarry])+len(calls[window.NeedsPlace]) > 0 && err == nil {
		err = q.withCarry(pieces, order, calls, rows)
	}
	if calls[window.NeedsAggregate] != nil && err == nil {
		err = q.withAggregates(pieces, calls.Aggregates(schema), rows)
	}
	return pieces, err
}

// inRole returns the step that gives what calls do in another role, and the fields of that.
func inRole(input plan.Node, order []plan.SortKey, calls []window.Call, role window.Role) (plan.Node, *dtype.Schema) {
	calls, fields := window.InRole(calls, role), make([]dtype.Field, len(calls))
	for i := range calls {
		fields[i] = calls[i].Field()
	}
	return plan.NewWindow(input, plan.WindowSpec{Order: order, Calls: calls}), dtype.NewSchema(fields...)
}

// withContext runs calls on each part between the few rows of the others that its frames reach.
func (q *query) withContext(pieces []piece, spec plan.WindowSpec, parts partList) error {
	schema := pieces[0].node.Schema()
	marked, marks := inRole(pieces[0].node, spec.Order, spec.Calls, window.Context)
	wanted := fn.Column(marks.Fields[0])
	for _, mark := range marks.Fields[1:] {
		wanted, _ = fn.Apply(fn.Or, wanted, fn.Column(mark)) // both are booleans
	}
	filter := plan.NewFilter(marked, wanted)
	contexts, err := q.store(selecting(each(pieces, marked, filter), schema))
	for i := 0; err == nil && i < len(pieces); i++ {
		around, before := held(schema, slices.Concat(contexts[:i], parts[i:i+1], contexts[i+1:])...), contexts[:i].size().Rows
		pieces[i].node = plan.NewSlice(plan.NewWindow(around, spec), before, before+parts[i].Rows)
	}
	return err
}

// withCarry tells each piece where its rows stand, and passes the calls' state from one to the next.
func (q *query) withCarry(pieces []piece, order []plan.SortKey, calls window.Needs, rows []piece) error {
	rows, starts, err := q.counted(rows)
	if err != nil {
		return err
	}
	var carries []column.Column
	for i, p := range rows {
		placed, carrying := calls.Placed(starts[i], starts[len(rows)], carries), len(calls[window.NeedsCarry])
		if pieces[i].node = plan.NewWindow(pieces[i].node, plan.WindowSpec{Order: order, Calls: placed}); carrying == 0 || i == len(rows)-1 {
			continue
		}
		summarized, summaries := inRole(p.node, order, placed[:carrying], window.Summary)
		t, err := q.collect(selecting([]piece{{p.worker, plan.NewSlice(summarized, 0, 1)}}, summaries))
		if err != nil {
			return err
		}
		carries = t.Columns
	}
	return nil
}

// withAggregates sends the one row of the answers to every piece.
func (q *query) withAggregates(pieces []piece, aggregates []group.Aggregate, rows []piece) error {
	n := plan.NewAggregate(rows[0].node, nil, aggregates, plan.Whole, 0)
	answers, err := q.aggregate(n, rows)
	if err != nil {
		return err
	}
	parts, err := q.store(answers)
	copy(pieces, beside(pieces, held(n.Schema(), parts...)))
	return err
}
