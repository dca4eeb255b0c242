package dialect

import (
	"math"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

var arithmetic = map[string]translation{
	"Add": func(c *call) string {
		if c.Type.IsText() {
			return c.spell("concat($1, $2)")
		}
		return c.combine("+", "try_add")
	},
	"Sub":       func(c *call) string { return c.combine("-", "try_subtract") },
	"Mul":       func(c *call) string { return c.combine("*", "try_multiply") },
	"Div":       dividing("($1 div nullif($2, 0))", (*Writer).divide),
	"FloorDiv":  dividing("(($1 div nullif($2, 0)) - IF(try_mod($1, $2) != 0 AND ($1 < 0) != ($2 < 0), 1, 0))", (*Writer).floorDivide),
	"Mod":       dividing("(try_mod($1, $2) + IF(try_mod($1, $2) != 0 AND ($1 < 0) != ($2 < 0), $2, 0))", (*Writer).modulo),
	"Remainder": dividing("try_mod($1, $2)", func(_ *Writer, x, y string) string { return SQL("try_mod($1, $2)", x, y) }),
	"Pow":       power,
	"Neg":       turning("(-$1)"),
	"Abs":       turning("abs($1)"),
}

// number makes NaN missing, and rounds a double to the type.
func number(x string, t dtype.Type) string {
	if x = SQL("nanvl($1, NULL)", x); t == dtype.Float32 {
		return cast(x, t)
	}
	return x
}

func (c *call) combine(operator, trying string) string {
	plain := c.spell("($1 $3 $2)", operator)
	switch t := c.Type; {
	case t.IsFloat():
		return number(plain, t)
	case c.typeOf(1).IsFloat():
		return c.fit(number(plain, dtype.Float64), dtype.Float64, t)
	case isDecimal(t) && operator == "*" && t.Scale() < c.typeOf(0).Scale()+c.typeOf(1).Scale():
		return c.roundedProduct()
	case t != dtype.Uint64 && len(c.whole[0])+len(c.whole[1]) > 100: // Spark's own error saves repeating them
		return cast(plain, t)
	case isDecimal(t) && t.Precision() < dtype.MaxPrecision:
		return cast(plain, t)
	case isDecimal(t):
		return c.orFail(SQL("try_cast($1 AS $2)", c.spell("$3($1, $2)", trying), TypeName(t)))
	case t == dtype.Uint64:
		return c.orFail(tryFit(c.Writer, c.spell("$3($1, $2)", trying), Carrier(t), t))
	}
	return c.orFail(c.spell("$3($1, $2)", trying))
}

// dividing takes the SQL for exact numbers, and the maker of that for doubles.
func dividing(exact string, floats func(w *Writer, x, y string) string) translation {
	return func(c *call) string {
		name := c.Func.Name
		switch t := c.typeOf(1); {
		case t.IsFloat():
			x, y := c.args[0], c.args[1]
			if c.typeOf(0) != dtype.Float64 {
				x, y = cast(x, dtype.Float64), cast(y, dtype.Float64)
			}
			if c.Type.IsFloat() {
				return number(floats(c.Writer, x, y), c.Type)
			}
			return c.fit(number(floats(c.Writer, x, y), t), t, c.Type)
		case name == "Mod" || name == "Remainder":
			return cast(c.spell(exact), c.Type)
		case isDecimal(Carrier(t)): // div would give a BIGINT
			quotient := c.exactQuotient(c.spell("$1 - try_mod($1, $2)"), c.args[1], Carrier(t))
			return cast(c.spell("$3 - IF(try_mod($1, $2) != 0 AND ($1 < 0) != ($2 < 0), 1, 0)", quotient), c.Type)
		}
		return c.spell("IF($1 = $3 AND $2 = -1, $4, $5)", int64(math.MinInt64), c.fail(), c.spell(exact))
	}
}

// divide gives infinities where Spark would fail. Only pow tells the sign of a zero.
func (w *Writer) divide(x, y string) string {
	if constant, err := strconv.ParseFloat(strings.Trim(y, "(D)"), 64); err == nil && constant != 0 {
		return SQL("($1 / $2)", x, y)
	}
	return w.with("IF($2 = 0, $1 * pow($2, -1D), $1 / $2)", x, y)
}

func (w *Writer) modulo(x, y string) string {
	return w.let(SQL("try_mod($1, $2)", x, y), func(rest string) string {
		return SQL("CASE WHEN $1 = 0 THEN 0D * signum($2) WHEN ($1 < 0) != ($2 < 0) THEN $1 + $2 ELSE $1 END", rest, y)
	})
}

func (w *Writer) floorDivide(x, y string) string {
	quotient := w.with("(($1 - $3) / $2 - IF($3 != 0 AND ($3 < 0) != ($2 < 0), 1D, 0D))", x, y, SQL("($1 % $2)", x, y))
	return SQL("IF($2 = 0, $1 * pow($2, -1D), $3)", x, y, w.let(quotient, func(q string) string {
		return SQL("IF($1 = 0, 0D * signum($2 / $3), rint($1) - IF(rint($1) - $1 = 0.5D, 1D, 0D))", q, x, y) // as in Python, a half goes down
	}))
}

func power(c *call) string {
	if c.Type.IsFloat() { // Java has no answer for 1 to an infinite power
		raised := c.spell("CASE WHEN $2 = 2 THEN double($1) * $1 WHEN $1 = 1 OR $2 = 0 OR $1 = -1 AND abs($2) = $3 THEN 1D ELSE pow($1, $2) END", infinity)
		return number(raised, c.Type)
	}
	// Beyond 64 factors only their parity matters, or else the product overflows anyway.
	wide := dtype.Decimal(20, 0)
	factors := c.spell("array_repeat($3, CAST(IF($2 > 66, 66 + $2 % 2, $2) AS INT))", cast(c.args[0], wide))
	product := c.fold(factors, cast("1", wide), func(product, factor string) string {
		return SQL("try_cast(try_multiply($1, $2) AS DECIMAL(20,0))", product, factor)
	})
	return c.spell("CASE WHEN $2 = 0 OR $1 = 1 AND coalesce($2 >= 0, true) THEN $3 ELSE $4 END",
		cast("1", c.Type), c.orFail(c.spell("IF($2 < 0, NULL, $3)", tryFit(c.Writer, product, wide, c.Type))))
}

func turning(text string) translation {
	return func(c *call) string {
		switch c.Type.Storage() {
		case dtype.Bool, dtype.Uint64:
			return c.args[0]
		case dtype.Int64:
			return c.spell("IF($1 = $2, $3, $4)", int64(math.MinInt64), c.fail(), c.spell(text))
		}
		return c.spell(text)
	}
}

// floorDiv divides an integer by a positive one.
func (w *Writer) floorDiv(x string, by int64) string {
	if by == 1 {
		return x
	}
	return w.with("(($1 div $2) - IF($1 % $2 < 0, 1, 0))", x, long(by))
}

// floor rounds a double down and leaves it a double, which Spark's own does not.
func (w *Writer) floor(x string) string { return w.with("(rint($1) - IF(rint($1) > $1, 1D, 0D))", x) }

// truncate drops the fraction of a double.
func (w *Writer) truncate(x string) string {
	return w.let(x, func(x string) string { return SQL("(signum($1) * $2)", x, w.floor("abs("+x+")")) })
}
