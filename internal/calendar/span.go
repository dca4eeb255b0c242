package calendar

import (
	"fmt"
	"math"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

// Span returns the values of a date or timestamp type that a text covers: from start up to, but without, stop.
// "2024" covers a year, "2024-01-15" a day and "2024-01-15 09:30" a minute. Text without an offset is read by the type's clocks.
// An end beyond the range of 64 bits is the nearest value within it.
func Span(text string, t dtype.Type) (start, stop int64, err error) {
	text = strings.TrimSpace(text)
	format := Guess([]byte(text), Order{})
	if format == nil {
		return 0, 0, fmt.Errorf(`%q is no date (want one such as "2024", "2024-01", "2024Q1" or "2024-01-31 09:30")`, text)
	}
	from, _ := format.Parse([]byte(text)) // the guess has read it
	if from.Zoned && t.Zone() == "" {
		return 0, 0, fmt.Errorf("%w: %q has an offset, and %s has no zone", dtype.ErrType, text, t)
	}
	to := format.next(from, text)
	return firstTick(from, t, false), firstTick(to, t, true), nil
}

// next returns the first time after t that f spells differently from text.
func (f *Format) next(t Time, text string) Time {
	months := int64(12)
	switch {
	case f.Has("f"):
		digits, _ := cutWhile(text[strings.LastIndexAny(text, ".,")+1:], isDigit)
		t.Nanos += TickNanos(dtype.Unit(min((len(digits)+2)/3, 3)))
		t.Wall, t.Nanos = t.Wall+t.Nanos/1e9, t.Nanos%1e9
		return t
	case f.Has("S"):
		t.Wall++
	case f.Has("M"):
		t.Wall += Minute
	case f.Has("HI"):
		t.Wall += Hour
	case f.Has("d"):
		t.Wall += Day
	default:
		if f.Has("mbB") {
			months = 1
		} else if f.Has("q") {
			months = 3
		}
		t.Wall = AddMonths(FloorDiv(t.Wall, Day), months) * Day
	}
	return t
}

// firstTick returns the first value of a type that is not before a time. A stop comes after all repeats of the reading before it.
func firstTick(at Time, t dtype.Type, stop bool) int64 {
	if t == dtype.Date {
		return -FloorDiv(-at.Wall-min(at.Nanos, 1), Day)
	}
	offset := int64(at.Offset)
	if zone := ZoneOf(t); !at.Zoned {
		offset, _, _ = zone.Offsets(at.Wall)
		if _, last, occurs := zone.Offsets(at.Wall - 1); stop && occurs == Twice {
			offset = last
		}
	}
	ticks, fits := MulAdd(at.Wall-offset, t.Unit().PerSecond(), -FloorDiv(-at.Nanos, TickNanos(t.Unit())))
	if !fits {
		return math.MaxInt64 ^ at.Wall>>63
	}
	return ticks
}
