package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func (x data) farms() frame.Groups { return x.table("harvest").GroupBy("farm") }

func (x data) farmNumbers() frame.Groups { return x.farms().Select("bags", "kilos") }

func TestGroups(t *testing.T) {
	check(t, "groups",
		same(`harvest.groupby('farm')[['bags','kilos']].sum()`, func(x data) any { return x.farmNumbers().Sum() }),
		same(`harvest.groupby('farm')[['bags','kilos']].prod()`, func(x data) any { return x.farmNumbers().Prod() }),
		same(`harvest.groupby('farm')[['bags','kilos']].mean()`, func(x data) any { return x.farmNumbers().Mean() }),
		same(`harvest.groupby('farm')[['bags','kilos']].median()`, func(x data) any { return x.farmNumbers().Median() }),
		same(`harvest.groupby('farm')[['bags','kilos']].std()`, func(x data) any { return x.farmNumbers().Std() }),
		same(`harvest.groupby('farm')[['bags','kilos']].var()`, func(x data) any { return x.farmNumbers().Var() }),
		same(`harvest.groupby('farm')[['bags','kilos']].sem()`, func(x data) any { return x.farmNumbers().Sem() }),
		same(`harvest.groupby('farm')[['bags','kilos']].skew()`, func(x data) any { return x.farmNumbers().Skew() }),
		same(`harvest.groupby('farm')[['bags','kilos']].kurt()`, func(x data) any { return x.farmNumbers().Kurt() }),
		same(`harvest.groupby('farm')[['bags','kilos']].min()`, func(x data) any { return x.farmNumbers().Min() }),
		same(`harvest.groupby('farm')[['bags','kilos']].max()`, func(x data) any { return x.farmNumbers().Max() }),
		same(`harvest.groupby('farm')[['bags','kilos']].count()`, func(x data) any { return x.farmNumbers().Count() }),
		same(`harvest.groupby('farm')[['bags','kilos']].nunique()`, func(x data) any { return x.farmNumbers().NUnique() }),
		same(`harvest.groupby('farm')[['bags','kilos']].any()`, func(x data) any { return x.farmNumbers().Any() }),
		same(`harvest.groupby('farm')[['bags','kilos']].all()`, func(x data) any { return x.farmNumbers().All() }),
		same(`harvest.groupby('farm').first()`, func(x data) any { return x.farms().First() }),
		same(`harvest.groupby('farm').last()`, func(x data) any { return x.farms().Last() }),
		same(`harvest.groupby('farm').nunique()`, func(x data) any { return x.farms().NUnique() }),
		same(`harvest.groupby('farm')[['bags','kilos']].sum(skipna=False)`, func(x data) any { return x.farmNumbers().Sum(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].prod(skipna=False)`, func(x data) any { return x.farmNumbers().Prod(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].mean(skipna=False)`, func(x data) any { return x.farmNumbers().Mean(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].median(skipna=False)`, func(x data) any { return x.farmNumbers().Median(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].std(skipna=False)`, func(x data) any { return x.farmNumbers().Std(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].max(skipna=False)`, func(x data) any { return x.farmNumbers().Max(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].first(skipna=False)`, func(x data) any { return x.farmNumbers().First(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].last(skipna=False)`, func(x data) any { return x.farmNumbers().Last(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].any(skipna=False)`, func(x data) any { return x.farmNumbers().Any(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.375,interpolation='lower')`, func(x data) any {
			return x.farmNumbers().Quantile(0.375, opt.QuantileLower)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.375,interpolation='higher')`, func(x data) any {
			return x.farmNumbers().Quantile(0.375, opt.QuantileHigher)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.375,interpolation='midpoint')`, func(x data) any {
			return x.farmNumbers().Quantile(0.375, opt.QuantileMidpoint)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.375,interpolation='nearest')`, func(x data) any {
			return x.farmNumbers().Quantile(0.375, opt.QuantileNearest)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.375,interpolation='linear')`, func(x data) any {
			return x.farmNumbers().Quantile(0.375, opt.QuantileLinear)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.125,interpolation='nearest')`, func(x data) any {
			return x.farmNumbers().Quantile(0.125, opt.QuantileNearest)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(.625,interpolation='nearest')`, func(x data) any {
			return x.farmNumbers().Quantile(0.625, opt.QuantileNearest)
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile(1)`, func(x data) any { return x.farmNumbers().Quantile(1) }),
		fails(`harvest.groupby('farm')[['bags','kilos']].quantile(1.5)`, "between 0 and 1", func(x data) any { return x.farmNumbers().Quantile(1.5) }),
		fails(`harvest.groupby('farm')[['bags','kilos']].sum(ddof=0)`, "means nothing to Sum", func(x data) any { return x.farmNumbers().Sum(opt.DDOF(0)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].sum(min_count=1)`, func(x data) any { return x.farmNumbers().Sum(opt.MinCount(1)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].prod(min_count=5)`, func(x data) any { return x.farmNumbers().Prod(opt.MinCount(5)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].std(ddof=0)`, func(x data) any { return x.farmNumbers().Std(opt.DDOF(0)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].var(ddof=4)`, func(x data) any { return x.farmNumbers().Var(opt.DDOF(4)) }),
		same(`harvest.groupby('farm')[['bags','kilos']].sem(ddof=0)`, func(x data) any { return x.farmNumbers().Sem(opt.DDOF(0)) }),
		same(`harvest.groupby('farm').nunique(dropna=False)`, func(x data) any { return x.farms().NUnique(opt.DropNA(false)) }),
		same(`harvest.groupby('farm').last(skipna=False)`, func(x data) any { return x.farms().Last(opt.SkipNA(false)) }),
		same(`harvest.groupby('farm').median(numeric_only=True)`, func(x data) any { return x.farms().Median(opt.NumericOnly(true)) }),
		fails(`harvest.groupby('farm').median()`, "NumericOnly", func(x data) any { return x.farms().Median() }),
		same(`harvest.groupby('farm')['at'].median()`, func(x data) any { return x.farms().Col("at").Median() }),
		same(`harvest.groupby('farm').size()`, func(x data) any { return x.farms().Size() }),
		same(`harvest.groupby('farm').crop.any()`, func(x data) any { return x.farms().Col("crop").Any() }),
		same(`harvest.groupby('farm').sold.all()`, func(x data) any { return x.farms().Col("sold").All() }),
		same(`harvest.groupby('farm').crop.unique()`, func(x data) any { return x.farms().Col("crop").Unique() }),
		same(`harvest.groupby('farm').kilos.unique()`, func(x data) any { return x.farms().Col("kilos").Unique() }),
		same(`harvest.groupby('farm')[['crop','kilos','sold']].agg(list)`, func(x data) any { return x.farms().Select("crop", "kilos", "sold").ToList() }),
		same(`harvest.groupby('farm').crop.agg(lambda s:', '.join(s.dropna()))`, func(x data) any { return x.farms().Col("crop").Join(", ") }),
		same(`harvest.groupby('farm')[['crop','bags','kilos']].agg(lambda s:s.mode().get(0))`, func(x data) any {
			return x.farms().Select("crop", "bags", "kilos").Mode()
		}),
		same(`harvest.groupby('farm')[['bags','rain','at']].idxmax()`, func(x data) any { return x.farms().Select("bags", "rain", "at").IdxMax() }),
		same(`harvest.set_index('crop').groupby('farm').bags.idxmin()`, func(x data) any {
			return x.table("harvest").SetIndex("crop").GroupBy("farm").Col("bags").IdxMin()
		}),
		differs(`harvest.groupby('farm').kilos.idxmax()`, `harvest.groupby('farm').kilos.agg(lambda s:s.idxmax() if s.count() else nan)`, func(x data) any { return x.farms().Col("kilos").IdxMax() }),
		differs(`harvest.set_index(['crop','sold']).groupby('farm').bags.idxmin()`,
			`harvest.set_index(['crop','sold']).groupby('farm').bags.idxmin().map(lambda t:dict(crop=t[0],sold=t[1]))`, func(x data) any {
				return x.table("harvest").SetIndex("crop", "sold").GroupBy("farm").Col("bags").IdxMin()
			}),
		same(`harvest.groupby('farm').apply(lambda d:S(dict(r=d.kilos.corr(d.rain),c=d.kilos.cov(d.rain))))`, func(x data) any {
			kilos, rain := expr.Col("kilos"), expr.Col("rain")
			return x.farms().Agg(kilos.Corr(rain).As("r"), kilos.Cov(rain).As("c"))
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].agg(['sum','mean','nunique'])`, func(x data) any {
			return x.farmNumbers().AggEach(expr.Expr.Sum, expr.Expr.Mean, expr.Expr.NUnique)
		}),
		same(`harvest.groupby('farm').bags.agg(['median','idxmax'])`, func(x data) any { return x.farms().Col("bags").AggEach(expr.Expr.Median, expr.Expr.IdxMax) }),
		same(`harvest.groupby('farm')[['bags','kilos']].agg(lambda s:s.max()-s.min())`, func(x data) any {
			return x.farmNumbers().Reduce(func(e expr.Expr) expr.Expr { return e.Max().Sub(e.Min()) })
		}),
		same(`harvest.groupby('farm').kilos.agg(lambda s:s.dropna().iloc[-1]*s.count() if s.count() else nan)`, func(x data) any {
			return x.farms().Agg(expr.Aggregate(expr.Col("kilos"), lastTimesCount))
		}),
		same(`harvest.groupby('farm').crop.agg(len)`, func(x data) any {
			return x.farms().Agg(expr.Aggregate(expr.Col("crop"), countCrops))
		}),
		fails(`harvest.groupby('farm').bags.agg(lambda s:s.iloc[3])`, "the function panicked", func(x data) any {
			return x.farms().Agg(expr.Aggregate(expr.Col("bags"), fourthOf))
		}),
		same(`harvest.groupby('farm').kilos.transform('median')`, func(x data) any {
			return x.table("harvest").Assign("kilos", expr.When(expr.Col("farm").NotNA()).Then(expr.Col("kilos").Median().Over("farm"))).Col("kilos")
		}),
		same(`harvest.groupby(['farm','crop'],as_index=False).bags.sum()`, func(x data) any {
			return x.table("harvest").GroupBy("farm", "crop").With(opt.AsIndex(false)).Select("bags").Sum()
		}),
		same(`harvest.groupby('farm',as_index=False).agg(n=('crop','nunique'))`, func(x data) any {
			return x.farms().With(opt.AsIndex(false)).Agg(expr.Col("crop").NUnique().As("n"))
		}),
		refuses(`harvest.groupby('farm',as_index=False).bags.sum()`, "ResetIndex", func(x data) any { return x.farms().With(opt.AsIndex(false)).Col("bags").Sum() }),
		same(`harvest.groupby('farm',sort=False,dropna=False).kilos.median()`, func(x data) any {
			return x.farms().With(opt.Sort(false), opt.DropNA(false)).Col("kilos").Median()
		}),
		same(`harvest.head(0).groupby('farm')[['bags','kilos']].median()`, func(x data) any {
			return x.table("harvest").Head(0).GroupBy("farm").Select("bags", "kilos").Median()
		}),
		same(`D({'k':[1,1,1],'v':[2**62,4,0]}).groupby('k').prod()`, func(x data) any {
			return x.D("k", values{1, 1, 1}, "v", values{1 << 62, 4, 0}).GroupBy("k").Prod()
		}),
		refuses(`D({'k':[1,1],'v':[2**62,2]}).groupby('k').prod()`, "overflows", func(x data) any { return x.D("k", values{1, 1}, "v", values{1 << 62, 2}).GroupBy("k").Prod() }),
		same(`D({'k':[1,1,2,2],'v':[1,np.inf,np.inf,np.inf]}).groupby('k').median()`, func(x data) any {
			return x.D("k", values{1, 1, 2, 2}, "v", values{1.0, math.Inf(1), math.Inf(1), math.Inf(1)}).GroupBy("k").Median()
		}),
	)
}
