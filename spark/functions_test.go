package spark_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// pairs has each value as a beside each as b.
func pairs(values ...any) *frame.DataFrame {
	return frame.New(series.Of("a", values)).Merge(frame.New(series.Of("b", values)), opt.Cross)
}

func arithmeticOf(a, b expr.Expr) []expr.Expr {
	return []expr.Expr{a.Add(b), a.Sub(b), a.Mul(b), a.Div(b), a.FloorDiv(b), a.Mod(b), a.Pow(b), a.Lt(b), a.Ne(b), a.Neg(), a.Abs(), a.Sign()}
}

var inf = math.Inf(1)

func TestArithmetic(t *testing.T) {
	a, b, money := col("a"), col("b"), dtype.Decimal(12, 3)
	t.Run("integers", func(t *testing.T) {
		agree(t, pairs(nil, 0, 1, -1, 2, -7, 63, math.MaxInt64, math.MinInt64), append(arithmeticOf(a, b), a.Round(-1), a.Add(b).Mul(b).Sub(a).Mul(2))...)
	})
	t.Run("unsigned", func(t *testing.T) {
		agree(t, pairs(nil, uint64(0), uint64(3), uint64(1<<63), uint64(math.MaxUint64)), arithmeticOf(a, b)...)
	})
	t.Run("floats", func(t *testing.T) {
		single := dtype.Float32
		agree(t, pairs(nil, 0.0, math.Copysign(0, -1), 1.0, -1.0, 0.1, -2.5, 7.0, 1e30, inf, -inf),
			append(append(arithmeticOf(a, b), a.ArcTan2(b), a.IsIn(0.0, inf), expr.RowMedian(a, b)), arithmeticOf(a.AsType(single), b.AsType(single))...)...)
	})
	t.Run("decimals", func(t *testing.T) {
		a, b := a.AsType(money), b.AsType(money)
		agree(t, pairs(nil, 0.0, 1.005, -2.5, 3.5, 999999999.999), append(arithmeticOf(a, b), a.Round(2), a.Round(0), a.Round(-1), a.Floor(), a.Ceil(), a.Trunc())...)
	})
}

func TestDecimalsThatTakeMoreThan38DigitsOnTheWay(t *testing.T) {
	df := pairs(nil, "0", "-0.000000000000000005", "0.1", "-20.5", "3", "123456789.987654321987654321", "-99999999999999999999.999999999999999999")
	of := func(name string, scale int) expr.Expr { return col(name).AsType(dtype.Decimal(38, scale)) }
	a, b, fine := of("a", 18), of("b", 18), of("b", 18).Clip(-99, 99).AsType(dtype.Decimal(38, 30))
	agree(t, df, a.Mul(b), a.Mul(fine), a.Mul(of("b", 4)), a.FloorDiv(b), a.Mod(b), a.Lt(fine), fine.Ge(a), a.Ne(fine), fine.Lt(math.MaxInt64), fine.Le(-1e12),
		col("a").AsType(dtype.Decimal(20, 18)).FloorDiv(col("b").AsType(dtype.Decimal(20, 18))))
}

// Spark's means of parts are not quite equal, which would leave a trace of spread.
func TestEqualValuesHaveNoSpreadInAnyPartitions(t *testing.T) {
	remote := backendtest.Spark(t).Query(t.Context(), "SELECT id % 40 AS k, (id % 40) / 7 + 0.1D AS v, double(id) AS w FROM range(0, 1000, 1, 7)")
	got := remote.GroupBy("k").Agg(v.Var().As("var"), v.Skew().As("skew"), v.Kurt().As("kurt"), v.Cov(col("w")).As("cov"), col("w").Corr(v).As("corr"))
	backendtest.Equal(t, got.DropDuplicates(), "k,var,skew,kurt,cov,corr\n0,0.0,0.0,0.0,0.0,\n")
}

func TestFunctionsOfFloats(t *testing.T) {
	x := col("x")
	agree(t, frame.New(series.Of("x", []any{nil, 0.0, 1.0, -1.0, 0.5, -2.5, 2.675, 1e-12, 1000.0, 536870912.0, 1e300, inf, -inf})),
		x.Sqrt(), x.Cbrt(), x.Exp(), x.Expm1(), x.Log(), x.Log2(), x.Log10(), x.Log1p(), x.ArcSin(), x.ArcCos(), x.ArcTan(), x.Sinh(), x.Cosh(), x.Tanh(),
		x.ArcSinh(), x.ArcCosh(), x.ArcTanh(), x.Round(0), x.Round(2), x.Round(-2), x.Round(300), x.Floor(), x.Ceil(), x.Trunc(), x.IsInf())
}

