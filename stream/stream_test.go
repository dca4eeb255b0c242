package stream_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/checked"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/stream"
)

var naturals = stream.FromSeq(func(yield func(int) bool) {
	for i := 0; yield(i); i++ {
	}
})

func add(a, b int) int { return a + b }

func expect[T any](t *testing.T, s stream.Stream[T], want ...T) {
	t.Helper()
	if got, err := s.Collect(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func expectError[T any](t *testing.T, s stream.Stream[T], want string) {
	t.Helper()
	if got, err := s.Collect(t.Context()); err == nil || !strings.Contains(err.Error(), want) || got != nil {
		t.Errorf("got %v, %v; want the error %q", got, err, want)
	}
}

func TestStepsOnAnEndlessSource(t *testing.T) {
	odd := naturals.Filter(func(n int) bool { return n%2 == 1 })
	expect(t, odd.Reduce(add).Take(4), 1, 4, 9, 16)
	expect(t, stream.Chain(odd.Take(1), odd.Take(0), naturals, nil).Take(3), 1, 0, 1)
	expect(t, stream.FlatMap(naturals, func(n int) []int { return slices.Repeat([]int{n}, n) }).Take(4), 1, 2, 2, 3)
	expect(t, stream.Batch(naturals.Take(5), 2), []int{0, 1}, []int{2, 3}, []int{4})
	expect(t, stream.KeyBy(naturals, func(n int) int { return n % 2 }).Reduce(add).Take(5), 0, 1, 2, 4, 6)
	expect(t, stream.FromSeries[int](series.Range("n", 3, 5)), 3, 4)
	expect(t, stream.FromFrame[struct{ N int }](series.Range("n", 3, 4).ToFrame()), struct{ N int }{3})
}

func TestErrorsTravelDown(t *testing.T) {
	numbers := stream.TryMap(stream.FromSlice([]string{"1", "x"}), strconv.Atoi)
	expectError(t, stream.Batch(stream.Chain(numbers, naturals), 5), "invalid syntax")
	expectError(t, stream.ParallelMap(numbers, 2, func(_ context.Context, n int) (int, error) { return n, nil }), "invalid syntax")
	expectError(t, stream.ParallelMap(naturals, 2, func(_ context.Context, n int) (int, error) { return 1 / (n - 5), nil }), "divide by zero")
	expectError(t, naturals.Filter(nil), "is nil")
	expectError(t, stream.Batch(naturals, 0), "at least 1")
	expect(t, numbers.Take(1), 1)
}

func TestReaders(t *testing.T) {
	expect(t, stream.FromReader(strings.NewReader("\ufeffé\r\n\nlast")), "é", "", "last")
	expect(t, stream.FromJSONLines[int](strings.NewReader("1\n \n2\n")), 1, 2)
	expectError(t, stream.FromJSONLines[int](strings.NewReader("1\n\n{\n")), "line 3: unexpected end")
	var lines []string
	for line, err := range stream.FromReader(io.MultiReader(strings.NewReader("whole\npar"), iotest.ErrReader(io.ErrClosedPipe))).Iter(t.Context()) {
		lines = append(lines, fmt.Sprint(line, err))
	}
	if want := []string{"whole<nil>", "stream: line 2: " + io.ErrClosedPipe.Error()}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestCancellingEndsASourceThatWaits(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(r.Close(), w.Close()) }()
	for _, s := range []stream.Stream[int]{stream.FromChan(make(chan int)), stream.FromJSONLines[int](r), naturals} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		if _, err := stream.Fold(ctx, s, 0, add); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
}

// A goroutine that is left behind fails a synctest.
func TestParallelMapKeepsOrderAndLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		slow := func(ctx context.Context, n int) (int, error) {
			started.Add(1)
			select {
			case <-time.After(time.Duration(3-n%3) * time.Second):
			case <-ctx.Done():
			}
			return n, ctx.Err()
		}
		expect(t, stream.ParallelMap(naturals, 3, slow).Take(7), 0, 1, 2, 3, 4, 5, 6)
		if n := started.Load(); n > 7+2*3 {
			t.Errorf("it read %d elements", n)
		}
		expect(t, stream.ParallelMap(naturals.Take(3), 3, slow, opt.Unordered(true)), 2, 1, 0)
		idle := make(chan int, 1)
		idle <- 2
		expect(t, stream.ParallelMap(stream.FromChan(idle), 1, slow).Take(1), 2)
	})
}

func TestAHundredMillionElementsTakeNoMoreMemory(t *testing.T) {
	const n = 100_000_000
	if checked.Enabled {
		t.Skip("the race detector makes it slow")
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	total, err := stream.Fold(t.Context(), stream.Map(naturals.Take(n), func(n int) int { return 2*n + 1 }), 0, add)
	if runtime.ReadMemStats(&after); err != nil || total != n*n || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("got %d, %v after allocating %d bytes", total, err, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestCountWindows(t *testing.T) {
	windows := func(n, size, step int) stream.Stream[[]int] {
		return stream.TryMap(stream.CountWindows(naturals.Take(n), size, opt.Step(step)), func(df *frame.DataFrame) ([]int, error) {
			return series.Values[int](t.Context(), df.Col("value"))
		})
	}
	expect(t, windows(4, 3, 1), []int{0, 1, 2}, []int{1, 2, 3})
	expect(t, windows(6, 3, 2), []int{0, 1, 2}, []int{2, 3, 4}, []int{4, 5})
	expect(t, windows(7, 2, 3), []int{0, 1}, []int{3, 4}, []int{6})
}

func TestTimeWindowsHoldWhatANaiveSearchFinds(t *testing.T) {
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		length, slide, lateness := 1+r.IntN(9), 1+r.IntN(9), r.IntN(6)
		var seconds []int
		for now := -30; now < 60; now += r.IntN(4) * r.IntN(5) {
			seconds = append(seconds, now-r.IntN(lateness+1))
		}
		var want []string
		for start := -40 * slide; start < 60; start += slide {
			if in := slices.DeleteFunc(slices.Sorted(slices.Values(seconds)), func(s int) bool { return s < start || s >= start+length }); len(in) > 0 {
				want = append(want, fmt.Sprint(start, start+length, in))
			}
		}
		windows := stream.TimeWindows(stream.FromSlice(seconds), at, time.Duration(length)*time.Second,
			opt.Slide(time.Duration(slide)*time.Second), opt.Lateness(time.Duration(lateness)*time.Second))
		expect(t, stream.TryMap(windows, func(w stream.Window) (string, error) {
			in, err := series.Values[int](t.Context(), w.Frame.Col("value"))
			return fmt.Sprint(w.Start.Unix(), w.End.Unix(), in), err
		}), want...)
	}
	late := stream.FromSlice([]int{1, 12, 11, 9})
	expectError(t, stream.TimeWindows(late, at, 10*time.Second), "an event at 1970-01-01T00:00:09Z came after")
	expect(t, stream.TryMap(stream.TimeWindows(late, at, 10*time.Second, opt.Ignore), func(w stream.Window) (int, error) { return w.Frame.Len(t.Context()) }), 1, 2)
}
