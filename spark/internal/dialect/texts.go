package dialect

import (
	"math"

	"github.com/quolldf/quoll/dtype"
)

// pythonSpace is what Python takes for white space.
const pythonSpace = goSpace + "\x1c\x1d\x1e\x1f"

var plainTexts = map[string]translation{
	"Len":        template("bigint(length($1))"),
	"Cat":        func(c *call) string { return "concat(" + Join(c.args, ", ", itself) + ")" },
	"Contains":   template("contains($1, $2)"),
	"StartsWith": template("startswith($1, $2)"),
	"EndsWith":   template("endswith($1, $2)"),
	"Find":       template("(instr($1, $2) - 1L)"),
	"RFind":      template("IF(NOT contains($1, $2), -1L, 1L + length($1) - length($2) - instr(reverse($1), reverse($2)))"),
	"Replace":    replace,

	"Slice": func(c *call) string {
		size := c.spell("length($1)")
		return c.with("substring($1, $2 + 1, greatest($3 - $2, 0) + 0 * $3)", c.args[0], c.bound(1, size), c.bound(2, size))
	},
	"Get": template("IF($2 >= -length($1) AND $2 < length($1), substring($1, int(IF($2 < 0, $2, $2 + 1)), 1), NULL)"),
	"Stride": func(c *call) string {
		if step, _ := c.integer(1); step == -1 {
			return c.spell("reverse($1)")
		}
		kept := c.overIndexed("filter", characters(c.spell("IF($2 < 0, reverse($1), $1)")), func(_, at string) string {
			return SQL("coalesce(try_mod($1, $2), $1) = 0", at, c.args[1])
		})
		return c.wherePresent(SQL("array_join($1, '')", kept))
	},

	"Strip": stripping("BOTH"), "LStrip": stripping("LEADING"), "RStrip": stripping("TRAILING"),
	"Trim": stripping("BOTH"), "LTrim": stripping("LEADING"), "RTrim": stripping("TRAILING"),
	"RemovePrefix": template("substring($1, 1 + length($2) * int(startswith($1, $2)))"),
	"RemoveSuffix": template("left($1, length($1) - length($2) * int(endswith($1, $2)))"),

	"PadLeft":  func(c *call) string { return SQL("concat($2, $1)", c.args[0], c.repeated(c.args[2], c.gap())) },
	"PadRight": func(c *call) string { return SQL("concat($1, $2)", c.args[0], c.repeated(c.args[2], c.gap())) },
	"Center": func(c *call) string {
		return c.let(SQL("(($1 div 2) + ($1 & $2 & 1))", c.gap(), c.args[1]), func(left string) string {
			return SQL("concat($2, $1, $3)", c.args[0], c.repeated(c.args[2], left), c.repeated(c.args[2], SQL("($1 - $2)", c.gap(), left)))
		})
	},
	"ZFill": func(c *call) string {
		return c.spell("concat(left($1, $3), $4, substring($1, $3 + 1))", c.spell("int(left($1, 1) IN ('+', '-'))"), c.repeated("'0'", c.gap()))
	},
	"Repeat": func(c *call) string { return c.repeated(c.args[0], c.args[1]) },

	"Split": splitLeft, "SplitPart": partOf(splitLeft), "RSplit": splitRight, "RSplitPart": partOf(splitRight),

	"LikeConstant": like, "Like": like,
}

func characters(x string) string { return SQL("regexp_extract_all($1, '(?s).', 0)", x) }

func stripping(side string) translation {
	return func(c *call) string {
		return SQL("trim($1 $2 FROM $3)", side, append(c.args[1:], Text(pythonSpace))[0], c.args[0])
	}
}

// gap returns how many characters the first argument lacks of the second.
func (c *call) gap() string { return c.spell("IF($2 <= length($1), 0L, $2 - length($1))") }

func (c *call) repeated(x, n string) string {
	const mostGrowth = 1 << 20
	return c.let(n, func(n string) string {
		return SQL("CASE WHEN $2 <= 0 OR $1 = '' THEN left($1, int(0 * $2)) WHEN $2 > $3 OR ($2 - 1) * octet_length($1) > $3 THEN $4 ELSE repeat($1, int($2)) END",
			x, n, mostGrowth, c.wherePresent(c.fail()))
	})
}

