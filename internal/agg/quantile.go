package agg

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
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
	Quantile = &Func{Name: "Quantile", Holistic: true, rule: quantileRule, start: newQuantiles}
	// Median is the linear Quantile of one half.
	Median = &Func{Name: "Median", Holistic: true, types: quantileTypes, start: func(c Call) Accumulator {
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
	calls   []Call
	answers []column.Column
	groups  int
	// What Add has taken, in memory that the next accumulator reuses.
	arena  *mem.Arena
	added  []batch[T]
	pieces []piece[T]
}

type batch[T word] struct {
	ids    []uint32
	values []T
}

// piece is a list of values for each of some groups.
type piece[T word] struct {
	batch[T]
	offsets []int64
}

func (q *quantiles[T]) Grow(groups int) { q.groups = groups }

func (q *quantiles[T]) Add(ids []uint32, args []*column.Column, _ int64) {
	if q.arena == nil {
		q.arena = mem.NewArena()
	}
	values, valid := column.Values[T](args[0]), args[0].Valid
	b := batch[T]{kept(q.arena, ids, valid), kept(q.arena, values, valid)}
	if valid == nil {
		b = batch[T]{append(mem.Take[uint32](q.arena, len(ids))[:0], ids...), append(mem.Take[T](q.arena, len(ids))[:0], values...)}
	}
	q.added = append(q.added, b)
}

func (q *quantiles[T]) Merge(ids []uint32, state []column.Column) {
	q.pieces = append(q.pieces, piece[T]{batch[T]{mem.Clone(ids), column.Values[T](&state[0].Children[0])}, state[0].Offsets})
}

// sortAdded turns what Add has taken into a last piece.
func (q *quantiles[T]) sortAdded() {
	offsets := make([]int64, q.groups+2)
	for _, b := range q.added {
		CountInto(offsets[2:], b.ids)
	}
	for id := range q.groups {
		offsets[id+2] += offsets[id+1]
	}
	values, next := mem.Make[T](int(offsets[q.groups+1])), offsets[1:q.groups+1]
	for _, b := range q.added {
		scatter(values, next, b.ids, b.values)
	}
	q.arena.Free()
	q.pieces = append(q.pieces, piece[T]{batch[T]{mem.Iota(mem.Make[uint32](q.groups), 0), values}, offsets[:q.groups+1]})
	q.arena, q.added = nil, nil
}

// runs returns every piece's values for a group, for one group after another, and where each group starts.
func (q *quantiles[T]) runs() (runs [][]T, starts []int64) {
	starts = make([]int64, q.groups+2)
	for _, p := range q.pieces {
		CountInto(starts[2:], p.ids)
	}
	for id := range q.groups {
		starts[id+2] += starts[id+1]
	}
	runs = make([][]T, starts[q.groups+1])
	for _, p := range q.pieces {
		for i, id := range p.ids {
			runs[starts[id+1]] = p.values[p.offsets[i]:p.offsets[i+1]]
			starts[id+1]++
		}
	}
	return runs, starts
}

func (q *quantiles[T]) State() []column.Column {
	if q.sortAdded(); len(q.pieces) == 1 {
		return []column.Column{column.OfLists(q.pieces[0].offsets, words(q.pieces[0].values), nil)}
	}
	runs, starts := q.runs()
	offsets, values := make([]int64, q.groups+1), mem.Make[T](total(runs))[:0]
	for id := range q.groups {
		for _, run := range runs[starts[id]:starts[id+1]] {
			values = append(values, run...)
		}
		offsets[id+1] = int64(len(values))
	}
	return []column.Column{column.OfLists(offsets, words(values), nil)}
}

func (q *quantiles[T]) Result(ctx context.Context, _ []int64) (column.Column, error) {
	q.sortAdded()
	runs, starts := q.runs()
	answers, present := make([][]uint64, len(q.calls)), vec.NoBits(nil, q.groups)
	for i := range answers {
		answers[i] = make([]uint64, q.groups)
	}
	for id := range q.groups {
		if slices.ContainsFunc(runs[starts[id]:starts[id+1]], func(run []T) bool { return len(run) > 0 }) {
			present.Set(id)
		}
	}
	const pieceValues = 1 << 15
	step := max(q.groups/(total(runs)/pieceValues+1), 1)
	ctx, workers := par.Pin(ctx, max(par.Pieces(q.groups, step), total(runs)/pieceValues))
	selectors, within := make([]selector[T], workers), ctx
	if q.groups >= workers {
		within = par.WithThreads(ctx, 1)
	}
	err := par.Ranges(ctx, q.groups, step, func(worker, lo, hi int) (err error) {
		for id := lo; id < hi && err == nil; id++ {
			if present.Get(id) {
				err = q.answer(within, &selectors[worker], runs[starts[id]:starts[id+1]], answers, id)
			}
		}
		return err
	})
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
