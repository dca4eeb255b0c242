package flow

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/quolldf/quoll/flow/internal/store"
)

// Value is a result that may not be ready. Tasks that take it wait for it, and must not change it.
type Value[T any] struct{ *promise }

type promise struct {
	ready chan struct{}
	// Once ready:
	held  *held
	err   error
	tasks []int // that it came from
}

// held is a value, which is read from the store only if a task that really runs needs it.
type held struct {
	get    func() (any, error)
	digest func(*execution) (store.Digest, error)
}

func as[T any](h *held) (T, error) {
	value, err := h.get()
	typed, _ := value.(T)
	return typed, err
}

func settled(h *held, err error) *promise {
	p := &promise{ready: make(chan struct{}), held: h, err: err}
	close(p.ready)
	return p
}

func (p *promise) wait() (*held, error) {
	if p == nil {
		return nil, errors.New("a Value is missing: pass one that Start or Const gave")
	}
	<-p.ready
	return p.held, p.err
}

// sources follows wait.
func (p *promise) sources() []int {
	if p == nil {
		return nil
	}
	return p.tasks
}

// later returns the promise that settle fills in on a goroutine of its own.
func (r *Run) later(settle func(p *promise)) *promise {
	p := &promise{ready: make(chan struct{})}
	r.pending.Go(func() {
		defer close(p.ready)
		settle(p)
	})
	return p
}

// Const returns a value that is ready.
func Const[T any](value T) Value[T] {
	return Value[T]{settled(&held{
		get:    func() (any, error) { return value, nil },
		digest: func(x *execution) (store.Digest, error) { return x.store.Digest(x.ctx, reflect.ValueOf(&value).Elem()) },
	}, nil)}
}

// Then defines more of the workflow once a value is ready. It is how workflows branch and loop:
//
//	flow.Then(r, rows, func(r *flow.Run, n int) flow.Value[string] {
//		if n == 0 {
//			return flow.Const("nothing new")
//		}
//		return publish.Start(r, table)
//	})
func Then[T, R any](r *Run, v Value[T], define func(r *Run, value T) Value[R]) Value[R] {
	return Value[R]{r.later(func(p *promise) {
		var value T
		h, err := v.wait()
		if p.tasks = v.sources(); err == nil {
			value, err = as[T](h)
		}
		if p.err = err; err != nil {
			return
		}
		next := r.guarded(func() *promise {
			return define(&Run{r.execution, r.prefix, slices.Concat(r.after, p.tasks)}, value).promise
		})
		if p.held, p.err = next.wait(); next.tasks != nil {
			p.tasks = next.tasks
		}
	})}
}

// Pair is what [Both] gives.
type Pair[A, B any] struct {
	First  A
	Second B
}

// Both returns two values as one, for a task with two inputs.
func Both[A, B any](r *Run, a Value[A], b Value[B]) Value[Pair[A, B]] {
	return Value[Pair[A, B]]{r.gather([]*promise{a.promise, b.promise}, func(parts []*held) (any, error) {
		first, err := as[A](parts[0])
		second, otherErr := as[B](parts[1])
		return Pair[A, B]{first, second}, cmp.Or(err, otherErr)
	})}
}

// All returns any number of values as one.
func All[T any](r *Run, values ...Value[T]) Value[[]T] {
	promises := make([]*promise, len(values))
	for i, v := range values {
		promises[i] = v.promise
	}
	return Value[[]T]{r.gather(promises, func(parts []*held) (_ any, err error) {
		all := make([]T, len(parts))
		for i := 0; err == nil && i < len(all); i++ {
			all[i], err = as[T](parts[i])
		}
		return all, err
	})}
}

func (r *Run) gather(promises []*promise, combine func([]*held) (any, error)) *promise {
	return r.later(func(p *promise) {
		parts := make([]*held, len(promises))
		for i, part := range promises {
			h, err := part.wait()
			parts[i], p.err, p.tasks = h, cmp.Or(p.err, err), append(p.tasks, part.sources()...)
		}
		p.held = &held{
			get: sync.OnceValues(func() (any, error) { return combine(parts) }),
			digest: func(x *execution) (_ store.Digest, err error) {
				digests := make([]string, len(parts))
				for i := 0; err == nil && i < len(parts); i++ {
					var d store.Digest
					d, err = parts[i].digest(x)
					digests[i] = string(d)
				}
				return store.DigestOf(digests...), err
			},
		}
	})
}
