package distributed

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/format"
)

// Cluster is a caller's connection to a cluster, and a backend. It neither gossips nor listens.
// The frames on it last until they are garbage or it is closed. Goroutines may share it.
type Cluster struct {
	peers     *peers
	address   string    // that it was given
	id        string    // by which workers show its queries
	own       []*Worker // that it started
	functions wire.Functions
	names     wire.Names
	logger    *slog.Logger
	// fewRows is the most that are not worth spreading.
	fewRows int
	// uploads bounds how many partitions of the caller's files are in its memory.
	uploads chan struct{}
	lastID  atomic.Uint64
	open    context.Context
	close   context.CancelFunc
	running sync.WaitGroup

	// mu also guards what changes in outputs and datasets.
	mu       sync.Mutex
	links    []*link       // by address; replaced, never changed
	changed  chan struct{} // closed and replaced when a link changes or a frame becomes garbage
	datasets map[*dataset]bool
	sources  map[weak.Pointer[format.Opened]]*sharedSource
	// The bytes that workers keep for our frames, now and after the last collection of garbage.
	kept, keptLive int
}

// Connect returns the cluster of the worker at address, HOST:PORT.
func Connect(ctx context.Context, address string, options ...ForConnect) (*Cluster, error) {
	c, err := connect(ctx, address, settingsOf(options))
	if err != nil {
		return nil, fmt.Errorf("distributed: Connect: %w", err)
	}
	return c, nil
}

func connect(ctx context.Context, address string, s settings) (*Cluster, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("%w; want HOST:PORT, such as %s", err, DefaultAddress)
	}
	credentials, err := s.credentials()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	const fewBatches, batchRows, uploads = 4, 4096, 3
	c := &Cluster{
		peers: newPeers(credentials, s.patience), address: address, id: rand.Text()[:6], logger: s.logger,
		fewRows: fewBatches * cmp.Or(max(s.engine.BatchRows, 0), batchRows), uploads: make(chan struct{}, uploads),
		changed: make(chan struct{}), datasets: map[*dataset]bool{}, sources: map[weak.Pointer[format.Opened]]*sharedSource{},
	}
	if c.functions, err = s.functions.checked(); err != nil {
		return nil, err
	}
	c.names = c.functions.Names()
	c.open, c.close = context.WithCancel(context.Background())
	if err := c.enter(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	c.running.Go(c.mend)
	return c, nil
}

// enter asks the given worker for the members, and waits until each has answered or failed, or is clearly slower than the rest.
func (c *Cluster) enter(ctx context.Context) error {
	var first wire.Beat
	err := replies(ctx, c.peers, c.address, steady, wire.Open, wire.Session{Version: wire.Version}, func(beat wire.Beat) bool { first = beat; return false })
	if err == nil {
		_, err = call[wire.Nothing](ctx, c.peers, c.address, wire.Drop, wire.Spent{Session: first.Session})
	}
	if err != nil {
		return err
	}
	c.meet(append(first.Members, first.Address)...)
	settled := c.await(ctx, c.peers.patience/4, func() bool {
		return !slices.ContainsFunc(c.members(), func(l *link) bool { s := l.state.Load(); return !s.up && s.fault == nil })
	})
	if errors.Is(settled, errImpatient) {
		return nil
	}
	return settled
}

// StartLocal starts n workers in this process, on loopback and under a key of their own, and connects to them.
// They run the same code as workers on other machines. Closing the cluster stops them.
func StartLocal(ctx context.Context, n int, options ...ForStartLocal) (*Cluster, error) {
	c, err := startLocal(ctx, n, settingsOf(options))
	if err != nil {
		return nil, fmt.Errorf("distributed: StartLocal: %w", err)
	}
	return c, nil
}

func startLocal(ctx context.Context, n int, s settings) (c *Cluster, err error) {
	const most = 64
	if n < 1 || n > most {
		return nil, fmt.Errorf("%d workers are not between 1 and %d", n, most)
	}
	var workers []*Worker
	defer func() {
		if err != nil {
			err = errors.Join(err, stopAll(workers))
		}
	}()
	if s.engine.MemoryLimit <= 0 {
		s.engine.MemoryLimit = s.engine.Limit() / int64(n)
	}
	for s.key, s.listen = NewKey(), "127.0.0.1:0"; len(workers) < n; s.join = []string{workers[0].Addr()} {
		w, err := startWorker(ctx, s)
		if err != nil {
			return nil, err
		}
		workers = append(workers, w)
	}
	// A worker answers a join just before it records it.
	for deadline := time.Now().Add(joinWithin); len(workers[0].node.Members()) < n; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			return nil, errors.New("the workers did not find each other")
		}
	}
	if c, err = connect(ctx, workers[0].Addr(), s); err == nil {
		c.own = workers
	}
	return c, err
}

func stopAll(workers []*Worker) (err error) {
	for _, w := range workers {
		err = errors.Join(err, w.stop(false))
	}
	return err
}

// Name returns "cluster" and the address that it was reached at.
func (c *Cluster) Name() string {
	if c == nil {
		return "no cluster"
	}
	return "cluster " + c.address
}

func (c *Cluster) usable() error {
	if c == nil || c.peers == nil {
		return errors.New("the cluster is nil or was not made by Connect or StartLocal")
	} else if c.open.Err() != nil {
		return errClosed
	}
	return nil
}

// Workers returns the addresses of the workers that take work now. If there are none, it waits a while for one.
func (c *Cluster) Workers(ctx context.Context) (addresses []string, _ error) {
	if err := c.usable(); err != nil {
		return nil, err
	}
	links, err := c.newQuery(ctx).available(ctx)
	for _, l := range links {
		addresses = append(addresses, l.address)
	}
	return addresses, err
}

func (c *Cluster) members() []*link {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.links
}

func (c *Cluster) signal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Cluster) nextChange() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

var errImpatient = errors.New("it took too long")

// await returns when done is true, which it asks at each change of a link.
func (c *Cluster) await(ctx context.Context, limit time.Duration, done func() bool) error {
	var timeout <-chan time.Time
	for changed := c.nextChange(); !done(); changed = c.nextChange() {
		if timeout == nil {
			timeout = time.After(limit)
		}
		select {
		case <-changed:
		case <-timeout:
			return errImpatient
		case <-c.open.Done():
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Close frees the frames on the cluster and ends its queries. It stops the workers of [StartLocal].
func (c *Cluster) Close() error {
	if c == nil || c.peers == nil {
		return nil
	}
	c.mu.Lock()
	c.close()
	c.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var closing sync.WaitGroup
	for _, l := range c.members() {
		// A worker that is not told frees them when the lease lapses.
		l.mu.Lock()
		last := wire.Spent{Session: l.state.Load().Session, Queries: slices.Concat(l.told, l.spent.Queries)}
		l.mu.Unlock()
		closing.Go(func() { _, _ = call[wire.Nothing](ctx, c.peers, l.address, wire.Drop, last) })
	}
	closing.Wait()
	defer c.running.Wait()
	return errors.Join(c.peers.close(), stopAll(c.own))
}
