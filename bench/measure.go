package main

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/quolldf/quoll/frame"
)

type result struct {
	name  string
	times []time.Duration // rising
	// stopping is the longest that a run went on after its context had ended.
	stopping time.Duration
	peers    []timing
}

type job func(context.Context) (*frame.DataFrame, error)

// measure returns the last run's answer. As for the peers, freeing a large one is not timed.
func (r *result) measure(ctx context.Context, run job) (answer *frame.DataFrame, err error) {
	for range *runs {
		if *rows > smallRows {
			runtime.GC()
		}
		start := time.Now()
		if answer, err = run(ctx); err != nil {
			return nil, err
		}
		r.times = append(r.times, time.Since(start))
	}
	slices.Sort(r.times)
	return answer, nil
}

// measureStopping ends the context at points spread over a run.
func (r *result) measureStopping(ctx context.Context, run job) {
	const points = 20
	for point := range time.Duration(points) {
		runtime.GC()
		deadline := time.Now().Add(r.times[0] * point / points)
		ctx, cancel := context.WithDeadline(ctx, deadline)
		_, _ = run(ctx) // it may just finish instead
		r.stopping = max(r.stopping, time.Since(deadline))
		cancel()
	}
}
