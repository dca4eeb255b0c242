package dialect

import (
	"slices"
	"strings"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn/times"
)

// Times stay integers. Spark is asked only for the offsets of named zones, and for the parts of dates.

// fixedOffset returns how many seconds the clocks of a type are ahead of UTC, if that never changes.
func fixedOffset(t dtype.Type) (int64, bool) {
	_, offset := time.Unix(0, 0).In(t.Location()).Zone()
	return int64(offset), calendar.ZoneOf(t) == nil || strings.Contains(t.Zone(), ":")
}

// offset returns how many seconds the clocks of a type are ahead at an instant, which is in seconds.
func (w *Writer) offset(instant string, t dtype.Type) string {
	if offset, fixed := fixedOffset(t); fixed {
		return long(offset)
	}
	return w.with("(unix_seconds(from_utc_timestamp(timestamp_seconds($1), $2)) - $1)", instant, Text(t.Zone()))
}

func perSecond(t dtype.Type) int64 { return t.Unit().PerSecond() }
func perDay(t dtype.Type) int64    { return calendar.Day * perSecond(t) }

// wallSeconds returns what clocks read at a date, timestamp or duration.
func (w *Writer) wallSeconds(x string, t dtype.Type) string {
	if t == dtype.Date {
		return SQL("(unix_date($1) * 86400L)", x)
	} else if calendar.ZoneOf(t) == nil {
		return w.floorDiv(x, perSecond(t))
	}
	return w.let(w.floorDiv(x, perSecond(t)), func(x string) string { return SQL("($1 + $2)", x, w.offset(x, t)) })
}

func (w *Writer) wallDay(x string, t dtype.Type) string {
	if t == dtype.Date {
		return ticks(x, t)
	} else if calendar.ZoneOf(t) == nil {
		return w.floorDiv(x, perDay(t))
	}
	return w.floorDiv(w.wallSeconds(x, t), calendar.Day)
}

func (w *Writer) wallDate(x string, t dtype.Type) string {
	if t == dtype.Date {
		return x
	}
	return date(w.wallDay(x, t))
}

// wallTicks is missing where the reading is out of range.
func (w *Writer) wallTicks(x string, t dtype.Type) string {
	if calendar.ZoneOf(t) == nil {
		return x
	}
	return SQL("try_add($1, $2 * $3)", x, w.offset(w.floorDiv(x, perSecond(t)), t), perSecond(t))
}

func chosen(choices, word string) bool { return slices.Contains(strings.Fields(choices), word) }

// localized returns the instant at which the clocks of a type read as wall. Choices are those of package times.
func (c *call) localized(wall string, t dtype.Type, choices string) string {
	if offset, fixed := fixedOffset(t); fixed && offset == 0 {
		return wall
	} else if fixed {
		return SQL("($1 - $2)", wall, offset*perSecond(t))
	}
	return c.let(wall, func(wall string) string {
		seconds := c.floorDiv(wall, perSecond(t))
		around := []string{c.offset(SQL("($1 - 86400)", seconds), t), c.offset(SQL("($1 + 86400)", seconds), t)}
		return c.let(Tuple(seconds, around[0], around[1]), func(known string) string {
			seconds, before, after := Field(known, 0), Field(known, 1), Field(known, 2)
			at := func(offset string) string { return SQL("($1 - $2 * $3)", wall, offset, perSecond(t)) }
			holds := func(offset string) string {
				return SQL("$1 = $2", c.offset(SQL("($1 - $2)", seconds, offset), t), offset)
			}
			repeated, skipped := c.fail(), c.fail()
			switch {
			case chosen(choices, times.Earlier):
				repeated = at(before)
			case chosen(choices, times.RepeatedMissing):
				repeated = "NULL"
			case chosen(choices, times.Later):
				repeated = at(after)
			case chosen(choices, times.Nearer):
				repeated = SQL("IF($1 = $2, $3, $4)", c.offset(c.floorDiv(c.args[0], perSecond(t)), t), after, at(after), at(before))
			}
			switch {
			case chosen(choices, times.Forward):
				skipped = SQL("($1 * $2)", c.change(seconds, after, t), perSecond(t))
			case chosen(choices, times.Backward):
				skipped = SQL("($1 * $2 - 1)", c.change(seconds, after, t), perSecond(t))
			case chosen(choices, times.SkippedMissing):
				skipped = "NULL"
			}
			return SQL("CASE WHEN $1 IS NULL OR $2 = $3 THEN $4 WHEN $5 THEN IF($6, $7, $4) WHEN $6 THEN $8 ELSE $9 END",
				wall, before, after, at(before), holds(before), holds(after), repeated, at(after), skipped)
		})
	})
}

// change searches for the instant at which the clocks skipped a reading, on their way to an offset.
func (w *Writer) change(wall, after string, t dtype.Type) string {
	last := w.fold("sequence(16, 0)", SQL("($1 - $2)", wall, after), func(instant, bit string) string {
		later := SQL("($1 + shiftleft(1L, $2))", instant, bit)
		return SQL("IF($1 = $2, $3, $4)", w.offset(later, t), after, instant, later)
	})
	return "(" + last + " + 1)"
}

// midnight returns the first instant of a day.
func (c *call) midnight(day string, t dtype.Type) string {
	return c.localized(c.orFail(SQL("try_multiply($1, $2)", day, perDay(t))), t, times.Earlier+" "+times.Forward)
}
