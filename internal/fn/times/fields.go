package times

import (
	"cmp"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The parts of a date, as int32. Monday is weekday 0.
var (
	Year        = ofDate("Year", dtype.Int32, func(y, _, _ int64) int64 { return y })
	Quarter     = ofDate("Quarter", dtype.Int32, func(_, m, _ int64) int64 { return (m + 2) / 3 })
	Month       = ofDate("Month", dtype.Int32, func(_, m, _ int64) int64 { return m })
	Day         = ofDate("Day", dtype.Int32, func(_, _, d int64) int64 { return d })
	DaysInMonth = ofDate("DaysInMonth", dtype.Int32, func(y, m, _ int64) int64 { return calendar.DaysInMonth(y, m) })
	Weekday     = ofDay("Weekday", dtype.Int32, nil, calendar.Weekday)
	DayOfYear   = ofDay("DayOfYear", dtype.Int32, nil, calendar.DayOfYear)
	ISOYear     = ofDay("ISOYear", dtype.Int32, nil, func(day int64) int64 { year, _ := calendar.ISOWeek(day); return year })
	ISOWeek     = ofDay("ISOWeek", dtype.Int32, nil, func(day int64) int64 { _, week := calendar.ISOWeek(day); return week })
)

// The date itself, and its English names.
var (
	Date      = ofDay("Date", dtype.Date, nil, func(day int64) int64 { return day })
	DayName   = ofDay("DayName", dtype.String, calendar.DayNames, calendar.Weekday)
	MonthName = ofDay("MonthName", dtype.String, calendar.MonthNames, func(day int64) int64 { return calendar.FloorMod(calendar.Months(day), 12) })
)

// Tests of a date, which are false for a missing one.
var (
	IsMonthStart   = atEdge("IsMonthStart", 1, 0)
	IsMonthEnd     = atEdge("IsMonthEnd", 1, 1)
	IsQuarterStart = atEdge("IsQuarterStart", 3, 0)
	IsQuarterEnd   = atEdge("IsQuarterEnd", 3, 1)
	IsYearStart    = atEdge("IsYearStart", 12, 0)
	IsYearEnd      = atEdge("IsYearEnd", 12, 1)
	IsLeapYear     = ofDate("IsLeapYear", dtype.Bool, func(y, _, _ int64) int64 { return int64(simd.Bit(calendar.IsLeap(y))) })
)

// atEdge tests whether the day that many days later begins a span of months.
func atEdge(name string, months, later int64) *fn.Func {
	return ofDay(name, dtype.Bool, nil, func(day int64) int64 {
		_, m, d := calendar.Civil(day + later)
		return int64(simd.Bit(d == 1 && (m-1)%months == 0))
	})
}

func ofDate(name string, result dtype.Type, part func(year, month, day int64) int64) *fn.Func {
	return ofDay(name, result, nil, func(day int64) int64 { return part(calendar.Civil(day)) })
}

// ofDay defines a function of the day. For text, part gives a position in names.
func ofDay(name string, result dtype.Type, names []string, part func(day int64) int64) *fn.Func {
	dict := &column.Dictionary{Values: vec.OfTexts(dtype.String, names, nil)}
	narrowed := func(day int64) (int32, bool) {
		value := part(day)
		return int32(value), int64(int32(value)) == value
	}
	f := ofPoint(name, result, func(c *fn.Call) column.Column {
		x, out := c.Arg(0), mem.Take[int32](c.Arena, c.Len)
		fn.State(c, func() *dayTable[int32] { return &dayTable[int32]{of: narrowed} }).run(c, out, wallDays(c, x))
		switch result {
		case dtype.Bool:
			set := vec.NewBitmap(c.Arena, c.Len)
			simd.CompareTo(set, out, simd.Equal, 1)
			return column.OfBits(c.Len, vec.Both(c.Arena, set, x.Valid), nil)
		case dtype.String:
			for i := range x.Valid.Zeros(c.Len) {
				out[i] = 0
			}
			return column.OfCodes(mem.Cast[uint32](out), dict, x.Valid)
		}
		return fn.Result(c, out, x.Valid)
	})
	_, f.Infallible = narrowed(math.MaxInt64 / calendar.Day)
	return f
}

func ofPoint(name string, result dtype.Type, run func(*fn.Call) column.Column) *fn.Func {
	bind := func(f *fn.Func, args []*fn.Term) (dtype.Type, error) { return result, bindPoint(f, args) }
	return Family.Define(&fn.Func{Name: "Dt." + name, Bind: bind, Run: run, Infallible: true})
}

// The parts of the time of day, as int32. Nanosecond is what is left after the microseconds, and it and Microsecond take durations too.
var (
	Hour        = ofPoint("Hour", dtype.Int32, ofClock(calendar.Day, calendar.Hour))
	Minute      = ofPoint("Minute", dtype.Int32, ofClock(calendar.Hour, calendar.Minute))
	Second      = ofPoint("Second", dtype.Int32, ofClock(calendar.Minute, 1))
	Microsecond = ofFraction("Microsecond", 1e9, 1e3)
	Nanosecond  = ofFraction("Nanosecond", 1e3, 1)
)

// ofClock counts the units since the last whole span, both in seconds.
func ofClock(span, unit int64) func(*fn.Call) column.Column {
	return func(c *fn.Call) column.Column {
		x := c.Arg(0)
		if x.Type == dtype.Date || calendar.ZoneOf(x.Type) != nil {
			return countWithin(c, wallSeconds(c, x), span, unit)
		}
		perSecond := x.Type.Unit().PerSecond()
		return countWithin(c, column.Values[int64](x), span*perSecond, unit*perSecond)
	}
}

func countWithin(c *fn.Call, values []int64, span, unit int64) column.Column {
	counts := mem.Take[int64](c.Arena, len(values))
	if (simd.Division{Part: simd.Rest, By: span}).Of(counts, values); unit > 1 {
		simd.Division{By: unit}.Of(counts, counts)
	}
	return fn.Result(c, vec.Convert[int32](c.Arena, counts), c.Arg(0).Valid)
}

// ofFraction is ofClock in nanoseconds, within a second.
func ofFraction(name string, span, unit int64) *fn.Func {
	return Family.Define(&fn.Func{
		Name: "Dt." + name,
		Bind: func(f *fn.Func, args []*fn.Term) (_ dtype.Type, err error) {
			if !isDuration(args[0].Type) {
				_, err = bindTimestamp(f, args, 0)
			}
			return dtype.Int32, err
		},
		Run: func(c *fn.Call) column.Column {
			x := c.Arg(0)
			tick := calendar.TickNanos(x.Type.Unit())
			out := countWithin(c, column.Values[int64](x), max(span/tick, 1), max(unit/tick, 1))
			for i, values := 0, column.Values[int32](&out); tick > unit && i < len(values); i++ {
				values[i] *= int32(tick / unit)
			}
			return out
		},
	})
}

// The parts of a duration. As in Python, only Days is ever negative, and Seconds is what is left of a day.
var (
	Days    = ofDuration("Days", dtype.Int64, func(c *fn.Call) column.Column { return fn.Result(c, wallDays(c, c.Arg(0)), c.Arg(0).Valid) })
	Seconds = ofDuration("Seconds", dtype.Int32, ofClock(calendar.Day, 1))
)

// TotalSeconds is a duration's length.
var TotalSeconds = ofDuration("TotalSeconds", dtype.Float64, func(c *fn.Call) column.Column {
	x := c.Arg(0)
	out, perSecond := mem.Take[float64](c.Arena, c.Len), float64(x.Type.Unit().PerSecond())
	for i, v := range column.Values[int64](x) {
		out[i] = float64(v) / perSecond
	}
	return column.Of(c.Type, out, x.Valid)
})

func ofDuration(name string, result dtype.Type, run func(*fn.Call) column.Column) *fn.Func {
	return Family.Define(&fn.Func{Name: "Dt." + name, Run: run, Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		if args[0].Type == dtype.Null {
			args[0] = fn.Converted(args[0], dtype.Duration(dtype.Microsecond))
		} else if !isDuration(args[0].Type) {
			return result, fn.WrongTypes(f, args)
		}
		return result, nil
	}})
}

