package dtype

import (
	"fmt"
	"sync"
	"time"
)

// Unit is the resolution of a timestamp or duration.
type Unit uint8

// The units, coarsest first.
const (
	Second Unit = iota
	Millisecond
	Microsecond
	Nanosecond
)

// PerSecond returns how many of the unit make a second.
func (u Unit) PerSecond() int64 { return [...]int64{1, 1e3, 1e6, 1e9}[u&3] }

// String returns s, ms, us or ns.
func (u Unit) String() string { return [...]string{"s", "ms", "us", "ns"}[u&3] }

// Location returns the zone of a timestamp, and UTC for a type without one.
func (t Type) Location() *time.Location {
	loc, err := loadZone(t.Zone())
	if err != nil {
		return time.UTC // Check has refused such a type wherever one can enter
	}
	return loc
}

// zones caches loaded zones, since time.LoadLocation reads a file on each call.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if name == "" {
		return time.UTC, nil
	}
	if loc, ok := zones.Load(name); ok {
		return loc.(*time.Location), nil
	}
	loc, err := time.LoadLocation(name)
	if fixed, notOffset := time.Parse("-07:00", name); notOffset == nil {
		_, offset := fixed.Zone()
		loc = time.FixedZone(name, offset)
	} else if err != nil || name == "Local" { // Local would differ between machines
		return nil, fmt.Errorf("%w: unknown time zone %q (want a name such as Europe/Berlin or an offset such as +02:00)", ErrType, name)
	}
	zones.Store(name, loc)
	return loc, nil
}
