package par

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestACallStartsNoWorkersWhileOthersHaveAllCores(t *testing.T) {
	const threads, pieces = 2, 100
	ctx, release := WithThreads(t.Context(), threads), make(chan struct{})
	var inside, others sync.WaitGroup
	for range max(threads, runtime.GOMAXPROCS(0)) {
		inside.Add(1)
		others.Go(func() {
			_ = Each(ctx, threads, func(_, piece int) error {
				if piece == 0 {
					inside.Done()
					<-release
				}
				return nil
			})
		})
	}
	inside.Wait()
	var own atomic.Int64
	err := Each(ctx, pieces, func(worker, _ int) error {
		if runtime.Gosched(); worker == 0 {
			own.Add(1)
		}
		return nil
	})
	close(release)
	if others.Wait(); err != nil || own.Load() != pieces || running.Load() != 0 {
		t.Errorf("the caller did %d of %d pieces, %d workers still count as running, and the error is %v", own.Load(), pieces, running.Load(), err)
	}
}
