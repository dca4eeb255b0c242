package frame_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

var berlin = dtype.Timestamp(dtype.Millisecond, "Europe/Berlin")

// rising has three values of each type in order, spelled as they are written.
var rising = map[dtype.Type][3]string{
	dtype.Int8: {"-128", "0", "127"}, dtype.Int16: {"-32768", "5", "32767"}, dtype.Int32: {"-2147483648", "-1", "2147483647"},
	dtype.Int64: {"-9223372036854775808", "0", "9223372036854775807"},
	dtype.Uint8: {"0", "128", "255"}, dtype.Uint16: {"0", "32768", "65535"}, dtype.Uint32: {"0", "2147483648", "4294967295"},
	dtype.Uint64:  {"0", "9223372036854775808", "18446744073709551615"},
	dtype.Float32: {"-inf", "0.1", "16777216.0"}, dtype.Float64: {"-1e+300", "5e-324", "inf"},
	dtype.Decimal(38, 2): {"-" + strings.Repeat("9", 36) + ".99", "-0.01", "184467440737095516.16"},
	dtype.String:         {"Z", "a", "é"}, dtype.Binary: {"a", "ab", "b"},
	dtype.Date:                            {"0001-01-01", "1969-12-31", "9999-12-31"},
	dtype.Timestamp(dtype.Nanosecond, ""): {"1700-01-01 00:00:00", "2024-01-01 00:00:00", "2024-01-01 00:00:00.000000001"},
	berlin:                                {"2024-10-27 02:30:00+02:00", "2024-10-27 02:15:00+01:00", "2025-01-01 00:00:00+01:00"},
	dtype.Duration(dtype.Second):          {"-1 days +23:59:59", "0 days 00:00:00", "400 days 01:00:00"},
}

func TestEveryTypeSortsGroupsAndCompares(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for typ, values := range rising {
			spell := strings.NewReplacer("A", values[0], "B", values[1], "C", values[2]).Replace
			df, v := backendtest.CSV(t, b, spell("i,v\n0,C\n1,\n2,A\n3,B\n4,C\n5,A\n"), opt.Types{"v": typ}), expr.Col("v")
			t.Run(typ.String(), func(t *testing.T) {
				backendtest.Equal(t, df.SortValues("v"), spell("i,v\n2,A\n5,A\n3,B\n0,C\n4,C\n1,\n"))
				backendtest.Equal(t, df.SortBy(v.Desc().NAFirst()).Head(4), spell("i,v\n1,\n0,C\n4,C\n3,B\n"))
				backendtest.Equal(t, df.GroupBy("v").With(opt.DropNA(false)).Sum(), spell("v,i\nA,7\nB,3\nC,4\n,1\n"))
				backendtest.Equal(t, df.Tail(5).Agg(v.Min().As("a"), v.Max().As("b"), v.First().As("c"), v.Last().As("d")), spell("a,b,c,d\nA,C,A,A\n"))
				middle := expr.Lit(values[1]).AsType(typ)
				backendtest.Equal(t, df.Filter(v.Le(middle)).Select("i"), "i\n2\n3\n5\n")
				backendtest.Equal(t, df.Head(2).Assign("v", v.FillNA(middle).AsType(dtype.String).AsType(typ)), spell("i,v\n0,C\n1,B\n"))
			})
		}
	})
}

