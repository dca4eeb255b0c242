package calendar

import (
	"math"
	"math/bits"
)

// Origin says which time the bins of a fixed frequency pass through.
type Origin uint8

// The origins, as in pandas.
const (
	StartDay Origin = iota // the midnight before the first time
	Start                  // the first time
	End                    // the last time
	EndDay                 // the midnight after the last time
	Given                  // only Bins.Offset
)

// Bins cuts time into the intervals of a positive frequency, as pandas' resample does.
// Those of a calendar frequency hold whole days.
type Bins struct {
	Freq
	Clock
	ClosedRight, LabelRight bool
	Origin                  Origin
	// Offset is ticks to add to the origin.
	Offset int64
}

// Size returns the ticks in a bin of fixed length.
func (b *Bins) Size() int64 { return b.N * b.Length / TickNanos(b.Unit) }

// Anchored reports whether the bins lie the same whatever the first and last time.
func (b *Bins) Anchored() bool {
	if b.Length == 0 {
		return b.N == 1
	}
	return b.Origin == Given || b.Zone == nil && (b.Origin == StartDay || b.Origin == EndDay) && DayNanos%(b.N*b.Length) == 0
}

// FromEnd reports whether the bins depend on the last time instead of the first.
func (b *Bins) FromEnd() bool { return b.Origin == End || b.Origin == EndDay }

// Steps returns the edges of fixed bins for times from first to last.
func (b *Bins) Steps(first, last int64) Steps {
	size := b.Size()
	midnight := func(day int64) int64 { // less whole bins, since it may lie out of range
		offset, _, _ := b.Zone.Offsets(day * Day)
		hi, lo := bits.Mul64(uint64(FloorMod(day*Day-offset, size)), uint64(b.Unit.PerSecond()))
		return int64(bits.Rem64(hi, lo, uint64(size)))
	}
	var origin int64
	switch b.Origin {
	case StartDay:
		origin = midnight(b.Day(first))
	case Start:
		origin = first
	case End:
		origin = last
	case EndDay:
		origin = midnight(b.Day(last-1) + 1)
	}
	return NewSteps(size, FloorMod(origin, size)-size+FloorMod(b.Offset, size))
}

// EvenDays returns the edges of bins that are single days or weeks without a zone, and how many ticks a label lies after one.
func (b *Bins) EvenDays() (_ Steps, lead int64, ok bool) {
	if b.Length != 0 || b.N != 1 || b.kind != byDays || b.Zone != nil {
		return Steps{}, 0, false
	}
	_, lag := b.Lags()
	perDay := Day * b.Unit.PerSecond()
	return NewSteps(b.every*perDay, (b.phase+lag)*perDay), (b.Lead()*b.every - lag) * perDay, true
}

// Lags returns how many ticks, and then days, to go back from a time so that its bin is closed on the left.
func (b *Bins) Lags() (ticks, days int64) {
	if !b.ClosedRight {
		return 0, 0
	} else if b.ClosesRight() {
		return 0, 1
	}
	return 1, 0
}

// Lead returns how many ticks or anchors a label lies after its bin's left edge.
func (b *Bins) Lead() int64 {
	if !b.LabelRight {
		return 0
	} else if b.Length == 0 {
		return b.N
	}
	return b.Size()
}

// FirstEdge returns the number of the anchor at which calendar bins begin.
func (b *Bins) FirstEdge(first int64) int64 {
	if b.ClosedRight {
		return b.After(b.Day(first)) - b.N
	}
	return b.Before(b.Day(first))
}

// Labels returns the labels of the bins for times from first to last.
func (b *Bins) Labels(first, last int64) Range {
	tickLag, dayLag := b.Lags()
	if b.Length != 0 {
		size, past := b.Size(), b.Steps(first, last).Past(first-tickLag)+tickLag
		start, fits := Add(first, b.Lead()-past)
		span := uint64(last - first)
		count := min(span/uint64(size), math.MaxInt64) + (span%uint64(size)+uint64(past+size-tickLag))/uint64(size)
		return Range{count, func(i int64) (int64, bool) {
			at, alsoFits := MulAdd(i, size, start)
			return at, fits && alsoFits
		}}
	}
	edge := b.FirstEdge(first)
	return Range{uint64(FloorDiv(b.Before(b.Day(last)-dayLag)-edge, b.N) + 1), func(i int64) (int64, bool) {
		return b.Midnight(b.Anchor(edge + i*b.N + b.Lead()))
	}}
}
