package strs

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/vec"
)

// randomTexts returns a slice of a longer column, so that its offsets do not start at zero.
func randomTexts(r *rand.Rand, alphabet []string, longest int) *column.Column {
	const n = 700
	texts, valid := make([]string, n), vec.NoBits(nil, n)
	for i := range texts {
		if r.IntN(10) > 0 {
			valid.Set(i)
			for range r.IntN(longest) {
				texts[i] += alphabet[r.IntN(len(alphabet))]
			}
		}
	}
	whole := vec.OfTexts(dtype.String, texts, valid)
	return new(whole.Slice(3, n-1))
}

func asList(texts []string) []any {
	all := make([]any, len(texts))
	for i, s := range texts {
		all[i] = s
	}
	return all
}

func TestKernelsAgreeWithPackageStrings(t *testing.T) {
	long, pattern := strings.Repeat("ab", 17), regexp.MustCompile(`a(b+)|Z $`)
	folded := regexp.MustCompile("(?i)bza|@@A|kab")
	cases := []struct {
		f    *fn.Func
		args []any // nil stands for a second column
		want func(s, other string) any
	}{
		{Contains, []any{"ab"}, func(s, _ string) any { return strings.Contains(s, "ab") }},
		{Contains, []any{long}, func(s, _ string) any { return strings.Contains(s, long) }},
		{Contains, []any{nil}, func(s, other string) any { return strings.Contains(s, other) }},
		{StartsWith, []any{"ab"}, func(s, _ string) any { return strings.HasPrefix(s, "ab") }},
		{StartsWith, []any{long}, func(s, _ string) any { return strings.HasPrefix(s, long) }},
		{EndsWith, []any{"b "}, func(s, _ string) any { return strings.HasSuffix(s, "b ") }},
		{EndsWith, []any{nil}, func(s, other string) any { return strings.HasSuffix(s, other) }},
		{Replace, []any{"a", "_", -1}, func(s, _ string) any { return strings.ReplaceAll(s, "a", "_") }},
		{Replace, []any{"ab", "", -1}, func(s, _ string) any { return strings.ReplaceAll(s, "ab", "") }},
		{Replace, []any{"aa", "long text", -1}, func(s, _ string) any { return strings.ReplaceAll(s, "aa", "long text") }},
		{Replace, []any{nil, "xy", 2}, func(s, other string) any { return strings.Replace(s, other, "xy", 2) }},
		{Replace, []any{"aba", "é", 1}, func(s, _ string) any { return strings.Replace(s, "aba", "é", 1) }},
		{Replace, []any{long[:11], long + long, -1}, func(s, _ string) any { return strings.ReplaceAll(s, long[:11], long+long) }},
		{Slice, []any{-3, 9}, func(s, _ string) any {
			runes := []rune(s)
			return string(runes[min(max(len(runes)-3, 0), 9):min(len(runes), 9)])
		}},
		{Len, nil, func(s, _ string) any { return int64(utf8.RuneCountInString(s)) }},
		{Lower, nil, func(s, _ string) any { return strings.ToLower(s) }},
		{Upper, nil, func(s, _ string) any { return strings.ToUpper(s) }},
		{Get, []any{11}, func(s, _ string) any {
			if runes := []rune(s); len(runes) > 11 {
				return string(runes[11])
			}
			return nil
		}},
		{Strip, nil, func(s, _ string) any { return strings.TrimSpace(s) }},
		{Trim, []any{nil}, func(s, other string) any { return strings.Trim(s, other) }},
		{Cat, []any{"-", nil}, func(s, other string) any { return s + "-" + other }},
		{Split, []any{"a", -1}, func(s, _ string) any { return asList(strings.Split(s, "a")) }},
		{Split, []any{"aa", 2}, func(s, _ string) any { return asList(strings.SplitN(s, "aa", 3)) }},
		{Split, []any{"", -1}, func(s, _ string) any { return asList(strings.Fields(s)) }},
		{SplitPart, []any{" ", -1, -1}, func(s, _ string) any { return s[strings.LastIndex(s, " ")+1:] }},
		{Slice, []any{2, -1}, func(s, _ string) any {
			runes := []rune(s)
			return string(runes[min(2, len(runes)):max(len(runes)-1, min(2, len(runes)))])
		}},
		{Matches, []any{pattern.String()}, func(s, _ string) any { return pattern.MatchString(s) }},
		{Matches, []any{"(?i)zA"}, func(s, _ string) any { return strings.Contains(strings.ToLower(s), "za") }},
		{Matches, []any{"ba|Z@"}, func(s, _ string) any { return strings.Contains(s, "ba") || strings.Contains(s, "Z@") }},
		{Matches, []any{"(?i)bza|@@A|kab"}, func(s, _ string) any { return folded.MatchString(s) }},
		{Matches, []any{"(?i)" + long}, func(s, _ string) any { return strings.Contains(s, long) }},
		{CountMatches, []any{"aa"}, func(s, _ string) any { return int64(strings.Count(s, "aa")) }},
		{ReplaceMatches, []any{pattern.String(), `<\1>`, -1}, func(s, _ string) any { return pattern.ReplaceAllString(s, "<$1>") }},
	}
	r, ascii := rand.New(rand.NewPCG(5, 6)), []string{"a", "a", "b", "Z", " ", "\t", "@", "{", long[:32]}
	for _, alphabet := range [][]string{ascii, append(ascii, "é", "Ж", "日"), append(ascii, "ı", "\u2003", "\u212a")} {
		texts, others := randomTexts(r, alphabet, 12), randomTexts(r, alphabet, 3)
		for _, c := range cases {
			terms, args, second := []*fn.Term{{Type: str}}, []*column.Column{texts}, texts
			for _, arg := range c.args {
				value, err := govalue.FromValue(arg)
				if err != nil {
					t.Fatal(err)
				}
				if arg == nil {
					terms, args, second = append(terms, &fn.Term{Type: str}), append(args, others), others
				} else {
					terms, args = append(terms, fn.Literal(value)), append(args, &value)
				}
			}
			term, err := fn.Apply(c.f, terms...)
			if err != nil {
				t.Fatal(err)
			}
			got := c.f.Run(&fn.Call{Type: term.Type, Len: texts.Len, Args: args})
			if err := got.Check(); err != nil {
				t.Fatalf("%s: %v", term, err)
			}
			for row := range texts.Len {
				var want any
				if texts.Has(row) && second.Has(row) {
					want = c.want(string(texts.Bytes(row)), string(second.Bytes(row)))
				}
				if !reflect.DeepEqual(got.Value(row), want) {
					t.Fatalf("%s of %q: got %#v, want %#v", term, texts.Bytes(row), got.Value(row), want)
				}
			}
		}
	}
}
