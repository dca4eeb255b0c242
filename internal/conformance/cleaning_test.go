package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestCleaning(t *testing.T) {
	check(t, "cleaning",
		same(`sales.dropna()`, func(x data) any { return x.sales().DropNA() }),
		same(`sales.dropna(subset=['price','note'],how='all',ignore_index=True)`, func(x data) any {
			return x.sales().DropNA(opt.Subset{"price", "note"}, opt.HowAll, opt.IgnoreIndex(true))
		}),
		same(`sales.dropna(thresh=6)`, func(x data) any { return x.sales().DropNA(opt.Thresh(6)) }),
		same(`sales.head(0).dropna()`, func(x data) any { return x.sales().Head(0).DropNA() }),
		same(`sales.price.dropna()`, func(x data) any { return x.sales().Col("price").DropNA() }),
		same(`sales.dropna(axis=1)`, func(x data) any { return got(x.sales().DropNAColumns(x.ctx)) }),
		same(`sales.dropna(axis=1,thresh=6)`, func(x data) any { return got(x.sales().DropNAColumns(x.ctx, opt.Thresh(6))) }),
		same(`sales.iloc[[1,5]].dropna(axis=1,how='all')`, func(x data) any { return got(x.sales().Take(1, 5).DropNAColumns(x.ctx, opt.HowAll)) }),
		same(`sales.isna()`, func(x data) any { return x.sales().IsNA() }),
		same(`sales.note.notna()`, func(x data) any { return x.sales().Col("note").NotNA() }),
		same(`sales[['qty','price']].fillna(-1)`, func(x data) any { return x.amounts().FillNA(-1) }),
		same(`sales.fillna({'price':0,'note':'–'})`, func(x data) any { return x.sales().FillNA(map[string]any{"price": 0, "note": "–"}) }),
		same(`sales[['shop','price']].head(3).fillna(0)`, func(x data) any { return x.sales().Select("shop", "price").Head(3).FillNA(0) }),
		refuses(`sales[['shop','price']].fillna(0)`, "has a missing value that cannot be filled with 0", func(x data) any {
			return x.sales().Select("shop", "price").FillNA(0)
		}),
		same(`sales[['paid','price']].fillna(0)`, func(x data) any { return x.sales().Select("paid", "price").FillNA(0) }),
		refuses(`D({'id':[2**53+1]}).fillna(.5)`, "would round", func(x data) any { return x.D("id", values{1<<53 + 1}).FillNA(0.5) }),
		same(`sales.price.fillna(9,limit=1)`, func(x data) any { return x.sales().Col("price").FillNA(9, opt.Limit(1)) }),
		same(`sales.price.fillna(sales.qty)`, func(x data) any {
			df := x.sales()
			return df.Col("price").FillNA(df.Col("qty"))
		}),
		differs(`sales.fillna(S({'price':.5,'other':1}))`, `sales.fillna({'price':.5}).astype({'qty':float})`, func(x data) any { return x.sales().FillNA(x.labelled(values{0.5, 1}, values{"price", "other"})) }),
		same(`sales.duplicated(subset=['shop','item'])`, func(x data) any { return x.sales().Duplicated(opt.Subset{"shop", "item"}) }),
		same(`sales.note.duplicated(keep='last')`, func(x data) any { return x.sales().Col("note").Duplicated(opt.KeepLast) }),
		same(`sales.note.duplicated(keep=False)`, func(x data) any { return x.sales().Col("note").Duplicated(opt.KeepNone) }),
		same(`sales.drop_duplicates()`, func(x data) any { return x.sales().DropDuplicates() }),
		same(`sales[['shop','paid']].drop_duplicates(ignore_index=True)`, func(x data) any {
			return x.sales().Select("shop", "paid").DropDuplicates(opt.IgnoreIndex(true))
		}),
		same(`sales.drop_duplicates(subset='shop',keep='last')`, func(x data) any { return x.sales().DropDuplicates(opt.Subset{"shop"}, opt.KeepLast) }),
		same(`sales.drop_duplicates(subset='item',keep=False)`, func(x data) any { return x.sales().DropDuplicates(opt.Subset{"item"}, opt.KeepNone) }),
		same(`sales.head(0).drop_duplicates()`, func(x data) any { return x.sales().Head(0).DropDuplicates() }),
		same(`S([0.0,-0.0,nan,nan]).drop_duplicates()`, func(x data) any { return x.S(0.0, math.Copysign(0, -1), nil, math.NaN()).DropDuplicates() }),
		same(`sales.nlargest(4,'qty')`, func(x data) any { return x.sales().NLargest(4, "qty") }),
		same(`sales.nsmallest(5,['qty','price'])`, func(x data) any { return x.sales().NSmallest(5, "qty", "price") }),
		same(`S([1,3,nan,3,2]).nlargest(9)`, func(x data) any { return x.S(1.0, 3, nil, 3, 2).NLargest(9) }),
		same(`S([1,3,2,3,2]).nlargest(3,keep='last')`, func(x data) any { return x.S(1, 3, 2, 3, 2).NLargest(3, opt.KeepLast) }),
		same(`S([2,1,2,3]).nsmallest(2,keep='all')`, func(x data) any { return x.S(2, 1, 2, 3).NSmallest(2, opt.KeepAll) }),
		same(`sales.sample(frac=1,random_state=1).sort_index()`, func(x data) any { return x.sales().Sample(opt.Frac(1), opt.Seed(1)).SortIndex() }),
		same(`len(sales.sample(frac=.5))`, func(x data) any { return got(x.sales().Sample(opt.Frac(0.5)).Len(x.ctx)) }),
		same(`len(sales.head(5).sample(frac=.5))`, func(x data) any { return got(x.sales().Head(5).Sample(opt.Frac(0.5)).Len(x.ctx)) }),
		same(`len(sales.sample())`, func(x data) any { return got(x.sales().Sample().Len(x.ctx)) }),
		same(`len(sales.sample(n=6).drop_duplicates())`, func(x data) any { return got(x.sales().Sample(opt.N(6)).DropDuplicates().Len(x.ctx)) }),
		same(`sales.sample(n=200,replace=True,random_state=1).drop_duplicates().sort_index()`, func(x data) any {
			return x.sales().Sample(opt.N(200), opt.WithReplacement(true), opt.Seed(1)).DropDuplicates().SortIndex()
		}),
		same(`len(sales[sales.paid].sample(frac=2.5,replace=True))`, func(x data) any {
			return got(x.sales().Filter(expr.Col("paid")).Sample(opt.Frac(2.5), opt.WithReplacement(true)).Len(x.ctx))
		}),
		fails(`sales.sample(n=8)`, "too few rows to draw from without opt.WithReplacement(true), only 7", func(x data) any { return x.sales().Sample(opt.N(8)) }),
	)
}
