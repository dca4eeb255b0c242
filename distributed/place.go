package distributed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/window"
)

// task is work for any worker. The leaves of its plan are parts, scans and tables of the caller's.
type task struct {
	node  plan.Node
	split wire.Split
	// write, if set, makes the rows the draft of a file, which only writers can do.
	write   *wire.Write
	writers *writers
}

const (
	// mostTries bounds how often one task is placed, and how often one query starts.
	mostTries = 10
	// mostDeaths keeps a task that ends the process from ending every worker.
	mostDeaths = 3
)

// available returns the workers that can take the query's work now: those that drain only if there is no other.
func (q *query) available(ctx context.Context) (links []*link, _ error) {
	var fault error
	err := q.cluster.await(ctx, q.cluster.peers.patience, func() bool {
		var draining []*link
		hope := false
		for _, l := range q.cluster.members() {
			switch s, refusal := l.state.Load(), q.refusal(l); {
			case !s.up || refusal != nil:
				fault, hope = cmp.Or(refusal, fault, s.fault), hope || refusal == nil && !s.dead(s.Session)
			case s.Draining:
				draining = append(draining, l)
			default:
				links = append(links, l)
			}
		}
		if links == nil {
			links = draining
		}
		return links != nil || !hope
	})
	if links == nil && (err == nil || errors.Is(err, errImpatient)) {
		err = final{cmp.Or(fault, ErrUnreachable)}
	}
	return links, err
}

// final is a fault that has been waited out.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

// persist calls do until it succeeds, or fails for another cause than a lost worker or connection.
func (q *query) persist(ctx context.Context, do func(try int) error) error {
	for try := 0; ; try++ {
		err := do(try)
		if !passing(err) || errors.As(err, new(final)) {
			return err
		} else if try == mostTries {
			return final{fmt.Errorf("giving up after %d tries: %w", mostTries, err)}
		}
		// The links need a moment to see what the call has seen.
		if err := sleep(ctx, min(5*time.Millisecond<<try, time.Second)); err != nil {
			return err
		}
	}
}

// execute runs a task: on the preferred worker if that can be, and else on the one with least to do.
func (q *query) execute(ctx context.Context, t *task, preferred *link) (h home, sizes []wire.Size, _ error) {
	var failed []home
	err := q.persist(ctx, func(try int) error {
		links, err := q.available(ctx)
		if err == nil && t.write != nil {
			links, err = t.writers.among(ctx, q.cluster, links)
		}
		if err != nil {
			return err
		}
		if dead := slices.DeleteFunc(slices.Clone(failed), func(h home) bool { return !h.dead() }); len(dead) >= mostDeaths {
			return final{fmt.Errorf("%w %s: %d workers have died while they ran one task; see their logs", ErrUnreachable, dead[0].address, len(dead))}
		}
		l := preferred
		q.cluster.mu.Lock()
		if try > 1 { // the fault may lie between two workers
			l = links[rand.N(len(links))]
		} else if !slices.Contains(links, l) {
			l = slices.MinFunc(links, func(a, b *link) int { return int(a.busy.Load() - b.busy.Load()) })
		}
		l.busy.Add(1)
		q.cluster.mu.Unlock()
		defer l.busy.Add(-1)
		if h, sizes, err = q.try(ctx, t, l); err != nil && !slices.ContainsFunc(failed, func(old home) bool { return old.key.Session == h.key.Session }) {
			failed = append(failed, h)
		}
		return err
	})
	return h, sizes, err
}

func (c *Cluster) newHome(l *link) home {
	return home{l, wire.Key{Session: l.state.Load().Session, ID: c.lastID.Add(1)}}
}

