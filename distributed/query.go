package distributed

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
)

// Compute runs the plans and leaves their rows on the workers.
func (c *Cluster) Compute(ctx context.Context, plans ...plan.Node) ([]plan.Node, error) {
	q, err := c.newQuery(ctx)
	if err != nil {
		return nil, err
	}
	defer q.end(plans)
	results := plan.Optimize(plans...)
	for i, p := range results {
		pieces, err := q.spread(p)
		if err != nil {
			return nil, err
		}
		if _, held := p.(*plan.Held); !held {
			if results[i], err = q.keep(p.Schema(), pieces); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// Stream runs a plan on the workers and fetches its partitions one at a time.
func (c *Cluster) Stream(ctx context.Context, p plan.Node) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) {
		if err := c.stream(ctx, p, func(t *column.Table) bool { return yield(t, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (c *Cluster) stream(ctx context.Context, p plan.Node, yield func(*column.Table) bool) error {
	q, err := c.newQuery(ctx)
	if err != nil {
		return err
	}
	defer q.end([]plan.Node{p})
	pieces, err := q.spread(plan.Optimize(p)[0])
	if err != nil {
		return err
	}
	parts, err := q.store(pieces)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if part.Rows > 0 {
			if t, err := c.peers.get(ctx, part); err != nil || !yield(t) {
				return err
			}
		}
	}
	return nil
}

// query is one call's work on the cluster, with its workers fixed.
type query struct {
	ctx     context.Context
	cluster *Cluster
	workers []string
	shared  map[*plan.Shared][]piece

	mu        sync.Mutex
	temporary map[wire.Key]string // the worker of each output to drop at the end
}

// piece is one partition of a plan's rows: work for one worker, whose leaves are parts.
type piece struct {
	worker string
	node   plan.Node
}

// newQuery leaves out the members that cannot be reached, since gossip takes some seconds to notice a loss.
func (c *Cluster) newQuery(ctx context.Context) (*query, error) {
	members, err := c.Workers(ctx)
	if err != nil {
		return nil, err
	}
	sessions := make([]*session, len(members))
	for i, worker := range members {
		sessions[i] = c.session(worker)
	}
	q := &query{ctx: ctx, cluster: c, shared: map[*plan.Shared][]piece{}, temporary: map[wire.Key]string{}}
	for i, s := range sessions {
		if err = s.wait(ctx); err == nil {
			q.workers = append(q.workers, members[i])
		} else if !errors.Is(err, ErrUnreachable) {
			return nil, err
		}
	}
	if q.workers == nil {
		return nil, err
	}
	return q, nil
}

// end drops what the query made and did not keep. Until then, the datasets that its plans read must live.
func (q *query) end(plans []plan.Node) {
	var parts wire.Parts
	for key, worker := range q.temporary {
		parts = append(parts, wire.Part{Worker: worker, Key: key})
	}
	q.cluster.drop(parts)
	runtime.KeepAlive(plans)
}

// release drops the temporary parts that a finished stage has read, but for those that are still wanted.
func (q *query) release(stage []piece, wanted wire.Parts) {
	for _, pieces := range q.shared {
		wanted = slices.Concat(wanted, inputsOf(pieces...))
	}
	spent := slices.DeleteFunc(inputsOf(stage...), func(part wire.Part) bool {
		return q.temporary[part.Key] == "" || slices.ContainsFunc(wanted, func(other wire.Part) bool { return other.Key == part.Key })
	})
	for _, part := range spent {
		delete(q.temporary, part.Key)
	}
	q.cluster.drop(spent)
}

// inputsOf returns the parts that pieces read.
func inputsOf(pieces ...piece) (parts wire.Parts) {
	for _, p := range pieces {
		if h, ok := p.node.(*plan.Held); ok {
			parts = append(parts, h.Ref.(wire.Parts)...)
		}
		for _, input := range p.node.Inputs() {
			parts = append(parts, inputsOf(piece{node: input})...)
		}
	}
	return parts
}

// newPart returns an unused place on a worker.
func (q *query) newPart(ctx context.Context, worker string) (wire.Part, error) {
	s := q.cluster.session(worker)
	if err := s.wait(ctx); err != nil {
		return wire.Part{}, err
	}
	key := wire.Key{Session: s.id, ID: q.cluster.lastID.Add(1)}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.temporary[key] = worker
	return wire.Part{Worker: worker, Key: key}, nil
}

// held returns the leaf for the rows of parts.
func held(schema *dtype.Schema, parts ...wire.Part) *plan.Held {
	return plan.NewHeld(schema, wire.Parts(parts).Rows(), wire.Parts(parts))
}

// piecesOf returns a piece for each part, where it is.
func piecesOf(schema *dtype.Schema, parts wire.Parts) []piece {
	pieces := make([]piece, len(parts))
	for i, part := range parts {
		pieces[i] = piece{part.Worker, held(schema, part)}
	}
	return pieces
}

// all calls do for 0 to n-1, a few for each worker at a time, and stops at the first error.
func (q *query) all(n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(q.ctx)
	group.SetLimit(2 * len(q.workers))
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// run has a piece's worker compute it, and returns its buckets.
func (q *query) run(ctx context.Context, p piece, split wire.Split) (wire.Parts, error) {
	flat, err := wire.Flatten(p.node)
	if err != nil {
		return nil, err
	}
	part, err := q.newPart(ctx, p.worker)
	if err != nil {
		return nil, err
	}
	sizes, err := call[[]wire.Size](ctx, q.cluster.peers, p.worker, wire.Run, wire.Task{Plan: flat, Output: part.Key, Split: split})
	buckets := make(wire.Parts, len(sizes))
	for i := range buckets {
		part.Bucket, part.Size = i, sizes[i]
		buckets[i] = part
	}
	return buckets, err
}

// store returns a part with the rows of each piece. It runs those that are more than a part already.
func (q *query) store(pieces []piece) (wire.Parts, error) {
	return q.storeUnless(pieces, func(wire.Part) bool { return true })
}

func (q *query) storeUnless(pieces []piece, reusable func(wire.Part) bool) (wire.Parts, error) {
	parts := make(wire.Parts, len(pieces))
	err := q.all(len(pieces), func(ctx context.Context, i int) error {
		if h, ok := pieces[i].node.(*plan.Held); ok {
			if stored := h.Ref.(wire.Parts); len(stored) == 1 && reusable(stored[0]) {
				parts[i] = stored[0]
				return nil
			}
		}
		buckets, err := q.run(ctx, pieces[i], wire.Split{})
		if err == nil {
			parts[i] = buckets[0]
		}
		return err
	})
	q.release(pieces, parts)
	return parts, err
}

// keep returns the leaf for a dataset that outlives the query and owns its parts alone.
func (q *query) keep(schema *dtype.Schema, pieces []piece) (plan.Node, error) {
	parts, err := q.storeUnless(pieces, func(part wire.Part) bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		return q.temporary[part.Key] != "" && len(q.shared) == 0
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		delete(q.temporary, part.Key)
	}
	return plan.NewHeld(schema, parts.Rows(), q.cluster.newDataset(parts)), nil
}

// exchange deals the pieces' rows into buckets, and returns a piece for each bucket, on a worker of its own.
// A bucket's rows keep their order. They pass straight between workers.
func (q *query) exchange(schema *dtype.Schema, pieces []piece, split wire.Split) ([]piece, error) {
	outputs := make([]wire.Parts, len(pieces))
	err := q.all(len(pieces), func(ctx context.Context, i int) (err error) {
		outputs[i], err = q.run(ctx, pieces[i], split)
		return err
	})
	if err != nil {
		return nil, err
	}
	q.release(pieces, nil)
	gathered := make([]piece, max(split.Buckets, 1))
	for bucket := range gathered {
		var parts wire.Parts
		for _, output := range outputs {
			if output[bucket].Rows > 0 {
				parts = append(parts, output[bucket])
			}
		}
		gathered[bucket] = piece{q.workers[bucket], held(schema, parts...)}
	}
	return gathered, nil
}
