package conformance

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func grades(x data, ordered bool) *frame.Series {
	category := dtype.Category
	if ordered {
		category = dtype.OrderedCategory
	}
	return of(x.S("lo", "hi", nil, "lo", "é"), v.AsType(category("lo", "é", "mid", "hi")))
}

// ran drops an error that the Series holds too.
func ran(s *frame.Series, _ error) *frame.Series { return s }

func printedLocally[T frame.Series | frame.DataFrame](x data, shown *T) any {
	whole := frame.DataFrame(*shown)
	df, err := convert.ToLocal(x.ctx, &whole)
	if err != nil {
		return err
	}
	local := T(*df)
	return fmt.Sprint(&local)
}

func asCSVText(x data, df *frame.DataFrame) any {
	var text strings.Builder
	if err := df.WriteCSV(x.ctx, &text); err != nil {
		return err
	}
	return text.String()
}

func TestCategories(t *testing.T) {
	check(t, "categories",
		same(`S(['b','a',None,'b','É']).astype('category')`, func(x data) any { return got(x.S("b", "a", nil, "b", "É").AsCategory(x.ctx)) }),
		same(`S(['a']).iloc[:0].astype('category')`, func(x data) any { return got(x.S("a").Head(0).AsCategory(x.ctx)) }),
		same(`S([10,2,-1,2]).astype('category').cat.rename_categories(str)`, func(x data) any { return got(x.S(10, 2, -1, 2).AsCategory(x.ctx)) }),
		same(`S([2.5,nan,np.inf,2.5]).astype('category').cat.rename_categories(str)`, func(x data) any { return got(x.S(2.5, nil, math.Inf(1), 2.5).AsCategory(x.ctx)) }),
		same(`S([True,False]).astype('category').cat.rename_categories(str)`, func(x data) any { return got(x.S(true, false).AsCategory(x.ctx)) }),
		same(`S([10,2,2]).astype('category').astype(int)`, func(x data) any { return of(ran(x.S(10, 2, 2).AsCategory(x.ctx)), v.AsType(dtype.Int64)) }),
		same(`S([10,2,2]).astype('category')==2`, func(x data) any { return of(ran(x.S(10, 2, 2).AsCategory(x.ctx)), v.Eq(2)) }),
		same(`D({'a':['y','x'],'n':[1,2],'b':['p',None]}).astype({'a':'category','b':'category'})`, func(x data) any {
			return got(x.D("a", values{"y", "x"}, "n", values{1, 2}, "b", values{"p", nil}).AsCategory(x.ctx, "a", "b"))
		}),
		same(`pd.Categorical(['a','z',None],categories=['b','a'])`, func(x data) any { return of(x.S("a", "z", nil), v.Cat().SetCategories("b", "a")) }),
		refuses(`S(['a','z']).astype(pd.CategoricalDtype(['b','a']))`, "is not among the values of", func(x data) any {
			return of(x.S("a", "z"), v.AsType(dtype.Category("b", "a")))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.categories.tolist()`, func(x data) any {
			return grades(x, false).Type().Categories()
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.codes`, func(x data) any {
			return of(grades(x, false), v.Cat().Codes())
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).astype(str)`, func(x data) any {
			return of(grades(x, false), v.AsType(dtype.String))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.as_ordered()`, func(x data) any {
			return of(grades(x, false), v.Cat().AsOrdered())
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.as_unordered()`, func(x data) any {
			return of(grades(x, true), v.Cat().AsUnordered())
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.rename_categories(list('wxyz'))`, func(x data) any {
			return of(grades(x, true), v.Cat().RenameCategories("w", "x", "y", "z"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.rename_categories({'lo':'L','no':'N'})`, func(x data) any {
			return of(grades(x, false), v.Cat().RenameCategoriesMap(map[string]string{"lo": "L", "no": "N"}))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.rename_categories(['w'])`, "1 names for the 4", func(x data) any {
			return of(grades(x, false), v.Cat().RenameCategories("w"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.rename_categories({'lo':'hi'})`, "stands twice", func(x data) any {
			return of(grades(x, false), v.Cat().RenameCategoriesMap(map[string]string{"lo": "hi"}))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.add_categories(['new']).fillna('new')`, func(x data) any {
			return of(grades(x, false), v.Cat().AddCategories("new").FillNA("new"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.add_categories(['lo'])`, "stands twice", func(x data) any {
			return of(grades(x, false), v.Cat().AddCategories("lo"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.remove_categories(['lo'])`, func(x data) any {
			return of(grades(x, false), v.Cat().RemoveCategories("lo"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.remove_categories(['lo'])`, func(x data) any {
			return of(grades(x, true), v.Cat().RemoveCategories("lo"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.remove_categories(['lo','é','mid','hi'])`, func(x data) any {
			return of(grades(x, true), v.Cat().RemoveCategories("lo", "é", "mid", "hi"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).cat.remove_categories(['no'])`, "is not among", func(x data) any {
			return of(grades(x, false), v.Cat().RemoveCategories("no"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.set_categories(['hi','x','lo'])`, func(x data) any {
			return of(grades(x, true), v.Cat().SetCategories("hi", "x", "lo"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.reorder_categories(['hi','mid','é','lo']).sort_values(kind='stable')`, func(x data) any {
			return of(grades(x, true), v.Cat().ReorderCategories("hi", "mid", "é", "lo")).SortValues()
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.reorder_categories(['hi','mid','é','no'])`, "is not among", func(x data) any {
			return of(grades(x, true), v.Cat().ReorderCategories("hi", "mid", "é", "no"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).cat.remove_unused_categories()`, func(x data) any {
			return got(grades(x, true).RemoveUnusedCategories(x.ctx))
		}),
		same(`S(['é',None,'b'],dtype='category').str.upper().astype(str)`, func(x data) any {
			return of(ran(x.S("é", nil, "b").AsCategory(x.ctx)), v.Str().Upper())
		}),
		same(`pd.concat([S(['a'],dtype='category'),S(['b'],dtype='category')])`, func(x data) any {
			a, b := ran(x.S("a").AsCategory(x.ctx)), ran(x.S("b").AsCategory(x.ctx))
			return frame.Concat([]*frame.DataFrame{a.ToFrame(), b.ToFrame()}).Col("v")
		}),
		same(`pd.concat([S(['a'],dtype=pd.CategoricalDtype(['a','b'])),S(['b'],dtype=pd.CategoricalDtype(['b','a']))])`, func(x data) any {
			a, b := of(x.S("a"), v.AsType(dtype.Category("a", "b"))), of(x.S("b"), v.AsType(dtype.Category("b", "a")))
			return frame.Concat([]*frame.DataFrame{a.ToFrame(), b.ToFrame()}).Col("v")
		}),
		fails(`S(['a']).cat.codes`, "needs a category", func(x data) any { return of(x.S("a"), v.Cat().Codes()) }),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']))=='lo'`, func(x data) any { return of(grades(x, false), v.Eq("lo")) }),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']))!='none'`, func(x data) any { return of(grades(x, false), v.Ne("none")) }),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True))>'é'`, func(x data) any { return of(grades(x, true), v.Gt("é")) }),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True))<='mid'`, func(x data) any { return of(grades(x, true), v.Le("mid")) }),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']))>'lo'`, "needs an order", func(x data) any {
			return of(grades(x, false), v.Gt("lo"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True))>'none'`, "one of its categories", func(x data) any {
			return of(grades(x, true), v.Gt("none"))
		}),
		same(`s=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True));s==s.astype(str)`, func(x data) any {
			return of(grades(x, true), v.Eq(v.AsType(dtype.String)))
		}),
		same(`s=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True));s>=s.fillna('lo')`, func(x data) any {
			return of(grades(x, true), v.Ge(v.FillNA("lo")))
		}),
		same(`s=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']));s==s.cat.reorder_categories(['hi','mid','é','lo'])`, func(x data) any {
			return of(grades(x, false), v.Eq(v.Cat().ReorderCategories("hi", "mid", "é", "lo")))
		}),
		fails(`s=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']));s==s.cat.add_categories(['x'])`, "categories differ", func(x data) any {
			return of(grades(x, false), v.Eq(v.Cat().AddCategories("x")))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).fillna('mid')`, func(x data) any {
			return of(grades(x, false), v.FillNA("mid"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).fillna('none')`, "AddCategories", func(x data) any {
			return of(grades(x, false), v.FillNA("none"))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).isna()`, func(x data) any { return of(grades(x, false), v.IsNA()) }),
		same(`s=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi']));s.mask(s=='lo','mid')`, func(x data) any {
			return of(grades(x, false), expr.When(v.Eq("lo")).Then("mid").Otherwise(v))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).sort_values(ascending=False,kind='stable')`, func(x data) any {
			return grades(x, false).SortValues(opt.Ascending(false))
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).sort_values(kind='stable').head(3)`, func(x data) any {
			return grades(x, false).SortValues().Head(3)
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).shift(1)`, func(x data) any { return of(grades(x, false), v.Shift(1)) }),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).to_frame('v').assign(n=1).groupby('v',dropna=False).sum()`, func(x data) any {
			return grades(x, false).ToFrame().Assign("n", 1).GroupBy("v").With(opt.DropNA(false)).Sum()
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).to_frame('v').assign(k=1).groupby('k').agg(a=('v','min'),b=('v','max'),c=('v','last'),d=('v','count'))`, func(x data) any {
			return grades(x, true).ToFrame().Assign("k", 1).GroupBy("k").Agg(v.Min().As("a"), v.Max().As("b"), v.Last().As("c"), v.Count().As("d"))
		}),
		fails(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).min()`, "does not take", func(x data) any {
			return grades(x, false).ToFrame().Assign("k", 1).GroupBy("k").Agg(v.Min())
		}),
		same(`d=S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'])).to_frame('v');d.merge(d,on='v')`, func(x data) any {
			return grades(x, false).ToFrame().Merge(grades(x, false).ToFrame(), opt.On{"v"})
		}),
		same(`str(S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).rename('v'))`, func(x data) any {
			return printedLocally(x, grades(x, true))
		}),
		same(`str(S(list('abcdefghij'),name='v',dtype='category').head(2))`, func(x data) any {
			return printedLocally(x, ran(x.S("a", "b", "c", "d", "e", "f", "g", "h", "i", "j").AsCategory(x.ctx)).Head(2))
		}),
		same(`str(S(list('abcdefghij'),name='v',dtype='category').cat.as_ordered().head(2))`, func(x data) any {
			return printedLocally(x, of(ran(x.S("a", "b", "c", "d", "e", "f", "g", "h", "i", "j").AsCategory(x.ctx)), v.Cat().AsOrdered()).Head(2))
		}),
		same(`str(S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).to_frame('v'))`, func(x data) any {
			return printedLocally(x, grades(x, true).ToFrame())
		}),
		same(`S(['lo','hi',None,'lo','é'],dtype=pd.CategoricalDtype(['lo','é','mid','hi'],True)).to_frame('v').assign(n=1).to_csv(index=False)`, func(x data) any {
			return asCSVText(x, grades(x, true).ToFrame().Assign("n", 1))
		}),
	)
}
