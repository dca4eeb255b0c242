package bag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/bagjob"
)

// ErrEmpty is the error for the least, largest or mean of no values.
var ErrEmpty = errors.New("the bag has no values")

// resultOf returns the result that merges the elements of b, and of any steps beside it.
func resultOf[R, T any](call string, b Bag[T], start func() merger[R], others ...*bagjob.Step) *Result[R] {
	return &Result[R]{recipe: recipe{call: call, source: b.source, outputs: append([]*bagjob.Step{b.step}, others...), err: b.Err()}, start: start}
}

// totalOf is resultOf for a total that starts from its zero value.
func totalOf[R, Total, T any](call string, b Bag[T], add func(*Total, []T), finish func(context.Context, Total) (R, error)) *Result[R] {
	return resultOf(call, b, func() merger[R] {
		var total Total
		return merger[R]{
			add:    func(outputs []any) { add(&total, outputs[0].([]T)) },
			finish: func(ctx context.Context) (R, error) { return finish(ctx, total) },
		}
	})
}

func itself[T any](_ context.Context, v T) (T, error) { return v, nil }

func appendAll[T any](all *[]T, more []T) { *all = append(*all, more...) }

// Collect is all the elements.
func (b Bag[T]) Collect() *Result[[]T] { return totalOf("Collect", b, appendAll[T], itself) }

// ToFrame is the frame, on b's backend, that convert.FromStructs makes of the elements, or convert.FromMaps if they are maps.
// The elements pass through this process.
func (b Bag[T]) ToFrame() *Result[*frame.DataFrame] {
	build := func(rows []T) *frame.DataFrame {
		if maps, ok := any(rows).([]map[string]any); ok {
			return convert.FromMaps(maps)
		}
		return convert.FromStructs(rows)
	}
	r := totalOf("ToFrame", b, appendAll[T], func(ctx context.Context, rows []T) (*frame.DataFrame, error) {
		return convert.ToDistributed(ctx, build(rows), b.source.backend)
	})
	r.err = cmp.Or(r.err, build(nil).Err())
	return r
}

// Take is the first n elements, or all if they are fewer. It reads a few partitions at a time until it has them.
func (b Bag[T]) Take(n int) *Result[[]T] {
	if n < 0 && b.Err() == nil {
		b = failed[T]("Take", fmt.Errorf("the count is %d, and cannot be negative", n))
	}
	r := resultOf("Take", then[T](b, bagjob.Settings{Op: bagjob.Head, N: n}), func() merger[[]T] {
		var taken []T
		return merger[[]T]{
			add: func(outputs []any) {
				more := outputs[0].([]T)
				taken = append(taken, more[:min(len(more), n-len(taken))]...)
			},
			enough: func() bool { return len(taken) == n },
			finish: func(context.Context) ([]T, error) { return taken, nil },
		}
	})
	r.leading = true
	return r
}

// Count is the number of elements.
func (b Bag[T]) Count() *Result[int] {
	return totalOf("Count", then[int](b, op(bagjob.Count)), func(n *int, counts []int) { *n += counts[0] }, itself)
}

// Number is what can be summed.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func summed[R any, T Number](call string, b Bag[T], finish func(bagjob.Total) (R, error)) *Result[R] {
	add := func(total *bagjob.Total, more []bagjob.Total) { total.Add(more[0]) }
	return totalOf(call, then[bagjob.Total](b, op(bagjob.Sum)), add, func(_ context.Context, total bagjob.Total) (R, error) { return finish(total) })
}

// Sum is the sum of the elements other than NaN. An integer sum that does not fit T is an error.
func Sum[T Number](b Bag[T]) *Result[T] {
	return summed("Sum", b, func(total bagjob.Total) (sum T, _ error) {
		switch v, exact := reflect.ValueOf(sum), total.Integer(); {
		case v.CanFloat():
			return T(total.Float), nil
		case v.CanInt() && exact.IsInt64() && !v.OverflowInt(exact.Int64()), v.CanUint() && exact.IsUint64() && !v.OverflowUint(exact.Uint64()):
			return T(total.Low), nil
		default:
			return 0, fmt.Errorf("%v does not fit %T", exact, sum)
		}
	})
}

// Mean is the mean of the elements other than NaN.
func Mean[T Number](b Bag[T]) *Result[float64] {
	return summed("Mean", b, func(total bagjob.Total) (float64, error) {
		if total.N == 0 {
			return math.NaN(), ErrEmpty
		}
		mean, _ := new(big.Rat).SetFrac(total.Integer(), big.NewInt(int64(total.N))).Float64()
		return mean + total.Float/float64(total.N), nil
	})
}

// Min is the least element other than NaN.
func Min[T cmp.Ordered](b Bag[T]) *Result[T] { return leading("Min", b, b, bagjob.Least, 1, only) }

// Max is the largest element other than NaN.
func Max[T cmp.Ordered](b Bag[T]) *Result[T] { return leading("Max", b, b, bagjob.Largest, 1, only) }

func only[T any](_ context.Context, values []T) (none T, _ error) {
	if len(values) == 0 {
		return none, ErrEmpty
	}
	return values[0], nil
}

// TopK is the k largest elements other than NaN, largest first.
func TopK[T cmp.Ordered](b Bag[T], k int) *Result[[]T] {
	return leading("TopK", b, b, bagjob.Largest, k, itself)
}

// TopKBy is [TopK] by a key of each element. Those that tie keep their order.
func TopKBy[T any, K cmp.Ordered](b Bag[T], k int, key func(T) K) *Result[[]T] {
	return leading("TopKBy", b, calling[K]("TopKBy", b, bagjob.Map, bagjob.Unary(key)), bagjob.Largest, k, itself)
}

func leading[R, T any, K cmp.Ordered](call string, b Bag[T], by Bag[K], o bagjob.Op, k int, finish func(context.Context, []T) (R, error)) *Result[R] {
	if k < 0 && by.Err() == nil {
		by = failed[K](call, fmt.Errorf("the count is %d, and cannot be negative", k))
	}
	positions := then[int](by, bagjob.Settings{Op: o, N: k})
	return resultOf(call, b.at(positions), func() merger[R] {
		var (
			values []T
			keys   []K
		)
		trim := func() {
			allValues, allKeys := values, keys
			values, keys = nil, nil
			for _, at := range bagjob.Leaders(reflect.ValueOf(allKeys), k, o == bagjob.Least) {
				values, keys = append(values, allValues[at]), append(keys, allKeys[at])
			}
		}
		return merger[R]{
			add: func(outputs []any) {
				if values, keys = append(values, outputs[0].([]T)...), append(keys, outputs[1].([]K)...); len(keys)/2 > k {
					trim()
				}
			},
			finish: func(ctx context.Context) (R, error) {
				trim()
				return finish(ctx, values)
			},
		}
	}, by.at(positions).step)
}
