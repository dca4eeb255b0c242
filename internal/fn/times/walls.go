package times

import (
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// wallSeconds returns what clocks read at each row of a date, timestamp or duration, in scratch memory.
func wallSeconds(c *fn.Call, x *column.Column) []int64 {
	out := mem.Take[int64](c.Arena, x.Len)
	if x.Type == dtype.Date {
		for i, day := range column.Values[int32](x) {
			out[i] = int64(day) * calendar.Day
		}
		return out
	}
	simd.Division{By: x.Type.Unit().PerSecond()}.Of(out, column.Values[int64](x))
	calendar.ZoneOf(x.Type).ToWalls(out, out, dtype.Second)
	return out
}

// wallDays returns the day that clocks show at each row, in scratch memory.
func wallDays(c *fn.Call, x *column.Column) []int64 {
	if x.Type == dtype.Date {
		return vec.Int64s(c.Arena, x)
	}
	out, ticks, perSecond := mem.Take[int64](c.Arena, x.Len), column.Values[int64](x), x.Type.Unit().PerSecond()
	if calendar.ZoneOf(x.Type) != nil {
		ticks, perSecond = wallSeconds(c, x), 1
	}
	simd.Division{By: calendar.Day * perSecond}.Of(out, ticks)
	return out
}

// wallTicks returns what clocks read at each row of a timestamp or duration. It may be x's own memory.
func wallTicks(c *fn.Call, x *column.Column) []int64 {
	zone, ticks := calendar.ZoneOf(x.Type), column.Values[int64](x)
	if zone == nil {
		return ticks
	}
	out := mem.Take[int64](c.Arena, x.Len)
	zone.ToWalls(out, ticks, x.Type.Unit())
	for i, v := range out {
		if v^ticks[i] < 0 && (v < ticks[i]) != (v-ticks[i] < 0) {
			c.Fail(i, outOfRange)
		}
	}
	return out
}

// The choices for a wall time that a change of the clocks repeats or skips. Without one it is an error.
const (
	Earlier         = "earlier"
	Later           = "later"
	RepeatedMissing = "repeated=missing"
	// Nearer takes the instant that is nearer to the function's argument.
	Nearer         = "nearer"
	Forward        = "forward"
	Backward       = "backward"
	SkippedMissing = "skipped=missing"
)

// localized returns the call's result: the instants at which the clocks of its zone read as walls, which it overwrites.
func localized(c *fn.Call, walls []int64, valid column.Bitmap, choices string) column.Column {
	zone, unit, shared := calendar.ZoneOf(c.Type), c.Type.Unit(), valid
	perSecond := unit.PerSecond()
	for i := 0; zone != nil && i < len(walls); i++ {
		wall := walls[i]
		seconds := calendar.Seconds(wall, unit)
		first, last, occurs := zone.Offsets(seconds)
		ahead := first * perSecond
		switch {
		case occurs == calendar.Once, occurs == calendar.Twice && chosen(choices, Earlier):
		case occurs == calendar.Never && chosen(choices, Forward):
			ahead += wall - seconds*perSecond
		case occurs == calendar.Never && chosen(choices, Backward):
			ahead += wall - seconds*perSecond + 1
		case occurs == calendar.Never && chosen(choices, SkippedMissing), occurs == calendar.Twice && chosen(choices, RepeatedMissing):
			valid = missingAt(c, valid, shared, i)
		case occurs == calendar.Never:
			c.Fail(i, "gives a time that the clocks skip (see opt.Nonexistent) in")
		case chosen(choices, Later):
			ahead = last * perSecond
		case chosen(choices, Nearer):
			if zone.Offset(calendar.Seconds(column.Values[int64](c.Arg(0))[i], unit)) == last {
				ahead = last * perSecond
			}
		default:
			c.Fail(i, "gives a time that the clocks repeat (see opt.Ambiguous) in")
		}
		var fits bool
		if walls[i], fits = calendar.Add(wall, -ahead); !fits {
			c.Fail(i, outOfRange)
		}
	}
	return fn.Result(c, walls, valid)
}

// TzLocalize(x, zone, choices) reads wall times as those of a zone. With an empty zone it keeps the readings and drops x's zone.
var TzLocalize = Family.Define(&fn.Func{
	Name: "Dt.TzLocalize",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		from, to, err := bindZones(f, args)
		if err == nil && from.Zone() != "" && to.Zone() != "" {
			err = fmt.Errorf("%w: %s (%s) has a zone already; change it with TzConvert", dtype.ErrType, args[0], from)
		}
		return to, err
	},
	Run: func(c *fn.Call) column.Column {
		x := c.Arg(0)
		return localized(c, append(mem.Take[int64](c.Arena, c.Len)[:0], wallTicks(c, x)...), x.Valid, setting(c, 2))
	},
})

// TzConvert(x, zone) shows the same instants in another zone. With an empty zone they read as in UTC.
var TzConvert = Family.Define(&fn.Func{
	Name: "Dt.TzConvert",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		from, to, err := bindZones(f, args)
		if err == nil && from.Zone() == "" {
			err = fmt.Errorf("%w: %s (%s) has no zone; give it one with TzLocalize", dtype.ErrType, args[0], from)
		}
		return to, err
	},
	Run: func(c *fn.Call) column.Column {
		out := *c.Arg(0)
		out.Type = c.Type
		return out
	},
})

func bindZones(f *fn.Func, args []*fn.Term) (from, to dtype.Type, err error) {
	zone, err := constant(args, 1)
	if err == nil {
		from, err = bindTimestamp(f, args, 0)
	}
	if to = dtype.Timestamp(from.Unit(), zone); err == nil {
		err = to.Check()
	}
	return from, to, err
}
