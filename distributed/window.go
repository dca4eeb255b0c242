package distributed

import (
	"math/rand/v2"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
)

func (q *query) window(n *plan.Window, pieces []piece) ([]piece, error) {
	if len(n.Partition) == 0 {
		all, err := q.exchange(n.Input().Schema(), pieces, wire.Split{})
		return each(all, n), err
	}
	position := n.Schema().Unused("#position")
	pieces, err := q.byKeys(withPositions(pieces, position), n.Partition, rand.Uint64())
	if err != nil {
		return nil, err
	}
	return q.restore(each(pieces, n), n.Schema(), position)
}
