package times

import (
	"cmp"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Floor, Ceil and Round(x, freq, choices) take a wall time or duration to a multiple of a fixed frequency. Halves round to even.
var (
	Floor = rounding("Floor", down)
	Ceil  = rounding("Ceil", up)
	Round = rounding("Round", nearest)
)

type direction uint8

const (
	down direction = iota
	up
	nearest
)

func parseLength(s string) (int64, error) {
	freq, err := calendar.ParseStep(s)
	nanos, fixed := freq.Nanos()
	if err == nil && !fixed {
		err = fmt.Errorf("frequency %q has no fixed length; ToPeriod gives the start of a week, month, quarter or year", s)
	}
	return nanos, err
}

func rounding(name string, way direction) *fn.Func {
	return Family.Define(&fn.Func{
		Name: "Dt." + name,
		Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
			nanos, err := parsed(args, 1, parseLength)
			t := args[0].Type
			if err != nil {
				return t, err
			} else if calendar.TickNanos(t.Unit())%nanos == 0 {
				nanos = 0 // every value is a multiple already
			}
			if !isDuration(t) {
				return bindTimestamp(f, args, nanos)
			}
			args[0] = fn.Converted(args[0], dtype.Duration(max(t.Unit(), calendar.UnitFor(nanos))))
			return args[0].Type, nil
		},
		Run: func(c *fn.Call) column.Column {
			size := fn.State(c, func() int64 { return max(compiled(c, 1, parseLength)/calendar.TickNanos(c.Type.Unit()), 1) })
			x, out := c.Arg(0), mem.Take[int64](c.Arena, c.Len)
			switch walls, steps := wallTicks(c, x), calendar.NewSteps(size, 0); way {
			case down:
				toSteps(c, 0, out, walls, steps, 0, 0)
			case up:
				toSteps(c, 0, out, walls, steps, 1, size)
			default:
				toNearest(c, out, walls, size)
			}
			return localized(c, out, x.Valid, setting(c, 2))
		},
	})
}

// toSteps sets out to lead past the last step that is at least lag before each value. They are the call's rows from first on.
func toSteps(c *fn.Call, first int, out, values []int64, steps calendar.Steps, lag, lead int64) {
	phase := steps.Past(0)
	division := simd.Division{Part: simd.Multiple, By: steps.Size(), Before: phase - lag, After: lead - phase}
	if max(steps.Size(), lead) < simd.Moderate/4 && division.Of(out, values) {
		return
	}
	for i, v := range values {
		var fits bool
		if out[i], fits = calendar.Add(v, lead-lag-steps.Past(v-lag)); !fits {
			c.Fail(first+i, outOfRange)
		}
	}
}

func toNearest(c *fn.Call, out, values []int64, size int64) {
	steps := calendar.NewSteps(size, 0)
	for i, v := range values {
		past := steps.Past(v)
		move := (size-past-past)>>63&size - past
		if past == size-past && calendar.FloorDiv(v, size)&1 != 0 {
			move = past
		}
		var fits bool
		if out[i], fits = calendar.Add(v, move); !fits {
			c.Fail(i, outOfRange)
		}
	}
}

// Offset(x, freq, choices) adds a frequency. One that follows the calendar keeps the time of day.
var Offset = Family.Define(&fn.Func{
	Name: "Dt.Offset",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		freq, err := parsed(args, 1, calendar.ParseFreq)
		if err != nil {
			return dtype.Null, err
		}
		return bindTimestamp(f, args, freq.N*freq.Length)
	},
	Run: func(c *fn.Call) column.Column {
		s, x := dayMoverOf(c, calendar.ParseFreq, func(freq calendar.Freq, day int64) (int64, bool) { return freq.Shift(day) - day, true }), c.Arg(0)
		if s.Length == 0 {
			days := wallDays(c, x)
			s.run(c, days, days)
			return movedByDays(c, days, x.Valid, setting(c, 2))
		}
		out, by := mem.Take[int64](c.Arena, c.Len), s.N*s.Length/calendar.TickNanos(c.Type.Unit())
		for i, v := range column.Values[int64](x) {
			var fits bool
			if out[i], fits = calendar.Add(v, by); !fits {
				c.Fail(i, outOfRange)
			}
		}
		return fn.Result(c, out, x.Valid)
	},
})

