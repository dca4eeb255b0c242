// Package par spreads numbered pieces of work over the processor's cores.
package par

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

type threadsKey struct{}

// WithThreads limits the work done under the returned context to n goroutines.
func WithThreads(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, threadsKey{}, n)
}

// Workers returns how many goroutines Each may use for n pieces: at least one.
func Workers(ctx context.Context, n int) int {
	if n <= 1 {
		return 1
	}
	threads, ok := ctx.Value(threadsKey{}).(int)
	if !ok {
		threads = runtime.GOMAXPROCS(0)
	}
	return max(1, min(n, threads))
}

// Pin returns a context under which Workers never exceeds its answer for n
// pieces now, even if GOMAXPROCS changes, and that answer. Callers that keep
// state for each worker size it with this.
func Pin(ctx context.Context, n int) (context.Context, int) {
	workers := Workers(ctx, n)
	if n > 1 {
		ctx = WithThreads(ctx, workers)
	}
	return ctx, workers
}

// running counts the goroutines that work in calls of Each that may use several, over all queries.
var running atomic.Int64

// turn is how long a worker keeps a core before it offers it to others. The runtime would let it have 10 ms.
const turn = 500 * time.Microsecond

// Each calls do for pieces 0 to n-1. Each worker gets its pieces in rising order,
// and worker 0 is the calling goroutine. The others start only as cores are free, so no piece may wait for a later one.
// It stops at a cancelled context or an error, and returns the error of the lowest piece. A panic becomes an error.
func Each(ctx context.Context, n int, do func(worker, piece int) error) error {
	workers := Workers(ctx, n)
	if workers == 1 {
		for piece := range n {
			if err := guarded(ctx, do, 0, piece); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	var (
		next     atomic.Int64
		mu       sync.Mutex
		first    error
		failedAt = n
		wg       sync.WaitGroup
	)
	cores := int64(max(workers, runtime.GOMAXPROCS(0)))
	work := func(worker int, before func()) {
		defer running.Add(-1)
		offered := time.Now()
		for piece := int(next.Add(1)) - 1; piece < n; piece = int(next.Add(1)) - 1 {
			before()
			if err := guarded(ctx, do, worker, piece); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if piece < failedAt {
					first, failedAt = err, piece
				}
				mu.Unlock()
			}
			// With more queries than cores, taking turns would only have more of them hold memory at once.
			if running.Load() == cores && time.Since(offered) > turn {
				runtime.Gosched()
				offered = time.Now()
			}
		}
	}
	started := 1
	running.Add(1)
	work(0, func() {
		for ; started < workers && running.Load() < cores; started++ {
			worker := started
			running.Add(1)
			wg.Go(func() { work(worker, func() {}) })
			// The scheduler saves the newest goroutine for this core, and an idle one naps before it takes that.
			go func() {}()
		}
	})
	wg.Wait()
	return first
}

// Ranges calls do for consecutive ranges of up to size of n rows, as Each does for pieces.
func Ranges(ctx context.Context, n, size int, do func(worker, lo, hi int) error) error {
	return Each(ctx, Pieces(n, size), func(worker, piece int) error {
		return do(worker, piece*size, min(n, (piece+1)*size))
	})
}

// Pieces returns how many ranges of up to size cover n rows.
func Pieces(n, size int) int { return (n + size - 1) / size }

func guarded(ctx context.Context, do func(worker, piece int) error, worker, piece int) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer Recover(&err)
	return do(worker, piece)
}

// Recover, when deferred, turns a panic into an error with its stack.
func Recover(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}
