package dialect

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
)

var timeFields = map[string]translation{
	"Dt.Date": ofDate("$1"), "Dt.Year": ofDate("year($1)"), "Dt.Quarter": ofDate("quarter($1)"), "Dt.Month": ofDate("month($1)"),
	"Dt.Day": ofDate("day($1)"), "Dt.DaysInMonth": ofDate("day(last_day($1))"), "Dt.Weekday": ofDate("weekday($1)"),
	"Dt.DayOfYear": ofDate("dayofyear($1)"), "Dt.ISOYear": ofDate("extract(YEAROFWEEK FROM $1)"), "Dt.ISOWeek": ofDate("weekofyear($1)"),
	"Dt.DayName": ofDate(dayName), "Dt.MonthName": ofDate(monthName),

	"Dt.IsMonthStart": atEdge(1, 0), "Dt.IsQuarterStart": atEdge(3, 0), "Dt.IsYearStart": atEdge(12, 0),
	"Dt.IsMonthEnd": atEdge(1, 1), "Dt.IsQuarterEnd": atEdge(3, 1), "Dt.IsYearEnd": atEdge(12, 1),
	"Dt.IsLeapYear": ofDate("coalesce(day(last_day(make_date(year($1), 2, 1))) = 29, false)"),

	"Dt.Hour": ofClock(calendar.Day, calendar.Hour), "Dt.Minute": ofClock(calendar.Hour, calendar.Minute),
	"Dt.Second": ofClock(calendar.Minute, 1), "Dt.Seconds": ofClock(calendar.Day, 1),
	"Dt.Microsecond":  func(c *call) string { return SQL("int($1 div 1000)", nanosOf(c.args[0], c.typeOf(0))) },
	"Dt.Nanosecond":   func(c *call) string { return SQL("int($1 % 1000)", nanosOf(c.args[0], c.typeOf(0))) },
	"Dt.Days":         func(c *call) string { return c.wallDay(c.args[0], c.typeOf(0)) },
	"Dt.TotalSeconds": func(c *call) string { return c.spell("(double($1) / $2)", perSecond(c.typeOf(0))) },

	"Dt.Strftime": func(c *call) string { return c.strftime(c.args[0], c.typeOf(0), c.setting(1)) },
}

var (
	dayName   = "get(" + texts(calendar.DayNames) + ", weekday($1))"
	monthName = "get(" + texts(calendar.MonthNames) + ", month($1) - 1)"
)

func ofDate(text string) translation {
	return func(c *call) string { return c.with(text, c.wallDate(c.args[0], c.typeOf(0))) }
}

// atEdge tests whether the day that many days later begins a span of months.
func atEdge(months, later int) translation {
	return ofDate(SQL("coalesce(day($1) = 1 AND (month($1) - 1) % $2 = 0, false)", "date_add($1, "+strconv.Itoa(later)+")", months))
}

func ofClock(span, unit int64) translation {
	return func(c *call) string {
		return SQL("int(pmod($1, $2) div $3)", c.wallSeconds(c.args[0], c.typeOf(0)), span, unit)
	}
}

// nanosOf returns what is left after the whole seconds.
func nanosOf(x string, t dtype.Type) string {
	if t == dtype.Date {
		return "0L"
	}
	return SQL("(pmod($1, $2) * $3)", x, perSecond(t), calendar.TickNanos(t.Unit()))
}

// directives has what each stands for, of a date and the seconds since its midnight.
var directives = map[byte]string{
	'Y': "year($1)", 'm': "month($1)", 'd': "day($1)", 'e': "day($1)", 'y': "pmod(year($1), 100)", 'C': "floor(year($1) / 100)",
	'q': "quarter($1)", 'j': "dayofyear($1)", 'G': "extract(YEAROFWEEK FROM $1)", 'V': "weekofyear($1)",
	'W': "(dayofyear($1) + 6 - weekday($1)) div 7", 'U': "(dayofyear($1) + 7 - dayofweek($1)) div 7", 'u': "weekday($1) + 1", 'w': "dayofweek($1) - 1",
	'H': "$2 div 3600", 'M': "($2 div 60) % 60", 'S': "$2 % 60", 'I': "(($2 div 3600) + 11) % 12 + 1", 'p': "IF($2 < 43200, 'AM', 'PM')",
	'A': dayName, 'a': "left(" + dayName + ", 3)", 'B': monthName, 'b': "left(" + monthName + ", 3)",
}

