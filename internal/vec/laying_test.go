package vec

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
)

func TestComputedTextsArriveInAnyOrder(t *testing.T) {
	const rows, size = 3 * fewestLaid, 2000
	for name, length := range map[string]func(row int) int{
		"even":        func(row int) int { return row % 40 },
		"growing":     func(row int) int { return row / 500 },
		"shrinking":   func(row int) int { return (rows - row) / 500 },
		"empty first": func(row int) int { return min(row/size, 1) * 9 },
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			want := column.Column{Type: dtype.String, Len: rows, Valid: NoBits(nil, rows), Offsets: []int64{0}}
			for row := range rows {
				if rng.IntN(10) > 0 {
					want.Valid.Set(row)
					want.Data = append(want.Data, bytes.Repeat([]byte{byte('a' + row%26)}, length(row))...)
				}
				want.Offsets = append(want.Offsets, int64(len(want.Data)))
			}
			order, b := rng.Perm(par.Pieces(rows, size)), Assembler{typ: dtype.String, n: rows}
			err := par.Each(t.Context(), len(order), func(_, i int) error {
				piece := Clone(new(want.Slice(order[i]*size, min(order[i]*size+size, rows))))
				b.Put(order[i]*size, &piece)
				clear(piece.Data) // as the next batch would
				clear(piece.Offsets)
				clear(piece.Valid)
				return nil
			})
			got, errFinish := b.Finish(t.Context())
			if err != nil || errFinish != nil || got.Check() != nil {
				t.Fatal(err, errFinish, got.Check())
			}
			for row := range rows {
				if got.Value(row) != want.Value(row) {
					t.Fatalf("row %d is %q, want %q", row, got.Value(row), want.Value(row))
				}
			}
		})
	}
}
