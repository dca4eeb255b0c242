package distributed

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
)

// join sends a small side to the pieces of the other. Otherwise it deals both out by key.
func (q *query) join(n *plan.Join) ([]piece, error) {
	left, right, err := q.spreadSides(n)
	if err != nil {
		return nil, err
	}
	if n.AsOf.Sorted {
		return q.joinSorted(n, left, right)
	}
	if n.Kind != plan.Inner || !n.Unordered || sizeOf(left...).Bytes >= sizeOf(right...).Bytes {
		return q.joinPieces(n, left, right)
	}
	pieces, err := q.joinPieces(swapped(n), right, left)
	if err != nil {
		return nil, err
	}
	return selecting(pieces, n.Schema()), nil
}

// swapped returns the inner join of n's inputs the other way round.
func swapped(n *plan.Join) *plan.Join {
	spec := n.JoinSpec
	spec.Kind, spec.Keys, spec.IfLeftRepeats, spec.IfRightRepeats = plan.Inner, n.Swapped(), n.IfRightRepeats, n.IfLeftRepeats
	return plan.NewJoin(n.Inputs()[1], n.Inputs()[0], spec, n.Conditions...)
}

func (q *query) joinPieces(n *plan.Join, left, right []piece) (_ []piece, err error) {
	if right, err = q.stored(right); err != nil {
		return nil, err
	}
	needsAllLeft, parts := n.Kind == plan.Full || n.IfLeftRepeats != "", inputsOf(right...)
	switch size := parts.size(); {
	case len(n.Keys) > 0 && q.hashing(slices.Concat(left, right)...).Buckets > 1 && (needsAllLeft || !q.paysToBroadcast(n, left, size.Bytes)):
		return q.shuffleJoin(n, left, right)
	case n.Kind == plan.AsOf && size.Bytes > min(q.gatherBytes(), 1024*q.cluster.fewRows) && len(n.Keys) == 0:
		return q.joinRanges(n, left, parts)
	case len(n.Keys) == 0:
		err = q.mayGather("the right side of a join without equal keys", parts)
	}
	if needsAllLeft && err == nil {
		left, err = q.gathered("the left side of a full join without equal keys", left)
	}
	if err != nil {
		return nil, err
	}
	return q.broadcast(n, left, right[0].node.Schema(), parts)
}

func (q *query) paysToBroadcast(n *plan.Join, left []piece, size int) bool {
	shuffled := sizeOf(left...).Bytes + size
	if !n.Unordered {
		shuffled *= 2 // the result moves again, to come back in order
	}
	return size <= q.gatherBytes() && size*min(len(left), len(q.workers)) <= shuffled
}

// broadcast joins each left piece, where it is, with all the right rows. They cross to each worker once.
func (q *query) broadcast(n *plan.Join, left []piece, schema *dtype.Schema, right partList) (_ []piece, err error) {
	if len(left) > len(q.workers) && len(right) > 0 {
		if right, err = q.own(q.together(schema, right)); err == nil {
			err = q.copyOut(q.ctx, right[0].output, len(q.workers))
		}
	}
	joined := make([]piece, len(left))
	for i, p := range left {
		joined[i] = piece{p.worker, n.WithInputs(p.node, held(schema, right...))}
	}
	return joined, err
}

// shuffleJoin joins each key on one worker. A left row's matches come together and in order there, so its position
// restores the order. Only right rows that a full join adds, or that stay spread because their key is hot, need their own.
func (q *query) shuffleJoin(n *plan.Join, left, right []piece) ([]piece, error) {
	var positions []string
	number := func(pieces []piece, name string) []piece {
		for n.Schema().Index(name) >= 0 || n.Inputs()[1].Schema().Index(name) >= 0 {
			name += "#"
		}
		positions = append(positions, name)
		return withPositions(pieces, name)
	}
	if !n.Unordered {
		if left = number(left, "#left"); n.Kind == plan.Full {
			right = number(right, "#right")
		}
	}
	l, r, err := q.dealSides(n, left, right)
	if err != nil {
		return nil, err
	}
	var pieces []piece
	if hotLeft, hotRight := q.splittable(n, l, r); hotLeft || hotRight {
		left, right = q.cluster.piecesOf(l.schema, l.all()), q.cluster.piecesOf(r.schema, r.all())
		if hotRight && len(positions) == 1 && n.Kind.HasRight() {
			right = number(right, "#right")
		}
		s := sides{q, n.WithInputs(left[0].node, right[0].node).(*plan.Join), left, right, nil}
		if hotLeft {
			err = s.splitLeft(l)
		}
		if hotRight && err == nil {
			err = s.splitRight(r)
		}
		if pieces = s.joined; err == nil {
			l, r, err = q.dealSides(n, s.left, s.right)
		}
		if err != nil {
			return nil, err
		}
	}
	stride := q.stride(l, r)
	left, right = q.received(l, stride), q.received(r, stride)
	for i, p := range left {
		pieces = append(pieces, piece{p.worker, n.WithInputs(p.node, right[i].node)})
	}
	if n.Unordered {
		return pieces, nil
	}
	return q.restore(pieces, n.Schema(), positions...)
}

