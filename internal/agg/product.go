package agg

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Prod is 1 for a group without values. A product of integers is exact, and an error if it does not fit.
var Prod = &Func{
	Name: "Prod",
	types: func(t dtype.Type) (converted, result dtype.Type, ok bool) {
		if converted, result, ok = sumTypes(t); t.Kind() == dtype.KindDecimal {
			return floatTypes(t)
		}
		return converted, result, ok && converted.IsNumeric()
	},
	start: func(c Call) Accumulator {
		if c.Result.IsFloat() {
			return &floatProduct{result: c.Result}
		}
		return &integerProduct{result: c.Result}
	},
}

type floatProduct struct {
	result   dtype.Type
	products []float64
}

func (p *floatProduct) Grow(groups int) {
	for len(p.products) < groups {
		p.products = append(p.products, 1)
	}
}

func (p *floatProduct) Add(ids []uint32, args []*column.Column, _ int64) {
	for i, v := range column.Values[float64](args[0]) {
		if args[0].Has(i) {
			p.products[ids[i]] *= v
		}
	}
}

func (p *floatProduct) Merge(ids []uint32, state []column.Column) {
	p.Add(ids, []*column.Column{&state[0]}, 0)
}
func (p *floatProduct) State() []column.Column { return []column.Column{words(p.products)} }

func (p *floatProduct) Result(context.Context, []int64) (column.Column, error) {
	return floatResult(p.result, p.products), nil
}

type integerProduct struct {
	result   dtype.Type
	products []factor
}

// factor remembers that it overflowed, since a later zero still makes the product fit. Its size is then not zero.
type factor struct{ size, negative, overflowed uint64 }

func (f *factor) times(o factor) {
	high, low := bits.Mul64(f.size, o.size)
	*f = factor{low | simd.Bit(high != 0), f.negative ^ o.negative, f.overflowed | o.overflowed | high}
}

func (p *integerProduct) Grow(groups int) {
	for len(p.products) < groups {
		p.products = append(p.products, factor{size: 1})
	}
}

func (p *integerProduct) Add(ids []uint32, args []*column.Column, _ int64) {
	signed := simd.Bit(p.result.IsSigned())
	for i, v := range column.Values[uint64](args[0]) {
		if negative := v >> 63 & signed; args[0].Has(i) {
			p.products[ids[i]].times(factor{size: (v ^ -negative) + negative, negative: negative})
		}
	}
}

func (p *integerProduct) Merge(ids []uint32, state []column.Column) {
	for i, f := range records[factor](state) {
		p.products[ids[i]].times(f)
	}
}

func (p *integerProduct) State() []column.Column { return recordColumns(p.products) }

func (p *integerProduct) Result(context.Context, []int64) (column.Column, error) {
	out := mem.Make[uint64](len(p.products))
	for id, f := range p.products {
		if f.size != 0 && f.overflowed != 0 || p.result.IsSigned() && f.size > math.MaxInt64+f.negative {
			return column.Column{}, fmt.Errorf("the product overflows %s; convert to a float with AsType", p.result)
		}
		out[id] = (f.size ^ -f.negative) + f.negative
	}
	return column.Of(p.result, out, nil), nil
}
