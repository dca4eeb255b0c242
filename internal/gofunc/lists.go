package gofunc

import (
	"context"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// OfLists returns the kernel that calls f on each list, less the missing values that T cannot hold. With none left, the answer is missing.
func OfLists[T, R any](f func([]T) R) func(context.Context, *column.Column, dtype.Type) (column.Column, error) {
	const pieceLists = 64 // one word of a bitmap
	return func(ctx context.Context, lists *column.Column, result dtype.Type) (column.Column, error) {
		elements, offsets := lists.Elements(), vec.Rebased(nil, lists)
		values, err := govalue.ToSlice[T](ctx, &elements)
		if err != nil {
			return column.Column{}, err
		}
		skips := elements.Valid != nil && !govalue.Nullable(reflect.TypeFor[T]())
		answers, called := make([]R, lists.Len), vec.NoBits(nil, lists.Len)
		err = par.Ranges(ctx, lists.Len, pieceLists, func(_, lo, hi int) (err error) {
			defer Recover(&err)
			for i := lo; i < hi && ctx.Err() == nil; i++ {
				start, end := int(offsets[i]), int(offsets[i+1])
				own := values[start:end:end]
				if skips {
					own = own[:0]
					for at := start; at < end; at++ {
						if elements.Has(at) {
							own = append(own, values[at])
						}
					}
				}
				if len(own) > 0 {
					answers[i] = f(own)
					called.Set(i)
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return column.Column{}, err
		}
		return Results(answers, called, result)
	}
}
