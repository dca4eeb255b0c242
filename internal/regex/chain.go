package regex

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// chain is a pattern without alternatives or repeated groups, as most are. Its first choice is to take all that it can
// at each link, so where that works it is the match, and neither the automaton nor a retracing is needed.
type chain []link

type link struct {
	op       syntax.Op // OpCharClass for a run, OpCapture for a group's boundary, OpLiteral, OpBeginText or OpEndText
	text     string
	boundary int
	// A run has from fewest to most members. If wide, characters beyond ASCII may be members too.
	members      *[256]bool
	wide         bool
	fewest, most int
}

// appendLinks returns false if the pattern is no chain.
func appendLinks(c chain, tree *syntax.Regexp) (_ chain, ok bool) {
	switch tree.Op {
	case syntax.OpBeginText, syntax.OpEndText:
		return append(c, link{op: tree.Op}), true
	case syntax.OpLiteral:
		return append(c, link{op: tree.Op, text: string(tree.Rune)}), tree.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(tree.Rune, invalid)
	case syntax.OpCapture:
		c, ok = appendLinks(append(c, link{op: tree.Op, boundary: 2 * tree.Cap}), tree.Sub[0])
		return append(c, link{op: tree.Op, boundary: 2*tree.Cap + 1}), ok
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if c, ok = appendLinks(c, part); !ok {
				return nil, false
			}
		}
		return c, true
	}
	run, ok := runOf(tree)
	return append(c, run), ok
}

// invalid reports whether r is spelled as invalid text is read.
func invalid(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }

func runOf(tree *syntax.Regexp) (run link, ok bool) {
	run = link{op: syntax.OpCharClass, fewest: 1, most: 1}
	switch tree.Op {
	case syntax.OpQuest:
		run.fewest = 0
	case syntax.OpStar:
		run.fewest, run.most = 0, math.MaxInt
	case syntax.OpPlus:
		run.most = math.MaxInt
	case syntax.OpRepeat:
		run.fewest, run.most = tree.Min, tree.Max&math.MaxInt
	}
	if run.fewest != run.most && tree.Flags&syntax.NonGreedy != 0 {
		return run, false
	} else if len(tree.Sub) == 1 {
		tree = tree.Sub[0]
	}
	ranges := tree.Rune
	switch {
	case tree.Op == syntax.OpAnyChar:
		ranges = []rune{0, unicode.MaxRune}
	case tree.Op == syntax.OpAnyCharNotNL:
		ranges = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case tree.Op == syntax.OpLiteral && len(ranges) == 1 && tree.Flags&syntax.FoldCase == 0:
		ranges = []rune{ranges[0], ranges[0]}
	case tree.Op != syntax.OpCharClass:
		return run, false
	}
	run.members = new([256]bool)
	run.wide = addASCII(run.members, ranges)
	return run, true
}

// addASCII notes the ASCII members of rising pairs of a first and a last character, and reports whether there are others.
func addASCII(members *[256]bool, ranges []rune) (wide bool) {
	for i := 0; i < len(ranges) && ranges[i] < utf8.RuneSelf; i += 2 {
		for r := ranges[i]; r <= min(ranges[i+1], unicode.MaxASCII); r++ {
			members[r] = true
		}
	}
	return len(ranges) > 0 && ranges[len(ranges)-1] >= utf8.RuneSelf
}

// follow fills groups if the first choice matches from a position. Otherwise there may still be a match.
func (c chain) follow(groups []int, text string, at int) bool {
	groups[0] = at
	for i := range c {
		switch l := &c[i]; l.op {
		case syntax.OpCharClass:
			start, rest, members := at, text[:at+min(l.most, len(text)-at)], l.members
			for at < len(rest) && members[rest[at]] {
				at++
			}
			if at-start < l.fewest || l.wide && at < len(rest) && rest[at] >= utf8.RuneSelf {
				return false
			}
		case syntax.OpCapture:
			groups[l.boundary] = at
		case syntax.OpLiteral:
			if at == len(text) || text[at] != l.text[0] || len(l.text) > 1 && !strings.HasPrefix(text[at:], l.text) {
				return false
			}
			at += len(l.text)
		default:
			if l.op == syntax.OpBeginText && at > 0 || l.op == syntax.OpEndText && at < len(text) {
				return false
			}
		}
	}
	groups[1] = at
	return true
}
