package distributed

import (
	"math/rand/v2"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/fn"
)

// broadcastBytes is the most that every worker is asked to hold of one side, when keys could deal it out instead.
const broadcastBytes = 256 << 20

// join sends a small side to the pieces of the other. Otherwise it deals both out by key.
func (q *query) join(n *plan.Join) ([]piece, error) {
	left, err := q.spread(n.Inputs()[0])
	if err != nil {
		return nil, err
	}
	right, err := q.spread(n.Inputs()[1])
	if err != nil {
		return nil, err
	}
	if n.AsOf.Sorted {
		return q.joinSorted(n, left, right)
	}
	if n.Kind == plan.Inner && n.Unordered && bytesOf(left) < bytesOf(right) {
		spec := n.JoinSpec
		spec.Keys, spec.IfLeftRepeats, spec.IfRightRepeats = n.Swapped(), n.IfRightRepeats, n.IfLeftRepeats
		pieces, err := q.joinPieces(plan.NewJoin(n.Inputs()[1], n.Inputs()[0], spec, n.Conditions...), right, left)
		return each(pieces, plan.NewProject(n, n.Schema().Names(), fn.ColumnsOf(n.Schema().Fields))), err
	}
	return q.joinPieces(n, left, right)
}

// joinSorted has one worker check the order of both as-of columns first, by a join of them alone.
func (q *query) joinSorted(n *plan.Join, left, right []piece) ([]piece, error) {
	sides, alone := [...][]piece{left, right}, make([]plan.Node, 2)
	for i, name := range []string{n.AsOf.Left, n.AsOf.Right} {
		input := n.Inputs()[i]
		parts, err := q.store(sides[i])
		if err != nil {
			return nil, err
		}
		sides[i] = piecesOf(input.Schema(), parts)
		q.shared[new(plan.Shared)] = sides[i] // which keeps them for the join itself
		on := plan.NewProject(input, []string{name}, []*fn.Term{fn.Column(input.Schema().Fields[input.Schema().Index(name)])})
		gathered, err := q.exchange(on.Schema(), each(sides[i], on), wire.Split{})
		if err != nil {
			return nil, err
		}
		alone[i] = gathered[0].node
	}
	check := plan.NewJoin(alone[0], alone[1], plan.JoinSpec{Kind: plan.AsOf, AsOf: n.AsOf})
	if _, err := q.store([]piece{{q.workers[0], plan.NewSlice(check, 0, 0)}}); err != nil {
		return nil, err
	}
	spec := n.JoinSpec
	spec.AsOf.Sorted = false
	return q.joinPieces(plan.NewJoin(n.Inputs()[0], n.Inputs()[1], spec, n.Conditions...), sides[0], sides[1])
}

// bytesOf returns the size of what pieces read, which is a guess of their own.
func bytesOf(pieces []piece) (size int) {
	for _, part := range inputsOf(pieces...) {
		size += part.Bytes
	}
	return size
}

func (q *query) joinPieces(n *plan.Join, left, right []piece) ([]piece, error) {
	parts, err := q.store(right)
	if err != nil {
		return nil, err
	}
	schema := n.Inputs()[1].Schema()
	right = piecesOf(schema, parts)
	needsAllLeft := n.Kind == plan.Full || n.IfLeftRepeats != ""
	if len(n.Keys) > 0 && len(q.workers) > 1 && (needsAllLeft || !q.paysToBroadcast(n, left, bytesOf(right))) {
		return q.shuffleJoin(n, left, right)
	}
	if needsAllLeft && len(left) > 1 {
		if left, err = q.exchange(n.Inputs()[0].Schema(), left, wire.Split{}); err != nil {
			return nil, err
		}
	}
	joined := make([]piece, len(left))
	for i, p := range left {
		joined[i] = piece{p.worker, n.WithInputs(p.node, held(schema, parts...))}
	}
	return joined, nil
}

func (q *query) paysToBroadcast(n *plan.Join, left []piece, size int) bool {
	shuffled := bytesOf(left) + size
	if !n.Unordered {
		shuffled *= 2 // the result moves again, to come back in order
	}
	return size <= broadcastBytes && size*max(len(left), len(q.workers)) <= shuffled
}

// shuffleJoin joins each key on one worker. A left row's matches come together and in order there, so its position
// restores the order. Only the right rows that a full join adds need their own.
func (q *query) shuffleJoin(n *plan.Join, left, right []piece) (_ []piece, err error) {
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
	leftKeys, rightKeys := n.KeyNames()
	seed := rand.Uint64()
	if left, err = q.byKeys(left, leftKeys, seed); err != nil {
		return nil, err
	}
	if right, err = q.byKeys(right, rightKeys, seed); err != nil {
		return nil, err
	}
	for i, p := range left {
		left[i].node = n.WithInputs(p.node, right[i].node)
	}
	if n.Unordered {
		return left, nil
	}
	return q.restore(left, n.Schema(), positions...)
}