func (q *query) dealSides(n *plan.Join, left, right []piece) (l, r dealt, err error) {
	leftKeys, rightKeys := n.KeyNames()
	split := q.hashing(slices.Concat(left, right)...)
	if l, err = q.byKeys(left, leftKeys, split); err == nil {
		r, err = q.byKeys(right, rightKeys, split)
	}
	return l, r, err
}

// splittable reports on which sides there may be hot keys that the join allows to stay spread.
func (q *query) splittable(n *plan.Join, l, r dealt) (left, right bool) {
	// Whether a row that every worker is sent has found no match is known only if the keys alone decide it.
	byKeys := len(n.Conditions) == 0
	left = n.IfLeftRepeats == "" && (byKeys || n.Kind != plan.Full)
	right = n.IfRightRepeats == "" && n.Kind != plan.AsOf && (byKeys || n.Kind == plan.Inner)
	return left && q.skewed(l, inRows, 4*q.cluster.fewRows), right && q.skewed(r, inRows, 4*q.cluster.fewRows)
}

// sides are the rows of a join that have yet to be joined, and the result for the others.
type sides struct {
	*query
	n                   *plan.Join
	left, right, joined []piece
}

// splitLeft leaves the left rows of hot keys where they are, and sends each of those workers the right rows.
func (s *sides) splitLeft(d dealt) error {
	spec := s.n.JoinSpec
	if spec.Kind == plan.Full {
		spec.Kind = plan.Left
	}
	return s.split(d, &s.left, &s.right, plan.NewJoin(s.n.Inputs()[0], s.n.Inputs()[1], spec, s.n.Conditions...))
}

// splitRight is the mirror of splitLeft. A join that only asks whether there is a match needs each key once from each piece.
func (s *sides) splitRight(d dealt) error {
	_, keys := s.n.KeyNames()
	if !s.n.Kind.HasRight() {
		s.right = each(s.right, plan.NewAggregate(s.right[0].node, fieldsOf(d.schema, keys), nil, plan.Whole, 0))
		return nil
	}
	n := swapped(s.n)
	if s.n.Kind == plan.Full { // a missing key may be hot, and match nothing
		spec := n.JoinSpec
		spec.Kind = plan.Left
		n = plan.NewJoin(n.Inputs()[0], n.Inputs()[1], spec)
	}
	return s.split(d, &s.right, &s.left, n)
}

// split joins the rows of the keys that are hot in spread, by n, which has that side on its left.
func (s *sides) split(d dealt, spread, sent *[]piece, n *plan.Join) error {
	defer s.hold(slices.Concat(s.left, s.right))()
	keys, _ := n.KeyNames()
	h, err := s.hotKeys(*spread, keys, s.hotShare(d, d.all().size().Rows))
	if err != nil || h.keys.Len == 0 {
		return err
	}
	parts, err := s.store(h.sift(*sent, plan.Semi, n.Swapped()))
	if err != nil {
		return err
	}
	joined, err := s.broadcast(n, h.sift(*spread, plan.Semi, h.own()), (*sent)[0].node.Schema(), parts)
	if err == nil {
		joined, err = s.stored(selecting(joined, s.n.Schema()))
	}
	s.joined, *spread, *sent = append(s.joined, joined...), h.sift(*spread, plan.Anti, h.own()), h.sift(*sent, plan.Anti, n.Swapped())
	return err
}