// dayMover is the frequency in a call's second argument, with a function of it and a day.
type dayMover struct {
	calendar.Freq
	dayTable[int64]
}

func dayMoverOf(c *fn.Call, parse func(string) (calendar.Freq, error), of func(calendar.Freq, int64) (int64, bool)) *dayMover {
	return fn.State(c, func() *dayMover {
		freq := compiled(c, 1, parse)
		return &dayMover{freq, dayTable[int64]{of: func(day int64) (int64, bool) { return of(freq, day) }}}
	})
}

// movedByDays returns the first argument that many calendar days later. It overwrites days.
func movedByDays(c *fn.Call, days []int64, valid column.Bitmap, choices string) column.Column {
	perDay := calendar.Day * c.Type.Unit().PerSecond()
	for i, wall := range wallTicks(c, c.Arg(0)) {
		var fits bool
		if days[i], fits = calendar.MulAdd(days[i], perDay, wall); !fits {
			c.Fail(i, outOfRange)
		}
	}
	return localized(c, days, valid, choices)
}

// DateOffset(x, months, days, choices) adds months, stopping at a month's end, and then days. It keeps the time of day.
var DateOffset = Family.Define(&fn.Func{
	Name: "Dt.DateOffset",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		for i, count := range args[1:3] {
			if !count.Type.IsInteger() && count.Type != dtype.Null {
				return dtype.Null, fn.WrongTypes(f, args[1+i:2+i])
			}
		}
		fn.ConvertAll(args[1:3], dtype.Int64)
		return bindTimestamp(f, args, 0)
	},
	Run: func(c *fn.Call) column.Column {
		const most = 1 << 40 // keeps the arithmetic from overflow
		x, months, days, moves := c.Arg(0), c.Operand(1), c.Operand(2), wallDays(c, c.Arg(0))
		byMonths, byDays := column.Values[int64](months), column.Values[int64](days)
		move := func(day, months, days int64) (int64, bool) {
			return calendar.AddMonths(day, months) - day + days, min(months, days) >= -most && max(months, days) <= most
		}
		if c.Args[1].Len < c.Len && c.Args[2].Len < c.Len { // both are literals
			fn.State(c, func() *dayTable[int64] {
				m, d := byMonths[0], byDays[0]
				return &dayTable[int64]{of: func(day int64) (int64, bool) { return move(day, m, d) }}
			}).run(c, moves, moves)
		} else {
			for i, day := range moves {
				var fits bool
				if moves[i], fits = move(day, byMonths[min(i, months.Len-1)], byDays[min(i, days.Len-1)]); !fits {
					c.Fail(i, outOfRange)
				}
			}
		}
		return movedByDays(c, moves, vec.Both(c.Arena, x.Valid, vec.Both(c.Arena, months.Valid, days.Valid)), setting(c, 3))
	},
})

// ToPeriod and PeriodEnd(x, period) give the first and last wall time of the period that holds x.
var (
	ToPeriod  = periodEdge("ToPeriod", 0)
	PeriodEnd = periodEdge("PeriodEnd", 1)
)

// periodEdge gives the time that is so many periods, less so many ticks, after a period's start.
func periodEdge(name string, later int64) *fn.Func {
	return Family.Define(&fn.Func{
		Name: "Dt." + name,
		Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
			freq, badPeriod := parsed(args, 1, calendar.ParsePeriod)
			t, err := bindTimestamp(f, args, freq.Length+later*1e3)
			return dtype.Timestamp(t.Unit(), ""), cmp.Or(badPeriod, err)
		},
		Run: func(c *fn.Call) column.Column {
			unit, x := c.Type.Unit(), c.Arg(0)
			s := dayMoverOf(c, calendar.ParsePeriod, func(freq calendar.Freq, day int64) (int64, bool) {
				return calendar.MulAdd(freq.Anchor(freq.Before(day-1)+later*freq.N)+1, calendar.Day*unit.PerSecond(), -later)
			})
			out := mem.Take[int64](c.Arena, c.Len)
			if size := s.Length / calendar.TickNanos(unit); size == 0 {
				s.run(c, out, wallDays(c, x))
			} else {
				toSteps(c, 0, out, wallTicks(c, x), calendar.NewSteps(size, 0), 0, later*(s.N*size-1))
			}
			return fn.Result(c, out, x.Valid)
		},
	})
}
