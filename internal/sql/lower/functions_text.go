package lower

import (
	"math"
	"regexp"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/strs"
)

func textFunctions() map[string]function {
	return map[string]function{
		"length len char_length character_length": onTexts(strs.Len, 1),

		"lower lcase":            onTexts(strs.Lower, 1),
		"upper ucase":            onTexts(strs.Upper, 1),
		"contains":               onTexts(strs.Contains, 2),
		"starts_with startswith": onTexts(strs.StartsWith, 2),
		"ends_with endswith":     onTexts(strs.EndsWith, 2),
		"trim btrim":             trimming(strs.Trim),
		"ltrim":                  trimming(strs.LTrim),
		"rtrim":                  trimming(strs.RTrim),
		"lpad":                   padding(true),
		"rpad":                   padding(false),
		"substring substr":       {2, 3, substring},
		"left":                   {2, 2, func(c site) *fn.Term { return c.do(strs.Slice, c.text(0), integer(0), notNegative(c.whole(1))) }},
		"right": {2, 2, func(c site) *fn.Term {
			return c.do(strs.Slice, c.text(0), notNegative(call(fn.Sub, call(strs.Len, c.text(0)), c.whole(1))), integer(math.MaxInt64))
		}},
		"reverse":         {1, 1, func(c site) *fn.Term { return c.do(strs.Stride, c.text(0), integer(-1)) }},
		"repeat":          {2, 2, func(c site) *fn.Term { return c.do(strs.Repeat, c.text(0), c.whole(1)) }},
		"instr strpos":    {2, 2, func(c site) *fn.Term { return call(fn.Add, c.do(strs.Find, c.text(0), c.text(1)), integer(1)) }},
		"position locate": {2, 2, func(c site) *fn.Term { return call(fn.Add, c.do(strs.Find, c.text(1), c.text(0)), integer(1)) }},
		"replace": {2, 3, func(c site) *fn.Term {
			return c.do(strs.Replace, c.text(0), c.text(1), c.textOr(2, ""), choose(call(fn.Eq, c.text(1), words("")), integer(0), integer(-1)))
		}},
		"concat": {1, many, func(c site) *fn.Term {
			var parts []*fn.Term
			for i := range c.args {
				parts = append(parts, c.spelled(i))
			}
			return c.do(strs.Cat, parts...)
		}},
		"concat_ws": {2, many, func(c site) *fn.Term {
			var parts []*fn.Term
			for i := 1; i < len(c.args); i++ {
				parts = append(parts, call(fn.FillNA, call(strs.Cat, c.text(0), c.spelled(i)), words("")))
			}
			return c.do(strs.RemovePrefix, c.do(strs.Cat, parts...), c.text(0))
		}},
		"split_part":                 {3, 3, splitPart},
		"string_split":               {2, 2, func(c site) *fn.Term { return c.do(strs.Split, c.text(0), c.separator(), integer(-1)) }},
		"regexp_like regexp_matches": {2, 2, func(c site) *fn.Term { return c.do(strs.Matches, c.text(0), c.pattern()) }},
		"regexp_extract":             {2, 3, regexpExtract},
		"regexp_replace": {3, 3, func(c site) *fn.Term {
			return c.do(strs.ReplaceMatches, c.text(0), c.pattern(), words(template(c.constantText(c.Span, "the replacement", c.args[2]))), integer(-1))
		}},
	}
}

func onTexts(f *fn.Func, n int) function {
	return function{n, n, func(c site) *fn.Term {
		for i := range c.args {
			c.args[i] = c.text(i)
		}
		return c.do(f, c.args...)
	}}
}

func trimming(f *fn.Func) function {
	return function{1, 2, func(c site) *fn.Term { return c.do(f, c.text(0), c.textOr(1, " ")) }}
}

func notNegative(n *fn.Term) *fn.Term { return choose(call(fn.Lt, n, integer(0)), integer(0), n) }

// substring counts from 1, or from the end if negative.
func substring(c site) *fn.Term {
	const longest = 1 << 40 // more than any text has, and safe to add to
	x, start, stop := c.text(0), c.whole(1), integer(longest)
	from := choose(call(fn.Lt, start, integer(0)), call(fn.Add, call(strs.Len, x), start), notNegative(call(fn.Sub, start, integer(1))))
	if len(c.args) > 2 {
		stop = notNegative(call(fn.Add, from, choose(call(fn.Gt, c.whole(2), stop), stop, c.whole(2))))
	}
	return c.do(strs.Slice, x, notNegative(from), stop)
}

// padding repeats its filler up to a width, and cuts a text that is longer.
func padding(left bool) function {
	return function{2, 3, func(c site) *fn.Term {
		x, width, filler := c.text(0), notNegative(c.whole(1)), c.textOr(2, " ")
		gap := notNegative(call(fn.Sub, width, call(strs.Len, x)))
		parts := []*fn.Term{call(strs.Slice, x, integer(0), width), call(strs.Slice, call(strs.Repeat, filler, gap), integer(0), gap)}
		if left {
			return call(strs.Cat, parts[1], parts[0])
		}
		return call(strs.Cat, parts...)
	}}
}

func (c site) separator() *fn.Term {
	if c.constantText(c.Span, "the separator", c.args[1]) == "" {
		c.fail(c.Span, "the separator is empty")
	}
	return c.args[1]
}

// fromOne turns a position that counts from 1, or from the end if negative, into one that counts from 0. Zero is no position.
func (l *lowerer) fromOne(n *fn.Term) *fn.Term {
	return choose(call(fn.Lt, n, integer(0)), n, call(fn.Sub, l.nonZero(n), integer(1)))
}

// splitPart counts from 1, or from the end if negative. A part that is not there is empty.
func splitPart(c site) *fn.Term {
	x, n := c.text(0), c.whole(2)
	part := c.do(strs.SplitPart, x, c.separator(), integer(-1), c.fromOne(n))
	return call(fn.FillNA, part, when(call(fn.And, call(fn.NotNA, x), call(fn.NotNA, n)), words("")))
}

func (c site) pattern() *fn.Term { return words(c.constantText(c.Span, "the pattern", c.args[1])) }

// regexpExtract takes the first group by default, or the whole match if there is no group. Without a match it is empty.
func regexpExtract(c site) *fn.Term {
	group := int64(0)
	if len(c.args) > 2 {
		group = c.count(c.Span, "the group", c.args[2], 0)
	} else if pattern, err := regexp.Compile(c.constantText(c.Span, "the pattern", c.args[1])); err == nil {
		group = int64(min(pattern.NumSubexp(), 1))
	}
	found := c.do(strs.Extract, c.text(0), c.pattern(), integer(group))
	return call(fn.FillNA, found, fn.Converted(when(call(fn.NotNA, c.args[0]), words("")), dtype.String))
}

// template turns a replacement with $1 or \1 for groups into one of package regex. A backslash takes any other character as it is.
func template(replacement string) string {
	var b strings.Builder
	for rest := replacement; rest != ""; rest = rest[1:] {
		switch marks := len(rest) > 1 && (rest[0] == '$' || rest[0] == '\\'); {
		case marks && rest[1] >= '0' && rest[1] <= '9':
			rest = rest[1:]
			b.WriteString(`\g<` + rest[:1] + ">")
			continue
		case marks && rest[0] == '\\':
			rest = rest[1:]
		}
		b.WriteString(strings.ReplaceAll(rest[:1], `\`, `\\`))
	}
	return b.String()
}
