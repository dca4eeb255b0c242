package conformance

import (
	"math"
	"testing"
	"time"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func (x data) harvestCol(name string) *frame.Series { return x.table("harvest").Col(name) }

func (x data) harvestNumbers() *frame.DataFrame {
	return x.table("harvest").Select("bags", "kilos", "rain")
}

func TestReductions(t *testing.T) {
	check(t, "reductions",
		same(`harvest.kilos.mean()`, func(x data) any { return got(x.harvestCol("kilos").Mean(x.ctx)) }),
		same(`harvest.kilos.median()`, func(x data) any { return got(x.harvestCol("kilos").Median(x.ctx)) }),
		same(`harvest.kilos.std()`, func(x data) any { return got(x.harvestCol("kilos").Std(x.ctx)) }),
		same(`harvest.kilos.var()`, func(x data) any { return got(x.harvestCol("kilos").Var(x.ctx)) }),
		same(`harvest.kilos.sem()`, func(x data) any { return got(x.harvestCol("kilos").Sem(x.ctx)) }),
		same(`harvest.kilos.skew()`, func(x data) any { return got(x.harvestCol("kilos").Skew(x.ctx)) }),
		same(`harvest.kilos.kurt()`, func(x data) any { return got(x.harvestCol("kilos").Kurt(x.ctx)) }),
		same(`harvest.kilos.nunique()`, func(x data) any { return got(x.harvestCol("kilos").NUnique(x.ctx)) }),
		same(`harvest.kilos.any()`, func(x data) any { return got(x.harvestCol("kilos").Any(x.ctx)) }),
		same(`harvest.kilos.all()`, func(x data) any { return got(x.harvestCol("kilos").All(x.ctx)) }),
		same(`harvest.kilos.count()`, func(x data) any { return got(x.harvestCol("kilos").Count(x.ctx)) }),
		same(`harvest[['bags','kilos','rain']].sum()`, func(x data) any { return x.harvestNumbers().Sum() }),
		same(`harvest[['bags','kilos','rain']].sum(axis=1)`, func(x data) any { return x.harvestNumbers().Sum(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].prod()`, func(x data) any { return x.harvestNumbers().Prod() }),
		same(`harvest[['bags','kilos','rain']].prod(axis=1)`, func(x data) any { return x.harvestNumbers().Prod(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].mean()`, func(x data) any { return x.harvestNumbers().Mean() }),
		same(`harvest[['bags','kilos','rain']].mean(axis=1)`, func(x data) any { return x.harvestNumbers().Mean(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].median()`, func(x data) any { return x.harvestNumbers().Median() }),
		same(`harvest[['bags','kilos','rain']].median(axis=1)`, func(x data) any { return x.harvestNumbers().Median(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].std()`, func(x data) any { return x.harvestNumbers().Std() }),
		same(`harvest[['bags','kilos','rain']].std(axis=1)`, func(x data) any { return x.harvestNumbers().Std(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].var()`, func(x data) any { return x.harvestNumbers().Var() }),
		same(`harvest[['bags','kilos','rain']].var(axis=1)`, func(x data) any { return x.harvestNumbers().Var(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].skew()`, func(x data) any { return x.harvestNumbers().Skew() }),
		same(`harvest[['bags','kilos','rain']].skew(axis=1)`, func(x data) any { return x.harvestNumbers().Skew(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].min()`, func(x data) any { return x.harvestNumbers().Min() }),
		same(`harvest[['bags','kilos','rain']].min(axis=1)`, func(x data) any { return x.harvestNumbers().Min(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].max()`, func(x data) any { return x.harvestNumbers().Max() }),
		same(`harvest[['bags','kilos','rain']].max(axis=1)`, func(x data) any { return x.harvestNumbers().Max(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].idxmin()`, func(x data) any { return x.harvestNumbers().IdxMin() }),
		same(`harvest[['bags','kilos','rain']].idxmin(axis=1)`, func(x data) any { return x.harvestNumbers().IdxMin(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].idxmax()`, func(x data) any { return x.harvestNumbers().IdxMax() }),
		same(`harvest[['bags','kilos','rain']].idxmax(axis=1)`, func(x data) any { return x.harvestNumbers().IdxMax(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].any()`, func(x data) any { return x.harvestNumbers().Any() }),
		same(`harvest[['bags','kilos','rain']].any(axis=1)`, func(x data) any { return x.harvestNumbers().Any(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].all()`, func(x data) any { return x.harvestNumbers().All() }),
		same(`harvest[['bags','kilos','rain']].all(axis=1)`, func(x data) any { return x.harvestNumbers().All(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].nunique()`, func(x data) any { return x.harvestNumbers().NUnique() }),
		same(`harvest[['bags','kilos','rain']].nunique(axis=1)`, func(x data) any { return x.harvestNumbers().NUnique(opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].count()`, func(x data) any { return x.harvestNumbers().Count() }),
		same(`harvest[['bags','kilos','rain']].count(axis=1)`, func(x data) any { return x.harvestNumbers().Count(opt.AlongColumns) }),
		same(`S([1,2,3,4]).quantile(.25)`, func(x data) any { return got(x.S(1, 2, 3, 4).Quantile(x.ctx, 0.25)) }),
		same(`S(list('bcab')).value_counts()`, func(x data) any { return x.S("b", "c", "a", "b").ValueCounts() }),
		same(`S([2,nan,1,2,nan]).unique()`, func(x data) any { return x.S(2.0, nil, 1.0, 2.0, nil).Unique() }),
		same(`S([2,nan,1,2,nan]).nunique()`, func(x data) any { return got(x.S(2.0, nil, 1.0, 2.0, nil).NUnique(x.ctx)) }),
		same(`S([0.0,-0.0,nan]).nunique(dropna=False)`, func(x data) any { return got(x.S(0.0, math.Copysign(0, -1), nil).NUnique(x.ctx, opt.DropNA(false))) }),
		same(`S([nan]).sum(min_count=1)`, func(x data) any { return got(series.Sum[*float64](x.ctx, x.S(math.NaN()), opt.MinCount(1))) }),
		same(`harvest.kilos.mean(skipna=False)`, func(x data) any { return got(x.harvestCol("kilos").Mean(x.ctx, opt.SkipNA(false))) }),
		same(`harvest.kilos.head(0).median()`, func(x data) any { return got(x.harvestCol("kilos").Head(0).Median(x.ctx)) }),
		same(`harvest.kilos.std(ddof=0)`, func(x data) any { return got(x.harvestCol("kilos").Std(x.ctx, opt.DDOF(0))) }),
		same(`S([3,3,3,3]).kurt()`, func(x data) any { return got(x.S(3, 3, 3, 3).Kurt(x.ctx)) }),
		same(`S([2,-3,4]).prod()`, func(x data) any { return got(series.Prod[int](x.ctx, x.S(2, -3, 4))) }),
		same(`S([1,5,5],index=['a','é','b']).idxmax()`, func(x data) any {
			return got(series.IdxMax[string](x.ctx, x.labelled(values{1, 5, 5}, values{"a", "é", "b"})))
		}),
		same(`harvest.crop.idxmin()`, func(x data) any { return got(series.IdxMin[int](x.ctx, x.harvestCol("crop"))) }),
		fails(`S([nan]).idxmax()`, "no values", func(x data) any { return got(series.IdxMax[int](x.ctx, x.S(math.NaN()))) }),
		same(`harvest['at'].median()`, func(x data) any { return got(series.Reduce[time.Time](x.ctx, x.harvestCol("at"), expr.Expr.Median)) }),
		same(`S([2**53+1,2**53+3]).quantile([0,1],interpolation='lower')`, func(x data) any {
			return x.S(1<<53+1, 1<<53+3).Quantiles([]float64{0, 1}, opt.QuantileLower)
		}),
		same(`harvest.kilos.quantile([.9,.1,.5])`, func(x data) any { return x.harvestCol("kilos").Quantiles([]float64{0.9, 0.1, 0.5}) }),
		same(`harvest.kilos.quantile([])`, func(x data) any { return x.harvestCol("kilos").Quantiles(nil) }),
		same(`harvest.kilos.agg(['min','count','median'])`, func(x data) any {
			return x.harvestCol("kilos").AggEach(expr.Expr.Min, expr.Expr.Count, expr.Expr.Median)
		}),
		same(`S([1,nan,2]).is_unique`, func(x data) any { return got(x.S(1.0, nil, 2.0).IsUnique(x.ctx)) }),
		same(`S([1,nan,nan]).is_unique`, func(x data) any { return got(x.S(1.0, nil, nil).IsUnique(x.ctx)) }),
		same(`S(['a','a','é']).is_monotonic_increasing`, func(x data) any { return got(x.S("a", "a", "é").IsMonotonicIncreasing(x.ctx)) }),
		same(`S([1,nan,2]).is_monotonic_increasing`, func(x data) any { return got(x.S(1.0, nil, 2.0).IsMonotonicIncreasing(x.ctx)) }),
		same(`S([3,1,2]).is_monotonic_decreasing`, func(x data) any { return got(x.S(3, 1, 2).IsMonotonicDecreasing(x.ctx)) }),
		same(`harvest.sum(numeric_only=True)`, func(x data) any { return x.table("harvest").Sum(opt.NumericOnly(true)) }),
		same(`harvest.count()`, func(x data) any { return x.table("harvest").Count() }),
		same(`harvest.nunique(dropna=False)`, func(x data) any { return x.table("harvest").NUnique(opt.DropNA(false)) }),
		same(`harvest[['farm','crop']].max()`, func(x data) any { return x.table("harvest").Select("farm", "crop").Max() }),
		same(`harvest[['farm']].sum(numeric_only=True)`, func(x data) any { return x.table("harvest").Select("farm").Sum(opt.NumericOnly(true)) }),
		refuses(`harvest.max()`, "cannot hold both", func(x data) any { return x.table("harvest").Max() }),
		fails(`harvest.mean()`, "NumericOnly", func(x data) any { return x.table("harvest").Mean() }),
		same(`harvest[['bags','kilos','rain']].head(0).sum()`, func(x data) any { return x.harvestNumbers().Head(0).Sum() }),
		same(`harvest[['bags','kilos','rain']].sum(skipna=False)`, func(x data) any { return x.harvestNumbers().Sum(opt.SkipNA(false)) }),
		same(`harvest[['bags','kilos','rain']].sum(min_count=12)`, func(x data) any { return x.harvestNumbers().Sum(opt.MinCount(12)) }),
		same(`harvest[['bags','kilos','rain']].sum(axis=1,min_count=3)`, func(x data) any { return x.harvestNumbers().Sum(opt.AlongColumns, opt.MinCount(3)) }),
		same(`harvest[['bags','kilos','rain']].max(axis=1,skipna=False)`, func(x data) any { return x.harvestNumbers().Max(opt.AlongColumns, opt.SkipNA(false)) }),
		same(`harvest.set_index('farm')[['bags','kilos']].std(axis=1,ddof=0)`, func(x data) any {
			return x.table("harvest").SetIndex("farm").Select("bags", "kilos").Std(opt.AlongColumns, opt.DDOF(0))
		}),
		same(`harvest[['bags','kilos','rain']].quantile(.3)`, func(x data) any { return x.harvestNumbers().Quantile(0.3) }),
		same(`harvest[['bags','kilos','rain']].quantile(.3,axis=1)`, func(x data) any { return x.harvestNumbers().Quantile(0.3, opt.AlongColumns) }),
		same(`harvest[['bags','kilos','rain']].quantile([.25,.75])`, func(x data) any { return x.harvestNumbers().Quantiles([]float64{0.25, 0.75}) }),
		same(`harvest[['bags','kilos','rain']].agg(['sum','max'])`, func(x data) any { return x.harvestNumbers().AggEach(expr.Expr.Sum, expr.Expr.Max) }),
		same(`harvest[['bags','kilos','rain']].apply(lambda s:s.max()-s.min())`, func(x data) any {
			return x.harvestNumbers().Reduce(func(e expr.Expr) expr.Expr { return e.Max().Sub(e.Min()) })
		}),
	)
}
