package keys

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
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
		d, err := newDistinct(t.Context(), nil, &column.Table{Columns: columns, Len: n}, true)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(d.find(nil, columns), d.Leaders) {
			t.Errorf("%d rows do not find their leaders", n)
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
	ints := func(values ...int64) []column.Column { return []column.Column{column.Of(dtype.Int64, values, nil)} }
	d, err := newDistinct(t.Context(), nil, &column.Table{Columns: ints(5, 7, 5, 9, 7, 1), Len: 6}, true)
	if err != nil {
		t.Fatal(err)
	}
	// As if all but the last had one hash.
	d.Firsts[0], d.Leaders, d.keys = 0b100001, []uint32{0, 0, 0, 0, 0, 5}, ints(5, 7, 5, 9, 7, 2)
	for i, item := range d.hashed.slots {
		if row := item & (inUse - 1); row < 5 {
			d.hashed.slots[i] -= row
		}
	}
	d.mistaken = d.verify(0, 6)
	if err := d.correct(t.Context(), true); err != nil || fmt.Sprint(d.Leaders) != "[0 1 0 3 1 5]" || d.Firsts[0] != 0b101011 {
		t.Errorf("got %v and %b: %v", d.Leaders, d.Firsts, err)
	}
	if got := d.find(nil, ints(8, 9, 1, 5, 7)); fmt.Sprint(got) != "[6 3 6 0 1]" {
		t.Errorf("found %v", got)
	}
}
