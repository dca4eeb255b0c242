package dialect

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn/times"
)

var timeMoves = map[string]translation{
	"Dt.TzConvert":  template("$1"),
	"Dt.TzLocalize": func(c *call) string { return c.localized(c.orFail(c.wall()), c.Type, c.setting(2)) },

	"Dt.Floor": toMultiple("-pmod($1, $2)"),
	"Dt.Ceil":  toMultiple("pmod(-pmod($1, $2), $2)"),
	"Dt.Round": toMultiple("IF(pmod($1, $2) > $2 - pmod($1, $2) OR pmod($1, $2) = $2 - pmod($1, $2) AND $3 % 2 != 0, $2, 0) - pmod($1, $2)"),

	"Dt.Offset": func(c *call) string {
		freq, _ := calendar.ParseFreq(c.setting(1))
		if freq.Length != 0 {
			return c.orFail(SQL("try_add($1, $2)", c.args[0], sizeOf(freq, c.Type)))
		}
		return c.movedByDays(2, func(day string) string {
			a := anchors{c.Writer, freq.Rule()}
			if freq.N > 0 {
				return a.day(SQL("($1 + $2)", a.before(day), freq.N))
			}
			return a.day(SQL("($1 + $2)", a.after(day), freq.N))
		})
	},
	"Dt.DateOffset": func(c *call) string {
		return c.movedByDays(3, func(day string) string {
			return SQL("try_add(bigint(unix_date(add_months($1, try_cast($2 AS INT)))), $3)", date(day), c.args[1], c.args[2])
		})
	},
	"Dt.ToPeriod": periodEdge(0), "Dt.PeriodEnd": periodEdge(1),

	"Bin":       func(c *call) string { return binsOf(c).label(c.args[0], c.args[1]) },
	"BinLabels": func(c *call) string { return c.orEmpty(binsOf(c).labels(c.args[0], c.args[1])) },
	"Range":     timeRange,
}

func (c *call) wall() string { return c.wallTicks(c.args[0], c.typeOf(0)) }

// sizeOf returns the ticks in a frequency of fixed length.
func sizeOf(freq calendar.Freq, t dtype.Type) int64 { return freq.N * freq.Length / tickNanos(t) }

// toMultiple takes the SQL for how far a reading moves, from it, the size, and how many of those it holds.
func toMultiple(move string) translation {
	return func(c *call) string {
		freq, _ := calendar.ParseStep(c.setting(1))
		nanos, _ := freq.Nanos()
		size := max(nanos/tickNanos(c.Type), 1)
		return c.localized(c.orFail(c.let(c.wall(), func(wall string) string {
			return SQL("try_add($1, $2)", wall, SQL(move, wall, size, c.floorDiv(wall, size)))
		})), c.Type, c.setting(2))
	}
}

// movedByDays keeps the time of day.
func (c *call) movedByDays(choicesAt int, move func(day string) string) string {
	return c.localized(c.orFail(c.let(c.wall(), func(wall string) string {
		days := c.let(c.floorDiv(wall, perDay(c.Type)), func(day string) string { return SQL("($1 - $2)", move(day), day) })
		return SQL("try_add($1, try_multiply($2, $3))", wall, days, perDay(c.Type))
	})), c.Type, c.setting(choicesAt))
}

// periodEdge gives the time that is so many periods, less so many ticks, after a period's start.
func periodEdge(later int64) translation {
	return func(c *call) string {
		freq, _ := calendar.ParsePeriod(c.setting(1))
		if size := freq.Length / tickNanos(c.Type); size != 0 {
			return c.orFail(c.with("try_add($1, $3 - pmod($1, $2))", c.wall(), long(size), long(later*(freq.N*size-1))))
		}
		a := anchors{c.Writer, freq.Rule()}
		last := a.day(SQL("($1 + $2)", a.before(SQL("($1 - 1)", c.wallDay(c.args[0], c.typeOf(0)))), later*freq.N))
		return c.orFail(SQL("try_add(try_multiply($1 + 1, $2), $3)", last, perDay(c.Type), -later))
	}
}

// anchors numbers the days of a frequency, as package calendar does.
type anchors struct {
	*Writer
	calendar.Rule
}

func monthStart(months string) string {
	return SQL("bigint(unix_date(add_months(DATE '1970-01-01', int($1))))", months)
}

func (a anchors) day(i string) string {
	switch {
	case a.Days > 0:
		return SQL("($1 * $2 + $3)", i, a.Days, a.Phase)
	case a.TwiceAMonth:
		first := map[bool]int64{true: -1}[a.End]
		return a.let(i, func(i string) string {
			return SQL("($1 + IF($2 % 2 != 0, $3, $4))", monthStart(SQL("shiftright($1, 1)", i)), i, a.Phase-1, first)
		})
	case a.Months == 0:
		return a.let(i, func(i string) string { return SQL("(7 * $1 + pmod($2, 5) + 4)", a.floorDiv(i, 5), i) })
	}
	day, inward := monthStart(SQL("$1 * $2 + $3", i, a.Months, a.Phase)), "($1 + IF(pmod($1 + 3, 7) >= 5, 7 - pmod($1 + 3, 7), 0))"
	if a.End {
		day, inward = SQL("($1 - 1)", monthStart(SQL("$1 * $2 + $3", i, a.Months, a.Phase+1))), "($1 - IF(pmod($1 + 3, 7) >= 5, pmod($1 + 3, 7) - 4, 0))"
	}
	if a.Business {
		return a.with(inward, day)
	}
	return day
}

