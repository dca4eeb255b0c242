// Package stream provides lazy pipelines of Go values, which may be endless and run in bounded memory:
//
//	lengths := stream.Map(stream.FromReader(os.Stdin), func(line string) int { return len(line) })
//	for total, err := range lengths.Reduce(func(sum, n int) int { return sum + n }).Iter(ctx) { ... }
//
// Nothing runs until a call takes a context. An error, or the end of that context, ends the pipeline and comes back from
// that call. Stopping early leaves no goroutine behind. Only [ParallelMap] starts any; all else runs in the caller's.
package stream

import (
	"context"
	"errors"
	"iter"
)

// Stream passes its elements to yield until that returns false, which is no error. Any such function is a source.
// A stream can be run again if its source can.
type Stream[T any] func(ctx context.Context, yield func(T) bool) error

var errNil = errors.New("stream: a stream or function is nil")

func failed[T any](err error) Stream[T] {
	return func(context.Context, func(T) bool) error { return err }
}

// Iter runs the stream as an iterator. An error ends the sequence.
func (s Stream[T]) Iter(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		more, err := true, errNil
		if s != nil {
			err = s(ctx, func(v T) bool { more = yield(v, nil); return more })
		}
		if err != nil && more {
			var none T
			yield(none, err)
		}
	}
}

// Collect runs the stream and returns all its elements.
func (s Stream[T]) Collect(ctx context.Context) ([]T, error) {
	all, err := Fold(ctx, s, nil, func(all []T, v T) []T { return append(all, v) })
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Fold runs the stream and returns what add makes of start and each element in turn. After an error, that is the total so far.
func Fold[T, Total any](ctx context.Context, s Stream[T], start Total, add func(Total, T) Total) (Total, error) {
	if s == nil || add == nil {
		return start, errNil
	}
	err := s(ctx, func(v T) bool {
		start = add(start, v)
		return true
	})
	return start, err
}
