package conformance

import (
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func TestMakingTimes(t *testing.T) {
	check(t, "datetimes",
		same(`pd.to_datetime(S(['01/02/2024']))`, func(x data) any { return of(x.S("01/02/2024"), v.ToDatetime()) }),
		fails(`pd.to_datetime(S(['01/02/2024','13/02/2024']))`, "does not match the format \"%m/%d/%Y\"", func(x data) any {
			return of(x.S("01/02/2024", "13/02/2024"), v.ToDatetime())
		}),
		same(`pd.to_datetime(S(['13/02/2024','01/02/2024']))`, func(x data) any { return of(x.S("13/02/2024", "01/02/2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S([None,'','NaT','01/02/2024 09:30','12/31/1960 23:59']))`, func(x data) any {
			return of(x.S(nil, "", "NaT", "01/02/2024 09:30", "12/31/1960 23:59"), v.ToDatetime())
		}),
		same(`pd.to_datetime(S(['01/02/2024','13/02/2024','x']),errors='coerce')`, func(x data) any {
			return of(x.S("01/02/2024", "13/02/2024", "x"), v.ToDatetime(opt.Coerce))
		}),
		same(`pd.to_datetime(S(['x','2024-01-05','6 Feb 2024']),errors='coerce')`, func(x data) any {
			return of(x.S("x", "2024-01-05", "6 Feb 2024"), v.ToDatetime(opt.Coerce))
		}),
		same(`pd.to_datetime(S(['01/02/2024','13/02/2024']),dayfirst=True)`, func(x data) any { return of(x.S("01/02/2024", "13/02/2024"), v.ToDatetime(opt.DayFirst(true))) }),
		differs(`pd.to_datetime(S(['2024-01-02']),dayfirst=True)`, `S(ts('2024-01-02'))`, func(x data) any { return of(x.S("2024-01-02"), v.ToDatetime(opt.DayFirst(true))) }),
		same(`pd.to_datetime(S(['10/11/12']),yearfirst=True)`, func(x data) any { return of(x.S("10/11/12"), v.ToDatetime(opt.YearFirst(true))) }),
		same(`pd.to_datetime(S(['10/11/12']))`, func(x data) any { return of(x.S("10/11/12"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['10/11/12']),dayfirst=True)`, func(x data) any { return of(x.S("10/11/12"), v.ToDatetime(opt.DayFirst(true))) }),
		same(`pd.to_datetime(S(['1/2/24','13/2/24','3/4/24']))`, func(x data) any { return of(x.S("1/2/24", "13/2/24", "3/4/24"), v.ToDatetime()) }),
		fails(`pd.to_datetime(S(['May 3rd, 2024','May 4th, 2024']))`, "does not match", func(x data) any { return of(x.S("May 3rd, 2024", "May 4th, 2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024Q3','2024-01-05']))`, func(x data) any { return of(x.S("2024Q3", "2024-01-05"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024-02-29 13:14:15.5','1969-12-31 23:59:59.999999']))`, func(x data) any {
			return of(x.S("2024-02-29 13:14:15.5", "1969-12-31 23:59:59.999999"), v.ToDatetime())
		}),
		fails(`pd.to_datetime(S(['2024-01-01','2024-01-01 10:00']))`, "does not match", func(x data) any { return of(x.S("2024-01-01", "2024-01-01 10:00"), v.ToDatetime()) }),
		fails(`pd.to_datetime(S(['2023-02-28','2023-02-29']))`, "is no", func(x data) any { return of(x.S("2023-02-28", "2023-02-29"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['20240131','19000101']))`, func(x data) any { return of(x.S("20240131", "19000101"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024-01','1999-12']))`, func(x data) any { return of(x.S("2024-01", "1999-12"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024']))`, func(x data) any { return of(x.S("2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024Q3']))`, func(x data) any { return of(x.S("2024Q3"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['Jan 5, 2024','Dec 25, 1950']))`, func(x data) any { return of(x.S("Jan 5, 2024", "Dec 25, 1950"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['5 January 2024 3:04 PM','6 May 2024 12:00 AM']))`, func(x data) any {
			return of(x.S("5 January 2024 3:04 PM", "6 May 2024 12:00 AM"), v.ToDatetime())
		}),
		same(`pd.to_datetime(S(['1 May 2024','2 June 2024']))`, func(x data) any { return of(x.S("1 May 2024", "2 June 2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['31.12.2024']))`, func(x data) any { return of(x.S("31.12.2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['05-Jan-2024','06-May-2024']))`, func(x data) any { return of(x.S("05-Jan-2024", "06-May-2024"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['1500-03-01','9999-12-31']))`, func(x data) any { return of(x.S("1500-03-01", "9999-12-31"), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['2024-01-01','2024-01-01T10:00','2024-01-01 10:00:01.25','20240102']),format='ISO8601')`, func(x data) any {
			return of(x.S("2024-01-01", "2024-01-01T10:00", "2024-01-01 10:00:01.25", "20240102"), v.ToDatetime(opt.Format("ISO8601")))
		}),
		fails(`pd.to_datetime(S(['2024-01-01','01/02/2024']),format='ISO8601')`, "does not spell", func(x data) any {
			return of(x.S("2024-01-01", "01/02/2024"), v.ToDatetime(opt.Format("ISO8601")))
		}),
		same(`pd.to_datetime(S(['2024-01-01','01/02/2024','13/02/2024','March 3rd, 2021 4pm']),format='mixed')`, func(x data) any {
			return of(x.S("2024-01-01", "01/02/2024", "13/02/2024", "March 3rd, 2021 4pm"), v.ToDatetime(opt.Format("mixed")))
		}),
		same(`pd.to_datetime(S(['3/2/24 7:05',None,'31/12/69 23:59']),format='%d/%m/%y %H:%M')`, func(x data) any {
			return of(x.S("3/2/24 7:05", nil, "31/12/69 23:59"), v.ToDatetime(opt.Format("%d/%m/%y %H:%M")))
		}),
		same(`pd.to_datetime(S(['2024年1月5日']),format='%Y年%m月%d日')`, func(x data) any { return of(x.S("2024年1月5日"), v.ToDatetime(opt.Format("%Y年%m月%d日"))) }),
		same(`pd.to_datetime(S(['2020-53-7','2021-01-1']),format='%G-%V-%u')`, func(x data) any {
			return of(x.S("2020-53-7", "2021-01-1"), v.ToDatetime(opt.Format("%G-%V-%u")))
		}),
		same(`pd.to_datetime(S(['2024 060']),format='%Y %j')`, func(x data) any { return of(x.S("2024 060"), v.ToDatetime(opt.Format("%Y %j"))) }),
		same(`pd.to_datetime(S(['09:30']),format='%H:%M')`, func(x data) any { return of(x.S("09:30"), v.ToDatetime(opt.Format("%H:%M"))) }),
		fails(`pd.to_datetime(S(['2024']),format='%Y%K')`, "unknown directive", func(x data) any { return of(x.S("2024"), v.ToDatetime(opt.Format("%Y%K"))) }),
		same(`pd.to_datetime(S([20240131,19991231]),format='%Y%m%d')`, func(x data) any { return of(x.S(20240131, 19991231), v.ToDatetime(opt.Format("%Y%m%d"))) }),
		same(`pd.to_datetime(S([20240131.0,None]),format='%Y%m%d')`, func(x data) any { return of(x.S(20240131.0, nil), v.ToDatetime(opt.Format("%Y%m%d"))) }),
		same(`pd.to_datetime(S(['2024-03-10T01:30:00-05:00','2024-03-10T03:30:00-04:00','2024-03-10T12:00:00Z']),utc=True)`, func(x data) any {
			return of(x.S("2024-03-10T01:30:00-05:00", "2024-03-10T03:30:00-04:00", "2024-03-10T12:00:00Z"), v.ToDatetime(opt.UTC(true)))
		}),
		same(`pd.to_datetime(S(['2024-03-10 01:30']),utc=True)`, func(x data) any { return of(x.S("2024-03-10 01:30"), v.ToDatetime(opt.UTC(true))) }),
		fails(`pd.to_datetime(S(['2024-03-10T01:30:00-05:00','2024-03-10T03:30:00-04:00']))`, "opt.UTC(true)", func(x data) any {
			return of(x.S("2024-03-10T01:30:00-05:00", "2024-03-10T03:30:00-04:00"), v.ToDatetime())
		}),
		refuses(`pd.to_datetime(S(['2024-03-10T01:30:00Z']))`, "opt.UTC(true)", func(x data) any { return of(x.S("2024-03-10T01:30:00Z"), v.ToDatetime()) }),
		differs(`pd.to_datetime(S(['2024-01-01 10:00 +0100']),format='%Y-%m-%d %H:%M %z')`, `S(ts('2024-01-01 09:00Z'))`, func(x data) any {
			return of(x.S("2024-01-01 10:00 +0100"), v.ToDatetime(opt.Format("%Y-%m-%d %H:%M %z")))
		}),
		refuses(`pd.to_datetime(S(['2024-01-01 00:00:00.123456789']))`, "opt.Unit(\"ns\")", func(x data) any {
			return of(x.S("2024-01-01 00:00:00.123456789"), v.ToDatetime())
		}),
		same(`pd.to_datetime(S(['2024-01-01 00:00:00.123456789']))`, func(x data) any { return of(x.S("2024-01-01 00:00:00.123456789"), v.ToDatetime(opt.Unit("ns"))) }),
		same(`pd.to_datetime(S([1700000000,-1,None]),unit='s')`, func(x data) any { return of(x.S(1700000000, -1, nil), v.ToDatetime(opt.Unit("s"))) }),
		same(`pd.to_datetime(S([1700000000123]),unit='ms')`, func(x data) any { return of(x.S(1700000000123), v.ToDatetime(opt.Unit("ms"))) }),
		same(`pd.to_datetime(S([1700000000.25,-0.5]),unit='s')`, func(x data) any { return of(x.S(1700000000.25, -0.5), v.ToDatetime(opt.Unit("s"))) }),
		same(`pd.to_datetime(S([1490195805433502912]))`, func(x data) any { return of(x.S(1490195805433502912), v.ToDatetime()) }),
		same(`pd.to_datetime(S([45000,1]),unit='D',origin='1899-12-30')`, func(x data) any { return of(x.S(45000, 1), v.ToDatetime(opt.Unit("D"), opt.Origin("1899-12-30"))) }),
		fails(`pd.to_datetime(S([1000000000000000000]),unit='D')`, "out of the range", func(x data) any { return of(x.S(1000000000000000000), v.ToDatetime(opt.Unit("D"))) }),
		same(`pd.to_datetime(S([1000000000000000000,1]),unit='D',errors='coerce')`, func(x data) any {
			return of(x.S(1000000000000000000, 1), v.ToDatetime(opt.Unit("D"), opt.Coerce))
		}),
		fails(`pd.to_datetime(S([True]))`, "does not take", func(x data) any { return of(x.S(true), v.ToDatetime()) }),
		same(`pd.to_datetime(S([None,None]))`, func(x data) any { return of(x.S(nil, nil), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['x']).iloc[:0])`, func(x data) any { return of(x.S("x").Head(0), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['x','13/02/2024','01/02/2024']).iloc[1:])`, func(x data) any { return of(x.S("x", "13/02/2024", "01/02/2024").Tail(2), v.ToDatetime()) }),
		same(`pd.to_datetime(S(['13/02/2024','01/02/2024'])).iloc[1:]`, func(x data) any { return of(x.S("13/02/2024", "01/02/2024"), v.ToDatetime()).Tail(1) }),
		same(`pd.to_datetime(D({'year':[2024,1969,None],'month':[2,12,1],'day':[29,31,1]}))`, func(x data) any {
			return x.D("y", values{2024, 1969, nil}, "m", values{2, 12, 1}, "v", values{29, 31, 1}).Assign("v", expr.ToDatetimeOf(expr.Col("y"), expr.Col("m"), v)).Col("v")
		}),
		fails(`pd.to_datetime(D({'year':2023,'month':2,'day':[29]}))`, "is no date", func(x data) any { return of(x.S(29), expr.ToDatetimeOf(2023, 2, v)) }),
		same(`pd.to_datetime(D({'year':2023,'month':2,'day':[28,29]}),errors='coerce')`, func(x data) any {
			return of(x.S(28, 29), expr.ToDatetimeOf(2023, 2, v, opt.Coerce))
		}),
		same(`pd.to_timedelta(S(['1 days 02:03:04.5','-1 days +23:00:00','1h30min','P1DT2H','-00:00:01','1.5 hours',None]))`, func(x data) any {
			return of(x.S("1 days 02:03:04.5", "-1 days +23:00:00", "1h30min", "P1DT2H", "-00:00:01", "1.5 hours", nil), v.ToTimedelta())
		}),
		same(`pd.to_timedelta(S([1.5,None,-2.0]),unit='h')`, func(x data) any { return of(x.S(1.5, nil, -2.0), v.ToTimedelta(opt.Unit("h"))) }),
		same(`pd.to_timedelta(S([3]),unit='D')`, func(x data) any { return of(x.S(3), v.ToTimedelta(opt.Unit("D"))) }),
		same(`pd.to_timedelta(S(['x','2s']),errors='coerce')`, func(x data) any { return of(x.S("x", "2s"), v.ToTimedelta(opt.Coerce)) }),
		fails(`pd.to_timedelta(S(['1 month']))`, "does not spell", func(x data) any { return of(x.S("1 month"), v.ToTimedelta()) }),
		fails(`pd.to_timedelta(S([1]),unit='M')`, "unknown unit", func(x data) any { return of(x.S(1), v.ToTimedelta(opt.Unit("M"))) }),
		same(`S([pd.Timestamp('2024-01-01').weekday()])`, func(x data) any { return of(x.S(0), expr.Timestamp("2024-01-01").Dt().DayOfWeek()) }),
		same(`S([pd.Timestamp('2024-01-31')+pd.DateOffset(months=1)])`, func(x data) any { return of(x.S(0), expr.Timestamp("2024-01-31").Dt().DateOffset(0, 1, 0)) }),
		fails(`pd.Timestamp('2024-03-10 02:30').tz_localize('America/New_York')`, "the clocks skip", func(x data) any {
			return of(x.S(0), expr.Timestamp("2024-03-10 02:30").Dt().TzLocalize(newYork))
		}),
		same(`S([pd.Timestamp('2024-07-01 12:00',tz='Europe/Berlin')])`, func(x data) any { return of(x.S(0), expr.Timestamp("2024-07-01 12:00", opt.TZ("Europe/Berlin"))) }),
		same(`S([pd.Timestamp('2024-07-01T12:00+05:30')])`, func(x data) any { return of(x.S(0), expr.Timestamp("2024-07-01T12:00+05:30")) }),
		same(`S([pd.Timestamp(1700000000,unit='s',tz='Asia/Tokyo')])`, func(x data) any { return of(x.S(0), expr.Timestamp(1700000000, opt.Unit("s"), opt.TZ("Asia/Tokyo"))) }),
		same(`S([pd.Timestamp('2024-01-01 00:00:00.000000001')+pd.Timedelta('1ns')])`, func(x data) any {
			return of(x.S(0), expr.Timestamp("2024-01-01 00:00:00.000000001").Add(expr.Timedelta("1ns")))
		}),
		same(`S([pd.Timedelta(36,unit='h')])`, func(x data) any { return of(x.S(0), expr.Timedelta(36, opt.Unit("h"))) }),
		same(`pd.date_range('2024-02-27','2024-03-01')`, func(x data) any { return frame.DateRange("2024-02-27", "2024-03-01") }),
		same(`pd.date_range('1969-12-31 22:00',periods=3,freq='1h30min')`, func(x data) any {
			return frame.DateRange("1969-12-31 22:00", nil, opt.Periods(3), opt.Freq("1h30min"))
		}),
		same(`pd.date_range(end='2024-03-15 10:00',periods=3,freq='ME')`, func(x data) any { return frame.DateRange(nil, "2024-03-15 10:00", opt.Periods(3), opt.Freq("ME")) }),
		same(`pd.date_range('2024-01-15 10:00','2024-04-01 09:00',freq='MS')`, func(x data) any {
			return frame.DateRange("2024-01-15 10:00", "2024-04-01 09:00", opt.Freq("MS"))
		}),
		same(`pd.date_range('2024-01-06','2024-01-16',freq='2B')`, func(x data) any { return frame.DateRange("2024-01-06", "2024-01-16", opt.Freq("2B")) }),
		same(`pd.date_range('2024-01-20','2024-01-01',freq='-1W-WED')`, func(x data) any { return frame.DateRange("2024-01-20", "2024-01-01", opt.Freq("-1W-WED")) }),
		same(`pd.date_range('2024-01-01','2024-01-02',periods=8)`, func(x data) any { return frame.DateRange("2024-01-01", "2024-01-02", opt.Periods(8)) }),
		same(`pd.date_range('2024-01-02','2024-01-01')`, func(x data) any { return frame.DateRange("2024-01-02", "2024-01-01") }),
		same(`pd.date_range('2024-01-01 10:00','2024-01-04 09:00',normalize=True,inclusive='right',name='d')`, func(x data) any {
			return frame.DateRange("2024-01-01 10:00", "2024-01-04 09:00", opt.Normalize(true), opt.ClosedRight, opt.Name("d"))
		}),
		same(`pd.date_range('2024-01-01','2024-01-01',inclusive='left')`, func(x data) any { return frame.DateRange("2024-01-01", "2024-01-01", opt.ClosedLeft) }),
		same(`pd.date_range('2024-01-01','2024-01-01',inclusive='neither')`, func(x data) any { return frame.DateRange("2024-01-01", "2024-01-01", opt.ClosedNeither) }),
		same(`pd.date_range('2024-11-03','2024-11-03 03:00',freq='h',tz='America/New_York')`, func(x data) any {
			return frame.DateRange("2024-11-03", "2024-11-03 03:00", opt.Freq("h"), opt.TZ(newYork))
		}),
		same(`pd.date_range('2024-03-30',periods=3,tz='Europe/London')`, func(x data) any {
			return frame.DateRange("2024-03-30", nil, opt.Periods(3), opt.TZ("Europe/London"))
		}),
		fails(`pd.date_range('2024-01-01')`, "give two of", func(x data) any { return frame.DateRange("2024-01-01", nil) }),
		fails(`pd.date_range('2024-01-01',periods=2,freq='H')`, "write \"h\"", func(x data) any { return frame.DateRange("2024-01-01", nil, opt.Periods(2), opt.Freq("H")) }),
		fails(`pd.date_range('x',periods=2)`, "does not spell", func(x data) any { return frame.DateRange("x", nil, opt.Periods(2)) }),
		same(`pd.period_range('2023-11-15','2024-02-10',freq='M')`, func(x data) any { return frame.PeriodRange("2023-11-15", "2024-02-10", opt.Freq("M")) }),
		same(`pd.period_range(end='2024Q1',periods=3,freq='Q')`, func(x data) any { return frame.PeriodRange(nil, "2024Q1", opt.Periods(3), opt.Freq("Q")) }),
		same(`pd.period_range('2024-01-03',periods=2,freq='W')`, func(x data) any { return frame.PeriodRange("2024-01-03", nil, opt.Periods(2), opt.Freq("W")) }),
		same(`pd.period_range('2024-01-03 10:30',periods=2,freq='h')`, func(x data) any { return frame.PeriodRange("2024-01-03 10:30", nil, opt.Periods(2), opt.Freq("h")) }),
	)
}
