package stream

import (
	"cmp"
	"context"
	"fmt"
)

// The steps are small, and check their arguments only when they run, so that the compiler can inline a pipeline into one loop.

// Chain yields the elements of each stream in turn.
func Chain[T any](streams ...Stream[T]) Stream[T] {
	return flatten(FromSlice(streams))
}

func flatten[T any](streams Stream[Stream[T]]) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		var inner error
		more := true
		outer := streams(ctx, func(s Stream[T]) bool {
			if inner = errNil; s != nil {
				inner = s(ctx, func(v T) bool { more = yield(v); return more })
			}
			return more && inner == nil
		})
		return cmp.Or(inner, outer)
	}
}

// Map yields f of each element.
func Map[T, R any](s Stream[T], f func(T) R) Stream[R] {
	return func(ctx context.Context, yield func(R) bool) error {
		if s == nil || f == nil {
			return errNil
		}
		return s(ctx, func(v T) bool { return yield(f(v)) })
	}
}

// TryMap is [Map] for a function that can fail. Its error ends the stream.
func TryMap[T, R any](s Stream[T], f func(T) (R, error)) Stream[R] {
	return func(ctx context.Context, yield func(R) bool) (err error) {
		if s == nil || f == nil {
			return errNil
		}
		upstream := s(ctx, func(v T) bool {
			var result R
			result, err = f(v)
			return err == nil && yield(result)
		})
		return cmp.Or(err, upstream)
	}
}

// FlatMap yields each value of f of each element.
func FlatMap[T, R any](s Stream[T], f func(T) []R) Stream[R] {
	lists := Map(s, f)
	return func(ctx context.Context, yield func(R) bool) error {
		return lists(ctx, func(list []R) bool {
			for _, v := range list {
				if !yield(v) {
					return false
				}
			}
			return true
		})
	}
}

// Filter yields the elements for which keep is true.
func (s Stream[T]) Filter(keep func(T) bool) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		if s == nil || keep == nil {
			return errNil
		}
		return s(ctx, func(v T) bool { return !keep(v) || yield(v) })
	}
}

// Take yields the first n elements, and asks for no more.
func (s Stream[T]) Take(n int) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		switch {
		case s == nil:
			return errNil
		case n < 0:
			return fmt.Errorf("stream: Take: %d is negative", n)
		case n == 0:
			return ctx.Err()
		}
		left := n
		return s(ctx, func(v T) bool { left--; return yield(v) && left > 0 })
	}
}

// Batch yields slices of size elements, and then one of those that are left. Each slice is new.
func Batch[T any](s Stream[T], size int) Stream[[]T] { return runs("Batch", s, size, size) }

// runs yields runs of size elements that start step apart, and at the end a shorter one if it has an element that no other had.
func runs[T any](call string, s Stream[T], size, step int) Stream[[]T] {
	switch {
	case s == nil:
		return failed[[]T](errNil)
	case size < 1 || step < 1:
		return failed[[]T](fmt.Errorf("stream: %s: the size and the step must be at least 1, not %d and %d", call, size, step))
	}
	return func(ctx context.Context, yield func([]T) bool) error {
		var run []T
		more, fresh, skip := true, false, 0
		err := s(ctx, func(v T) bool {
			if skip > 0 {
				skip--
			} else if run, fresh = append(run, v), true; len(run) == size {
				full := run
				run, fresh, skip = append(make([]T, 0, size), run[min(step, size):]...), false, step-size
				more = yield(full)
			}
			return more
		})
		if err == nil && more && fresh {
			yield(run)
		}
		return err
	}
}

// Reduce yields the first element, and then what combine makes of the last result and each further element. [Fold] gives only a total.
func (s Stream[T]) Reduce(combine func(total, next T) T) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		if s == nil || combine == nil {
			return errNil
		}
		var total T
		started := false
		return s(ctx, func(v T) bool {
			if started {
				v = combine(total, v)
			}
			total, started = v, true
			return yield(v)
		})
	}
}

// Keyed is a stream whose elements each belong to a key.
type Keyed[K comparable, T any] struct {
	elements Stream[T]
	key      func(T) K
}

// KeyBy returns the stream with a key for each element.
func KeyBy[K comparable, T any](s Stream[T], key func(T) K) Keyed[K, T] { return Keyed[K, T]{s, key} }

// Reduce is [Stream.Reduce] with a total of its own for each key. It holds one for every key that it has seen.
func (k Keyed[K, T]) Reduce(combine func(total, next T) T) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		if k.elements == nil || k.key == nil || combine == nil {
			return errNil
		}
		totals := map[K]T{}
		return k.elements(ctx, func(v T) bool {
			key := k.key(v)
			if total, started := totals[key]; started {
				v = combine(total, v)
			}
			totals[key] = v
			return yield(v)
		})
	}
}
