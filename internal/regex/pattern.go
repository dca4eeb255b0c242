// Package regex matches RE2 patterns with an automaton that it builds as the text needs it.
// The standard library parses and compiles them; its matchers cost too much on each of millions of short texts.
//
// A pattern that starts with [Python] behaves as Python's do: \w, \d, \s and \b know all of Unicode, $ also
// matches before a final newline, and an empty match may directly follow another match.
//
// A literal that every match needs is first sought in the whole batch. The remaining rows go through the automaton four stretches at
// a time, and groups are found by retracing its moves. A search starts near that literal, and first tries the pattern as a plain
// chain of runs.
package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/simd"
)

// Python starts a pattern that behaves as in Python.
const Python = "(?u)"

// Pattern is a compiled pattern. Goroutines may share it.
type Pattern struct {
	// Names has the name of each group, or "". Group 0 is the whole match.
	Names []string
	// Needles, unless nil, are texts of which every match contains one. If Exact, text that contains one has a match.
	Needles []Needle
	Exact   bool
	// Literal, unless empty, is the one text that the pattern matches.
	Literal string

	tree               *syntax.Regexp
	program            *syntax.Prog
	python, softDollar bool
	// openers has the bytes that a match can start with. It is nil if a match can be empty, or must start the text.
	openers *simd.ByteSet
	// alphabet, unless nil, has the bytes that a match can hold. There is then one needle.
	alphabet *[256]bool
	chain    chain
}

// Compile checks a pattern.
func Compile(pattern string) (*Pattern, error) {
	source, python := strings.CutPrefix(pattern, Python)
	translated := translate(source, python)
	tree, err := syntax.Parse(translated, syntax.Perl)
	if err != nil {
		return nil, explain(source, err)
	}
	p := &Pattern{Names: tree.CapNames(), tree: tree, python: python, softDollar: python && strings.Contains(source, "$") && !strings.Contains(translated, `\z`)}
	tree = tree.Simplify()
	if p.Needles, p.Exact = needles(tree); p.Exact && len(p.Needles) == 1 && !p.Needles[0].Folded {
		p.Literal = p.Needles[0].Text
	}
	if p.program, err = syntax.Compile(tree); err != nil {
		return nil, err
	}
	if p.openers = openers(p.program); p.openers != nil && len(p.Needles) == 1 && !p.Needles[0].Folded {
		p.alphabet = alphabet(p.program)
	}
	if links, ok := appendLinks(nil, p.tree); ok {
		p.chain = links
	}
	return p, nil
}

// Syntax returns the parsed pattern, whether it behaves as Python's do, and whether its end may stand before a final newline.
func (p *Pattern) Syntax() (tree *syntax.Regexp, python, softDollar bool) {
	return p.tree, p.python, p.softDollar
}

func explain(pattern string, err error) error {
	var bad *syntax.Error
	if !errors.As(err, &bad) {
		return err
	}
	for start, feature := range map[string]string{"(?<=": "lookbehind", "(?<!": "lookbehind", "(?=": "lookahead", "(?!": "lookahead"} {
		if strings.HasPrefix(bad.Expr, start) {
			return fmt.Errorf("the pattern %#q has a %s, which RE2 lacks; capture the wanted part in a group instead", pattern, feature)
		}
	}
	if bad.Code == syntax.ErrInvalidEscape && unicode.IsDigit(rune(bad.Expr[len(bad.Expr)-1])) {
		return fmt.Errorf("the pattern %#q has the backreference %s, which RE2 lacks", pattern, bad.Expr)
	}
	return fmt.Errorf("the pattern %#q is not a regular expression: %s: %#.60q", pattern, bad.Code, bad.Expr)
}

// unicodeClasses has the ranges of \w, \d, \s and their opposites, as they stand between brackets.
var unicodeClasses = sync.OnceValue(func() map[byte]string {
	all := map[byte]string{}
	for letter, members := range map[byte]string{'w': `\pL\pN_`, 'd': `\p{Nd}`, 's': `\t-\r\x1c-\x1f\x85\pZ`} {
		others, _ := syntax.Parse("[^"+members+"]", syntax.Perl) // these parse
		var ranges []byte
		for i := 0; i < len(others.Rune); i += 2 {
			ranges = fmt.Appendf(ranges, `\x{%x}-\x{%x}`, others.Rune[i], others.Rune[i+1])
		}
		all[letter], all[letter-'a'+'A'] = members, string(ranges)
	}
	return all
})

// translate spells Python's \Z, \uFFFF and {,n} as RE2 does, and widens the classes if asked.
func translate(pattern string, widen bool) string {
	var out strings.Builder
	class := -1 // where the members of the open class start
	for i := 0; i < len(pattern); i++ {
		part, rest := pattern[i:i+1], pattern[i+1:]
		switch {
		case part == `\` && rest != "":
			part, i = pattern[i:i+2], i+1
			switch letter := rest[0]; {
			case letter == 'Z':
				part = `\z`
			case letter == 'u' && len(rest) > 4:
				part, i = `\x{`+rest[1:5]+`}`, i+4
			case letter == 'U' && len(rest) > 8:
				part, i = `\x{`+rest[1:9]+`}`, i+8
			case letter >= utf8.RuneSelf:
				part = rest[:1]
			case widen && strings.IndexByte("wWdDsS", letter) >= 0:
				if part = unicodeClasses()[letter]; class < 0 {
					part = "[" + part + "]"
				}
			}
		case part == "[" && class < 0:
			class = len(pattern) - len(strings.TrimPrefix(rest, "^"))
		case part == "]" && i > class && (i-class < 2 || pattern[i-1] != ':' || !strings.Contains(pattern[max(class, 0):i], "[:")):
			class = -1
		case part == "{" && class < 0 && strings.HasPrefix(rest, ",") && strings.HasPrefix(strings.TrimLeft(rest[1:], "0123456789"), "}"):
			part = "{0"
		}
		out.WriteString(part)
	}
	return out.String()
}
