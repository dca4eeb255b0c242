package times

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

func TestDayTableAnswersAsItsFunctionDoes(t *testing.T) {
	const rows, lastDay = 3000, 20_050
	r := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func(row int) int64{
		"crowded": func(int) int64 { return 19_000 + r.Int64N(300) }, "spread": func(int) int64 { return r.Int64N(9000) },
		"rising": func(row int) int64 { return int64(row / 7) }, "tails": func(int) int64 { return int64(r.NormFloat64() * 100) },
		"strays": func(int) int64 { return r.Int64N(50) + r.Int64N(500)/499<<40 }, "failing": func(int) int64 { return 20_000 + r.Int64N(60) },
	} {
		table := dayTable[int64]{of: func(day int64) (int64, bool) { return 3 * day, day <= lastDay }}
		for batch := range 10 {
			days, valid := make([]int64, rows), vec.NoBits(nil, rows)
			for i := range days {
				if r.IntN(10) > 0 {
					days[i] = draw(batch*rows + i)
					valid.Set(i)
				}
			}
			c, got := &fn.Call{Len: rows, Args: []*column.Column{new(column.Of(dtype.Int64, days, valid))}}, slices.Clone(days)
			table.run(c, got, got)
			for i := range valid.Ones() {
				if failed := c.Failed != nil && c.Failed.Get(i); failed != (days[i] > lastDay) || got[i] != 3*days[i] {
					t.Fatalf("%s: day %d gives %d, failed: %v", name, days[i], got[i], failed)
				}
			}
		}
	}
}
