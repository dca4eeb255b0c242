package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

func part(f *fn.Func) func(site, *fn.Term) *fn.Term {
	return func(c site, x *fn.Term) *fn.Term { return c.do(f, c.point(c.Span, x)) }
}

// timeParts are the fields of EXTRACT. Each is a function too.
func timeParts() map[string]func(site, *fn.Term) *fn.Term {
	fromMonday := func(c site, x *fn.Term) *fn.Term { return call(fn.Add, part(times.Weekday)(c, x), integer(1)) }
	return byEachName(map[string]func(site, *fn.Term) *fn.Term{
		"year": part(times.Year), "quarter": part(times.Quarter), "month": part(times.Month), "day dayofmonth": part(times.Day),
		"hour": part(times.Hour), "minute": part(times.Minute), "second": part(times.Second),
		"doy dayofyear": part(times.DayOfYear), "week weekofyear": part(times.ISOWeek), "isoyear": part(times.ISOYear),
		"weekday": part(times.Weekday), "isodow": fromMonday,
		"dow dayofweek": func(c site, x *fn.Term) *fn.Term {
			return call(fn.Add, call(fn.Mod, fromMonday(c, x), integer(7)), integer(1))
		},
		"epoch": epoch,
	})
}

func timeFunctions() map[string]function {
	parts := timeParts()
	all := map[string]function{
		"date_part datepart": {2, 2, func(c site) *fn.Term { return option(c, "field", 0, parts)(c, c.args[1]) }},
		"dayname":            {1, 1, func(c site) *fn.Term { return c.do(times.DayName, c.time(0)) }},
		"monthname":          {1, 1, func(c site) *fn.Term { return c.do(times.MonthName, c.time(0)) }},
		"date_trunc":         {2, 2, func(c site) *fn.Term { return c.truncated(c.time(1), 0) }},
		"last_day":           {1, 1, func(c site) *fn.Term { return fn.Converted(c.do(times.PeriodEnd, c.time(0), words("M")), dtype.Date) }},
		"date_add":           {2, 2, func(c site) *fn.Term { return c.arithmetic(c.Span, "+", c.date(0), c.whole(1)) }},
		"date_sub":           {2, 2, func(c site) *fn.Term { return c.arithmetic(c.Span, "-", c.date(0), c.whole(1)) }},
		"datediff date_diff": {2, 2, func(c site) *fn.Term { return c.arithmetic(c.Span, "-", c.date(0), c.date(1)) }},
		"add_months":         {2, 2, func(c site) *fn.Term { return c.move(c.Span, c.date(0), interval{inMonths: c.whole(1)}) }},
		"make_date": {3, 3, func(c site) *fn.Term {
			return fn.Converted(c.do(times.FromParts, c.whole(0), c.whole(1), c.whole(2)), dtype.Date)
		}},
		"date":                  {1, 1, func(c site) *fn.Term { return c.cast(c.Span, c.args[0], dtype.Date) }},
		"to_date":               {1, 2, func(c site) *fn.Term { return c.parsed(dtype.Date) }},
		"to_timestamp":          {1, 2, func(c site) *fn.Term { return c.parsed(wallClock) }},
		"strptime":              {2, 2, func(c site) *fn.Term { return c.do(times.ToDatetime, c.text(0), c.args[1]) }},
		"strftime":              {2, 2, func(c site) *fn.Term { return c.do(times.Strftime, c.time(0), c.args[1]) }},
		"date_format":           {2, 2, func(c site) *fn.Term { return c.do(times.Strftime, c.time(0), c.directives()) }},
		"now current_timestamp": {0, 0, site.started},
		"current_date":          {0, 0, func(c site) *fn.Term { return fn.Converted(c.started(), dtype.Date) }},
	}
	for name, of := range parts {
		all[name] = function{1, 1, func(c site) *fn.Term { return of(c, c.args[0]) }}
	}
	return all
}

// started is when the query was made.
func (c site) started() *fn.Term {
	return fn.Literal(column.Of(instant, []int64{c.now.UnixMicro()}, nil))
}

// epoch is the seconds since 1970, or those of a duration.
func epoch(c site, x *fn.Term) *fn.Term {
	if !isDuration(x.Type) {
		x = c.point(c.Span, x)
		x = call(fn.Sub, x, fn.Literal(column.Of(dtype.Timestamp(dtype.Second, x.Type.Zone()), []int64{0}, nil)))
	}
	return call(times.TotalSeconds, x)
}

// option returns the entry that a constant argument names, in the singular or plural.
func option[T any](c site, what string, arg int, table map[string]T) T {
	name := strings.ToLower(c.constantText(c.Span, "the "+what, c.args[arg]))
	value, ok := table[strings.TrimSuffix(name, "s")]
	if !ok {
		c.check(c.Args[arg].Span, noName("there is no "+what, name, slices.Sorted(maps.Keys(table))))
	}
	return value
}

var periods = byEachName(map[string]string{
	"year yyyy": "Y", "quarter": "Q", "month mm": "M", "week": "W", "day": "D", "hour": "h", "minute": "min", "second": "s", "millisecond": "ms",
})

// truncated is the timestamp at which the period that holds x starts.
func (c site) truncated(x *fn.Term, arg int) *fn.Term {
	period := option(c, "unit", arg, periods)
	if !strings.ContainsAny(period, "YQMW") {
		return c.do(times.Floor, x, words(period), words(times.Nearer+" "+times.Forward))
	}
	return c.alignedInZone(c.Span, c.do(times.ToPeriod, x, words(period)), x)
}

// parsed is to_date or to_timestamp.
func (c site) parsed(to dtype.Type) *fn.Term {
	x := c.args[0]
	switch {
	case len(c.args) > 1:
		x = c.do(times.ToDatetime, c.text(0), c.directives())
	case x.Type.IsNumeric() && to == wallClock:
		x = c.do(times.Since1970, x, words("s"))
	}
	if to == wallClock && x.Type.Zone() != "" {
		return x
	}
	return c.cast(c.Span, x, to)
}

var patternLetters = map[string]string{
	"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "dd": "%d", "d": "%-d", "DDD": "%j",
	"EEEE": "%A", "EEE": "%a", "E": "%a", "HH": "%H", "H": "%-H", "hh": "%I", "h": "%-I", "mm": "%M", "ss": "%S", "SSSSSS": "%f", "a": "%p", "Z": "%z",
}

// directives turns the second argument, a pattern in Spark's letters such as yyyy-MM-dd, into those of strftime.
func (c site) directives() *fn.Term {
	var b strings.Builder
	quoted := false
	for rest := c.constantText(c.Span, "the pattern", c.args[1]); rest != ""; {
		n := 1
		switch first := rest[:1]; {
		case strings.HasPrefix(rest, "''"):
			b.WriteByte('\'')
			n = 2
		case first == "'":
			quoted = !quoted
		case first == "%":
			c.fail(c.Args[1].Span, "%s takes letters such as yyyy-MM-dd; strftime and strptime take directives with %%", c.name)
		case quoted || rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z':
			b.WriteString(first)
		default:
			if n = len(rest) - len(strings.TrimLeft(rest, first)); patternLetters[rest[:n]] == "" {
				c.fail(c.Args[1].Span, "the pattern %s is %w", rest[:n], syntax.ErrUnsupported)
			}
			b.WriteString(patternLetters[rest[:n]])
		}
		rest = rest[n:]
	}
	return words(b.String())
}
