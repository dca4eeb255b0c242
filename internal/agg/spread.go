package agg

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// Var and Std are those of a sample: they divide by one less than the count, and are missing below two values.
var (
	Var = &Func{Name: "Var", types: spreadTypes, New: func(_, result dtype.Type) Accumulator { return &spread{result: result} }}
	Std = &Func{Name: "Std", types: spreadTypes, New: func(_, result dtype.Type) Accumulator { return &spread{result: result, root: true} }}
)

func spreadTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	_, result, ok = meanTypes(t)
	return dtype.Float64, result, ok && !t.IsTemporal()
}

// spread sums squared distances from a running mean, which stays accurate far from zero where a sum of squares does not.
type spread struct {
	result dtype.Type
	root   bool
	groups []moments
}

type moments struct{ n, mean, squares float64 }

func (s *spread) Grow(groups int) { s.groups = mem.Extend(s.groups, groups) }

func (s *spread) Add(ids []uint32, values *column.Column, _ int64) {
	for i, v := range column.Values[float64](values) {
		if values.Has(i) {
			m := &s.groups[ids[i]]
			m.n++
			distance := v - m.mean
			m.mean += distance / m.n
			m.squares += distance * (v - m.mean)
		}
	}
}

func (s *spread) Merge(ids []uint32, state []column.Column) {
	means, squares := column.Values[float64](&state[1]), column.Values[float64](&state[2])
	for i, n := range column.Values[float64](&state[0]) {
		if m := &s.groups[ids[i]]; m.n == 0 {
			*m = moments{n, means[i], squares[i]}
		} else if n > 0 {
			distance, share := means[i]-m.mean, n/(m.n+n)
			*m = moments{m.n + n, m.mean + distance*share, m.squares + squares[i] + distance*distance*m.n*share}
		}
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
	return floatResult(s.result, out), nil
}
