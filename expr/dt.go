package expr

import (
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Dt has the functions of dates, timestamps and durations. They read a timestamp as the clocks of its zone do,
// and a date as its midnight. A missing value gives a missing one, and false in a test.
type Dt struct{ e Expr }

// Dt is pandas' dt accessor.
func (e Expr) Dt() Dt { return Dt{e} }

// Year is the year.
func (t Dt) Year() Expr { return t.e.unary(times.Year) }

// Quarter is from 1 to 4.
func (t Dt) Quarter() Expr { return t.e.unary(times.Quarter) }

// Month is from 1 to 12.
func (t Dt) Month() Expr { return t.e.unary(times.Month) }

// Day is the day of the month.
func (t Dt) Day() Expr { return t.e.unary(times.Day) }

// Hour is from 0 to 23.
func (t Dt) Hour() Expr { return t.e.unary(times.Hour) }

// Minute is from 0 to 59.
func (t Dt) Minute() Expr { return t.e.unary(times.Minute) }

// Second is from 0 to 59.
func (t Dt) Second() Expr { return t.e.unary(times.Second) }

// Microsecond is the microseconds after the whole seconds of a time or duration.
func (t Dt) Microsecond() Expr { return t.e.unary(times.Microsecond) }

// Nanosecond is the nanoseconds after the whole microseconds of a time or duration.
func (t Dt) Nanosecond() Expr { return t.e.unary(times.Nanosecond) }

// DayOfWeek is 0 on Monday and 6 on Sunday.
func (t Dt) DayOfWeek() Expr { return t.e.unary(times.Weekday) }

// DayOfYear is 1 on 1 January.
func (t Dt) DayOfYear() Expr { return t.e.unary(times.DayOfYear) }

// ISOWeek is the number of the week, which starts on Monday, in its [Dt.ISOYear].
func (t Dt) ISOWeek() Expr { return t.e.unary(times.ISOWeek) }

// ISOYear is the year of the week's Thursday.
func (t Dt) ISOYear() Expr { return t.e.unary(times.ISOYear) }

// DaysInMonth is the length of the month.
func (t Dt) DaysInMonth() Expr { return t.e.unary(times.DaysInMonth) }

// DayName is the weekday in English.
func (t Dt) DayName() Expr { return t.e.unary(times.DayName) }

// MonthName is the month in English.
func (t Dt) MonthName() Expr { return t.e.unary(times.MonthName) }

// IsMonthStart is true on the first day of a month.
func (t Dt) IsMonthStart() Expr { return t.e.unary(times.IsMonthStart) }

// IsMonthEnd is true on the last day of a month.
func (t Dt) IsMonthEnd() Expr { return t.e.unary(times.IsMonthEnd) }

// IsQuarterStart is true on the first day of a quarter.
func (t Dt) IsQuarterStart() Expr { return t.e.unary(times.IsQuarterStart) }

// IsQuarterEnd is true on the last day of a quarter.
func (t Dt) IsQuarterEnd() Expr { return t.e.unary(times.IsQuarterEnd) }

// IsYearStart is true on 1 January.
func (t Dt) IsYearStart() Expr { return t.e.unary(times.IsYearStart) }

// IsYearEnd is true on 31 December.
func (t Dt) IsYearEnd() Expr { return t.e.unary(times.IsYearEnd) }

// IsLeapYear is true in a year of 366 days.
func (t Dt) IsLeapYear() Expr { return t.e.unary(times.IsLeapYear) }

// Date is the day, of type date.
func (t Dt) Date() Expr { return t.e.unary(times.Date) }

// Days is the days in a duration, rounded down.
func (t Dt) Days() Expr { return t.e.unary(times.Days) }

// Seconds is the whole seconds that [Dt.Days] leaves, from 0 to 86,399.
func (t Dt) Seconds() Expr { return t.e.unary(times.Seconds) }

// TotalSeconds is a duration in seconds, as a float.
func (t Dt) TotalSeconds() Expr { return t.e.unary(times.TotalSeconds) }

// Strftime spells the time with Python's directives, such as "%d %B %Y". %q is the quarter.
func (t Dt) Strftime(format string) Expr { return t.e.binary(times.Strftime, format) }

// Normalize is the day's midnight.
func (t Dt) Normalize() Expr { return t.Floor("D") }

// Floor rounds a time or duration down to a multiple of a fixed frequency, such as "15min" or "D".
func (t Dt) Floor(freq string, options ...opt.ForLocalize) Expr {
	return t.localizing(times.Floor, options, freq)
}

// Ceil is like [Dt.Floor], but rounds up.
func (t Dt) Ceil(freq string, options ...opt.ForLocalize) Expr {
	return t.localizing(times.Ceil, options, freq)
}

// Round is like [Dt.Floor], but takes the nearest multiple, and in a tie the even one.
func (t Dt) Round(freq string, options ...opt.ForLocalize) Expr {
	return t.localizing(times.Round, options, freq)
}

// Offset adds a frequency: "ME" is pandas' MonthEnd(), "0ME" MonthEnd(0), "-1MS" MonthBegin(-1) and "3B" BDay(3).
// Days and longer frequencies keep the time of day.
func (t Dt) Offset(freq string, options ...opt.ForLocalize) Expr {
	return t.localizing(times.Offset, options, freq)
}

// DateOffset adds whole years, months and then days, and keeps the time of day. A month after 31 January is the end of February.
func (t Dt) DateOffset(years, months, days any, options ...opt.ForLocalize) Expr {
	return t.localizing(times.DateOffset, options, Lit(years).Mul(12).Add(months), days)
}

// ToPeriod is the first time, without a zone, of the period that holds this one: "h", "D", "W", "M", "Q", "Y", "Q-NOV" and so on.
func (t Dt) ToPeriod(period string) Expr { return t.e.binary(times.ToPeriod, period) }

// EndTime is like [Dt.ToPeriod], but is the period's last microsecond or nanosecond.
func (t Dt) EndTime(period string) Expr { return t.e.binary(times.PeriodEnd, period) }

// TzConvert shows the same instants in another zone. An empty zone gives their readings in UTC, without a zone.
func (t Dt) TzConvert(zone string) Expr { return t.e.binary(times.TzConvert, zone) }

// TzLocalize reads times without a zone as those of a zone. An empty zone keeps the readings and drops the zone that they had.
func (t Dt) TzLocalize(zone string, options ...opt.ForLocalize) Expr {
	if option.Get[opt.Ambiguous](options) == opt.AmbiguousInfer {
		return t.inferred(zone, option.Get[opt.Nonexistent](options))
	}
	return t.localizing(times.TzLocalize, options, zone)
}

// inferred turns from the earlier instants to the later where a day's repeated readings stop rising.
// Unless they do so just once, they stay ambiguous.
func (t Dt) inferred(zone string, skipped opt.Nonexistent) Expr {
	return t.e.bound(func(e Expr, _ dtype.Type) Expr {
		earlier, later := e.Dt().TzLocalize(zone, opt.AmbiguousEarlier, skipped), e.Dt().TzLocalize(zone, opt.AmbiguousLater, skipped)
		day := When(earlier.Lt(later)).Then(e.Dt().Date()).Otherwise(nil)
		turns := e.Le(e.Shift(1)).CumSum().OverExpr(day)
		return turns.bound(func(turns Expr, _ dtype.Type) Expr {
			return When(turns.Max().OverExpr(day).Ne(1)).Then(e.Dt().TzLocalize(zone, skipped)).When(turns.Eq(0)).Then(earlier).Otherwise(later)
		})
	})
}

var (
	repeatedChoices = []string{opt.AmbiguousEarlier: times.Earlier, opt.AmbiguousLater: times.Later, opt.AmbiguousNaT: times.RepeatedMissing}
	skippedChoices  = []string{opt.ShiftForward: times.Forward, opt.ShiftBackward: times.Backward, opt.NonexistentNaT: times.SkippedMissing}
)

func (t Dt) localizing(f *fn.Func, options []opt.ForLocalize, args ...any) Expr {
	repeated, skipped := option.Get[opt.Ambiguous](options), option.Get[opt.Nonexistent](options)
	if int(repeated) >= len(repeatedChoices) || int(skipped) >= len(skippedChoices) {
		return t.e.refused("%s takes the constants of opt.Ambiguous and opt.Nonexistent, and only TzLocalize takes AmbiguousInfer", f.Name)
	}
	return t.e.choosing(f, args, repeatedChoices[repeated], skippedChoices[skipped])
}

// choosing calls a function of package times on e, some more arguments and the choices that are not empty.
func (e Expr) choosing(f *fn.Func, args []any, choices ...string) Expr {
	all := []ast.Expr{ast.Expr(e)}
	for _, arg := range args {
		all = append(all, ast.Expr(Lit(arg)))
	}
	if words := strings.Fields(strings.Join(choices, " ")); len(words) > 0 {
		all = append(all, ast.Literal(strings.Join(words, " ")))
	}
	return Expr(ast.Call(f, all...))
}
