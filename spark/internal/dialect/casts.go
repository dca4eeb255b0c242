package dialect

import (
	"math"
	"math/big"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
)

var casts = map[string]translation{
	"AsType": func(c *call) string {
		from := c.typeOf(0)
		if !fn.CanFail(&fn.Term{Type: c.Type, Func: c.Func, Args: []*fn.Term{fn.Column(dtype.Field{Type: from})}}) {
			return cast(c.args[0], c.Type)
		}
		return c.convert(c.args[0], from, c.Type, c.fail())
	},
	"TryCast":    func(c *call) string { return c.convert(c.args[0], c.typeOf(0), c.Type, "") },
	"Categorize": func(c *call) string { return c.convert(c.args[0], c.typeOf(0), c.Type, "") },
	"Retype":     template("$1"),
	"Widen": func(c *call) string {
		beyond := c.fail()
		if !isDecimal(c.Type) {
			beyond = SQL("IF($1 < 0, $2, $3)", ticks(c.args[0], c.typeOf(0)), int64(-math.MaxInt64), int64(math.MaxInt64))
		} else if holdsAll(c.Type, c.typeOf(0)) {
			return cast(c.args[0], c.Type)
		}
		return c.convert(c.args[0], c.typeOf(0), c.Type, beyond)
	},
	"ToNumeric": func(c *call) string {
		return c.toNumeric(SQL("IF($1 = '', NULL, $2)", trimmed(c.args[0]), c.fail()))
	},
	"CoerceToNumeric": func(c *call) string { return c.toNumeric("") },
}

// toNumeric fails on an integer that a float would round.
func (c *call) toNumeric(otherwise string) string {
	return c.let(c.convert(c.args[0], c.typeOf(0), c.Type, otherwise), func(x string) string {
		if c.Type != dtype.Float64 {
			return x
		}
		digits := c.convert(c.args[0], dtype.String, dtype.Int64, "")
		return SQL("IF(abs($1) >= 9007199254740992D AND ($2 = $3 OR $2 != try_cast($1 AS BIGINT)), $4, $1)", x, digits, int64(math.MaxInt64), c.fail())
	})
}

// convert turns x into another type. Where it has no such value, the result is otherwise, or missing if that is empty.
func (c *call) convert(x string, from, to dtype.Type, otherwise string) string {
	return c.let(x, func(x string) string {
		or := func(tried string) string {
			if otherwise == "" {
				return tried
			}
			return SQL("coalesce($1, $2)", tried, present(x, otherwise))
		}
		switch {
		case from == to:
			return x
		case from == dtype.Null:
			return Missing(to)
		case from.IsCategory():
			return c.convert(SQL("get($1, $2)", texts(from.Categories()), x), dtype.String, to, otherwise)
		case to.IsNested():
			return c.convertParts(x, from, to, otherwise)
		case to.IsCategory():
			code := SQL("array_position($1, $2)", texts(to.Categories()), c.convert(x, from, dtype.String, otherwise))
			return or(SQL("CAST(nullif($1, 0) - 1 AS INT)", code))
		case from == dtype.Binary:
			return c.convert(or(SQL("try_validate_utf8(CAST($1 AS STRING))", x)), dtype.String, to, otherwise)
		case to == dtype.Binary:
			return cast(c.convert(x, from, dtype.String, otherwise), to)
		case to == dtype.String:
			return c.spelling(x, from, false)
		case from == dtype.String && to.IsFloat():
			return number(or(c.parse(x, to)), to)
		case from == dtype.String:
			return or(c.parse(x, to))
		case from.IsTemporal() && to.IsTemporal():
			return or(c.convertTime(x, from, to))
		}
		return or(tryFit(c.Writer, ticks(x, from), from.Storage(), to))
	})
}

func (c *call) convertParts(x string, from, to dtype.Type, otherwise string) string {
	if otherwise == "" {
		return c.Refuse("TRY_CAST of %s", from)
	}
	if to.IsList() {
		return c.each(x, func(element string) string { return c.convert(element, from.Element(), to.Element(), otherwise) })
	}
	given, fields := dtype.NewSchema(from.Fields()...), []string(nil)
	for _, f := range to.Fields() {
		at := given.Index(f.Name)
		fields = append(fields, c.convert(Field(x, at), given.Fields[at].Type, f.Type, otherwise))
	}
	return present(x, Tuple(fields...))
}

// ticks returns the number that stands for a time, and any other value as it is.
func ticks(x string, t dtype.Type) string {
	if t == dtype.Date {
		return SQL("bigint(unix_date($1))", x)
	}
	return x
}

func date(days string) string { return SQL("date_from_unix_date(CAST($1 AS INT))", days) }

// fit is tryFit that fails instead.
func (c *call) fit(x string, from, to dtype.Type) string {
	return c.let(x, func(x string) string {
		return SQL("coalesce($1, $2)", tryFit(c.Writer, x, from, to), present(x, c.fail()))
	})
}

// tryFit turns a number into another, or into a time that it counts. It is missing where it does not fit.
func tryFit(w *Writer, x string, from, to dtype.Type) string {
	stored := to.Storage()
	switch {
	case to == dtype.Date:
		return SQL("date_from_unix_date($1)", tryFit(w, x, from, stored))
	case from == stored:
		return x
	case from == dtype.Bool:
		return tryFit(w, cast(x, dtype.Int8), dtype.Int8, to)
	case to == dtype.Bool:
		return SQL("($1 != 0)", x)
	case to == dtype.Float32 && from == dtype.Float64:
		return w.with("IF(abs(float($1)) = $2 AND abs($1) != $2, NULL, float($1))", x, infinity)
	case to.IsFloat():
		return cast(x, to)
	case isDecimal(to) && from == dtype.Float32:
		return SQL("try_cast($1 AS $2)", w.shortest(x, from), TypeName(to))
	case isDecimal(to):
		return SQL("try_cast($1 AS $2)", x, TypeName(to))
	}
	bits := 8 * uint(stored.Width())
	least, beyond := new(big.Int), new(big.Int).Lsh(big.NewInt(1), bits)
	if stored.IsSigned() {
		least.Neg(beyond.Rsh(beyond, 1))
	}
	whole, suffix := x, "BD"
	if from.IsFloat() {
		whole, suffix = w.truncate(cast(x, dtype.Float64)), "D"
	} else if from.Scale() > 0 {
		whole = w.with("($1 - $1 % 1)", x)
	}
	return w.let(whole, func(x string) string {
		fitted := cast(x, to)
		if from.IsFloat() && to == dtype.Uint64 { // a cast to a decimal would take only the digits that print
			fitted = SQL("CAST(IF($1 < 9223372036854775808D, bigint($1), bigint($1 - 9223372036854775808D) + 9223372036854775808BD) AS DECIMAL(20,0))", x)
		}
		return SQL("IF($1 >= $2$4 AND $1 < $3$4, $5, NULL)", x, least, beyond, suffix, fitted)
	})
}

// tickNanos returns the length of what a time's carrier counts.
func tickNanos(t dtype.Type) int64 {
	if t == dtype.Date {
		return calendar.DayNanos
	}
	return calendar.TickNanos(t.Unit())
}

func (w *Writer) convertTime(x string, from, to dtype.Type) string {
	if to == dtype.Date {
		return tryFit(w, w.wallDay(x, from), dtype.Int64, to)
	}
	switch had, wanted := tickNanos(from), tickNanos(to); {
	case had < wanted:
		return w.floorDiv(x, wanted/had)
	case had > wanted:
		return SQL("try_multiply($1, $2)", ticks(x, from), had/wanted)
	}
	return x
}
