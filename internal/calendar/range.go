package calendar

import (
	"math"

	"github.com/quolldf/quoll/dtype"
)

// MostTimes is the longest [Range] to write out. A longer one comes from a stray time or a slip in a frequency.
const MostTimes = 100_000_000

// Range is a number of times that rise or fall.
type Range struct {
	Count uint64
	// At returns the ticks of a time, and whether they fit.
	At func(i int64) (int64, bool)
}

// Fits reports whether all times fit, for a range of at most MostTimes.
func (r Range) Fits() bool {
	if r.Count == 0 {
		return true
	}
	_, first := r.At(0)
	_, last := r.At(int64(r.Count) - 1)
	return first && last
}

// Fill writes the first times.
func (r Range) Fill(ticks []int64) {
	for i := range ticks {
		ticks[i], _ = r.At(int64(i))
	}
}

// From returns a number of times from start on, or from the first anchor in the frequency's direction.
// Those of a calendar frequency are wall times with start's time of day. N must not be 0.
func (f Freq) From(start int64, count uint64, unit dtype.Unit) Range {
	if size := f.N * f.Length / TickNanos(unit); size != 0 {
		sign := size>>63 | 1
		return Range{count, func(i int64) (int64, bool) { return MulAdd(sign*i, sign*size, start) }}
	}
	perDay := Day * unit.PerSecond()
	first, clock := f.firstAnchor(FloorDiv(start, perDay)), FloorMod(start, perDay)
	return Range{count, func(i int64) (int64, bool) {
		const most = 1 << 47 // no timestamp has so many days, and far more would overflow
		return MulAdd(f.Anchor(min(max(first+i*f.N, -most), most)), perDay, clock)
	}}
}

func (f Freq) firstAnchor(day int64) int64 {
	if f.N < 0 {
		return f.Before(day)
	}
	return f.After(day)
}

// Between is From for the times that do not pass end.
func (f Freq) Between(start, end int64, unit dtype.Unit) Range {
	from, to, step := start, end, f.N*f.Length/TickNanos(unit)
	if perDay := Day * unit.PerSecond(); step == 0 {
		lastDay, late := FloorDiv(end, perDay), FloorMod(start, perDay)-FloorMod(end, perDay)
		from, step = f.firstAnchor(FloorDiv(start, perDay)), f.N
		if to = f.Before(lastDay - min(max(late, 0), 1)); step < 0 {
			to = f.After(lastDay + min(max(-late, 0), 1))
		}
	}
	if step < 0 {
		from, to, step = to, from, -step
	}
	if to < from {
		return Range{}
	}
	return f.From(start, min(uint64(to-from)/uint64(step), math.MaxInt64)+1, unit)
}

// Until is From for the times that lead up to end.
func (f Freq) Until(end int64, count uint64, unit dtype.Unit) Range {
	f.N = -f.N
	back := f.From(end, count, unit)
	return Range{count, func(i int64) (int64, bool) { return back.At(int64(count) - 1 - i) }}
}

// Spaced returns a number of times at equal distances from start to end.
func Spaced(start, end int64, count uint64) Range {
	span, fits := Add(end, -start)
	step := float64(span) / float64(count-1)
	return Range{count, func(i int64) (int64, bool) {
		if i == 0 {
			return start, fits
		} else if uint64(i) == count-1 {
			return end, fits
		}
		return start + int64(math.Floor(float64(i)*step)), fits
	}}
}
