package conformance

import (
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// counted is a Series that counts from 0, labelled by a range of times.
func (x data) counted(zone, start string, periods int, freq string) *frame.Series {
	times := frame.DateRange(start, nil, opt.Periods(periods), opt.Freq(freq), opt.TZ(zone))
	return backendtest.On(x.t, x.backend, times.ToFrame().Assign("v", expr.Position())).SetIndex("date").Col("v")
}

func TestResample(t *testing.T) {
	check(t, "resample",
		same(`S([1,2],index=ts('2024-01-15','2024-03-15')).resample('ME').sum()`, func(x data) any {
			return x.labelled(values{1, 2}, ts("2024-01-15", "2024-03-15")).Resample("ME").Sum()
		}),
		same(`S([1],index=ts('2024-01-03')).resample('W').sum()`, func(x data) any { return x.labelled(values{1}, ts("2024-01-03")).Resample("W").Sum() }),
		fails(`S([1],index=ts('2024-01-03')).resample('M').sum()`, "write \"ME\"", func(x data) any { return x.labelled(values{1}, ts("2024-01-03")).Resample("M").Sum() }),
		same(`meter.set_index('at')[['v','w']].resample('30min').sum()`, func(x data) any { return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Sum() }),
		same(`meter.set_index('at')[['v','w']].resample('30min').mean()`, func(x data) any {
			return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Mean()
		}),
		same(`meter.set_index('at')[['v','w']].resample('30min').count()`, func(x data) any {
			return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Count()
		}),
		same(`meter.set_index('at')[['v','w']].resample('30min').first()`, func(x data) any {
			return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").First()
		}),
		same(`meter.set_index('at')[['v','w']].resample('30min').last()`, func(x data) any {
			return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Last()
		}),
		same(`meter.set_index('at')[['v','w']].resample('30min').min()`, func(x data) any { return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Min() }),
		same(`meter.set_index('at')[['v','w']].resample('30min').std()`, func(x data) any { return x.table("meter").SetIndex("at").Select("v", "w").Resample("30min").Std() }),
		same(`meter.set_index('at').v.resample('h').size().rename('size')`, func(x data) any { return x.table("meter").SetIndex("at").Col("v").Resample("h").Size() }),
		same(`meter.set_index('at').v.resample('h').ohlc()`, func(x data) any { return x.table("meter").SetIndex("at").Col("v").Resample("h").OHLC() }),
		same(`meter.set_index('at').resample('h').mean(numeric_only=True)`, func(x data) any {
			return x.table("meter").SetIndex("at").Resample("h").With(opt.NumericOnly(true)).Mean()
		}),
		same(`meter.resample('h',on='at').count()`, func(x data) any { return x.table("meter").Resample("h", opt.On{"at"}).Count() }),
		same(`ledger.set_index('at').resample('MS').k.sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Resample("MS").Col("k").Sum() }),
		same(`meter.set_index('at').resample('30min').agg(n=('v','sum'),top=('w','max'))`, func(x data) any {
			return x.table("meter").SetIndex("at").Resample("30min").Agg(v.Sum().As("n"), expr.Col("w").Max().As("top"))
		}),
		same(`meter.set_index('at').v.iloc[:0].resample('h').sum()`, func(x data) any { return x.table("meter").SetIndex("at").Col("v").Head(0).Resample("h").Sum() }),
		same(`meter.set_index('at').v.iloc[:0].resample('2D').sum()`, func(x data) any { return x.table("meter").SetIndex("at").Col("v").Head(0).Resample("2D").Sum() }),
		fails(`meter.resample('h').sum()`, "the row labels are int64", func(x data) any { return x.table("meter").Resample("h").Sum() }),
		fails(`meter.resample('h',on='k').sum()`, "convert it with ToDatetime", func(x data) any { return x.table("meter").Resample("h", opt.On{"k"}).Sum() }),
		fails(`meter.set_index('at').v.resample('h',closed='both').sum()`, "on one side", func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h", opt.ClosedBoth).Sum()
		}),
		refuses(`ledger.set_index('at').v.resample('30D',offset='6h').sum()`, "\"24h\"", func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("30D", opt.Offset("6h")).Sum()
		}),
		same(`meter.set_index('at').v.resample('h',closed='right').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h", opt.ClosedRight).Sum()
		}),
		same(`meter.set_index('at').v.resample('h',label='right').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h", opt.LabelRight).Sum()
		}),
		same(`meter.set_index('at').v.resample('h',closed='right',label='right').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h", opt.ClosedRight, opt.LabelRight).Sum()
		}),
		same(`meter.set_index('at').v.resample('50min').sum()`, func(x data) any { return x.table("meter").SetIndex("at").Col("v").Resample("50min").Sum() }),
		same(`meter.set_index('at').v.resample('h',offset='15min').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h", opt.Offset("15min")).Sum()
		}),
		same(`meter.set_index('at').v.resample('50min',offset='-7min',closed='right').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("50min", opt.Offset("-7min"), opt.ClosedRight).Sum()
		}),
		same(`meter.set_index('at').v.resample('47min',origin='epoch').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("47min", opt.Origin("epoch")).Sum()
		}),
		same(`meter.set_index('at').v.resample('47min',origin='end').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("47min", opt.Origin("end")).Sum()
		}),
		same(`meter.set_index('at').v.resample('47min',origin='end_day').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("47min", opt.Origin("end_day")).Sum()
		}),
		same(`meter.set_index('at').v.resample('47min',origin='2000-01-01 00:03').sum()`, func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("47min", opt.Origin("2000-01-01 00:03")).Sum()
		}),
		differs(`S([1,2],index=ts('2024-01-01','2024-01-01 01:00')).resample('h',origin='end',closed='left').sum()`, `S([1,2],index=ts('2024-01-01 01:00','2024-01-01 02:00'))`, func(x data) any {
			return x.labelled(values{1, 2}, ts("2024-01-01", "2024-01-01 01:00")).Resample("h", opt.Origin("end"), opt.ClosedLeft).Sum()
		}),
		same(`ledger.set_index('at').v.resample('1001h',origin='start').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("1001h", opt.Origin("start")).Sum()
		}),
		same(`ledger.set_index('at').v.resample('ME').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("ME").Sum() }),
		same(`ledger.set_index('at').v.resample('MS').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("MS").Sum() }),
		same(`ledger.set_index('at').v.resample('2ME').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("2ME").Sum() }),
		same(`ledger.set_index('at').v.resample('2MS').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("2MS").Sum() }),
		same(`ledger.set_index('at').v.resample('QE').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("QE").Sum() }),
		same(`ledger.set_index('at').v.resample('QS-FEB').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("QS-FEB").Sum() }),
		same(`ledger.set_index('at').v.resample('YE').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("YE").Sum() }),
		same(`ledger.set_index('at').v.resample('2W-WED').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("2W-WED").Sum() }),
		same(`ledger.set_index('at').v.resample('20D').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("20D").Sum() }),
		same(`ledger.set_index('at').v.resample('SMS').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("SMS").Sum() }),
		same(`ledger.set_index('at').v.resample('BME').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("BME").Sum() }),
		same(`ledger.set_index('at').v.resample('ME',closed='left').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("ME", opt.ClosedLeft).Sum()
		}),
		same(`ledger.set_index('at').v.resample('MS',closed='right').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("MS", opt.ClosedRight).Sum()
		}),
		same(`ledger.set_index('at').v.resample('ME',label='left').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("ME", opt.LabelLeft).Sum()
		}),
		same(`ledger.set_index('at').v.resample('30D',closed='right').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("30D", opt.ClosedRight).Sum()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('B').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("B").Sum()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('D',closed='right').sum()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("D", opt.ClosedRight).Sum()
		}),
		same(`S(range(14),index=pd.date_range('2024-03-09',periods=14,freq='5h',tz='America/New_York')).resample('D').sum()`, func(x data) any {
			return x.counted("America/New_York", "2024-03-09", 14, "5h").Resample("D").Sum()
		}),
		same(`S(range(9),index=pd.date_range('2024-11-03',periods=9,freq='30min',tz='America/New_York')).resample('h').sum()`, func(x data) any {
			return x.counted("America/New_York", "2024-11-03", 9, "30min").Resample("h").Sum()
		}),
		same(`S(range(12),index=pd.date_range('2024-10-26 12:00',periods=12,freq='3h',tz='Europe/Berlin')).resample('6h').sum()`, func(x data) any {
			return x.counted("Europe/Berlin", "2024-10-26 12:00", 12, "3h").Resample("6h").Sum()
		}),
		same(`S(range(12),index=pd.date_range('2018-11-03',periods=12,freq='6h',tz='America/Sao_Paulo')).resample('D').sum()`, func(x data) any {
			return x.counted("America/Sao_Paulo", "2018-11-03", 12, "6h").Resample("D").Sum()
		}),
		same(`S(range(8),index=pd.date_range('2024-04-07',periods=8,freq='30min',tz='Australia/Lord_Howe')).resample('h').sum()`, func(x data) any {
			return x.counted("Australia/Lord_Howe", "2024-04-07", 8, "30min").Resample("h").Sum()
		}),
		same(`S(range(4),index=pd.date_range('2024-01-31 20:00',periods=4,freq='2h',tz='Asia/Kolkata')).resample('ME').sum()`, func(x data) any {
			return x.counted("Asia/Kolkata", "2024-01-31 20:00", 4, "2h").Resample("ME").Sum()
		}),
		same(`S(range(12),index=pd.date_range('2024-11-02',periods=12,freq='6h',tz='America/Havana')).resample('D').sum()`, func(x data) any {
			return x.counted("America/Havana", "2024-11-02", 12, "6h").Resample("D").Sum()
		}),
		same(`meter.groupby(pd.Grouper(key='at',freq='30min')).count()`, func(x data) any { return x.table("meter").GroupByExpr(expr.Grouper("at", "30min")).Count() }),
		same(`ledger.groupby(['k',pd.Grouper(key='at',freq='2MS')]).sum()`, func(x data) any {
			return x.table("ledger").GroupByExpr(expr.Col("k"), expr.Grouper("at", "2MS")).Sum()
		}),
		same(`ledger.set_index('at').groupby([pd.Grouper(freq='ME',label='left'),'k']).first()`, func(x data) any {
			return x.table("ledger").SetIndex("at").GroupByExpr(expr.Grouper("", "ME", opt.LabelLeft), expr.Col("k")).First()
		}),
		same(`ledger.set_index('at').v.resample('MS').median()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("MS").Median() }),
		same(`ledger.set_index('at').v.resample('MS').prod()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("MS").Prod() }),
		same(`ledger.set_index('at').v.resample('MS').nunique()`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Resample("MS").NUnique() }),
		same(`ledger.set_index('at').v.resample('MS').transform('sum')`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Resample("MS").Transform(expr.Expr.Sum)
		}),
		differs(`ledger.set_index('at').v.resample('QS',group_keys=True).apply(lambda s:s.head(2)*2)`, `ledger.set_index('at').v.resample('QS',group_keys=True).apply(lambda s:s.head(2)*2).rename_axis(['at',None])`, func(x data) any {
			return got(x.table("ledger").SetIndex("at").Col("v").Resample("QS").ApplySeries(x.ctx, func(s *frame.Series) (*frame.Series, error) { return of(s.Head(2), v.Mul(2)), nil }))
		}),
		same(`ledger.set_index('at').groupby('k').resample('2MS').sum()`, func(x data) any { return x.table("ledger").SetIndex("at").GroupBy("k").Resample("2MS").Sum() }),
		same(`meter.dropna(subset='at').set_index('at').groupby('k').resample('50min',origin='start').w.first()`, func(x data) any {
			return x.table("meter").GroupBy("k").Resample("50min", opt.On{"at"}, opt.Origin("start")).Col("w").First()
		}),
		same(`ledger.set_index('at').groupby('k').v.resample('MS').ffill()`, func(x data) any {
			return x.table("ledger").SetIndex("at").GroupBy("k").Col("v").Resample("MS").FFill()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('D').asfreq()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("D").AsFreq()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('D').asfreq(fill_value=0)`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("D").AsFreq(opt.FillValue(0))
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('12h').ffill()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("12h").FFill()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('12h').bfill()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("12h").BFill()
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('12h').ffill(limit=2)`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("12h").FFill(opt.Limit(2))
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('12h').bfill(limit=1)`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("12h").BFill(opt.Limit(1))
		}),
		same(`ledger.set_index('at').v.iloc[1:5].resample('12h').nearest()`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).Resample("12h").AsFreq(opt.Nearest)
		}),
		same(`ledger.set_index('at').resample('ME').ffill()`, func(x data) any { return x.table("ledger").SetIndex("at").Resample("ME").FFill() }),
		same(`ledger.set_index('at').v.iloc[1:5].asfreq('12h')`, func(x data) any { return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).AsFreq("12h") }),
		same(`ledger.set_index('at').v.iloc[1:5].asfreq('D',method='bfill')`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).AsFreq("D", opt.Backward)
		}),
		same(`ledger.set_index('at').v.iloc[1:5].asfreq('B',fill_value=-1)`, func(x data) any {
			return x.table("ledger").SetIndex("at").Col("v").Tail(6).Head(4).AsFreq("B", opt.FillValue(-1))
		}),
		same(`ledger.set_index('at').asfreq('MS',method='ffill')`, func(x data) any { return x.table("ledger").SetIndex("at").AsFreq("MS", opt.Forward) }),
		same(`ledger.set_index('at').iloc[:0].asfreq('D')`, func(x data) any { return x.table("ledger").SetIndex("at").Head(0).AsFreq("D") }),
		same(`S(range(3),index=pd.date_range('2024-03-08',periods=3,freq='2D',tz='America/New_York')).asfreq('D')`, func(x data) any {
			return x.counted("America/New_York", "2024-03-08", 3, "2D").AsFreq("D")
		}),
		same(`S(range(3),index=pd.date_range('2024-11-03',periods=3,freq='2h',tz='America/New_York')).asfreq('h',method='ffill')`, func(x data) any {
			return x.counted("America/New_York", "2024-11-03", 3, "2h").AsFreq("h", opt.Forward)
		}),
		fails(`meter.set_index('at').v.asfreq('h')`, "the same time", func(x data) any { return x.table("meter").SetIndex("at").Col("v").AsFreq("h") }),
		fails(`meter.set_index('at').v.dropna().sort_index().resample('h').ffill()`, "the same time", func(x data) any {
			return x.table("meter").SetIndex("at").Col("v").Resample("h").FFill()
		}),
	)
}
