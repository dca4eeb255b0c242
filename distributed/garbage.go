package distributed

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

// collectGarbage runs the collector between queries, until ctx ends. By its own pace it would wait for the heap to double, and
// each query would meanwhile fault in fresh pages. Columns hold no pointers, so a collection is quick however large they are.
func (w *Worker) collectGarbage(ctx context.Context) {
	const (
		worthwhile = 4 << 20
		// restPerWork keeps the collections to a tenth of the time, in a program whose own heap makes them slow.
		restPerWork = 9
	)
	// When the worker has been idle for a while, the system gets back the pages that no query has taken up again.
	idleAfter, idle := w.peers.patience, (<-chan time.Time)(nil)
	for needed, _, _ := w.heapBytes(); ; {
		collect := runtime.GC
		select {
		case <-ctx.Done():
			return
		case <-idle:
			if _, _, busy := w.heapBytes(); busy {
				idle = time.After(idleAfter)
				continue
			}
			collect, idle = debug.FreeOSMemory, nil
		case <-w.dropped:
			idle = time.After(idleAfter)
			// With more garbage than partitions, a collection would shrink the heap, and the next query would have to grow it again.
			if rest, held, busy := w.heapBytes(); busy || rest-needed < worthwhile || rest-needed > held {
				continue
			}
		}
		before := collecting()
		collect()
		needed, _, _ = w.heapBytes()
		_ = sleep(ctx, restPerWork*(collecting()-before)) // the loop sees an end
	}
}

// collecting returns the processor time that the collector has taken so far.
func collecting() time.Duration {
	seconds := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}}
	metrics.Read(seconds)
	return time.Duration(seconds[0].Value.Float64() * float64(time.Second))
}

// heapBytes returns how much the heap has beside the partitions and in them, and whether a query may be using the rest.
func (w *Worker) heapBytes() (rest, held int64, busy bool) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	var s WorkerStatus
	w.store.count(&s)
	w.activity.count(&s)
	return int64(heap[0].Value.Uint64()) - s.HeldBytes, s.HeldBytes, s.RunningTasks > 0 || slices.ContainsFunc(s.Queries, QueryStatus.running)
}

// noteGarbage tells collectGarbage that a query has ended, or that partitions have been dropped.
func (w *Worker) noteGarbage() {
	select {
	case w.dropped <- struct{}{}:
	default:
	}
}
