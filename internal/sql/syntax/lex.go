package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	number
	quotedText
	parameter
	symbol
	// The text of these is what is wrong. More input may mend one that is unclosed.
	malformed
	unclosed
)

type token struct {
	Span
	kind tokenKind
	// text is in upper case for a word, and without quotes for what had them.
	text string
}

var symbols = []string{"<=>", "->>", "<=", ">=", "<>", "!=", "==", "||", "::", "//", "**", "<<", ">>", "->", "=>", "&&"}

// scan returns the first token from byte at.
func scan(text string, at int) token {
	at, closed := skipBlanks(text, at)
	rest := text[at:]
	take := func(kind tokenKind, n int, value string) token { return token{Span{at, at + n}, kind, value} }
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case !closed:
		return take(unclosed, len(rest), "the comment is not closed")
	case rest == "":
		return take(end, 0, "")
	case isDigit(r) || r == '.' && len(rest) > 1 && isDigit(rune(rest[1])):
		n := numberLength(rest)
		if more := wordLength(rest[n:]); more > 0 || strings.HasPrefix(rest[n:], ".") {
			return take(malformed, n+more, "this is not a number; a name that starts with a digit needs quotes")
		}
		return take(number, n, rest[:n])
	case r == '_' || unicode.IsLetter(r):
		n := wordLength(rest)
		return take(word, n, strings.Map(upperASCII, rest[:n]))
	case r == '\'' || r == '"' || r == '`':
		n, kind := quotedLength(rest), quotedName
		if r == '\'' {
			kind = quotedText
		}
		if n < 0 {
			return take(unclosed, len(rest), "the quote is not closed")
		} else if !utf8.ValidString(rest[:n]) {
			return take(malformed, n, "this is not UTF-8")
		}
		return take(kind, n, strings.ReplaceAll(rest[1:n-1], rest[:1]+rest[:1], rest[:1]))
	case r == '?' || (r == '$' || r == ':') && wordLength(rest[1:]) > 0:
		n := 1 + wordLength(rest[1:])
		return take(parameter, n, rest[1:n])
	}
	for _, s := range symbols {
		if strings.HasPrefix(rest, s) {
			return take(symbol, len(s), s)
		}
	}
	return take(symbol, size, rest[:size])
}

// skipBlanks passes spaces and comments, which may nest. It stops at one that is not closed.
func skipBlanks(text string, at int) (_ int, closed bool) {
	for {
		rest := strings.TrimLeftFunc(text[at:], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
		at = len(text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "--"):
			n := strings.IndexAny(rest, "\r\n")
			if n < 0 {
				return len(text), true
			}
			at += n
		case strings.HasPrefix(rest, "/*"):
			n := 2
			for depth := 1; depth > 0; n++ {
				switch {
				case n >= len(rest):
					return at, false
				case strings.HasPrefix(rest[n:], "/*"):
					depth, n = depth+1, n+1
				case strings.HasPrefix(rest[n:], "*/"):
					depth, n = depth-1, n+1
				}
			}
			at += n
		default:
			return at, true
		}
	}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// upperASCII leaves other letters alone, so that none turns into a keyword's.
func upperASCII(r rune) rune {
	if r >= 'a' && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

func lengthWhile(s string, holds func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, holds))
}

func wordLength(s string) int {
	return lengthWhile(s, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) })
}

func numberLength(s string) int {
	n := lengthWhile(s, isDigit)
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + lengthWhile(s[n+1:], isDigit)
	}
	if n+1 < len(s) && s[n]|0x20 == 'e' {
		exponent := n + 1
		if s[exponent] == '+' || s[exponent] == '-' {
			exponent++
		}
		if digits := lengthWhile(s[exponent:], isDigit); digits > 0 {
			return exponent + digits
		}
	}
	return n
}

// quotedLength counts up to the quote that closes the first character, or returns -1. A doubled quote stands for itself.
func quotedLength(s string) int {
	for n := 1; ; n++ {
		next := strings.IndexByte(s[n:], s[0])
		if next < 0 {
			return -1
		}
		if n += next + 1; n == len(s) || s[n] != s[0] {
			return n
		}
	}
}

// Split returns the statements of a script that end in a semicolon, and what follows the last, unless that is only blanks and comments.
// Each starts with the blanks and comments before it.
func Split(script string) (statements []Span, rest Span) {
	for t := scan(script, 0); t.kind != end; t = scan(script, t.End) {
		if !t.is(";") {
			rest.End = t.End
			continue
		} else if rest.End > rest.At {
			statements = append(statements, rest)
		}
		rest = Span{t.End, t.End}
	}
	return statements, rest
}

// OneLine returns the tokens of text with one space wherever blanks or comments stood between them.
func OneLine(text string) string {
	var b strings.Builder
	for t, last := scan(text, 0), 0; t.kind != end; t, last = scan(text, t.End), t.End {
		if last > 0 && t.At > last {
			b.WriteByte(' ')
		}
		b.WriteString(text[t.At:t.End])
	}
	return b.String()
}
