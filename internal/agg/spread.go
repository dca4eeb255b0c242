package agg

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Var, Std and Sem divide by the count less Params.DDOF, and are missing unless that is positive.
var (
	Var = spreadFunc("Var", spreadTypes, func(variance, _ float64) float64 { return variance })
	Std = spreadFunc("Std", deviationTypes, func(variance, _ float64) float64 { return math.Sqrt(variance) })
	Sem = spreadFunc("Sem", spreadTypes, func(variance, n float64) float64 { return math.Sqrt(variance / n) })
)

func spreadFunc(name string, types typeRule, answer func(variance, n float64) float64) *Func {
	return &Func{Name: name, types: types, start: func(c Call) Accumulator { return &spread{result: c.Result, ddof: c.DDOF(), answer: answer} }}
}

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
	ddof   float64
	answer func(variance, n float64) float64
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

func (s *spread) Add(ids []uint32, args []*column.Column, _ int64) {
	c := args[0]
	a := mem.NewArena()
	defer a.Free()
	values := column.Values[float64](c)
	if !c.Type.IsFloat() {
		values = vec.Convert[float64](a, vec.Int64s(a, c))
	}
	if values = kept(a, values, c.Valid); len(s.groups) == 1 {
		s.groups[0].merge(momentsOf(values))
		return
	}
	groups := s.groups
	for i, id := range kept(a, ids, c.Valid) {
		m, v := &groups[id], values[i]
		m.n++
		distance := v - m.mean
		m.mean += distance / m.n
		m.squares += distance * (v - m.mean)
	}
}

// momentsOf takes two passes and no division for each value.
func momentsOf(values []float64) (m moments) {
	if len(values) == 0 {
		return m
	}
	mean := meanOf(values)
	return moments{float64(len(values)), mean, simd.Products(values, values, mean, mean)}
}

// meanOf measures from the first value, which makes equal values exact.
func meanOf(values []float64) float64 {
	return values[0] + simd.Products(values, []float64{1}, values[0], 0)/float64(len(values))
}

func (s *spread) Merge(ids []uint32, state []column.Column) {
	for i, m := range records[moments](state) {
		s.groups[ids[i]].merge(m)
	}
}

func (s *spread) State() []column.Column { return recordColumns(s.groups) }

func (s *spread) Result(context.Context, []int64) (column.Column, error) {
	out := mem.Make[float64](len(s.groups))
	for id, m := range s.groups {
		if out[id] = s.answer(m.squares/(m.n-s.ddof), m.n); m.n <= max(s.ddof, 0) {
			out[id] = math.NaN()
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
