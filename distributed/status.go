package distributed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/quolldf/quoll/distributed/internal/wire"
)

// WorkerStatus is how one worker fares.
type WorkerStatus struct {
	Address string
	// Fault is why it gave no answer. The other fields are then empty.
	Fault    string
	Draining bool
	Started  time.Time
	// Page is the URL of its status page, with the token that shows queries, or empty.
	Page string

	// MemoryBytes is what its process has from the system now. HeldBytes is the partitions within that.
	MemoryLimit, MemoryBytes, HeldBytes, SpilledBytes int64
	// ReceivedBytes is all that it has fetched from other workers.
	ReceivedBytes                   int64
	Callers, Partitions, Goroutines int
	Rows                            int64
	RunningTasks                    int
	DoneTasks, FailedTasks          int64
	// LargestInput is the most rows that a task has gathered from several partitions, which shows skew.
	LargestInput int
	// Queries are the running and the recent ones, latest first.
	Queries []QueryStatus
}

// QueryStatus is what workers have seen of a query.
type QueryStatus struct {
	ID string
	// Plan has its first steps, one a line.
	Plan    string
	Started time.Time
	// Ended is zero while it runs.
	Ended time.Time
	Tasks int
	Error string
}

func (q QueryStatus) running() bool { return q.Ended.IsZero() }

// State returns "running", "done" or "failed".
func (q QueryStatus) State() string {
	if q.running() {
		return "running"
	} else if q.Error != "" {
		return "failed"
	}
	return "done"
}

// Took returns how long it ran, or has run.
func (q QueryStatus) Took() time.Duration {
	return cmp.Or(q.Ended, time.Now()).Sub(q.Started).Round(100 * time.Microsecond)
}

// State returns "up", "draining" or "unreachable".
func (s WorkerStatus) State() string {
	if s.Fault != "" {
		return "unreachable"
	} else if s.Draining {
		return "draining"
	}
	return "up"
}

// Status is how a cluster fares.
type Status struct {
	Workers []WorkerStatus
	// Queries are those of all the workers, the running and then the latest first.
	Queries []QueryStatus
}

// Status asks every worker how it fares.
func (c *Cluster) Status(ctx context.Context) (Status, error) {
	if err := c.usable(); err != nil {
		return Status{}, err
	}
	var addresses []string
	for _, l := range c.members() {
		if s := l.state.Load(); s.up {
			addresses = append(append(addresses, l.address), s.Members...)
		}
	}
	slices.Sort(addresses)
	return merged(statusOf(ctx, c.peers, slices.Compact(addresses))), ctx.Err()
}

func statusOf(ctx context.Context, p *peers, addresses []string) []WorkerStatus {
	ctx, cancel := context.WithTimeout(ctx, p.patience/4)
	defer cancel()
	all := make([]WorkerStatus, len(addresses))
	var asking sync.WaitGroup
	for i, address := range addresses {
		asking.Go(func() {
			var err error
			if all[i], err = call[WorkerStatus](ctx, p, address, wire.Status, wire.Nothing{}); err != nil {
				if errors.Is(err, context.DeadlineExceeded) {
					err = fmt.Errorf("it gave no answer within %v", p.patience/4)
				}
				all[i] = WorkerStatus{Address: address, Fault: err.Error()}
			}
		})
	}
	asking.Wait()
	return all
}

func merged(workers []WorkerStatus) Status {
	s := Status{Workers: workers}
	for _, w := range workers {
		for _, q := range w.Queries {
			if at := slices.IndexFunc(s.Queries, func(other QueryStatus) bool { return other.ID == q.ID }); at < 0 {
				s.Queries = append(s.Queries, q)
			} else if s.Queries[at].Tasks += q.Tasks; q.Started.Before(s.Queries[at].Started) {
				s.Queries[at].Started = q.Started
			}
		}
	}
	slices.SortFunc(s.Queries, func(a, b QueryStatus) int {
		if a.running() != b.running() {
			return a.Ended.Compare(b.Ended)
		}
		return b.Started.Compare(a.Started)
	})
	return s
}

// Status returns how w fares.
func (w *Worker) Status() WorkerStatus {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	s := WorkerStatus{
		Address: w.Addr(), Draining: w.draining.Load(), Started: w.started, Goroutines: runtime.NumGoroutine(),
		MemoryLimit: int64(w.memory), MemoryBytes: int64(memory[0].Value.Uint64() - memory[1].Value.Uint64()), ReceivedBytes: w.peers.received.Load(),
	}
	if w.page != nil {
		s.Page = "http://" + w.page.Addr + "/?token=" + w.peers.credentials.PageToken
	}
	w.store.count(&s)
	w.activity.count(&s)
	return s
}

// activity is the tasks and queries that a worker has seen.
type activity struct {
	logger           *slog.Logger
	mu               sync.Mutex
	running, largest int
	done, failed     int64
	queries          []*watched // earliest first
}

type watched struct {
	QueryStatus
	session string
}

// start records a task, and returns the function that records its end.
func (a *activity) start(q wire.Query, session string) func(error) {
	const recent = 20
	a.mu.Lock()
	defer a.mu.Unlock()
	at := slices.IndexFunc(a.queries, func(w *watched) bool { return w.ID == q.ID })
	if at < 0 {
		if old := slices.IndexFunc(a.queries, func(w *watched) bool { return !w.running() }); len(a.queries) >= recent && old >= 0 {
			a.queries = slices.Delete(a.queries, old, old+1)
		}
		at, a.queries = len(a.queries), append(a.queries, &watched{QueryStatus{ID: q.ID, Plan: q.Plan, Started: time.Now()}, session})
	}
	a.queries[at].Tasks++
	a.running++
	return func(err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.running--; err == nil {
			a.done++
			return
		}
		a.failed++
		a.logger.Debug("task failed", "query", q.ID, "cause", err)
	}
}

func (a *activity) gathered(rows int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.largest = max(a.largest, rows)
}

func (a *activity) end(queries ...wire.Query) {
	for _, q := range queries {
		a.endWhere(q.Error, func(w *watched) bool { return w.ID == q.ID })
	}
}

func (a *activity) endWhere(failure string, matches func(*watched) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, w := range a.queries {
		if w.running() && matches(w) {
			w.Ended, w.Error = time.Now(), failure
			a.logger.Debug("query ended", "query", w.ID, "tasks", w.Tasks, "took", w.Took(), "state", w.State())
		}
	}
}

func (a *activity) count(s *WorkerStatus) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s.RunningTasks, s.LargestInput, s.DoneTasks, s.FailedTasks = a.running, a.largest, a.done, a.failed
	for _, w := range slices.Backward(a.queries) {
		s.Queries = append(s.Queries, w.QueryStatus)
	}
}
