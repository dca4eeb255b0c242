package agg

import (
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The interpolations of Quantile: what it gives for a place between two values.
const (
	Linear   = ""
	Lower    = "lower"
	Higher   = "higher"
	Midpoint = "midpoint"
	Nearest  = "nearest"
)

var (
	// Quantile is the value below which the share Params.Number of the others lie. Params.Text is the interpolation.
	Quantile = &Func{Name: "Quantile", rule: quantileRule, start: newQuantiles}
	// Median is the linear Quantile of one half.
	Median = &Func{Name: "Median", types: quantileTypes, start: func(c Call) Accumulator {
		c.Number, c.Text = 0.5, Linear
		return newQuantiles(c)
	}}
)

func quantileTypes(t dtype.Type) (converted, result dtype.Type, ok bool) {
	if converted, result, ok = meanTypes(t); t.Kind() == dtype.KindDecimal {
		converted = dtype.Float64
	}
	return converted, result, ok
}

func quantileRule(p Params) (typeRule, error) {
	if !(p.Number >= 0 && p.Number <= 1) {
		return nil, fmt.Errorf("a quantile lies between 0 and 1, and %v does not", p.Number)
	}
	switch p.Text {
	case Linear, Midpoint:
		return quantileTypes, nil
	case Lower, Higher, Nearest:
		return func(t dtype.Type) (converted, result dtype.Type, ok bool) {
			if converted, result, ok = quantileTypes(t); t.IsInteger() {
				result = converted
			}
			return converted, result, ok
		}, nil
	}
	return nil, fmt.Errorf("there is no interpolation %q (have linear, lower, higher, midpoint, nearest)", p.Text)
}

func newQuantiles(c Call) Accumulator {
	switch {
	case c.Args[0].IsFloat():
		return &quantiles[float64]{calls: []Call{c}}
	case c.Args[0].IsUnsigned():
		return &quantiles[uint64]{calls: []Call{c}}
	}
	return &quantiles[int64]{calls: []Call{c}}
}

type word interface{ int64 | uint64 | float64 }

// quantiles keeps the present values, and answers all its calls from them at once.
type quantiles[T word] struct {
	bag[T]
	calls   []Call
	answers []column.Column
}

func (q *quantiles[T]) Add(ids []uint32, args []*column.Column, _ int64) {
	q.add(ids, column.Values[T](args[0]), args[0].Valid)
}

func (q *quantiles[T]) Merge(ids []uint32, state []column.Column) {
	q.merge(ids, state[0].Offsets, column.Values[T](&state[0].Children[0]))
}

func (q *quantiles[T]) State() []column.Column {
	offsets, values := q.lists()
	return []column.Column{column.OfLists(offsets, words(values), nil)}
}

func (q *quantiles[T]) Result(ctx context.Context, _ []int64) (column.Column, error) {
	answers, answered, present := make([][]uint64, len(q.calls)), make([]uint8, q.groups), vec.NewBitmap(nil, q.groups)
	for i := range answers {
		answers[i] = make([]uint64, q.groups)
	}
	err := eachGroup(ctx, &q.bag, func(ctx context.Context, s *selector[T], id int, runs [][]T) error {
		answered[id] = 1
		return q.answer(ctx, s, runs, answers, id)
	})
	simd.CompareTo(present, answered, simd.Greater, 0)
	for i, c := range q.calls {
		out := column.Of(c.Result, answers[i], present)
		if c.Result.IsFloat() {
			out = floatResult(c.Result, mem.Cast[float64](answers[i]))
			out.Valid = vec.Both(nil, out.Valid, present)
		}
		q.answers = append(q.answers, out)
	}
	return q.answers[0], err
}

// answer sets one group's place in the answers of each call.
func (q *quantiles[T]) answer(ctx context.Context, s *selector[T], runs [][]T, answers [][]uint64, id int) error {
	n := total(runs)
	s.ranks = s.ranks[:0]
	for i := range q.calls {
		below, above, _ := Place(&q.calls[i].Params, n)
		s.ranks = append(s.ranks, below, above)
	}
	found, err := s.find(ctx, runs, n)
	for i := 0; err == nil && i < len(q.calls); i++ {
		below, above := found[2*i], found[2*i+1]
		if _, _, share := Place(&q.calls[i].Params, n); q.calls[i].Result.IsFloat() {
			answers[i][id] = math.Float64bits(Between(float64(below), float64(above), share))
		} else {
			answers[i][id] = uint64(below) + uint64(float64(uint64(above)-uint64(below))*share)
		}
	}
	return err
}

// Place returns the ranks among n values that a quantile lies between, and how far it is from the first.
func Place(p *Params, n int) (below, above int, share float64) {
	exact := p.Number * float64(n-1)
	below, above = int(exact), int(math.Ceil(exact))
	switch p.Text {
	case Lower:
		return below, below, 0
	case Higher:
		return above, above, 0
	case Nearest:
		return int(math.RoundToEven(exact)), int(math.RoundToEven(exact)), 0
	case Midpoint:
		return below, above, 0.5
	}
	return below, above, exact - float64(below)
}

// Between returns the value that is a share of the way from below to above.
func Between(below, above, share float64) float64 {
	switch distance := above - below; {
	case below == above:
		return below + 0 // which makes -0 and 0 one value
	case share == 0.5 || math.IsInf(distance, 0):
		return below*(1-share) + above*share
	default:
		return below + distance*share
	}
}

func (q *quantiles[T]) Also(c Call) Accumulator {
	q.calls = append(q.calls, c)
	return further{answers: &q.answers, call: len(q.calls) - 1}
}

// further is the answer to a later call of some quantiles.
type further struct {
	size
	answers *[]column.Column
	call    int
}

func (f further) Result(context.Context, []int64) (column.Column, error) {
	return (*f.answers)[f.call], nil
}