// before returns the number of the last anchor on or before a day.
func (a anchors) before(day string) string {
	if a.Days > 0 {
		return a.floorDiv(SQL("($1 - $2)", day, a.Phase), a.Days)
	}
	return a.let(day, func(day string) string {
		months, tries := a.with("((year($1) - 1970) * 12L + month($1) - 1)", date(day)), 1
		guess := a.floorDiv(SQL("($1 - $2)", months, a.Phase), max(a.Months, 1))
		if a.TwiceAMonth {
			guess, tries = SQL("(2 * $1 + 2)", months), 3
		} else if a.Months == 0 {
			return SQL("(5 * $1 + least(pmod($2 + 3, 7), 4))", a.floorDiv(SQL("($1 - 4)", day), 7), day)
		}
		return a.let(guess, func(i string) string {
			out := i
			for back := range tries {
				out += SQL(" - IF($1 > $2, 1, 0)", a.day(SQL("($1 - $2)", i, back)), day)
			}
			return "(" + out + ")"
		})
	})
}

func (a anchors) after(day string) string { return SQL("($1 + 1)", a.before(SQL("($1 - 1)", day))) }

// bins labels times as [calendar.Bins] does.
type bins struct {
	*call
	of      *calendar.Bins
	t       dtype.Type
	anchors anchors
}

func binsOf(c *call) bins {
	of, _ := times.Binning{Freq: c.setting(2), Closed: c.setting(3), Label: c.setting(4), Origin: c.setting(5), Offset: c.setting(6)}.Bins(c.typeOf(0))
	return bins{c, of, c.typeOf(0), anchors{c.Writer, of.Rule()}}
}

// label takes the first of all times as its bound, or the last if the bins count from the end.
func (b bins) label(x, bound string) string {
	ticksBack, daysBack := b.of.Lags()
	if b.of.Length == 0 {
		i := b.anchors.before(SQL("($1 - $2)", b.wallDay(SQL("($1 - $2)", x, ticksBack), b.t), daysBack))
		if !b.of.Anchored() {
			i = b.with("($1 - pmod($1 - $2, $3))", i, b.firstEdge(bound), long(b.of.N))
		}
		return b.labelAt(i)
	}
	origin := bound
	switch {
	case b.of.Anchored():
		origin = "0L"
	case b.of.Origin == calendar.StartDay:
		origin = b.midnight(b.wallDay(bound, b.t), b.t)
	case b.of.Origin == calendar.EndDay:
		origin = b.midnight(SQL("($1 + 1)", b.wallDay(SQL("($1 - 1)", bound), b.t)), b.t)
	}
	size := b.of.Size()
	past := SQL("pmod(pmod($1, $3) - pmod($2, $3) - $4, $3)", x, origin, size, calendar.FloorMod(b.of.Offset+ticksBack, size))
	return SQL("($1 + ($2 - $3))", x, b.of.Lead()-ticksBack, past)
}

// labelAt returns the label of the calendar bin that begins at an anchor.
func (b bins) labelAt(i string) string {
	wall := SQL("($1 * $2)", b.anchors.day(SQL("($1 + $2)", i, b.of.Lead())), perDay(b.t))
	return b.localized(wall, b.t, times.Earlier+" "+times.Forward)
}

func (b bins) firstEdge(first string) string {
	if b.of.ClosedRight {
		return SQL("($1 - $2)", b.anchors.after(b.wallDay(first, b.t)), b.of.N)
	}
	return b.anchors.before(b.wallDay(first, b.t))
}

func (b bins) labels(first, last string) string {
	if b.of.Length != 0 {
		bound := map[bool]string{false: first, true: last}[b.of.FromEnd()]
		return b.sequence(b.label(first, bound), b.label(last, bound), b.of.Size())
	}
	_, daysBack := b.of.Lags()
	return b.each(b.sequence(b.firstEdge(first), b.anchors.before(SQL("($1 - $2)", b.wallDay(last, b.t), daysBack)), b.of.N), b.labelAt)
}

func timeRange(c *call) string {
	freq, _ := calendar.ParseStep(c.setting(2))
	t, first, last := c.typeOf(0), c.args[0], c.args[1]
	if freq.Length != 0 {
		return c.orEmpty(c.sequence(first, last, sizeOf(freq, t)))
	}
	a, clock := anchors{c.Writer, freq.Rule()}, SQL("pmod($1, $2)", first, perDay(t))
	numbers := c.sequence(a.after(c.floorDiv(first, perDay(t))), a.before(c.floorDiv(SQL("($1 - $2)", last, clock), perDay(t))), freq.N)
	return c.orEmpty(c.each(numbers, func(i string) string { return SQL("($1 * $2 + $3)", a.day(i), perDay(t), clock) }))
}

// sequence is missing if there is nothing from first to last.
func (c *call) sequence(first, last string, step int64) string {
	return c.lets([]string{first, last}, func(ends []string) string {
		return SQL("CASE WHEN (double($2) - $1) / $3 >= $4 THEN $5 WHEN $1 <= $2 THEN sequence($1, $2, $3) END", ends[0], ends[1], step, calendar.MostTimes, c.fail())
	})
}

func (c *call) orEmpty(list string) string {
	return SQL("coalesce($1, $2)", list, cast("array()", c.Type))
}
