package distributed

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/mem"
)

// fewRows is the most that are not worth an exchange when one worker has them all.
const fewRows = 1 << 14

// spread returns the pieces, at least one, whose rows in order are those of n. It runs only what an exchange needs.
func (q *query) spread(n plan.Node) ([]piece, error) {
	if readByCaller(n) {
		return q.upload(n)
	}
	switch n := n.(type) {
	case *plan.Held:
		if d, ok := n.Ref.(*dataset); ok && d.cluster == q.cluster {
			return piecesOf(n.Schema(), d.parts), nil
		}
		return nil, errors.New("the rows are on another backend")
	case *plan.Shared:
		return q.once(n)
	case *plan.Union:
		return q.union(n)
	case *plan.Join:
		return q.join(n)
	}
	pieces, err := q.spread(n.Inputs()[0])
	if err != nil {
		return nil, err
	}
	if len(pieces) == 1 && (len(q.workers) == 1 || inputsOf(pieces...).Rows() <= fewRows) {
		return each(pieces, n), nil
	}
	switch n := n.(type) {
	case *plan.Project, *plan.Filter, *plan.Explode:
		return each(pieces, n), nil
	case *plan.RowNumber:
		return q.number(n, pieces)
	case *plan.Slice:
		return q.slice(n, pieces)
	case *plan.Aggregate:
		return q.aggregate(n, pieces)
	case *plan.Window:
		return q.window(n, pieces)
	case *plan.Sort:
		return q.sort(n, pieces)
	}
	return nil, fmt.Errorf("a cluster cannot run this step: %s", n)
}

// each puts the same step over every piece.
func each(pieces []piece, step plan.Node) []piece {
	out := make([]piece, len(pieces))
	for i, p := range pieces {
		out[i] = piece{p.worker, step.WithInputs(p.node)}
	}
	return out
}

func (q *query) once(n *plan.Shared) ([]piece, error) {
	if q.shared[n] == nil {
		pieces, err := q.spread(n.Input())
		if err != nil {
			return nil, err
		}
		parts, err := q.store(pieces)
		if err != nil {
			return nil, err
		}
		q.shared[n] = piecesOf(n.Schema(), parts)
	}
	return q.shared[n], nil
}

// counted returns the same pieces with where each starts, and then the total. It runs them if it must.
func (q *query) counted(pieces []piece) ([]piece, []int, error) {
	starts := make([]int, len(pieces)+1)
	for i, p := range pieces {
		rows, known := plan.Rows(p.node)
		if !known {
			parts, err := q.store(pieces)
			if err != nil {
				return nil, nil, err
			}
			return q.counted(piecesOf(p.node.Schema(), parts))
		}
		starts[i+1] = starts[i] + rows
	}
	return pieces, starts, nil
}

func (q *query) number(n *plan.RowNumber, pieces []piece) ([]piece, error) {
	pieces, starts, err := q.counted(pieces)
	numbered := make([]piece, len(pieces))
	for i, p := range pieces {
		numbered[i] = piece{p.worker, plan.NewRowNumber(p.node, n.Name, n.First+int64(starts[i]))}
	}
	return numbered, err
}

func (q *query) slice(n *plan.Slice, pieces []piece) ([]piece, error) {
	if _, known := plan.Rows(pieces[0].node); !known && n.FromStart() {
		pieces = each(pieces, plan.NewSlice(n.Input(), 0, n.Stop)) // no piece need go further
	}
	pieces, starts, err := q.counted(pieces)
	if err != nil {
		return nil, err
	}
	lo, hi := n.Bounds(starts[len(pieces)])
	var kept []piece
	for i, p := range pieces {
		if from, to := max(lo, starts[i]), min(hi, starts[i+1]); from < to {
			kept = append(kept, piece{p.worker, plan.NewSlice(p.node, from-starts[i], to-starts[i])})
		}
	}
	if kept == nil {
		kept = []piece{{q.workers[0], held(n.Schema())}}
	}
	return kept, nil
}

// aggregate reduces each piece to states where it is, and merges each key's states on the worker that its hash picks.
func (q *query) aggregate(n *plan.Aggregate, pieces []piece) ([]piece, error) {
	partials := make([]piece, len(pieces))
	for i, p := range pieces {
		partials[i] = piece{p.worker, plan.NewAggregate(p.node, n.Keys, n.Aggregates, plan.Partial, piecePosition(i))}
	}
	var split wire.Split
	if len(n.Keys) > 0 {
		split = wire.Split{Buckets: len(q.workers), Keys: mem.Iota(make([]int, len(n.Keys)), 0), Seed: rand.Uint64()}
	}
	states, err := q.exchange(partials[0].node.Schema(), partials, split)
	return each(states, plan.NewAggregate(partials[0].node, n.Keys, n.Aggregates, plan.Final, 0)), err
}
