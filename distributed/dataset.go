package distributed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
)

// dataset is the partitions of a computed frame. Either it has a lineage to compute them again, or each is kept twice.
type dataset struct {
	cluster *Cluster
	size    int // in bytes
	// rebuilding is held by whoever replaces the parts.
	rebuilding chan struct{}

	parts   partList
	lineage plan.Node
	parents []*dataset
	// claimed says that a frame refers to it. It lasts until none does, and it has no users: children, or work on it.
	claimed bool
	users   int
}

// claim is what frames hold of a dataset, so that the collector tells us when the last is gone.
type claim struct{ *dataset }

func (d *dataset) data() *dataset { return d }

func (d *dataset) String() string {
	d.cluster.mu.Lock()
	defer d.cluster.mu.Unlock()
	return fmt.Sprintf("%d partitions", len(d.parts))
}

// own returns an output for each piece that nothing else will free.
func (q *query) own(pieces []piece) (partList, error) {
	parts, err := q.storeUnless(pieces, func(p part) bool {
		q.cluster.mu.Lock()
		defer q.cluster.mu.Unlock()
		return q.made[p.output] && !p.kept && len(p.sizes) == 1 && p.Size == p.sizes[0]
	})
	return parts, err
}

// keep returns the leaf for a new dataset of the pieces, which lineage has given.
func (q *query) keep(lineage plan.Node, pieces []piece) (plan.Node, error) {
	const slack = 128 << 20
	c := q.cluster
	parts, err := q.own(pieces)
	if err != nil {
		return nil, err
	}
	d := &dataset{cluster: c, size: parts.size().Bytes, rebuilding: make(chan struct{}, 1), parts: parts, claimed: true}
	if !q.fromCaller {
		d.lineage, d.parents = lineage, q.reads
	} else if err := q.double(parts); err != nil {
		return nil, err
	}
	c.mu.Lock()
	for _, p := range parts {
		p.kept = true
	}
	for _, parent := range d.parents {
		parent.users++
	}
	// The collector cannot see the workers' memory, so it is run whenever that has doubled, as it is for the heap.
	c.datasets[d], c.kept = true, c.kept+d.size
	grown := c.kept > 2*c.keptLive+slack
	if grown {
		c.keptLive = c.kept
	}
	c.mu.Unlock()
	if grown {
		go runtime.GC()
	}
	ref := &claim{d}
	runtime.AddCleanup(ref, func(d *dataset) {
		defer c.signal()
		c.mu.Lock()
		defer c.mu.Unlock()
		d.claimed = false
		d.use(0)
	}, d)
	return plan.NewHeld(lineage.Schema(), parts.size().Rows, ref), nil
}

// use changes the number of d's users, and frees it if nothing needs it then. The cluster's mutex must be held.
func (d *dataset) use(more int) {
	c := d.cluster
	if d.users += more; d.users > 0 || d.claimed || !c.datasets[d] {
		return
	}
	delete(c.datasets, d)
	c.kept, c.keptLive = c.kept-d.size, min(c.keptLive, c.kept-d.size)
	d.replace(nil)
	d.cutLineage()
}

func (d *dataset) replace(parts partList) {
	for _, p := range d.parts {
		p.kept, p.doubled, p.task = false, false, nil
		d.cluster.evict(p.output, everywhere)
	}
	for _, p := range parts {
		p.kept = true
	}
	d.parts = parts
}

func (d *dataset) cutLineage() {
	for _, parent := range d.parents {
		parent.use(-1)
	}
	d.lineage, d.parents = nil, nil
}

