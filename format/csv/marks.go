package csv

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/text"
)

// groupMarks may stand between the thousands of a number.
var groupMarks = []rune{',', '.', ' ', '\u00A0', '\u202F', '\'', '’'}

const minusSign = "\u2212"

func cutSign(number []byte) (minus bool, rest []byte) {
	if rest, minus = bytes.CutPrefix(number, []byte(minusSign)); !minus && len(rest) > 0 && (rest[0] == '-' || rest[0] == '+') {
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

func leadingDigits(s []byte) (n int) {
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

// classifyMarked takes numbers such as 1,5 and 1.234,5 and 1,234 and −5. The result has sawMarked unless it is sawText.
func (d *dialect) classifyMarked(bare []byte) evidence {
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
		runs[n] = leadingDigits(rest)
		if digits, rest = digits+runs[n], rest[runs[n]:]; runs[n] == 0 || n == mostRuns-1 {
			return sawText
		}
		mark, size := utf8.DecodeRune(rest)
		if n++; !slices.Contains(groupMarks, mark) {
			break
		}
		marks[n], rest = mark, rest[size:]
	}
	e := sawMarked | sawInteger
	if minus {
		e |= sawNegative
	}
	if loose {
		e |= sawLoose
	}
	if len(rest) > 0 {
		if _, power := cutSign(rest[1:]); rest[0]|0x20 != 'e' || len(power) == 0 || len(power) > 2 || leadingDigits(power) < len(power) {
			return sawText
		}
		e |= sawFloat
	}
	canGroup, last := number[0] != '0' && runs[0] <= 3, marks[n-1]
	switch isPoint := last == '.' || last == ','; {
	case number[0] == '0' && runs[0] > 1:
		return sawText
	case isPoint && n == 2 && (canGroup && runs[1] == 3 && len(rest) == 0 || last == d.thousands):
		return e | eitherWay(last)
	case isPoint && (n == 2 || last != marks[1]):
		e, n = e|sawFloat|proof(last), n-1
	case digits > mostDigits:
		return sawText
	}
	for i := 1; i < n; i++ {
		inLakhs := marks[i] == ',' && runs[i] == 2 && i < n-1 && runs[0] <= 2
		if marks[i] != marks[1] || marks[i] != d.thousands && (!canGroup || runs[i] != 3 && !inLakhs) {
			return sawText
		}
	}
	switch {
	case n == 1:
	case marks[1] == ',':
		e |= sawPoint
	case marks[1] == '.':
		e |= sawComma | sawDots
	case marks[1] == ' ' && d.thousands != ' ':
		e |= sawLoose
	}
	return e
}

func proof(decimal rune) evidence {
	if decimal == ',' {
		return sawComma
	}
	return sawPoint
}

func eitherWay(mark rune) evidence {
	if mark == ',' {
		return sawLoneComma
	}
	return sawLonePoint
}

// plain appends a marked number as Go spells it.
func plain(dst, number []byte, decimal byte) []byte {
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
		case b == minusSign[0] && bytes.HasPrefix(number[i:], []byte(minusSign)):
			dst = append(dst, '-')
		}
	}
	return dst
}

// swapped returns the scanner's text with points and commas exchanged, so that the loops for plain numbers read decimal commas.
func (s *scanner) swapped() []byte {
	if len(s.swap) == 0 {
		s.swap = append(s.swap, s.data...)
		s.marks = s.match(s.marks, '.', ',')
		for position := range s.marks.Ones() {
			s.swap[position] ^= '.' ^ ','
		}
	}
	return s.swap
}
