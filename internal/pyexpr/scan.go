package pyexpr

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

type kind uint8

const (
	end kind = iota
	symbol
	word
	quotedName
	constant
	newline
)

type token struct {
	kind  kind
	text  string // as written
	at    int    // in bytes
	value any    // of a constant or quoted name
}

// mostTokens keeps the depth of a chain such as a+a+a... within what recursion can take.
const mostTokens = 100_000

var (
	blank       = regexp.MustCompile(`^(?:[ \t\r\f]|\\\r?\n|#[^\n]*)+`)
	stringToken = regexp.MustCompile(`(?s)^(?i:[rubf]|[bf]r|r[bf])?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")`)
	numberToken = regexp.MustCompile(`^(?:0[xXoObB]\w*|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?[jJ]?)`)
	wordToken   = regexp.MustCompile(`^[\pL_][\pL\pN\pM_]*`)
	nameToken   = regexp.MustCompile("^`(?:[^`]|``)*`")
	symbolToken = regexp.MustCompile(`^(?:\*\*|//|<<|>>|&&|\|\||<>|[-+*/<>=!:]=|[-+*/%&|^~<>=@.,:()\[\]{};])`)
)

// scan cuts the source into tokens. Line breaks count only between statements, and never inside brackets.
func (p *parser) scan(statements bool) error {
	depth := 0
	for at := 0; ; {
		at += len(blank.FindString(p.source[at:]))
		t, err := first(p.source[at:])
		t.at, at = at, at+len(t.text)
		switch {
		case err != nil:
			return p.errorAt(t, err)
		case len(p.tokens) > mostTokens:
			return fmt.Errorf("the expression has more than %d tokens; pass long lists with opt.Locals", mostTokens)
		case t.kind == newline && (depth > 0 || !statements):
			continue
		case t.kind == symbol:
			depth += strings.Count("([{", t.text) - strings.Count(")]}", t.text)
		}
		if p.tokens = append(p.tokens, t); t.kind == end {
			return nil
		}
	}
}

func first(rest string) (t token, err error) {
	is := func(pattern *regexp.Regexp, k kind) bool {
		t.kind, t.text = k, pattern.FindString(rest)
		return t.text != ""
	}
	switch {
	case rest == "":
	case rest[0] == '\n':
		t.kind, t.text = newline, "\n"
	case is(stringToken, constant):
		t.value, err = unquote(t.text)
	case is(numberToken, constant):
		t.value, err = number(t.text)
	case is(nameToken, quotedName):
		t.value = strings.ReplaceAll(t.text[1:len(t.text)-1], "``", "`")
	case is(wordToken, word), is(symbolToken, symbol):
	case strings.IndexByte("'\"`", rest[0]) >= 0:
		t.text, err = rest[:1], errors.New("the quote is not closed")
	default:
		_, width := utf8.DecodeRuneInString(rest)
		t.text, err = rest[:width], errors.New("this character has no meaning here")
	}
	return t, err
}

// number reads Python's spellings, which are Go's but for a leading zero.
func number(text string) (any, error) {
	prefixed := len(text) > 1 && strings.IndexByte("xXoObB", text[1]) >= 0
	if !prefixed && strings.ContainsAny(text, ".eE") {
		if f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil || math.IsInf(f, 0) {
			return f, nil
		}
	} else if n, err := strconv.ParseUint(text, 0, 64); err == nil && (prefixed || text[0] != '0' || n == 0) {
		if n > math.MaxInt64 {
			return n, nil
		}
		return int64(n), nil
	}
	return nil, errors.New("this is neither a float nor an integer of 64 bits without leading zeros")
}

func unquote(text string) (string, error) {
	quote := strings.IndexAny(text, `'"`)
	prefix, body := strings.ToLower(text[:quote]), text[quote+1:len(text)-1]
	if strings.ContainsAny(prefix, "bf") {
		return "", errors.New("bytes and f-strings are not supported")
	} else if prefix == "r" {
		return body, nil
	}
	var out strings.Builder
	for {
		plain, escape, found := strings.Cut(body, `\`)
		if out.WriteString(plain); !found {
			return out.String(), nil
		}
		octal := escape[:min(len(escape)-len(strings.TrimLeft(escape, "01234567")), 3)]
		switch letter := escape[0]; {
		case letter == '\n':
			body = escape[1:]
		case octal != "":
			code, _ := strconv.ParseInt(octal, 8, 32) // three digits fit
			out.WriteRune(rune(code))
			body = escape[len(octal):]
		case strings.IndexByte(`abfnrtvxuUN\'"`, letter) < 0:
			out.WriteByte('\\')
			body = escape
		default:
			r, _, rest, err := strconv.UnquoteChar(body[len(plain):], letter)
			if err != nil {
				return "", fmt.Errorf(`the escape \%c is malformed or not supported`, letter)
			}
			out.WriteRune(r)
			body = rest
		}
	}
}
