// Package par spreads numbered pieces of work over the processor's cores.
package par

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

type threadsKey struct{}

// WithThreads limits the work done under the returned context to n goroutines.
func WithThreads(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, threadsKey{}, n)
}

// Workers returns how many goroutines Each uses for n pieces: at least one.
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

// Each calls do for pieces 0 to n-1. Each worker gets its pieces in rising order,
// and worker 0 is the calling goroutine. It stops at a cancelled context or an
// error, and returns the error of the lowest piece. A panic becomes an error.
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
	work := func(worker int) {
		for piece := int(next.Add(1)) - 1; piece < n; piece = int(next.Add(1)) - 1 {
			if err := guarded(ctx, do, worker, piece); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if piece < failedAt {
					first, failedAt = err, piece
				}
				mu.Unlock()
			}
		}
	}
	for worker := 1; worker < workers; worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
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
