package stream

import (
	"context"
	"fmt"
	"sync"

	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
)

// MaxWorkers is the most goroutines of a [ParallelMap].
const MaxWorkers = 1 << 16

type outcome[R any] struct {
	number int
	value  R
	err    error
}

// ParallelMap is [TryMap] on so many goroutines, for work that is slow or waits. Results keep their order, unless given
// opt.Unordered(true). It reads at most twice as many elements ahead as it has workers. A panic becomes an error,
// and the context that f gets ends when the stream does.
func ParallelMap[T, R any](s Stream[T], workers int, f func(context.Context, T) (R, error), options ...opt.ForParallelMap) Stream[R] {
	switch {
	case s == nil || f == nil:
		return failed[R](errNil)
	case workers < 1 || workers > MaxWorkers:
		return failed[R](fmt.Errorf("stream: ParallelMap: there must be 1 to %d workers, not %d", MaxWorkers, workers))
	}
	unordered := bool(option.Get[opt.Unordered](options))
	return func(outer context.Context, yield func(R) bool) error {
		ctx, cancel := context.WithCancel(outer)
		// An element holds a ticket from being read until it is yielded, so no send on the other channels waits.
		tickets, inputs, results := make(chan struct{}, 2*workers), make(chan outcome[T], 2*workers), make(chan outcome[R], 2*workers)
		var (
			running  sync.WaitGroup
			upstream error
		)
		running.Go(func() {
			defer close(inputs)
			defer par.Recover(&upstream)
			upstream = feed(ctx, s, tickets, inputs)
		})
		for range workers {
			running.Go(func() {
				for in := range inputs {
					results <- call(ctx, f, in)
				}
			})
		}
		go func() {
			running.Wait()
			close(results)
		}()
		defer func() {
			cancel()
			for range results { // until all have stopped
			}
		}()
		next, waiting := 0, map[int]outcome[R]{}
		for result := range results {
			if unordered {
				result.number = next
			}
			waiting[result.number] = result
			for ready, ok := waiting[next]; ok; ready, ok = waiting[next] {
				if ready.err != nil || !yield(ready.value) {
					return ready.err
				}
				delete(waiting, next)
				next++
				<-tickets
			}
		}
		if upstream == nil {
			return outer.Err()
		}
		return upstream
	}
}

func feed[T any](ctx context.Context, s Stream[T], tickets chan<- struct{}, inputs chan<- outcome[T]) error {
	number := 0
	tickets <- struct{}{}
	return s(ctx, func(v T) bool {
		inputs <- outcome[T]{number: number, value: v}
		number++
		select {
		case tickets <- struct{}{}:
			return ctx.Err() == nil
		case <-ctx.Done():
			return false
		}
	})
}

func call[T, R any](ctx context.Context, f func(context.Context, T) (R, error), in outcome[T]) (out outcome[R]) {
	defer par.Recover(&out.err)
	if out.number, out.err = in.number, ctx.Err(); out.err == nil {
		out.value, out.err = f(ctx, in.value)
	}
	return out
}
