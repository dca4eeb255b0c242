package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func (x data) gauge(name string) *frame.Series { return x.table("gauges").Col(name) }
func (x data) byGauge() frame.Groups           { return x.table("gauges").GroupBy("k") }
func (x data) timedGauges() *frame.DataFrame   { return x.table("gauges").SetIndex("at") }

func TestWindows(t *testing.T) {
	check(t, "windows",
		same(`S([1,nan,2]).cumsum()`, func(x data) any { return x.S(1.0, nil, 2.0).CumSum() }),
		same(`S([1,1,2]).rank()`, func(x data) any { return x.S(1, 1, 2).Rank() }),
		same(`S([1,nan,2]).pct_change()`, func(x data) any { return x.S(1.0, nil, 2.0).PctChange(1) }),
		same(`gauges[['v','n','w']].cumsum()`, func(x data) any { return x.table("gauges").Select("v", "n", "w").CumSum() }),
		same(`gauges[['v','n','w']].cumprod()`, func(x data) any { return x.table("gauges").Select("v", "n", "w").CumProd() }),
		same(`gauges[['v','n','at','tag']].cummin()`, func(x data) any { return x.table("gauges").Select("v", "n", "at", "tag").CumMin() }),
		same(`gauges[['v','n','at','tag']].cummax()`, func(x data) any { return x.table("gauges").Select("v", "n", "at", "tag").CumMax() }),
		same(`S([True,False,True]).cumsum()`, func(x data) any { return x.S(true, false, true).CumSum() }),
		same(`S([False,True,False]).cummax()`, func(x data) any { return x.S(false, true, false).CumMax() }),
		same(`S(['a','é','c']).cumsum()`, func(x data) any { return x.S("a", "é", "c").CumSum() }),
		same(`S([1,np.inf,-np.inf,1]).cumsum()`, func(x data) any { return x.S(1.0, math.Inf(1), math.Inf(-1), 1.0).CumSum() }),
		same(`S([2**62,1,-2**62]).cumsum()`, func(x data) any { return x.S(1<<62, 1, -1<<62).CumSum() }),
		refuses(`S([2**62,2**62]).cumsum()`, "overflows", func(x data) any { return x.S(1<<62, 1<<62).CumSum() }),
		refuses(`S([2**32,2**32]).cumprod()`, "overflows", func(x data) any { return x.S(1<<32, 1<<32).CumProd() }),
		fails(`gauges['at'].cumsum()`, "does not take", func(x data) any { return x.gauge("at").CumSum() }),
		same(`gauges.v.head(0).cumsum()`, func(x data) any { return x.gauge("v").Head(0).CumSum() }),
		same(`gauges['at'].diff().cumsum()`, func(x data) any { return x.gauge("at").Diff(1).CumSum() }),

		same(`gauges.shift()`, func(x data) any { return x.table("gauges").Shift(1) }),
		same(`gauges.shift(-3)`, func(x data) any { return x.table("gauges").Shift(-3) }),
		same(`gauges.v.shift(0)`, func(x data) any { return x.gauge("v").Shift(0) }),
		same(`gauges.v.shift(99)`, func(x data) any { return x.gauge("v").Shift(math.MaxInt) }),
		same(`gauges.v.shift(-99)`, func(x data) any { return x.gauge("v").Shift(math.MinInt) }),
		same(`gauges.n.shift(2,fill_value=0)`, func(x data) any { return x.gauge("n").Shift(2, opt.FillValue(0)) }),
		same(`gauges.v.shift(1,fill_value=-1)`, func(x data) any { return x.gauge("v").Shift(1, opt.FillValue(-1)) }),
		same(`gauges.tag.shift(-2,fill_value='none')`, func(x data) any { return x.gauge("tag").Shift(-2, opt.FillValue("none")) }),
		refuses(`gauges.n.shift(1,fill_value='x')`, "cannot stand in", func(x data) any { return x.gauge("n").Shift(1, opt.FillValue("x")) }),
		same(`gauges[['v','n','at']].diff()`, func(x data) any { return x.table("gauges").Select("v", "n", "at").Diff(1) }),
		same(`gauges.n.diff(-2)`, func(x data) any { return x.gauge("n").Diff(-2) }),
		same(`S([True,True,False]).diff()`, func(x data) any { return x.S(true, true, false).Diff(1) }),
		differs(`S([3,1],dtype='uint8').diff()`, `S([3,1]).diff()`, func(x data) any { return x.S(uint8(3), uint8(1)).Diff(1) }),
		same(`gauges[['v','n']].pct_change(2)`, func(x data) any { return x.table("gauges").Select("v", "n").PctChange(2) }),
		same(`S([1,2,4],index=['a','a','b']).diff()`, func(x data) any { return x.labelled(values{1, 2, 4}, values{"a", "a", "b"}).Diff(1) }),

		same(`gauges.rank()`, func(x data) any { return x.table("gauges").Rank() }),
		same(`gauges.v.rank(method='min')`, func(x data) any { return x.gauge("v").Rank(opt.RankMin) }),
		same(`gauges.v.rank(method='max',ascending=False)`, func(x data) any { return x.gauge("v").Rank(opt.RankMax, opt.Ascending(false)) }),
		same(`gauges.v.rank(method='first')`, func(x data) any { return x.gauge("v").Rank(opt.RankFirst) }),
		same(`gauges.v.rank(method='first',ascending=False,na_option='top')`, func(x data) any { return x.gauge("v").Rank(opt.RankFirst, opt.Ascending(false), opt.NATop) }),
		same(`gauges.tag.rank(method='dense')`, func(x data) any { return x.gauge("tag").Rank(opt.RankDense) }),
		same(`gauges.v.rank(na_option='top')`, func(x data) any { return x.gauge("v").Rank(opt.NATop) }),
		same(`gauges.v.rank(na_option='bottom',ascending=False)`, func(x data) any { return x.gauge("v").Rank(opt.NABottom, opt.Ascending(false)) }),
		same(`gauges.v.rank(pct=True)`, func(x data) any { return x.gauge("v").Rank(opt.Pct(true)) }),
		same(`gauges.v.rank(pct=True,method='dense')`, func(x data) any { return x.gauge("v").Rank(opt.Pct(true), opt.RankDense) }),
		same(`gauges.v.rank(pct=True,method='dense',na_option='bottom')`, func(x data) any { return x.gauge("v").Rank(opt.Pct(true), opt.RankDense, opt.NABottom) }),
		same(`gauges.v.rank(pct=True,na_option='top')`, func(x data) any { return x.gauge("v").Rank(opt.Pct(true), opt.NATop) }),
		same(`S([0.0,-0.0,np.inf,nan]).rank()`, func(x data) any { return x.S(0.0, math.Copysign(0, -1), math.Inf(1), nil).Rank() }),
		same(`gauges.v.shift().rank()`, func(x data) any { return x.gauge("v").Shift(1).Rank() }),
		same(`gauges[gauges.v.rank(ascending=False)<=3]`, func(x data) any { return x.table("gauges").Filter(v.Rank(opt.Ascending(false)).Le(3)) }),

		same(`gauges.ffill()`, func(x data) any { return x.table("gauges").FFill() }),
		same(`gauges.bfill()`, func(x data) any { return x.table("gauges").BFill() }),
		same(`gauges.ffill(limit=1)`, func(x data) any { return x.table("gauges").FFill(opt.Limit(1)) }),
		same(`gauges.bfill(limit=1)`, func(x data) any { return x.table("gauges").BFill(opt.Limit(1)) }),
		fails(`gauges.ffill(limit=0)`, "at least 1", func(x data) any { return x.table("gauges").FFill(opt.Limit(0)) }),
		same(`S([nan,nan]).ffill()`, func(x data) any { return x.S(math.NaN(), math.NaN()).FFill() }),
		same(`gauges[['v','w']].interpolate()`, func(x data) any { return x.table("gauges").Select("v", "w").Interpolate() }),
		same(`gauges.v.interpolate(limit=1)`, func(x data) any { return x.gauge("v").Interpolate(opt.Limit(1)) }),
		same(`gauges.v.interpolate(limit_direction='backward')`, func(x data) any { return x.gauge("v").Interpolate(opt.Backward) }),
		same(`gauges.v.interpolate(limit=1,limit_direction='backward')`, func(x data) any { return x.gauge("v").Interpolate(opt.Limit(1), opt.Backward) }),
		same(`S([nan,nan,1,nan,nan,nan,9,nan,nan]).interpolate(limit=1,limit_direction='both')`, func(x data) any {
			return x.S(nil, nil, 1, nil, nil, nil, 9, nil, nil).Interpolate(opt.Limit(1), opt.Both)
		}),
		same(`gauges.v.interpolate(limit_area='inside')`, func(x data) any { return x.gauge("v").Interpolate(opt.Inside) }),
		same(`gauges.v.interpolate(limit_area='outside',limit_direction='both')`, func(x data) any { return x.gauge("v").Interpolate(opt.Outside, opt.Both) }),
		same(`gauges.set_index('at').v.interpolate(method='time')`, func(x data) any { return x.timedGauges().Col("v").Interpolate(opt.ByIndex) }),
		same(`S([1,nan,9,nan,4],index=[0,7,10,2,4]).interpolate(method='index')`, func(x data) any {
			return x.labelled(values{1, nil, 9, nil, 4}, values{0, 7, 10, 2, 4}).Interpolate(opt.ByIndex)
		}),
		fails(`gauges.tag.interpolate()`, "does not take", func(x data) any { return x.gauge("tag").Interpolate() }),
		fails(`gauges.set_index('k').v.interpolate(method='index')`, "numbers or times", func(x data) any { return x.table("gauges").SetIndex("k").Col("v").Interpolate(opt.ByIndex) }),
		differs(`gauges.n.interpolate()`, `gauges.n.astype(float)`, func(x data) any { return x.gauge("n").Interpolate() }),

		same(`gauges.v-gauges.v.mean()`, func(x data) any { return of(x.gauge("v"), v.Sub(v.Mean())) }),
		same(`gauges[gauges.v>gauges.v.median()]`, func(x data) any { return x.table("gauges").Filter(v.Gt(v.Median())) }),
		same(`gauges.assign(s=gauges.groupby('k',dropna=False).v.transform('sum'))`, func(x data) any { return x.table("gauges").Assign("s", v.Sum().Over("k")) }),
		same(`gauges.assign(s=gauges.sort_values('n',kind='stable').v.cumsum())`, func(x data) any { return x.table("gauges").Assign("s", v.CumSum().OrderBy(expr.Col("n"))) }),
		same(`gauges.assign(s=gauges.sort_values('w').groupby('k',dropna=False).v.shift())`, func(x data) any { return x.table("gauges").Assign("s", v.Shift(1).OrderBy(expr.Col("w")).Over("k")) }),
		same(`gauges.assign(s=gauges.groupby('k').v.cumsum())`, func(x data) any {
			return func() any { df := x.table("gauges"); return df.Assign("s", df.GroupBy("k").Col("v").CumSum()) }()
		}),
		same(`gauges.groupby('k').v.transform('mean')`, func(x data) any { return x.byGauge().Col("v").Transform(expr.Expr.Mean) }),
		same(`gauges.groupby('k')[['v','tag']].transform('first')`, func(x data) any { return x.byGauge().Select("v", "tag").Transform(expr.Expr.First) }),
		same(`gauges.groupby(['k','tag']).n.transform('sum')`, func(x data) any { return x.table("gauges").GroupBy("k", "tag").Col("n").Transform(expr.Expr.Sum) }),
		same(`gauges.groupby('k').tag.transform('nunique')`, func(x data) any { return x.byGauge().Col("tag").Transform(expr.Expr.NUnique) }),
		same(`gauges.groupby('k').v.transform(lambda s:(s-s.mean())/s.std())`, func(x data) any {
			return x.byGauge().Col("v").Transform(func(e expr.Expr) expr.Expr { return e.Sub(e.Mean()).Div(e.Std()) })
		}),
		same(`gauges.groupby('k').v.transform(lambda s:s.fillna(s.median()))`, func(x data) any {
			return x.byGauge().Col("v").Transform(func(e expr.Expr) expr.Expr { return e.FillNA(e.Median()) })
		}),
		same(`gauges.groupby('k').v.transform(lambda s:s.interpolate())`, func(x data) any { return x.byGauge().Col("v").Interpolate() }),
		same(`gauges.head(0).groupby('k').v.transform('mean')`, func(x data) any { return x.table("gauges").Head(0).GroupBy("k").Col("v").Transform(expr.Expr.Mean) }),
		same(`gauges.groupby('k')[['v','n']].cumsum()`, func(x data) any { return x.byGauge().Select("v", "n").CumSum() }),
		same(`gauges.groupby('k',dropna=False)[['v','n']].cumprod()`, func(x data) any { return x.byGauge().With(opt.DropNA(false)).Select("v", "n").CumProd() }),
		same(`gauges.groupby('k').v.cummin()`, func(x data) any { return x.byGauge().Col("v").CumMin() }),
		same(`gauges.groupby('k')[['n','at']].cummax()`, func(x data) any { return x.byGauge().Select("n", "at").CumMax() }),
		same(`gauges.groupby('k').cumcount()`, func(x data) any { return x.byGauge().CumCount() }),
		same(`gauges.groupby('k').cumcount(ascending=False)`, func(x data) any { return x.byGauge().CumCount(opt.Ascending(false)) }),
		same(`gauges.groupby('k').shift()`, func(x data) any { return x.byGauge().Shift(1) }),
		same(`gauges.groupby('k').shift(-1)`, func(x data) any { return x.byGauge().Shift(-1) }),
		same(`gauges.groupby('k').n.shift(2,fill_value=0)`, func(x data) any { return x.byGauge().Col("n").Shift(2, opt.FillValue(0)) }),
		same(`gauges.groupby('k').tag.shift(1,fill_value='')`, func(x data) any { return x.byGauge().Col("tag").Shift(1, opt.FillValue("")) }),
		same(`gauges.groupby('k')[['v','at']].diff()`, func(x data) any { return x.byGauge().Select("v", "at").Diff(1) }),
		same(`gauges.groupby('k').w.pct_change()`, func(x data) any { return x.byGauge().Col("w").PctChange(1) }),
		same(`gauges.groupby('k').v.rank()`, func(x data) any { return x.byGauge().Col("v").Rank() }),
		same(`gauges.groupby('k').n.rank(method='dense',ascending=False,pct=True)`, func(x data) any {
			return x.byGauge().Col("n").Rank(opt.RankDense, opt.Ascending(false), opt.Pct(true))
		}),
		same(`gauges.groupby('k').ffill()`, func(x data) any { return x.byGauge().FFill() }),
		same(`gauges.groupby('k').bfill()`, func(x data) any { return x.byGauge().BFill() }),
		same(`gauges.groupby('k').v.bfill(limit=1)`, func(x data) any { return x.byGauge().Col("v").BFill(opt.Limit(1)) }),
		same(`gauges.groupby('k').ngroup()`, func(x data) any { return x.byGauge().NGroup() }),
		same(`gauges.groupby(['k','tag']).ngroup()`, func(x data) any { return x.table("gauges").GroupBy("k", "tag").NGroup() }),
		same(`gauges.groupby('k',sort=False).ngroup()`, func(x data) any { return x.byGauge().With(opt.Sort(false)).NGroup() }),
		same(`gauges.groupby('k',dropna=False).ngroup()`, func(x data) any { return x.byGauge().With(opt.DropNA(false)).NGroup() }),
		same(`gauges.groupby('k').filter(lambda g:len(g)>5)`, func(x data) any { return x.byGauge().Filter(expr.Size().Gt(5)) }),
		same(`gauges.groupby('k').v.filter(lambda s:s.mean()>2)`, func(x data) any { return x.byGauge().Col("v").Filter(v.Mean().Gt(2)) }),
		same(`gauges.groupby('k').head(2)`, func(x data) any { return x.byGauge().Head(2) }),
		same(`gauges.groupby('k').head(0)`, func(x data) any { return x.byGauge().Head(0) }),
		same(`gauges.groupby('k').head(-4)`, func(x data) any { return x.byGauge().Head(-4) }),
		same(`gauges.groupby('k',dropna=False).v.tail(1)`, func(x data) any { return x.byGauge().With(opt.DropNA(false)).Col("v").Tail(1) }),
		same(`gauges.groupby('k').tail(-2)`, func(x data) any { return x.byGauge().Tail(-2) }),
		same(`gauges.groupby(gauges.n%2).head(1)`, func(x data) any { return x.table("gauges").GroupByExpr(expr.Col("n").Mod(2)).Head(1) }),
		same(`gauges.groupby('k').nth(1)`, func(x data) any { return x.byGauge().Nth(1) }),
		same(`gauges.groupby('k').nth([0,-1])`, func(x data) any { return x.byGauge().Nth(0, -1) }),
		same(`gauges.sort_values('v',ascending=False,kind='stable').groupby('k').head(1)`, func(x data) any { return x.table("gauges").SortBy(v.Desc()).GroupBy("k").Head(1) }),
		same(`gauges.sort_values(['tag','n']).groupby('k').head(2)`, func(x data) any { return x.table("gauges").SortValues("tag", "n").GroupBy("k").Head(2) }),
	)
}
