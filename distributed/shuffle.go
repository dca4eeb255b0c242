package distributed

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// byKeys returns a piece for each worker, with all rows of the keys that its number stands for under seed.
func (q *query) byKeys(pieces []piece, keys []string, seed uint64) ([]piece, error) {
	schema := pieces[0].node.Schema()
	split := wire.Split{Buckets: len(q.workers), Seed: seed}
	for _, key := range keys {
		split.Keys = append(split.Keys, schema.Index(key))
	}
	return q.exchange(schema, pieces, split)
}

// piecePosition is where the positions of piece i start. They only have to rise, so pieces need not be counted.
func piecePosition(i int) int64 { return int64(i) << 32 }

// withPositions adds a last column by which restore puts the rows back in order.
func withPositions(pieces []piece, name string) []piece {
	out := make([]piece, len(pieces))
	for i, p := range pieces {
		out[i] = piece{p.worker, plan.NewRowNumber(p.node, name, piecePosition(i))}
	}
	return out
}

// restore sorts the rows by some columns of positions, and leaves only the columns of schema.
func (q *query) restore(pieces []piece, schema *dtype.Schema, positions ...string) ([]piece, error) {
	keys := make([]plan.SortKey, len(positions))
	for i, name := range positions {
		keys[i].Column = name
	}
	sort := plan.NewSort(pieces[0].node, keys, plan.End)
	pieces, err := q.sort(sort, pieces)
	return each(pieces, plan.NewProject(sort, schema.Names(), fn.ColumnsOf(schema.Fields))), err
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
