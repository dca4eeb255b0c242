package distributed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
)

// output is the table or the draft that a task has made. It outlives its copies on the workers, as the way to make another.
type output struct {
	schema *dtype.Schema
	sizes  []wire.Size // of each bucket
	// repeats says that its task gives the same rows in the same order each time.
	repeats bool
	// making is held by whoever runs its task again.
	making chan struct{}

	homes []home
	task  *task // nil once it relies on copies
	// kept says that a dataset owns it, and doubled that it should have two homes.
	kept, doubled bool
	// read says that other rows may depend on these. Sure says that the same can be had after the loss of any one worker.
	read, sure bool
}

// home is one copy of an output.
type home struct {
	*link
	key wire.Key
}

func (h home) up() bool { s := h.state.Load(); return s.up && s.Session == h.key.Session }

// stays reports whether the copy is there and not about to leave.
func (h home) stays() bool { return h.up() && !h.state.Load().Draining }

func (h home) dead() bool { return h.state.Load().dead(h.key.Session) }

// part is some consecutive rows of an output.
type part struct {
	*output
	first int
	wire.Size
}

// bucket returns the part with buckets lo to hi.
func (o *output) bucket(lo, hi int) part {
	p := part{output: o}
	for i, size := range o.sizes[:hi] {
		if i < lo {
			p.first += size.Rows
		} else {
			p.Rows, p.Bytes = p.Rows+size.Rows, p.Bytes+size.Bytes
		}
	}
	return p
}

func (o *output) whole() part { return o.bucket(0, len(o.sizes)) }

// partList stands in a plan for the rows of its parts, one after another.
type partList []part

func (all partList) String() string { return fmt.Sprintf("%d parts", len(all)) }

func (all partList) size() (total wire.Size) {
	for _, p := range all {
		total.Rows, total.Bytes = total.Rows+p.Rows, total.Bytes+p.Bytes
	}
	return total
}

// slice returns the parts for rows lo to hi. Their bytes are a guess.
func (all partList) slice(lo, hi int) (some partList) {
	for _, p := range all {
		if from, to := max(lo, 0), min(hi, p.Rows); from < to {
			some = append(some, part{p.output, p.first + from, wire.Size{Rows: to - from, Bytes: int(float64(p.Bytes) * float64(to-from) / float64(p.Rows))}})
		}
		lo, hi = lo-p.Rows, hi-p.Rows
	}
	return some
}

// held returns the leaf for the rows of parts.
func held(schema *dtype.Schema, parts ...part) *plan.Held {
	return plan.NewHeld(schema, partList(parts).size().Rows, partList(parts))
}

// homeOf returns a copy that can be read now, on the given worker if there is one there.
func (c *Cluster) homeOf(o *output, near *link) (best home, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, h := range o.homes {
		if h.up() && (!found || h.link == near || best.link != near && !best.stays()) {
			best, found = h, true
		}
	}
	return best, found
}

// evict frees the copies of o that match. The cluster's mutex must be held.
func (c *Cluster) evict(o *output, matches func(home) bool) {
	o.homes = slices.DeleteFunc(o.homes, func(h home) bool {
		if !matches(h) {
			return false
		}
		c.drop(h)
		return true
	})
}

func everywhere(home) bool { return true }

func (c *Cluster) drop(h home) { c.tell(h.link, wire.Spent{Keys: []wire.Key{h.key}}) }

// locate returns the ticket for a part. If it has no copy left, its task runs again, unless that might give other rows than were read.
func (q *query) locate(ctx context.Context, p part, near *link) (wire.Part, error) {
	h, err := q.home(ctx, p.output, near)
	if err != nil {
		return wire.Part{}, err
	}
	return wire.Part{Worker: h.address, Key: h.key, First: p.first, Size: p.Size}, nil
}

func (q *query) home(ctx context.Context, o *output, near *link) (home, error) {
	for c := q.cluster; ; {
		if h, found := c.homeOf(o, near); found {
			c.mu.Lock()
			still := slices.Contains(o.homes, h)
			o.read = o.read || still
			if c.mu.Unlock(); still {
				return h, nil
			}
		} else if err := q.remake(ctx, o); err != nil {
			return h, err
		}
	}
}

