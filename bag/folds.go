package bag

import (
	"cmp"
	"context"
	"slices"

	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/gofunc"
)

// Pair is a key with what was computed for it.
type Pair[K comparable, V any] struct {
	Key   K
	Value V
}

// Fold is what add makes of each partition's elements, starting from the zero Total, and merge then makes of those totals in order.
// Both may change and return their first argument. The answer must not depend on where partitions end. Only add runs on workers.
func Fold[T, Total any](b Bag[T], add func(Total, T) Total, merge func(Total, Total) Total) *Result[Total] {
	r := totalOf("Fold", calling[Total]("Fold", b, bagjob.Fold, bagjob.Binary(add)), func(total **Total, more []Total) {
		if len(more) > 0 && *total == nil {
			*total = &more[0]
		} else if len(more) > 0 {
			**total = merge(**total, more[0])
		}
	}, func(_ context.Context, total *Total) (Total, error) { return *cmp.Or(total, new(Total)), nil })
	if merge == nil {
		r.err = cmp.Or(r.err, gofunc.ErrNil)
	}
	return r
}

// FoldBy is [Fold] for the elements of each key, in the order in which the keys first appear.
func FoldBy[T any, K comparable, Total any](b Bag[T], key func(T) K, add func(Total, T) Total, merge func(Total, Total) Total) *Result[[]Pair[K, Total]] {
	keys := calling[K]("FoldBy", b, bagjob.Map, bagjob.Unary(key))
	groups := then[int](keys, op(bagjob.Group))
	totals := calling[Total]("FoldBy", b, bagjob.Fold, bagjob.Binary(add), groups.step)
	r := byKey("FoldBy", keys, groups, totals, merge, func(pairs []Pair[K, Total]) []Pair[K, Total] { return pairs })
	if merge == nil {
		r.err = cmp.Or(r.err, gofunc.ErrNil)
	}
	return r
}

// Frequencies is each element that differs with its count, the commonest first and otherwise in order of appearance.
func Frequencies[T comparable](b Bag[T]) *Result[[]Pair[T, int]] {
	return counted("Frequencies", b, func(pairs []Pair[T, int]) []Pair[T, int] {
		slices.SortStableFunc(pairs, func(a, b Pair[T, int]) int { return b.Value - a.Value })
		return pairs
	})
}

// Distinct is the elements that differ by ==, in order of appearance.
func Distinct[T comparable](b Bag[T]) *Result[[]T] {
	return counted("Distinct", b, func(pairs []Pair[T, int]) (values []T) {
		for _, pair := range pairs {
			values = append(values, pair.Key)
		}
		return values
	})
}

func counted[R any, T comparable](call string, b Bag[T], finish func([]Pair[T, int]) R) *Result[R] {
	groups := then[int](b, op(bagjob.Group))
	return byKey(call, b, groups, then[int](groups, op(bagjob.Tally)), func(a, b int) int { return a + b }, finish)
}

func byKey[R any, K comparable, V any](call string, keys Bag[K], groups Bag[int], totals Bag[V], merge func(V, V) V, finish func([]Pair[K, V]) R) *Result[R] {
	r := resultOf(call, keys.at(then[int](groups, op(bagjob.Firsts))), func() merger[R] {
		pairs, known := []Pair[K, V](nil), map[K]int{}
		return merger[R]{
			add: func(outputs []any) {
				totals := outputs[1].([]V)
				for i, key := range outputs[0].([]K) {
					if at, ok := known[key]; ok {
						pairs[at].Value = merge(pairs[at].Value, totals[i])
					} else {
						known[key], pairs = len(pairs), append(pairs, Pair[K, V]{key, totals[i]})
					}
				}
			},
			finish: func(context.Context) (R, error) { return finish(pairs), nil },
		}
	}, totals.step)
	r.keyed, r.err = true, cmp.Or(r.err, totals.Err())
	return r
}