// Strftime(x, format) spells times with Python's directives.
var Strftime = Family.Define(&fn.Func{
	Name: "Dt.Strftime",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		_, err := parsed(args, 1, calendar.Compile)
		return dtype.String, cmp.Or(err, bindPoint(f, args))
	},
	Run: strftime,
})

func strftime(c *fn.Call) column.Column {
	format := fn.State(c, func() *calendar.Format { return compiled(c, 1, calendar.Compile) })
	x := c.Arg(0)
	zone, unit, walls := calendar.ZoneOf(x.Type), x.Type.Unit(), wallSeconds(c, x)
	t, exact := calendar.Time{Zoned: x.Type.Zone() != ""}, x.Type != dtype.Date && format.Has("fszZ")
	width := len(format.Append(nil, calendar.Time{Wall: walls[0], Zoned: t.Zoned}, zone))
	if format.Has("AB") {
		width += len("September")
	}
	data, offsets := mem.Take[byte](c.Arena, (width+1)*c.Len)[:0], mem.Take[int64](c.Arena, c.Len+1)
	offsets[0] = 0
	for i, wall := range walls {
		if t.Wall = wall; exact {
			ticks := column.Values[int64](x)[i]
			seconds := calendar.Seconds(ticks, unit)
			t.Nanos, t.Offset = (ticks-seconds*unit.PerSecond())*calendar.TickNanos(unit), int32(wall-seconds)
		}
		if x.Has(i) {
			data = format.Append(data, t, zone)
		}
		offsets[i+1] = int64(len(data))
	}
	return column.Column{Type: c.Type, Len: c.Len, Valid: x.Valid, Data: data, Offsets: offsets}
}
