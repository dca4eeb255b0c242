package agg

import (
	"context"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// floatResult returns values as a column of a float type, with NaN as missing.
func floatResult(t dtype.Type, values []float64) column.Column {
	out := column.Of(t, values, nil)
	if t == dtype.Float32 {
		out = column.Of(t, vec.Convert[float32](nil, values), nil)
	}
	vec.DropNaN(nil, &out)
	return out
}

type floatSum struct {
	result dtype.Type
	sums   []simd.Compensated
}

func (s *floatSum) Grow(groups int) { s.sums = mem.Extend(s.sums, groups) }

func (s *floatSum) Add(ids []uint32, args []*column.Column, _ int64) {
	simd.AddFloatsInto(s.sums, ids, column.Values[float64](args[0]))
}

func (s *floatSum) Merge(ids []uint32, state []column.Column) {
	s.Add(ids, []*column.Column{&state[0]}, 0)
	for i, lost := range column.Values[float64](&state[1]) {
		s.sums[ids[i]].Lost += lost
	}
}

func (s *floatSum) State() []column.Column {
	sums, lost := mem.Make[float64](len(s.sums)), mem.Make[float64](len(s.sums))
	for id, c := range s.sums {
		sums[id], lost[id] = c.Sum, c.Lost
	}
	return []column.Column{words(sums), words(lost)}
}

func (s *floatSum) values() []float64 {
	out := mem.Make[float64](len(s.sums))
	for id, c := range s.sums {
		if out[id] = c.Sum; !math.IsNaN(c.Lost) { // as it is when the sum is not finite
			out[id] += c.Lost
		}
	}
	return out
}

func (s *floatSum) Result(context.Context, []int64) (column.Column, error) {
	return floatResult(s.result, s.values()), nil
}

func (s *floatSum) means(counts []int64) column.Column {
	out := s.values()
	for id, n := range counts {
		out[id] /= float64(n)
	}
	return floatResult(s.result, out)
}