func TestExpressionsOnOneValue(t *testing.T) {
	v, money, day := expr.Col("v"), dtype.Decimal(10, 2), 24*time.Hour
	cases := []struct {
		typ        dtype.Type
		value      string
		e          expr.Expr
		want, kind string
	}{
		// Literals are never truncated to a column's type.
		{dtype.Int8, "100", v.Lt(300), "True", "bool"},
		{dtype.Int8, "100", v.Add(100), "200", "int64"},
		{dtype.Int64, "2", v.Ge(2.5), "False", "bool"},
		{dtype.Uint8, "3", v.Gt(-1), "True", "bool"},
		{dtype.Uint64, "18446744073709551615", v.Eq(-1), "False", "bool"},
		{dtype.Uint64, "18446744073709551615", v.Sub(1), "18446744073709551614", "uint64"},
		{dtype.Int64, "9007199254740993", v.FillNA(0.0), "9007199254740993", "int64"},
		{dtype.Int64, "", v.FillNA(0.5), "0.5", "float64"},
		{dtype.Float32, "0.1", v.Eq(0.1), "True", "bool"},
		{dtype.Float32, "inf", v.Eq(1e300), "False", "bool"},
		{dtype.Date, "2024-01-31", v.Lt("2024-01-31 00:00:01"), "True", "bool"},
		{dtype.Int64, "9007199254740993", expr.When(v.Gt(0)).Then(v).When(v.Lt(0)).Then(1.0).Otherwise(0.0), "9007199254740993", "int64"},
		{money, "1.50", v.Mul(expr.When(v.Gt(9)).Then(2).When(v.Gt(1)).Then(0.5).Otherwise(1)), "0.750", "decimal(12,3)"},
		{dtype.Date, "", expr.When(v.NotNA()).Then(v).When(v.IsNA()).Then("2024-01-31").Otherwise("2025"), "2024-01-31", "date"},
		{dtype.Float32, "0.1", v.Mul(v.Gt(0)), "0.1", "float32"},
		{dtype.Uint64, "9223372036854775809", v.Mul(-1), "-9223372036854775809", "decimal(38,0)"},
		{dtype.Duration(dtype.Second), "25h", v.Gt("1 days"), "True", "bool"},
		{money, "0.10", v.Mul(expr.When(v.Gt(0)).Then(0.1).When(v.Lt(0)).Then(0).Otherwise(1)), "0.010", "decimal(12,3)"},
		{dtype.Int64, "0", expr.When(v.Gt(0)).Then(v).When(v.Eq(0)).Then(9007199254740993).Otherwise(2.0), "9007199254740993", "int64"},
		{dtype.Date, "9999-12-31", v.Add(expr.When(v.IsNA()).Then(day).Otherwise(time.Hour)), "9999-12-31 01:00:00", "timestamp[s]"},
		{dtype.Date, "9999-12-31", v.FillNA("2024-01-01 08:00"), "9999-12-31 00:00:00", "timestamp[us]"},
		// A comparison never fails for want of range.
		{dtype.Date, "9999-12-31", v.Gt(time.Date(2024, 1, 1, 0, 0, 0, 1, time.UTC)), "True", "bool"},
		{dtype.Date, "0001-01-01", v.Lt(time.Date(2024, 1, 1, 0, 0, 0, 1, time.UTC)), "True", "bool"},
		{dtype.Timestamp(dtype.Nanosecond, ""), "2024-01-01", v.Lt("9999-12-31").And(v.Gt(time.Time{})), "True", "bool"},
		{dtype.Decimal(12, 2), "-1234567890.50", v.Lt(1e-30), "True", "bool"},
		{dtype.Timestamp(dtype.Nanosecond, ""), "2262-04-11 23:47:16.854775807", v.Lt("9999-12-31"), "True", "bool"},
		{dtype.Date, "0001-01-01", v.Lt(time.Unix(0, -math.MaxInt64).UTC()), "True", "bool"},
		{dtype.Date, "2024-01-01", v.Eq(v.AsType(dtype.Timestamp(dtype.Nanosecond, ""))), "True", "bool"},
		// Python's answers, where the rounded quotient is whole.
		{dtype.Float64, "1", v.Mod(0.1), "0.09999999999999995", "float64"},
		{dtype.Float64, "1", v.FloorDiv(0.1), "9.0", "float64"},
		{dtype.Float64, "-1", v.Mod(0.1), "5.551115123125783e-17", "float64"},
		{dtype.Float64, "5.367465601246978e12", v.FloorDiv(0.0016702910601130022), "3213491186909571.0", "float64"},
		{dtype.Float64, "1e300", v.Mod(7), "1.0", "float64"},
		// Missing values.
		{dtype.Int64, "7", v.FloorDiv(0), "", "int64"},
		{dtype.Int64, "7", v.Mod(0), "", "int64"},
		{dtype.Int64, "7", v.Add(nil), "", "int64"},
		{dtype.Float64, "inf", v.Sub(v), "", "float64"},
		{dtype.Bool, "", v.Or(true), "True", "bool"},
		{dtype.Bool, "", v.And(true), "", "bool"},
		// Decimals are exact.
		{money, "0.10", v.Add(0.2), "0.30", "decimal(11,2)"},
		{money, "19.99", v.Mul(1.1), "21.989", "decimal(12,3)"},
		{money, "-7.50", v.FloorDiv(2), "-4", "decimal(10,0)"},
		{money, "-7.50", v.Mod(2), "0.50", "decimal(11,2)"},
		{dtype.Decimal(38, 18), "-20.5", v.Mul(v), "420.25000000000000000000", "decimal(38,20)"},
		{dtype.Decimal(38, 4), "11.1235", v.Mul(0.0725), "0.80645375", "decimal(38,8)"},
		{dtype.Decimal(38, 20), "-0.00000000000000000005", v.Mul(0.1), "-0.00000000000000000001", "decimal(38,20)"},
		{dtype.Float64, "1e-300", v.AsType(dtype.Decimal(38, 25)).Eq(0), "True", "bool"},
		{money, "1.00", v.Div(8), "0.125", "float64"},
		{money, "0.10", v.Gt(0.099), "True", "bool"},
		{money, "-2.99", v.Abs().Neg().AsType(dtype.Int8), "-2", "int8"},
		{money, "2.25", v.AsType(dtype.Decimal(3, 1)), "2.3", "decimal(3,1)"},
		{dtype.Float64, "1.005", v.AsType(money), "1.01", "decimal(10,2)"},
		// A duration is absolute time, across a change of the clocks too.
		{berlin, "2024-03-30 12:00:00", v.Add(day), "2024-03-31 13:00:00+02:00", "timestamp[ms, Europe/Berlin]"},
		{berlin, "2024-01-01 00:30:00", v.AsType(dtype.Date), "2024-01-01", "date"},
		{berlin, "2024-01-01 01:00:00", v.Eq(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)), "True", "bool"},
		{berlin, "2024-01-01 01:00:00", v.Eq("2024-01-01 01:00"), "True", "bool"},
		{dtype.Date, "2024-03-01", v.Sub("2024-02-01"), "29 days 00:00:00", "duration[s]"},
		{dtype.Date, "9999-12-30", v.Add(day), "9999-12-31 00:00:00", "timestamp[s]"},
		{dtype.Timestamp(dtype.Second, ""), "1969-12-31 23:59:59", v.AsType(dtype.Date), "1969-12-31", "date"},
		{dtype.Duration(dtype.Second), "90s", v.Mul(1.5), "0 days 00:02:15", "duration[s]"},
		{dtype.Duration(dtype.Second), "90s", v.FloorDiv(time.Minute), "1", "int64"},
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for _, c := range cases {
			df := backendtest.CSV(t, b, "i,v\n0,"+c.value+"\n", opt.Types{"v": c.typ}).Assign("v", c.e)
			var got strings.Builder
			err := df.WriteCSV(t.Context(), &got)
			if want := "i,v\n0," + c.want + "\n"; err != nil || got.String() != want {
				t.Errorf("%s of %s gives %q and %v, want %q", c.value, c.typ, &got, err, want)
			}
			if got := df.Col("v").Type().String(); got != c.kind {
				t.Errorf("%s of %s gives %s, want %s", c.value, c.typ, got, c.kind)
			}
		}
	})
}

