package times

import (
	"fmt"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Since1970 and Lasting(count, unit, choices) turn numbers of a unit such as "D" or "ms" into timestamps and durations.
// These are in microseconds, or in nanoseconds for floats and for that unit.
var (
	Since1970 = counting("Since1970", func(unit dtype.Unit) dtype.Type { return dtype.Timestamp(unit, "") })
	Lasting   = counting("Lasting", dtype.Duration)
)

func parseUnit(s string) (int64, error) {
	if nanos := calendar.UnitNanos(s); nanos != 0 {
		return nanos, nil
	}
	return 0, fmt.Errorf("unknown unit %q (want W, D, h, min, s, ms, us or ns)", s)
}

func counting(name string, result func(dtype.Unit) dtype.Type) *fn.Func {
	return Family.Define(&fn.Func{Name: name, Run: count, Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		nanos, err := parsed(args, 1, parseUnit)
		switch t := args[0].Type; {
		case t.IsInteger() || t == dtype.Null:
			args[0] = fn.Converted(args[0], dtype.Int64)
			return result(max(calendar.UnitFor(nanos), dtype.Microsecond)), err
		case t.IsNumeric():
			args[0] = fn.Converted(args[0], dtype.Float64)
			return result(dtype.Nanosecond), err
		}
		return dtype.Null, fn.WrongTypes(f, args[:1])
	}})
}

func count(c *fn.Call) column.Column {
	x, out := c.Arg(0), mem.Take[int64](c.Arena, c.Len)
	size := fn.State(c, func() int64 { return compiled(c, 1, parseUnit) / calendar.TickNanos(c.Type.Unit()) })
	bad := refusals{c, x.Valid, x.Valid, chosen(setting(c, 2), Coerce)}
	var fits bool
	if x.Type == dtype.Int64 {
		for i, v := range column.Values[int64](x) {
			if out[i], fits = calendar.MulAdd(v, size, 0); !fits {
				bad.add(i, outOfRange)
			}
		}
		return fn.Result(c, out, bad.valid)
	}
	for i, v := range column.Values[float64](x) {
		whole := math.Trunc(v) // apart from the fraction, whose digits a product would lose
		if out[i], fits = calendar.MulAdd(int64(whole), size, int64(math.RoundToEven((v-whole)*float64(size)))); !fits || math.Abs(v) >= 1<<63 {
			bad.add(i, outOfRange)
		}
	}
	return fn.Result(c, out, bad.valid)
}

// refusals fails rows, or makes them missing.
type refusals struct {
	call          *fn.Call
	valid, shared column.Bitmap
	coerce        bool
}

func (r *refusals) add(row int, cause string) {
	if r.coerce {
		r.valid = missingAt(r.call, r.valid, r.shared, row)
	} else {
		r.call.Fail(row, cause)
	}
}

// FromParts(year, month, day, choices) is the midnight of a date, in microseconds.
var FromParts = Family.Define(&fn.Func{
	Name: "FromParts",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		for _, part := range args[:3] {
			if !part.Type.IsNumeric() && part.Type != dtype.String && part.Type != dtype.Null {
				return dtype.Null, fn.WrongTypes(f, args[:3])
			}
		}
		fn.ConvertAll(args[:3], dtype.Float64) // so that a fraction shows
		return dtype.Timestamp(dtype.Microsecond, ""), nil
	},
	Run: func(c *fn.Call) column.Column {
		years, months, days := c.Arg(0), c.Arg(1), c.Arg(2)
		valid := vec.Both(c.Arena, years.Valid, vec.Both(c.Arena, months.Valid, days.Valid))
		bad, out := refusals{c, valid, valid, chosen(setting(c, 3), Coerce)}, mem.Take[int64](c.Arena, c.Len)
		ys, ms, ds := column.Values[float64](years), column.Values[float64](months), column.Values[float64](days)
		for i := range out {
			y, m, d := int64(int32(ys[i])), int64(int32(ms[i])), int64(int32(ds[i]))
			var fits bool
			if float64(y) != ys[i] || float64(m) != ms[i] || float64(d) != ds[i] || !calendar.IsDate(y, m, d) {
				bad.add(i, "is no date, and so no")
			} else if out[i], fits = calendar.MulAdd(calendar.Days(y, m, d), calendar.Day*1e6, 0); !fits {
				bad.add(i, outOfRange)
			}
		}
		return fn.Result(c, out, bad.valid)
	},
})
