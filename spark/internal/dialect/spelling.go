package dialect

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/quolldf/quoll/dtype"
)

// spelling returns the text of a value, as package text has it. Within a list or struct some stand in quotes.
func (c *call) spelling(x string, t dtype.Type, within bool) string {
	quoted := func(text string) string {
		if within {
			return SQL(`concat('\'', $1, '\'')`, text)
		}
		return text
	}
	part := func(x string, t dtype.Type) string { return SQL("coalesce($1, 'None')", c.spelling(x, t, true)) }
	switch {
	case t == dtype.Bool:
		return SQL("(CASE $1 WHEN true THEN 'True' WHEN false THEN 'False' END)", x)
	case t.IsFloat():
		return c.spellFloat(x, t)
	case t == dtype.Date:
		return quoted(c.strftime(x, t, "%Y-%m-%d"))
	case t.Kind() == dtype.KindTimestamp:
		return quoted(SQL("concat($1, $2, $3)", c.strftime(x, t, "%Y-%m-%d %H:%M:%S"), c.spellFraction(x, t), c.strftime(x, t, "%:z")))
	case isDuration(t):
		clock := c.strftime(x, dtype.Timestamp(t.Unit(), ""), "%H:%M:%S")
		return quoted(SQL("concat($1, IF($2 < 0, ' days +', ' days '), $3, $4)", cast(c.wallDay(x, t), dtype.String), x, clock, c.spellFraction(x, t)))
	case t.IsCategory():
		return c.spelling(c.convert(x, t, dtype.String, ""), dtype.String, within)
	case t == dtype.String:
		return c.quote(x)
	case t == dtype.Binary:
		return c.Refuse("the text of a list or struct with binary values")
	case t.IsList():
		return SQL("concat('[', array_join($1, ', '), ']')", c.each(x, func(element string) string { return part(element, t.Element()) }))
	case t.IsStruct():
		return present(x, SQL("concat('{', $1, '}')", Join(t.Fields(), ", ', ', ", func(i int, f dtype.Field) string {
			return SQL("$1, ': ', $2", c.spelling(Text(f.Name), dtype.String, true), part(Field(x, i), f.Type))
		})))
	}
	return cast(x, dtype.String)
}

var unprintable = classOf(func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune("\t\n\r", r) })

