package flow_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quolldf/quoll/flow"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

func TestFieldsBesideAnEmbeddedTimeCount(t *testing.T) {
	type reading struct {
		time.Time
		Value int
	}
	o, w := flow.Store(t.TempDir()), alone(task("same", func(r reading) (reading, error) { return r, nil }))
	expect(t, w, o, reading{Value: 1}, reading{Value: 1}, "same ran")
	expect(t, w, o, reading{Value: 2}, reading{Value: 2}, "same ran")
	expect(t, w, o, reading{Value: 1}, reading{Value: 1}, "same cached")
}

func TestKeptTimesAreExact(t *testing.T) {
	o, w := flow.Store(t.TempDir()), alone(task("same", func(at time.Time) (time.Time, error) { return at, nil }))
	for _, at := range []time.Time{time.Date(1880, 1, 1, 0, 0, 0, 1, time.FixedZone("LMT", 3208)), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)} {
		for range 2 {
			if got, err := w.Run(t.Context(), at, o); err != nil || !got.Equal(at) || got.String() != at.String() {
				t.Errorf("got %v, %v, want %v", got, err, at)
			}
		}
	}
}

func TestReturningAnInputLeavesItAlone(t *testing.T) {
	type frames struct {
		Map     map[string]*frame.DataFrame
		List    []*frame.DataFrame
		Pointer **frame.DataFrame
	}
	lazy := frame.New(series.Of("a", []int{2, 1})).SortValues("a")
	in := frames{map[string]*frame.DataFrame{"x": lazy, "y": lazy}, []*frame.DataFrame{lazy}, new(lazy)}
	out, err := alone(task("same", func(f frames) (frames, error) { return f, nil })).Run(t.Context(), in, flow.Store(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	all := func(f frames) []*frame.DataFrame {
		return []*frame.DataFrame{f.Map["x"], f.Map["y"], f.List[0], *f.Pointer}
	}
	for i, df := range all(out) {
		if all(in)[i] != lazy || df == lazy || df.String() != lazy.String() {
			t.Errorf("frame %d was replaced in the input, or is not computed in the result:\n%v", i, df)
		}
	}
}

func TestWaitingTasksDoNotStartAfterCancelling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		calls := 0
		act := task("act", func(n int) (int, error) {
			time.Sleep(time.Second) // until the others wait for their turn
			calls++
			cancel()
			return n, nil
		})
		act.Always = true
		_, err := flow.Workflow[[]int, []int]{Name: "all", Define: func(r *flow.Run, list []int) flow.Value[[]int] {
			return act.Map(r, flow.Const(list))
		}}.Run(ctx, []int{1, 2, 3}, flow.Store(t.TempDir()), flow.Parallel(1))
		if calls != 1 || !errors.Is(err, context.Canceled) {
			t.Errorf("got %d calls and %v, want 1 and a cancellation", calls, err)
		}
	})
}
