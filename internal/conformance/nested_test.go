package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

var (
	someIntLists  = values{values{3, 1, 3}, values{}, nil, values{nil, 2}, values{5}}
	someWordLists = values{values{"b", "é", "a"}, values{}, nil, values{"x", nil}, values{""}}
)

func intLists(x data) *frame.Series  { return x.S(someIntLists...) }
func wordLists(x data) *frame.Series { return x.S(someWordLists...) }

func keyedLists(x data) *frame.DataFrame {
	return x.D("k", values{"p", "q", "r", "s", "t"}, "v", someIntLists)
}

func twoFields(x data) *frame.Series {
	return x.S(map[string]any{"a": 1, "b": "x"}, nil, map[string]any{"a": nil, "b": "it's"})
}

func TestNested(t *testing.T) {
	check(t, "nested",
		same(`S([[3,1,3],[],None,[None,2],[5]]).explode()`, func(x data) any { return intLists(x).Explode() }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).explode(ignore_index=True)`, func(x data) any { return wordLists(x).Explode(opt.IgnoreIndex(true)) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).iloc[:0].explode()`, func(x data) any { return intLists(x).Head(0).Explode() }),
		same(`S([[],[]]).explode()`, func(x data) any { return x.S([]int{}, []int{}).Explode() }),
		same(`S([1,2]).explode()`, func(x data) any { return x.S(1, 2).Explode() }),
		same(`S([[1,2],[3]],index=['a','a']).explode()`, func(x data) any { return x.labelled(values{[]int{1, 2}, []int{3}}, values{"a", "a"}).Explode() }),
		same(`S([[[1],[2,3]],[[]]]).explode().explode()`, func(x data) any { return x.S([][]int{{1}, {2, 3}}, [][]int{{}}).Explode().Explode() }),
		same(`D({'k':list('pqrst'),'v':S([[3,1,3],[],None,[None,2],[5]])}).explode('v')`, func(x data) any { return keyedLists(x).Explode("v") }),
		same(`D({'k':list('pqrst'),'v':S([[3,1,3],[],None,[None,2],[5]])}).explode('v')[['k']]`, func(x data) any { return keyedLists(x).Explode("v").Select("k") }),
		same(`d=D({'k':list('pqrst'),'v':S([[3,1,3],[],None,[None,2],[5]])}).explode('v');d[(d.v!=3)&(d.k!='t')]`, func(x data) any {
			return keyedLists(x).Explode("v").Filter(v.Ne(3)).Filter(expr.Col("k").Ne("t"))
		}),
		same(`D({'k':list('pqrst'),'v':S([[3,1,3],[],None,[None,2],[5]])}).explode('v').groupby('v').size()`, func(x data) any {
			return keyedLists(x).Explode("v").GroupBy("v").Size()
		}),
		same(`D({'v':[[1,2],[],[3]],'w':[['a','b'],['c'],None]}).explode(['v','w'])`, func(x data) any {
			return x.D("v", values{[]int{1, 2}, []int{}, []int{3}}, "w", values{[]string{"a", "b"}, []string{"c"}, nil}).Explode("v", opt.Along{"w"})
		}),
		fails(`D({'v':[[1,2]],'w':[[1,2,3]]}).explode(['v','w'])`, "equally long", func(x data) any {
			return x.D("v", values{[]int{1, 2}}, "w", values{[]int{1, 2, 3}}).Explode("v", opt.Along{"w"})
		}),
		fails(`D({'v':[[1]]}).explode(['v','v'])`, "named twice", func(x data) any { return x.D("v", values{[]int{1}}).Explode("v", opt.Along{"v"}) }),
		fails(`D({'v':[[1]]}).explode('w')`, "no such column", func(x data) any { return x.D("v", values{[]int{1}}).Explode("w") }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).str.len()`, func(x data) any { return of(intLists(x), v.List().Len()) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).str.get(1).astype(float)`, func(x data) any { return of(intLists(x), v.List().Get(1)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).str.get(-1)`, func(x data) any { return of(wordLists(x), v.List().Get(-1)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).str.get(-3)`, func(x data) any { return of(wordLists(x), v.List().Get(-3)) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:l[-1] if l else None,na_action='ignore')`, func(x data) any {
			return of(intLists(x), v.List().Get(v.List().Len().Sub(1)))
		}),
		same(`S([[3,1,3],[],None,[None,2],[5]]).str[1:]`, func(x data) any { return of(intLists(x), v.List().Slice(1, math.MaxInt)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).str[-2:-1]`, func(x data) any { return of(wordLists(x), v.List().Slice(-2, -1)) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).str[2:1]`, func(x data) any { return of(intLists(x), v.List().Slice(2, 1)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).str.join(', ')`, func(x data) any { return of(wordLists(x), v.List().Join(", ")) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:3 in l,na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Contains(3)) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:2.5 in l,na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Contains(2.5)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).map(lambda l:None in l,na_action='ignore')`, func(x data) any {
			return of(wordLists(x), v.List().Contains(nil))
		}),
		same(`S([['b','é','a'],[],None,['x',None],['']]).map(lambda l:'' in l,na_action='ignore')`, func(x data) any { return of(wordLists(x), v.List().Contains("")) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:len(l) in l,na_action='ignore')`, func(x data) any {
			return of(intLists(x), v.List().Contains(v.List().Len()))
		}),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:S(l,dtype=float).sum(),na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Sum()) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:S(l,dtype=float).mean(),na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Mean()) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:S(l,dtype=float).min(),na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Min()) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).map(lambda l:S(l,dtype=str).max(),na_action='ignore')`, func(x data) any {
			return of(wordLists(x), v.List().Max())
		}),
		refuses(`S([[2**62,2**62]]).map(sum)`, "overflows", func(x data) any { return of(x.S([]int{1 << 62, 1 << 62}), v.List().Sum()) }),
		same(`S([[2**62,2**62,-2**62]]).map(sum)`, func(x data) any { return of(x.S([]int{1 << 62, 1 << 62, -1 << 62}), v.List().Sum()) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).map(lambda l:S(l,dtype=str).sort_values(ascending=False).tolist(),na_action='ignore')`, func(x data) any {
			return of(wordLists(x), v.List().Sort(opt.Ascending(false)))
		}),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:list(dict.fromkeys(l)),na_action='ignore')`, func(x data) any { return of(intLists(x), v.List().Unique()) }),
		same(`S([2,0,9,-1]).map(lambda i:S([['a','b','c']]).str.get(i)[0])`, func(x data) any {
			return of(x.S(2, 0, 9, -1), expr.Lit([]string{"a", "b", "c"}).List().Get(v))
		}),
		same(`S([2,5,None]).isin([1,2,nan])`, func(x data) any { return of(x.S(2, 5, nil), expr.Lit(values{1, 2, nil}).List().Contains(v)) }),
		same(`S([(1,2),(),None,(1,2),(1,)]).rank()`, func(x data) any {
			return of(x.S([]int{1, 2}, []int{}, nil, []int{1, 2}, []int{1}), v.Rank())
		}),
		same(`pd.concat([S([[1],None]),S([[0.5,2]])])`, func(x data) any {
			return frame.Concat([]*frame.DataFrame{x.S([]int{1}, nil).ToFrame(), x.S([]float64{0.5, 2}).ToFrame()}).Col("v")
		}),
		fails(`S([1]).list.len()`, "needs a list", func(x data) any { return of(x.S(1), v.List().Len()) }),
		same(`D({'v':[1,2],'w':[0.5,nan]}).apply(lambda r:[r.v,r.w,7],axis=1)`, func(x data) any {
			return x.D("v", values{1, 2}, "w", values{0.5, nil}).Assign("v", expr.ListOf(v, expr.Col("w"), 7)).Col("v")
		}),
		same(`S(['a',None]).map(lambda s:['k',s])`, func(x data) any { return of(x.S("a", nil), expr.ListOf("k", v)) }),
		same(`S([1,2]).map(lambda n:{'v':n,'l':['a']})`, func(x data) any { return of(x.S(1, 2), expr.StructOf(v, expr.Lit([]string{"a"}).As("l"))) }),
		same(`S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}]).str.get('b')`, func(x data) any { return of(twoFields(x), v.Struct().Field("b")) }),
		same(`D([r or {} for r in S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}])])`, func(x data) any { return twoFields(x).ToFrame().Unnest("v") }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).isna()`, func(x data) any { return of(intLists(x), v.IsNA()) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:[0] if l is None else l)`, func(x data) any { return of(intLists(x), v.FillNA([]int{0})) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:l if l and len(l)>1 else [0.5])`, func(x data) any {
			return of(intLists(x), expr.When(v.List().Len().Gt(1)).Then(v).Otherwise([]float64{0.5}))
		}),
		same(`S([[3,1,3],[],None,[None,2],[5]]).map(lambda l:l==[5])`, func(x data) any { return of(intLists(x), v.Eq([]int{5})) }),
		same(`S([[3,1,3],[],None,[None,2],[5]]).astype(str)`, func(x data) any { return of(intLists(x), v.AsType(dtype.String)) }),
		same(`S([['b','é','a'],[],None,['x',None],['']]).astype(str)`, func(x data) any { return of(wordLists(x), v.AsType(dtype.String)) }),
		same(`S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}]).astype(str)`, func(x data) any { return of(twoFields(x), v.AsType(dtype.String)) }),
		same(`S([['1','2'],[]]).map(lambda l:list(map(int,l)))`, func(x data) any { return of(x.S([]string{"1", "2"}, []string{}), v.AsType(dtype.List(dtype.Int64))) }),
		fails(`S([['1'],['x']]).map(lambda l:list(map(int,l)))`, "['x'] has a value that does not convert", func(x data) any {
			return of(x.S([]string{"1"}, []string{"x"}), v.AsType(dtype.List(dtype.Int64)))
		}),
		same(`S([(2,),(1,5),None,(),(1,),(-1,9)]).sort_values()`, func(x data) any {
			return x.S([]int{2}, []int{1, 5}, nil, []int{}, []int{1}, []int{-1, 9}).SortValues()
		}),
		same(`D({'v':[('b',),('a','c'),('b',),()],'n':[1,2,3,4]}).groupby('v').sum().reset_index()`, func(x data) any {
			return x.D("v", values{[]string{"b"}, []string{"a", "c"}, []string{"b"}, []string{}}, "n", values{1, 2, 3, 4}).GroupBy("v").Sum().ResetIndex()
		}),
		same(`D({'v':[(1,),(1,2),()]}).merge(D({'v':[(),(1,2)],'n':[7,8]}),how='left')`, func(x data) any {
			return x.D("v", values{[]int{1}, []int{1, 2}, []int{}}).Merge(x.D("v", values{[]int{}, []int{1, 2}}, "n", values{7, 8}), opt.Left)
		}),
		same(`D({'k':[1,2,1,1,2],'v':S([['b','é','a'],[],None,['x',None],['']])}).groupby('k').agg(a=('v','first'),b=('v','last'),c=('v','count'))`, func(x data) any {
			return x.D("k", values{1, 2, 1, 1, 2}, "v", someWordLists).GroupBy("k").Agg(v.First().As("a"), v.Last().As("b"), v.Count().As("c"))
		}),
		same(`S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}]).shift(-1)`, func(x data) any { return of(twoFields(x), v.Shift(-1)) }),
		same(`str(D({'v':S([['b','é','a'],[],None,['x',None],['']])}))`, func(x data) any { return printedLocally(x, wordLists(x).ToFrame()) }),
		same(`str(D({'v':S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}])}).head(2))`, func(x data) any { return printedLocally(x, twoFields(x).ToFrame().Head(2)) }),
		differs(`D({'v':S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}]),'n':1}).to_csv(index=False)`, `import json;D({'v':S([{'a':1,'b':'x'},None,{'a':None,'b':"it's"}]).map(lambda l:json.dumps(l,separators=',:'),na_action='ignore'),'n':1}).to_csv(index=False)`, func(x data) any {
			return asCSVText(x, twoFields(x).ToFrame().Assign("n", 1))
		}),
	)
}
