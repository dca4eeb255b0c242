package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Str has the functions of text. Positions and lengths count code points. For missing text a test is false,
// and any other function is missing.
type Str struct{ e Expr }

// Str returns the functions of e, which is text or a category.
func (e Expr) Str() Str { return Str{e} }

// End is a position past the end of any text or list, as for [Str.Slice]. -End lies before the start.
const End = math.MaxInt

func (s Str) call(f *fn.Func, args ...any) Expr {
	return Expr(ast.Call(f, opened(append([]Expr{s.e}, eachOf(args, Lit)...))...))
}

func (s Str) test(f *fn.Func) Expr { return s.call(f).FillNA(false) }

// Len is the number of characters, or of a list's elements.
func (s Str) Len() Expr {
	return s.e.bound(func(e Expr, t dtype.Type) Expr {
		if t.IsList() {
			return e.List().Len().AsType(dtype.Int64)
		}
		return e.Str().call(strs.Len)
	})
}

// Join is [List.Join].
func (s Str) Join(separator string) Expr { return s.e.List().Join(separator) }

// Lower turns capitals into small letters.
func (s Str) Lower() Expr { return s.call(strs.Lower) }

// Upper turns small letters into capitals.
func (s Str) Upper() Expr { return s.call(strs.Upper) }

// Title starts each run of letters with its only capital.
func (s Str) Title() Expr { return s.call(strs.Title) }

// Capitalize starts the text with its only capital.
func (s Str) Capitalize() Expr { return s.call(strs.Capitalize) }

// SwapCase turns capitals into small letters, and those into capitals.
func (s Str) SwapCase() Expr { return s.call(strs.SwapCase) }

// CaseFold removes all differences of case, for comparing: "ß" becomes "ss".
func (s Str) CaseFold() Expr { return s.call(strs.CaseFold) }

// Normalize gives Unicode's normal form "NFC", "NFD", "NFKC" or "NFKD".
func (s Str) Normalize(form string) Expr {
	if strs.Normalize[form] == nil {
		return ofTerm(nil, fmt.Errorf("there is no normal form %q (have NFC, NFD, NFKC, NFKD)", form))
	}
	return s.call(strs.Normalize[form])
}

// Strip drops any of the given characters from both ends, or else white space.
func (s Str) Strip(characters ...string) Expr { return s.strip(strs.Strip, strs.Trim, characters) }

// LStrip is [Str.Strip] at the start only.
func (s Str) LStrip(characters ...string) Expr { return s.strip(strs.LStrip, strs.LTrim, characters) }

// RStrip is [Str.Strip] at the end only.
func (s Str) RStrip(characters ...string) Expr { return s.strip(strs.RStrip, strs.RTrim, characters) }

func (s Str) strip(spaces, chosen *fn.Func, characters []string) Expr {
	if len(characters) == 0 {
		return s.call(spaces)
	}
	return s.call(chosen, strings.Join(characters, ""))
}

// RemovePrefix drops prefix from text that starts with it.
func (s Str) RemovePrefix(prefix any) Expr { return s.call(strs.RemovePrefix, prefix) }

// RemoveSuffix drops suffix from text that ends with it.
func (s Str) RemoveSuffix(suffix any) Expr { return s.call(strs.RemoveSuffix, suffix) }

// Slice is Python's text[start:stop]. Negative positions count from the end: the last three characters are Slice(-3, expr.End),
// and text[::-1] is Slice(-1, -expr.End, opt.Step(-1)).
func (s Str) Slice(start, stop int, options ...opt.ForStrSlice) Expr {
	step := int(option.Or(options, opt.Step(1)))
	if step == 0 {
		return ofTerm(nil, errors.New("the step of Slice cannot be zero"))
	} else if step < 0 {
		after := func(position int) int {
			if position == -1 || position == End {
				return End
			}
			return position + 1
		}
		start, stop = after(stop), after(start)
	}
	part := s.call(strs.Slice, start, stop)
	if step == 1 {
		return part
	}
	return part.Str().call(strs.Stride, step)
}

// SliceReplace puts text in the place of [Str.Slice].
func (s Str) SliceReplace(start, stop int, text string) Expr {
	rest := s.Slice(stop, End)
	rest = rest.Mask(s.Slice(start, stop).Eq(""), s.Slice(start, End))
	return s.Slice(0, start).Str().Cat("", text, rest)
}

