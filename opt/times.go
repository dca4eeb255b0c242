package opt

// Format spells times with Python's directives, as in "%d/%m/%Y %H:%M".
// For reading it may be "ISO8601" or "mixed", which let each value have a format of its own.
type Format string

// Unit is what numbers count: "W", "D", "h", "min", "s", "ms", "us" or, by default, "ns".
// For text, "ns" keeps nanoseconds.
type Unit string

// UTC says whether times become instants in UTC. Those without an offset are then read as in UTC.
type UTC bool

// DayFirst says whether 01/02/2024 is in February.
type DayFirst bool

// YearFirst says whether 10/11/12 is in 2010.
type YearFirst bool

// Freq is a frequency as pandas 3 spells it, such as "15min", "D", "B", "W-MON", "ME" or "QS".
type Freq string

// Periods is a number of times or periods.
type Periods int

// TZ is a time zone, such as "Europe/Berlin" or "+02:00".
type TZ string

// Ambiguous says what becomes of a time that clocks show twice because they are set back.
type Ambiguous uint8

// AmbiguousRaise is the default. AmbiguousEarlier and AmbiguousLater are pandas' True and False.
// AmbiguousInfer, which only TzLocalize takes, turns from the one to the other where the rows' times stop rising.
const (
	AmbiguousRaise Ambiguous = iota
	AmbiguousEarlier
	AmbiguousLater
	AmbiguousNaT
	AmbiguousInfer
)

// Nonexistent says what becomes of a time that clocks skip.
type Nonexistent uint8

// NonexistentRaise is the default. The shifts give the nearest time on that side of the gap.
const (
	NonexistentRaise Nonexistent = iota
	ShiftForward
	ShiftBackward
	NonexistentNaT
)

// Edge says which end of a bin of time labels it.
type Edge uint8

// The edges. The default is the right one for weeks and for the ends of months, quarters and years, and else the left.
const (
	LabelLeft Edge = iota + 1
	LabelRight
)

// Origin is a time such as "2000-01-01 06:00" from which bins or numbers count. Bins also take "epoch", "start", "end",
// "end_day" and their default, "start_day".
type Origin string

// Offset is a duration such as "30min" to add to the origin.
type Offset string

// ForToDatetime is [Format], [Errors], [Unit], [Origin], [UTC], [DayFirst] and [YearFirst].
type ForToDatetime interface{ toDatetime() }

func (Format) toDatetime()    {}
func (Errors) toDatetime()    {}
func (Unit) toDatetime()      {}
func (Origin) toDatetime()    {}
func (UTC) toDatetime()       {}
func (DayFirst) toDatetime()  {}
func (YearFirst) toDatetime() {}

// ForToDatetimeOf is [Errors].
type ForToDatetimeOf interface{ toDatetimeOf() }

func (Errors) toDatetimeOf() {}

// ForToTimedelta is [Errors] and [Unit].
type ForToTimedelta interface{ toTimedelta() }

func (Errors) toTimedelta() {}
func (Unit) toTimedelta()   {}

// ForLocalize is [Ambiguous] and [Nonexistent].
type ForLocalize interface{ localize() }

func (Ambiguous) localize()   {}
func (Nonexistent) localize() {}

// ForTimestamp is [Unit] and [TZ].
type ForTimestamp interface{ timestamp() }

func (Unit) timestamp() {}
func (TZ) timestamp()   {}

// ForDateRange is [Periods], [Freq], [TZ], [Normalize], [Name] and [Closed], which is pandas' inclusive.
type ForDateRange interface{ dateRange() }

func (Periods) dateRange()   {}
func (Freq) dateRange()      {}
func (TZ) dateRange()        {}
func (Normalize) dateRange() {}
func (Name) dateRange()      {}
func (Closed) dateRange()    {}

// ForGrouper is [Closed], [Edge], [Origin] and [Offset].
type ForGrouper interface {
	ForResample
	grouper()
}

func (Closed) grouper() {}
func (Edge) grouper()   {}
func (Origin) grouper() {}
func (Offset) grouper() {}

// ForResample is [ForGrouper], and [On] for a column or index level.
type ForResample interface{ resample() }

func (Closed) resample() {}
func (Edge) resample()   {}
func (Origin) resample() {}
func (Offset) resample() {}
func (On) resample()     {}

// ForBetweenTime is [Closed], which is pandas' inclusive.
type ForBetweenTime interface{ betweenTime() }

func (Closed) betweenTime() {}

// ForPeriodRange is [Periods], [Freq] and [Name].
type ForPeriodRange interface {
	ForDateRange
	periodRange()
}

func (Periods) periodRange() {}
func (Freq) periodRange()    {}
func (Name) periodRange()    {}

// ForAsFreq is [Fill], [Limit] and a [Direction]: Forward is pandas' method="ffill", Backward "bfill" and Nearest "nearest".
type ForAsFreq interface{ asFreq() }

func (Limit) asFreq()     {}
func (Fill) asFreq()      {}
func (Direction) asFreq() {}
