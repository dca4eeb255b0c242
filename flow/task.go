package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/quolldf/quoll/flow/internal/store"
	"github.com/quolldf/quoll/internal/gofunc"
)

// Task is a step whose result depends only on its version and its input.
type Task[In, Out any] struct {
	// Name tells the task from all others that use the store.
	Name string
	// Version is yours to change whenever Do changes, since nothing else can tell.
	Version string
	// Do must return soon after its context ends. A frame that it returns is computed as part of it.
	Do func(ctx context.Context, input In) (Out, error)
	// Retries is how often a failed Do is tried again. The first pause is about Backoff, by default
	// a second, and each further one twice as long, up to an hour.
	Retries int
	Backoff time.Duration
	// Timeout, unless zero, ends each try.
	Timeout time.Duration
	// Always runs the task in every run: for one that acts, or that reads what no [File] names.
	Always bool
}

// Start runs the task once its input is ready, unless its result for that input is kept.
func (t Task[In, Out]) Start(r *Run, input Value[In]) Value[Out] {
	r.mu.Lock()
	r.tasks++
	record := store.Step{Number: r.tasks, Name: r.prefix + t.Name, Version: t.Version}
	r.mu.Unlock()
	return Value[Out]{r.later(func(p *promise) {
		in, err := input.wait()
		p.tasks, record.After = []int{record.Number}, slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.after, input.sources()))))
		why := "its input did not come"
		if err == nil {
			r.slots <- struct{}{}
			defer func() { <-r.slots }()
			why = "the run was cancelled"
		}
		if p.err = cmp.Or(r.ctx.Err(), err); p.err != nil {
			record.State, record.Why = store.Skipped, why
			r.log.Note(record)
			return
		}
		record.Started = time.Now()
		if p.held, err = t.resolve(r, in, &record); err != nil {
			record.State, record.Why, p.err = store.Failed, err.Error(), fmt.Errorf("task %s: %w", record.Name, err)
			r.mu.Lock()
			r.failures = append(r.failures, p.err)
			r.mu.Unlock()
		}
		record.Took = time.Since(record.Started)
		r.log.Note(record)
	})}
}

// Map starts the task for each element of a list.
func (t Task[In, Out]) Map(r *Run, inputs Value[[]In]) Value[[]Out] {
	return Then(r, inputs, func(r *Run, inputs []In) Value[[]Out] {
		results := make([]Value[Out], len(inputs))
		for i, input := range inputs {
			results[i] = t.Start(r, Const(input))
		}
		return All(r, results...)
	})
}

func (t Task[In, Out]) resolve(r *Run, in *held, record *store.Step) (*held, error) {
	if t.Name == "" || t.Do == nil || t.Retries < 0 || t.Backoff < 0 || t.Timeout < 0 {
		return nil, errors.New("a task needs a Name and Do, and its Retries, Backoff and Timeout cannot be negative")
	}
	takes, err := store.Signature(reflect.TypeFor[In]())
	gives, alsoErr := store.Signature(reflect.TypeFor[Out]())
	if err = cmp.Or(err, alsoErr); err != nil {
		return nil, err
	}
	pause := cmp.Or(t.Backoff, time.Second)
	for record.Tries = 1; ; record.Tries++ {
		out, err := t.try(r, in, store.DigestOf(t.Version, takes, gives), record)
		if err == nil || record.Tries > t.Retries || errors.Is(err, errRunsOn) {
			return out, err
		}
		select {
		case <-time.After(pause/2 + rand.N(pause)):
			pause = min(2*pause, time.Hour)
		case <-r.ctx.Done():
			return nil, err
		}
	}
}

func (t Task[In, Out]) try(r *Run, in *held, version store.Digest, record *store.Step) (_ *held, err error) {
	key := store.Key{Task: t.Name, Version: version}
	if record.Why = "it always runs"; !t.Always {
		if key.Input, err = in.digest(r.execution); err != nil {
			return nil, err
		}
		var entry *store.Entry
		if record.Why = "a refresh was asked for"; !r.refresh {
			entry, record.Why = r.store.Find(r.ctx, key)
		}
		if entry != nil {
			record.State = store.Cached
			return heldBy(entry, sync.OnceValues(func() (any, error) {
				var out Out
				err := r.store.Load(r.ctx, entry, reflect.ValueOf(&out).Elem())
				return out, err
			})), nil
		}
	}
	input, err := as[In](in)
	if err != nil {
		return nil, err
	}
	record.State = store.Running
	r.log.Note(*record)
	var (
		out   Out
		entry *store.Entry
	)
	err = within(r.ctx, t.Timeout, func(ctx context.Context) (err error) {
		if out, err = t.Do(ctx, input); err == nil {
			entry, err = r.store.Encode(ctx, reflect.ValueOf(&out).Elem(), !t.Always)
		}
		return err
	})
	if err == nil && !t.Always {
		if now, unread := in.digest(r.execution); unread != nil || now != key.Input {
			return nil, cmp.Or(unread, errors.New("its input changed while it ran"))
		}
		err = r.store.Keep(r.ctx, key, entry)
	}
	if err != nil {
		return nil, err
	}
	record.State = store.Ran
	return heldBy(entry, func() (any, error) { return out, nil }), nil
}

func heldBy(entry *store.Entry, get func() (any, error)) *held {
	return &held{get, func(x *execution) (store.Digest, error) { return x.store.Current(x.ctx, entry) }}
}

var errRunsOn = errors.New("it goes on although its context has ended")

// grace is how long a task may take to notice that its context has ended.
const grace = 5 * time.Second

// within calls do under a timeout, and gives up on one that ignores it.
func within(ctx context.Context, timeout time.Duration, do func(context.Context) error) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %s: %w", timeout, context.DeadlineExceeded))
		defer cancel()
	}
	done := make(chan error, 1)
	go func() {
		err := errors.New("it ended its goroutine")
		defer func() { done <- err }()
		defer gofunc.Recover(&err)
		err = do(ctx)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(grace):
			return fmt.Errorf("%w, and %w", context.Cause(ctx), errRunsOn)
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