func TestAggregatesStayExact(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		v := expr.Col("v")
		money := backendtest.CSV(t, b, "k,v\na,0.10\na,0.20\nb,\na,-0.05\na,0.25\n", opt.Types{"v": dtype.Decimal(4, 2)})
		backendtest.Equal(t, money.GroupBy("k").Agg(v.Sum(), v.Mean().As("mean")), "k,v,mean\na,0.50,0.125\nb,0.00,\n")

		large := backendtest.CSV(t, b, "v\n9223372036854775808\n9223372036854775806\n1\n")
		backendtest.Equal(t, large.Agg(v.Sum()), "v\n18446744073709551615\n")

		far := backendtest.CSV(t, b, "k,v\nfar,4000000001.5\nflat,0.0173\nfar,4000000003.5\nflat,0.0173\nfar,4000000005.5\nflat,0.0173\none,2.5\n")
		backendtest.Equal(t, far.GroupBy("k").Std(), "k,v\nfar,2.0\nflat,0.0\none,\n")

		// The sum of these in nanoseconds is past 64 bits.
		years := backendtest.CSV(t, b, "v\n2200-01-01\n2200-01-03\n2200-01-08\n", opt.Types{"v": dtype.Timestamp(dtype.Nanosecond, "")})
		backendtest.Equal(t, years.Agg(v.Mean()), "v\n2200-01-04 00:00:00\n")

		backendtest.Equal(t, years.Head(2).Agg(v.Std().Div(time.Hour).Gt(33.94).And(v.Std().Lt("33h57m"))), "v\nTrue\n") // 24√2 hours

		tenths := backendtest.CSV(t, b, "k,v\nb,1e16\n"+strings.Repeat("a,0.1\nb,1\n", 1000)+"b,-1e16\n")
		backendtest.Equal(t, tenths.GroupBy("k").Sum(), "k,v\na,100.0\nb,1000.0\n")
		backendtest.Equal(t, backendtest.CSV(t, b, "k,v\na,inf\na,1\nb,inf\nb,-inf\n").GroupBy("k").Sum(), "k,v\na,inf\nb,\n")

		glued := backendtest.CSV(t, b, "a,b\nab,c\na,bc\nab,c\n")
		backendtest.Equal(t, glued.GroupBy("a", "b").Size().ToFrame(), "a,b,size\na,bc,1\nab,c,2\n")
	})
}

