package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/opt"
)

func TestBins(t *testing.T) {
	check(t, "bins",
		differs(`pd.cut(S([0,1,2]),[0,1,2])`, `pd.cut(S([0,1,2]),[0,1,2]).cat.rename_categories(str)`, func(x data) any { return of(x.S(0, 1, 2), v.Cut([]int{0, 1, 2})) }),
		same(`pd.cut(S([1,7,5,4,6,3]),[0,3,5,9])`, func(x data) any { return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 5, 9})) }),
		same(`pd.cut(S([1,7,5,4,6,3]),[1,3,5,7],right=False).cat.rename_categories(str)`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{1, 3, 5, 7}, opt.ClosedLeft))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[1,3,7],include_lowest=True)`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{1, 3, 7}, opt.IncludeLowest(true)))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[1,3,7],include_lowest=True,precision=0)`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{1, 3, 7}, opt.IncludeLowest(true), opt.Precision(0)))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[-np.inf,4,np.inf])`, func(x data) any { return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]float64{math.Inf(-1), 4, math.Inf(1)})) }),
		same(`pd.cut(S([-np.inf,np.inf,nan,0.5]),[-np.inf,4,np.inf])`, func(x data) any {
			return of(x.S(math.Inf(-1), math.Inf(1), nil, 0.5), v.Cut([]any{math.Inf(-1), 4, math.Inf(1)}))
		}),
		same(`pd.cut(S([2**60+1,2**60+2]),[2**60,2**60+1,2**60+2],labels=False)`, func(x data) any {
			return of(x.S(1<<60+1, 1<<60+2), v.Cut([]int{1 << 60, 1<<60 + 1, 1<<60 + 2}, opt.Codes(true)))
		}),
		same(`pd.cut(S([0.00012,1.00005]),[0.000012345,1.00001,1.00002,2/3+1])`, func(x data) any {
			return of(x.S(0.00012, 1.00005), v.Cut([]float64{0.000012345, 1.00001, 1.00002, 2.0/3 + 1}))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[0,3,5,6],labels=['low','mid','high'])`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 5, 6}, opt.Labels{"low", "mid", "high"}))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[0,3,5,6],labels=['b','a','b'],ordered=False)`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 5, 6}, opt.Labels{"b", "a", "b"}, opt.Ordered(false)))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),[0,3,5,6],labels=False)`, func(x data) any { return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 5, 6}, opt.Codes(true))) }),
		same(`pd.cut(S([1,7,5,4,6,3]),[0,3,3,9],duplicates='drop')`, func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 3, 9}, opt.DropDuplicateEdges(true)))
		}),
		fails(`pd.cut(S([1,7,5,4,6,3]),[0,3,3,9])`, "must be distinct", func(x data) any { return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 3, 9})) }),
		fails(`pd.cut(S([1,7,5,4,6,3]),[3,0])`, "must rise", func(x data) any { return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{3, 0})) }),
		fails(`pd.cut(S([1,7,5,4,6,3]),[0,3,9],labels=['a'])`, "1 labels for 2 bins", func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 9}, opt.Labels{"a"}))
		}),
		fails(`pd.cut(S([1,7,5,4,6,3]),[0,3,9],labels=['a','a'])`, "must be distinct", func(x data) any {
			return of(x.S(1, 7, 5, 4, 6, 3), v.Cut([]int{0, 3, 9}, opt.Labels{"a", "a"}))
		}),
		same(`z=lambda *a:ts(*a).tz_localize('Europe/Berlin');pd.cut(S(z('2024-03-31 01:30','2024-03-31 03:30')),z('2024-03-31','2024-03-31 03:00','2024-04-01'))`, func(x data) any {
			zoned := v.Dt().TzLocalize("Europe/Berlin")
			return of(x.S(ts("2024-03-31 01:30", "2024-03-31 03:30")...), zoned.Cut([]string{"2024-03-31", "2024-03-31 03:00", "2024-04-01"}))
		}),
		same(`pd.qcut(S(ts('2024-01-01','2024-01-02','2024-01-05','2024-01-09')),2)`, func(x data) any {
			return got(x.S(ts("2024-01-01", "2024-01-02", "2024-01-05", "2024-01-09")...).QCut(x.ctx, 2))
		}),
		same(`pd.cut(S([0.1,0.5],dtype='float32'),[0,0.1,1])`, func(x data) any {
			return of(x.S(float32(0.1), float32(0.5)), v.Cut([]float64{0, 0.1, 1}))
		}),
		same(`pd.cut(S(np.arange(60)*1.7),np.arange(0,102,3),labels=False)`, func(x data) any {
			points, edges := make(values, 60), make([]int, 34)
			for i := range points {
				points[i], edges[i%34] = float64(i)*1.7, i%34*3
			}
			return of(x.S(points...), v.Cut(edges, opt.Codes(true)))
		}),
		fails(`pd.cut(S(['a']),[0,3])`, "only numbers and times", func(x data) any { return of(x.S("a"), v.Cut([]int{0, 3})) }),
		same(`pd.cut(S(ts('2024-01-05','2024-03-01',None)),ts('2024-01-01','2024-02-01 12:00','2024-03-01'))`, func(x data) any {
			return of(x.S(ts("2024-01-05", "2024-03-01", "")...), v.Cut([]string{"2024-01-01", "2024-02-01 12:00", "2024-03-01"}))
		}),
		same(`pd.cut(S(ts('2024-01-01','2024-02-01')),ts('2024-01-01','2024-03-01'),include_lowest=True)`, func(x data) any {
			return of(x.S(ts("2024-01-01", "2024-02-01")...), v.Cut(ts("2024-01-01", "2024-03-01"), opt.IncludeLowest(true)))
		}),
		same(`pd.cut(S(ts('2024-01-01','2024-01-11 07:00')),3)`, func(x data) any { return got(x.S(ts("2024-01-01", "2024-01-11 07:00")...).Cut(x.ctx, 3)) }),
		same(`pd.cut(S([1,7,5,4,6,3]),3)`, func(x data) any { return got(x.S(1, 7, 5, 4, 6, 3).Cut(x.ctx, 3)) }),
		same(`pd.cut(S([1,7,5,4,6,3]),7,right=False,precision=1)`, func(x data) any {
			return got(x.S(1, 7, 5, 4, 6, 3).Cut(x.ctx, 7, opt.ClosedLeft, opt.Precision(1)))
		}),
		same(`pd.cut(S([1,7,5,4,6,3]),2,include_lowest=True)`, func(x data) any { return got(x.S(1, 7, 5, 4, 6, 3).Cut(x.ctx, 2, opt.IncludeLowest(true))) }),
		same(`pd.cut(S([5.0,5.0,nan]),2)`, func(x data) any { return got(x.S(5.0, 5.0, nil).Cut(x.ctx, 2)) }),
		same(`pd.cut(S([0,0]),3)`, func(x data) any { return got(x.S(0, 0).Cut(x.ctx, 3)) }),
		fails(`pd.cut(S([1,np.inf]),2)`, "infinity", func(x data) any { return got(x.S(1.0, math.Inf(1)).Cut(x.ctx, 2)) }),
		fails(`pd.cut(S([1]).iloc[:0],2)`, "no values", func(x data) any { return got(x.S(1).Head(0).Cut(x.ctx, 2)) }),
		fails(`pd.cut(S([1,7,5,4,6,3]),0)`, "number of bins", func(x data) any { return got(x.S(1, 7, 5, 4, 6, 3).Cut(x.ctx, 0)) }),
		same(`pd.qcut(S([1,7,5,4,6,3]),4)`, func(x data) any { return got(x.S(1, 7, 5, 4, 6, 3).QCut(x.ctx, 4)) }),
		same(`pd.qcut(S([0.1,0.7,nan,0.3,0.25,12.5]),3,precision=1)`, func(x data) any {
			return got(x.S(0.1, 0.7, nil, 0.3, 0.25, 12.5).QCut(x.ctx, 3, opt.Precision(1)))
		}),
		same(`pd.qcut(S(range(8)),7,labels=False)`, func(x data) any { return got(x.S(0, 1, 2, 3, 4, 5, 6, 7).QCut(x.ctx, 7, opt.Codes(true))) }),
		same(`pd.qcut(S(range(11)),10)`, func(x data) any { return got(x.S(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10).QCut(x.ctx, 10)) }),
		same(`pd.qcut(S([1,7,5,4,6,3]),[.1,.5,.9],labels=['a','b'])`, func(x data) any {
			return got(x.S(1, 7, 5, 4, 6, 3).QCutAt(x.ctx, []float64{.1, .5, .9}, opt.Labels{"a", "b"}))
		}),
		same(`pd.qcut(S([1,1,1,1,2,3]),4,duplicates='drop')`, func(x data) any { return got(x.S(1, 1, 1, 1, 2, 3).QCut(x.ctx, 4, opt.DropDuplicateEdges(true))) }),
		fails(`pd.qcut(S([1,1,1,1,2,3]),4)`, "must be distinct", func(x data) any { return got(x.S(1, 1, 1, 1, 2, 3).QCut(x.ctx, 4)) }),
		fails(`pd.qcut(S([1,7,5,4,6,3]),[0,1.5])`, "1.5", func(x data) any { return got(x.S(1, 7, 5, 4, 6, 3).QCutAt(x.ctx, []float64{0, 1.5})) }),
		same(`d=D({'v':[1,7,5,4]});d.assign(q=pd.qcut(d.v,2)).groupby('q').sum()`, func(x data) any {
			d := x.D("v", values{1, 7, 5, 4})
			return d.Assign("q", ran(d.Col("v").QCut(x.ctx, 2))).GroupBy("q").Sum()
		}),
	)
}