// quote spells text as Python does. A character that would need a number is refused.
func (c *call) quote(x string) string {
	escaped := x
	for _, pair := range [][2]string{{`\`, `\\`}, {"\t", `\t`}, {"\n", `\n`}, {"\r", `\r`}} {
		escaped = SQL("replace($1, $2, $3)", escaped, Text(pair[0]), Text(pair[1]))
	}
	return SQL(`CASE WHEN $1 RLIKE $3 THEN $4 WHEN contains($1, $5) AND NOT contains($1, '"') THEN concat('"', $2, '"') ELSE concat($5, replace($2, $5, $6), $5) END`,
		x, escaped, Text(unprintable()), c.fail(), Text("'"), Text(`\'`))
}

func (w *Writer) spellFraction(x string, t dtype.Type) string {
	return w.let(nanosOf(x, t), func(nanos string) string {
		return SQL("CASE WHEN $1 = 0 THEN '' WHEN $1 % 1000 = 0 THEN format_string('.%06d', $1 div 1000) ELSE format_string('.%09d', $1) END", nanos)
	})
}

// shortest spells a finite float as 1.500e+03, with the fewest digits that read back and then zeros.
// Java's own text sometimes has more before version 19, so it only gives 18 digits, whose neighbours are tried at each length.
func (w *Writer) shortest(x string, t dtype.Type) string {
	return w.let(x, func(x string) string {
		// A large integer gives its own digits. A nineteenth still shows in the one before it, as more than a half.
		exact := w.with("format_string('%s%s.%se%d', IF($2 < 0, '-', ''), left(string($1), 1), rpad(substring(string($1), 2), 17, '0'), length(string($1)) - 1)",
			w.with("($1 + IF($1 >= 1000000000000000000L AND $1 % 10 != 0 AND ($1 div 10) % 5 = 0, 10, 0))", SQL("bigint(abs($1))", x)), x)
		full := SQL("IF(abs($1) >= 1e16D AND abs($1) < 9223372036854775808D, $2, format_string('%.17e', double($1)))", x, exact)
		places := SQL("sequence(IF(abs($1) < 1e-300D, 17, 3), 1)", x)
		if t == dtype.Float32 {
			places = SQL("sequence(IF(abs($1) < 1e-36D, 17, 12), 9)", x)
			const tie = 0x1p-12 // the one that Go may not round to even
			digits, _ := strconv.ParseFloat(strconv.FormatFloat(tie, 'e', -1, 32), 64)
			full = SQL("IF(abs($1) = $2, format_string('%.17e', signum($1) * $3), $4)", x, double(tie), double(digits), full)
		}
		return SQL("IF(abs($1) < $2, $3, NULL)", x, infinity, w.read(full, `(-?)(\d)\.(\d+)e(.*)`, "sdfe", func(r reading) string {
			digits := SQL("bigint(concat($1, $2))", r['d'], r['f'])
			neighbours := SQL("flatten($1)", w.each(places, func(dropped string) string {
				return w.with("IF(2 * ($1 % $2) + ($1 div $2) % 2 > $2, array($1 - $1 % $2 + $2, $1 - $1 % $2), array($1 - $1 % $2, $1 - $1 % $2 + $2))", digits, SQL("bigint(pow(10, $1))", dropped))
			}))
			tries := w.each(neighbours, func(n string) string {
				return SQL("format_string('%s%s.%se%+03d', $1, left(string($2), 1), substring(string($2), 2), int($3) + IF($2 < $4, 0, 1))", r['s'], n, r['e'], int64(1e18))
			})
			return SQL("get($1, 0)", w.over("filter", tries, func(text string) string { return SQL("try_cast($1 AS $2) = $3", text, TypeName(t), x) }))
		}))
	})
}

func (w *Writer) spellFloat(x string, t dtype.Type) string {
	finite := w.let(w.shortest(x, t), func(text string) string {
		plain := SQL("regexp_replace(string(CAST($1 AS DECIMAL(38,21))), $2, '')", text, Text(`(?<=\d)0+\z`))
		return SQL("IF(abs($1) >= 1e16D OR abs($1) < 1e-4D, regexp_replace($2, $3, 'e'), $4)", x, text, Text(`(?<=\d)(?:\.0*|0*)e`), plain)
	})
	return SQL("(CASE WHEN $1 = $2 THEN 'inf' WHEN $1 = -$2 THEN '-inf' WHEN $1 = 0 THEN string($1) ELSE $3 END)", x, infinity, finite)
}

// goSpace is what strings.TrimSpace drops.
const goSpace = "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

func trimmed(x string) string { return SQL("btrim($1, $2)", x, Text(goSpace)) }

func matches(x, pattern string) string { return SQL("($1 RLIKE $2)", x, Text(`\A(?:`+pattern+`)\z`)) }

// parse reads text as package text does. It is missing where that spells no value, and NaN where it spells that.
func (c *call) parse(x string, to dtype.Type) string {
	const digits = `[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`
	return c.let(trimmed(x), func(x string) string {
		tried := SQL("try_cast($1 AS $2)", x, TypeName(to))
		switch {
		case to == dtype.Bool:
			return SQL("(CASE lower($1) WHEN 'true' THEN true WHEN 'false' THEN false END)", x)
		case to.IsUnsigned():
			return SQL("IF($1, $2, NULL)", matches(x, `\+?\d+`), tryFit(c.Writer, SQL("try_cast($1 AS DECIMAL(20,0))", x), dtype.Decimal(20, 0), to))
		case to.IsInteger():
			return SQL("IF($1, $2, NULL)", matches(x, `[+-]?\d+`), tried)
		case to.IsFloat():
			return SQL("IF($1 AND abs($3) < $4 OR $2, $3, NULL)", matches(x, digits), matches(x, `(?i)[+-]?inf(inity)?|nan`), tried, infinity)
		case isDecimal(to):
			return SQL("IF($1, $2, NULL)", matches(x, digits), tried)
		case isDuration(to):
			return c.parseSpelledDuration(x, to)
		}
		return c.parseISO(x, to)
	})
}
