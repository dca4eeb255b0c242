// Package meter records the steps that a query runs, with their rows and time, for EXPLAIN ANALYZE and progress bars.
//
// There is one clock, that of the calling goroutine. It takes its share of every step's batches,
// so the steps' times add up to the query's. All methods do nothing on nil.
package meter

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quolldf/quoll/internal/naming"
)

// Meter watches one query.
type Meter struct {
	// ToRead is how many rows the query expects to read from files, and Read how many it has.
	ToRead, Read atomic.Int64
	// Bytes is how many have been read from files.
	Bytes atomic.Int64
	// listener, if set, hears of those three, and the meter keeps no steps.
	listener func(*Meter)
	told     time.Time

	mu      sync.Mutex
	root    Step
	current *Step
	since   time.Time
}

// Step is one operator.
type Step struct {
	meter  *Meter
	name   fmt.Stringer
	inputs []*Step
	spent  time.Duration
	rows   atomic.Int64
	// passes says that the step has the rows of its input.
	passes bool
	// merges says that the step stands for all below it too.
	merges bool
}

type key struct{}

// New returns a meter, and the context under which work reports to it.
func New(ctx context.Context) (context.Context, *Meter) {
	m := &Meter{since: time.Now()}
	m.root.meter, m.current = m, &m.root
	return context.WithValue(ctx, key{}, m), m
}

// Listen returns a context under which any number of queries tell a listener now and then how much they have read.
func Listen(ctx context.Context, listener func(*Meter)) context.Context {
	ctx, m := New(ctx)
	m.listener = listener
	return ctx
}

func (m *Meter) tell(always bool) {
	if m.listener == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if always || time.Since(m.told) >= 100*time.Millisecond {
		m.listener(m)
		m.told = time.Now()
	}
}

// Counting returns a reader whose bytes the meter counts.
func (m *Meter) Counting(r io.ReaderAt) io.ReaderAt {
	if m == nil {
		return r
	}
	return counting{r, m}
}

type counting struct {
	io.ReaderAt
	meter *Meter
}

func (c counting) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	c.meter.Bytes.Add(int64(n))
	c.meter.tell(false)
	return n, err
}

// Of returns the meter of a context, or nil.
func Of(ctx context.Context) *Meter {
	m, _ := ctx.Value(key{}).(*Meter)
	return m
}

// Current returns the step that the clock runs for.
func (m *Meter) Current() *Step {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current
}

// Input adds a step below s. If it passes all its own input's rows on, it needs no count of its own.
func (s *Step) Input(name fmt.Stringer, passes bool) *Step {
	if s == nil || s.merges || s.meter.listener != nil {
		return s
	}
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	s.inputs = append(s.inputs, &Step{meter: s.meter, name: name, passes: passes})
	return s.inputs[len(s.inputs)-1]
}

// Merged adds a step below s that stands for any number of further ones, with the sum of their rows.
func (s *Step) Merged(name fmt.Stringer) *Step {
	if s = s.Input(name, false); s != nil {
		s.merges = true
	}
	return s
}

// Time runs the clock for s if this is worker 0, and returns the step that had it: defer s.Time(worker).Time(worker).
func (s *Step) Time(worker int) (previous *Step) {
	if s == nil || worker != 0 || s.meter.listener != nil {
		return nil
	}
	return s.meter.switchTo(s)
}

func (m *Meter) switchTo(s *Step) (previous *Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.current.spent += now.Sub(m.since)
	previous, m.current, m.since = m.current, s, now
	return previous
}

// Count adds to the rows that s has given.
func (s *Step) Count(rows int) {
	if s != nil {
		s.rows.Add(int64(rows))
	}
}

// Scanned is Count for rows that s has read from a file.
func (s *Step) Scanned(rows int) {
	if s.Count(rows); s != nil {
		s.meter.tell(s.meter.Read.Add(int64(rows)) == s.meter.ToRead.Load())
	}
}

func (s *Step) count() int64 {
	for s.passes && len(s.inputs) > 0 {
		s = s.inputs[0]
	}
	return s.rows.Load()
}

// Report returns a finished query's steps, one a line above its inputs, with the rows that each gave and the time that it took itself.
func (m *Meter) Report() string {
	const deepest = 40 // indenting further would make long plans quadratic
	m.switchTo(&m.root)
	var b strings.Builder
	var write func(s *Step, depth int)
	total := m.root.spent
	write = func(s *Step, depth int) {
		total += s.spent
		fmt.Fprintf(&b, "%12d %10.3f  %s%s\n", s.count(), s.spent.Seconds()*1e3, strings.Repeat("  ", min(depth, deepest)), s.name)
		for _, input := range s.inputs {
			write(input, depth+1)
		}
	}
	fmt.Fprintf(&b, "%12s %10s  step\n", "rows", "ms")
	for _, s := range m.root.inputs {
		write(s, 0)
	}
	fmt.Fprintf(&b, "%12s %10.3f  in all\n", "", total.Seconds()*1e3)
	return naming.Plain(b.String())
}
