package conformance

import (
	"slices"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func (x data) cells() *frame.DataFrame { return x.sales().DropDuplicates(opt.Subset{"shop", "item"}) }

var shopsByItem = []opt.ForPivotTable{opt.Index{"shop"}, opt.Columns{"item"}, opt.Values{"qty"}}

func (x data) pivotTable(options ...opt.ForPivotTable) any {
	return got(x.sales().PivotTable(x.ctx, slices.Concat(shopsByItem, options)...))
}

func (x data) crosstab(options ...opt.ForCrosstab) any {
	df := x.sales()
	return got(frame.Crosstab(x.ctx, df.Col("shop"), df.Col("item"), options...))
}

func TestReshape(t *testing.T) {
	check(t, "reshape",
		same(`sales.melt(id_vars=['shop'],value_vars=['qty','price'])`, func(x data) any {
			return x.sales().Melt(opt.IDVars{"shop"}, opt.ValueVars{"qty", "price"})
		}),
		same(`sales[['qty','shop','item']].melt(id_vars='qty',var_name='k',value_name='é',ignore_index=False)`, func(x data) any {
			return x.sales().Select("qty", "shop", "item").Melt(opt.IDVars{"qty"}, opt.VarName("k"), opt.ValueName("é"), opt.IgnoreIndex(false))
		}),
		same(`sales[['qty','price']].head(0).melt()`, func(x data) any { return x.amounts().Head(0).Melt() }),
		refuses(`sales[['qty','shop']].melt()`, "no column holds both", func(x data) any { return x.sales().Select("qty", "shop").Melt() }),
		same(`D({'a':[1,2],'b':[1,nan]}).stack()`, func(x data) any { return x.D("a", values{1, 2}, "b", values{1.0, nil}).Stack() }),
		same(`sales.set_index('shop')[['item','note']].stack().dropna()`, func(x data) any {
			return x.sales().SetIndex("shop").Select("item", "note").Stack(opt.DropNA(true))
		}),
		refuses(`sales[['qty','shop']].stack()`, "no column holds both", func(x data) any { return x.sales().Select("qty", "shop").Stack() }),
		same(`sales.groupby(['shop','item']).qty.sum().unstack()`, func(x data) any {
			return got(x.sales().GroupBy("shop", "item").Col("qty").Sum().Unstack(x.ctx))
		}),
		same(`sales.groupby(['shop','paid']).price.mean().unstack(level='shop',fill_value=-1)`, func(x data) any {
			return got(x.sales().GroupBy("shop", "paid").Col("price").Mean().Unstack(x.ctx, opt.Level{"shop"}, opt.FillValue(-1)))
		}),
		same(`sales.groupby(['shop','paid'])[['qty','price']].max().unstack()`, func(x data) any {
			return got(x.sales().GroupBy("shop", "paid").Select("qty", "price").Max().Unstack(x.ctx))
		}),
		same(`sales.groupby(['paid','shop','item']).qty.sum().unstack(['shop','item']).sort_index(axis=1)`, func(x data) any {
			return got(x.sales().GroupBy("paid", "shop", "item").Col("qty").Sum().Unstack(x.ctx, opt.Level{"shop", "item"}))
		}),
		same(`sales[['qty','price']].stack().unstack().sort_index(axis=1)`, func(x data) any { return got(x.amounts().Stack().Unstack(x.ctx)) }),
		fails(`sales.set_index(['shop','item']).qty.unstack()`, "share a cell", func(x data) any {
			return got(x.sales().SetIndex("shop", "item").Col("qty").Unstack(x.ctx))
		}),
		same(`sales.drop_duplicates(['shop','item']).pivot(index='shop',columns='item',values='note')`, func(x data) any {
			return got(x.cells().Pivot(x.ctx, opt.Index{"shop"}, opt.Columns{"item"}, opt.Values{"note"}))
		}),
		fails(`sales.pivot(index='item',columns='paid',values=['qty','price'])`, "share a cell", func(x data) any {
			return got(x.sales().Pivot(x.ctx, opt.Index{"item"}, opt.Columns{"paid"}, opt.Values{"qty", "price"}))
		}),
		same(`sales[['paid','qty','at']].pivot(columns='paid')`, func(x data) any {
			return got(x.sales().Select("paid", "qty", "at").Pivot(x.ctx, opt.Columns{"paid"}))
		}),
		same(`sales.pivot(index=['paid','price'],columns='qty',values='item')`, func(x data) any {
			return got(x.sales().Pivot(x.ctx, opt.Index{"paid", "price"}, opt.Columns{"qty"}, opt.Values{"item"}))
		}),
		same(`sales.head(0).pivot(index='shop',columns='item',values='qty')`, func(x data) any {
			return got(x.sales().Head(0).Pivot(x.ctx, opt.Index{"shop"}, opt.Columns{"item"}, opt.Values{"qty"}))
		}),

		same(`D({'a':['x','x'],'b':['y','y'],'v':[1,3]}).pivot_table(index='a',columns='b',values='v')`, func(x data) any {
			return got(x.D("a", values{"x", "x"}, "b", values{"y", "y"}, "v", values{1, 3}).PivotTable(x.ctx, opt.Index{"a"}, opt.Columns{"b"}, opt.Values{"v"}))
		}),
		same(`sales.pivot_table(index='shop',columns='item',values='qty')`, func(x data) any { return x.pivotTable() }),
		same(`sales.pivot_table(index='shop',columns='item',values='price')`, func(x data) any { return x.pivotTable(opt.Values{"price"}) }),
		same(`sales.pivot_table(index='shop',columns='item',values='qty',aggfunc='sum',fill_value=0)`, func(x data) any {
			return x.pivotTable(opt.AggFunc{"sum"}, opt.FillValue(0))
		}),
		same(`sales.pivot_table(index='shop',columns='item',values='qty',aggfunc=['sum','count'])`, func(x data) any {
			return x.pivotTable(opt.AggFunc{"sum", "count"})
		}),
		same(`sales.pivot_table(index='shop',columns='item',values=['qty','price'],aggfunc='max')`, func(x data) any {
			return x.pivotTable(opt.Values{"qty", "price"}, opt.AggFunc{"max"})
		}),
		same(`sales.pivot_table(index='shop',columns='item',values='qty',margins=True)`, func(x data) any { return x.pivotTable(opt.Margins(true)) }),
		same(`sales.pivot_table(index='shop',columns='item',values=['qty','price'],aggfunc='sum',margins=True,margins_name='Σ')`, func(x data) any {
			return x.pivotTable(opt.Values{"qty", "price"}, opt.AggFunc{"sum"}, opt.Margins(true), opt.MarginsName("Σ"))
		}),
		same(`sales.pivot_table(index=['shop','note'],columns='item',values='qty',aggfunc='sum',margins=True)`, func(x data) any {
			return x.pivotTable(opt.Index{"shop", "note"}, opt.AggFunc{"sum"}, opt.Margins(true))
		}),
		same(`sales.pivot_table(index='shop',values=['qty','price'],margins=True)`, func(x data) any {
			return x.pivotTable(opt.Columns(nil), opt.Values{"qty", "price"}, opt.Margins(true))
		}),
		same(`sales.pivot_table(columns='item',values='qty')`, func(x data) any { return x.pivotTable(opt.Index(nil)) }),
		same(`sales.pivot_table(index='shop',columns='item',aggfunc='size',fill_value=0)`, func(x data) any {
			return got(x.sales().PivotTable(x.ctx, opt.Index{"shop"}, opt.Columns{"item"}, opt.AggFunc{"size"}, opt.FillValue(0)))
		}),
		fails(`sales.pivot_table(index='shop',columns='item',values='qty',aggfunc='typo')`, "no aggregate", func(x data) any {
			return x.pivotTable(opt.AggFunc{"typo"})
		}),
		same(`pd.crosstab(sales.shop,sales.item)`, func(x data) any { return x.crosstab() }),
		same(`pd.crosstab(sales.shop,sales.item,margins=True)`, func(x data) any { return x.crosstab(opt.Margins(true)) }),
		same(`pd.crosstab(sales.shop,sales.item,normalize=True,margins=True)`, func(x data) any { return x.crosstab(opt.Normalize(true), opt.Margins(true)) }),
		same(`pd.crosstab(sales.shop,sales.item,normalize='index',margins=True)`, func(x data) any {
			return x.crosstab(opt.Normalize(true), opt.AlongColumns, opt.Margins(true))
		}),
		same(`pd.crosstab(sales.shop,sales.item,normalize='columns')`, func(x data) any { return x.crosstab(opt.Normalize(true), opt.AlongRows) }),

		same(`sales[['qty','price']].T`, func(x data) any { return got(x.amounts().Transpose(x.ctx)) }),
		same(`sales.groupby(['shop','paid'])[['qty','price']].sum().T`, func(x data) any {
			return got(x.sales().GroupBy("shop", "paid").Select("qty", "price").Sum().Transpose(x.ctx))
		}),
		same(`sales[['qty','price']].head(0).T`, func(x data) any { return got(x.amounts().Head(0).Transpose(x.ctx)) }),
		refuses(`sales[['qty','shop']].T`, "no column holds both", func(x data) any { return got(x.sales().Select("qty", "shop").Transpose(x.ctx)) }),
		refuses(`sales.set_index('shop')[['qty']].T`, "two rows have the label", func(x data) any {
			return got(x.sales().SetIndex("shop").Select("qty").Transpose(x.ctx))
		}),
		same(`pd.get_dummies(sales)`, func(x data) any { return got(x.sales().GetDummies(x.ctx)) }),
		same(`pd.get_dummies(sales.item,dummy_na=True,dtype=int)`, func(x data) any {
			return got(x.sales().Col("item").GetDummies(x.ctx, opt.DummyNA(true), opt.DType(dtype.Int64)))
		}),
		same(`pd.get_dummies(sales,columns=['qty','shop'],prefix=['q','s'],prefix_sep='=',drop_first=True)`, func(x data) any {
			return got(x.sales().GetDummies(x.ctx, opt.Columns{"qty", "shop"}, opt.Prefix{"q", "s"}, opt.PrefixSep("="), opt.DropFirst(true)))
		}),
		same(`pd.get_dummies(S(pd.Categorical(['b'],categories=['z','b'])))`, func(x data) any {
			return got(x.S("b").AsType(dtype.Category("z", "b")).GetDummies(x.ctx))
		}),
	)
}
