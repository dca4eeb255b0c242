package distributed

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// aggregate reduces each piece to states where it is, and merges each key's states on the worker that its hash picks.
// That splits a hot key by itself, unless its state grows with its rows: such a group is then shared among all workers.
func (q *query) aggregate(n *plan.Aggregate, pieces []piece) ([]piece, error) {
	size := sizeOf(pieces...)
	if !slices.ContainsFunc(n.Aggregates, byValues) || size.Rows <= q.cluster.fewRows {
		states, err := q.partial(n, pieces)
		if err != nil {
			return nil, err
		}
		return q.final(n, states)
	}
	if len(n.Keys) == 0 {
		return q.oneGroup(n.Aggregates, pieces)
	}
	defer q.hold(pieces)()
	states, err := q.partial(n, pieces)
	if err != nil {
		return nil, err
	}
	if !q.skewed(states, func(s wire.Size) int { return s.Bytes }, min(q.taskBytes(), 256*q.cluster.fewRows)) {
		return q.final(n, states)
	}
	h, err := q.hotKeys(pieces, dtype.NewSchema(n.Keys...).Names(), q.hotShare(states, size.Rows))
	if err != nil {
		return nil, err
	} else if h.keys.Len == 0 {
		return q.final(n, states)
	}
	q.release(q.received(states, states.count()))
	return q.aroundHot(n, pieces, h)
}

// aroundHot answers each hot group by itself. The plain aggregates still see all rows together, since positions are compared across groups.
func (q *query) aroundHot(n *plan.Aggregate, pieces []piece, h hot) (groups []piece, _ error) {
	large := slices.DeleteFunc(slices.Clone(n.Aggregates), func(a group.Aggregate) bool { return !byValues(a) })
	schema := group.NewSpec(n.Keys, large).Result
	apart, others, err := q.setApart(h, pieces)
	if err != nil {
		return nil, err
	}
	defer q.hold(slices.Concat(append(apart, others)...))()
	for i, rows := range apart {
		answers, err := q.oneGroup(large, rows)
		if err != nil {
			return nil, err
		}
		groups = append(groups, selecting(beside(answers, plan.NewTable(h.keys.Slice(i, i+1))), schema)...)
	}
	others, err = q.reduced(others, n.Keys, large...)
	if groups = append(groups, others...); err != nil || len(large) == len(n.Aggregates) {
		return groups, err
	}
	plain, err := q.reduced(pieces, n.Keys, slices.DeleteFunc(slices.Clone(n.Aggregates), byValues)...)
	if err != nil {
		return nil, err
	}
	names, spec := schema.Names(), plan.JoinSpec{Kind: plan.Inner, Unordered: true}
	for i, key := range n.Keys {
		names[i] = n.Schema().Unused(fmt.Sprint("#hot", i))
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: key.Name, Right: names[i], MissingMatches: true})
	}
	groups = each(groups, plan.NewProject(groups[0].node, names, fn.ColumnsOf(schema.Fields)))
	if groups, err = q.joinPieces(plan.NewJoin(plain[0].node, groups[0].node, spec), plain, groups); err != nil {
		return nil, err
	}
	return selecting(groups, n.Schema()), nil
}

// sortedGroups returns the aggregation that n puts in order of all its keys, if the size of its states does not depend on the rows.
func sortedGroups(n *plan.Sort) *plan.Aggregate {
	groups, ok := n.Input().(*plan.Aggregate)
	if !ok || n.Limit != plan.End || len(n.Keys) != len(groups.Keys) {
		return nil
	}
	unsorted := func(key dtype.Field) bool {
		return !slices.ContainsFunc(n.Keys, func(by plan.SortKey) bool { return by.Column == key.Name })
	}
	grows := func(state dtype.Field) bool { return state.Type.IsText() || state.Type.IsNested() }
	if slices.ContainsFunc(groups.Keys, unsorted) || slices.ContainsFunc(groups.Spec.Partial().Fields[len(groups.Keys):], grows) {
		return nil
	}
	return groups
}

// aggregateInOrder merges the states by ranges of keys instead of by hash, so that one exchange serves the sort too.
func (q *query) aggregateInOrder(order *plan.Sort, n *plan.Aggregate) ([]piece, error) {
	pieces, err := q.spread(n.Input())
	if err != nil || q.stayAlone(pieces) {
		return each(pieces, n, order), err
	}
	if pieces, err = q.byRanges(n.Spec.Partial(), order.Keys, statesOf(n, pieces), keepTies); err != nil {
		return nil, err
	}
	return each(merging(n, pieces), order), nil
}

func statesOf(n *plan.Aggregate, pieces []piece) []piece {
	states := make([]piece, len(pieces))
	for i, p := range pieces {
		states[i] = piece{p.worker, plan.NewAggregate(p.node, n.Keys, n.Aggregates, plan.Partial, piecePosition(i))}
	}
	return states
}

func merging(n *plan.Aggregate, states []piece) []piece {
	return each(states, plan.NewAggregate(states[0].node, n.Keys, n.Aggregates, plan.Final, 0))
}

func (q *query) partial(n *plan.Aggregate, pieces []piece) (dealt, error) {
	partials := statesOf(n, pieces)
	if len(n.Keys) == 0 {
		return q.deal(partials[0].node.Schema(), partials, wire.Split{})
	}
	return q.byKeys(partials, dtype.NewSchema(n.Keys...).Names(), q.hashing(pieces...))
}

func (q *query) final(n *plan.Aggregate, states dealt) (_ []piece, err error) {
	if len(n.Keys) == 0 {
		err = q.mayGather(n.String(), states.all())
	}
	return merging(n, q.received(states, q.stride(states))), err
}

// beside gives every row the columns of one more.
func beside(pieces []piece, row plan.Node) []piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		pieces[i].node = plan.NewJoin(pieces[i].node, row, plan.JoinSpec{Kind: plan.Inner})
	}
	return pieces
}

// byValues reports whether an aggregate's state grows with its group, though workers can share the group by its values.
func byValues(a group.Aggregate) bool {
	return slices.Contains([]*agg.Func{agg.Quantile, agg.Median, agg.NUnique, agg.Mode, agg.Top}, a.Func)
}

// reduced is a plain aggregation, without regard to the size of its states.
func (q *query) reduced(pieces []piece, keys []dtype.Field, aggregates ...group.Aggregate) ([]piece, error) {
	n := plan.NewAggregate(pieces[0].node, keys, aggregates, plan.Whole, 0)
	if len(pieces) == 1 {
		return each(pieces, n), nil
	}
	states, err := q.partial(n, pieces)
	if err != nil {
		return nil, err
	}
	return q.final(n, states)
}
