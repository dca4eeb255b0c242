package distributed

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
)

// spreadSides returns the pieces of a join's inputs. If the one that runs first proves small,
// its keys thin out the other below its own exchanges, as they do in the local engine.
func (q *query) spreadSides(n *plan.Join) (left, right []piece, err error) {
	const lopsided = 2
	var sizes plan.Estimator
	l, r := n.Inputs()[0], n.Inputs()[1]
	// A join that checks its inputs, or keeps the rows of both, must see them all.
	mayThin := len(n.Keys) > 0 && n.Kind != plan.Full && n.Kind != plan.AsOf && n.IfLeftRepeats == "" && n.IfRightRepeats == ""
	swaps := n.Kind == plan.Inner && n.Unordered
	switch {
	case mayThin && (swaps && sizes.Rows(l) < sizes.Rows(r) || lopsided*sizes.Rows(l) < sizes.Rows(r) && sizes.Rows(l) <= float64(q.mostKeys())):
		return q.thinning(&sizes, l, r, n.Swapped(), !swaps)
	case mayThin && (n.Kind == plan.Inner || n.Kind == plan.Semi):
		right, left, err = q.thinning(&sizes, r, l, n.Keys, false)
	default:
		if left, err = q.spread(l); err == nil {
			right, err = q.spread(r)
		}
	}
	return left, right, err
}

// mostKeys is how many rows' keys the caller fetches, and bytesPerKey how large they may be on average.
func (q *query) mostKeys() int { return 16 * q.cluster.fewRows }

const bytesPerKey = 16

// thinning runs first, and then spreads second without some rows that have no match there, or if all is set without any.
// The right of each key is a column of first.
func (q *query) thinning(sizes *plan.Estimator, first, second plan.Node, keys []plan.JoinKey, all bool) (done, thinned []piece, err error) {
	if done, err = q.spread(first); err != nil {
		return nil, nil, err
	}
	table, known := first.(*plan.Table)
	if _, held := second.(*plan.Held); !known && (all || !held) && leafRows(second) > 4*q.cluster.fewRows {
		if done, err = q.stored(done); err == nil {
			table, err = q.keysOf(done, keys)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if table != nil && table.Data.Len <= q.mostKeys() {
		second = sizes.Restrict(second, keys, table, all)
	}
	thinned, err = q.spread(second)
	return done, thinned, err
}

// keysOf returns the right columns of keys in some stored pieces, or nil if they are too large to fetch.
func (q *query) keysOf(pieces []piece, keys []plan.JoinKey) (*plan.Table, error) {
	if sizeOf(pieces...).Rows > q.mostKeys() {
		return nil, nil
	}
	defer q.hold(pieces)()
	_, names := plan.JoinSpec{Keys: keys}.KeyNames()
	columns, err := q.stored(selecting(pieces, dtype.NewSchema(fieldsOf(pieces[0].node.Schema(), names)...)))
	if err != nil {
		return nil, err
	}
	defer q.release(columns)
	if sizeOf(columns...).Bytes > bytesPerKey*q.mostKeys() {
		return nil, nil
	}
	t, err := q.collect(columns)
	if err != nil {
		return nil, err
	}
	return plan.NewTable(t), nil
}

// leafRows returns the rows of the largest table or file below n, or the likely rows of a shared step, which cannot be thinned.
func leafRows(n plan.Node) (most int) {
	if _, shared := n.(*plan.Shared); shared {
		return int(min(new(plan.Estimator).Rows(n), plan.End/2))
	}
	most, _ = plan.Rows(n)
	for _, input := range n.Inputs() {
		most = max(most, leafRows(input))
	}
	return most
}
