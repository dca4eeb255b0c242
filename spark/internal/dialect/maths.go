package dialect

import (
	"math"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

var mathematics = map[string]translation{
	"Sqrt": ofFloat("sqrt($1)"), "Cbrt": ofFloat("cbrt($1)"), "Exp": ofFloat("exp($1)"), "Expm1": ofFloat("expm1($1)"),
	"Sin": ofFloat("sin($1)"), "Cos": ofFloat("cos($1)"), "Tan": ofFloat("tan($1)"),
	"ArcSin": ofFloat("asin($1)"), "ArcCos": ofFloat("acos($1)"), "ArcTan": ofFloat("atan($1)"),
	"Sinh": ofFloat("sinh($1)"), "Cosh": ofFloat("cosh($1)"), "Tanh": ofFloat("tanh($1)"),
	// Spark's logarithms are missing where they should be infinite, and its log2 misses powers of two.
	"Log":   ofFloat("IF($1 = 0, double('-inf'), ln($1))"),
	"Log10": ofFloat("IF($1 = 0, double('-inf'), log10($1))"),
	"Log1p": ofFloat("IF($1 = -1, double('-inf'), log1p($1))"),
	"Log2":  ofFloat("CASE WHEN $1 = 0 THEN double('-inf') WHEN pow(2D, rint(log2($1))) = $1 THEN rint(log2($1)) ELSE log2($1) END"),
	// Its own of these lose digits near zero and overflow far from it, and its atan2 takes -0 for 0.
	"ArcSinh": ofFloat("signum($1) * IF(abs($1) > 1e9D, ln(abs($1)) + ln(2D), log1p(abs($1) + $1 * $1 / (1D + sqrt(1D + $1 * $1))))"),
	"ArcCosh": ofFloat("CASE WHEN $1 > 1e9D THEN ln($1) + ln(2D) WHEN $1 >= 1 THEN log1p($1 - 1D + sqrt(($1 - 1D) * ($1 + 1D))) END"),
	"ArcTanh": ofFloat("atanh($1)"),
	"ArcTan2": ofFloat("IF($1 = 0 AND $2 IS NOT NULL, signum(pow($1, -1D)) * IF($2 < 0 OR pow($2, -1D) < 0, pi(), 0D), atan2($1, $2))"),

	"RowCount": func(c *call) string {
		return "bigint(size(array_compact(array(" + Join(c.args, ", ", func(_ int, x string) string { return present(x, "0") }) + "))))"
	},
	"IsInf": func(c *call) string { return c.spell("(abs($1) = $2)", infinity) },
	"Sign":  func(c *call) string { return cast(c.spell("signum($1) + 0D"), c.Type) },
	"RowMedian": func(c *call) string {
		return c.with("IF(size($1) % 2 = 1, get($1, int(size($1) div 2)), nanvl(get($1, int(size($1) div 2) - 1) / 2 + get($1, int(size($1) div 2)) / 2, NULL))",
			SQL("sort_array(array_compact(array($1)))", strings.Join(c.args, ", ")))
	},

	"Round": rounding("bround($1, $2)", func(_ *Writer, x string) string { return SQL("rint($1)", x) }),
	"RoundAway": rounding("round($1, $2)", func(w *Writer, x string) string {
		return w.with("IF(abs($1 - rint($1)) = 0.5D, $1 + signum($1) * 0.5D, rint($1))", x)
	}),
	"Floor": rounding("floor($1, $2)", (*Writer).floor),
	"Ceil":  rounding("ceil($1, $2)", func(w *Writer, x string) string { return SQL("(-$1)", w.floor("(-"+x+")")) }),
	"Trunc": rounding("IF($1 < 0, ceil($1, $2), floor($1, $2))", (*Writer).truncate),
}

func ofFloat(text string) translation {
	return func(c *call) string { return number(c.spell(text), dtype.Float64) }
}

// rounding takes the SQL for a decimal and its places, and the maker of that for a whole double.
func rounding(exact string, whole func(w *Writer, x string) string) translation {
	return func(c *call) string {
		given, _ := c.integer(1)
		t, x, places := c.typeOf(0), c.args[0], int(min(max(given, -400), 400))
		switch {
		case t.IsFloat():
			return c.roundFloat(x, t, places, whole)
		case !t.IsNumeric() || places >= t.Scale():
			return x
		case t.IsInteger():
			t = dtype.Decimal(21, 0)
			x = cast(x, t)
		}
		if places < 1-dtype.MaxPrecision {
			return c.Refuse("%s to more than %d places before the point", c.Func.Name, dtype.MaxPrecision-1)
		}
		return c.fit(SQL(exact, x, places), dtype.Decimal(dtype.MaxPrecision, 0), c.Type)
	}
}

// roundFloat scales, rounds and scales back, each in the float's own precision.
func (w *Writer) roundFloat(x string, t dtype.Type, places int, whole func(w *Writer, x string) string) string {
	rounded := func(x string) string { return whole(w, cast(cast(x, t), dtype.Float64)) }
	scale := cast(double(math.Pow10(max(places, -places))), t)
	switch {
	case places == 0:
		return cast(rounded(x), t)
	case places < 0:
		return number(w.with("IF($1 = 0, $1, $1 * $2)", rounded(SQL("$1 / $2", x, scale)), scale), t)
	}
	return cast(w.with("IF(abs($1) < $4, $1 / $2, $3)", rounded(SQL("$1 * $2", x, scale)), scale, x, infinity), t)
}
