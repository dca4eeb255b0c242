package regex

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomPattern(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, "a", "b", "é", "ab", ".", "[^a]", `\w`, `\s`, "[]a]", "[[:alpha:]é]", "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)", "(?i:A)", "aba", "b a", "(?i:AéB)", "(?s:.)", "",
			"[ab]+", "(a*)", `\w{1,2}`, "([^ ]+)", "b?")
	}
	a, b := randomPattern(r, depth-1), randomPattern(r, r.IntN(depth))
	return pick(r, a+b, b+a, a+"|"+b, "("+a+")"+b, "(?:"+a+")"+pick(r, "*", "+", "?", "*?", "+?", "{1,2}")+b, "("+b+")"+pick(r, "*", "+", "??")+a)
}

func TestMatchesAndGroupsAreThoseOfPackageRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		pattern := randomPattern(r, r.IntN(5))
		p, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		m, reference := p.NewMatcher(), regexp.MustCompile(pattern)
		for range 12 {
			text := ""
			for range r.IntN(8) << (r.IntN(4) / 3 * 3) {
				text += pick(r, "a", "a", "b", "é", "日", " ", "\n")
			}
			var got [][]int
			for groups := range m.All(text, -1) {
				got = append(got, slices.Clone(groups))
			}
			holds := func(n Needle) bool {
				return strings.Contains(text, n.Text) || n.Folded && strings.Contains(strings.ToLower(text), n.Text)
			}
			want := reference.FindAllStringSubmatchIndex(text, -1)
			if !reflect.DeepEqual(got, want) || m.Matches(text) != (want != nil) ||
				(want != nil && p.Needles != nil || p.Exact) && slices.ContainsFunc(p.Needles, holds) != (want != nil) {
				t.Fatalf("%#q in %q: got %v with the needles %v, want %v", pattern, text, got, p.Needles, want)
			}
		}
	}
}

func TestManyRowsMatchAsEachDoesAlone(t *testing.T) {
	r, offsets, data := rand.New(rand.NewPCG(5, 6)), []int64{2}, []byte("aa")
	for range 2100 {
		for range r.IntN(9) {
			data = append(data, pick(r, "a", "a", "b", "b", " ", "\n", pick(r, "A", "A", "é", "\x7f", "\x00", "日", "😀"))...)
		}
		offsets = append(offsets, int64(len(data)))
	}
	patterns := []string{`a[ab ]{8}$`, `[^\s\S]`}
	for range 150 {
		patterns = append(patterns, randomPattern(r, 3))
	}
	for _, pattern := range patterns {
		p, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		n, reference := len(offsets)-1, regexp.MustCompile(pattern)
		rows := make(column.Bitmap, column.Words(n)).Fill(n)
		p.NewMatcher().MatchRows(rows, data, offsets)
		for i := range n {
			if text := data[offsets[i]:offsets[i+1]]; rows.Get(i) != reference.Match(text) {
				t.Fatalf("%#q in row %d, %q: got %v", pattern, i, text, rows.Get(i))
			}
		}
	}
}

func TestAnAutomatonThatOutgrowsItsRoomStartsAfresh(t *testing.T) {
	r, text := rand.New(rand.NewPCG(3, 4)), make([]byte, 20_000)
	for i := range text {
		text[i] = "ab"[r.IntN(2)]
	}
	p, err := Compile(`a[ab]{20}c`)
	if err != nil {
		t.Fatal(err)
	}
	m := p.NewMatcher()
	if m.Matches(string(text)) || !m.Matches(string(text)+strings.Repeat("a", 21)+"c") || m.size > 2*roomy {
		t.Errorf("a wrong answer, or an automaton of %d bytes", m.size)
	}
}