func (w *Writer) strftime(x string, t dtype.Type, text string) string {
	format, err := calendar.Compile(text)
	if err != nil {
		return w.Stop(err)
	}
	return present(x, w.let(w.wallSeconds(x, t), func(wall string) string {
		return w.lets([]string{date(w.floorDiv(wall, calendar.Day)), SQL("pmod($1, 86400)", wall)}, func(bound []string) string {
			parts, literal := []string{}, []byte(nil)
			for _, it := range format.Items() {
				if it.Directive == 0 {
					literal = append(literal, it.Literal)
					continue
				}
				if literal != nil {
					parts, literal = append(parts, Text(string(literal))), nil
				}
				parts = append(parts, w.directive(it, x, t, SQL(directives[it.Directive], bound[0], bound[1])))
			}
			return "concat(" + strings.Join(append(parts, Text(string(literal))), ", ") + ")"
		})
	}))
}

func (w *Writer) directive(it calendar.Item, x string, t dtype.Type, value string) string {
	instant := w.wallSeconds(x, t)
	if t != dtype.Date {
		instant = w.floorDiv(x, perSecond(t))
	}
	switch d := it.Directive; {
	case it.Width > 0 && it.Flag == '-':
		return SQL("string($1)", value)
	case d == 'Y' || d == 'G' || d == 'C':
		return w.with("format_string(IF($1 < 0, $2, $3), $1)", value, SQL("'%0$1d'", it.Width+1), SQL("'%0$1d'", it.Width))
	case d == 'e':
		return SQL("lpad(string($1), 2, ' ')", value)
	case it.Width > 0:
		return SQL("lpad(string($1), $2, '0')", value, it.Width)
	case d == 'f':
		return SQL("lpad(string($1 div 1000), 6, '0')", nanosOf(x, t))
	case d == 's':
		return SQL("string($1)", instant)
	case value != "":
		return value
	case t.Zone() == "":
		return "''"
	case d == 'z':
		colon := map[byte]string{':': ":"}[it.Flag]
		return w.with("concat(IF($1 < 0, '-', '+'), format_string($2, abs($1) div 3600, (abs($1) div 60) % 60), IF($1 % 60 = 0, '', format_string($3, abs($1) % 60)))",
			w.offset(instant, t), Text("%02d"+colon+"%02d"), Text(colon+"%02d"))
	}
	if _, fixed := fixedOffset(t); fixed {
		return Text(calendar.ZoneOf(t).Abbreviation(0))
	}
	return w.abbreviation(instant, t)
}

// abbreviation picks a zone's short name by its offset, and by the time where an offset has had several.
func (w *Writer) abbreviation(instant string, t dtype.Type) string {
	const lastYear = 2100 // from which every zone follows a yearly rule
	var cases []string
	names := map[int]string{}
	for at := (time.Time{}).In(t.Location()); ; {
		name, offset := at.Zone()
		if earlier, seen := names[offset]; !seen {
			cases = append(cases, SQL("WHEN $1.col1 = $2 THEN $3", "zone", offset, Text(name)))
		} else if earlier != name {
			cases = append(cases, SQL("WHEN $1.col1 = $2 AND $1.col2 >= $4 THEN $3", "zone", offset, Text(name), at.Unix()))
		}
		names[offset] = name
		_, end := at.ZoneBounds()
		if end.IsZero() || end.Year() > lastYear {
			break
		} else if !end.After(at) { // ZoneBounds ends a leap year a day early
			end = at.AddDate(0, 0, 1)
		}
		at = end
	}
	slices.Reverse(cases)
	return SQL("transform(array($1), zone -> CASE $2 END)[0]", Tuple(w.offset(instant, t), instant), strings.Join(cases, " "))
}
