package conformance

import (
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

const newYork = "America/New_York"

// moments is a Series called v of times at the edges of days, months and years.
func (x data) moments() *frame.Series { return x.table("moments").Col("at").Rename("v") }

// inZone reads wall times as in UTC, and shows them in a zone.
func inZone(s *frame.Series, zone string) *frame.Series {
	return s.Transform(func(e expr.Expr) expr.Expr { return e.Dt().TzLocalize("UTC").Dt().TzConvert(zone) })
}

func (x data) inNewYork(utc ...string) *frame.Series {
	return inZone(x.S(ts(utc...)...), "America/New_York")
}

func TestTimes(t *testing.T) {
	check(t, "times",
		same(`moments['at'].rename('v').dt.year`, func(x data) any { return of(x.moments(), v.Dt().Year()) }),
		same(`moments['at'].rename('v').dt.quarter`, func(x data) any { return of(x.moments(), v.Dt().Quarter()) }),
		same(`moments['at'].rename('v').dt.month`, func(x data) any { return of(x.moments(), v.Dt().Month()) }),
		same(`moments['at'].rename('v').dt.day`, func(x data) any { return of(x.moments(), v.Dt().Day()) }),
		same(`moments['at'].rename('v').dt.hour`, func(x data) any { return of(x.moments(), v.Dt().Hour()) }),
		same(`moments['at'].rename('v').dt.minute`, func(x data) any { return of(x.moments(), v.Dt().Minute()) }),
		same(`moments['at'].rename('v').dt.second`, func(x data) any { return of(x.moments(), v.Dt().Second()) }),
		same(`moments['at'].rename('v').dt.microsecond`, func(x data) any { return of(x.moments(), v.Dt().Microsecond()) }),
		same(`moments['at'].rename('v').dt.nanosecond`, func(x data) any { return of(x.moments(), v.Dt().Nanosecond()) }),
		same(`moments['at'].rename('v').dt.day_of_week`, func(x data) any { return of(x.moments(), v.Dt().DayOfWeek()) }),
		same(`moments['at'].rename('v').dt.day_of_year`, func(x data) any { return of(x.moments(), v.Dt().DayOfYear()) }),
		same(`moments['at'].rename('v').dt.days_in_month`, func(x data) any { return of(x.moments(), v.Dt().DaysInMonth()) }),
		same(`moments['at'].rename('v').dt.is_month_start`, func(x data) any { return of(x.moments(), v.Dt().IsMonthStart()) }),
		same(`moments['at'].rename('v').dt.is_month_end`, func(x data) any { return of(x.moments(), v.Dt().IsMonthEnd()) }),
		same(`moments['at'].rename('v').dt.is_quarter_start`, func(x data) any { return of(x.moments(), v.Dt().IsQuarterStart()) }),
		same(`moments['at'].rename('v').dt.is_quarter_end`, func(x data) any { return of(x.moments(), v.Dt().IsQuarterEnd()) }),
		same(`moments['at'].rename('v').dt.is_year_start`, func(x data) any { return of(x.moments(), v.Dt().IsYearStart()) }),
		same(`moments['at'].rename('v').dt.is_year_end`, func(x data) any { return of(x.moments(), v.Dt().IsYearEnd()) }),
		same(`moments['at'].rename('v').dt.is_leap_year`, func(x data) any { return of(x.moments(), v.Dt().IsLeapYear()) }),
		same(`moments['at'].rename('v').dt.day_name()`, func(x data) any { return of(x.moments(), v.Dt().DayName()) }),
		same(`moments['at'].rename('v').dt.month_name()`, func(x data) any { return of(x.moments(), v.Dt().MonthName()) }),
		same(`moments['at'].rename('v').dt.normalize()`, func(x data) any { return of(x.moments(), v.Dt().Normalize()) }),
		same(`moments['at'].rename('v').dt.date`, func(x data) any { return of(x.moments(), v.Dt().Date()) }),
		same(`moments['at'].rename('v').dt.isocalendar().week.rename('v')`, func(x data) any { return of(x.moments(), v.Dt().ISOWeek()) }),
		same(`moments['at'].rename('v').dt.isocalendar().year.rename('v')`, func(x data) any { return of(x.moments(), v.Dt().ISOYear()) }),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('Australia/Lord_Howe').dt.minute`, func(x data) any {
			return of(inZone(x.moments(), "Australia/Lord_Howe"), v.Dt().Minute())
		}),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('America/Los_Angeles').dt.day`, func(x data) any {
			return of(inZone(x.moments(), "America/Los_Angeles"), v.Dt().Day())
		}),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('Asia/Kathmandu').head(5).dt.normalize()`, func(x data) any {
			return of(inZone(x.moments(), "Asia/Kathmandu").Head(5), v.Dt().Normalize())
		}),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('Europe/Berlin').dt.tz_localize(None)`, func(x data) any {
			return of(inZone(x.moments(), "Europe/Berlin"), v.Dt().TzLocalize(""))
		}),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('Europe/Berlin').dt.tz_convert(None)`, func(x data) any {
			return of(inZone(x.moments(), "Europe/Berlin"), v.Dt().TzConvert(""))
		}),
		same(`moments['at'].rename('v').iloc[:0].dt.year`, func(x data) any { return of(x.moments().Head(0), v.Dt().Year()) }),
		fails(`S(['2024-01-01']).dt.year`, "convert it with ToDatetime", func(x data) any { return of(x.S("2024-01-01"), v.Dt().Year()) }),
		fails(`moments['at'].rename('v').dt.tz_convert('UTC')`, "has no zone", func(x data) any { return of(x.moments(), v.Dt().TzConvert("UTC")) }),
		fails(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('UTC').dt.tz_localize('UTC')`, "has a zone already", func(x data) any {
			return of(inZone(x.moments(), "UTC"), v.Dt().TzLocalize("UTC"))
		}),
		fails(`moments['at'].rename('v').dt.tz_localize('Mars/Olympus')`, "unknown time zone", func(x data) any { return of(x.moments(), v.Dt().TzLocalize("Mars/Olympus")) }),
		fails(`moments['at'].rename('v').dt.floor('ME')`, "no fixed length", func(x data) any { return of(x.moments(), v.Dt().Floor("ME")) }),
		same(`moments['at'].rename('v').dt.strftime('%Y-%m-%d %H:%M:%S.%f')`, func(x data) any { return of(x.moments(), v.Dt().Strftime("%Y-%m-%d %H:%M:%S.%f")) }),
		same(`moments['at'].rename('v').dt.strftime('%a %A %b %B %-d %y %I%p %j %U %W %G-%V-%u %w %%')`, func(x data) any {
			return of(x.moments(), v.Dt().Strftime("%a %A %b %B %-d %y %I%p %j %U %W %G-%V-%u %w %%"))
		}),
		same(`moments['at'].rename('v').dt.strftime('%d.%m.%Y г.')`, func(x data) any { return of(x.moments(), v.Dt().Strftime("%d.%m.%Y г.")) }),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('America/St_Johns').dt.strftime('%H:%M %z %Z')`, func(x data) any {
			return of(inZone(x.moments(), "America/St_Johns"), v.Dt().Strftime("%H:%M %z %Z"))
		}),
		same(`moments['at'].rename('v').dt.floor('15min')`, func(x data) any { return of(x.moments(), v.Dt().Floor("15min")) }),
		same(`moments['at'].rename('v').dt.ceil('h')`, func(x data) any { return of(x.moments(), v.Dt().Ceil("h")) }),
		same(`moments['at'].rename('v').dt.round('s')`, func(x data) any { return of(x.moments(), v.Dt().Round("s")) }),
		same(`moments['at'].rename('v').dt.round('D')`, func(x data) any { return of(x.moments(), v.Dt().Round("D")) }),
		same(`moments['at'].rename('v').dt.ceil('7D')`, func(x data) any { return of(x.moments(), v.Dt().Ceil("7D")) }),
		same(`moments['at'].rename('v').dt.tz_localize('UTC').dt.tz_convert('Asia/Kolkata').head(5).dt.floor('h')`, func(x data) any {
			return of(inZone(x.moments(), "Asia/Kolkata").Head(5), v.Dt().Floor("h"))
		}),
		same(`moments['at'].rename('v').dt.to_period('h')`, func(x data) any { return of(x.moments(), v.Dt().ToPeriod("h")) }),
		same(`moments['at'].rename('v').dt.to_period('W')`, func(x data) any { return of(x.moments(), v.Dt().ToPeriod("W")) }),
		same(`moments['at'].rename('v').dt.to_period('M')`, func(x data) any { return of(x.moments(), v.Dt().ToPeriod("M")) }),
		same(`moments['at'].rename('v').dt.to_period('Q-NOV')`, func(x data) any { return of(x.moments(), v.Dt().ToPeriod("Q-NOV")) }),
		same(`moments['at'].rename('v').dt.to_period('Y')`, func(x data) any { return of(x.moments(), v.Dt().ToPeriod("Y")) }),
		same(`moments['at'].rename('v').dt.to_period('Q').dt.to_timestamp(how='end')`, func(x data) any { return of(x.moments(), v.Dt().EndTime("Q")) }),
		same(`moments['at'].rename('v').dt.to_period('Q').astype(str)`, func(x data) any { return of(x.moments(), v.Dt().Strftime("%YQ%q")) }),
		same(`moments['at'].rename('v')+pd.offsets.MonthEnd()`, func(x data) any { return of(x.moments(), v.Dt().Offset("ME")) }),
		same(`moments['at'].rename('v')+pd.offsets.MonthEnd(0)`, func(x data) any { return of(x.moments(), v.Dt().Offset("0ME")) }),
		same(`moments['at'].rename('v')+pd.offsets.MonthBegin(-1)`, func(x data) any { return of(x.moments(), v.Dt().Offset("-1MS")) }),
		same(`moments['at'].rename('v')+pd.offsets.BDay(3)`, func(x data) any { return of(x.moments(), v.Dt().Offset("3B")) }),
		same(`moments['at'].rename('v')+pd.offsets.BDay(-6)`, func(x data) any { return of(x.moments(), v.Dt().Offset("-6B")) }),
		same(`moments['at'].rename('v')+pd.offsets.BDay(0)`, func(x data) any { return of(x.moments(), v.Dt().Offset("0B")) }),
		same(`moments['at'].rename('v')+pd.offsets.QuarterEnd()`, func(x data) any { return of(x.moments(), v.Dt().Offset("QE")) }),
		same(`moments['at'].rename('v')+pd.offsets.YearBegin(2)`, func(x data) any { return of(x.moments(), v.Dt().Offset("2YS")) }),
		same(`moments['at'].rename('v')+pd.offsets.BMonthEnd(-1)`, func(x data) any { return of(x.moments(), v.Dt().Offset("-1BME")) }),
		same(`moments['at'].rename('v')+pd.offsets.Week(weekday=4)`, func(x data) any { return of(x.moments(), v.Dt().Offset("W-FRI")) }),
		same(`moments['at'].rename('v')+pd.offsets.SemiMonthEnd()`, func(x data) any { return of(x.moments(), v.Dt().Offset("SME")) }),
		same(`moments['at'].rename('v')+pd.offsets.Minute(90)`, func(x data) any { return of(x.moments(), v.Dt().Offset("90min")) }),
		same(`moments['at'].rename('v')+pd.DateOffset(years=-1,months=2,days=3)`, func(x data) any { return of(x.moments(), v.Dt().DateOffset(-1, 2, 3)) }),
		same(`S(ts('2024-03-09 17:00','2024-11-02 16:00')).dt.tz_localize('UTC').dt.tz_convert('America/New_York')+pd.DateOffset(days=1)`, func(x data) any {
			return of(x.inNewYork("2024-03-09 17:00", "2024-11-02 16:00"), v.Dt().DateOffset(0, 0, 1))
		}),
		same(`S(ts('2024-03-09 17:00','2024-11-02 16:00')).dt.tz_localize('UTC').dt.tz_convert('America/New_York')+pd.offsets.Day()`, func(x data) any {
			return of(x.inNewYork("2024-03-09 17:00", "2024-11-02 16:00"), v.Dt().Offset("D"))
		}),
		same(`S(ts('2024-03-09 17:00','2024-11-02 16:00')).dt.tz_localize('UTC').dt.tz_convert('America/New_York')+pd.offsets.Hour(24)`, func(x data) any {
			return of(x.inNewYork("2024-03-09 17:00", "2024-11-02 16:00"), v.Dt().Offset("24h"))
		}),
		fails(`S(ts('2024-11-03 05:30','2024-11-03 06:30')).dt.tz_localize('UTC').dt.tz_convert('America/New_York').dt.floor('h')`, "the clocks repeat", func(x data) any {
			return of(x.inNewYork("2024-11-03 05:30", "2024-11-03 06:30"), v.Dt().Floor("h"))
		}),
		same(`S(ts('2024-11-03 05:30','2024-11-03 06:30')).dt.tz_localize('UTC').dt.tz_convert('America/New_York').dt.floor('h',ambiguous=False)`, func(x data) any {
			return of(x.inNewYork("2024-11-03 05:30", "2024-11-03 06:30"), v.Dt().Floor("h", opt.AmbiguousLater))
		}),
		fails(`S(ts('2024-10-27 01:59','2024-10-27 02:30',None,'2024-10-27 03:00')).dt.tz_localize('Europe/Paris')`, "the clocks repeat", func(x data) any {
			return of(x.S(ts("2024-10-27 01:59", "2024-10-27 02:30", "", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris"))
		}),
		same(`S(ts('2024-10-27 01:59','2024-10-27 02:30',None,'2024-10-27 03:00')).dt.tz_localize('Europe/Paris',ambiguous=True)`, func(x data) any {
			return of(x.S(ts("2024-10-27 01:59", "2024-10-27 02:30", "", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris", opt.AmbiguousEarlier))
		}),
		same(`S(ts('2024-10-27 01:59','2024-10-27 02:30',None,'2024-10-27 03:00')).dt.tz_localize('Europe/Paris',ambiguous=False)`, func(x data) any {
			return of(x.S(ts("2024-10-27 01:59", "2024-10-27 02:30", "", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris", opt.AmbiguousLater))
		}),
		same(`S(ts('2024-10-27 01:59','2024-10-27 02:30',None,'2024-10-27 03:00')).dt.tz_localize('Europe/Paris',ambiguous='NaT')`, func(x data) any {
			return of(x.S(ts("2024-10-27 01:59", "2024-10-27 02:30", "", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris", opt.AmbiguousNaT))
		}),
		fails(`S(ts('2024-10-27 01:59','2024-10-27 02:30',None,'2024-10-27 03:00')).dt.tz_localize('Europe/Paris',ambiguous='infer')`, "the clocks repeat", func(x data) any {
			return of(x.S(ts("2024-10-27 01:59", "2024-10-27 02:30", "", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris", opt.AmbiguousInfer))
		}),
		same(`S(ts('2023-10-29 02:00','2023-10-29 02:00','2024-10-27 01:00','2024-10-27 02:00','2024-10-27 02:20','2024-10-27 02:10','2024-10-27 02:50','2024-10-27 03:00')).dt.tz_localize('Europe/Paris',ambiguous='infer')`, func(x data) any {
			return of(x.S(ts("2023-10-29 02:00", "2023-10-29 02:00", "2024-10-27 01:00", "2024-10-27 02:00", "2024-10-27 02:20", "2024-10-27 02:10", "2024-10-27 02:50", "2024-10-27 03:00")...), v.Dt().TzLocalize("Europe/Paris", opt.AmbiguousInfer))
		}),
		same(`S(ts('2018-11-03 23:59','2018-11-04 00:30','2018-11-04 01:00')).dt.tz_localize('America/Sao_Paulo',nonexistent='shift_forward')`, func(x data) any {
			return of(x.S(ts("2018-11-03 23:59", "2018-11-04 00:30", "2018-11-04 01:00")...), v.Dt().TzLocalize("America/Sao_Paulo", opt.ShiftForward))
		}),
		same(`S(ts('2018-11-03 23:59','2018-11-04 00:30','2018-11-04 01:00')).dt.tz_localize('America/Sao_Paulo',nonexistent='shift_backward')`, func(x data) any {
			return of(x.S(ts("2018-11-03 23:59", "2018-11-04 00:30", "2018-11-04 01:00")...), v.Dt().TzLocalize("America/Sao_Paulo", opt.ShiftBackward))
		}),
		same(`S(ts('2018-11-03 23:59','2018-11-04 00:30','2018-11-04 01:00')).dt.tz_localize('America/Sao_Paulo',nonexistent='NaT')`, func(x data) any {
			return of(x.S(ts("2018-11-03 23:59", "2018-11-04 00:30", "2018-11-04 01:00")...), v.Dt().TzLocalize("America/Sao_Paulo", opt.NonexistentNaT))
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.000005','-1.5s',None])).dt.days`, func(x data) any {
			return of(of(x.S("1 days 02:03:04.000005", "-1.5s", nil), v.ToTimedelta()), v.Dt().Days())
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.000005','-1.5s',None])).dt.seconds`, func(x data) any {
			return of(of(x.S("1 days 02:03:04.000005", "-1.5s", nil), v.ToTimedelta()), v.Dt().Seconds())
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.000005','-1.5s',None])).dt.microseconds`, func(x data) any {
			return of(of(x.S("1 days 02:03:04.000005", "-1.5s", nil), v.ToTimedelta()), v.Dt().Microsecond())
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.000005','-1.5s',None])).dt.total_seconds()`, func(x data) any {
			return of(of(x.S("1 days 02:03:04.000005", "-1.5s", nil), v.ToTimedelta()), v.Dt().TotalSeconds())
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.000005','-1.5s',None])).dt.round('s')`, func(x data) any {
			return of(of(x.S("1 days 02:03:04.000005", "-1.5s", nil), v.ToTimedelta()), v.Dt().Round("s"))
		}),
		same(`ledger.set_index('at').tz_localize('Europe/London').tz_convert('Asia/Tokyo')`, func(x data) any {
			return x.table("ledger").SetIndex("at").TzLocalize("Europe/London").TzConvert("Asia/Tokyo")
		}),
		same(`ledger.set_index('at').v.to_period('M')`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").ToPeriod("M") }),
		same(`ledger.set_index('at').to_period('M').to_timestamp(how='end')`, func(x data) any { return x.table("ledger").SetIndex("at").EndTime("M") }),
		same(`ledger.set_index('at').shift(2,freq='D')`, func(x data) any { return x.table("ledger").SetIndex("at").ShiftFreq(2, "D") }),
		same(`ledger.set_index('at').v.shift(-1,freq='2MS')`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").ShiftFreq(-1, "2MS") }),
		same(`ledger.set_index('at').shift(3,freq='1h30min')`, func(x data) any { return x.table("ledger").SetIndex("at").ShiftFreq(3, "1h30min") }),
		same(`ledger.set_index('at').shift(0,freq='ME')`, func(x data) any { return x.table("ledger").SetIndex("at").ShiftFreq(0, "ME") }),
		same(`ledger.set_index('at').between_time('6:30','23:00')`, func(x data) any { return x.table("ledger").SetIndex("at").BetweenTime("6:30", "23:00") }),
		same(`ledger.set_index('at').between_time('11:00PM','6:30',inclusive='left')`, func(x data) any {
			return x.table("ledger").SetIndex("at").BetweenTime("11:00PM", "6:30", opt.ClosedLeft)
		}),
		fails(`ledger.tz_localize('UTC')`, "the row labels are int64", func(x data) any { return x.table("ledger").TzLocalize("UTC") }),
	)
}
