package pandasnote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Period is the length of a column's periods, such as Q-NOV. pandas stores them as counts from 1970.
type Period string

// Period returns the length of the column's periods, or "".
func (c Column) Period() Period {
	inner, ok := strings.CutPrefix(strings.TrimSuffix(c.Type, "]"), "period[")
	if !ok {
		return ""
	}
	return Period(strings.TrimLeft(inner, "0123456789")) // periods of 2D count single days too
}

// Type returns that of the periods' first timestamps.
func (p Period) Type() dtype.Type {
	if p == "ns" || p == "N" {
		return dtype.Timestamp(dtype.Nanosecond, "")
	}
	return dtype.Timestamp(dtype.Microsecond, "")
}

var (
	months   = strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")
	weekdays = strings.Fields("SUN MON TUE WED THU FRI SAT")
	// tickCounts has the names of pandas 1 too.
	tickCounts = map[string]int64{"h": 3600e6, "H": 3600e6, "min": 60e6, "T": 60e6, "s": 1e6, "S": 1e6, "ms": 1e3, "L": 1e3, "us": 1, "U": 1, "ns": 1, "N": 1}
)

// start returns how to find where a period starts, in steps of so many ticks.
func (p Period) start() (steps func(count int64) int64, ticks int64) {
	const day = column.SecondsPerDay * 1e6
	name, anchor, _ := strings.Cut(string(p), "-")
	inMonths := func(length int64) func(int64) int64 {
		early := int64(11-slices.Index(months, anchor)) % 12
		return func(count int64) int64 { return calendar.MonthStart(1970*12 + count*length - early) }
	}
	switch name {
	case "Y", "A":
		return inMonths(12), day
	case "Q":
		return inMonths(3), day
	case "M":
		return inMonths(1), day
	case "W":
		end := int64(max(slices.Index(weekdays, anchor), 0))
		return func(count int64) int64 { return 7*count + end - 10 }, day
	case "B":
		return func(count int64) int64 { return 7*calendar.FloorDiv(count+3, 5) + calendar.FloorMod(count+3, 5) - 3 }, day
	case "D":
		ticks = day
	default:
		ticks = tickCounts[name]
	}
	return func(count int64) int64 { return count }, ticks
}

// Starts returns the first timestamp of each period.
func (p Period) Starts(counts *column.Column) (column.Column, error) {
	steps, ticks := p.start()
	if ticks == 0 {
		return column.Column{}, fmt.Errorf("pandas' periods of %q are not supported", p)
	}
	starts := mem.Make[int64](counts.Len)
	for row, count := range column.Values[int64](counts) {
		var fits bool
		if starts[row], fits = calendar.MulAdd(steps(count), ticks, 0); !fits || ticks > 1e10 && count != int64(int32(count)) {
			return column.Column{}, fmt.Errorf("period number %d of %s is out of range", count, p)
		}
	}
	c := column.Of(p.Type(), starts, counts.Valid)
	vec.ZeroMissing(&c)
	c.Bounds = vec.Measure(&c)
	return c, nil
}
