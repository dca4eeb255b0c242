package distributed

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quolldf/quoll/distributed/internal/wire"
)

// Cluster is a caller's connection to a cluster, and a backend. It neither gossips nor listens.
// The frames on it last until they are garbage or it is closed. Goroutines may share it.
type Cluster struct {
	peers   *peers
	address string    // that it was given
	own     []*Worker // that it started
	lastID  atomic.Uint64
	open    context.Context
	close   context.CancelFunc

	mu       sync.Mutex
	members  []string
	sessions map[string]*session // by worker
}

// session is a lease on one worker, which drops what it holds for us when the lease's call ends.
type session struct {
	id    string
	ready chan struct{}
	err   error
}

// Connect returns the cluster of the worker at address, HOST:PORT.
func Connect(ctx context.Context, address string, options ...ConnectOption) (*Cluster, error) {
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
	c := &Cluster{peers: newPeers(credentials), address: address, sessions: map[string]*session{}}
	c.open, c.close = context.WithCancel(context.Background())
	if _, err := c.Workers(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// StartLocal starts n workers in this process, on loopback and under a key of their own, and connects to them.
// They run the same code as workers on other machines. Closing the cluster stops them.
func StartLocal(ctx context.Context, n int, options ...LocalOption) (*Cluster, error) {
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
	for s.key, s.listen = NewKey(), "127.0.0.1:0"; len(workers) < n; s.join = []string{workers[0].Addr()} {
		w, err := startWorker(ctx, s)
		if err != nil {
			return nil, err
		}
		workers = append(workers, w)
	}
	// A worker answers a join just before it records it.
	for deadline := time.Now().Add(patience); len(workers[0].node.Members()) < n; time.Sleep(time.Millisecond) {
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
func (c *Cluster) Name() string { return "cluster " + c.address }

// Workers returns the addresses of the workers that seem alive now, as told by the first known worker that answers.
func (c *Cluster) Workers(ctx context.Context) (members []string, first error) {
	if c == nil || c.peers == nil {
		return nil, errors.New("the cluster is nil or was not made by Connect or StartLocal")
	}
	c.mu.Lock()
	known := append([]string{c.address}, c.members...)
	c.mu.Unlock()
	for _, address := range known {
		members, err := call[[]string](ctx, c.peers, address, wire.Members, wire.Nothing{})
		if err == nil && len(members) > 0 {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.members = members
			return slices.Clone(members), nil
		}
		if err == nil {
			err = fmt.Errorf("%w %s: it has left the cluster", ErrUnreachable, address)
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// newKey returns an unused key on a worker.
func (c *Cluster) newKey(ctx context.Context, worker string) (wire.Key, error) {
	c.mu.Lock()
	s := c.sessions[worker]
	if s == nil {
		s = &session{id: rand.Text(), ready: make(chan struct{})}
		c.sessions[worker] = s
		go c.lease(worker, s)
	}
	c.mu.Unlock()
	select {
	case <-s.ready:
		return wire.Key{Session: s.id, ID: c.lastID.Add(1)}, s.err
	case <-ctx.Done():
		return wire.Key{}, ctx.Err()
	}
}

// lease holds a session open. After it ends, the next task on that worker opens another.
func (c *Cluster) lease(worker string, s *session) {
	_, wait, err := start[wire.Nothing](c.open, c.peers, worker, wire.Open, wire.Session{ID: s.id, Version: wire.Version})
	s.err = err
	if close(s.ready); err == nil {
		wait()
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

// Close frees the frames on the cluster and ends its queries. It stops the workers of [StartLocal].
func (c *Cluster) Close() error {
	if c == nil || c.peers == nil {
		return nil
	}
	c.close()
	return errors.Join(c.peers.close(), stopAll(c.own))
}
