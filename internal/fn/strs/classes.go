package strs

import (
	"unicode"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
)

// The functions that are true if there are characters, and all are of one kind.
var (
	IsAlpha   = allOf("IsAlpha", unicode.IsLetter)
	IsAlnum   = allOf("IsAlnum", func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	IsDecimal = allOf("IsDecimal", unicode.IsDigit)
	IsDigit   = allOf("IsDigit", func(r rune) bool { return unicode.In(r, unicode.Nd, unicode.No) })
	IsNumeric = allOf("IsNumeric", unicode.IsNumber)
	IsSpace   = allOf("IsSpace", isSpace)
)

// The functions that are true if there are letters with a case, and all have the right one.
var (
	IsLower = casedAs("IsLower", func(r rune, _ bool) bool { return unicode.IsLower(r) })
	IsUpper = casedAs("IsUpper", func(r rune, _ bool) bool { return unicode.IsUpper(r) })
	IsTitle = casedAs("IsTitle", func(r rune, inWord bool) bool { return unicode.IsLower(r) == inWord })
)

// IsASCII is true for empty text too.
var IsASCII = define("IsASCII", boolean, func(b *batch) column.Column {
	return b.test(func(_ int, s string) bool { return characters(s) == len(s) })
})

func allOf(name string, is func(rune) bool) *fn.Func {
	var ascii [utf8.RuneSelf]bool
	for r := range ascii {
		ascii[r] = is(rune(r))
	}
	return define(name, boolean, func(b *batch) column.Column {
		return b.test(func(_ int, s string) bool {
			for _, r := range s {
				if r < utf8.RuneSelf && !ascii[r] || r >= utf8.RuneSelf && !is(r) {
					return false
				}
			}
			return s != ""
		})
	})
}

func casedAs(name string, fits func(r rune, inWord bool) bool) *fn.Func {
	return define(name, boolean, func(b *batch) column.Column {
		return b.test(func(_ int, s string) (found bool) {
			inWord := false
			for _, r := range s {
				cased := isCased(r)
				if cased && !fits(r, inWord) {
					return false
				}
				inWord, found = cased, found || cased
			}
			return found
		})
	})
}
