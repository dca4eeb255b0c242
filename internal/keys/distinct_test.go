package keys

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

func TestEachRowIsLedByItsFirstEqual(t *testing.T) {
	type key struct {
		text    string
		number  float64
		present bool
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 65, 20_000, 200_000} {
		texts, numbers, valid := make([]string, n), make([]float64, n), vec.NoBits(nil, n)
		for i := range texts {
			if r.IntN(10) > 0 {
				texts[i] = fmt.Sprint(strings.Repeat("long ", r.IntN(2)*4), r.IntN(n))
			}
			if r.IntN(3) > 0 {
				valid.Set(i)
				numbers[i] = math.Copysign(0, r.NormFloat64())
			}
		}
		columns := []column.Column{vec.OfTexts(dtype.String, texts, nil), column.Of(dtype.Float64, numbers, valid)}
		d, err := NewDistinct(t.Context(), nil, &column.Table{Columns: columns, Len: n})
		if err != nil {
			t.Fatal(err)
		}
		leaders := make(map[key]int, n)
		for i := range n {
			k := key{texts[i], numbers[i], valid.Get(i)}
			if _, seen := leaders[k]; !seen {
				leaders[k] = i
			}
			if int(d.Leaders[i]) != leaders[k] || d.Firsts.Get(i) != (leaders[k] == i) {
				t.Fatalf("row %d of %d is led by %d, want %d", i, n, d.Leaders[i], leaders[k])
			}
		}
	}
}

func TestRowsThatOnlyShareAHashAreParted(t *testing.T) {
	keys := []column.Column{column.Of(dtype.Int64, []int64{5, 7, 5, 9, 7}, nil)}
	d := &Distinct{Firsts: column.Bitmap{1}, Leaders: make([]uint32, 5)}
	if err := d.correct(t.Context(), keys, d.verify(keys, 0, 5)); err != nil || fmt.Sprint(d.Leaders) != "[0 1 0 3 1]" || d.Firsts[0] != 0b1011 {
		t.Errorf("got %v and %b: %v", d.Leaders, d.Firsts, err)
	}
}
