package distributed

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"time"

	"github.com/quolldf/quoll/distributed/internal/wire"
)

// session is a lease on one worker, which drops what it holds for us when the lease's call ends.
type session struct {
	id    string
	ready chan struct{}
	err   error
}

// session returns the lease on a worker, which may still be opening.
func (c *Cluster) session(worker string) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[worker] == nil {
		c.sessions[worker] = &session{id: rand.Text(), ready: make(chan struct{})}
		go c.lease(worker, c.sessions[worker])
	}
	return c.sessions[worker]
}

func (s *session) wait(ctx context.Context) error {
	select {
	case <-s.ready:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// lease holds a session open. After it ends, the next query opens another.
func (c *Cluster) lease(worker string, s *session) {
	ctx, cancel := context.WithCancel(c.open)
	defer cancel()
	opening := time.AfterFunc(2*patience, cancel)
	_, wait, err := start[wire.Nothing](ctx, c.leases, worker, wire.Open, wire.Session{ID: s.id, Version: wire.Version})
	if s.err = err; !opening.Stop() {
		s.err = fmt.Errorf("%w %s: it does not answer", ErrUnreachable, worker)
	}
	if s.err == nil {
		close(s.ready)
		wait()
	} else {
		defer close(s.ready)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, worker)
}

// drop frees parts in the background. If a worker is not told, it frees them when our lease ends.
func (c *Cluster) drop(parts wire.Parts) {
	keys := map[string][]wire.Key{}
	for _, part := range parts {
		keys[part.Worker] = append(keys[part.Worker], part.Key)
	}
	for worker := range keys {
		go func() { _, _ = call[wire.Nothing](c.open, c.peers, worker, wire.Drop, keys[worker]) }()
	}
}

// dataset is the partitions of a computed frame, in order.
type dataset struct {
	cluster *Cluster
	parts   wire.Parts
}

func (d *dataset) String() string { return fmt.Sprintf("%d partitions", len(d.parts)) }

// newDataset returns a dataset whose parts are dropped when it becomes garbage. The collector
// cannot see the workers' memory, so it is run whenever that has doubled, as it is for the heap.
func (c *Cluster) newDataset(parts wire.Parts) *dataset {
	const slack = 128 << 20
	bytes := 0
	for _, part := range parts {
		bytes += part.Bytes
	}
	d := &dataset{c, parts}
	runtime.AddCleanup(d, func(parts wire.Parts) {
		c.drop(parts)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.kept, c.keptLive = c.kept-bytes, min(c.keptLive, c.kept-bytes)
	}, parts)

	c.mu.Lock()
	c.kept += bytes
	doubled := c.kept > 2*c.keptLive+slack
	if doubled {
		c.keptLive = c.kept
	}
	c.mu.Unlock()
	if doubled {
		runtime.GC()
	}
	return d
}
