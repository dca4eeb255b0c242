package distributed

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quolldf/quoll/distributed/internal/wire"
)

const (
	beatEvery = 250 * time.Millisecond
	// forgetAfter is how long a caller goes on calling a worker that has left.
	forgetAfter = 10 * time.Minute
)

// link is a caller's lease on one worker. The caller judges by its beats alone whether it lives: gossip only names the members.
type link struct {
	address string
	state   atomic.Pointer[linkState]
	// busy counts the tasks that we have given it.
	busy atomic.Int32

	mu      sync.Mutex
	spent   wire.Spent // which it has yet to be told of
	telling bool
	told    []wire.Query // in the latest message, which may be under way
}

type linkState struct {
	wire.Beat
	up bool
	// fault is why it is not up. That is a refusal too if it answers but will not work for us.
	fault, refusal error
}

// dead reports whether the process that had a session has ended.
func (s *linkState) dead(session string) bool {
	fault, _ := errors.AsType[unreachable](s.fault)
	return s.Session != session || fault.refused
}

// meet makes a link to each address that has none.
func (c *Cluster) meet(addresses ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, address := range addresses {
		at, known := slices.BinarySearchFunc(c.links, address, func(l *link, address string) int { return strings.Compare(l.address, address) })
		if !known && c.open.Err() == nil {
			l := &link{address: address}
			l.state.Store(new(linkState))
			c.links = slices.Insert(slices.Clone(c.links), at, l)
			c.running.Go(func() { c.lease(l) })
		}
	}
}

// lease keeps a session open on a worker, through broken connections and restarts.
func (c *Cluster) lease(l *link) {
	for delay, seen := time.Duration(0), time.Now(); sleep(c.open, delay) == nil; delay = min(2*delay+beatEvery/10, time.Second) {
		session := wire.Session{ID: l.state.Load().Session, Version: wire.Version}
		err := replies(c.open, c.peers, l.address, steady, wire.Open, session, func(beat wire.Beat) bool {
			if beat.Functions == nil {
				beat.Functions = l.state.Load().Functions
			}
			delay, seen = 0, time.Now()
			c.meet(beat.Members...)
			c.update(l, linkState{Beat: beat, up: true})
			c.tell(l, wire.Spent{})
			return true
		})
		down := linkState{Beat: l.state.Load().Beat, fault: err}
		if !passing(err) {
			down.refusal = err
		}
		if c.update(l, down); time.Since(seen) > forgetAfter && c.forget(l) {
			return
		}
	}
}

func (c *Cluster) update(l *link, now linkState) {
	old := l.state.Swap(&now)
	if old.up == now.up && old.Session == now.Session && old.Draining == now.Draining && old.dead(old.Session) == now.dead(now.Session) && (old.fault == nil) == (now.fault == nil) {
		return
	}
	if old.up && !now.up && c.open.Err() == nil {
		c.logger.Warn("worker lost", "worker", l.address, "cause", now.fault)
	}
	c.signal()
}

// forget drops a link, unless we would then know of no worker.
func (c *Cluster) forget(l *link) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.ContainsFunc(c.links, func(other *link) bool { return other.state.Load().up }) {
		return false
	}
	c.links = slices.DeleteFunc(slices.Clone(c.links), func(other *link) bool { return other == l })
	return true
}

// tell passes on in the background what is spent. A worker that is away hears of it when it is back.
func (c *Cluster) tell(l *link, spent wire.Spent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent.Keys, l.spent.Queries = append(l.spent.Keys, spent.Keys...), append(l.spent.Queries, spent.Queries...)
	if l.telling || len(l.spent.Keys)+len(l.spent.Queries) == 0 || !l.state.Load().up || c.open.Err() != nil {
		return
	}
	spent, l.spent, l.told, l.telling = l.spent, wire.Spent{}, l.spent.Queries, true
	go func() {
		_, err := call[wire.Nothing](c.open, c.peers, l.address, wire.Drop, spent)
		if !passing(err) || sleep(c.open, beatEvery) != nil {
			spent = wire.Spent{}
		}
		l.mu.Lock()
		l.telling = false
		l.mu.Unlock()
		c.tell(l, spent)
	}()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
