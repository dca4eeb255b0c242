package radix

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

func TestTextsSortAsTheirBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 18 {
		n, prefix := []int{2000, 40_000, 2000, 3000, 50_000, 270_000}[round%6], []string{"", "c-", "\x00\x00", "https://example.com/", "a\x00", "\xff"}[(round+round/6)%6]
		letters := []string{"0123456789", "\x00a", "\x00\x01abcdefghijklmnopqrstuvwxyz\x80\xff"}[r.IntN(3)]
		longest := 6 + 6*r.IntN(2)
		texts := column.Column{Len: n, Offsets: []int64{0}}
		for range n {
			texts.Data = append(texts.Data, prefix[:len(prefix)-r.IntN(2)*min(len(prefix), round%5/4)]...)
			for range r.IntN(longest) {
				texts.Data = append(texts.Data, letters[r.IntN(len(letters))])
			}
			texts.Offsets = append(texts.Offsets, int64(len(texts.Data)))
		}
		sign := 1 - 2*r.IntN(2)
		got, err := Order(par.WithThreads(t.Context(), 1+r.IntN(3)), n, []Key{{Text: &texts, Descending: sign < 0}})
		want := mem.Iota(make([]uint32, n), 0)
		slices.SortFunc(want, func(i, j uint32) int {
			return cmp.Or(sign*bytes.Compare(texts.Bytes(int(i)), texts.Bytes(int(j))), cmp.Compare(i, j))
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d texts of %q after %q are out of order: %v", n, letters, prefix, err)
		}
	}
}