func TestValuesThatDoNotFitAreErrors(t *testing.T) {
	v, widest := expr.Col("v"), dtype.Decimal(38, 0)
	const half = "-85070591730234615865843651857942052864" // of the least 128-bit integer
	for _, c := range []struct {
		typ   dtype.Type
		value string
		e     expr.Expr
		want  string
	}{
		{widest, half, v.Add(v).Max(), "overflows decimal(38,0)"},
		{widest, half, v.Mul(v).Max(), "overflows decimal(38,0)"},
		{widest, half, v.Sum(), "overflows decimal(38,0)"},
		{dtype.Float64, "1e300", v.AsType(dtype.Float32).Max(), "does not fit float32"},
		{dtype.Float64, "inf", v.AsType(dtype.Int64).Max(), "does not fit int64"},
		{dtype.Date, "9999-12-31", v.AsType(dtype.Timestamp(dtype.Nanosecond, "")).Max(), "does not fit timestamp[ns]"},
		{dtype.String, "2024-10-27 02:30", v.AsType(berlin).Max(), "as the clocks change"},
		{dtype.Date, "2024-01-01", v.Gt("2024-02-30").Max(), "does not spell one value of type date"},
	} {
		df := backendtest.CSV(t, local.Backend{}, "v\n"+c.value+"\n"+c.value+"\n", opt.Types{"v": c.typ})
		if _, err := df.Agg(c.e).Compute(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s of %s: got %v, want %s", c.value, c.typ, err, c.want)
		}
	}
}
