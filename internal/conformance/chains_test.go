package conformance

import (
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func twoTimeSeries(x data) frames {
	return frames{x.labelled(values{1, 2}, ts("2024-01-03", "2024-01-01")).ToFrame(), x.labelled(values{3}, ts("2024-01-02")).Rename("w").ToFrame()}
}

// TestChains has the cases where one call must suit what another left.
func TestChains(t *testing.T) {
	qty, shop := expr.Col("qty"), expr.Col("shop")
	levels := func(x data) *frame.DataFrame {
		return x.sales().DropNA(opt.Subset{"shop", "item"}).SetIndex("shop", "item").Select("qty")
	}
	check(t, "chains",
		// Computed columns and labels are missing in the rows that alignment adds.
		same(`S([nan,1]).fillna(0)+S([1,2,3])`, func(x data) any { return x.S(nil, 1.0).FillNA(0).Add(x.S(1, 2, 3)) }),
		same(`pd.concat([sales[['qty']].tail(2).assign(one=1,late=lambda d:(d.qty>2)*1),sales[['item']]],axis=1)`, func(x data) any {
			computed := x.sales().Select("qty").Tail(2).Assign("one", 1).Assign("late", qty.Gt(2).Mul(1))
			return frame.Concat(frames{computed, x.sales().Select("item")}, opt.AlongColumns)
		}),
		same(`S([1,2],index=S(['a',None]).fillna('z')).add(S([10],index=['b']),fill_value=0)`, func(x data) any {
			filled := x.labelled(values{1, 2}, values{"a", nil}).SetIndexBy(expr.Index().FillNA("z"))
			return filled.Add(x.labelled(values{10}, values{"b"}), opt.FillValue(0))
		}),
		same(`S([1,nan]).fillna(0).combine_first(S([7,8,9]))`, func(x data) any { return x.S(1.0, nil).FillNA(0).CombineFirst(x.S(7, 8, 9)) }),
		same(`(sales.qty.head(2)>0).mul(1).cumsum()-sales.qty`, func(x data) any { return x.sales().Col("qty").Head(2).Gt(0).Mul(1).CumSum().Sub(x.sales().Col("qty")) }),

		// The index of several levels stands for whole labels.
		same(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d.drop(d[d.qty==0].index)`, func(x data) any {
			return levels(x).DropLabels(levels(x).Filter(qty.Eq(0)).Index())
		}),
		same(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d.loc[d.groupby('shop').qty.idxmin()]`, func(x data) any {
			return levels(x).Loc(levels(x).GroupBy("shop").Col("qty").IdxMin())
		}),
		same(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d.loc[[('south','épi'),('north','fig')]]`, func(x data) any {
			return levels(x).Loc([]struct{ Shop, Item string }{{"south", "épi"}, {"north", "fig"}})
		}),
		fails(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d.loc[[('south','fig')]]`, "no row has the label", func(x data) any {
			return levels(x).Loc(struct{ Shop, Item string }{"south", "fig"})
		}),
		same(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d[d.index.isin(d.tail(1).index)]`, func(x data) any {
			df := levels(x)
			return df.Filter(df.Index().IsIn(df.Tail(1).Index()).Expr())
		}),
		same(`d=sales.dropna(subset=['shop','item']).set_index(['shop','item'])[['qty']];d.tail(2).reindex(d.index)`, func(x data) any {
			return levels(x).Tail(2).Reindex(levels(x).Index())
		}),
		same(`d=sales[['qty']].stack().to_frame('a');d.join(d.tail(2).add_prefix('b'))`, func(x data) any {
			stacked := x.sales().Select("qty").Stack().Rename("a").ToFrame()
			return stacked.Join(stacked.Tail(2).AddPrefix("b"))
		}),
		same(`d=sales.groupby('shop')[['qty']].expanding().sum();d.join(d.tail(2),rsuffix='r')`, func(x data) any {
			running := x.sales().GroupBy("shop").Select("qty").Expanding().Sum()
			return running.Join(running.Tail(2), opt.RSuffix("r"))
		}),

		same(`d=sales[['shop','qty']];d.groupby(d.shop).sum()`, func(x data) any {
			df := x.sales().Select("shop", "qty")
			return df.GroupByExpr(df.Col("shop").Expr()).Sum()
		}),
		same(`d=sales[['shop','qty']];d.groupby(d.shop.str.upper()).count()`, func(x data) any {
			return x.sales().Select("shop", "qty").GroupByExpr(shop.Str().Upper()).Count()
		}),
		same(`sales[['item']].astype('category').replace('?','other')`, func(x data) any {
			items, _ := x.sales().Select("item").AsCategory(x.ctx, "item") // a mistake sticks
			return items.Replace("?", "other")
		}),
		same(`D({'qty':sales.qty,'v':S([1,2])})`, func(x data) any { return frame.New(x.sales().Col("qty"), x.S(1, 2)) }),
		refuses(`sales.qty+sales[['qty']]`, "would be a frame", func(x data) any { return x.sales().Col("qty").Add(x.sales().Select("qty")) }),
		same(`S([1,2],index=pd.Index(['b','a'],name='k'))+S([3],index=['a'])`, func(x data) any {
			return x.labelled(values{1, 2}, values{"b", "a"}).Add(x.lettered("a", 3))
		}),
		same(`pd.concat([S([1,2],index=ts('2024-01-03','2024-01-01'),name='v'),S([3],index=ts('2024-01-02'),name='w')],axis=1)`, func(x data) any {
			return frame.Concat(twoTimeSeries(x), opt.AlongColumns)
		}),
		same(`pd.concat([S([1,2],index=ts('2024-01-03','2024-01-01'),name='v'),S([3],index=ts('2024-01-02'),name='w')],axis=1,sort=False)`, func(x data) any {
			return frame.Concat(twoTimeSeries(x), opt.AlongColumns, opt.Sort(false))
		}),
		same(`S(S([2,1,2]).unique(),name='')`, func(x data) any { return x.S(2, 1, 2).Rename("").Unique() }),
		same(`sales[((sales.qty>2)&~sales.paid)|(-sales.qty>0)^(sales.price==0)]`, func(x data) any {
			df := x.sales()
			q := df.Col("qty")
			return df.Filter(q.Gt(2).And(df.Col("paid").Not()).Or(q.Neg().Gt(0).Xor(df.Col("price").Eq(0))).Expr())
		}),
		same(`d=sales[['qty','price']];(d>0)&~(d>5)`, func(x data) any { return x.amounts().Gt(0).And(x.amounts().Gt(5).Not()) }),
		same(`pd.to_datetime(S(['2024-03-01']))+pd.to_timedelta(S([2]),unit='h')`, func(x data) any {
			return x.S("2024-03-01").ToDatetime().Add(x.S(2).ToTimedelta(opt.Unit("h")))
		}),
		differs(`sales[['qty']].head(0).assign(v=S([1]))`, `sales[['qty']].head(0).assign(v=1)`, func(x data) any {
			return x.sales().Select("qty").Head(0).Assign("v", x.S(1))
		}),
	)
}
