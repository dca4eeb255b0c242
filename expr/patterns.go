package expr

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/opt"
)

// withCase puts the flag for opt.Case before a pattern.
func withCase[Option any](pattern string, options []Option) string {
	if option.Or(options, opt.Case(true)) {
		return pattern
	}
	pattern, python := strings.CutPrefix(pattern, regex.Python)
	if python {
		return regex.Python + "(?i)" + pattern
	}
	return "(?i)" + pattern
}

// asPython marks a pattern for a call that pandas gives to Python's engine instead of RE2.
func asPython(pattern string) string { return regex.Python + strings.TrimPrefix(pattern, regex.Python) }

// Contains is true where a regular expression matches a part of the text. With opt.Regex(false) it looks for plain text.
//
// Patterns have RE2's syntax, which lacks lookarounds and backreferences. As in pandas, \w, \d, \s and \b know only ASCII here and in
// Match, FullMatch, Count and Replace, and all of Unicode in the other calls. A pattern that starts with (?u) knows Unicode anywhere.
func (s Str) Contains(pattern string, options ...opt.ForContains) Expr {
	if !option.Or(options, opt.Regex(true)) {
		pattern = regexp.QuoteMeta(pattern)
	}
	return s.call(strs.Matches, withCase(pattern, options)).FillNA(bool(option.Get[opt.NA](options)))
}

// Match is true where a regular expression matches at the start of the text.
func (s Str) Match(pattern string, options ...opt.ForMatch) Expr {
	return s.anchored(pattern, "", options)
}

// FullMatch is true where a regular expression matches the whole text.
func (s Str) FullMatch(pattern string, options ...opt.ForMatch) Expr {
	return s.anchored(pattern, `\z`, options)
}

func (s Str) anchored(pattern, end string, options []opt.ForMatch) Expr {
	if _, err := regex.Compile(pattern); err != nil {
		return ofTerm(nil, err)
	}
	rest := strings.TrimPrefix(pattern, regex.Python)
	pattern = pattern[:len(pattern)-len(rest)] + `\A(?:` + rest + ")" + end
	return s.call(strs.Matches, withCase(pattern, options)).FillNA(bool(option.Get[opt.NA](options)))
}

// Count is the number of matches of a regular expression that do not overlap.
func (s Str) Count(pattern string, options ...opt.ForPattern) Expr {
	return s.call(strs.CountMatches, withCase(pattern, options))
}

// Replace puts text in the place of each occurrence of old, or of the first opt.N. With opt.Regex(true) old is a regular expression,
// and text may refer to its groups as \1 or \g<name>.
func (s Str) Replace(old, text string, options ...opt.ForStrReplace) Expr {
	limit, exact := int(option.Or(options, opt.N(-1))), bool(option.Or(options, opt.Case(true)))
	if isPattern := option.Get[opt.Regex](options); !bool(isPattern) && exact {
		return s.call(strs.Replace, old, text, limit)
	} else if !isPattern {
		old, text = regexp.QuoteMeta(old), strings.ReplaceAll(text, `\`, `\\`)
	}
	if !exact || strings.Contains(text, `\g<`) {
		old = asPython(old)
	}
	return s.call(strs.ReplaceMatches, withCase(old, options), text, limit)
}

// Extract is what the one group of a regular expression captures in its first match, and missing without one.
// A named group names the result. For several groups see [Str.ExtractGroups].
func (s Str) Extract(pattern string, options ...opt.ForPattern) Expr {
	groups := s.ExtractGroups(pattern, options...)
	if len(groups) > 1 {
		return ofTerm(nil, fmt.Errorf("the pattern %#q has %d groups, and Extract takes one; use ExtractGroups or (?:...)", pattern, len(groups)))
	} else if ast.Expr(groups[0]).Name() == "0" {
		return groups[0].As(ast.Expr(s.e).Name())
	}
	return groups[0]
}

// ExtractGroups is [Str.Extract] for each group, under its name or else its position from "0".
func (s Str) ExtractGroups(pattern string, options ...opt.ForPattern) (groups []Expr) {
	compiled, err := regex.Compile(pattern)
	if err == nil && len(compiled.Names) == 1 {
		err = fmt.Errorf("the pattern %#q has no group to extract; put the wanted part in parentheses", pattern)
	}
	if err != nil {
		return []Expr{ofTerm(nil, err)}
	}
	for i, name := range compiled.Names[1:] {
		groups = append(groups, s.call(strs.Extract, withCase(asPython(pattern), options), i+1).As(cmp.Or(name, strconv.Itoa(i))))
	}
	return groups
}

// FindAll lists the matches of a regular expression, or what its one group captures in each.
func (s Str) FindAll(pattern string, options ...opt.ForPattern) Expr {
	compiled, err := regex.Compile(pattern)
	if err == nil && len(compiled.Names) > 2 {
		err = fmt.Errorf("the pattern %#q has %d groups, and FindAll takes at most one; write the others as (?:...)", pattern, len(compiled.Names)-1)
	}
	if err != nil {
		return ofTerm(nil, err)
	}
	return s.call(strs.FindAll, withCase(asPython(pattern), options), len(compiled.Names)-1)
}

// splits reads opt.N, for which pandas takes 0 to mean all too.
func splits[Option any](options []Option) int { return cmp.Or(int(option.Get[opt.N](options)), -1) }

// Split lists the parts between separators, or between runs of white space if separator is empty.
// As in pandas, a separator of more than one character is a regular expression unless given opt.Regex(false).
func (s Str) Split(separator string, options ...opt.ForSplit) Expr {
	if bool(option.Or(options, opt.Regex(utf8.RuneCountInString(separator) > 1))) && regexp.QuoteMeta(separator) != separator {
		return s.call(strs.SplitMatches, asPython(separator), splits(options))
	}
	return s.call(strs.Split, separator, splits(options))
}

// RSplit is [Str.Split] from the end, at plain text.
func (s Str) RSplit(separator string, options ...opt.ForRSplit) Expr {
	return s.call(strs.RSplit, separator, splits(options))
}

// Partition is the text before the first separator, the separator, and the rest, under the names "0", "1" and "2".
// Without a separator the last two are empty.
func (s Str) Partition(separator string) []Expr {
	halves := s.Split(separator, opt.N(1), opt.Regex(false)).Str()
	return s.thirds(separator, halves.Get(0), halves.Get(1))
}

// RPartition is [Str.Partition] at the last separator. Without one the first two are empty.
func (s Str) RPartition(separator string) []Expr {
	halves := s.RSplit(separator, opt.N(1)).Str()
	return s.thirds(separator, halves.Get(-2), halves.Get(-1))
}

func (s Str) thirds(separator string, before, after Expr) []Expr {
	if separator == "" {
		return []Expr{ofTerm(nil, errors.New("the separator of Partition cannot be empty"))}
	}
	empty := s.Slice(0, 0)
	return []Expr{before.FillNA(empty).As("0"), empty.Mask(s.call(strs.Contains, separator), separator).As("1"), after.FillNA(empty).As("2")}
}
