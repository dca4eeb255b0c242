package conformance

import (
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// lettered is a Series called v with a label for each letter.
func (x data) lettered(letters string, all ...any) *frame.Series {
	var labels values
	for _, letter := range letters {
		labels = append(labels, string(letter))
	}
	return x.labelled(all, labels).RenameAxis("")
}

func (x data) sales() *frame.DataFrame   { return x.table("sales") }
func (x data) amounts() *frame.DataFrame { return x.sales().Select("qty", "price") }

type frames = []*frame.DataFrame

func TestAlignment(t *testing.T) {
	check(t, "alignment",
		same(`S([1,2],index=['a','b'])+S([10,20],index=['b','c'])`, func(x data) any { return x.lettered("ab", 1, 2).Add(x.lettered("bc", 10, 20)) }),
		same(`S([1,2],index=list('ba'))+S([10,20],index=list('ba'))`, func(x data) any { return x.lettered("ba", 1, 2).Add(x.lettered("ba", 10, 20)) }),
		same(`S([1,2,3],index=list('béa'))-S([10,20,30],index=list('abé'))`, func(x data) any {
			return x.lettered("béa", 1, 2, 3).Sub(x.lettered("abé", 10, 20, 30))
		}),
		same(`S([1,2,3],index=list('bab'))*S([10,20,30],index=list('bab'))`, func(x data) any {
			return x.lettered("bab", 1, 2, 3).Mul(x.lettered("bab", 10, 20, 30))
		}),
		same(`S([1,2,3],index=list('bab'))*S([10,20,30],index=list('bbc'))`, func(x data) any {
			return x.lettered("bab", 1, 2, 3).Mul(x.lettered("bbc", 10, 20, 30))
		}),
		same(`S([1,2],index=list('ba'))+S([10,20,30],index=list('bac'))`, func(x data) any {
			return x.lettered("ba", 1, 2).Add(x.lettered("bac", 10, 20, 30))
		}),
		same(`S([1,2],index=list('ba'))+S([10],index=['a'])[:0]`, func(x data) any { return x.lettered("ba", 1, 2).Add(x.lettered("a", 10).Head(0)) }),
		same(`S([1,2,3])/S([2,4])`, func(x data) any { return x.S(1, 2, 3).Div(x.S(2, 4)) }),
		same(`S([7,8])//S([2,3,4])`, func(x data) any { return x.S(7, 8).FloorDiv(x.S(2, 3, 4)) }),
		same(`S([1,2],index=['a',None])+S([10,20],index=[None,'a'])`, func(x data) any {
			return x.labelled(values{1, 2}, values{"a", nil}).Add(x.labelled(values{10, 20}, values{nil, "a"}))
		}),
		same(`S([1,nan,nan],index=list('abc')).add(S([10,nan,5],index=list('bcd')),fill_value=0)`, func(x data) any {
			return x.lettered("abc", 1.0, nil, nil).Add(x.lettered("bcd", 10.0, nil, 5), opt.FillValue(0))
		}),
		same(`S([1,2],index=list('ab')).eq(S([2,3],index=list('bc')))`, func(x data) any { return x.lettered("ab", 1, 2).Eq(x.lettered("bc", 2, 3)) }),
		same(`S([1,2],index=list('ab')).gt(1)`, func(x data) any { return x.lettered("ab", 1, 2).Gt(1) }),
		same(`S([1,2],index=list('ab'))**[3,4]`, func(x data) any { return x.lettered("ab", 1, 2).Pow([]int{3, 4}) }),
		fails(`S([1,2])+[1,2,3]`, "3 values for 2 rows", func(x data) any { return x.S(1, 2).Add([]int{1, 2, 3}) }),
		refuses(`S([1],index=['a'])+S([1])`, "cannot match labels", func(x data) any { return x.lettered("a", 1).Add(x.S(1)) }),
		same(`sales.qty[sales.paid]+sales.price[sales.qty>2]`, func(x data) any {
			df := x.sales()
			return df.Filter(expr.Col("paid")).Col("qty").Add(df.Filter(expr.Col("qty").Gt(2)).Col("price"))
		}),
		same(`sales.qty.sort_values(kind='stable')-sales.qty.sort_values(kind='stable')`, func(x data) any {
			qty := x.sales().Col("qty")
			return qty.SortValues().Sub(qty.SortValues())
		}),
		same(`sales.groupby('shop').qty.sum()/sales.groupby('shop').size()`, func(x data) any {
			g := x.sales().GroupBy("shop")
			return g.Col("qty").Sum().Div(g.Size())
		}),
		same(`sales.groupby(['shop','item']).qty.sum().div(sales.groupby('shop').qty.sum(),level='shop')`, func(x data) any {
			df := x.sales()
			return df.GroupBy("shop", "item").Col("qty").Sum().Div(df.GroupBy("shop").Col("qty").Sum().RenameAxis(""), opt.Level{"shop"})
		}),
		same(`sales.groupby('item').qty.sum()-sales.groupby(['shop','item']).qty.sum()`, func(x data) any {
			df := x.sales()
			return df.GroupBy("item").Col("qty").Sum().Sub(df.GroupBy("shop", "item").Col("qty").Sum())
		}),
		same(`S([1,nan],index=list('ab')).combine_first(S([5,6],index=list('bc')))`, func(x data) any {
			return x.lettered("ab", 1.0, nil).CombineFirst(x.lettered("bc", 5, 6))
		}),
		same(`S([1,9]).combine(S([5,6]),max)`, func(x data) any {
			return x.S(1, 9).Combine(x.S(5, 6), func(a, b expr.Expr) expr.Expr { return expr.When(a.Gt(b)).Then(a).Otherwise(b) })
		}),

		same(`sales[['qty','price']]*2`, func(x data) any { return x.amounts().Mul(2) }),
		same(`sales[['qty','price']]*[2,10]`, func(x data) any { return x.amounts().Mul([]int{2, 10}) }),
		same(`sales[['qty','price']].div(sales.qty,axis=0)`, func(x data) any {
			df := x.amounts()
			return df.Div(df.Col("qty"), opt.AlongRows)
		}),
		same(`sales[['qty','price']].multiply(S([2,3]),axis=0)`, func(x data) any { return x.amounts().Mul(x.S(2, 3), opt.AlongRows) }),
		same(`sales[['qty','price']].sub(S([1,.5],index=['qty','price']))`, func(x data) any {
			return x.amounts().Sub(x.labelled(values{0.5, 1.0}, values{"price", "qty"}))
		}),
		same(`sales[['price','qty']].sub(S([1],index=['qty']))`, func(x data) any {
			return x.sales().Select("price", "qty").Sub(x.labelled(values{1}, values{"qty"}))
		}),
		refuses(`sales[['qty']].sub(S([1],index=['typo']))`, "names no column", func(x data) any {
			return x.sales().Select("qty").Sub(x.labelled(values{1}, values{"typo"}))
		}),
		same(`sales[['qty','price']]+sales[['qty','price']].tail(3)`, func(x data) any {
			df := x.amounts()
			return df.Add(df.Tail(3))
		}),
		same(`D({'b':[1,2],'a':[3,4]})+D({'c':[1],'b':[10]})`, func(x data) any {
			return x.D("b", values{1, 2}, "a", values{3, 4}).Add(x.D("c", values{1}, "b", values{10}))
		}),
		same(`D({'b':[1,2],'a':[3,4]}).add(D({'c':[1],'b':[10]}),fill_value=0)`, func(x data) any {
			return x.D("b", values{1, 2}, "a", values{3, 4}).Add(x.D("c", values{1}, "b", values{10}), opt.FillValue(0))
		}),
		same(`D({'b':[1,nan]}).combine_first(D({'a':[7,8,9],'b':[4,5,6]}))`, func(x data) any {
			return x.D("b", values{1.0, nil}).CombineFirst(x.D("a", values{7, 8, 9}, "b", values{4, 5, 6}))
		}),

		same(`sales.sort_values('qty',kind='stable').assign(x=sales.price)`, func(x data) any {
			df := x.sales()
			return df.SortValues("qty").Assign("x", df.Col("price"))
		}),
		same(`sales.assign(x=sales.qty[sales.paid])`, func(x data) any {
			df := x.sales()
			return df.Assign("x", df.Filter(expr.Col("paid")).Col("qty"))
		}),
		same(`sales.assign(x=S([1,2]))`, func(x data) any { return x.sales().Assign("x", x.S(1, 2)) }),
		same(`sales[sales.paid].assign(x=[1,2,3,4])`, func(x data) any { return x.sales().Filter(expr.Col("paid")).Assign("x", []int{1, 2, 3, 4}) }),
		fails(`sales[sales.paid].assign(x=[1,2,3])`, "differ: 3 4", func(x data) any { return x.sales().Filter(expr.Col("paid")).Assign("x", []int{1, 2, 3}) }),
		same(`sales.assign(x=sales.qty.sort_values().values)`, func(x data) any {
			df := x.sales()
			return df.Assign("x", df.Col("qty").SortValues().ByPosition())
		}),
		same(`sales.set_index('shop').assign(x=sales.groupby('shop').qty.sum())`, func(x data) any {
			df := x.sales()
			return df.SetIndex("shop").Assign("x", df.GroupBy("shop").Col("qty").Sum())
		}),
		same(`S([1,2,3],index=list('aba')).to_frame('v').assign(w=S([4,5,6],index=list('aba')))`, func(x data) any {
			return x.lettered("aba", 1, 2, 3).ToFrame().Assign("w", x.lettered("aba", 4, 5, 6))
		}),
		fails(`S([1,2,3],index=list('aba')).to_frame('v').assign(w=S([4,5,6],index=list('aab')))`, "stand twice", func(x data) any {
			return x.lettered("aba", 1, 2, 3).ToFrame().Assign("w", x.lettered("aab", 4, 5, 6))
		}),
		same(`sales.set_index('qty').assign(x=sales.price)`, func(x data) any {
			df := x.sales()
			return df.SetIndex("qty").Assign("x", df.Col("price"))
		}),
		same(`sales.tail(4)[sales.qty>2]`, func(x data) any {
			df := x.sales()
			return df.Tail(4).Filter(df.Col("qty").Expr().Gt(2))
		}),
		same(`sales.head(0).assign(x=sales.qty.head(0))`, func(x data) any {
			df := x.sales()
			return df.Head(0).Assign("x", df.Col("qty").Head(0))
		}),
		same(`D({'v':S([1,2],index=list('ca')),'w':S([3,4],index=list('bc'))})`, func(x data) any {
			return frame.New(x.lettered("ca", 1, 2), x.lettered("bc", 3, 4).Rename("w"))
		}),

		same(`pd.concat([D({'a':[1]}),D({'b':[2]})])`, func(x data) any { return frame.Concat(frames{x.D("a", values{1}), x.D("b", values{2})}) }),
		same(`pd.concat([sales.tail(2),sales.head(0),sales.head(2)],ignore_index=True)`, func(x data) any {
			df := x.sales()
			return frame.Concat(frames{df.Tail(2), df.Head(0), df.Head(2)}, opt.IgnoreIndex(true))
		}),
		same(`pd.concat([D({'b':[1],'a':[2]}),D({'a':[.5],'c':['é']})],sort=True)`, func(x data) any {
			return frame.Concat(frames{x.D("b", values{1}, "a", values{2}), x.D("a", values{0.5}, "c", values{"é"})}, opt.Sort(true))
		}),
		same(`pd.concat([D({'b':[1],'a':[2]}),D({'a':[3],'c':[4]})],join='inner')`, func(x data) any {
			return frame.Concat(frames{x.D("b", values{1}, "a", values{2}), x.D("a", values{3}, "c", values{4})}, opt.Inner)
		}),
		same(`pd.concat([sales.head(2),sales.tail(1)],keys=['x','y'],names=['part','row'])`, func(x data) any {
			df := x.sales()
			return frame.Concat(frames{df.Head(2), df.Tail(1)}, opt.Keys{"x", "y"}, opt.Names{"part", "row"})
		}),
		fails(`pd.concat([sales.head(2),sales.head(1)],verify_integrity=True)`, "two rows have the label 0", func(x data) any {
			df := x.sales()
			return frame.Concat(frames{df.Head(2), df.Head(1)}, opt.VerifyIntegrity(true))
		}),
		same(`pd.concat([S([1,2],index=list('ab')),S([.5],index=['a'])])`, func(x data) any {
			return frame.ConcatSeries([]*frame.Series{x.lettered("ab", 1, 2), x.lettered("a", 0.5)})
		}),
		refuses(`pd.concat([D({'a':[1]}),D({'a':['x']})])`, "no column holds both int64 and string", func(x data) any {
			return frame.Concat(frames{x.D("a", values{1}), x.D("a", values{"x"})})
		}),
		fails(`pd.concat([])`, "no frames", func(x data) any { return frame.Concat(nil) }),
		same(`pd.concat([S([1,2],index=list('ca'),name='v'),S([3,4],index=list('bc'),name='w')],axis=1)`, func(x data) any {
			return frame.Concat(frames{x.lettered("ca", 1, 2).ToFrame(), x.lettered("bc", 3, 4).Rename("w").ToFrame()}, opt.AlongColumns)
		}),
		same(`pd.concat([S([1,2],index=list('aa'),name='v'),S([3,4],index=list('aa'),name='w')],axis=1)`, func(x data) any {
			return frame.Concat(frames{x.lettered("aa", 1, 2).ToFrame(), x.lettered("aa", 3, 4).Rename("w").ToFrame()}, opt.AlongColumns)
		}),
		same(`pd.concat([sales[['qty']].tail(4),sales[['item']].head(5)],axis=1,join='inner')`, func(x data) any {
			df := x.sales()
			return frame.Concat(frames{df.Select("qty").Tail(4), df.Select("item").Head(5)}, opt.AlongColumns, opt.Inner)
		}),
		same(`pd.concat([sales[['qty']].tail(2),sales[['qty']].head(2)],axis=1,keys=['x','y'],sort=True)`, func(x data) any {
			df := x.sales().Select("qty")
			return frame.Concat(frames{df.Tail(2), df.Head(2)}, opt.AlongColumns, opt.Keys{"x", "y"}, opt.Sort(true))
		}),
		refuses(`pd.concat([sales,sales],axis=1)`, "two columns are called", func(x data) any {
			df := x.sales()
			return frame.Concat(frames{df, df}, opt.AlongColumns)
		}),

		same(`S([1,nan,3],index=list('abc')).reindex(list('cxbc'))`, func(x data) any {
			return x.lettered("abc", 1.0, nil, 3).Reindex([]string{"c", "x", "b", "c"})
		}),
		same(`S([1,nan,3],index=list('abc')).reindex(list('cxb'),fill_value=0)`, func(x data) any {
			return x.lettered("abc", 1.0, nil, 3).Reindex([]string{"c", "x", "b"}, opt.FillValue(0))
		}),
		fails(`S([1,2],index=list('aa')).reindex(['a'])`, "stand twice", func(x data) any { return x.lettered("aa", 1, 2).Reindex([]string{"a"}) }),
		same(`sales.reindex([6,9,0])`, func(x data) any { return x.sales().Reindex([]int{6, 9, 0}) }),
		same(`sales.groupby('shop').qty.sum().reindex(['west','north'])`, func(x data) any {
			return x.sales().GroupBy("shop").Col("qty").Sum().Reindex([]string{"west", "north"})
		}),
		same(`sales.groupby('shop').qty.sum().reindex(sales.shop)`, func(x data) any {
			df := x.sales()
			return df.GroupBy("shop").Col("qty").Sum().Reindex(df.Col("shop"))
		}),
		same(`S([1,2],index=[10,20]).reindex([5,10,14,15,25],method='ffill')`, func(x data) any {
			return x.labelled(values{1, 2}, values{10, 20}).Reindex([]int{5, 10, 14, 15, 25}, opt.Forward)
		}),
		same(`S([1,2],index=[10,20]).reindex([5,10,14,15,25],method='bfill')`, func(x data) any {
			return x.labelled(values{1, 2}, values{10, 20}).Reindex([]int{5, 10, 14, 15, 25}, opt.Backward)
		}),
		same(`S([1,2],index=[10,20]).reindex([5,10,14,15,25],method='nearest')`, func(x data) any {
			return x.labelled(values{1, 2}, values{10, 20}).Reindex([]int{5, 10, 14, 15, 25}, opt.Nearest)
		}),
		same(`S([1,2],index=ts('2024-01-01','2024-01-03')).reindex(pd.date_range('2024-01-01',periods=3))`, func(x data) any {
			return x.labelled(values{1, 2}, ts("2024-01-01", "2024-01-03")).Reindex([]string{"2024-01-01", "2024-01-02", "2024-01-03"})
		}),
		same(`sales.groupby(['shop','item']).qty.sum().reindex(['pear','plum','fig'],level='item')`, func(x data) any {
			return x.sales().GroupBy("shop", "item").Col("qty").Sum().Reindex([]string{"pear", "plum", "fig"}, opt.Level{"item"})
		}),
		same(`g=sales.groupby(['shop','item']).qty.sum();sales.groupby('shop').qty.sum().reindex(g.index,level='shop')`, func(x data) any {
			df := x.sales()
			return df.GroupBy("shop").Col("qty").Sum().Reindex(df.GroupBy("shop", "item").Size().ToFrame().IndexFrame(), opt.Level{"shop"})
		}),
		same(`sales.reindex(columns=['qty','new','shop'])`, func(x data) any { return x.sales().ReindexColumns([]string{"qty", "new", "shop"}) }),
		same(`sales.reindex(columns=['new'],fill_value=0)`, func(x data) any { return x.sales().ReindexColumns([]string{"new"}, opt.FillValue(0)) }),
	)
}
