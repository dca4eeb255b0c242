package spark_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func randomPattern(r *rand.Rand, depth int) string {
	oneOf := func(all ...string) string { return all[r.IntN(len(all))] }
	if depth == 0 {
		return oneOf("a", "b", "é", "😀", ".", `\w`, `\W`, `\s`, `\d`, "[^a]", "(?i:É)", "(?i:k)", `\b`, `\B`, "^", "$", "")
	}
	x, y := randomPattern(r, depth-1), randomPattern(r, r.IntN(depth))
	repeat := oneOf("*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}")
	return oneOf(x+y, x+y, x+"|"+y, "("+x+")"+y, "("+x+")"+repeat, "(?:"+x+")"+repeat+y)
}

func TestRandomPatterns(t *testing.T) {
	df := frame.New(series.Of("s", []string{"", "a", "ab", "ba a", "aab\n", "éÉ a", "😀a😀", "b\nab1", "K\u212a ٣", "abab"}))
	r, s := rand.New(rand.NewPCG(5, 6)), col("s").Str()
	var all []expr.Expr
	for range 150 {
		pattern := randomPattern(r, 1+r.IntN(3))
		with := `<\g<0>>`
		for group := range regexp.MustCompile(pattern).NumSubexp() {
			with += fmt.Sprintf(`[\g<%d>]`, group+1)
		}
		all = append(all, s.Replace(pattern, with, opt.Regex(true)), s.Count(pattern))
	}
	agree(t, df, all...)
}
