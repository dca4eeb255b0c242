package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestSummaries(t *testing.T) {
	check(t, "summaries",
		same(`harvest.crop.value_counts(normalize=True)`, func(x data) any { return x.harvestCol("crop").ValueCounts(opt.Normalize(true)) }),
		same(`harvest.crop.value_counts(dropna=False)`, func(x data) any { return x.harvestCol("crop").ValueCounts(opt.DropNA(false)) }),
		same(`harvest.kilos.value_counts(sort=False)`, func(x data) any { return x.harvestCol("kilos").ValueCounts(opt.Sort(false)) }),
		same(`harvest.kilos.value_counts(ascending=True,dropna=False,normalize=True)`, func(x data) any {
			return x.harvestCol("kilos").ValueCounts(opt.Ascending(true), opt.DropNA(false), opt.Normalize(true))
		}),
		same(`harvest.crop.value_counts().reset_index()`, func(x data) any { return x.harvestCol("crop").ValueCounts().ResetIndex() }),
		same(`harvest.crop.head(0).value_counts()`, func(x data) any { return x.harvestCol("crop").Head(0).ValueCounts() }),
		same(`S([1,2,1],name='count').value_counts()`, func(x data) any { return x.S(1, 2, 1).Rename("count").ValueCounts() }),
		same(`S(pd.Categorical(['b',None,'c','a','c'],['a','z','c','b'])).value_counts(dropna=False)`, func(x data) any {
			return of(x.S("b", nil, "c", "a", "c"), v.AsType(dtype.Category("a", "z", "c", "b"))).ValueCounts(opt.DropNA(false))
		}),
		same(`harvest[['farm','crop']].value_counts()`, func(x data) any { return x.table("harvest").Select("farm", "crop").ValueCounts() }),
		same(`harvest.value_counts(['sold','crop'],dropna=False,normalize=True)`, func(x data) any {
			return x.table("harvest").ValueCounts(opt.Subset{"sold", "crop"}, opt.DropNA(false), opt.Normalize(true))
		}),
		same(`harvest.kilos.mode()`, func(x data) any { return x.harvestCol("kilos").Mode() }),
		same(`S([nan,2,nan,2,1]).mode(dropna=False)`, func(x data) any { return x.S(nil, 2.0, nil, 2.0, 1.0).Mode(opt.DropNA(false)) }),
		same(`S([nan]).mode()`, func(x data) any { return x.S(math.NaN()).Mode() }),
		same(`harvest[['farm','bags','crop','sold']].mode()`, func(x data) any { return x.table("harvest").Select("farm", "bags", "crop", "sold").Mode() }),
		same(`harvest[['bags','kilos','rain']].describe()`, func(x data) any { return x.harvestNumbers().Describe() }),
		same(`harvest[['bags','kilos','rain']].head(0).describe()`, func(x data) any { return x.harvestNumbers().Head(0).Describe() }),
		same(`harvest.describe(include='number',percentiles=[.9,.333,.5])`, func(x data) any {
			return x.table("harvest").Describe(opt.IncludeNumbers, opt.Percentiles{0.9, 0.333, 0.5})
		}),
		same(`harvest.kilos.describe(percentiles=[.00005,.9999])`, func(x data) any { return x.harvestCol("kilos").Describe(opt.Percentiles{0.00005, 0.9999}) }),
		fails(`harvest.kilos.describe(percentiles=[50])`, "between 0 and 1", func(x data) any { return x.harvestCol("kilos").Describe(opt.Percentiles{50}) }),
		differs(`harvest.crop.describe()`, `harvest.crop.describe().astype(str)`, func(x data) any { return x.harvestCol("crop").Describe() }),
		differs(`harvest[['farm','sold']].describe()`, `harvest[['farm','sold']].describe().astype(str)`, func(x data) any { return x.table("harvest").Select("farm", "sold").Describe() }),
		differs(`harvest[['bags','crop']].describe(include='all')`, `harvest[['bags','crop']].describe(include='all').astype({'crop':str})`, func(x data) any { return x.table("harvest").Select("bags", "crop").Describe(opt.IncludeAll) }),
		differs(`harvest[['bags','at']].head(2).describe()`, `harvest[['bags','at']].head(2).describe().astype({'at':str})`, func(x data) any { return x.table("harvest").Select("bags", "at").Head(2).Describe() }),
		same(`harvest[['bags','sold','at']].set_index('at').memory_usage()`, func(x data) any {
			return x.table("harvest").Select("bags", "sold", "at").SetIndex("at").MemoryUsage()
		}),
		same(`D({'v':['é','abc']},index=[5,3]).memory_usage(deep=True)`, func(x data) any {
			return x.labelled(values{"é", "abc"}, values{5, 3}).ToFrame().MemoryUsage()
		}),
		same(`harvest[['bags','kilos','rain']].corr()`, func(x data) any { return x.harvestNumbers().Corr() }),
		same(`harvest[['bags','kilos','rain']].corr('spearman')`, func(x data) any { return x.harvestNumbers().Corr(opt.Spearman) }),
		same(`harvest[['bags','sold']].corr('spearman')`, func(x data) any { return x.table("harvest").Select("bags", "sold").Corr(opt.Spearman) }),
		same(`harvest.corr(numeric_only=True,min_periods=11)`, func(x data) any { return x.table("harvest").Corr(opt.NumericOnly(true), opt.MinPeriods(11)) }),
		fails(`harvest.corr()`, "NumericOnly", func(x data) any { return x.table("harvest").Corr() }),
		same(`D({'a':[1,1,1],'b':[1,2,4]}).corr()`, func(x data) any { return x.D("a", values{1, 1, 1}, "b", values{1, 2, 4}).Corr() }),
		same(`harvest[['bags','kilos','rain']].cov()`, func(x data) any { return x.harvestNumbers().Cov() }),
		same(`harvest[['bags','sold']].cov(ddof=0)`, func(x data) any { return x.table("harvest").Select("bags", "sold").Cov(opt.DDOF(0)) }),
		same(`harvest.kilos.corr(harvest.rain)`, func(x data) any {
			df := x.table("harvest")
			return got(df.Col("kilos").Corr(x.ctx, df.Col("rain")))
		}),
		same(`harvest.kilos.cov(harvest.rain,min_periods=11)`, func(x data) any {
			df := x.table("harvest")
			return got(df.Col("kilos").Cov(x.ctx, df.Col("rain"), opt.MinPeriods(11)))
		}),
		same(`harvest.corrwith(harvest.rain,numeric_only=True)`, func(x data) any {
			df := x.table("harvest")
			return df.CorrWith(df.Col("rain"), opt.NumericOnly(true))
		}),
		same(`harvest[['bags','kilos','rain']].corrwith(harvest[['sold','kilos','bags']]**2)`, func(x data) any {
			df := x.table("harvest")
			squares := df.Select("sold", "kilos", "bags").Transform(func(e expr.Expr) expr.Expr { return e.AsType(dtype.Float64).Pow(2) })
			return df.Select("bags", "kilos", "rain").CorrWithFrame(squares)
		}),
	)
}
