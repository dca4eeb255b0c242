package distributed

import (
	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
)

// scannedRows is the most rows in a partition of a scan, which bounds what the caller holds at a time.
const scannedRows = 1 << 21

// upload deals the rows of a table or a scan on this machine to the workers, in equal consecutive partitions.
func (q *query) upload(leaf plan.Node) ([]piece, error) {
	total, _ := plan.Rows(leaf)
	if total == 0 {
		return []piece{{q.workers[0], held(leaf.Schema())}}, nil
	}
	count := len(q.workers)
	if _, scans := leaf.(*plan.Scan); scans {
		count *= par.Pieces(total, count*scannedRows)
	}
	size := par.Pieces(total, count)
	parts := make(wire.Parts, par.Pieces(total, size))
	sending, ctx := errgroup.WithContext(q.ctx)
	sending.SetLimit(len(q.workers))
	var pending []*column.Table
	read := 0
	for t, err := range (local.Backend{}).Stream(ctx, leaf) {
		if err != nil {
			sending.Go(func() error { return err })
			break
		}
		for lo := 0; lo < t.Len; {
			i, hi := read/size, min(t.Len, lo+size-read%size)
			pending, read, lo = append(pending, t.Slice(lo, hi)), read+hi-lo, hi
			if read%size != 0 && read < total {
				break
			}
			tables := pending
			pending = nil
			sending.Go(func() error {
				whole, err := vec.Concat(ctx, leaf.Schema(), tables)
				if err == nil {
					parts[i], err = q.newPart(ctx, q.workers[i%len(q.workers)])
				}
				if err != nil {
					return err
				}
				parts[i].Rows = whole.Len
				return q.cluster.peers.put(ctx, parts[i], whole)
			})
		}
	}
	err := sending.Wait()
	return piecesOf(leaf.Schema(), parts), err
}