var scalarTypes = []dtype.Type{
	dtype.Bool, dtype.Int8, dtype.Int64, dtype.Uint8, dtype.Uint32, dtype.Uint64, dtype.Float32, dtype.Float64, dtype.Decimal(9, 2), dtype.String,
}

func castsOf(x expr.Expr, types ...dtype.Type) (all []expr.Expr) {
	for _, to := range types {
		all = append(all, x.AsType(to))
	}
	return all
}

func TestCasts(t *testing.T) {
	x, berlin := col("x"), dtype.Timestamp(dtype.Nanosecond, "Europe/Berlin")
	for name, values := range map[string][]any{
		"integers": {nil, 0, -1, 127, 128, 256, 1 << 53, math.MaxInt64, math.MinInt64},
		"floats":   {nil, 0.0, math.Copysign(0, -1), -0.9, 1.005, 255.9, 1e-5, 1e15, 1e16, 2e23, 5e-324, float64(1 << 63), 1e300, inf},
		"texts":    {nil, "", " 12 ", "+7", "-0", "1.5", ".5", "5.", "1e2", "1d", "0x1p2", "1_0", "inf", "-Infinity", "nan", "1e999", "TRUE", "t", "٣", "18446744073709551615"},
	} {
		t.Run(name, func(t *testing.T) { agree(t, frame.New(series.Of("x", values)), castsOf(x, scalarTypes...)...) })
	}
	t.Run("times", func(t *testing.T) {
		texts := []any{
			nil, "2024", "2024-02", "2024-02-29", "2023-02-29", "1969-12-31 23:59:59.5", "2024-03-31 02:30", "2024-10-27T02:30:00", "1500-01-01 1:02:03",
			"2024-01-01T00:00:00.123456789Z", "2024-01-01 05:00 +05:30", "1 days 02:00:00", "-1 days +23:00:00.5", "1h30m", "-1.5ms", "03:04:05", "soon",
		}
		all := castsOf(x, dtype.Date, dtype.Timestamp(dtype.Millisecond, ""), berlin, dtype.Duration(dtype.Millisecond))
		for _, e := range all {
			all = append(all, e.AsType(dtype.String), e.AsType(dtype.Int64))
		}
		agree(t, frame.New(series.Of("x", texts)), append(all, x.AsType(berlin).AsType(dtype.Date), x.ToTimedelta(opt.Coerce))...)
	})
}

func TestFloatsAreSpelledWithTheirShortestDigits(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), []float64(nil)
	for i := range 1000 {
		values = append(values, math.Float64frombits(random.Uint64()), random.Float64()*1000, math.Ldexp(1, i-500), float64(random.Int64()))
	}
	df := frame.New(series.Of("x", values))
	spelled := map[string]expr.Expr{"double": col("x").AsType(dtype.String), "single": col("x").Clip(-1e38, 1e38).AsType(dtype.Float32).AsType(dtype.String)}
	sameRows(t, project(backendtest.On(t, backendtest.Spark(t), df), spelled), project(df, spelled))
}

