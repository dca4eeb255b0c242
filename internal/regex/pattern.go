// Package regex matches RE2 patterns with an automaton that it builds as the text needs it.
// The standard library parses and compiles them; its matchers cost too much on each of millions of short texts.
//
// A pattern that starts with [Python] behaves as Python's do: \w, \d, \s and \b know all of Unicode, $ also
// matches before a final newline, and an empty match may directly follow another match.
package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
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
	openers *[256]bool
	// class is the whole pattern if that is one class of characters or a run of them, perhaps in a group.
	class *syntax.Regexp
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
	p.openers, p.class = openers(p.program), onlyClass(tree)
	return p, nil
}

func openers(program *syntax.Prog) *[256]bool {
	if program.StartCond()&syntax.EmptyBeginText != 0 {
		return nil
	}
	can, seen := new([256]bool), make([]bool, len(program.Inst))
	for stack := []uint32{uint32(program.Start)}; len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			return nil
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			stack = append(stack, inst.Out)
		default:
			wide := slices.ContainsFunc(inst.Rune, func(r rune) bool { return r >= utf8.RuneSelf }) || syntax.Flags(inst.Arg)&syntax.FoldCase != 0
			for b := range can {
				can[b] = can[b] || b >= utf8.RuneSelf && wide || b < utf8.RuneSelf && inst.MatchRune(rune(b))
			}
		}
	}
	return can
}

func onlyClass(tree *syntax.Regexp) *syntax.Regexp {
	for tree.Op == syntax.OpCapture {
		tree = tree.Sub[0]
	}
	one := tree
	if tree.Op == syntax.OpPlus && tree.Flags&syntax.NonGreedy == 0 {
		one = tree.Sub[0]
	}
	if one.Op == syntax.OpCharClass || one.Op == syntax.OpLiteral && len(one.Rune) == 1 {
		return tree
	}
	return nil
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
