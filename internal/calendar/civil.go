// Package calendar is the arithmetic of dates, zones and frequencies, and the formats that spell times.
//
// It works on integers. A day counts from 1970-01-01 in the Gregorian calendar, extended both ways, and a tick is
// one unit of a timestamp. A wall time counts as a clock reads, and an instant as a clock in UTC does.
package calendar

import (
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// Lengths in seconds, and of a day in nanoseconds.
const (
	Minute   = 60
	Hour     = 60 * Minute
	Day      = column.SecondsPerDay
	DayNanos = Day * 1_000_000_000
)

const (
	// An era is 400 years, after which dates and weekdays repeat.
	eraDays = 146097
	// Counting from a 1 March this many eras before year 0 keeps every timestamp's day positive, with leap days last.
	erasBack   = 1 << 30
	daysBefore = erasBack*eraDays + 719468
)

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(x, by int64) int64 {
	sign := x >> 63
	return int64(uint64(x^sign)/uint64(by)) ^ sign
}

// FloorMod is what FloorDiv leaves.
func FloorMod(x, by int64) int64 { return x - FloorDiv(x, by)*by }

// MulAdd returns x*by + plus for a positive by, and whether that fits.
func MulAdd(x, by, plus int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(by))
	lo, carry := bits.Add64(lo, uint64(plus), 0)
	return int64(lo), int64(hi+carry)-x>>63&by+plus>>63 == int64(lo)>>63
}

// Add returns x + y, and whether that fits.
func Add(x, y int64) (int64, bool) { return x + y, (x+y < x) == (y < 0) }

// Seconds returns the whole seconds in ticks. Each divisor is a constant, which makes it a multiplication.
func Seconds(ticks int64, unit dtype.Unit) int64 {
	sign := ticks >> 63
	size := uint64(ticks ^ sign)
	switch unit {
	case dtype.Microsecond:
		size /= 1e6
	case dtype.Nanosecond:
		size /= 1e9
	case dtype.Millisecond:
		size /= 1e3
	}
	return int64(size) ^ sign
}

// TickNanos returns the nanoseconds in one unit.
func TickNanos(unit dtype.Unit) int64 { return [...]int64{1e9, 1e6, 1e3, 1}[unit&3] }

// UnitFor returns the coarsest unit that counts these nanoseconds exactly.
func UnitFor(nanos int64) (unit dtype.Unit) {
	for nanos%TickNanos(unit) != 0 {
		unit++
	}
	return unit
}

// Steps finds where times lie among equal steps from an origin, without dividing.
type Steps struct{ size, inverse, phase uint64 }

// NewSteps returns the steps of a positive size that pass through origin.
func NewSteps(size, origin int64) Steps {
	return Steps{uint64(size), ^uint64(0) / uint64(size), (uint64(origin) ^ 1<<63) % uint64(size)}
}

// Size returns the length of a step.
func (s Steps) Size() int64 { return int64(s.size) }

// Past returns how far x lies past the last step at or before it.
func (s Steps) Past(x int64) int64 {
	positive := uint64(x) ^ 1<<63
	quotient, _ := bits.Mul64(positive, s.inverse) // or one too few
	rest := int64(positive - quotient*s.size - s.size)
	rest += rest>>63&int64(s.size) - int64(s.phase)
	return rest + rest>>63&int64(s.size)
}

// Civil returns the date of a day.
func Civil(day int64) (year, month, dayOfMonth int64) {
	quarters := 4*uint64(day+daysBefore) + 3
	inCentury := uint32(quarters%eraDays) | 3
	sinceMarch := inCentury % 1461 / 4
	fromMarch := (5*sinceMarch + 2) / 153
	nextYear := int64(fromMarch+6) >> 4 // 1 in January and February
	year = int64(100*(quarters/eraDays)) + int64(inCentury/1461) + nextYear - 400*erasBack
	return year, int64(fromMarch) + 3 - 12*nextYear, int64(sinceMarch-(153*fromMarch+2)/5) + 1
}

// Days returns the day of a date. The month is from 1 to 12.
func Days(year, month, dayOfMonth int64) int64 {
	early := (month - 3) >> 63 // -1 in January and February
	years, fromMarch := uint64(year+early+400*erasBack), uint32(month-3+early&12)
	return int64(1461*years/4-years/100+years/100/4) + int64((153*fromMarch+2)/5) + dayOfMonth - 1 - daysBefore
}

// Months returns the months from January of year 0 to the one that holds a day.
func Months(day int64) int64 {
	year, month, _ := Civil(day)
	return 12*year + month - 1
}

// MonthStart returns the first day of a month that is counted as by Months.
func MonthStart(months int64) int64 { return Days(FloorDiv(months, 12), FloorMod(months, 12)+1, 1) }

// AddMonths returns the same day of another month, or that month's last.
func AddMonths(day, months int64) int64 {
	year, month, dayOfMonth := Civil(day)
	year, month = year+FloorDiv(month-1+months, 12), FloorMod(month-1+months, 12)+1
	if dayOfMonth > 28 {
		dayOfMonth = min(dayOfMonth, DaysInMonth(year, month))
	}
	return Days(year, month, dayOfMonth)
}

// IsLeap reports whether a year has 366 days.
func IsLeap(year int64) bool { return year&3 == 0 && (year%25 != 0 || year&15 == 0) }

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int64) int64 {
	if month != 2 {
		return 30 + (month^month>>3)&1
	} else if IsLeap(year) {
		return 29
	}
	return 28
}

// IsDate reports whether there is such a date.
func IsDate(year, month, day int64) bool {
	return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= DaysInMonth(year, month))
}

// Weekday counts from Monday, which is 0.
func Weekday(day int64) int64 { return FloorMod(day+3, 7) }

// DayOfYear counts from 1.
func DayOfYear(day int64) int64 {
	year, _, _ := Civil(day)
	return day - Days(year, 1, 1) + 1
}

// ISOWeek returns the year of the Thursday in a day's week, and the number of that week.
func ISOWeek(day int64) (year, week int64) {
	thursday := day - Weekday(day) + 3
	year, _, _ = Civil(thursday)
	return year, (thursday-Days(year, 1, 1))/7 + 1
}

// The English names.
var (
	MonthNames = []string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
	DayNames   = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
)
