package stream

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// frameOf has a column for each field of a struct or key of a map, and else one called "value".
func frameOf[T any](rows []T) (df *frame.DataFrame, _ error) {
	if maps, ok := any(rows).([]map[string]any); ok {
		df = convert.FromMaps(maps)
	} else if _, err := govalue.Fields(reflect.TypeFor[T]()); err == nil {
		df = convert.FromStructs(rows)
	} else {
		df = series.Of("value", rows).ToFrame()
	}
	return df, df.Err()
}

// ToFrame runs the stream and returns its elements as rows. A struct or a map[string]any gives a column for each field; other values give one called "value".
func (s Stream[T]) ToFrame(ctx context.Context) (*frame.DataFrame, error) {
	rows, err := s.Collect(ctx)
	if err != nil {
		return nil, err
	}
	return frameOf(rows)
}

// CountWindows yields a frame, as [Stream.ToFrame] makes, for each size elements. With opt.Step the windows slide by that many.
// If the stream ends with elements that no window has had, a last one is shorter.
func CountWindows[T any](s Stream[T], size int, options ...opt.ForCountWindows) Stream[*frame.DataFrame] {
	return TryMap(runs("CountWindows", s, size, int(option.Or(options, opt.Step(size)))), frameOf)
}

// Window is the events from Start up to, but without, End, in order of time.
type Window struct {
	Start, End time.Time
	Frame      *frame.DataFrame
}

// TimeWindows yields a window for each span of some length in which there are events, by the time that at reads from each.
// Windows start at multiples of opt.Slide from the midnight in UTC that begins 1970, and their times are in UTC.
//
// A window is yielded once an event has come that is opt.Lateness past its end, or when the stream ends.
// An event that comes after that is an error, unless opt.Ignore drops it from those windows.
func TimeWindows[T any](s Stream[T], at func(T) time.Time, length time.Duration, options ...opt.ForTimeWindows) Stream[Window] {
	slide, lateness := time.Duration(option.Or(options, opt.Slide(length))), time.Duration(option.Get[opt.Lateness](options))
	switch {
	case s == nil || at == nil:
		return failed[Window](errNil)
	case length <= 0 || slide <= 0 || lateness < 0:
		return failed[Window](fmt.Errorf("stream: TimeWindows: the length (%s) and slide (%s) must be positive, and the lateness (%s) not negative", length, slide, lateness))
	}
	return func(ctx context.Context, yield func(Window) bool) error {
		w := &windower[T]{length: length, slide: slide, yield: yield, more: true}
		var latest time.Time
		upstream := s(ctx, func(v T) bool {
			t := at(v).UTC()
			if w.seen++; w.seen == 1 || t.After(latest) {
				latest = t
				w.closeUpTo(ctx, latest.Add(-lateness))
			}
			if start := w.firstStart(t); !start.After(t) && start.Before(w.next) && option.Get[opt.Errors](options) != opt.Ignore {
				w.err = fmt.Errorf("stream: TimeWindows: an event at %s came after one at %s had closed its window; allow for that with opt.Lateness, or drop it with opt.Ignore",
					t.Format(time.RFC3339Nano), latest.Format(time.RFC3339Nano))
			} else if !t.Before(w.next) && !start.After(t) {
				heap.Push(&w.pending, event[T]{t, w.seen, v})
			}
			return w.more && w.err == nil
		})
		if upstream == nil {
			w.closeUpTo(ctx, latest.Add(length))
		}
		return cmp.Or(w.err, upstream)
	}
}

type event[T any] struct {
	at     time.Time
	number int64
	value  T
}

// events is a heap with the earliest first.
type events[T any] []event[T]

func (e events[T]) Len() int      { return len(e) }
func (e events[T]) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e *events[T]) Push(x any)   { *e = append(*e, x.(event[T])) }

func (e events[T]) Less(i, j int) bool {
	return cmp.Or(e[i].at.Compare(e[j].at), cmp.Compare(e[i].number, e[j].number)) < 0
}

func (e *events[T]) Pop() any {
	last := (*e)[len(*e)-1]
	*e = slices.Delete(*e, len(*e)-1, len(*e))
	return last
}

type windower[T any] struct {
	length, slide time.Duration
	yield         func(Window) bool
	next          time.Time // the start of the first window that is still open
	seen          int64
	pending       events[T]
	// The events that the last window had, in order.
	times []time.Time
	rows  []T
	more  bool
	err   error
}

// firstStart returns the start of the first window that ends after t.
func (w *windower[T]) firstStart(t time.Time) time.Time {
	epoch := time.Unix(0, 0)
	shift := epoch.Sub(epoch.Truncate(w.slide)) // Truncate counts from year 1
	return t.Add(-w.length).Add(-shift).Truncate(w.slide).Add(shift).Add(w.slide)
}

// closeUpTo yields the windows that end no later than watermark.
func (w *windower[T]) closeUpTo(ctx context.Context, watermark time.Time) {
	open := w.firstStart(watermark)
	for w.more && w.err == nil && w.next.Before(open) && len(w.times)+len(w.pending) > 0 {
		if len(w.times) == 0 {
			if start := w.firstStart(w.pending[0].at); start.After(w.next) {
				w.next = start
				continue
			}
		}
		end := w.next.Add(w.length)
		for len(w.pending) > 0 && w.pending[0].at.Before(end) {
			e := heap.Pop(&w.pending).(event[T])
			place, _ := slices.BinarySearchFunc(w.times, e.at, func(held, t time.Time) int { return cmp.Or(held.Compare(t), -1) })
			w.times, w.rows = slices.Insert(w.times, place, e.at), slices.Insert(w.rows, place, e.value)
		}
		df, err := frameOf(w.rows)
		if w.err = cmp.Or(err, ctx.Err()); w.err == nil {
			w.more = w.yield(Window{w.next, end, df})
		}
		w.next = w.next.Add(w.slide)
		gone, _ := slices.BinarySearchFunc(w.times, w.next, time.Time.Compare)
		w.times, w.rows = slices.Delete(w.times, 0, gone), slices.Delete(w.rows, 0, gone)
	}
	w.next = open
}
