package dialect

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// Spark's decimals have 38 digits on the way too, so the work of this file takes them apart.

func widest(scale int) dtype.Type { return dtype.Decimal(dtype.MaxPrecision, scale) }

// holdsAll reports whether a decimal type has room for every value of another type.
func holdsAll(to, from dtype.Type) bool {
	whole := to.Precision() - to.Scale()
	return from.IsInteger() && whole >= 20 || isDecimal(from) && whole >= from.Precision()-from.Scale()
}

// tooWide returns what stands for an argument of a comparison that its type may not hold, or else nil.
func tooWide(arg *fn.Term) *fn.Term {
	switch {
	case !isDecimal(arg.Type):
	case arg.Func != nil && arg.Func.Name == "Widen" && arg.Type.Precision() == dtype.MaxPrecision && arg.Args[0].Type.Scale() < arg.Type.Scale() && !holdsAll(arg.Type, arg.Args[0].Type):
		return arg.Args[0]
	case arg.Value != nil:
		if n := column.Values[decimal128.Num](arg.Value)[0]; !column.FitsDigits(n, dtype.MaxPrecision) {
			return fn.Literal(column.Of(widest(0), []decimal128.Num{decimal128.GetMaxValue(dtype.MaxPrecision).Mul(decimal128.FromI64(int64(n.Sign())))}, nil))
		}
	}
	return nil
}

// compareUnlike compares a decimal with a number of fewer places. If that does not fit in its type, its sign decides.
func (c *call) compareUnlike(operator string) string {
	coarse := 0
	if c.typeOf(1).Scale() < c.typeOf(0).Scale() {
		coarse = 1
	}
	fitted, signs := [2]string(c.args), [2]string{}
	fitted[coarse] = SQL("try_cast($1 AS $2)", c.args[coarse], TypeName(c.typeOf(1-coarse)))
	signs[coarse], signs[1-coarse] = SQL("signum($1)", c.args[coarse]), present(c.args[1-coarse], "0")
	return SQL("coalesce($2 $1 $3, $4 $1 $5, false)", operator, fitted[0], fitted[1], signs[0], signs[1])
}

// roundedProduct is for a result with fewer places than its factors have together. Only the product of their fractions needs rounding.
func (c *call) roundedProduct() string {
	to, fractions := TypeName(c.Type), c.spell("(($1 % 1BD) * ($2 % 1BD))")
	rounded := SQL("try_cast($1 AS $2)", fractions, to)
	if scale := c.Type.Scale(); scale < dtype.MaxPrecision && c.typeOf(0).Scale()+c.typeOf(1).Scale() > dtype.MaxPrecision {
		// Spark has rounded once already, and may so have made a half.
		rounded = SQL("IF(abs($1 - round($1, $3)) = $4BD, NULL, $2)", fractions, rounded, scale, "0."+strings.Repeat("0", scale)+"5")
	}
	whole := func(x string) string { return cast(SQL("$1 - $1 % 1BD", x), widest(0)) }
	return c.orFail(c.spell("try_add(try_add(try_cast(try_multiply($3, $2) AS $5), try_cast(try_multiply($1 % 1BD, $4) AS $5)), $6)",
		whole(c.args[0]), whole(c.args[1]), to, rounded))
}

// exactQuotient divides a multiple of y by it. Spark's quotient has 20 digits before the point, so a longer one takes two steps.
func (w *Writer) exactQuotient(x, y string, t dtype.Type) string {
	const step = "1000000000000000000BD"
	y = cast(y, widest(t.Scale()))
	return w.let(cast(x, widest(t.Scale())), func(x string) string {
		short := func(x, y string) string { return cast(SQL("try_divide($1, $2)", x, y), dtype.Decimal(20, 0)) }
		if t.Precision() <= 20 {
			return short(x, y)
		}
		many := SQL("($1 * $2)", y, step)
		low := SQL("try_mod($1, $2)", x, many)
		return SQL("coalesce($1, $2)", short(x, y), present(x, SQL("$1 * $2 + $3", short(x+" - "+low, many), step, short(low, y))))
	})
}
