package agg

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	// Sum is 0 for a group without values. Texts are joined in order, as in pandas.
	Sum = &Func{Name: "Sum", types: sumTypes, Ordered: dtype.Type.IsText, start: func(c Call) Accumulator {
		if c.Args[0].IsText() {
			return &joined{typ: c.Args[0]}
		}
		return newSummer(c.Args[0], c.Result)
	}}
	// Mean is missing for a group without values.
	Mean = &Func{Name: "Mean", sized: true, types: meanTypes, start: func(c Call) Accumulator {
		return &mean{summer: newSummer(c.Args[0], c.Result)}
	}}
)

func sumTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	switch {
	case t.IsFloat():
		return dtype.Float64, t, true
	case t == dtype.Uint64:
		return t, t, true
	case t.IsInteger() || t == dtype.Bool || t == dtype.Null:
		return dtype.Int64, dtype.Int64, true
	case t.Kind() == dtype.KindDecimal:
		return t, dtype.Decimal(dtype.MaxPrecision, t.Scale()), true
	}
	return t, t, t.IsText() || t.Kind() == dtype.KindDuration
}

func meanTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	switch {
	case t == dtype.Date:
		t = dtype.Timestamp(dtype.Microsecond, "")
		return t, t, true
	case t.IsTemporal():
		return t, t, true
	}
	if converted, result, ok = sumTypes(t); !t.IsFloat() {
		result = dtype.Float64
	}
	return converted, result, ok && !t.IsText()
}

// summer adds up values. Missing rows hold zero, so it never asks which they are.
type summer interface {
	Accumulator
	means(counts []int64) column.Column
}

func newSummer(arg, result dtype.Type) summer {
	switch {
	case arg.IsFloat():
		return &floatSum{result: result}
	case arg.Kind() == dtype.KindDecimal:
		return &decimalSum{scale: arg.Scale()}
	}
	return &integerSum{result: result, unsigned: arg.IsUnsigned(), room: math.MaxInt64}
}

type mean struct {
	summer
	count count
}

func (m *mean) Grow(groups int) {
	m.summer.Grow(groups)
	m.count.Grow(groups)
}

func (m *mean) Add(ids []uint32, args []*column.Column, first int64) {
	m.summer.Add(ids, args, first)
	m.count.Add(ids, args, first)
}

func (m *mean) Merge(ids []uint32, state []column.Column) {
	m.count.Merge(ids, state)
	m.summer.Merge(ids, state[1:])
}

func (m *mean) State() []column.Column { return append(m.count.State(), m.summer.State()...) }

func (m *mean) Result(_ context.Context, sizes []int64) (column.Column, error) {
	return m.means(m.count.present(sizes)), nil
}

// integerSum holds each sum as low + wraps × 2⁶⁴, so that only the result can overflow.
type integerSum struct {
	result     dtype.Type
	unsigned   bool
	low, wraps []int64
	// room is how much more any sum can grow without wrapping, going by the values' bounds.
	room uint64
}

func (s *integerSum) Grow(groups int) {
	s.low, s.wraps = mem.Extend(s.low, groups), mem.Extend(s.wraps, groups)
}

func (s *integerSum) Add(ids []uint32, args []*column.Column, _ int64) {
	c := args[0]
	values, b := column.Values[int64](c), c.Bounds
	if over, most := bits.Mul64(max(uint64(max(b.Max, 0)), -uint64(min(b.Min, 0))), uint64(len(ids))); b.Known && over == 0 && most <= s.room {
		s.room -= most
		simd.AddInto(s.low, ids, values)
		return
	}
	s.addChecked(ids, values)
	for i := 0; s.unsigned && i < len(ids); i++ {
		s.wraps[ids[i]] -= values[i] >> 63
	}
}

func (s *integerSum) addChecked(ids []uint32, values []int64) {
	low := s.low
	s.room, values = 0, values[:len(ids)]
	for i, id := range ids {
		old, v := low[id], values[i]
		sum := old + v
		if low[id] = sum; (old^sum)&(v^sum) < 0 {
			s.wraps[id] += v>>63 | 1
		}
	}
}

func (s *integerSum) Merge(ids []uint32, state []column.Column) {
	s.addChecked(ids, column.Values[int64](&state[0]))
	simd.AddInto(s.wraps, ids, column.Values[int64](&state[1]))
}

func (s *integerSum) State() []column.Column { return []column.Column{words(s.low), words(s.wraps)} }

func (s *integerSum) exact(id int) *big.Int {
	sum := big.NewInt(s.wraps[id])
	return sum.Add(sum.Lsh(sum, 64), big.NewInt(s.low[id]))
}

func (s *integerSum) Result(context.Context, []int64) (column.Column, error) {
	for id, wraps := range s.wraps {
		if s.unsigned {
			wraps += s.low[id] >> 63
		}
		if wraps != 0 {
			return column.Column{}, fmt.Errorf("the sum %s overflows %s", s.exact(id), s.result)
		}
	}
	return column.Of(s.result, s.low, nil), nil
}

func (s *integerSum) means(counts []int64) column.Column {
	if s.result.IsFloat() {
		out := mem.Make[float64](len(counts))
		for id, n := range counts {
			out[id] = (float64(s.wraps[id])*(1<<64) + float64(s.low[id])) / float64(n)
		}
		return floatResult(s.result, out)
	}
	valid := vec.NoBits(nil, len(counts))
	for id, n := range counts {
		switch {
		case n == 0:
			continue
		case s.wraps[id] == 0:
			s.low[id] /= n
		default:
			s.low[id] = new(big.Int).Quo(s.exact(id), big.NewInt(n)).Int64()
		}
		valid.Set(id)
	}
	return column.Of(s.result, s.low, valid)
}

// decimalSum is integerSum with a low part of 128 bits.
type decimalSum struct {
	scale int
	low   []decimal128.Num
	wraps []int64
}

func (s *decimalSum) Grow(groups int) {
	s.low, s.wraps = mem.Extend(s.low, groups), mem.Extend(s.wraps, groups)
}

func (s *decimalSum) Add(ids []uint32, args []*column.Column, _ int64) {
	simd.AddWideInto(mem.Cast[simd.Wide](s.low), s.wraps, ids, column.Values[simd.Wide](args[0]))
}

func (s *decimalSum) Merge(ids []uint32, state []column.Column) {
	s.Add(ids, []*column.Column{&state[0]}, 0)
	simd.AddInto(s.wraps, ids, column.Values[int64](&state[1]))
}

func (s *decimalSum) State() []column.Column {
	return []column.Column{column.Of(dtype.Decimal(dtype.MaxPrecision, s.scale), s.low, nil), words(s.wraps)}
}

func (s *decimalSum) Result(context.Context, []int64) (column.Column, error) {
	out := s.State()[0]
	for id, sum := range s.low {
		if s.wraps[id] != 0 || !column.FitsDigits(sum, dtype.MaxPrecision) {
			return out, fmt.Errorf("the sum overflows %s", out.Type)
		}
	}
	return out, nil
}

func (s *decimalSum) means(counts []int64) column.Column {
	out, wrap := mem.Make[float64](len(counts)), (1<<128)/math.Pow10(s.scale)
	for id, n := range counts {
		out[id] = (float64(s.wraps[id])*wrap + column.Decimal{Unscaled: s.low[id], Scale: s.scale}.Float64()) / float64(n)
	}
	return floatResult(dtype.Float64, out)
}
