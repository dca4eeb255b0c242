package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Needle is text to search for, which costs far less than running a pattern.
type Needle struct {
	Text string
	// Folded says that Text is ASCII in small letters, and stands for capitals too.
	Folded bool
}

// mostNeedles is how many searches still beat the automaton.
const mostNeedles = 4

// needles returns texts of which every match contains one, or nil. If exact, each occurrence of one is a match.
func needles(tree *syntax.Regexp) (best []Needle, exact bool) {
	switch tree.Op {
	case syntax.OpLiteral:
		whole := Needle{string(tree.Rune), tree.Flags&syntax.FoldCase != 0}
		// Beyond ASCII, the Kelvin sign folds to k and the long s to s.
		unfit := func(r rune) bool {
			return r == utf8.RuneError || whole.Folded && (r >= utf8.RuneSelf || strings.ContainsRune("kKsS", r))
		}
		for part := range strings.FieldsFuncSeq(whole.Text, unfit) {
			if exact = part == whole.Text; whole.Folded {
				part = strings.ToLower(part)
			}
			best = better(best, []Needle{{part, whole.Folded}})
		}
	case syntax.OpAlternate:
		exact = true
		for _, choice := range tree.Sub {
			own, same := needles(choice)
			if best, exact = append(best, own...), exact && same; own == nil || len(best) > mostNeedles || shortest(own) < 3 {
				return nil, false
			}
		}
	case syntax.OpCapture:
		return needles(tree.Sub[0])
	case syntax.OpConcat, syntax.OpPlus:
		for _, part := range tree.Sub {
			own, _ := needles(part)
			best = better(best, own)
		}
	}
	return best, exact
}

func shortest(all []Needle) int {
	if all == nil {
		return 0
	}
	return len(slices.MinFunc(all, func(a, b Needle) int { return len(a.Text) - len(b.Text) }).Text)
}

func better(a, b []Needle) []Needle {
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}
