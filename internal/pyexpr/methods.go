package pyexpr

import (
	"maps"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

type (
	e     = expr.Expr
	str   = expr.Str
	times = expr.Dt
)

var maths = map[string]func(e) e{
	"abs": e.Abs, "floor": e.Floor, "ceil": e.Ceil, "sqrt": e.Sqrt, "exp": e.Exp, "expm1": e.Expm1, "log": e.Log, "log10": e.Log10, "log1p": e.Log1p,
	"sin": e.Sin, "cos": e.Cos, "tan": e.Tan, "arcsin": e.ArcSin, "arccos": e.ArcCos, "arctan": e.ArcTan,
	"sinh": e.Sinh, "cosh": e.Cosh, "tanh": e.Tanh, "arcsinh": e.ArcSinh, "arccosh": e.ArcCosh, "arctanh": e.ArcTanh,
}

var plainOfValues = map[string]func(e) e{
	"isna": e.IsNA, "isnull": e.IsNA, "notna": e.NotNA, "notnull": e.NotNA, "abs": e.Abs,
	"sum": e.Sum, "mean": e.Mean, "median": e.Median, "min": e.Min, "max": e.Max, "std": e.Std, "var": e.Var, "count": e.Count, "nunique": e.NUnique,
	"cumsum": e.CumSum, "cummin": e.CumMin, "cummax": e.CumMax,
}

var (
	ends  = map[string]opt.Closed{"both": opt.ClosedBoth, "left": opt.ClosedLeft, "right": opt.ClosedRight, "neither": opt.ClosedNeither}
	types = map[string]dtype.Type{"int": dtype.Int64, "int64": dtype.Int64, "float": dtype.Float64, "float64": dtype.Float64, "str": dtype.String, "bool": dtype.Bool}
)

// choice returns what a word in an argument stands for.
func choice[T any](c call, parameter, fallback string, meanings map[string]T) T {
	meaning, ok := meanings[argument(c, parameter, fallback)]
	if !ok {
		c.fail(c.name, "the argument %s must be one of %q", parameter, slices.Sorted(maps.Keys(meanings)))
	}
	return meaning
}

var methodsOfValues = map[string]method[e]{
	"isin":     {"values", func(x e, c call) e { return x.IsIn(c.given["values"]) }},
	"fillna":   {"value", func(x e, c call) e { return x.FillNA(c.expr("value")) }},
	"round":    {"decimals?", func(x e, c call) e { return x.Round(c.integer("decimals", 0)) }},
	"clip":     {"lower? upper?", func(x e, c call) e { return x.Clip(c.expr("lower"), c.expr("upper")) }},
	"where":    {"cond other?", func(x e, c call) e { return x.Where(c.expr("cond"), c.expr("other")) }},
	"mask":     {"cond other?", func(x e, c call) e { return x.Mask(c.expr("cond"), c.expr("other")) }},
	"map":      {"func", func(x e, c call) e { return x.Map(c.given["func"]) }},
	"astype":   {"dtype", func(x e, c call) e { return x.AsType(choice(c, "dtype", "", types)) }},
	"quantile": {"q?", func(x e, c call) e { return x.Quantile(argument(c, "q", 0.5)) }},
	"shift":    {"periods?", func(x e, c call) e { return x.Shift(c.integer("periods", 1)) }},
	"diff":     {"periods?", func(x e, c call) e { return x.Diff(c.integer("periods", 1)) }},
	"between": {"left right inclusive?", func(x e, c call) e {
		return x.Between(c.expr("left"), c.expr("right"), choice(c, "inclusive", "both", ends))
	}},
}

var plainOfText = map[string]func(str) e{
	"len": str.Len, "lower": str.Lower, "upper": str.Upper, "title": str.Title, "capitalize": str.Capitalize, "casefold": str.CaseFold,
	"isalpha": str.IsAlpha, "isalnum": str.IsAlnum, "isdigit": str.IsDigit, "isdecimal": str.IsDecimal, "isnumeric": str.IsNumeric,
	"isspace": str.IsSpace, "islower": str.IsLower, "isupper": str.IsUpper, "istitle": str.IsTitle,
}

var methodsOfText = map[string]method[str]{
	"contains": {"pat case? na? regex?", func(s str, c call) e {
		return s.Contains(c.text("pat"), c.exactCase(), c.whenMissing(), opt.Regex(argument(c, "regex", true)))
	}},
	"replace": {"pat repl n? case? regex?", func(s str, c call) e {
		return s.Replace(c.text("pat"), c.text("repl"), opt.N(c.integer("n", -1)), c.exactCase(), opt.Regex(argument(c, "regex", false)))
	}},
	"match":      {"pat case? na?", func(s str, c call) e { return s.Match(c.text("pat"), c.exactCase(), c.whenMissing()) }},
	"fullmatch":  {"pat case? na?", func(s str, c call) e { return s.FullMatch(c.text("pat"), c.exactCase(), c.whenMissing()) }},
	"startswith": affixed(str.StartsWith),
	"endswith":   affixed(str.EndsWith),
	"strip":      stripping(str.Strip),
	"lstrip":     stripping(str.LStrip),
	"rstrip":     stripping(str.RStrip),
	"count":      {"pat", func(s str, c call) e { return s.Count(c.text("pat")) }},
	"find":       {"sub", func(s str, c call) e { return s.Find(c.text("sub")) }},
	"get":        {"i", func(s str, c call) e { return s.Get(c.integer("i", 0)) }},
	"zfill":      {"width", func(s str, c call) e { return s.ZFill(c.integer("width", 0)) }},
	"split":      {"pat? n?", func(s str, c call) e { return s.Split(c.text("pat"), opt.N(c.integer("n", -1))) }},
	"slice":      {"start? stop? step?", sliced},
}

func (c call) exactCase() opt.Case { return opt.Case(argument(c, "case", true)) }
func (c call) whenMissing() opt.NA { return opt.NA(argument(c, "na", false)) }

func affixed(test func(str, ...any) e) method[str] {
	return method[str]{"pat na?", func(s str, c call) e {
		affixes, isTuple := c.given["pat"].([]value)
		if !isTuple {
			affixes = []value{c.given["pat"]}
		}
		if c.whenMissing() {
			return test(s, affixes...).Or(s.Len().IsNA())
		}
		return test(s, affixes...)
	}}
}

func stripping(strip func(str, ...string) e) method[str] {
	return method[str]{"to_strip?", func(s str, c call) e {
		if c.given["to_strip"] == nil {
			return strip(s)
		}
		return strip(s, c.text("to_strip"))
	}}
}

func sliced(s str, c call) e {
	start, stop, step := 0, expr.End, c.integer("step", 1)
	if step < 0 {
		start, stop = -1, -expr.End
	}
	return s.Slice(c.integer("start", start), c.integer("stop", stop), opt.Step(step))
}

var fieldsOfTimes = map[string]func(times) e{
	"year": times.Year, "quarter": times.Quarter, "month": times.Month, "day": times.Day, "date": times.Date,
	"hour": times.Hour, "minute": times.Minute, "second": times.Second, "microsecond": times.Microsecond,
	"dayofweek": times.DayOfWeek, "day_of_week": times.DayOfWeek, "weekday": times.DayOfWeek, "dayofyear": times.DayOfYear, "day_of_year": times.DayOfYear,
	"days_in_month": times.DaysInMonth, "is_leap_year": times.IsLeapYear, "is_month_start": times.IsMonthStart, "is_month_end": times.IsMonthEnd,
	"is_quarter_start": times.IsQuarterStart, "is_quarter_end": times.IsQuarterEnd, "is_year_start": times.IsYearStart, "is_year_end": times.IsYearEnd,
	"days": times.Days, "seconds": times.Seconds,
}

var plainOfTimes = map[string]func(times) e{
	"day_name": times.DayName, "month_name": times.MonthName, "normalize": times.Normalize, "total_seconds": times.TotalSeconds,
}

var methodsOfTimes = map[string]method[times]{
	"strftime": {"date_format", func(t times, c call) e { return t.Strftime(c.text("date_format")) }},
	"floor":    {"freq", func(t times, c call) e { return t.Floor(c.text("freq")) }},
}
