package conformance

import (
	"math"
	"testing"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestValues(t *testing.T) {
	nan, patterns := math.NaN(), opt.Regex(true)
	multiples := make([]int32, 5000)
	for i := range multiples {
		multiples[i] = int32(i * 1001)
	}
	letters := v.AsType(dtype.Category("a", "b"))
	check(t, "values",
		same(`S([1,nan]).isin([nan])`, func(x data) any { return x.S(1.0, nil).IsIn(nan) }),
		same(`S(['a',None,'é']).isin(['é','x'])`, onValues(v.IsIn("é", "x"), "a", nil, "é")),
		same(`S(['a',None,'']).isin([None,'a'])`, onValues(v.IsIn(nil, "a"), "a", nil, "")),
		same(`S([0,nan]).isin([0])`, onValues(v.IsIn(0), 0, nil)),
		differs(`S([1,nan]).isin([None])`, `S([1,nan]).isna()`, onValues(v.IsIn(nil), 1.0, nil)),
		same(`S([1,2,3]).isin(['1',2.0,3.5])`, onValues(v.IsIn("1", 2.0, 3.5), 1, 2, 3)),
		same(`S([1,2]).isin([])`, onValues(v.IsIn(), 1, 2)),
		same(`S([-0.0,1.5]).isin([0])`, onValues(v.IsIn(0), math.Copysign(0, -1), 1.5)),
		same(`S([44,1],dtype='int8').isin([300,1])`, onValues(v.AsType(dtype.Int8).IsIn([]int{300, 1}), 44, 1)),
		same(`S([2**53,2**53+1,-2**63]).isin([2**53+1,-2**63,2**63-1])`, onValues(v.IsIn(1<<53+1, math.MinInt64, math.MaxInt64), 1<<53, 1<<53+1, math.MinInt64)),
		same(`S([2002,2003,5003999,5005000]).isin(range(0,5005000,1001))`, onValues(v.IsIn(multiples), 2002, 2003, 5003999, 5005000)),
		same(`S(['a','b']).isin({'b'})`, onValues(v.IsIn(map[string]bool{"b": true}), "a", "b")),
		same(`S([True,False]).isin([1])`, onValues(v.IsIn(1), true, false)),
		same(`S(['a','b',None],dtype='category').isin(['b','z'])`, onValues(letters.IsIn("b", "z"), "a", "b", nil)),
		same(`S(ts('2024-01-01','2024-01-02')).isin(ts('2024-01-02'))`, onValues(v.IsIn(time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)), ts("2024-01-01", "2024-01-02")...)),
		same(`S([1,2,nan,3]).isin(S([3,3,nan,1.5]))`, func(x data) any { return x.S(1, 2, nil, 3).IsIn(x.S(3, 3, nil, 1.5)) }),
		same(`grid[grid.a.isin(S([7,0]))&~grid.c.isin(S([4]))]`, func(x data) any {
			return x.table("grid").Filter(expr.Col("a").IsIn(x.S(7, 0)).And(expr.Col("c").IsIn(x.S(4)).Not()))
		}),
		same(`grid.assign(v=grid.a.isin(grid.b[grid.b>0]))`, func(x data) any {
			df := x.table("grid")
			return df.Assign("v", df.Col("a").IsIn(df.Col("b").Filter(expr.Col("b").Gt(0))))
		}),
		same(`grid[grid.a.isin(grid.c)]`, func(x data) any { return x.table("grid").Filter(expr.Col("a").IsIn(expr.Col("c"))) }),
		same(`grid.assign(v=grid.a.isin(S([7,0]))|(grid.c.map(S([1,2],index=[4,5]))>1))`, func(x data) any {
			df := x.table("grid")
			return df.Assign("v", df.Col("a").IsIn(x.S(7, 0)).Expr().Or(df.Col("c").Map(x.labelled(values{1, 2}, values{4, 5})).Expr().Gt(1)))
		}),
		same(`D({'a':[1,2,3],'b':[3,4,1]},index=['k','k','j']).rename_axis('k').pipe(lambda d: d[d.a.isin(S([1,3]))&d.b.isin(S([1]))])`, func(x data) any {
			df := x.D("k", values{"k", "k", "j"}, "a", values{1, 2, 3}, "b", values{3, 4, 1}).SetIndex("k")
			return df.Filter(df.Col("a").IsIn(x.S(1, 3)).Expr().And(df.Col("b").IsIn(x.S(1))))
		}),
		refuses(`S([1]).isin(S(['1']))`, "convert one with AsType", func(x data) any { return x.S(1).IsIn(x.S("1")) }),
		same(`D({'t':['*','a'],'n':[1,2]}).isin(['*',2])`, func(x data) any { return x.D("t", values{"*", "a"}, "n", values{1, 2}).IsIn("*", 2) }),

		same(`S(['a','b']).map({'a':1})`, func(x data) any { return x.S("a", "b").Map(map[string]int{"a": 1}) }),
		same(`S([1,2,nan,0]).map({1:'é',0:''})`, onValues(v.Map(map[int]string{1: "é", 0: ""}), 1., 2., nil, 0.)),
		same(`S(['a',None,'b']).map({'a':1.5,None:2,'b':None})`, onValues(v.Map(map[any]any{"a": 1.5, nil: 2, "b": nil}), "a", nil, "b")),
		same(`S([True,False]).map({True:'yes',False:'no'})`, onValues(v.Map(map[bool]string{true: "yes", false: "no"}), true, false)),
		same(`S([1]).map({})`, onValues(v.Map(map[int]float64{}), 1)),
		same(`S(['b','c','b','a']).map(S([1.5,2.5],index=['a','b']))`, func(x data) any {
			return x.S("b", "c", "b", "a").Map(x.labelled(values{1.5, 2.5}, values{"a", "b"}))
		}),
		same(`S([1,5,0]).map(S(['x','y']))`, func(x data) any { return x.S(1, 5, 0).Map(x.S("x", "y")) }),
		fails(`S(['a']).map(S([1,2],index=['a','a']))`, "a label twice", func(x data) any { return x.S("a").Map(x.labelled(values{1, 2}, values{"a", "a"})) }),
		fails(`S([1]).map(3)`, "Map takes a Go map", onValues(v.Map(3), 1)),

		same(`S(['a','b']).replace({'a':'z'})`, func(x data) any { return x.S("a", "b").ReplaceMap(map[string]string{"a": "z"}) }),
		same(`S([1,2,3]).replace({1:2,2:1})`, onValues(v.ReplaceMap(map[int]int{1: 2, 2: 1}), 1, 2, 3)),
		same(`S([1,5]).replace(1,1.5)`, onValues(v.Replace(1, 1.5), 1, 5)),
		same(`S([1,5]).replace(1,2.0)`, onValues(v.Replace(1, 2.0), 1, 5)),
		same(`S([1,5],dtype='int8').replace(1,300)`, onValues(v.AsType(dtype.Int8).Replace(1, 300), 1, 5)),
		same(`S([1,np.inf,-np.inf]).replace([np.inf,-np.inf],nan)`, onValues(v.Replace([]float64{math.Inf(1), math.Inf(-1)}, nan), 1, math.Inf(1), math.Inf(-1))),
		same(`S([1,nan,2]).replace([nan,2],[0,nan])`, onValues(v.Replace([]any{nil, 2}, []any{0, nil}), 1., nil, 2.)),
		same(`S(['?','a']).replace('?',nan)`, onValues(v.Replace("?", nan), "?", "a")),
		same(`S(['y','n',None]).replace({'y':1,'n':0})`, onValues(v.ReplaceMap(map[string]int{"y": 1, "n": 0}), "y", "n", nil)),
		same(`S([1,0]).replace({1:'y',0:'n'})`, onValues(v.ReplaceMap(map[int]string{1: "y", 0: "n"}), 1, 0)),
		same(`S([True,False]).replace({True:1,False:0})`, onValues(v.ReplaceMap(map[bool]int{true: 1, false: 0}), true, false)),
		refuses(`S(['y','x']).replace('y',1)`, "does not spell", onValues(v.Replace("y", 1), "y", "x")),
		differs(`S(['a',None]).replace(nan,0)`, `S(['a','0'])`, onValues(v.Replace(nil, 0), "a", nil)),
		same(`S([1,0]).replace(True,5)`, onValues(v.Replace(true, 5), 1, 0)),
		same(`S(['a','b'],dtype='category').replace('a',nan)`, onValues(letters.Replace("a", nil), "a", "b")),
		same(`S(['a','b'],dtype='category').replace('a','b')`, onValues(letters.Replace("a", "b"), "a", "b")),
		differs(`S(['a','b'],dtype='category').replace('a','z')`, `S(['z','b'])`, onValues(letters.Replace("a", "z"), "a", "b")),
		fails(`S([1]).replace([1,2],[3])`, "2 old values and 1 new", onValues(v.Replace([]int{1, 2}, []int{3}), 1)),
		same(`S(['$1,200','é']).replace(r'[$,]|^\w$','',regex=True)`, onValues(v.Replace(`[$,]|^\w$`, "", patterns), "$1,200", "é")),
		same(`S(['ab','c','ac']).replace({'a':'c','c':'d'},regex=True)`, onValues(v.ReplaceMap(map[string]string{"a": "c", "c": "d"}, patterns), "ab", "c", "ac")),
		same(`D({'t':[' ','a'],'n':[1,2]}).replace(r'^\s*$',nan,regex=True)`, func(x data) any {
			return x.D("t", values{" ", "a"}, "n", values{1, 2}).Replace(`^\s*$`, nil, patterns)
		}),
		same(`D({'t':['1','a'],'n':[1,2]}).replace({1:9,'a':'b'})`, func(x data) any {
			return x.D("t", values{"1", "a"}, "n", values{1, 2}).ReplaceMap(map[any]any{1: 9, "a": "b"})
		}),
		refuses(`D({'t':['y'],'zip':['00501']}).replace('y',1)`, `all of column "t"`, func(x data) any {
			return x.D("t", values{"y"}, "zip", values{"00501"}).Replace("y", 1)
		}),
		same(`grid.isin({'a':[7],'c':[4]})`, func(x data) any { return x.table("grid").IsIn(map[string][]int{"a": {7}, "c": {4}}) }),
		refuses(`grid.isin(S([7]))`, "by label", func(x data) any { return x.table("grid").IsIn(x.S(7)) }),
		same(`S(['a']).replace({nan:'x','a':'b'},regex=True)`, onValues(v.ReplaceMap(map[any]string{nan: "x", "a": "b"}, patterns), "a")),
		same(`grid.replace({'a':{7:8}})`, func(x data) any { return x.table("grid").ReplaceMap(map[string]map[int]int{"a": {7: 8}}) }),

		same(`grid.where(grid>0)`, func(x data) any { return x.table("grid").Where(func(e expr.Expr) expr.Expr { return e.Gt(0) }, nil) }),
		same(`grid.mask(grid<1,-1)`, func(x data) any { return x.table("grid").Mask(func(e expr.Expr) expr.Expr { return e.Lt(1) }, -1) }),
		same(`grid.a.where(grid.c>1,grid.b)`, func(x data) any {
			df := x.table("grid")
			return df.Col("a").Where(df.Col("c").Expr().Gt(1), df.Col("b"))
		}),
		same(`s=S(['a','b']); s.mask(s=='a','z')`, func(x data) any { return x.S("a", "b").Mask(v.Eq("a"), "z") }),
		same(`grid.clip(0,4)`, func(x data) any { return x.table("grid").Clip(0, 4) }),
		same(`S([1,5]).clip(lower=1.5)`, onValues(v.Clip(1.5, nil), 1, 5)),
		same(`S([1,5]).clip(nan,2.0)`, onValues(v.Clip(nan, 2.0), 1, 5)),
		same(`S([1,5,nan]).clip(4,2)`, onValues(v.Clip(4, 2), 1., 5., nil)),
		same(`grid.a.clip(grid.b,grid.c)`, func(x data) any {
			df := x.table("grid")
			return df.Col("a").Clip(df.Col("b"), df.Col("c"))
		}),
		same(`S([1,2,3,nan]).between(1,3)`, func(x data) any { return x.S(1, 2, 3, nil).Between(1, 3) }),
		same(`S([1,2,3]).between(1,3,inclusive='left')`, onValues(v.Between(1, 3, opt.ClosedLeft), 1, 2, 3)),
		same(`S([1,2,3]).between(1,3,inclusive='right')`, onValues(v.Between(1, 3, opt.ClosedRight), 1, 2, 3)),
		same(`S([1,2,3]).between(1,3,inclusive='neither')`, onValues(v.Between(1, 3, opt.ClosedNeither), 1, 2, 3)),
		same(`S(ts('2024-01-01','2024-03-01')).between('2024-01-01','2024-02-01')`, onValues(v.Between("2024-01-01", "2024-02-01"), ts("2024-01-01", "2024-03-01")...)),
		same(`grid.head(0).replace(1,2).isin([2])`, func(x data) any { return x.table("grid").Head(0).Replace(1, 2).IsIn(2) }),
	)
}
