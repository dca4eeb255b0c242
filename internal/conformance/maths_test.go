package conformance

import (
	"math"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// onValues is the twin that applies e to a Series of these values.
func onValues(e expr.Expr, all ...any) twin { return func(x data) any { return of(x.S(all...), e) } }

// overRow is the twin that applies a function to the three columns of grid.
func overRow(f func(...expr.Expr) expr.Expr) twin {
	return func(x data) any { return x.table("grid").Assign("v", f(expr.Cols("a", "b", "c")...)).Col("v") }
}

func TestMaths(t *testing.T) {
	inf := math.Inf(1)
	numeric := func(x data, all values, options ...opt.ForToNumeric) any {
		return got(x.S(all...).ToNumeric(x.ctx, options...))
	}
	check(t, "maths",
		same(`S([.5,1.5,2.5]).round()`, func(x data) any { return x.S(.5, 1.5, 2.5).Round(0) }),
		same(`S([2.675,1.005,-0.125,nan,np.inf]).round(2)`, onValues(v.Round(2), 2.675, 1.005, -0.125, nil, inf)),
		same(`S([1250.,1350.,-49.]).round(-2)`, onValues(v.Round(-2), 1250., 1350., -49.)),
		same(`S([15,25,-15,14,9007199254740993]).round(-1)`, onValues(v.Round(-1), 15, 25, -15, 14, 9007199254740993)),
		same(`S([7]).round(3)`, onValues(v.Round(3), 7)),
		same(`S([7,-2**63]).round(-25)*0`, onValues(v.Round(-25), 7, math.MinInt64)),
		differs(`S([1e300]).round(20)`, `S([1e300])`, onValues(v.Round(20), 1e300)),
		refuses(`S([2**63-1]).round(-1)`, "overflows", onValues(v.Round(-1), math.MaxInt64)),
		same(`S([1.25,2.5],dtype='float32').round(1)`, onValues(v.AsType(dtype.Float32).Round(1), 1.25, 2.5)),
		same(`import decimal; S([round(decimal.Decimal(d),1) for d in ['1.25','1.35','-9.95','0.04']])`,
			onValues(v.AsType(dtype.Decimal(3, 2)).Round(1), "1.25", "1.35", "-9.95", "0.04")),
		same(`import decimal,math; S([math.floor(decimal.Decimal(d)) for d in ['1.25','-9.01','3']],dtype=object)`,
			onValues(v.AsType(dtype.Decimal(3, 2)).Floor(), "1.25", "-9.01", "3")),
		same(`sales.round(0)`, func(x data) any { return x.table("sales").Round(0) }),
		same(`grid.abs()`, func(x data) any { return x.table("grid").Abs() }),
		same(`np.floor(S([1.5,-1.5,nan]))`, onValues(v.Floor(), 1.5, -1.5, nil)),
		same(`np.ceil(S([1.5,-1.5]))`, onValues(v.Ceil(), 1.5, -1.5)),
		same(`np.trunc(S([1.5,-1.5]))`, onValues(v.Trunc(), 1.5, -1.5)),
		same(`np.floor(S([1,2]))`, onValues(v.Floor(), 1, 2)),
		same(`np.sign(S([-2.5,0,3,nan]))`, onValues(v.Sign(), -2.5, 0, 3, nil)),
		same(`np.sign(S([-2,0,3]))`, onValues(v.Sign(), -2, 0, 3)),
		same(`np.isinf(S([1,nan,np.inf,-np.inf]))`, onValues(v.IsInf(), 1, nil, inf, -inf)),
		same(`np.sqrt(S([4,-1,2,nan]))`, onValues(v.Sqrt(), 4, -1, 2, nil)),
		same(`np.exp(S([0,1,1000,nan]))`, onValues(v.Exp(), 0, 1, 1000, nil)),
		same(`np.log(S([1,0,-1,10]))`, onValues(v.Log(), 1, 0, -1, 10)),
		same(`np.log2(S([8,3,1+1e-9]))*1e9`, onValues(v.Log2().Mul(1e9), 8, 3, 1+1e-9)),
		same(`np.floor(np.log10(S([1000,999,1e15,.001,0])))`, onValues(v.Log10().Floor(), 1000, 999, 1e15, .001, 0)),
		same(`np.log1p(S([1e-10,-1]))+np.expm1(S([1e-10,-1]))`, onValues(v.Log1p().Add(v.Expm1()), 1e-10, -1)),
		same(`s=S([.3,-2]); np.sin(s)+2*np.cos(s)+4*np.tan(s)+np.cbrt(s)`, onValues(v.Sin().Add(v.Cos().Mul(2)).Add(v.Tan().Mul(4)).Add(v.Cbrt()), .3, -2)),
		same(`s=S([.3,-2]); np.arcsin(s)+2*np.arccos(s)+4*np.arctan(s)`, onValues(v.ArcSin().Add(v.ArcCos().Mul(2)).Add(v.ArcTan().Mul(4)), .3, -2)),
		same(`s=S([.3,-2]); np.sinh(s)+2*np.cosh(s)+4*np.tanh(s)`, onValues(v.Sinh().Add(v.Cosh().Mul(2)).Add(v.Tanh().Mul(4)), .3, -2)),
		same(`s=S([.3,-2]); np.arcsinh(s)+2*np.arccosh(s+1)+4*np.arctanh(s)`, onValues(v.ArcSinh().Add(v.Add(1).ArcCosh().Mul(2)).Add(v.ArcTanh().Mul(4)), .3, -2)),
		same(`np.arctan2(S([1,-1,nan]),-2)`, onValues(v.ArcTan2(-2), 1, -1, nil)),
		fails(`np.sqrt(S(['a']))`, "Sqrt does not take", onValues(v.Sqrt(), "a")),

		same(`pd.to_numeric(S(['1',' 20 ','9007199254740993']))`, func(x data) any { return numeric(x, values{"1", " 20 ", "9007199254740993"}) }),
		same(`pd.to_numeric(S(['1','2.5','',None]))`, func(x data) any { return numeric(x, values{"1", "2.5", "", nil}) }),
		same(`pd.to_numeric(S(['1','x']),errors='coerce')`, func(x data) any { return numeric(x, values{"1", "x"}, opt.Coerce) }),
		fails(`pd.to_numeric(S(['1','x']))`, `"x"`, func(x data) any { return numeric(x, values{"1", "x"}) }),
		same(`pd.to_numeric(S([' 1 ','','1e3','nan','inf','1,0','0x1','True','NA']),errors='coerce')`,
			onValues(v.ToNumeric(opt.Coerce), " 1 ", "", "1e3", "nan", "inf", "1,0", "0x1", "True", "NA")),
		same(`pd.to_numeric(S([1,2]))`, onValues(v.ToNumeric(), 1, 2)),
		same(`pd.to_numeric(S(['1','2']),downcast='integer')`, onValues(v.ToNumeric(opt.DType(dtype.Int8)), "1", "2")),
		refuses(`pd.to_numeric(S(['9007199254740993','.5']))`, "lose digits", onValues(v.ToNumeric(), "9007199254740993", ".5")),

		same(`grid.sum(axis=1)`, overRow(expr.RowSum)),
		same(`grid.prod(axis=1)`, overRow(expr.RowProd)),
		same(`grid.mean(axis=1)`, overRow(expr.RowMean)),
		same(`grid.min(axis=1)`, overRow(expr.RowMin)),
		same(`grid.max(axis=1)`, overRow(expr.RowMax)),
		same(`grid.median(axis=1)`, overRow(expr.RowMedian)),
		same(`grid.std(axis=1)`, overRow(expr.RowStd)),
		same(`grid.var(axis=1)`, overRow(expr.RowVar)),
		same(`grid.count(axis=1)`, overRow(expr.RowCount)),
		same(`grid.all(axis=1)`, overRow(expr.All)),
		same(`grid.any(axis=1)`, overRow(expr.Any)),
		same(`grid.bfill(axis=1).a.rename('v')`, overRow(func(e ...expr.Expr) expr.Expr { return expr.Coalesce(e[0], e[1], e[2]) })),
		same(`grid.isna().sum(axis=1)`, overRow(func(e ...expr.Expr) expr.Expr { return expr.RowSum(e[0].IsNA(), e[1].IsNA(), e[2].IsNA()) })),
		same(`grid[[]].sum(axis=1)`, overRow(func(...expr.Expr) expr.Expr { return expr.RowSum() })),
		same(`grid[[]].median(axis=1)`, overRow(func(...expr.Expr) expr.Expr { return expr.RowMedian() })),
		same(`D({'v':['b','','é'],'w':['a','','z']}).any(axis=1)`, func(x data) any { return twoTexts(x, expr.Any) }),
		same(`D({'v':['b','','é'],'w':['a','','z']}).max(axis=1)`, func(x data) any { return twoTexts(x, expr.RowMax) }),
		fails(`D({'v':['b','','é'],'w':['a','','z']}).mean(axis=1)`, "RowMean takes numbers", func(x data) any { return twoTexts(x, expr.RowMean) }),
	)
}

func twoTexts(x data, f func(...expr.Expr) expr.Expr) *frame.Series {
	return x.D("v", values{"b", "", "é"}, "w", values{"a", "", "z"}).Assign("v", f(expr.Cols("v", "w")...)).Col("v")
}