// partsOf returns a dataset's parts, once those that are lost have been made again: alone if they repeat, and else with all the others.
func (q *query) partsOf(d *dataset) (partList, error) {
	c := q.cluster
	select {
	case d.rebuilding <- struct{}{}:
		defer func() { <-d.rebuilding }()
	case <-q.ctx.Done():
		return nil, q.ctx.Err()
	}
	c.mu.Lock()
	parts, lineage := d.parts, d.lineage
	lost := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.doubled || slices.ContainsFunc(p.homes, home.up) })
	c.mu.Unlock()
	if len(lost) == 0 {
		return parts, nil
	}
	err := c.do(q.ctx, []plan.Node{lineage}, func(q *query, plans []plan.Node) error {
		q.info.Plan = "Compute lost partitions again"
		err := q.all(len(lost), func(ctx context.Context, i int) error { return q.remake(ctx, lost[i].output) })
		if !errors.Is(err, errUnrepeatable) {
			return err
		}
		pieces, err := q.spread(q.optimized(plans)[0])
		if err != nil {
			return err
		}
		again, err := q.own(pieces)
		if err != nil {
			return err
		} else if again.size().Rows != parts.size().Rows {
			return fmt.Errorf("it now has %d rows instead of %d", again.size().Rows, parts.size().Rows)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		parts = again
		d.replace(parts)
		return nil
	})
	if err != nil && q.ctx.Err() == nil && !errors.Is(err, ErrLost) {
		err = fmt.Errorf("%w with a worker, and computing the frame with the columns %q again failed: %w", ErrLost, lineage.Schema().Names(), err)
	}
	return parts, err
}

// mend keeps the datasets safe as workers come and go, until the cluster is closed.
func (c *Cluster) mend() {
	for {
		changed, again := c.nextChange(), (<-chan time.Time)(nil)
		c.mu.Lock()
		datasets := slices.Collect(maps.Keys(c.datasets))
		c.mu.Unlock()
		for _, d := range datasets {
			if err := d.mend(); err != nil && c.open.Err() == nil {
				c.logger.Warn("cannot copy a frame", "cause", err)
				again = time.After(c.peers.patience)
			}
		}
		select {
		case <-changed:
		case <-again:
		case <-c.open.Done():
			return
		}
	}
}

// mend copies the parts that have too few homes or are on a worker that drains. A dataset
// that alone keeps a parent on the workers is kept twice instead, so that the parent can go.
func (d *dataset) mend() error {
	c := d.cluster
	c.mu.Lock()
	orphan := d.claimed && slices.ContainsFunc(d.parents, func(parent *dataset) bool { return !parent.claimed })
	short := slices.DeleteFunc(slices.Clone(d.parts), func(p part) bool { return c.trim(p.output) || !slices.ContainsFunc(p.homes, home.up) })
	d.use(1)
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		d.use(-1)
	}()
	if !orphan && len(short) == 0 {
		return nil
	}
	return c.do(c.open, nil, func(q *query, _ []plan.Node) error {
		if q.info.Plan = "Copy partitions"; orphan {
			return q.standAlone(d)
		}
		return q.all(len(short), func(ctx context.Context, i int) error {
			c.mu.Lock()
			copies := short[i].copies()
			c.mu.Unlock()
			err := q.copyOut(ctx, short[i].output, copies)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.trim(short[i].output)
			return err
		})
	})
}

func (q *query) standAlone(d *dataset) error {
	parts, err := q.partsOf(d)
	if err != nil {
		return err
	}
	d.rebuilding <- struct{}{}
	defer func() { <-d.rebuilding }()
	if !slices.Equal(parts, d.parts) {
		return errUnrepeatable
	} else if err := q.double(parts); err != nil {
		return err
	}
	q.cluster.mu.Lock()
	defer q.cluster.mu.Unlock()
	d.cutLineage()
	return nil
}

func (o *output) copies() int {
	if o.doubled {
		return 2
	}
	return 1
}

// trim frees the copies that o can do without, and reports whether it has all that it should. The cluster's mutex must be held.
func (c *Cluster) trim(o *output) bool {
	var staying []home
	for _, h := range o.homes {
		if h.stays() && len(staying) < o.copies() {
			staying = append(staying, h)
		}
	}
	enough := len(staying) == o.copies()
	c.evict(o, func(h home) bool {
		return !slices.Contains(staying, h) && (enough || len(staying) > 0 && h.state.Load().Draining && !slices.ContainsFunc(c.links, func(l *link) bool {
			s := l.state.Load()
			return s.up && !s.Draining && l != staying[0].link
		}))
	})
	return enough
}

// piecesOf returns a piece for each part, where it is.
func (c *Cluster) piecesOf(schema *dtype.Schema, parts partList) []piece {
	pieces := make([]piece, len(parts))
	for i, p := range parts {
		h, _ := c.homeOf(p.output, nil)
		pieces[i] = piece{h.link, held(schema, p)}
	}
	if len(parts) == 0 {
		return []piece{{node: held(schema)}}
	}
	return pieces
}
