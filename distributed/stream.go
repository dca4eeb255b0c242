package distributed

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// fetchBytes is about the most that a caller fetches at a time.
const fetchBytes = 32 << 20

// Stream runs a plan on the workers and yields its rows. Workers run only a few partitions ahead of the reader.
func (c *Cluster) Stream(ctx context.Context, p plan.Node) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) {
		err := c.do(ctx, []plan.Node{p}, func(q *query, plans []plan.Node) error {
			pieces, err := q.spread(q.optimized(plans)[0])
			if err != nil {
				return err
			}
			return q.stream(pieces, func(t *column.Table) bool { return t.Len == 0 || yield(t, nil) })
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

func (q *query) allSure(pieces []piece) bool {
	return !slices.ContainsFunc(pieces, func(p piece) bool { return !q.cluster.sure(p.node) })
}

// assured returns pieces whose rows stay the same if a worker is lost, as they must once some have been delivered.
func (q *query) assured(pieces []piece) ([]piece, error) {
	if q.allSure(pieces) {
		return pieces, nil
	}
	parts, err := q.own(pieces)
	if err == nil {
		err = q.double(parts)
	}
	return q.cluster.piecesOf(pieces[0].node.Schema(), parts), err
}

func (q *query) stream(pieces []piece, yield func(*column.Table) bool) (err error) {
	if !q.allSure(pieces) {
		if pieces, err = q.stored(pieces); err != nil {
			return err
		}
		if inputsOf(pieces...).size().Bytes <= 2*fetchBytes { // which is cheaper to fetch than to copy
			t, err := q.collect(pieces)
			if err == nil {
				yield(t)
			}
			return err
		}
		if pieces, err = q.assured(pieces); err != nil {
			return err
		}
	}
	type ready struct {
		part
		err error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(q.ctx)
	defer cancel()
	var ahead []chan ready
	for i := range pieces {
		for _, p := range pieces[len(ahead):min(i+q.atOnce(), len(pieces))] {
			done := make(chan ready, 1)
			ahead = append(ahead, done)
			running.Go(func() {
				part, err := q.partFor(ctx, p, always)
				done <- ready{part, err}
			})
		}
		r := <-ahead[i]
		if r.err != nil {
			return r.err
		}
		step := par.Pieces(r.Rows, r.Bytes/fetchBytes+1)
		for lo := 0; lo < r.Rows; lo += step {
			t, err := q.fetch(ctx, partList{r.part}.slice(lo, lo+step)[0], 0, nil)
			if err != nil {
				return err
			}
			t.Schema = pieces[i].node.Schema()
			if q.delivering = true; !yield(t) {
				return nil
			}
		}
		if _, bare := barePart(pieces[i]); !bare {
			q.release([]piece{{node: held(r.schema, r.part)}})
		}
	}
	return nil
}

// fetch returns the rows of a part or, if sample is positive, so many of them with only some columns.
func (q *query) fetch(ctx context.Context, p part, sample int, columns []int) (t *column.Table, _ error) {
	err := q.persist(ctx, func(int) error {
		ticket, err := q.locate(ctx, p, nil)
		if err != nil {
			return err
		}
		ticket.Sample, ticket.Columns = sample, columns
		return q.cluster.peers.get(ctx, ticket, func(stream flight.DataStreamReader) (err error) {
			_, t, err = wire.Receive(ctx, stream)
			return err
		})
	})
	return t, err
}

// collect returns the rows of pieces, which are few.
func (q *query) collect(pieces []piece) (*column.Table, error) {
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	parts = parts.slice(0, plan.End)
	tables := make([]*column.Table, len(parts))
	err = q.all(len(parts), func(ctx context.Context, i int) (err error) {
		if tables[i], err = q.fetch(ctx, parts[i], 0, nil); err == nil {
			tables[i].Schema = pieces[0].node.Schema()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(q.ctx, pieces[0].node.Schema(), tables)
}