func TestTexts(t *testing.T) {
	df := frame.New(series.Of("s", []any{
		nil, "", " ", "abc", "a,b,,c,", "  two\u00a0words \x1f", "Straße İıǅ ΟΔΟΣ ﬁ", "it's McDonald's 2nd", "-12", "٣²½", "😀a😀", "a\nb\n", "𐐨𐐀 x", `\E.$1\`, "Title Case",
	}))
	x := col("s")
	s, pattern := x.Str(), opt.Regex(true)
	agree(t, df,
		s.Len(), s.Lower(), s.Upper(), s.Title(), s.Capitalize(), s.SwapCase(), s.CaseFold(), s.Strip(), s.LStrip("a😀"), s.RStrip(",c"), s.RemovePrefix("a"), s.RemoveSuffix("😀"),
		s.Slice(1, -1), s.Slice(-2, expr.End), s.Slice(0, expr.End, opt.Step(2)), s.Get(-1), s.Get(2), s.RJust(5), s.Center(6, opt.FillChar('é')), s.ZFill(5), s.Repeat(2), s.Find("b"), s.RFind("😀"), s.RFind(""),
		s.IsAlpha(), s.IsAlnum(), s.IsDecimal(), s.IsDigit(), s.IsNumeric(), s.IsSpace(), s.IsLower(), s.IsUpper(), s.IsTitle(), s.IsASCII(), x.Lt("\uffee"), s.Cat("-", x),
		s.Split(","), s.Split(""), s.Split("", opt.N(1)), s.RSplit(",", opt.N(2)), s.RSplit("", opt.N(1)), s.Split(`\E`, opt.Regex(false)), s.Split(`(,)`, pattern, opt.N(2)), s.Split(`\b`, pattern),
		s.Replace("", "|"), s.Replace(",", "$0", opt.N(2)), s.Replace(`\w*`, `<\g<0>1>`, pattern), s.Replace(`(a)|(b)`, `\2$\\`, pattern, opt.N(1)), s.Replace(`x*`, "-", pattern), s.Replace(`$`, "!", pattern),
		s.Contains(`^b$`), s.Contains(`(?m)^b$`), s.Contains(`STRASSE|ς`, opt.Case(false)), s.Contains(`\d`), s.Contains(`[[:alpha:]&&]\s`), s.FullMatch(`.*`), s.Count(``), s.Count(`\b`),
		s.Extract(`a(,)?`), s.Extract(`(\W+)`), s.FindAll(`\w+`), s.FindAll(`a?`),
	)
}

func TestTimesAroundChangesOfTheClocks(t *testing.T) {
	var instants []any
	for _, text := range []string{
		"1901-05-05T12:00:00Z", "1969-12-31T23:59:59.999999999Z", "2018-11-04T03:00:00Z", "2021-01-03T00:30:00Z", "2024-02-29T23:30:00Z", "2024-03-30T01:30:00Z",
		"2024-03-31T02:30:00Z", "2024-06-15T00:00:00Z", "2024-10-26T00:30:00Z", "2024-10-27T00:45:00Z", "2024-10-27T02:30:00Z", "2024-12-31T23:00:00Z", "2200-07-01T00:00:00Z",
	} {
		at, err := time.Parse(time.RFC3339Nano, text)
		must(t, err)
		instants = append(instants, at)
	}
	df := frame.New(series.Of("x", append(instants, nil)))
	var all []expr.Expr
	for _, zone := range []string{"Europe/Berlin", "America/Sao_Paulo", "+05:45"} {
		x := col("x").Dt().TzLocalize("UTC").Dt().TzConvert(zone).Dt()
		all = append(all, x.Hour(), x.Date(), x.Strftime("%F %T.%f %z %a %-d %U %G-%V %I%p"), x.Normalize(), x.Round("h"), x.Offset("D"), x.DateOffset(0, -1, 1), x.ToPeriod("W"),
			col("x").Dt().TzLocalize(zone), col("x").Dt().TzLocalize(zone, opt.AmbiguousLater, opt.ShiftForward), col("x").Dt().TzLocalize(zone, opt.AmbiguousEarlier, opt.ShiftBackward))
	}
	for _, freq := range []string{"B", "-3B", "0W-WED", "2ME", "BMS", "-1BQE-FEB", "YS-JUL", "SME", "-2SMS-10", "90min"} {
		all = append(all, col("x").Dt().Offset(freq))
	}
	agree(t, df, append(all, col("x").Dt().EndTime("Q-NOV"), col("x").Dt().Ceil("7min"), col("x").Dt().IsQuarterEnd(), col("x").Dt().Nanosecond())...)
}

func TestListsAndStructs(t *testing.T) {
	x := expr.When(col("a").Eq(9)).Then(nil).Otherwise(expr.ListOf(col("a"), col("b"), col("a")))
	l, other := x.List(), expr.ListOf(col("b"), 1)
	agree(t, pairs(nil, 1, 9, math.MaxInt64), l.Len(), l.Get(col("b")), l.Get(-3), l.Slice(1, -1), l.Contains(col("b")), l.Sum(), l.Mean(), l.Min(), l.Sort(opt.Ascending(false)), l.Unique(),
		x.Lt(other), x.Eq([]int{1, 1, 1}), x.AsType(dtype.List(dtype.Int8)), x.AsType(dtype.String), expr.StructOf(col("a"), x.As("A")), expr.ListOf(x, other).List().Max())
}
