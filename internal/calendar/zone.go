package calendar

import (
	"math"
	"sync"
	"time"
	_ "time/tzdata" // for machines without zone files

	"github.com/quolldf/quoll/dtype"
)

// Zone is a table of a time zone's offsets. Its methods count seconds.
type Zone struct {
	spans []span // the last only marks the end
	// index has the span at the start of each bucket of time since tableStart.
	index []uint16
}

type span struct {
	start, offset int64
	name          string
}

const (
	tableStart = -170 * 366 * Day // before 1800, and so before any zone's first change
	// By the last era before tableEnd every zone follows a yearly rule, so later times repeat that era.
	tableEnd   = 530 * 366 * Day
	era        = eraDays * Day
	bucketBits = 20 // twelve days
)

var zones sync.Map

// ZoneOf returns the zone of a timestamp, or nil if its clocks read as in UTC.
func ZoneOf(t dtype.Type) *Zone {
	if t.Zone() == "" || t.Zone() == "UTC" {
		return nil
	}
	z, ok := zones.Load(t.Zone())
	if !ok {
		z, _ = zones.LoadOrStore(t.Zone(), newZone(t.Location()))
	}
	return z.(*Zone)
}

func newZone(loc *time.Location) *Zone {
	z := &Zone{index: make([]uint16, (tableEnd-tableStart)>>bucketBits+1)}
	for at := int64(tableStart); at < tableEnd+2*Day; {
		t := time.Unix(at, 0).In(loc)
		name, offset := t.Zone()
		if n := len(z.spans); n == 0 || z.spans[n-1].offset != int64(offset) || z.spans[n-1].name != name {
			z.spans = append(z.spans, span{at, int64(offset), name})
		}
		if _, end := t.ZoneBounds(); end.IsZero() {
			break
		} else if end.Unix() > at {
			at = end.Unix()
		} else {
			at += Day // ZoneBounds ends a leap year a day early
		}
	}
	z.spans[0].start, z.spans = math.MinInt64, append(z.spans, span{start: math.MaxInt64})
	i := 0
	for bucket := range z.index {
		for z.spans[i+1].start <= tableStart+int64(bucket)<<bucketBits {
			i++
		}
		z.index[bucket] = uint16(i)
	}
	return z
}

// tabled returns a time within the table at which the zone does as at t.
func tabled(t int64) int64 {
	if t >= tableEnd {
		return tableEnd - era + (t-tableEnd)%era
	}
	return max(t, tableStart+Day)
}

func (z *Zone) find(t int64) int {
	i := int(z.index[(t-tableStart)>>bucketBits])
	for t >= z.spans[i+1].start {
		i++
	}
	return i
}

// Offset returns how far clocks are ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if z == nil {
		return 0
	}
	return z.spans[z.find(tabled(instant))].offset
}

// ToWalls sets walls to what clocks read at instants, which may be the same slice. A nil zone does nothing.
func (z *Zone) ToWalls(walls, instants []int64, unit dtype.Unit) {
	if z == nil || len(instants) == 0 {
		return
	}
	perSecond, done := unit.PerSecond(), 0
	if first := Seconds(instants[0], unit); first == tabled(first) { // times in order mostly share the first one's span
		at := z.find(first)
		start, startFits := MulAdd(max(z.spans[at].start, first-366*Day), perSecond, 0)
		length, ahead := uint64(min(z.spans[at+1].start, first+366*Day, tableEnd)*perSecond-start), z.spans[at].offset*perSecond
		for ; startFits && done < len(instants) && uint64(instants[done]-start) < length && instants[done] >= start; done++ {
			walls[done] = instants[done] + ahead
		}
	}
	for i := done; i < len(instants); i++ {
		walls[i] = instants[i] + perSecond*z.spans[z.find(tabled(Seconds(instants[i], unit)))].offset
	}
}

// Abbreviation returns the zone's short name at an instant, such as CEST.
func (z *Zone) Abbreviation(instant int64) string {
	if z == nil {
		return "UTC"
	}
	return z.spans[z.find(tabled(instant))].name
}

// Occurs says how often clocks show a wall time.
type Occurs uint8

// A change of offset skips or repeats some readings.
const (
	Once Occurs = iota
	Never
	Twice
)

// Offsets returns what to take from a wall time for the first and the last instant that reads so.
// If none does, both give the instant of the change that skipped it.
func (z *Zone) Offsets(wall int64) (first, last int64, occurs Occurs) {
	if z == nil {
		return 0, 0, Once
	}
	wall, occurs = tabled(wall), Never
	for i := z.find(wall - Day); z.spans[i].start <= wall+Day; i++ { // no offset reaches a day
		switch s := &z.spans[i]; {
		case wall-s.offset >= z.spans[i+1].start:
		case wall-s.offset < s.start:
			if occurs == Never {
				return wall - s.start, wall - s.start, Never
			}
		case occurs == Never:
			first, last, occurs = s.offset, s.offset, Once
		default:
			last, occurs = s.offset, Twice
		}
	}
	return first, last, occurs
}

// Clock reads the ticks of one timestamp type.
type Clock struct {
	Zone *Zone
	Unit dtype.Unit
}

// ClockOf returns the clock of a timestamp.
func ClockOf(t dtype.Type) Clock { return Clock{ZoneOf(t), t.Unit()} }

// Day returns the day that clocks show at an instant.
func (c Clock) Day(ticks int64) int64 {
	seconds := Seconds(ticks, c.Unit)
	return FloorDiv(seconds+c.Zone.Offset(seconds), Day)
}

// Midnight returns the first instant of a day, and whether it fits.
func (c Clock) Midnight(day int64) (int64, bool) {
	offset, _, _ := c.Zone.Offsets(day * Day)
	return MulAdd(day, Day*c.Unit.PerSecond(), -offset*c.Unit.PerSecond())
}
