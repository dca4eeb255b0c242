package dialect

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/regex"
)

// javaPattern spells a parsed pattern for Java, leaving it no class, flag or anchor to read in its own way.
type javaPattern struct {
	tree               *syntax.Regexp
	python, softDollar bool
	// probed is a group that gets an empty group called probe, with which to ask whether it took part.
	probed int
}

func javaOf(p *regex.Pattern) javaPattern {
	tree, python, softDollar := p.Syntax()
	return javaPattern{tree: tree, python: python, softDollar: softDollar}
}

// String returns the pattern for a search. An empty match may not split a surrogate pair, nor in RE2 follow another match.
func (j javaPattern) String() string {
	const whole = `(?![\x{dc00}-\x{dfff}])`
	switch text := j.spell(j.tree); {
	case !mayBeEmpty(j.tree):
		return text
	case j.python:
		return whole + "(?:" + text + ")"
	default:
		return whole + "(?>" + text + `)(?:(?!\G)|\A)`
	}
}

var unicodeWord = classOf(func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) })

var plainOps = map[syntax.Op]string{
	syntax.OpNoMatch: "(?!)", syntax.OpEmptyMatch: "(?:)", syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `[\s\S]`,
	syntax.OpBeginLine: `(?:\A|(?<=\n))`, syntax.OpEndLine: `(?=\n|\z)`, syntax.OpBeginText: `\A`, syntax.OpEndText: `\z`,
}

func (j javaPattern) spell(re *syntax.Regexp) string {
	subs := func(separator string) string {
		return Join(re.Sub, separator, func(_ int, sub *syntax.Regexp) string { return j.spell(sub) })
	}
	switch re.Op {
	case syntax.OpLiteral:
		return Join(re.Rune, "", func(_ int, r rune) string {
			ranges := []rune{r, r}
			for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
				ranges = append(ranges, other, other)
			}
			if len(ranges) == 2 {
				return literalPattern(r)
			}
			return class(ranges)
		})
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpEndText:
		if j.softDollar {
			return `(?=\n?\z)`
		}
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		word := "[0-9A-Za-z_]"
		if j.python {
			word = unicodeWord()
		}
		if re.Op == syntax.OpWordBoundary {
			return SQL("(?:(?<=$1)(?!$1)|(?<!$1)(?=$1))", word)
		}
		return SQL("(?:(?<=$1)(?=$1)|(?<!$1)(?!$1))", word)
	case syntax.OpCapture:
		if re.Cap == j.probed {
			return "(" + subs("") + ")(?<probe>)"
		}
		return "(" + subs("") + ")"
	case syntax.OpConcat:
		return subs("")
	case syntax.OpAlternate:
		return "(?:" + subs("|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return j.repeat(re)
	}
	return plainOps[re.Op]
}

func (j javaPattern) repeat(re *syntax.Regexp) string {
	sub := re.Sub[0]
	text := j.spell(sub)
	if sub.MaxCap() > 0 { // without a choice in the loop, Java keeps the groups of an attempt that then fails
		text = "(?:" + text + "|(?!))"
	} else if single := sub.Op == syntax.OpCharClass && len(sub.Rune) > 0 || sub.Op == syntax.OpAnyChar || sub.Op == syntax.OpAnyCharNotNL; !single {
		text = "(?:" + text + ")"
	}
	if re.Op == syntax.OpRepeat {
		text += strings.Replace(fmt.Sprintf("{%d,%d}", re.Min, re.Max), "-1", "", 1)
	}
	if text += map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op]; re.Flags&syntax.NonGreedy != 0 {
		text += "?"
	}
	return text
}

func isOptional(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	}
	return isOptional(re) || !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
}

func groupOf(re *syntax.Regexp, group int) *syntax.Regexp {
	if re.Op == syntax.OpCapture && re.Cap == group {
		return re
	}
	for _, sub := range re.Sub {
		if found := groupOf(sub, group); found != nil {
			return found
		}
	}
	return nil
}

// takesPart reports whether a group does in every match.
func takesPart(re *syntax.Regexp, group int) bool {
	return group == 0 || re.Op == syntax.OpCapture && re.Cap == group ||
		re.Op != syntax.OpAlternate && !isOptional(re) && slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return takesPart(sub, group) })
}

// literalPattern leaves characters beyond ASCII as they are, since only then does Java look behind by whole ones.
func literalPattern(r rune) string {
	if r >= utf8.RuneSelf && utf8.ValidRune(r) || unicode.IsLetter(r) || unicode.IsDigit(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}

// class spells pairs of first and last characters. Java tries them one by one, so many that rise become a search tree.
func class(ranges []rune) string {
	const few = 2 * 12
	span := func(lo, hi rune) string {
		if lo == hi {
			return literalPattern(lo)
		}
		return literalPattern(lo) + "-" + literalPattern(hi)
	}
	if len(ranges) == 0 {
		return "(?!)"
	} else if len(ranges) > few {
		half := func(ranges []rune) string {
			return "[[" + span(ranges[0], ranges[len(ranges)-1]) + "]&&" + class(ranges) + "]"
		}
		middle := len(ranges) / 4 * 2
		return "[" + half(ranges[:middle]) + half(ranges[middle:]) + "]"
	}
	return "[" + Join(slices.Collect(slices.Chunk(ranges, 2)), "", func(_ int, pair []rune) string { return span(pair[0], pair[1]) }) + "]"
}
