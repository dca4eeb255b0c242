package conformance

import (
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func (x data) harvestByCategory() *frame.DataFrame {
	return x.table("harvest").Assign("sold", expr.When(expr.Col("sold")).Then("yes").Otherwise("no").AsType(dtype.Category("yes", "later", "no")))
}

func (x data) applied(g frame.Groups, f func(*frame.DataFrame) *frame.DataFrame) any {
	return got(g.Apply(x.ctx, func(group *frame.DataFrame) (*frame.DataFrame, error) { return f(group), nil }))
}

func TestGroupMethods(t *testing.T) {
	check(t, "group_methods",
		same(`harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby('sold').bags.sum()`, func(x data) any {
			return x.harvestByCategory().GroupBy("sold").Col("bags").Sum()
		}),
		same(`harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby('sold',observed=False).bags.agg(['sum','mean','size','nunique'])`, func(x data) any {
			bags := expr.Col("bags")
			return x.harvestByCategory().GroupBy("sold").With(opt.Observed(false)).
				Agg(bags.Sum().As("sum"), bags.Mean().As("mean"), expr.Size(), bags.NUnique().As("nunique"))
		}),
		same(`harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby(['farm','sold'],observed=False).kilos.count()`, func(x data) any {
			return x.harvestByCategory().GroupBy("farm", "sold").With(opt.Observed(false)).Col("kilos").Count()
		}),
		same(`harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby('sold',observed=False,sort=False).size()`, func(x data) any {
			return x.harvestByCategory().GroupBy("sold").With(opt.Observed(false), opt.Sort(false)).Size()
		}),
		differs(`harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby('farm').sold.value_counts()`, `harvest.assign(sold=harvest.sold.map({True:'yes',False:'no'}).astype(pd.CategoricalDtype(['yes','later','no']))).groupby('farm').sold.value_counts().sort_index().sort_values(ascending=False,kind='stable').sort_index(level=0,sort_remaining=False,kind='stable')`, func(x data) any {
			return x.harvestByCategory().GroupBy("farm").Col("sold").ValueCounts()
		}),
		same(`harvest.set_index(['farm','crop']).groupby(level='crop').bags.sum()`, func(x data) any {
			return x.table("harvest").SetIndex("farm", "crop").GroupBy("crop").Col("bags").Sum()
		}),
		same(`harvest.set_index(['farm','crop']).bags.groupby(level=[1,0]).max()`, func(x data) any {
			return x.table("harvest").SetIndex("farm", "crop").Col("bags").GroupByExpr(expr.Level(1), expr.Level(0)).Max()
		}),
		same(`S([1,2,3],index=['b','a','b']).groupby(level=0).sum()`, func(x data) any {
			return x.labelled(values{1, 2, 3}, values{"b", "a", "b"}).GroupBy("k").Sum()
		}),
		same(`harvest.kilos.groupby(harvest.bags>3).mean()`, func(x data) any {
			df := x.table("harvest")
			return df.Col("kilos").GroupByExpr(df.Col("bags").Expr().Gt(3)).Mean()
		}),
		same(`harvest.bags.groupby(harvest.bags%2).sum()`, func(x data) any { return x.harvestCol("bags").GroupByExpr(expr.Col("bags").Mod(2)).Sum() }),
		same(`harvest.groupby('farm').crop.value_counts()`, func(x data) any { return x.farms().Col("crop").ValueCounts() }),
		same(`harvest.groupby('farm').crop.value_counts(normalize=True,dropna=False)`, func(x data) any {
			return x.farms().Col("crop").ValueCounts(opt.Normalize(true), opt.DropNA(false))
		}),
		same(`harvest.groupby('farm')[['sold','crop']].value_counts(ascending=True)`, func(x data) any {
			return x.farms().Select("sold", "crop").ValueCounts(opt.Ascending(true))
		}),
		same(`harvest.groupby('farm').crop.value_counts(sort=False)`, func(x data) any { return x.farms().Col("crop").ValueCounts(opt.Sort(false)) }),
		same(`harvest.groupby('farm',dropna=False,sort=False).crop.value_counts()`, func(x data) any {
			return x.farms().With(opt.DropNA(false), opt.Sort(false)).Col("crop").ValueCounts()
		}),
		same(`harvest.groupby('farm')[['bags','kilos']].describe()`, func(x data) any { return x.farmNumbers().Describe() }),
		same(`harvest.groupby('farm').rain.describe(percentiles=[.1,.5])`, func(x data) any { return x.farms().Col("rain").Describe(opt.Percentiles{0.1, 0.5}) }),
		same(`harvest.groupby('farm').crop.describe()`, func(x data) any { return x.farms().Col("crop").Describe() }),
		same(`harvest.groupby('farm')[['bags','kilos']].quantile([.75,.25])`, func(x data) any { return x.farmNumbers().Quantiles([]float64{0.75, 0.25}) }),
		same(`harvest.groupby('farm').ngroups`, func(x data) any { return got(x.farms().NGroups(x.ctx)) }),
		same(`harvest.groupby('farm').get_group('öst')`, func(x data) any { return x.farms().GetGroup("öst") }),
		same(`harvest.groupby(['farm','sold']).kilos.get_group(('west',False))`, func(x data) any {
			return x.table("harvest").GroupBy("farm", "sold").Col("kilos").GetGroup("west", false)
		}),
		differs(`harvest.groupby('farm').get_group('south')`, `harvest.head(0)`, func(x data) any { return x.farms().GetGroup("south") }),
		same(`[[list(k),list(d.index),list(d.bags)] for k,d in harvest.groupby(['farm','sold'],dropna=False)]`, func(x data) any {
			var all []values
			for group, err := range x.table("harvest").GroupBy("farm", "sold").With(opt.DropNA(false)).Iter(x.ctx) {
				if err != nil {
					return err
				}
				labels, first := series.Values[int](x.ctx, group.Rows.ResetIndex().Col("index"))
				bags, second := series.Values[int](x.ctx, group.Rows.Col("bags"))
				all = append(all, values{group.Key, got(labels, first), got(bags, second)})
			}
			return all
		}),
		same(`harvest.groupby('farm').apply(lambda d:d.sort_values('bags',kind='stable').tail(2))`, func(x data) any {
			return x.applied(x.farms(), func(d *frame.DataFrame) *frame.DataFrame { return d.SortValues("bags").Tail(2) })
		}),
		same(`harvest.groupby('farm',group_keys=False).apply(lambda d:d.head(1))`, func(x data) any {
			return x.applied(x.farms().With(opt.GroupKeys(false)), func(d *frame.DataFrame) *frame.DataFrame { return d.Head(1) })
		}),
		same(`harvest.groupby('farm',group_keys=False).apply(lambda d:d.assign(bags=d.bags-d.bags.min()))`, func(x data) any {
			bags := expr.Col("bags")
			return x.applied(x.farms().With(opt.GroupKeys(false)), func(d *frame.DataFrame) *frame.DataFrame { return d.Assign("bags", bags.Sub(bags.Min())) })
		}),
		same(`harvest.groupby('farm').apply(lambda d:D({'n':[d.bags.sum()]}))`, func(x data) any {
			return x.applied(x.farms(), func(d *frame.DataFrame) *frame.DataFrame { return d.Agg(expr.Col("bags").Sum().As("n")) })
		}),
		same(`harvest.groupby('farm').kilos.apply(lambda s:s.value_counts().rename('kilos'))`, func(x data) any {
			return got(x.farms().Col("kilos").ApplySeries(x.ctx, func(s *frame.Series) (*frame.Series, error) { return s.ValueCounts().Rename("kilos"), nil }))
		}),
		fails(`harvest.groupby('farm').apply(lambda d:d.typo)`, "group [east]", func(x data) any {
			return x.applied(x.farms(), func(d *frame.DataFrame) *frame.DataFrame { return d.Select("typo") })
		}),
		fails(`harvest.groupby('farm').apply(lambda d:1/0)`, "the function panicked", func(x data) any {
			return x.applied(x.farms(), func(*frame.DataFrame) *frame.DataFrame { panic("no") })
		}),
	)
}
