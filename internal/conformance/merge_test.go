package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestMerge(t *testing.T) {
	check(t, "merge",
		same(`D({'k':[None,'a'],'x':[1,2]}).merge(D({'k':[None],'y':[3]}))`, func(x data) any {
			return x.D("k", values{nil, "a"}, "x", values{1, 2}).Merge(x.D("k", values{nil}, "y", values{3}))
		}),
		same(`D({'k':['b','a'],'x':[1,2]}).merge(D({'k':['c','b'],'x':[3,4]}),on='k',how='outer')`, func(x data) any {
			return x.D("k", values{"b", "a"}, "x", values{1, 2}).Merge(x.D("k", values{"c", "b"}, "x", values{3, 4}), opt.On{"k"}, opt.Outer)
		}),
		fails(`D({'k':[1]}).merge(D({'k':['1']}))`, "(int64) cannot match", func(x data) any { return x.D("k", values{1}).Merge(x.D("k", values{"1"})) }),
		differs(`D({'k':[1,2]}).merge(D({'k':[1],'id':[9007199254740993]}),how='left').id-2**53`, `S([1,nan])`, func(x data) any {
			return x.D("k", values{1, 2}).Merge(x.D("k", values{1}, "id", values{9007199254740993}), opt.Left).Assign("id", expr.Col("id").Sub(1<<53)).Col("id")
		}),
		same(`sales.merge(branches,on='shop',how='inner')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Inner) }),
		same(`sales.merge(branches,on='shop',how='left')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Left) }),
		same(`sales.merge(branches,on='shop',how='right')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Right) }),
		same(`sales.merge(branches,on='shop',how='outer')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Outer) }),
		same(`sales.merge(branches,on='shop',how='left_anti')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.LeftAnti) }),
		same(`sales.merge(branches,on='shop',how='right_anti')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.RightAnti) }),
		same(`sales.merge(branches,how='inner')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.Inner) }),
		same(`sales.merge(branches,on='shop',how='inner',sort=True,indicator=True)`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Inner, opt.Sort(true), opt.Indicator(true))
		}),
		same(`sales.merge(branches,left_on='qty',right_on='staff',how='inner')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightOn{"staff"}, opt.Inner)
		}),
		same(`sales.merge(branches.set_index('shop'),left_on='shop',right_index=True,how='inner')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").SetIndex("shop"), opt.LeftOn{"shop"}, opt.RightIndex(true), opt.Inner)
		}),
		same(`sales.set_index('qty').merge(branches,left_index=True,right_on='staff',how='inner')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Merge(x.table("branches"), opt.LeftIndex(true), opt.RightOn{"staff"}, opt.Inner)
		}),
		same(`sales.set_index('qty').join(branches.set_index('staff'),how='inner',rsuffix='2')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Join(x.table("branches").SetIndex("staff"), opt.Inner, opt.RSuffix("2"))
		}),
		same(`sales.set_index('shop').merge(branches.set_index('shop'),on='shop',how='inner')`, func(x data) any {
			return x.table("sales").SetIndex("shop").Merge(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.Inner)
		}),
		same(`sales.set_index(['shop','item']).join(branches.set_index(['shop','staff']),how='inner',lsuffix='1')`, func(x data) any {
			return x.table("sales").SetIndex("shop", "item").Join(x.table("branches").SetIndex("shop", "staff"), opt.Inner, opt.LSuffix("1"))
		}),
		same(`D({'k':[3,1,2]}).merge(D({'k':[2.5,1.0,3.0],'y':[1,2,3]}),how='inner')`, func(x data) any {
			return x.D("k", values{3, 1, 2}).Merge(x.D("k", values{2.5, 1.0, 3.0}, "y", values{1, 2, 3}), opt.Inner)
		}),
		same(`sales.merge(branches,how='left')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.Left) }),
		same(`sales.merge(branches,on='shop',how='left',sort=True,indicator=True)`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Left, opt.Sort(true), opt.Indicator(true))
		}),
		same(`sales.merge(branches,left_on='qty',right_on='staff',how='left')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightOn{"staff"}, opt.Left)
		}),
		same(`sales.merge(branches.set_index('shop'),left_on='shop',right_index=True,how='left')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").SetIndex("shop"), opt.LeftOn{"shop"}, opt.RightIndex(true), opt.Left)
		}),
		same(`sales.set_index('qty').merge(branches,left_index=True,right_on='staff',how='left')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Merge(x.table("branches"), opt.LeftIndex(true), opt.RightOn{"staff"}, opt.Left)
		}),
		same(`sales.set_index('qty').join(branches.set_index('staff'),how='left',rsuffix='2')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Join(x.table("branches").SetIndex("staff"), opt.Left, opt.RSuffix("2"))
		}),
		same(`sales.set_index('shop').merge(branches.set_index('shop'),on='shop',how='left')`, func(x data) any {
			return x.table("sales").SetIndex("shop").Merge(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.Left)
		}),
		same(`sales.set_index(['shop','item']).join(branches.set_index(['shop','staff']),how='left',lsuffix='1')`, func(x data) any {
			return x.table("sales").SetIndex("shop", "item").Join(x.table("branches").SetIndex("shop", "staff"), opt.Left, opt.LSuffix("1"))
		}),
		same(`D({'k':[3,1,2]}).merge(D({'k':[2.5,1.0,3.0],'y':[1,2,3]}),how='left')`, func(x data) any {
			return x.D("k", values{3, 1, 2}).Merge(x.D("k", values{2.5, 1.0, 3.0}, "y", values{1, 2, 3}), opt.Left)
		}),
		same(`sales.merge(branches,how='right')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.Right) }),
		same(`sales.merge(branches,on='shop',how='right',sort=True,indicator=True)`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Right, opt.Sort(true), opt.Indicator(true))
		}),
		same(`sales.merge(branches,left_on='qty',right_on='staff',how='right')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightOn{"staff"}, opt.Right)
		}),
		same(`sales.merge(branches.set_index('shop'),left_on='shop',right_index=True,how='right')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").SetIndex("shop"), opt.LeftOn{"shop"}, opt.RightIndex(true), opt.Right)
		}),
		same(`sales.set_index('qty').merge(branches,left_index=True,right_on='staff',how='right')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Merge(x.table("branches"), opt.LeftIndex(true), opt.RightOn{"staff"}, opt.Right)
		}),
		same(`sales.set_index('qty').join(branches.set_index('staff'),how='right',rsuffix='2')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Join(x.table("branches").SetIndex("staff"), opt.Right, opt.RSuffix("2"))
		}),
		same(`sales.set_index('shop').merge(branches.set_index('shop'),on='shop',how='right')`, func(x data) any {
			return x.table("sales").SetIndex("shop").Merge(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.Right)
		}),
		same(`sales.set_index(['shop','item']).join(branches.set_index(['shop','staff']),how='right',lsuffix='1')`, func(x data) any {
			return x.table("sales").SetIndex("shop", "item").Join(x.table("branches").SetIndex("shop", "staff"), opt.Right, opt.LSuffix("1"))
		}),
		same(`D({'k':[3,1,2]}).merge(D({'k':[2.5,1.0,3.0],'y':[1,2,3]}),how='right')`, func(x data) any {
			return x.D("k", values{3, 1, 2}).Merge(x.D("k", values{2.5, 1.0, 3.0}, "y", values{1, 2, 3}), opt.Right)
		}),
		same(`sales.merge(branches,how='outer')`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.Outer) }),
		same(`sales.merge(branches,on='shop',how='outer',sort=True,indicator=True)`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Outer, opt.Sort(true), opt.Indicator(true))
		}),
		same(`sales.merge(branches,left_on='qty',right_on='staff',how='outer')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightOn{"staff"}, opt.Outer)
		}),
		same(`sales.merge(branches.set_index('shop'),left_on='shop',right_index=True,how='outer')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").SetIndex("shop"), opt.LeftOn{"shop"}, opt.RightIndex(true), opt.Outer)
		}),
		same(`sales.set_index('qty').merge(branches,left_index=True,right_on='staff',how='outer')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Merge(x.table("branches"), opt.LeftIndex(true), opt.RightOn{"staff"}, opt.Outer)
		}),
		same(`sales.set_index('qty').join(branches.set_index('staff'),how='outer',rsuffix='2')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Join(x.table("branches").SetIndex("staff"), opt.Outer, opt.RSuffix("2"))
		}),
		same(`sales.set_index('shop').merge(branches.set_index('shop'),on='shop',how='outer')`, func(x data) any {
			return x.table("sales").SetIndex("shop").Merge(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.Outer)
		}),
		same(`sales.set_index(['shop','item']).join(branches.set_index(['shop','staff']),how='outer',lsuffix='1')`, func(x data) any {
			return x.table("sales").SetIndex("shop", "item").Join(x.table("branches").SetIndex("shop", "staff"), opt.Outer, opt.LSuffix("1"))
		}),
		same(`D({'k':[3,1,2]}).merge(D({'k':[2.5,1.0,3.0],'y':[1,2,3]}),how='outer')`, func(x data) any {
			return x.D("k", values{3, 1, 2}).Merge(x.D("k", values{2.5, 1.0, 3.0}, "y", values{1, 2, 3}), opt.Outer)
		}),
		same(`sales.head(0).merge(branches,on='shop',how='outer')`, func(x data) any {
			return x.table("sales").Head(0).Merge(x.table("branches"), opt.On{"shop"}, opt.Outer)
		}),
		same(`sales.merge(branches.head(0),on='shop',how='left')`, func(x data) any { return x.table("sales").Merge(x.table("branches").Head(0), opt.On{"shop"}, opt.Left) }),
		same(`sales.merge(branches.head(0),on='shop')`, func(x data) any { return x.table("sales").Merge(x.table("branches").Head(0), opt.On{"shop"}) }),
		same(`sales.head(3).merge(branches,how='cross')`, func(x data) any { return x.table("sales").Head(3).Merge(x.table("branches"), opt.Cross) }),
		same(`sales.head(2).join(branches,how='cross',rsuffix='2')`, func(x data) any {
			return x.table("sales").Head(2).Join(x.table("branches"), opt.Cross, opt.RSuffix("2"))
		}),
		same(`sales[sales.shop.isin(branches.shop)]`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Semi) }),
		same(`sales[~sales.shop.isin(branches.shop)]`, func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Anti) }),
		same(`sales.merge(sales,on=['shop','paid'],suffixes=('','_old'))`, func(x data) any {
			return x.table("sales").Merge(x.table("sales"), opt.On{"shop", "paid"}, opt.Suffixes{"", "_old"})
		}),
		// pandas sorts a missing time first, and other missing keys last.
		differs(`sales.merge(sales.tail(5),on='at',how='outer',indicator='from')`,
			`sales.merge(sales.tail(5),on='at',how='outer',indicator='from').sort_values('at',ignore_index=True)`, func(x data) any {
				return x.table("sales").Merge(x.table("sales").Tail(5), opt.On{"at"}, opt.Outer, opt.Name("from"))
			}),
		same(`sales.merge(sales[['price','qty']],on='price',how='left')`, func(x data) any {
			return x.table("sales").Merge(x.table("sales").Select("price", "qty"), opt.On{"price"}, opt.Left)
		}),
		same(`sales.set_index('shop').merge(branches,on='shop',how='outer')`, func(x data) any {
			return x.table("sales").SetIndex("shop").Merge(x.table("branches"), opt.On{"shop"}, opt.Outer)
		}),
		same(`sales.merge(branches.set_index('shop'),on='shop',how='right')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.Right)
		}),
		same(`sales.set_index('qty').merge(branches,left_on='qty',right_on='staff')`, func(x data) any {
			return x.table("sales").SetIndex("qty").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightOn{"staff"})
		}),
		same(`sales.merge(branches,left_on='qty',right_index=True,how='outer')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"qty"}, opt.RightIndex(true), opt.Outer)
		}),
		same(`sales.merge(sales.groupby('shop').qty.sum().reset_index(),on='shop')`, func(x data) any {
			return x.table("sales").Merge(x.table("sales").GroupBy("shop").Col("qty").Sum().ResetIndex(), opt.On{"shop"})
		}),
		same(`m=sales.merge(branches,on='shop',how='left');m[(m.qty>0)&(m.staff>2)]`, func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Left).Filter(expr.Col("qty").Gt(0).And(expr.Col("staff").Gt(2)))
		}),
		same(`sales.assign(one=1).merge(branches.assign(two=2),on='shop',how='outer')`, func(x data) any {
			return x.table("sales").Assign("one", 1).Merge(x.table("branches").Assign("two", 2), opt.On{"shop"}, opt.Outer)
		}),
		same(`sales.join(branches,lsuffix='_l',rsuffix='_r')`, func(x data) any {
			return x.table("sales").Join(x.table("branches"), opt.LSuffix("_l"), opt.RSuffix("_r"))
		}),
		same(`sales.join(branches.set_index('shop'),on='shop',rsuffix='2',sort=True)`, func(x data) any {
			return x.table("sales").Join(x.table("branches").SetIndex("shop"), opt.On{"shop"}, opt.RSuffix("2"), opt.Sort(true))
		}),
		// pandas matches a missing label of several levels with the last value of its level.
		differs(`sales.join(branches.set_index(['shop','note']),on=['shop','note'],how='inner')`,
			`sales.reset_index().merge(branches).set_index('index').rename_axis(None)`, func(x data) any {
				return x.table("sales").Join(x.table("branches").SetIndex("shop", "note"), opt.On{"shop", "note"}, opt.Inner)
			}),
		same(`sales.dropna(subset='shop').set_index(['item','shop']).join(sales.groupby('shop')[['qty']].sum(),rsuffix='_all')`, func(x data) any {
			return x.table("sales").Filter(expr.Col("shop").NotNA()).SetIndex("item", "shop").Join(x.table("sales").GroupBy("shop").Select("qty").Sum(), opt.RSuffix("_all"))
		}),
		same(`sales.merge(branches.head(3),on='shop',validate='m:1')`, func(x data) any {
			return x.table("sales").Merge(x.table("branches").Head(3), opt.On{"shop"}, opt.ManyToOne)
		}),
		same(`branches.head(3).merge(sales,on='shop',how='right',validate='1:m')`, func(x data) any {
			return x.table("branches").Head(3).Merge(x.table("sales"), opt.On{"shop"}, opt.Right, opt.OneToMany)
		}),
		fails(`sales.merge(branches,on='shop',validate='m:1').query('staff==4')`, "twice in the right frame", func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.ManyToOne).ResetIndex().Select("staff").Filter(expr.Col("staff").Eq(4))
		}),
		fails(`sales.merge(branches.head(3),on='shop',how='right',validate='1:1')`, "twice in the left frame", func(x data) any {
			return x.table("sales").Merge(x.table("branches").Head(3), opt.On{"shop"}, opt.Right, opt.OneToOne)
		}),
		fails(`D({'k':[nan,nan]}).merge(D({'k':[1.0]}),validate='1:m')`, "not one to many", func(x data) any {
			return x.D("k", values{math.NaN(), math.NaN()}).Merge(x.D("k", values{1.0}), opt.OneToMany)
		}),
		fails(`sales.join(branches)`, "give suffixes", func(x data) any { return x.table("sales").Join(x.table("branches")) }),
		fails(`sales.assign(note_x=1).merge(branches,on='shop')`, "give other suffixes", func(x data) any {
			return x.table("sales").Assign("note_x", 1).Merge(x.table("branches"), opt.On{"shop"})
		}),
		fails(`sales[['qty']].merge(branches)`, "no column in common", func(x data) any { return x.table("sales").Select("qty").Merge(x.table("branches")) }),
		fails(`sales.merge(branches,on='item')`, "the right frame: no such column", func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"item"}) }),
		fails(`sales.merge(branches,left_on='shop')`, "opt.RightOn", func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"shop"}) }),
		fails(`sales.merge(branches,left_on=['shop','qty'],right_on='shop')`, "has 2 keys", func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"shop", "qty"}, opt.RightOn{"shop"})
		}),
		fails(`sales.merge(branches,on='shop',how='cross')`, "takes no keys", func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.On{"shop"}, opt.Cross) }),
		fails(`sales.merge(branches,left_on='at',right_on='shop')`, "cannot match", func(x data) any {
			return x.table("sales").Merge(x.table("branches"), opt.LeftOn{"at"}, opt.RightOn{"shop"})
		}),
		fails(`sales.merge(branches,indicator='qty')`, "indicator cannot be called", func(x data) any { return x.table("sales").Merge(x.table("branches"), opt.Name("qty")) }),
	)
}
