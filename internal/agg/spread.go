package agg

import (
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Var and Std are those of a sample: they divide by one less than the count, and are missing below two values.
var (
	Var = &Func{Name: "Var", types: spreadTypes, New: func(_, result dtype.Type) Accumulator { return &spread{result: result} }}
	Std = &Func{Name: "Std", types: deviationTypes, New: func(_, result dtype.Type) Accumulator { return &spread{result: result, root: true} }}
)

func spreadTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	_, result, ok = meanTypes(t)
	return dtype.Float64, result, ok && !t.IsTemporal()
}

// deviationTypes takes times too: their deviation is a duration.
func deviationTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	if t, _, _ := meanTypes(t); t.IsTemporal() {
		return t, dtype.Duration(t.Unit()), true
	}
	return spreadTypes(t)
}

// spread sums squared distances from a running mean, which stays accurate far from zero where a sum of squares does not.
type spread struct {
	result dtype.Type
	root   bool
	groups []moments
}

type moments struct{ n, mean, squares float64 }

func (s *spread) Grow(groups int) { s.groups = mem.Extend(s.groups, groups) }

func (m *moments) merge(other moments) {
	if m.n == 0 {
		*m = other
	} else if other.n > 0 {
		distance, share := other.mean-m.mean, other.n/(m.n+other.n)
		*m = moments{m.n + other.n, m.mean + distance*share, m.squares + other.squares + distance*distance*m.n*share}
	}
}

func (s *spread) Add(ids []uint32, c *column.Column, _ int64) {
	a := mem.NewArena()
	defer a.Free()
	values := column.Values[float64](c)
	if !c.Type.IsFloat() {
		values = vec.Convert[float64](a, vec.Int64s(a, c))
	}
	if len(s.groups) == 1 {
		if present := c.Len - c.Missing(); present < c.Len {
			all := values
			values = mem.Take[float64](a, present)
			simd.Compress(values, all, c.Valid)
		}
		s.groups[0].merge(momentsOf(values))
		return
	}
	for i, v := range values {
		if c.Has(i) {
			m := &s.groups[ids[i]]
			m.n++
			distance := v - m.mean
			m.mean += distance / m.n
			m.squares += distance * (v - m.mean)
		}
	}
}

// momentsOf takes two passes and no division for each value. Measuring from the first makes equal values exact.
func momentsOf(values []float64) (m moments) {
	if len(values) == 0 {
		return m
	}
	first, sum := values[0], 0.0
	for _, v := range values {
		sum += v - first
	}
	m.n = float64(len(values))
	m.mean = first + sum/m.n
	for _, v := range values {
		m.squares += (v - m.mean) * (v - m.mean)
	}
	return m
}

func (s *spread) Merge(ids []uint32, state []column.Column) {
	means, squares := column.Values[float64](&state[1]), column.Values[float64](&state[2])
	for i, n := range column.Values[float64](&state[0]) {
		s.groups[ids[i]].merge(moments{n, means[i], squares[i]})
	}
}

func (s *spread) State() []column.Column {
	n, means, squares := mem.Make[float64](len(s.groups)), mem.Make[float64](len(s.groups)), mem.Make[float64](len(s.groups))
	for id, m := range s.groups {
		n[id], means[id], squares[id] = m.n, m.mean, m.squares
	}
	return []column.Column{words(n), words(means), words(squares)}
}

func (s *spread) Result([]int64) (column.Column, error) {
	out := mem.Make[float64](len(s.groups))
	for id, m := range s.groups {
		if out[id] = m.squares / (m.n - 1); m.n < 2 {
			out[id] = math.NaN()
		} else if s.root {
			out[id] = math.Sqrt(out[id])
		}
	}
	if s.result.IsFloat() {
		return floatResult(s.result, out), nil
	}
	valid := floatResult(dtype.Float64, out).Valid
	if slices.ContainsFunc(out, func(ticks float64) bool { return ticks >= 1<<63 }) {
		return column.Column{}, fmt.Errorf("the deviation overflows %s", s.result)
	}
	return column.Of(s.result, vec.Convert[int64](nil, out), valid), nil
}