// try gives a task to one worker. Each try has a key of its own, so that only the one that we hear of counts.
func (q *query) try(ctx context.Context, t *task, l *link) (h home, sizes []wire.Size, err error) {
	c := q.cluster
	var uploaded []home
	defer func() {
		if err != nil {
			c.drop(h)
		}
		for _, h := range uploaded {
			c.drop(h)
		}
	}()
	h = c.newHome(l)
	c.mu.Lock()
	q.used[l] = true
	c.mu.Unlock()
	if t.split.Buckets == 0 && t.write == nil && q.readByCaller(ctx, t.node, l) {
		size, err := q.upload(ctx, t.node, h)
		return h, []wire.Size{size}, err
	}
	flat, err := wire.Flatten(t.node, c.names, func(n plan.Node) (leaf *wire.Leaf, err error) {
		if q.readByCaller(ctx, n, l) {
			to := c.newHome(l)
			uploaded = append(uploaded, to)
			size, err := q.upload(ctx, n, to)
			return &wire.Leaf{Parts: []wire.Part{{Worker: l.address, Key: to.key, Size: size}}, Bytes: size.Bytes}, err
		}
		switch n := n.(type) {
		case *plan.Scan:
			source, _ := q.attached(ctx, n, l)
			return &wire.Leaf{Source: source, Columns: n.Columns, Chunks: n.Parts, Position: n.Position, Bytes: sizeOf(piece{node: n}).Bytes}, nil
		case *plan.Held:
			parts := slices.DeleteFunc(slices.Clone(n.Ref.(partList)), func(p part) bool { return p.Rows == 0 })
			leaf = &wire.Leaf{Parts: make([]wire.Part, len(parts)), Bytes: parts.size().Bytes}
			for i := 0; err == nil && i < len(parts); i++ {
				leaf.Parts[i], err = q.locate(ctx, parts[i], l)
			}
		}
		return leaf, err
	})
	if err == nil {
		sizes, err = call[[]wire.Size](ctx, c.peers, l.address, wire.Run, wire.Task{Query: q.info, Plan: flat, Output: h.key, Split: t.split, Write: t.write})
	}
	return h, sizes, err
}

// run has a worker do a new task.
func (q *query) run(ctx context.Context, t *task, preferred *link) (*output, error) {
	h, sizes, err := q.execute(ctx, t, preferred)
	if err != nil {
		return nil, err
	}
	o := &output{schema: t.node.Schema(), sizes: sizes, task: t, repeats: repeats(t.node), sure: q.cluster.sure(t.node), making: make(chan struct{}, 1)}
	q.settle(o, h)
	return o, nil
}

// repeats reports whether a plan gives the same rows in the same order each time.
// Groups come in any order, float sums differ in their last bits, and a Go function may do anything.
func repeats(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Aggregate, *plan.Batches:
		return false
	case *plan.Join:
		if n.Unordered {
			return false
		}
	case *plan.Window:
		if slices.ContainsFunc(n.Calls, func(c window.Call) bool {
			return c.Func.Kind >= window.Contends || c.Func.Kind != window.Pick && c.Result.Type.IsFloat()
		}) {
			return false
		}
	}
	return wire.GoCalls(n) == nil && !slices.ContainsFunc(n.Inputs(), func(input plan.Node) bool { return !repeats(input) })
}

// sure reports whether the rows of a plan can be had again, just the same, after the loss of any one worker.
func (c *Cluster) sure(n plan.Node) bool {
	if !repeats(n) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return !slices.ContainsFunc(inputsOf(piece{node: n}), func(p part) bool { return !p.sure })
}

// atOnce is how many tasks a query has under way: two for each worker, so that one can fetch while the other computes.
func (q *query) atOnce() int { return 2 * len(q.workers) }

// all calls do for 0 to n-1, a few at a time, and stops at the first error.
func (q *query) all(n int, do func(ctx context.Context, i int) error) error {
	if n == 1 {
		return do(q.ctx, 0)
	}
	group, ctx := errgroup.WithContext(q.ctx)
	group.SetLimit(q.atOnce())
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(ctx, i) })
	}
	return cmp.Or(group.Wait(), q.ctx.Err())
}
