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

// Cov and Corr, which is Pearson's, take the rows where both arguments are present. Cov reads Params.DDOF.
var (
	Cov = pairedFunc("Cov", func(m *comoments, ddof float64) float64 {
		if m.n <= max(ddof, 0) {
			return math.NaN()
		}
		return m.xy / (m.n - ddof)
	})
	Corr = pairedFunc("Corr", func(m *comoments, _ float64) float64 {
		scale := math.Sqrt(m.xx * m.yy) // exact for equal arguments
		if scale == 0 || math.IsInf(scale, 0) {
			scale = math.Sqrt(m.xx) * math.Sqrt(m.yy)
		}
		return min(max(m.xy/scale, -1), 1)
	})
)

func pairedFunc(name string, answer func(m *comoments, ddof float64) float64) *Func {
	return &Func{Name: name, types: floatTypes, second: floatTypes, start: func(c Call) Accumulator { return &paired{ddof: c.DDOF(), answer: answer} }}
}

func floatTypes(t dtype.Type) (_, _ dtype.Type, ok bool) {
	_, _, ok = spreadTypes(t)
	return dtype.Float64, dtype.Float64, ok
}

// paired is spread for two arguments.
type paired struct {
	ddof   float64
	answer func(m *comoments, ddof float64) float64
	groups []comoments
}

// comoments has the means, and the sums of products of distances from them.
type comoments struct{ n, x, y, xx, yy, xy float64 }

func (m *comoments) merge(o comoments) {
	if m.n == 0 {
		*m = o
	} else if o.n > 0 {
		dx, dy, share := o.x-m.x, o.y-m.y, o.n/(m.n+o.n)
		weight := m.n * share
		*m = comoments{m.n + o.n, m.x + dx*share, m.y + dy*share, m.xx + o.xx + dx*dx*weight, m.yy + o.yy + dy*dy*weight, m.xy + o.xy + dx*dy*weight}
	}
}

func (p *paired) Grow(groups int) { p.groups = mem.Extend(p.groups, groups) }

func (p *paired) Add(ids []uint32, args []*column.Column, _ int64) {
	a := mem.NewArena()
	defer a.Free()
	both := vec.Both(a, args[0].Valid, args[1].Valid)
	xs, ys := kept(a, column.Values[float64](args[0]), both), kept(a, column.Values[float64](args[1]), both)
	if len(p.groups) > 1 {
		addPairs(p.groups, kept(a, ids, both), xs, ys)
	} else if len(xs) > 0 {
		x, y := meanOf(xs), meanOf(ys)
		p.groups[0].merge(comoments{float64(len(xs)), x, y, simd.Products(xs, xs, x, x), simd.Products(ys, ys, y, y), simd.Products(xs, ys, x, y)})
	}
}

//go:noinline
func addPairs(groups []comoments, ids []uint32, xs, ys []float64) {
	xs, ys = xs[:len(ids)], ys[:len(ids)]
	for i, id := range ids {
		m := &groups[id]
		n, dx, dy := m.n+1, xs[i]-m.x, ys[i]-m.y
		share := 1 / n
		stepX, stepY := dx*share, dy*share
		m.n, m.x, m.y = n, m.x+stepX, m.y+stepY
		m.xx, m.yy, m.xy = m.xx+dx*(dx-stepX), m.yy+dy*(dy-stepY), m.xy+dx*(dy-stepY)
	}
}

func (p *paired) Merge(ids []uint32, state []column.Column) {
	for i, m := range records[comoments](state) {
		p.groups[ids[i]].merge(m)
	}
}

func (p *paired) State() []column.Column { return recordColumns(p.groups) }

func (p *paired) Result(context.Context, []int64) (column.Column, error) {
	out := mem.Make[float64](len(p.groups))
	for id := range out {
		out[id] = p.answer(&p.groups[id], p.ddof)
	}
	return floatResult(dtype.Float64, out), nil
}
