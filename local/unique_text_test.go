package local_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func TestTextWithoutADictionaryIsCountedAndMatched(t *testing.T) {
	const n, missing = 30_000, "gap"
	r, texts, groups := rand.New(rand.NewPCG(1, 2)), make([]string, n), make([]int, n)
	distinct, rowsOf := [2]map[string]bool{{}, {}}, map[string]int{}
	for i := range texts {
		texts[i], groups[i] = fmt.Sprint("text ", r.IntN(10*n)), r.IntN(2)
		if i%3000 < 2 {
			texts[i], groups[i] = []string{missing, ""}[i%2], 0
		}
		distinct[groups[i]][texts[i]] = true
		rowsOf[texts[i]]++
	}
	text := expr.Col("text")
	df, err := frame.New(series.Of("text", texts), series.Of("g", groups)).Assign("text", expr.When(text.Ne(missing)).Then(text).Otherwise(nil)).Compute(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	counts := df.GroupBy("g").Agg(text.NUnique().As("present"), text.NUnique().With(opt.DropNA(false)).As("all"))
	expect(t, "present texts", counts.Col("present"), []int{len(distinct[0]) - 1, len(distinct[1])})
	expect(t, "all texts", counts.Col("all"), []int{len(distinct[0]), len(distinct[1])})

	var matched []int
	for i, text := range texts {
		for range rowsOf[text] {
			matched = append(matched, groups[i])
		}
	}
	expect(t, "rows of the merge", df.Merge(df.Select("text"), opt.On{"text"}).Col("g"), matched)
}