// Get is the character, or the element of a list, at a position that counts from the end if negative. Past the end it is missing.
func (s Str) Get(position int) Expr {
	return s.e.byType(func(x *fn.Term) Expr {
		if part := strs.PartOf[x.Func]; part != nil { // which needs no list
			return Expr(ast.Call(part, opened(append(eachOf(x.Args, func(t *fn.Term) Expr { return ofTerm(t, nil) }), Lit(position)))...))
		} else if x.Type.IsList() {
			return ofTerm(x, nil).List().Get(position)
		}
		return ofTerm(x, nil).Str().call(strs.Get, position)
	})
}

func (s Str) pad(f *fn.Func, width int, options []opt.ForPad) Expr {
	return s.call(f, width, string(option.Or(options, opt.FillChar(' '))))
}

// RJust pads text on the left to a width, as pandas' pad does by default. Here and in Repeat, a value may grow by 1 MiB at most.
func (s Str) RJust(width int, options ...opt.ForPad) Expr { return s.pad(strs.PadLeft, width, options) }

// LJust pads text on the right to a width.
func (s Str) LJust(width int, options ...opt.ForPad) Expr {
	return s.pad(strs.PadRight, width, options)
}

// Center pads text on both sides to a width.
func (s Str) Center(width int, options ...opt.ForPad) Expr { return s.pad(strs.Center, width, options) }

// ZFill pads text to a width with zeros, which come after any sign.
func (s Str) ZFill(width int) Expr { return s.call(strs.ZFill, width) }

// Repeat is the text so many times over, and empty for less than 1.
func (s Str) Repeat(times any) Expr { return s.call(strs.Repeat, times) }

// Cat appends others, each after separator. It is missing where any is; for pandas' na_rep give them a FillNA.
func (s Str) Cat(separator string, others ...any) Expr {
	var args []any
	for _, other := range others {
		if separator != "" {
			args = append(args, separator)
		}
		args = append(args, other)
	}
	return s.call(strs.Cat, args...)
}

// StartsWith is true where the text starts with any of the prefixes.
func (s Str) StartsWith(prefixes ...any) Expr { return s.anyOf(strs.StartsWith, prefixes) }

// EndsWith is true where the text ends with any of the suffixes.
func (s Str) EndsWith(suffixes ...any) Expr { return s.anyOf(strs.EndsWith, suffixes) }

func (s Str) anyOf(f *fn.Func, affixes []any) Expr {
	return folded(eachOf(affixes, func(affix any) Expr { return s.call(f, affix).FillNA(false) }), Expr.Or, false)
}

// Find is the position of the first occurrence of part, or -1.
func (s Str) Find(part any) Expr { return s.call(strs.Find, part) }

// RFind is the position of the last occurrence of part, or -1.
func (s Str) RFind(part any) Expr { return s.call(strs.RFind, part) }

// IsAlpha is true for one or more letters.
func (s Str) IsAlpha() Expr { return s.test(strs.IsAlpha) }

// IsAlnum is true for one or more letters or numerals.
func (s Str) IsAlnum() Expr { return s.test(strs.IsAlnum) }

// IsDecimal is true for one or more decimal digits, of any script.
func (s Str) IsDecimal() Expr { return s.test(strs.IsDecimal) }

// IsDigit is true for one or more digits, those such as ² included.
func (s Str) IsDigit() Expr { return s.test(strs.IsDigit) }

// IsNumeric is true for one or more numerals, those such as Ⅷ included.
func (s Str) IsNumeric() Expr { return s.test(strs.IsNumeric) }

// IsSpace is true for one or more characters of white space.
func (s Str) IsSpace() Expr { return s.test(strs.IsSpace) }

// IsLower is true for text with small letters and no capitals.
func (s Str) IsLower() Expr { return s.test(strs.IsLower) }

// IsUpper is true for text with capitals and no small letters.
func (s Str) IsUpper() Expr { return s.test(strs.IsUpper) }

// IsTitle is true for text with letters that [Str.Title] would not change.
func (s Str) IsTitle() Expr { return s.test(strs.IsTitle) }

// IsASCII is true for text with only ASCII characters, or with none.
func (s Str) IsASCII() Expr { return s.test(strs.IsASCII) }
