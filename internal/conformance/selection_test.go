package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func (x data) timed() *frame.Series {
	return x.labelled(values{1, 2, 3, 4}, ts("2023-12-31 23:00", "2024-01-01", "2024-01-31 12:00", "2024-02-01"))
}

func TestSelection(t *testing.T) {
	check(t, "selection",
		same(`S([1,2,3,4]).loc[1:2]`, func(x data) any { return x.S(1, 2, 3, 4).LocRange(1, 2) }),
		same(`S([1,2,3,4]).iloc[1:2]`, func(x data) any { return x.S(1, 2, 3, 4).ILoc(1, 2) }),
		same(`S([5,6,7])[lambda s:s>5]`, func(x data) any { return x.S(5, 6, 7).Filter(v.Gt(5)) }),
		same(`sales.iloc[-3:]`, func(x data) any { return x.sales().ILoc(-3, frame.End) }),
		same(`sales.iloc[5:2]`, func(x data) any { return x.sales().ILoc(5, 2) }),
		same(`sales.iloc[1::3]`, func(x data) any { return x.sales().ILoc(1, frame.End, opt.Step(3)) }),
		same(`sales.iloc[::-2]`, func(x data) any { return x.sales().ILoc(0, frame.End, opt.Step(-2)) }),
		same(`sales.take([3,-1,3,0])`, func(x data) any { return x.sales().Take(3, -1, 3, 0) }),
		same(`sales[sales.paid].iloc[[-1,0]]`, func(x data) any { return x.sales().Filter(expr.Col("paid")).Take(-1, 0) }),
		same(`sales.take([])`, func(x data) any { return x.sales().Take() }),
		fails(`sales.take([7])`, "no row at position 7", func(x data) any { return x.sales().Take(7) }),
		same(`sales.qty.iloc[3]`, func(x data) any { return got(series.Item[int](x.ctx, x.sales().Col("qty").ILoc(3, 4))) }),
		fails(`sales.qty.item()`, "several values", func(x data) any { return got(series.Item[int](x.ctx, x.sales().Col("qty"))) }),
		same(`sales.loc[[4,1]]`, func(x data) any { return x.sales().Loc(4, 1) }),
		same(`sales.set_index('shop').loc['north']`, func(x data) any { return x.sales().SetIndex("shop").Loc("north") }),
		same(`sales.set_index('item').loc[['épi','pear','épi']]`, func(x data) any { return x.sales().SetIndex("item").Loc([]string{"épi", "pear", "épi"}) }),
		fails(`sales.set_index('shop').loc['west']`, "no row has the label \"west\"", func(x data) any { return x.sales().SetIndex("shop").Loc("west") }),
		fails(`sales.set_index('shop').loc[['east','west']]`, "no row has the label \"west\"", func(x data) any {
			return x.sales().SetIndex("shop").Loc("east", "west")
		}),
		same(`sales.loc[S([2,0])]`, func(x data) any { return x.sales().Loc(x.S(2, 0)) }),
		same(`sales.groupby(['shop','item']).qty.sum().loc[['south']]`, func(x data) any {
			return x.sales().GroupBy("shop", "item").Col("qty").Sum().Loc("south")
		}),
		same(`sales.groupby(['shop','item']).qty.sum().loc['south']`, func(x data) any {
			return x.sales().GroupBy("shop", "item").Col("qty").Sum().XS("south")
		}),
		same(`sales.groupby(['shop','item']).qty.sum().xs('fig',level='item')`, func(x data) any {
			return x.sales().GroupBy("shop", "item").Col("qty").Sum().XS("fig", opt.Level{"item"})
		}),
		same(`sales.groupby(['shop','item']).qty.sum().loc[('north','fig')]`, func(x data) any {
			return got(series.Item[int](x.ctx, x.sales().GroupBy("shop", "item").Col("qty").Sum().XS([]any{"north", "fig"})))
		}),
		same(`S([1,2,3,4],index=list('aceg')).loc['b':'e']`, func(x data) any { return x.lettered("aceg", 1, 2, 3, 4).LocRange("b", "e") }),
		same(`S([1,2,3,4],index=list('geca')).loc['f':'c']`, func(x data) any { return x.lettered("geca", 1, 2, 3, 4).LocRange("f", "c") }),
		same(`S([1,2,3,4],index=list('cagb')).loc['a':'b']`, func(x data) any { return x.lettered("cagb", 1, 2, 3, 4).LocRange("a", "b") }),
		same(`S([1,2,3,4],index=list('cagb')).loc['g':]`, func(x data) any { return x.lettered("cagb", 1, 2, 3, 4).LocRange("g", nil) }),
		fails(`S([1,2,3,4],index=list('cagb')).loc['a':'d']`, "not sorted", func(x data) any { return x.lettered("cagb", 1, 2, 3, 4).LocRange("a", "d") }),
		same(`S([1,2,3,4],index=list('aabb')).loc[:'a']`, func(x data) any { return x.lettered("aabb", 1, 2, 3, 4).LocRange(nil, "a") }),
		same(`sales[sales.paid].loc[1:3]`, func(x data) any { return x.sales().Filter(expr.Col("paid")).LocRange(1, 3) }),
		same(`S([1,2,3,4],index=ts('2023-12-31 23:00','2024-01-01','2024-01-31 12:00','2024-02-01')).loc['2024-01']`, func(x data) any {
			return x.timed().Loc("2024-01")
		}),
		same(`S([1,2,3,4],index=ts('2023-12-31 23:00','2024-01-01','2024-01-31 12:00','2024-02-01')).loc['2024':'2024-01-31']`, func(x data) any {
			return x.timed().LocRange("2024", "2024-01-31")
		}),
		same(`S([1,2,3,4],index=ts('2023-12-31 23:00','2024-01-01','2024-01-31 12:00','2024-02-01')).truncate(after='2024-01-31')`, func(x data) any {
			return x.timed().Truncate(nil, "2024-01-31")
		}),
		same(`sales.truncate(before=2,after=4)`, func(x data) any { return x.sales().Truncate(2, 4) }),
		same(`sales.drop(index=[5,0])`, func(x data) any { return x.sales().DropLabels([]int{5, 0}) }),
		same(`sales.set_index('shop').drop('north')`, func(x data) any { return x.sales().SetIndex("shop").DropLabels("north") }),
		fails(`sales.drop(index=[9])`, "no row has the label 9", func(x data) any { return x.sales().DropLabels(9) }),
		same(`sales.drop(index=[9,1],errors='ignore')`, func(x data) any { return x.sales().DropLabels([]int{9, 1}, opt.Ignore) }),
		same(`sales.drop(sales[sales.qty<3].index)`, func(x data) any {
			df := x.sales()
			return df.DropLabels(df.Filter(expr.Col("qty").Lt(3)).Index())
		}),
		same(`sales.set_index(['shop','item']).drop('pear',level='item')`, func(x data) any {
			return x.sales().SetIndex("shop", "item").DropLabels("pear", opt.Level{"item"})
		}),

		same(`sales.drop(columns=['note','qty'])`, func(x data) any { return x.sales().Drop("note", "qty") }),
		fails(`sales.drop(columns=['typo'])`, "no such column", func(x data) any { return x.sales().Drop("typo") }),
		same(`sales.drop(columns=['typo','at'],errors='ignore')`, func(x data) any { return x.sales().DropItems("typo", "at") }),
		same(`sales.filter(items=['qty','typo','shop'])`, func(x data) any { return x.sales().SelectItems("qty", "typo", "shop") }),
		same(`sales.filter(like='p')`, func(x data) any { return x.sales().SelectLike("p") }),
		same(`sales.filter(regex='^p|y$')`, func(x data) any { return x.sales().SelectRegex("^p|y$") }),
		same(`sales.select_dtypes(include=['number','bool'])`, func(x data) any { return x.sales().SelectDtypes(dtype.Type.IsNumeric, dtype.Bool.Is) }),
		same(`sales.select_dtypes(exclude='str')`, func(x data) any { return x.sales().DropDtypes(dtype.String.Is) }),
		same(`sales.rename(columns={'qty':'price','price':'qty'})`, func(x data) any {
			return x.sales().Rename(map[string]string{"qty": "price", "price": "qty"})
		}),
		refuses(`D({'a':[1]}).rename(columns={'typo':'b'})`, "no such column", func(x data) any {
			return x.D("a", values{1}).Rename(map[string]string{"typo": "b"})
		}),
		same(`D({'a':[1]}).rename(columns={'typo':'b','a':'é'})`, func(x data) any {
			return x.D("a", values{1}).Rename(map[string]string{"typo": "b", "a": "é"}, opt.Ignore)
		}),
		same(`sales.rename(columns=str.upper).add_prefix('<').add_suffix('>')`, func(x data) any {
			return x.sales().RenameFunc(strings.ToUpper).AddPrefix("<").AddSuffix(">")
		}),
		same(`d=sales[['qty','price']];d.columns=['a','b'];d`, func(x data) any { return x.amounts().SetColumns("a", "b") }),
		same(`sales.insert(1,'twice',sales.qty*2);sales`, func(x data) any { return x.sales().Insert(1, "twice", expr.Col("qty").Mul(2)) }),
		fails(`sales.insert(1,'qty',0);sales`, "two columns", func(x data) any { return x.sales().Insert(1, "qty", 0) }),
		same(`sales.loc[sales.qty<3,'price']=0;sales`, func(x data) any { return x.sales().AssignWhere(expr.Col("qty").Lt(3), "price", 0) }),
		same(`sales.loc[sales.paid,'new']=sales.item;sales`, func(x data) any { return x.sales().AssignWhere(expr.Col("paid"), "new", expr.Col("item")) }),
		same(`sales.astype({'qty':float,'paid':int})`, func(x data) any {
			return x.sales().AsType(map[string]dtype.Type{"qty": dtype.Float64, "paid": dtype.Int64})
		}),
		fails(`sales.astype({'typo':float})`, "no such column", func(x data) any { return x.sales().AsType(map[string]dtype.Type{"typo": dtype.Float64}) }),
		same(`sales.pipe(lambda d:d.head(2))`, func(x data) any {
			return x.sales().Pipe(func(df *frame.DataFrame) *frame.DataFrame { return df.Head(2) })
		}),
		same(`sales[sales.qty>99].empty`, func(x data) any { return got(x.sales().Filter(expr.Col("qty").Gt(99)).Empty(x.ctx)) }),
		same(`sales.empty`, func(x data) any { return got(x.sales().Empty(x.ctx)) }),
		same(`sales[sales.paid].shape`, func(x data) any {
			rows, columns, err := x.sales().Filter(expr.Col("paid")).Shape(x.ctx)
			return got([]int{rows, columns}, err)
		}),

		same(`sales.set_index('shop',append=True)`, func(x data) any { return x.sales().AppendIndex("shop") }),
		same(`sales.set_index('shop',drop=False)`, func(x data) any { return x.sales().SetIndexBy(expr.Col("shop")) }),
		fails(`sales.head(3).set_index('shop',verify_integrity=True)`, "two rows have the label \"north\"", func(x data) any {
			return x.sales().Head(3).SetIndex("shop").VerifyIntegrity()
		}),
		same(`sales.set_index(['shop','item']).reset_index(level='item')`, func(x data) any {
			return x.sales().SetIndex("shop", "item").ResetIndex(opt.Level{"item"})
		}),
		same(`sales.groupby('shop').size().reset_index(name='n')`, func(x data) any { return x.sales().GroupBy("shop").Size().ResetIndex(opt.Name("n")) }),
		same(`sales.tail(2).reset_index(names=['row'])`, func(x data) any { return x.sales().Tail(2).ResetIndex(opt.Names{"row"}) }),
		same(`sales.rename_axis('row').tail(2).reset_index()`, func(x data) any { return x.sales().RenameAxis("row").Tail(2).ResetIndex() }),
		same(`sales.set_index(['shop','item']).droplevel('shop')`, func(x data) any { return x.sales().SetIndex("shop", "item").DropLevel("shop") }),
		same(`sales.set_index(['shop','item']).swaplevel()`, func(x data) any { return x.sales().SetIndex("shop", "item").ReorderLevels("item", "shop") }),
		same(`sales.set_index('item').index.to_series()`, func(x data) any { return x.sales().SetIndex("item").Index() }),
		same(`sales.set_index(['shop','item']).sort_index()`, func(x data) any { return x.sales().SetIndex("shop", "item").SortIndex() }),
		same(`sales.dropna(subset=['shop','item']).set_index(['shop','item']).sort_index(level='item')`, func(x data) any {
			return x.sales().DropNA(opt.Subset{"shop", "item"}).SetIndex("shop", "item").SortIndex(opt.Level{"item"})
		}),
		same(`sales.sort_index(ascending=False)`, func(x data) any { return x.sales().SortIndex(opt.Ascending(false)) }),
		same(`sales.sort_index(axis=1)`, func(x data) any { return x.sales().SortIndex(opt.AlongColumns) }),
		same(`S([1,nan,3]).sort_values(ascending=False)`, func(x data) any { return x.S(1.0, nil, 3).SortValues(opt.Ascending(false)) }),
		same(`S([1,nan,0]).sort_values(na_position='first',ignore_index=True)`, func(x data) any {
			return x.S(1.0, nil, 0).SortValues(opt.NAFirst(true), opt.IgnoreIndex(true))
		}),
		differs(`S([1,0]*20).sort_values().index.equals(S([1,0]*20).sort_values(kind='stable').index)`, `S([1,0]*20).sort_values(kind='stable')`, func(x data) any {
			return x.S(slices.Repeat(values{1, 0}, 20)...).SortValues()
		}),
	)
}
