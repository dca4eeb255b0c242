package agg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

func checkExtremes[T vec.Number](t *testing.T, typ dtype.Type, choices ...T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		f, pick := Min, slices.Min[[]T]
		if r.IntN(2) == 0 {
			f, pick = Max, slices.Max[[]T]
		}
		a, seen, groups, growth := f.New(Call{Args: []dtype.Type{typ}, Result: typ}), map[int][]T{}, 1, 1+r.IntN(2)*100
		for range 3 {
			n, few := 1+r.IntN(150), choices[r.IntN(len(choices)):]
			ids, values, valid := make([]uint32, n), make([]T, n), vec.NoBits(nil, n)
			for i := range ids {
				id := r.IntN(groups)
				if ids[i] = uint32(id); r.IntN(4) > 0 {
					values[i] = few[r.IntN(len(few))]
					seen[id] = append(seen[id], values[i])
					valid.Set(i)
				}
			}
			a.Grow(groups)
			a.Add(ids, []*column.Column{new(column.Of(typ, values, valid))}, 0)
			groups += r.IntN(growth)
		}
		a.Grow(groups)
		got, err := a.Result(t.Context(), nil)
		if err != nil || got.Check() != nil {
			t.Fatal(err, got.Check())
		}
		for id, v := range column.Values[T](&got) {
			if got.Has(id) != (seen[id] != nil) || got.Has(id) && v != pick(seen[id]) {
				t.Fatalf("%s of %v is %v (present: %v)", f.Name, seen[id], v, got.Has(id))
			}
		}
	}
}

func TestExtremesTellTheEndsOfATypeFromNoValue(t *testing.T) {
	checkExtremes[int64](t, dtype.Int64, math.MinInt64, -1, 0, 5, math.MaxInt64)
	checkExtremes[uint8](t, dtype.Uint8, 255, 7, 0)
	checkExtremes(t, dtype.Float64, math.Inf(1), 0.5, 0, -2, math.Inf(-1))
}

func TestSelectionFindsWhatSortingDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var s selector[float64]
	for range 200 {
		values, distinct := make([]float64, 2+r.IntN(3000)), 1<<r.IntN(14)
		for i := range values {
			values[i] = float64(r.IntN(distinct))
		}
		s.ranks = nil
		for range 1 + r.IntN(2) {
			rank := r.IntN(len(values) - 1)
			s.ranks = append(s.ranks, rank, rank+r.IntN(2))
		}
		found, err := s.find(t.Context(), [][]float64{values}, len(values))
		slices.Sort(values)
		for i, rank := range s.ranks {
			if err != nil || found[i] != values[rank] {
				t.Fatalf("rank %d of %d is %v, want %v (%v)", rank, len(values), found[i], values[rank], err)
			}
		}
	}
}
