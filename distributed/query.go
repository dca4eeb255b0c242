package distributed

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/naming"
)

// Compute runs the plans and leaves their rows on the workers.
func (c *Cluster) Compute(ctx context.Context, plans ...plan.Node) ([]plan.Node, error) {
	results := slices.Clone(plans)
	err := c.do(ctx, plans, func(q *query, plans []plan.Node) error {
		for i, p := range q.optimized(plans) {
			if _, held := plans[i].(*plan.Held); held {
				continue
			}
			pieces, err := q.spread(p)
			if err != nil {
				return err
			}
			if results[i], err = q.keep(plans[i], pieces); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// query is one call's work on the cluster.
type query struct {
	ctx     context.Context
	cluster *Cluster
	info    wire.Query
	// needs has the signatures of the Go functions that it calls, and reads the datasets.
	needs map[string]string
	reads []*dataset

	// workers are those that the stage being planned can count on.
	workers []*link
	// found has the parts of work that several steps read, and of datasets.
	found map[fmt.Stringer]partList
	// holds counts, for each output, the stages to come that read it.
	holds map[*output]int
	// delivering says that rows have left the cluster, so that the query cannot start again.
	delivering bool

	// The cluster's mutex guards these.
	made map[*output]bool
	used map[*link]bool
	// fromCaller says that it has taken rows which the caller should not have to keep.
	fromCaller bool
}

func (c *Cluster) newQuery(ctx context.Context) *query {
	return &query{
		ctx: ctx, cluster: c, info: wire.Query{ID: fmt.Sprint(c.id, "-", c.lastID.Add(1))},
		needs: map[string]string{}, made: map[*output]bool{}, used: map[*link]bool{},
	}
}

// do calls work with the plans over datasets. It does so anew, with nothing of the earlier try, if
// rows are lost that have been read and might not repeat, since all that was made of them must go too.
func (c *Cluster) do(ctx context.Context, plans []plan.Node, work func(*query, []plan.Node) error) (err error) {
	if err := c.usable(); err != nil {
		return err
	}
	defer runtime.KeepAlive(plans)
	q := c.newQuery(ctx)
	defer func() { q.end(err) }()
	admitted, seen := make([]plan.Node, len(plans)), map[plan.Node]plan.Node{}
	for i, p := range plans {
		if admitted[i], err = q.admit(p, seen); err != nil {
			return err
		}
	}
	for _, l := range c.members() {
		if err := q.refusal(l); err != nil {
			return err
		}
	}
	for try := 1; ; try++ {
		q.found, q.holds = map[fmt.Stringer]partList{}, map[*output]int{}
		if err = q.muster(); err == nil {
			err = work(q, admitted)
		}
		if !errors.Is(err, errUnrepeatable) || q.delivering || try == mostTries {
			return err
		}
		c.logger.Warn("starting a query again", "query", q.info.ID, "cause", err)
		q.dropAll()
	}
}

// admit refuses what the workers cannot run, and returns n with datasets in place of frames' claims on them.
func (q *query) admit(n plan.Node, seen map[plan.Node]plan.Node) (_ plan.Node, err error) {
	const smallTable = 64 << 10
	if seen[n] != nil {
		return seen[n], nil
	}
	admitted, inputs := n, make([]plan.Node, len(n.Inputs()))
	switch n := n.(type) {
	case *plan.Table:
		q.fromCaller = q.fromCaller || wire.SizeOf(n.Data).Bytes > smallTable
	case *plan.Batches:
		if err := q.needTypes(n); err != nil {
			return nil, err
		}
	case *plan.Held:
		ref, ours := n.Ref.(interface{ data() *dataset })
		if !ours || ref.data().cluster != q.cluster {
			return nil, errors.New("the rows are on another backend")
		}
		admitted, q.reads = plan.NewHeld(n.Schema(), n.Len, ref.data()), append(q.reads, ref.data())
	}
	for _, call := range wire.GoCalls(n) {
		if err := q.need(call); err != nil {
			return nil, err
		}
	}
	for i, input := range n.Inputs() {
		if inputs[i], err = q.admit(input, seen); err != nil {
			return nil, err
		}
	}
	if !slices.Equal(inputs, n.Inputs()) {
		admitted = n.WithInputs(inputs...)
	}
	seen[n] = admitted
	return admitted, nil
}

// optimized returns the plans as they will run, which is also how the workers show the query.
func (q *query) optimized(plans []plan.Node) []plan.Node {
	if plans = plan.Optimize(plans...); len(plans) > 0 {
		q.info.Plan = describe(plans[0])
	}
	return plans
}

// describe returns a plan's first steps that tell something, for the status page.
func describe(n plan.Node) string {
	const mostSteps, longest = 12, 160
	var steps []string
	for next := []plan.Node{n}; len(next) > 0 && len(steps) < mostSteps; next = slices.Concat(next[0].Inputs(), next[1:]) {
		slice, _ := next[0].(*plan.Slice)
		if _, projects := next[0].(*plan.Project); !projects && (slice == nil || slice.Start != 0 || slice.Stop != plan.End) {
			steps = append(steps, fmt.Sprintf("%.*s", longest, next[0]))
		}
	}
	return naming.Plain(strings.Join(steps, "\n"))
}

// muster takes in the workers that have joined, and leaves out those that have gone.
func (q *query) muster() error {
	workers, err := q.available(q.ctx)
	if err == nil {
		q.workers = workers
	}
	return err
}

// worker deals the workers out in turn.
func (q *query) worker(i int) *link { return q.workers[i%len(q.workers)] }

func (q *query) end(err error) {
	q.dropAll()
	ended := wire.Query{ID: q.info.ID}
	if err != nil {
		ended.Error = fmt.Sprintf("%.500s", err)
	}
	for l := range q.used {
		q.cluster.tell(l, wire.Spent{Queries: []wire.Query{ended}})
	}
}

func (q *query) dropAll() {
	q.cluster.mu.Lock()
	defer q.cluster.mu.Unlock()
	for o := range q.made {
		q.discard(o)
	}
}

// discard frees an output of this query, unless a dataset owns it. The cluster's mutex must be held.
func (q *query) discard(o *output) {
	if q.made[o] && !o.kept {
		q.cluster.evict(o, everywhere)
	} else if q.made[o] && slices.ContainsFunc(o.homes, func(h home) bool { return !h.stays() }) {
		go q.cluster.signal() // its worker began to leave before a dataset owned it, so mending has passed it by
	}
	delete(q.made, o)
}

// hold keeps what pieces read through the stages that run until the returned function is called.
func (q *query) hold(pieces []piece) (letGo func()) {
	parts := inputsOf(pieces...)
	count := func(by int) {
		for _, p := range parts {
			q.holds[p.output] += by
		}
	}
	count(1)
	return func() { count(-1) }
}

// release frees what a finished stage has read, unless it is held.
func (q *query) release(stage []piece) {
	q.cluster.mu.Lock()
	defer q.cluster.mu.Unlock()
	for _, p := range inputsOf(stage...) {
		if q.holds[p.output] == 0 {
			q.discard(p.output)
		}
	}
}
