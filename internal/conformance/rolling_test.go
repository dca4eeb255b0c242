package conformance

import (
	"math"
	"testing"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// newYorkGauges has the wall-clock times of a week in which summer time begins.
func (x data) newYorkGauges() *frame.Series {
	return x.timedGauges().TzLocalize("America/New_York").Col("n")
}

func TestRolling(t *testing.T) {
	check(t, "rolling",
		same(`S([1,nan,3,4]).rolling(2).mean()`, func(x data) any { return x.S(1.0, nil, 3.0, 4.0).Rolling(2).Mean() }),
		same(`gauges[['v','n','w']].rolling(3).sum()`, func(x data) any { return x.table("gauges").Select("v", "n", "w").Rolling(3).Sum() }),
		same(`gauges.v.rolling(2,min_periods=0).sum()`, func(x data) any { return x.gauge("v").Rolling(2, opt.MinPeriods(0)).Sum() }),
		same(`gauges.v.rolling(2,min_periods=0).mean()`, func(x data) any { return x.gauge("v").Rolling(2, opt.MinPeriods(0)).Mean() }),
		same(`gauges.v.rolling(2,min_periods=0).min()`, func(x data) any { return x.gauge("v").Rolling(2, opt.MinPeriods(0)).Min() }),
		same(`gauges.v.rolling(4,min_periods=2).max()`, func(x data) any { return x.gauge("v").Rolling(4, opt.MinPeriods(2)).Max() }),
		same(`gauges[['v','tag']].rolling(3).count()`, func(x data) any { return x.table("gauges").Select("v", "tag").Rolling(3).Count() }),
		same(`gauges.v.rolling(3,min_periods=1).std()`, func(x data) any { return x.gauge("v").Rolling(3, opt.MinPeriods(1)).Std() }),
		same(`gauges.v.rolling(3,min_periods=1).var(ddof=0)`, func(x data) any { return x.gauge("v").Rolling(3, opt.MinPeriods(1)).Var(opt.DDOF(0)) }),
		same(`gauges.n.rolling(4).sem()`, func(x data) any { return x.gauge("n").Rolling(4).Sem() }),
		same(`gauges.v.rolling(4,min_periods=1).median()`, func(x data) any { return x.gauge("v").Rolling(4, opt.MinPeriods(1)).Median() }),
		same(`gauges.n.rolling(5).quantile(.3)`, func(x data) any { return x.gauge("n").Rolling(5).Quantile(.3) }),
		same(`gauges.n.rolling(5).quantile(.3,interpolation='higher')`, func(x data) any { return x.gauge("n").Rolling(5).Quantile(.3, opt.QuantileHigher) }),
		same(`gauges.n.rolling(4).quantile(.5,interpolation='nearest')`, func(x data) any { return x.gauge("n").Rolling(4).Quantile(.5, opt.QuantileNearest) }),
		same(`gauges.n.rolling(5).quantile(.9,interpolation='midpoint')`, func(x data) any { return x.gauge("n").Rolling(5).Quantile(.9, opt.QuantileMidpoint) }),
		same(`gauges.n.rolling(3).quantile(1)`, func(x data) any { return x.gauge("n").Rolling(3).Quantile(1) }),
		same(`gauges.v.rolling(6,min_periods=1).skew()`, func(x data) any { return x.gauge("v").Rolling(6, opt.MinPeriods(1)).Skew() }),
		same(`gauges.v.rolling(7,min_periods=1).kurt()`, func(x data) any { return x.gauge("v").Rolling(7, opt.MinPeriods(1)).Kurt() }),
		same(`S([2]*5).rolling(4).skew()`, func(x data) any { return x.S(2, 2, 2, 2, 2).Rolling(4).Skew() }),
		same(`S([2]*5).rolling(4).kurt()`, func(x data) any { return x.S(2, 2, 2, 2, 2).Rolling(4).Kurt() }),
		same(`gauges.v.rolling(3,min_periods=1).first()`, func(x data) any { return x.gauge("v").Rolling(3, opt.MinPeriods(1)).First() }),
		same(`gauges.v.rolling(3,min_periods=2).last()`, func(x data) any { return x.gauge("v").Rolling(3, opt.MinPeriods(2)).Last() }),
		same(`gauges.v.rolling(5,min_periods=3).corr(gauges.w)`, func(x data) any {
			return x.table("gauges").Assign("v", v.Rolling(5, opt.MinPeriods(3)).Corr(expr.Col("w"))).Col("v")
		}),
		same(`gauges.n.rolling(3).cov(gauges.w)`, func(x data) any {
			return func() any { df := x.table("gauges"); return df.Col("n").Rolling(3).Cov(df.Col("w")) }()
		}),
		same(`gauges.n.rolling(3).apply(np.max,raw=True)`, func(x data) any { return x.gauge("n").Rolling(3).Apply(greatestOf) }),
		same(`gauges.v.rolling(3,min_periods=1).apply(lambda a:a[0],raw=True)`, func(x data) any {
			return x.gauge("v").Rolling(3, opt.MinPeriods(1)).Apply(earliestOf)
		}),
		same(`S([True,False,True]).rolling(2).sum()`, func(x data) any { return x.S(true, false, true).Rolling(2).Sum() }),
		same(`S([1,np.inf,2,3]).rolling(2).sum()`, func(x data) any { return x.S(1.0, math.Inf(1), 2.0, 3.0).Rolling(2).Sum() }),
		same(`S([1,np.inf,2,3]).rolling(2,min_periods=1).max()`, func(x data) any { return x.S(1.0, math.Inf(1), 2.0, 3.0).Rolling(2, opt.MinPeriods(1)).Max() }),
		same(`S([1,np.inf,2,3]).rolling(2).count()`, func(x data) any { return x.S(1.0, math.Inf(1), 2.0, 3.0).Rolling(2).Count() }),
		same(`S([1e100,1,2,4]).rolling(2).apply(lambda a:a.var(ddof=1),raw=True)`, func(x data) any { return x.S(1e100, 1.0, 2.0, 4.0).Rolling(2).Var() }),
		same(`S([1e100,1e50,1,2,4]).rolling(2).apply(np.sum,raw=True)`, func(x data) any { return x.S(1e100, 1e50, 1.0, 2.0, 4.0).Rolling(2).Sum() }),
		same(`S([.1]*4).rolling(3).mean()==.1`, func(x data) any { return of(x.S(.1, .1, .1, .1), v.Rolling(3).Mean().Eq(.1)) }),
		same(`gauges.n.rolling(0).sum()`, func(x data) any { return x.gauge("n").Rolling(0).Sum() }),
		same(`gauges.n.rolling(1).std()`, func(x data) any { return x.gauge("n").Rolling(1).Std() }),
		same(`gauges.n.rolling(10**9,min_periods=1).mean()`, func(x data) any { return x.gauge("n").Rolling(math.MaxInt, opt.MinPeriods(1)).Mean() }),
		same(`gauges.v.head(0).rolling(2).mean()`, func(x data) any { return x.gauge("v").Head(0).Rolling(2).Mean() }),
		same(`gauges.n.rolling(3,center=True).sum()`, func(x data) any { return x.gauge("n").Rolling(3, opt.Center(true)).Sum() }),
		same(`gauges.n.rolling(4,center=True,min_periods=1).median()`, func(x data) any { return x.gauge("n").Rolling(4, opt.Center(true), opt.MinPeriods(1)).Median() }),
		same(`gauges.n.rolling(3,closed='left').sum()`, func(x data) any { return x.gauge("n").Rolling(3, opt.ClosedLeft).Sum() }),
		same(`gauges.n.rolling(3,closed='both').sum()`, func(x data) any { return x.gauge("n").Rolling(3, opt.ClosedBoth).Sum() }),
		same(`gauges.n.rolling(3,closed='neither',min_periods=1).sum()`, func(x data) any { return x.gauge("n").Rolling(3, opt.ClosedNeither, opt.MinPeriods(1)).Sum() }),
		same(`gauges.n.rolling(4,closed='left',center=True,min_periods=1).max()`, func(x data) any {
			return x.gauge("n").Rolling(4, opt.ClosedLeft, opt.Center(true), opt.MinPeriods(1)).Max()
		}),
		fails(`gauges.n.rolling(-1).sum()`, "cannot have -1 rows", func(x data) any { return x.gauge("n").Rolling(-1).Sum() }),
		fails(`gauges.n.rolling(2,min_periods=3).sum()`, "more than the window's", func(x data) any { return x.gauge("n").Rolling(2, opt.MinPeriods(3)).Sum() }),
		fails(`gauges.n.rolling(2,min_periods=-1).sum()`, "negative", func(x data) any { return x.gauge("n").Rolling(2, opt.MinPeriods(-1)).Sum() }),
		fails(`gauges.n.rolling(2.5).sum()`, "not float64", func(x data) any { return x.gauge("n").Rolling(2.5).Sum() }),
		fails(`gauges.tag.rolling(2).sum()`, "takes numbers", func(x data) any { return x.gauge("tag").Rolling(2).Sum() }),
		fails(`gauges.n.rolling(2).quantile(2)`, "between 0 and 1", func(x data) any { return x.gauge("n").Rolling(2).Quantile(2) }),
		fails(`gauges.n.rolling(2).apply(None)`, "nil", func(x data) any { return x.gauge("n").Rolling(2).Apply(nil) }),

		same(`gauges.n.rolling(5).apply(lambda a:np.average(a,weights=np.hanning(5)))`, func(x data) any { return x.gauge("n").Rolling(5, opt.Hann()).Mean() }),
		same(`gauges.n.rolling(4,center=True).apply(lambda a:a@np.hamming(4))`, func(x data) any { return x.gauge("n").Rolling(4, opt.Hamming(), opt.Center(true)).Sum() }),
		same(`gauges.n.rolling(6).apply(lambda a:a@np.blackman(6))`, func(x data) any { return x.gauge("n").Rolling(6, opt.Blackman()).Sum() }),
		same(`gauges.n.rolling(6).apply(lambda a:a@np.bartlett(6))`, func(x data) any { return x.gauge("n").Rolling(6, opt.Bartlett()).Sum() }),
		same(`gauges.v.rolling(3,min_periods=1).apply(lambda a:np.nansum(a*[1,2,1][-len(a):])/(a.notna()*[1,2,1][-len(a):]).sum())`, func(x data) any { return x.gauge("v").Rolling(3, opt.Triang(), opt.MinPeriods(1)).Mean() }),
		same(`gauges.n.rolling(3).apply(lambda a:a@np.exp([-1/8,0,-1/8]))`, func(x data) any { return x.gauge("n").Rolling(3, opt.Gaussian(2)).Sum() }),

		same(`gauges.set_index('at')[['v','n']].rolling('1D').sum()`, func(x data) any { return x.timedGauges().Select("v", "n").Rolling("1D").Sum() }),
		same(`gauges.set_index('at').v.rolling('36h',min_periods=2).mean()`, func(x data) any { return x.timedGauges().Col("v").Rolling(36*time.Hour, opt.MinPeriods(2)).Mean() }),
		same(`gauges.set_index('at').v.rolling('1D').count()`, func(x data) any { return x.timedGauges().Col("v").Rolling("1D").Count() }),
		same(`gauges.set_index('at').n.rolling('2D').median()`, func(x data) any { return x.timedGauges().Col("n").Rolling("2D").Median() }),
		same(`gauges.set_index('at').n.rolling('2D').std()`, func(x data) any { return x.timedGauges().Col("n").Rolling("2D").Std() }),
		same(`gauges.set_index('at').n.rolling('1D',closed='left').sum()`, func(x data) any { return x.timedGauges().Col("n").Rolling("1D", opt.ClosedLeft).Sum() }),
		same(`gauges.set_index('at').n.rolling('1D',closed='both').min()`, func(x data) any { return x.timedGauges().Col("n").Rolling("1D", opt.ClosedBoth).Min() }),
		same(`gauges.set_index('at').n.rolling('1D',closed='neither').sum()`, func(x data) any { return x.timedGauges().Col("n").Rolling("1D", opt.ClosedNeither).Sum() }),
		same(`gauges.set_index('at').n.rolling('2D',center=True).sum()`, func(x data) any { return x.timedGauges().Col("n").Rolling("2D", opt.Center(true)).Sum() }),
		same(`gauges.set_index('at').n.rolling('2D',center=True,closed='left').sum()`, func(x data) any {
			return x.timedGauges().Col("n").Rolling("2D", opt.Center(true), opt.ClosedLeft).Sum()
		}),
		same(`gauges[['n','at']].rolling('1D',on='at').max()`, func(x data) any { return x.table("gauges").Select("n", "at").Rolling("1D", opt.On{"at"}).Max() }),
		same(`gauges.sort_values('at',ascending=False,kind='stable').set_index('at').n.rolling('1D').sum()`, func(x data) any {
			return x.table("gauges").SortBy(expr.Col("at").Desc()).SetIndex("at").Col("n").Rolling("1D").Sum()
		}),
		same(`gauges.set_index('at').tz_localize('America/New_York').n.rolling('1D').sum()`, func(x data) any { return x.newYorkGauges().Rolling("1D").Sum() }),
		same(`gauges.assign(d=gauges['at'].dt.normalize()).rolling('2D',on='d').n.sum().reset_index(drop=True)`, func(x data) any {
			return x.table("gauges").Assign("d", expr.Col("at").AsType(dtype.Date)).Assign("n", expr.Col("n").Rolling("2D", opt.On{"d"}).Sum()).Col("n")
		}),
		fails(`gauges.sort_values('n').set_index('at').n.rolling('1D').sum()`, "sort by them first", func(x data) any {
			return x.table("gauges").SortValues("n").SetIndex("at").Col("n").Rolling("1D").Sum()
		}),
		fails(`gauges.n.rolling('1D').sum()`, "column of times", func(x data) any { return x.gauge("n").Rolling("1D").Sum() }),
		fails(`gauges.set_index('at').n.rolling('1ME').sum()`, "fixed length", func(x data) any { return x.timedGauges().Col("n").Rolling("1ME").Sum() }),
		fails(`gauges[['n']].rolling(2,on='day').sum()`, "no such column", func(x data) any { return x.table("gauges").Select("n").Rolling(2, opt.On{"day"}).Sum() }),

		same(`gauges[['v','n']].expanding().sum()`, func(x data) any { return x.table("gauges").Select("v", "n").Expanding().Sum() }),
		same(`gauges.v.expanding(3).mean()`, func(x data) any { return x.gauge("v").Expanding(opt.MinPeriods(3)).Mean() }),
		same(`gauges.v.expanding().std()`, func(x data) any { return x.gauge("v").Expanding().Std() }),
		same(`gauges.v.expanding().max()`, func(x data) any { return x.gauge("v").Expanding().Max() }),
		same(`gauges.v.expanding().count()`, func(x data) any { return x.gauge("v").Expanding().Count() }),
		same(`gauges.v.expanding().median()`, func(x data) any { return x.gauge("v").Expanding().Median() }),
		same(`gauges.v.expanding().kurt()`, func(x data) any { return x.gauge("v").Expanding().Kurt() }),
		same(`gauges.n.expanding().corr(gauges.w)`, func(x data) any {
			return x.table("gauges").Assign("n", expr.Col("n").Expanding().Corr(expr.Col("w"))).Col("n")
		}),

		same(`gauges[['v','n']].ewm(span=4).mean()`, func(x data) any { return x.table("gauges").Select("v", "n").EWM(opt.Span(4)).Mean() }),
		same(`gauges.v.ewm(com=2,adjust=False).mean()`, func(x data) any { return x.gauge("v").EWM(opt.Com(2), opt.Adjust(false)).Mean() }),
		same(`gauges.v.ewm(halflife=3,ignore_na=True).mean()`, func(x data) any { return x.gauge("v").EWM(opt.HalfLife(3), opt.IgnoreNA(true)).Mean() }),
		same(`gauges.v.ewm(alpha=.3,adjust=False,ignore_na=True,min_periods=3).mean()`, func(x data) any {
			return x.gauge("v").EWM(opt.Alpha(.3), opt.Adjust(false), opt.IgnoreNA(true), opt.MinPeriods(3)).Mean()
		}),
		same(`gauges.v.ewm(alpha=1).mean()`, func(x data) any { return x.gauge("v").EWM(opt.Alpha(1)).Mean() }),
		same(`gauges.v.ewm(span=5).var()`, func(x data) any { return x.gauge("v").EWM(opt.Span(5)).Var() }),
		same(`gauges.v.ewm(span=5,adjust=False).std()`, func(x data) any { return x.gauge("v").EWM(opt.Span(5), opt.Adjust(false)).Std() }),
		same(`gauges.v.ewm(span=5,ignore_na=True).std()`, func(x data) any { return x.gauge("v").EWM(opt.Span(5), opt.IgnoreNA(true)).Std() }),
		differs(`S([1,nan,4]).ewm(alpha=.5,adjust=False).mean()`, `S([1,nan,4]).ewm(alpha=.5+1e-13,adjust=False).mean()`, func(x data) any { return x.S(1, nil, 4).EWM(opt.Alpha(.5), opt.Adjust(false)).Mean() }),
		same(`S([1,np.inf,2]).ewm(span=3).mean()`, func(x data) any { return x.S(1.0, math.Inf(1), 2.0).EWM(opt.Span(3)).Mean() }),
		fails(`gauges.v.ewm(alpha=0).mean()`, "Alpha above 0", func(x data) any { return x.gauge("v").EWM(opt.Alpha(0)).Mean() }),
		fails(`gauges.v.ewm(span=.5).mean()`, "Span of at least 1", func(x data) any { return x.gauge("v").EWM(opt.Span(.5)).Mean() }),
		fails(`gauges.v.ewm().mean()`, "EWM needs", func(x data) any { return x.gauge("v").EWM(nil).Mean() }),

		same(`gauges.groupby('k').v.rolling(2,min_periods=1).mean()`, func(x data) any { return x.byGauge().Col("v").Rolling(2, opt.MinPeriods(1)).Mean() }),
		same(`gauges.groupby('k',sort=False)[['n','w']].rolling(3,center=True).sum()`, func(x data) any {
			return x.byGauge().With(opt.Sort(false)).Select("n", "w").Rolling(3, opt.Center(true)).Sum()
		}),
		same(`gauges.groupby('k',dropna=False).n.rolling(2).max()`, func(x data) any { return x.byGauge().With(opt.DropNA(false)).Col("n").Rolling(2).Max() }),
		same(`gauges[['k','n']].groupby('k',as_index=False).rolling(2).sum()`, func(x data) any {
			return x.table("gauges").Select("k", "n").GroupBy("k").With(opt.AsIndex(false)).Rolling(2).Sum()
		}),
		same(`gauges.set_index('at').groupby('k').n.rolling('2D').sum()`, func(x data) any { return x.timedGauges().GroupBy("k").Col("n").Rolling("2D").Sum() }),
		same(`gauges.groupby('k').rolling('2D',on='at').n.sum()`, func(x data) any { return x.byGauge().Col("n").Rolling("2D", opt.On{"at"}).Sum() }),
		same(`gauges[['k','at','n']].groupby('k').rolling('2D',on='at').sum()`, func(x data) any {
			return x.table("gauges").Select("k", "at", "n").GroupBy("k").Rolling("2D", opt.On{"at"}).Sum()
		}),
		same(`gauges.groupby(gauges.n%2).w.expanding().mean()`, func(x data) any {
			return x.table("gauges").GroupByExpr(expr.Col("n").Mod(2)).Col("w").Expanding().Mean()
		}),
		same(`gauges.groupby('k').v.ewm(span=3).mean()`, func(x data) any { return x.byGauge().Col("v").EWM(opt.Span(3)).Mean() }),
		same(`gauges.groupby('k',dropna=False).n.transform(lambda s:s.shift().rolling(2).mean())`, func(x data) any {
			return x.table("gauges").Assign("n", expr.Col("n").Shift(1).Rolling(2).Mean().Over("k")).Col("n")
		}),
		same(`gauges.groupby('k').w.transform(lambda s:s.ewm(span=3).std())`, func(x data) any {
			return x.byGauge().Col("w").Transform(func(e expr.Expr) expr.Expr { return e.EWM(opt.Span(3)).Std() })
		}),
	)
}
