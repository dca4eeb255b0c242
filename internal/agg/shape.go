package agg

import (
	"context"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// Skew and Kurt, which is the excess over a normal distribution's, are corrected for bias. They are 0 for equal values.
var (
	Skew = shapeFunc("Skew", 3, func(m powers) float64 {
		return m.n * math.Sqrt(m.n-1) / (m.n - 2) * m.third / (m.second * math.Sqrt(m.second))
	})
	Kurt = shapeFunc("Kurt", 4, func(m powers) float64 {
		return (m.n - 1) * (m.n*(m.n+1)*m.fourth/(m.second*m.second) - 3*(m.n-1)) / ((m.n - 2) * (m.n - 3))
	})
)

func shapeFunc(name string, fewest float64, answer func(powers) float64) *Func {
	return &Func{Name: name, types: floatTypes, start: func(Call) Accumulator { return &shape{fewest: fewest, answer: answer} }}
}

// shape is spread with two more powers.
type shape struct {
	fewest float64
	answer func(powers) float64
	groups []powers
}

// powers has the sums of powers of the distances from the mean.
type powers struct{ n, mean, second, third, fourth float64 }

// about returns the sums of powers of the distances from a point that lies d below the mean.
func (m powers) about(d float64) (second, third, fourth float64) {
	return m.second + m.n*d*d, m.third + d*(3*m.second+m.n*d*d), m.fourth + d*(4*m.third+d*(6*m.second+m.n*d*d))
}

func (m *powers) merge(o powers) {
	if m.n == 0 {
		*m = o
	} else if o.n > 0 {
		distance := o.mean - m.mean
		step := distance * o.n / (m.n + o.n)
		a2, a3, a4 := m.about(-step)
		b2, b3, b4 := o.about(distance - step)
		*m = powers{m.n + o.n, m.mean + step, a2 + b2, a3 + b3, a4 + b4}
	}
}

func (s *shape) Grow(groups int) { s.groups = mem.Extend(s.groups, groups) }

func (s *shape) Add(ids []uint32, args []*column.Column, _ int64) {
	a := mem.NewArena()
	defer a.Free()
	values := kept(a, column.Values[float64](args[0]), args[0].Valid)
	if len(s.groups) > 1 || len(values) == 0 {
		for i, id := range kept(a, ids, args[0].Valid) {
			s.groups[id].merge(powers{n: 1, mean: values[i]})
		}
		return
	}
	mean, second, third, fourth := meanOf(values), 0.0, 0.0, 0.0
	for _, v := range values {
		d := v - mean
		second, third, fourth = second+d*d, third+d*d*d, fourth+d*d*(d*d)
	}
	s.groups[0].merge(powers{float64(len(values)), mean, second, third, fourth})
}

func (s *shape) Merge(ids []uint32, state []column.Column) {
	for i, m := range records[powers](state) {
		s.groups[ids[i]].merge(m)
	}
}

func (s *shape) State() []column.Column { return recordColumns(s.groups) }

func (s *shape) Result(context.Context, []int64) (column.Column, error) {
	out := make([]float64, len(s.groups))
	for id, m := range s.groups {
		if m.n < s.fewest {
			out[id] = math.NaN()
		} else if m.second != 0 {
			out[id] = s.answer(m)
		}
	}
	return floatResult(dtype.Float64, out), nil
}
