package distributed

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
)

// spread returns the pieces, at least one, whose rows in order are those of n. It runs only what an exchange needs.
func (q *query) spread(n plan.Node) ([]piece, error) {
	switch n := n.(type) {
	case *plan.Table:
		return q.spreadTable(n), nil
	case *plan.Scan:
		return q.spreadScan(n), nil
	case *plan.Held:
		parts, err := once(q, n.Ref, func() (partList, error) { return q.partsOf(n.Ref.(*dataset)) })
		return q.cluster.piecesOf(n.Schema(), parts), err
	case *plan.Shared:
		parts, err := once(q, n, func() (partList, error) {
			pieces, err := q.spread(n.Input())
			if err != nil {
				return nil, err
			}
			return q.store(pieces)
		})
		return q.cluster.piecesOf(n.Schema(), parts), err
	case *plan.Union:
		return q.union(n)
	case *plan.Join:
		return q.join(n)
	case *plan.Sort:
		if groups := sortedGroups(n); groups != nil {
			return q.aggregateInOrder(n, groups)
		}
	}
	pieces, err := q.spread(n.Inputs()[0])
	if err != nil {
		return nil, err
	}
	if n, ok := n.(*plan.Repartition); ok {
		return q.repartition(n, pieces)
	}
	if q.stayAlone(pieces) {
		return each(pieces, n), nil
	}
	switch n := n.(type) {
	case *plan.Project, *plan.Filter, *plan.Explode, *plan.Batches:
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
		return q.sort(n, pieces, splitTies)
	}
	return nil, fmt.Errorf("a cluster cannot run this step: %s", n)
}

// stayAlone reports whether the rows are in one piece, and would gain nothing from an exchange.
func (q *query) stayAlone(pieces []piece) bool {
	size := sizeOf(pieces...)
	return len(pieces) == 1 && (size.Rows <= q.cluster.fewRows || len(q.workers) == 1 && size.Bytes <= q.taskBytes())
}

// once gives every step that reads something the same parts, and holds them to the end.
func once(q *query, of fmt.Stringer, find func() (partList, error)) (partList, error) {
	if parts, found := q.found[of]; found {
		return parts, nil
	}
	parts, err := find()
	if err == nil {
		q.found[of] = parts
		q.hold([]piece{{node: held(nil, parts...)}})
	}
	return parts, err
}

func (q *query) union(n *plan.Union) (all []piece, _ error) {
	for _, input := range n.Inputs() {
		pieces, err := q.spread(input)
		if err != nil {
			return nil, err
		}
		all = append(all, pieces...)
	}
	return all, nil
}

func (q *query) number(n *plan.RowNumber, pieces []piece) ([]piece, error) {
	pieces, starts, err := q.counted(pieces)
	numbered := make([]piece, len(pieces))
	for i, p := range pieces {
		numbered[i] = piece{p.worker, plan.NewRowNumber(p.node, n.Name, n.First+int64(starts[i]))}
	}
	return numbered, err
}

func (q *query) slice(n *plan.Slice, pieces []piece) (_ []piece, err error) {
	if _, known := plan.Rows(pieces[0].node); !known && n.FromStart() && n.Stop != plan.End {
		if pieces, err = q.leading(pieces, n.Stop); err != nil {
			return nil, err
		}
	}
	pieces, starts, err := q.counted(pieces)
	if err != nil {
		return nil, err
	}
	lo, hi := n.Bounds(starts[len(pieces)])
	var kept []piece
	for i, p := range pieces {
		from, to := max(lo-starts[i], 0), min(hi, starts[i+1])-starts[i]
		if h, stored := p.node.(*plan.Held); stored && from < to {
			kept = append(kept, piece{p.worker, held(h.Schema(), h.Ref.(partList).slice(from, to)...)})
		} else if from < to {
			kept = append(kept, piece{p.worker, plan.NewSlice(p.node, from, to)})
		}
	}
	if kept == nil {
		kept = []piece{{node: held(n.Schema())}}
	}
	return kept, nil
}

// leading runs a few pieces at a time, until they have given so many rows.
func (q *query) leading(pieces []piece, rows int) (done []piece, _ error) {
	defer q.release(pieces)
	defer q.hold(pieces)()
	for wave := range slices.Chunk(pieces, len(q.workers)) {
		wave, err := q.stored(each(wave, plan.NewSlice(wave[0].node, 0, rows)))
		if err != nil {
			return nil, err
		}
		if done, rows = append(done, wave...), rows-sizeOf(wave...).Rows; rows <= 0 {
			break
		}
	}
	return done, nil
}

func (q *query) repartition(n *plan.Repartition, pieces []piece) ([]piece, error) {
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	// Storing them now puts them on their workers, and counts them as one partition each from here on.
	parts, err = q.storeUnless(q.evenly(n.Schema(), parts, n.Count), func(part) bool { return false })
	return q.cluster.piecesOf(n.Schema(), parts), err
}

// evenly cuts the rows of parts into so many pieces, or one for each row if that is fewer, for the workers in turn.
func (q *query) evenly(schema *dtype.Schema, parts partList, count int) []piece {
	rows := parts.size().Rows
	pieces := make([]piece, min(count, max(rows, 1)))
	for i := range pieces {
		pieces[i] = piece{q.worker(i), held(schema, parts.slice(i*rows/len(pieces), (i+1)*rows/len(pieces))...)}
	}
	return pieces
}

func (q *query) spreadTable(n *plan.Table) (pieces []piece) {
	t := n.Data
	step := max(par.Pieces(t.Len, q.buckets(sizeOf(piece{node: n}).Bytes)), 1)
	for lo := 0; lo < t.Len || lo == 0; lo += step {
		pieces = append(pieces, piece{q.worker(len(pieces)), plan.NewTable(t.Slice(lo, min(lo+step, t.Len)))})
	}
	return pieces
}