// quoted returns the pattern that matches only a text.
func quoted(x string) string {
	return SQL("concat($2, replace($1, $3, $4), $3)", x, Text(`\Q`), Text(`\E`), Text(`\E\\E\Q`))
}

// pieces turns a most number of cuts into the limit of Spark's split.
func pieces(cuts string) string {
	return SQL("int(IF($1 < 0 OR $1 >= $2, -1, $1 + 1))", cuts, math.MaxInt32)
}

// unlessEmpty chooses by whether the second argument is empty, now if it is a literal.
func (c *call) unlessEmpty(usual, empty string) string {
	switch {
	case c.Args[1].Value == nil:
		return c.wherePresent(SQL("IF($1 = '', $2, $3)", c.args[1], empty, usual))
	case c.setting(1) == "" && c.Args[1].Value.Has(0):
		return c.wherePresent(empty)
	}
	return usual
}

func replace(c *call) string {
	usual := c.spell("array_join(split($1, $5, $6), $3)", quoted(c.args[1]), pieces(c.args[3]))
	if n, ok := c.integer(3); ok && n < 0 {
		usual = c.spell("replace($1, $2, $3)")
	}
	around := c.overIndexed("transform", SQL("array_append($1, '')", characters(c.args[0])), func(x, at string) string {
		return c.spell("IF($4 < 0 OR $6 < $4, concat($3, $5), $5)", x, at)
	})
	return c.unlessEmpty(usual, SQL("array_join($1, '')", around))
}

func (c *call) split(x, separator string) string {
	limit := pieces(c.args[2])
	words := SQL("array_remove(split(trim(LEADING $2 FROM $1), $3, $4), '')", x, Text(pythonSpace), Text("["+pythonSpace+"]+"), limit)
	return c.unlessEmpty(SQL("split($1, $2, $3)", x, quoted(separator), limit), words)
}

func splitLeft(c *call) string { return c.split(c.args[0], c.args[1]) }

func splitRight(c *call) string {
	mirrored := c.split(c.spell("reverse($1)"), c.spell("reverse($2)"))
	return SQL("reverse($1)", c.each(mirrored, func(x string) string { return SQL("reverse($1)", x) }))
}

func partOf(split translation) translation {
	return func(c *call) string { return c.element(split(c), c.args[3]) }
}

// like turns the pattern into a regular expression, since Spark's LIKE refuses to escape a plain character.
func like(c *call) string {
	escape := ""
	if c.setting(2) != "" {
		escape = literalPattern([]rune(c.setting(2))[0]) + ".?|"
	}
	tokens := c.spell("regexp_extract_all($2, $4, 0)", Text("(?s)"+escape+"."))
	pattern := c.each(tokens, func(x string) string {
		return SQL("CASE WHEN $1 = $2 THEN $3 WHEN $1 = '%' THEN '.*' WHEN $1 = '_' THEN '.' ELSE $4 END", x, c.args[2], c.wherePresent(c.fail()), quoted(SQL("right($1, 1)", x)))
	})
	if c.Func.Name == "LikeConstant" {
		return SQL("($1 RLIKE $2)", c.args[0], Text(likePattern(c.setting(1), c.setting(2))))
	}
	return SQL("($1 RLIKE concat($2, array_join($3, ''), $4))", c.args[0], Text(`(?s)\A`), cast(pattern, dtype.List(dtype.String)), Text(`\z`))
}

// likePattern commits to the first place where each inner run matches, which keeps the search from backtracking.
func likePattern(wanted, escape string) string {
	runs, escaped := []string{""}, false
	for _, r := range wanted {
		switch last := &runs[len(runs)-1]; {
		case !escaped && string(r) == escape:
			escaped = true
		case escaped || r != '%' && r != '_':
			*last, escaped = *last+literalPattern(r), false
		case r == '_':
			*last += "."
		default:
			runs = append(runs, "")
		}
	}
	return `(?s)\A` + Join(runs, "", func(i int, run string) string {
		switch i {
		case 0:
			return run
		case len(runs) - 1:
			return ".*" + run
		}
		return "(?>.*?" + run + ")"
	}) + `\z`
}
