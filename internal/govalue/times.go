package govalue

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// fromTimes keeps microseconds, or nanoseconds if any time needs them.
func fromTimes(times []time.Time, valid column.Bitmap) (column.Column, error) {
	present := vec.Present(nil, &column.Column{Len: len(times), Valid: valid})
	unit := dtype.Microsecond
	for i := range present.Ones() {
		if times[i].Nanosecond()%1000 != 0 {
			unit = dtype.Nanosecond
			break
		}
	}
	ticks := make([]int64, len(times))
	for i := range present.Ones() {
		var fits bool
		if ticks[i], fits = column.Ticks(times[i], unit); !fits {
			return column.Column{}, fmt.Errorf("row %d, %s, is outside the range of a timestamp in %s; "+
				"give a missing time as a nil pointer, or truncate the others to microseconds", i, times[i], unit)
		}
	}
	return measured(column.Of(dtype.Timestamp(unit, zoneOf(times, present)), ticks, valid)), nil
}

// zoneOf returns no zone for times in time.UTC, else one in which all of them read as they do now, else UTC.
func zoneOf(times []time.Time, present column.Bitmap) string {
	all := func(test func(time.Time) bool) bool {
		for i := range present.Ones() {
			if !test(times[i]) {
				return false
			}
		}
		return true
	}
	var first time.Time
	if all(func(t time.Time) bool { first = t; return t.Location() == time.UTC }) {
		return ""
	}
	name := first.Location().String()
	if name == "Local" {
		name = localZone()
	}
	for _, zone := range []string{name, strings.Replace(first.Format("Z07:00"), "Z", "UTC", 1)} {
		t := dtype.Timestamp(dtype.Second, zone)
		loc := t.Location()
		if zone != "" && t.Check() == nil && all(func(t time.Time) bool { return column.WallClock(t.In(loc)).Equal(column.WallClock(t)) }) {
			return zone
		}
	}
	return "UTC"
}

// localZone returns the name of this machine's zone, which package time does not tell, or "".
var localZone = sync.OnceValue(func() string {
	path, _ := os.Readlink("/etc/localtime")
	_, name, _ := strings.Cut(path, "zoneinfo/")
	return name
})

func fillTimes(p places, c *column.Column) {
	if c.Type == dtype.Date {
		scatter(p, c.Time)
		return
	}
	ticks, unit, zone := column.Values[int64](c), c.Type.Unit(), c.Type.Location()
	scatter(p, func(i int) time.Time { return column.TimeAt(ticks[i], unit).In(zone) })
}
