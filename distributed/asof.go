package distributed

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
)

// joinSorted first checks the order of both as-of columns: each part's, after the last row before it.
func (q *query) joinSorted(n *plan.Join, left, right []piece) (_ []piece, err error) {
	sides, checks := [...][]piece{left, right}, []piece(nil)
	for i, name := range []string{n.AsOf.Left, n.AsOf.Right} {
		if sides[i], err = q.stored(sides[i]); err != nil {
			return nil, err
		}
		schema, parts, start := n.Inputs()[i].Schema(), inputsOf(sides[i]...), 0
		for at, p := range parts {
			inputs := []plan.Node{held(n.Inputs()[0].Schema()), held(n.Inputs()[1].Schema())}
			rows := []piece{{node: held(schema, parts.slice(start-1, start+p.Rows)...)}}
			inputs[i], start = selecting(rows, dtype.NewSchema(fieldsOf(schema, []string{name})...))[0].node, start+p.Rows
			check := plan.NewJoin(inputs[0], inputs[1], plan.JoinSpec{Kind: plan.AsOf, AsOf: n.AsOf})
			checks = append(checks, piece{sides[i][at].worker, plan.NewSlice(check, 0, 0)})
		}
	}
	letGo := q.hold(slices.Concat(sides[:]...))
	_, err = q.store(checks)
	if letGo(); err != nil {
		return nil, err
	}
	spec := n.JoinSpec
	spec.AsOf.Sorted = false
	return q.joinPieces(plan.NewJoin(n.Inputs()[0], n.Inputs()[1], spec, n.Conditions...), sides[0], sides[1])
}

// joinRanges is an as-of join without keys, whose right side is too large to send to all.
// Each worker takes one range of both sides, with the nearest right row on either side of it.
func (q *query) joinRanges(n *plan.Join, left []piece, parts partList) ([]piece, error) {
	schema, by := n.Inputs()[1].Schema(), ascending(n.AsOf.Right)
	parts = parts.slice(0, plan.End)
	bounds, _, err := q.bounds(schema, by, parts, keepTies)
	if err != nil {
		return nil, err
	}
	right, err := present(q.cluster.piecesOf(schema, parts), schema.Fields[schema.Index(n.AsOf.Right)])
	if err == nil {
		right, err = q.ranges(schema, right, by, bounds)
	}
	if err == nil {
		parts, err = q.store(each(right, plan.NewSort(right[0].node, by, plan.End)))
	}
	if err != nil {
		return nil, err
	}
	position := n.Schema().Unused("#left")
	left = withPositions(left, position)
	if left, err = q.ranges(left[0].node.Schema(), left, ascending(n.AsOf.Left), bounds); err != nil {
		return nil, err
	}
	start := 0
	for i, p := range parts {
		left[i].node = n.WithInputs(left[i].node, held(schema, parts.slice(start-1, start+p.Rows+1)...))
		start += p.Rows
	}
	return q.restore(left, n.Schema(), position)
}
