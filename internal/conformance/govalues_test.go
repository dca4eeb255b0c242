package conformance

import (
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/series"
)

type sale struct {
	Item  string
	Count int `quoll:"qty"`
	Price *float64
}

func TestGoValues(t *testing.T) {
	check(t, "govalues",
		same(`sales.qty.apply(lambda n:n*n)`, func(x data) any { return series.Map(x.sales().Col("qty"), squareOf) }),
		same(`sales.item.map(str.upper,na_action='ignore')`, func(x data) any { return series.Map(x.sales().Col("item"), strings.ToUpper) }),
		differs(`sales.item.map(str.upper)`, `sales.item.map(str.upper,na_action='ignore')`, func(x data) any {
			return series.Map(x.sales().Col("item"), strings.ToUpper)
		}),
		same(`sales.price.apply(pd.isna)`, func(x data) any {
			return series.Map(x.sales().Col("price"), lacksPrice)
		}),
		same(`sales.item.dropna().apply(list)`, func(x data) any {
			return series.Map(x.sales().Col("item").DropNA(), lettersOf)
		}),
		same(`sales['at'].apply(lambda t:t+pd.Timedelta('1h'))`, func(x data) any {
			return series.Map(x.sales().Col("at"), hourAfter)
		}),
		fails(`S(['1','x']).apply(int)`, "invalid syntax", func(x data) any { return of(x.S("1", "x"), expr.TryApply(v, strconv.Atoi)) }),
		fails(`S([1,0]).apply(lambda n:1//n)`, "divide by zero", func(x data) any { return series.Map(x.S(1, 0), inverseOf) }),
		same(`S([1,0]).apply(lambda n:1//n if n else -1)`, func(x data) any {
			return of(x.S(1, 0), expr.When(v.Ne(0)).Then(expr.Apply(v, inverseOf)).Otherwise(-1))
		}),
		same(`sales.apply(lambda r:r.qty*r.price,axis=1)`, func(x data) any {
			return x.sales().Assign("v", expr.Apply2(expr.Col("qty"), expr.Col("price"), costOf)).Col("v")
		}),
		same(`sales.apply(lambda r:nan if pd.isna(r['item']) else f"{r.qty} {r['item']} {pd.isna(r.price):d}",axis=1)`, func(x data) any {
			return x.sales().Assign("v", expr.ApplyRows(describeSale)).Col("v")
		}),
		same(`sales.apply(lambda r:r.count(),axis=1)`, func(x data) any {
			return x.sales().Assign("v", expr.ApplyRows(presentIn)).Col("v")
		}),
		same(`sales.to_dict('records')`, func(x data) any { return got(convert.ToMaps(x.ctx, x.sales())) }),
		same(`sales.to_dict('list')`, func(x data) any { return got(convert.ToColumns[any](x.ctx, x.sales())) }),
		same(`sales.tail(2).to_dict('index')`, func(x data) any { return got(convert.ToLabelled[int, map[string]any](x.ctx, x.sales().Tail(2))) }),
		same(`sales.groupby('shop').qty.sum().to_dict()`, func(x data) any {
			return got(series.ToMap[string, int](x.ctx, x.sales().GroupBy("shop").Col("qty").Sum()))
		}),
		refuses(`S([1,2],index=list('aa')).to_dict()`, "stands twice", func(x data) any { return got(series.ToMap[string, int](x.ctx, x.lettered("aa", 1, 2))) }),
		same(`sales[['qty','price']].to_numpy()`, func(x data) any { return got(convert.ToMatrix[*float64](x.ctx, x.amounts())) }),
		same(`sales.note.tolist()`, func(x data) any { return got(series.Values[*string](x.ctx, x.sales().Col("note"))) }),
		same(`[[i,r.qty] for i,r in sales.set_index('item').iterrows()]`, func(x data) any {
			var pairs [][]any
			for row, err := range x.sales().SetIndex("item").IterRows(x.ctx) {
				if err != nil {
					return err
				}
				qty, _ := row.Get("qty")
				pairs = append(pairs, []any{row.Label(), qty})
			}
			return pairs
		}),
		same(`[[k,s.count()] for k,s in sales.items()]`, func(x data) any {
			var pairs [][]any
			for name, s := range x.sales().Items() {
				pairs = append(pairs, []any{name, got(s.Count(x.ctx))})
			}
			return pairs
		}),
		same(`D([{'a':1,'b':'é'},{'a':.5,'c':True}])`, func(x data) any {
			return convert.FromMaps([]map[string]any{{"a": 1, "b": "é"}, {"a": 0.5, "c": true}})
		}),
		same(`D.from_dict({'a':[1,2],'b':[3,4]})`, func(x data) any { return convert.FromColumns(map[string][]int{"b": {3, 4}, "a": {1, 2}}) }),
		same(`D.from_dict({'x':{'a':1},'y':{'a':2,'b':3}},orient='index')`, func(x data) any {
			return convert.FromLabelled(map[string]map[string]int{"y": {"a": 2, "b": 3}, "x": {"a": 1}})
		}),
		same(`D.from_records([('fig',2,None),('épi',1,.5)],columns=['Item','qty','Price'])`, func(x data) any {
			return convert.FromStructs([]sale{{"fig", 2, nil}, {"épi", 1, new(0.5)}})
		}),
		same(`S({'a':1,'b':2})`, func(x data) any { return series.FromMap("v", map[string]int{"b": 2, "a": 1}) }),
		same(`S(pd.RangeIndex(2,5))`, func(x data) any { return series.Range("v", 2, 5) }),
	)
}
