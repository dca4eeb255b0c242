package gossip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quolldf/quoll/distributed/internal/secure"
)

const (
	rejoinEvery   = 2 * time.Second
	rememberedFor = 24 * time.Hour
)

// addressBook is where workers have been or are expected. One that restarts knows nobody, so the others must call it.
type addressBook struct {
	mu    sync.Mutex
	until map[string]time.Time // zero for a seed, which is never forgotten
}

func (b *addressBook) add(address string, until time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if old, known := b.until[address]; !known || !old.IsZero() {
		b.until[address] = until
	}
}

func (b *addressBook) current() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.until, func(_ string, until time.Time) bool { return !until.IsZero() && time.Now().After(until) })
	return slices.Collect(maps.Keys(b.until))
}

// rejoin keeps calling the known addresses that are not members.
func (n *Node) rejoin() {
	for {
		select {
		case <-n.port.closed.Done():
			return
		case <-time.After(rejoinEvery):
		}
		var calls sync.WaitGroup
		for _, address := range n.known.current() {
			if !slices.Contains(n.Members(), address) {
				calls.Go(func() { _, _ = n.list.Join([]string{address}) }) // the next round tries again
			}
		}
		calls.Wait()
	}
}

// Join enters the cluster of any of the seeds. It tries until ctx ends, since they may still be starting.
// A worker that is itself a seed may be the first, so it does not wait.
func (n *Node) Join(ctx context.Context, seeds []string) error {
	var others []string
	for _, seed := range seeds {
		address, err := net.ResolveTCPAddr("tcp", seed)
		switch {
		case errors.As(err, new(*net.AddrError)) || err == nil && (address.IP == nil || address.Port == 0):
			return fmt.Errorf("cannot join %q: want HOST:PORT", seed)
		case err != nil || address.String() != n.addr: // a name may come to resolve
			others = append(others, seed)
			n.known.add(seed, time.Time{})
		}
	}
	for len(others) > 0 {
		err := n.joinOnce(ctx, others)
		switch {
		case secure.WrongKey(err):
			return fmt.Errorf("cannot join %s: it has another cluster key", strings.Join(others, ", "))
		case err == nil || len(others) < len(seeds):
			return nil
		}
		select {
		case <-time.After(4 * retryDelay):
		case <-ctx.Done():
			// Unwrapping takes the first of memberlist's list of errors.
			return fmt.Errorf("cannot join %s: %w: %w", strings.Join(others, ", "), cmp.Or(errors.Unwrap(err), err), ctx.Err())
		}
	}
	return nil
}

func (n *Node) joinOnce(ctx context.Context, seeds []string) error {
	failed := make(chan error, 1)
	go func() {
		_, err := n.list.Join(seeds)
		failed <- err
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return errors.New("no answer")
	}
}
