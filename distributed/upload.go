package distributed

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
)

// scannedRows is the most rows in a partition of a scan, which bounds what the caller holds at a time.
const scannedRows = 1 << 20

// readByCaller reports whether n is data on this machine, or only drops rows and columns of a scan, which beats sending them.
func readByCaller(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Table, *plan.Scan:
		return true
	case *plan.Filter:
		_, scans := n.Input().(*plan.Scan)
		return scans
	case *plan.Project:
		_, filtered := n.Input().(*plan.Filter)
		return filtered && readByCaller(n.Input()) && !slices.ContainsFunc(n.Terms, func(t *fn.Term) bool { return !t.IsColumn() })
	case *plan.Slice:
		_, sliced := n.Input().(*plan.Slice)
		return n.FromStart() && n.Stop <= scannedRows && !sliced && readByCaller(n.Input())
	}
	return false
}

// upload deals the rows of n to the workers in turn, as consecutive partitions.
func (q *query) upload(n plan.Node) ([]piece, error) {
	size := scannedRows
	if total, known := plan.Rows(n); known {
		count := len(q.workers)
		if _, scans := n.(*plan.Scan); scans {
			count *= max(par.Pieces(total, count*scannedRows), 1)
		}
		size = par.Pieces(total, count)
	}
	sending, ctx := errgroup.WithContext(q.ctx)
	sending.SetLimit(len(q.workers))
	var parts wire.Parts
	for t, err := range partitions(ctx, n, size) {
		var part wire.Part
		if err == nil {
			part, err = q.newPart(ctx, q.workers[len(parts)%len(q.workers)])
		}
		if err != nil {
			sending.Go(func() error { return err })
			break
		}
		part.Size = wire.SizeOf(t)
		parts = append(parts, part)
		sending.Go(func() error { return q.cluster.peers.put(ctx, part, t) })
	}
	if err := sending.Wait(); err != nil || parts == nil {
		return []piece{{q.workers[0], held(n.Schema())}}, err
	}
	return piecesOf(n.Schema(), parts), nil
}

// partitions runs n here and yields its rows in tables of one size, but for the last.
func partitions(ctx context.Context, n plan.Node, size int) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) {
		var pending []*column.Table
		rows := 0
		for t, err := range (local.Backend{}).Stream(ctx, n) {
			if err != nil {
				yield(nil, err)
				return
			}
			for lo := 0; lo < t.Len; {
				hi := min(t.Len, lo+size-rows)
				if pending, rows, lo = append(pending, t.Slice(lo, hi)), rows+hi-lo, hi; rows == size {
					if !yield(vec.Concat(ctx, n.Schema(), pending)) {
						return
					}
					pending, rows = nil, 0
				}
			}
		}
		if rows > 0 {
			yield(vec.Concat(ctx, n.Schema(), pending))
		}
	}
}
