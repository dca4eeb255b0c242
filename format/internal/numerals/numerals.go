// Package numerals reads numbers with the decimal and thousands marks that people use.
package numerals

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/text"
)

// Evidence is a set of spellings. Those of a column's cells join in any order.
type Evidence uint32

// The spellings.
const (
	Integer Evidence = 1 << iota
	Negative
	Float
	Text

	Marked    // a number whose value depends on the decimal mark, or that has marks to drop
	Point     // proof that the decimal mark is a point: 1.5 or 1,234,567
	Comma     // likewise: 1,5 or 1.234.567
	LonePoint // 1.234, which may be either
	LoneComma // 1,234
	Dots      // 1.234.567, which may be an address
	Loose     // 123 456 or (5), which are numbers only beside fractions

	// Unused and the bits above it are for a reader's own evidence.
	Unused
)

// GroupMarks may stand between the thousands of a number.
var GroupMarks = []rune{',', '.', ' ', '\u00A0', '\u202F', '\'', '’'}

// MinusSign is the one of typography.
const MinusSign = "\u2212"

func cutSign(number []byte) (minus bool, rest []byte) {
	if rest, minus = bytes.CutPrefix(number, []byte(MinusSign)); !minus && len(rest) > 0 && (rest[0] == '-' || rest[0] == '+') {
		return rest[0] == '-', rest[1:]
	}
	return minus, rest
}

// cutAccounting takes the brackets or the last minus off a negative number as accountants spell it: (1.50) or 1.50-.
func cutAccounting(number []byte) (negative bool, rest []byte) {
	if last := len(number) - 1; last > 1 && number[0] == '(' && number[last] == ')' {
		return true, number[1:last]
	}
	rest, negative = bytes.CutSuffix(number, []byte("-"))
	return negative, rest
}

// LeadingDigits counts the digits that s starts with.
func LeadingDigits(s []byte) (n int) {
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

// Classify takes numbers such as 1,5 and 1.234,5 and 1,234 and −5. The result has Marked unless it is Text.
func Classify(bare []byte, thousands rune) Evidence {
	const mostRuns, mostDigits = 12, 18
	var (
		runs  [mostRuns]int  // of digits
		marks [mostRuns]rune // before each run
	)
	minus, rest := cutAccounting(bare)
	loose := minus
	if !loose {
		minus, rest = cutSign(bare)
	}
	number, n, digits := rest, 0, 0
	for {
		runs[n] = LeadingDigits(rest)
		if digits, rest = digits+runs[n], rest[runs[n]:]; runs[n] == 0 || n == mostRuns-1 {
			return Text
		}
		mark, size := utf8.DecodeRune(rest)
		if n++; !slices.Contains(GroupMarks, mark) {
			break
		}
		marks[n], rest = mark, rest[size:]
	}
	e := Marked | Integer
	if minus {
		e |= Negative
	}
	if loose {
		e |= Loose
	}
	if len(rest) > 0 {
		if _, power := cutSign(rest[1:]); rest[0]|0x20 != 'e' || len(power) == 0 || len(power) > 2 || LeadingDigits(power) < len(power) {
			return Text
		}
		e |= Float
	}
	canGroup, last := number[0] != '0' && runs[0] <= 3, marks[n-1]
	switch isPoint := last == '.' || last == ','; {
	case number[0] == '0' && runs[0] > 1:
		return Text
	case isPoint && n == 2 && (canGroup && runs[1] == 3 && len(rest) == 0 || last == thousands):
		return e | EitherWay(last)
	case isPoint && (n == 2 || last != marks[1]):
		e, n = e|Float|Proof(last), n-1
	case digits > mostDigits:
		return Text
	}
	for i := 1; i < n; i++ {
		inLakhs := marks[i] == ',' && runs[i] == 2 && i < n-1 && runs[0] <= 2
		if marks[i] != marks[1] || marks[i] != thousands && (!canGroup || runs[i] != 3 && !inLakhs) {
			return Text
		}
	}
	switch {
	case n == 1:
	case marks[1] == ',':
		e |= Point
	case marks[1] == '.':
		e |= Comma | Dots
	case marks[1] == ' ' && thousands != ' ':
		e |= Loose
	}
	return e
}

// Proof returns the evidence that proves a decimal mark.
func Proof(decimal rune) Evidence {
	if decimal == ',' {
		return Comma
	}
	return Point
}

// EitherWay returns the evidence of one mark before three digits.
func EitherWay(mark rune) Evidence {
	if mark == ',' {
		return LoneComma
	}
	return LonePoint
}

// Plain appends a marked number as Go spells it.
func Plain(dst, number []byte, decimal byte) []byte {
	negative, number := cutAccounting(text.Trim(number))
	if negative {
		dst = append(dst, '-')
	}
	for i, b := range number {
		switch {
		case b == decimal:
			dst = append(dst, '.')
		case b-'0' <= 9, b == '-', b|0x20 == 'e':
			dst = append(dst, b)
		case b == MinusSign[0] && bytes.HasPrefix(number[i:], []byte(MinusSign)):
			dst = append(dst, '-')
		}
	}
	return dst
}
