package dialect

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
)

// letters spells out Go's tables. Spark's own map one letter to several, and follow the Unicode of its Java.
var letters = map[string]translation{
	"Lower":      func(c *call) string { return c.lower(c.args[0]) },
	"Upper":      func(c *call) string { return c.upper(c.args[0]) },
	"Capitalize": func(c *call) string { return c.capitalized(c.args[0]) },
	"Title": func(c *call) string {
		words := c.spell("regexp_extract_all($1, $2, 0)", Text(cased()+"*+(?s:.)?"))
		return SQL("array_join($1, '')", c.each(words, c.capitalized))
	},
	"SwapCase": func(c *call) string { return c.spell("translate($1, $2)", swapTable()) },
	"CaseFold": func(c *call) string {
		single, longer := foldTables()
		folded := c.each(characters(c.spell("translate($1, $2)", single)), func(x string) string {
			return SQL("coalesce(try_element_at(map($1), $2), $2)", longer, x)
		})
		return c.spell("IF($2, lower($1), array_join($3, ''))", c.spell(isASCII), folded)
	},
	"NormalizeNFC": normalize, "NormalizeNFD": normalize, "NormalizeNFKC": normalize, "NormalizeNFKD": normalize,

	"IsASCII":   template(isASCII),
	"IsAlpha":   allOf(unicode.IsLetter),
	"IsAlnum":   allOf(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
	"IsDecimal": allOf(unicode.IsDigit),
	"IsDigit":   allOf(func(r rune) bool { return unicode.In(r, unicode.Nd, unicode.No) }),
	"IsNumeric": allOf(unicode.IsNumber),
	"IsSpace":   allOf(func(r rune) bool { return strings.ContainsRune(pythonSpace, r) }),
	"IsLower":   casedWithout(func() string { return "[" + uppers() + titles() + "]" }),
	"IsUpper":   casedWithout(func() string { return "[" + lowers() + titles() + "]" }),
	"IsTitle": casedWithout(func() string {
		return `(?:\A|(?!` + cased() + ")(?s:.))" + lowers() + "|" + cased() + "[" + uppers() + titles() + "]"
	}),
}

const isASCII = "(length($1) = octet_length($1))"

func normalize(c *call) string { return c.Refuse("Normalize, since it has no Unicode normal forms") }

var (
	lowers, uppers, titles = classOf(unicode.IsLower), classOf(unicode.IsUpper), classOf(unicode.IsTitle)
	cased                  = classOf(func(r rune) bool { return unicode.In(r, unicode.Lower, unicode.Upper, unicode.Title) })
)

// classOf returns the maker of the character class that a test describes.
func classOf(has func(rune) bool) func() string {
	return sync.OnceValue(func() string {
		var ranges []rune
		for r := range unicode.MaxRune + 1 {
			if !has(r) {
				continue
			} else if last := len(ranges) - 1; last > 0 && ranges[last] == r-1 {
				ranges[last] = r
			} else {
				ranges = append(ranges, r, r)
			}
		}
		return class(ranges)
	})
}

func allOf(is func(rune) bool) translation {
	members := classOf(is)
	return func(c *call) string { return matches(c.args[0], members()+"++") }
}

func casedWithout(wrong func() string) translation {
	return func(c *call) string {
		return c.spell("($1 RLIKE $2 AND NOT $1 RLIKE $3)", Text(cased()), Text(wrong()))
	}
}

func toUpper(r rune) rune {
	if r == 'ß' {
		return 'ẞ'
	}
	return unicode.ToUpper(r)
}

// lastCased is past every letter that has a case.
const lastCased = 0x20000

// tableOf returns the maker of the last two arguments of translate.
func tableOf(change func(rune) rune) func() string {
	return sync.OnceValue(func() string {
		var from, to []rune
		for r := range rune(lastCased) {
			if changed := change(r); changed != r {
				from, to = append(from, r), append(to, changed)
			}
		}
		return Text(string(from)) + ", " + Text(string(to))
	})
}

var (
	lowerTable, upperTable = tableOf(unicode.ToLower), tableOf(toUpper)
	swapTable              = tableOf(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		} else if unicode.IsLower(r) {
			return toUpper(r)
		}
		return r
	})
)

// foldTables returns the table for characters that fold to one, and the entries of a map for the others.
var foldTables = sync.OnceValues(func() (single, longer string) {
	var entries []string
	folder := cases.Fold()
	single = tableOf(func(r rune) rune {
		if !utf8.ValidRune(r) {
			return r
		}
		folded := []rune(folder.String(string(r)))
		if len(folded) == 1 {
			return folded[0]
		}
		entries = append(entries, Text(string(r)), Text(string(folded)))
		return r
	})()
	return single, strings.Join(entries, ", ")
})

func (w *Writer) recased(x, function, table string) string {
	return w.let(x, func(x string) string { return SQL("IF("+isASCII+", $2($1), translate($1, $3))", x, function, table) })
}

func (w *Writer) lower(x string) string { return w.recased(x, "lower", lowerTable()) }
func (w *Writer) upper(x string) string { return w.recased(x, "upper", upperTable()) }

func (w *Writer) capitalized(x string) string {
	return SQL("concat($1, $2)", w.upper(SQL("left($1, 1)", x)), w.lower(SQL("substring($1, 2)", x)))
}
