package distributed

import (
	"cmp"
	"context"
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
	peers *peers
	// leases has connections of their own, so that a worker that stalls for a while keeps our frames.
	leases  *peers
	address string    // that it was given
	own     []*Worker // that it started
	lastID  atomic.Uint64
	open    context.Context
	close   context.CancelFunc

	mu       sync.Mutex
	known    []string            // the workers to ask for the others, best first
	sessions map[string]*session // by worker
	// The bytes that workers keep for our frames, now and after the last collection of garbage.
	kept, keptLive int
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
	c := &Cluster{peers: newPeers(credentials, byPings), leases: newPeers(credentials, byTCP), address: address, known: []string{address}, sessions: map[string]*session{}}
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
func (c *Cluster) Name() string {
	if c == nil {
		return "no cluster"
	}
	return "cluster " + c.address
}

// Workers returns the addresses of the workers that seem alive now, as told by the first known worker that answers.
func (c *Cluster) Workers(ctx context.Context) ([]string, error) {
	if c == nil || c.peers == nil {
		return nil, errors.New("the cluster is nil or was not made by Connect or StartLocal")
	}
	const slow = 500 * time.Millisecond // after which the next worker is asked too
	c.mu.Lock()
	known := c.known
	c.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		from    string
		members []string
		err     error
	}
	var first error
	answers := make(chan answer, len(known))
	for asked, failed := 0, 0; failed < len(known); {
		if asked < len(known) {
			go func(address string) {
				members, err := call[[]string](ctx, c.peers, address, wire.Members, wire.Nothing{})
				if err == nil && len(members) == 0 {
					err = fmt.Errorf("%w %s: it has left the cluster", ErrUnreachable, address)
				}
				answers <- answer{address, members, err}
			}(known[asked])
			asked++
		}
		select {
		case <-time.After(slow):
		case a := <-answers:
			if a.err == nil {
				c.mu.Lock()
				defer c.mu.Unlock()
				c.known = []string{a.from}
				for _, address := range append(slices.Clip(a.members), c.address) {
					if !slices.Contains(c.known, address) {
						c.known = append(c.known, address)
					}
				}
				return a.members, nil
			}
			first, failed = cmp.Or(first, a.err), failed+1
		}
	}
	return nil, first
}

// Close frees the frames on the cluster and ends its queries. It stops the workers of [StartLocal].
func (c *Cluster) Close() error {
	if c == nil || c.peers == nil {
		return nil
	}
	defer c.close()
	return errors.Join(c.peers.close(), c.leases.close(), stopAll(c.own))
}
