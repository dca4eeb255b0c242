package agg

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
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

// compensated is a sum with what its additions rounded away. The two together hardly depend on the order of rows.
type compensated struct{ sum, lost float64 }

func (c compensated) plus(v float64) compensated {
	sum := c.sum + v
	taken := sum - c.sum
	return compensated{sum, c.lost + ((c.sum - (sum - taken)) + (v - taken))}
}

func (c compensated) value() float64 {
	if math.IsNaN(c.lost) { // the sum is not finite
		return c.sum
	}
	return c.sum + c.lost
}

type floatSum struct {
	result dtype.Type
	sums   []compensated
}

func (s *floatSum) Grow(groups int) { s.sums = mem.Extend(s.sums, groups) }

func (s *floatSum) Add(ids []uint32, c *column.Column, _ int64) {
	sums, values := s.sums, column.Values[float64](c)
	if len(sums) == 1 {
		// Two sums in registers, so that no addition waits for memory or for the one before.
		a, b := sums[0], compensated{}
		for ; len(values) >= 2; values = values[2:] {
			a, b = a.plus(values[0]), b.plus(values[1])
		}
		sums[0] = compensated{a.sum, a.lost + b.lost}.plus(b.sum)
	}
	ids = ids[:len(values)]
	for i, v := range values {
		sum := &sums[ids[i]]
		*sum = sum.plus(v)
	}
}

func (s *floatSum) Merge(ids []uint32, state []column.Column) {
	s.Add(ids, &state[0], 0)
	for i, lost := range column.Values[float64](&state[1]) {
		s.sums[ids[i]].lost += lost
	}
}

func (s *floatSum) State() []column.Column {
	sums, lost := mem.Make[float64](len(s.sums)), mem.Make[float64](len(s.sums))
	for id, c := range s.sums {
		sums[id], lost[id] = c.sum, c.lost
	}
	return []column.Column{words(sums), words(lost)}
}

func (s *floatSum) values() []float64 {
	out := mem.Make[float64](len(s.sums))
	for id, c := range s.sums {
		out[id] = c.value()
	}
	return out
}

func (s *floatSum) Result([]int64) (column.Column, error) {
	return floatResult(s.result, s.values()), nil
}

func (s *floatSum) means(counts []int64) column.Column {
	out := s.values()
	for id, n := range counts {
		out[id] /= float64(n)
	}
	return floatResult(s.result, out)
}