func (q *query) remake(ctx context.Context, o *output) error {
	c := q.cluster
	select {
	case o.making <- struct{}{}:
		defer func() { <-o.making }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, found := c.homeOf(o, nil); found {
		return nil
	}
	c.mu.Lock()
	t, doubled := o.task, o.doubled
	possible := t != nil && (o.repeats || !o.read)
	if possible && !o.repeats {
		c.evict(o, everywhere) // so that a worker that comes back brings no second version
	}
	c.mu.Unlock()
	if doubled {
		return q.awaitCopy(ctx, o)
	} else if !possible {
		return errUnrepeatable
	}
	c.logger.Info("computing a lost partition again", "query", q.info.ID)
	h, sizes, err := q.execute(ctx, t, nil)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(sizes, o.sizes, func(a, b wire.Size) bool { return a.Rows == b.Rows }) {
		c.drop(h)
		return errUnrepeatable
	}
	q.settle(o, h)
	return nil
}

// awaitCopy gives the workers that may still hold the only copies some time to answer.
func (q *query) awaitCopy(ctx context.Context, o *output) error {
	c := q.cluster
	var homes []home
	err := c.await(ctx, c.peers.patience, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		homes = slices.Clone(o.homes)
		return slices.ContainsFunc(homes, home.up) || !slices.ContainsFunc(homes, func(h home) bool { return !h.dead() })
	})
	if slices.ContainsFunc(homes, home.up) || err != nil && !errors.Is(err, errImpatient) {
		return err
	}
	var fates []string
	for _, h := range homes {
		fate := "has restarted or let the lease lapse"
		if s := h.state.Load(); s.Session == h.key.Session {
			fate = "does not answer"
		}
		fates = append(fates, "worker "+h.address+" "+fate)
	}
	return fmt.Errorf("%w: %d rows of a frame with the columns %q have no copy left (%s); send the frame to the cluster again",
		ErrLost, o.whole().Rows, o.schema.Names(), strings.Join(fates, ", and "))
}

// settle records a new copy, which goes at the end of the query unless a dataset owns it.
func (q *query) settle(o *output, h home) {
	q.cluster.mu.Lock()
	defer q.cluster.mu.Unlock()
	o.homes, q.made[o] = append(o.homes, h), true
}

// copyOut gives o so many homes that stay, or one on each worker if there are fewer.
func (q *query) copyOut(ctx context.Context, o *output, copies int) error {
	c := q.cluster
	copying := &task{node: held(o.schema, o.whole())}
	return q.persist(ctx, func(int) error {
		for {
			links, err := q.available(ctx)
			if err != nil {
				return err
			}
			c.mu.Lock()
			staying := slices.DeleteFunc(slices.Clone(o.homes), func(h home) bool { return !h.stays() })
			c.mu.Unlock()
			links = slices.DeleteFunc(links, func(l *link) bool {
				return l.state.Load().Draining || slices.ContainsFunc(staying, func(h home) bool { return h.link == l })
			})
			if len(staying) >= copies || len(links) == 0 {
				return nil
			}
			next := 0 // the one after its first home, so that each worker has as many second copies as first
			if len(staying) > 0 {
				next = max(slices.IndexFunc(links, func(l *link) bool { return l.address > staying[0].address }), 0)
			}
			h, _, err := q.try(ctx, copying, links[next])
			if err != nil {
				return err
			}
			q.settle(o, h)
		}
	})
}

// double makes outputs survive the loss of a worker by a second copy of each.
func (q *query) double(parts partList) error {
	err := q.all(len(parts), func(ctx context.Context, i int) error { return q.copyOut(ctx, parts[i].output, 2) })
	q.cluster.mu.Lock()
	defer q.cluster.mu.Unlock()
	for i := 0; err == nil && i < len(parts); i++ {
		parts[i].task, parts[i].doubled, parts[i].sure = nil, true, true
	}
	return err
}
