// Package series is the typed door between Go values and columns:
//
//	counts := series.Of("count", []int64{5, 8, 3})
//	values, err := series.Values[int64](ctx, df.Col("count"))
//
// Columns hold bools, integers, floats, strings, []byte, time.Time, time.Duration and
// column.Decimal. A type defined from a bool, number or string counts as that. A slice is
// a list, and a struct or a map with text keys is a struct. Pointers and sql.Null types hold missing values.
package series

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
)

// Series is one named column with its row labels.
type Series = frame.Series

// ErrMissing is matched by errors about a missing value that a Go type cannot hold.
var ErrMissing = govalue.ErrMissing

// Of returns a copy of values as a column. T may also be any. Nil and NaN are missing values.
func Of[T any](name string, values []T) *Series {
	var h *handle.Frame
	c, err := govalue.FromSlice(reflect.ValueOf(values))
	if err == nil {
		h, err = handle.OfTable([]string{name}, []column.Column{c})
	} else {
		err = fmt.Errorf("column %q: %w", name, err)
	}
	return (*Series)(handle.Made("series: Of", h, err))
}

// Values runs the work and returns a copy of the values. It is an error if any is missing and T cannot say so.
// An integer column may be read as any integer type that its values fit, and any number as a float.
func Values[T any](ctx context.Context, s *Series) ([]T, error) {
	return complete[T](ctx, "series: Values", (*handle.Frame)(s), "; use FillNA or ValuesAndValid")
}

// ValuesAndValid is [Values] for a column with gaps. A missing row has the zero value, and false in valid.
func ValuesAndValid[T any](ctx context.Context, s *Series) (values []T, valid []bool, err error) {
	const call = "series: ValuesAndValid"
	t, err := readable[T](call, (*handle.Frame)(s)).Collect(ctx)
	if err == nil {
		values, err = govalue.ToSlice[T](ctx, &t.Columns[0])
	}
	if err != nil {
		return nil, nil, handle.Named(call, err)
	}
	c := &t.Columns[0]
	valid = make([]bool, c.Len)
	for i := range valid {
		valid[i] = c.Has(i)
	}
	return values, valid, nil
}

func complete[T any](ctx context.Context, call string, h *handle.Frame, advice string) (values []T, _ error) {
	t, err := readable[T](call, h).Collect(ctx)
	if err == nil {
		if values, err = govalue.ToComplete[T](ctx, &t.Columns[0], h.First().Name); errors.Is(err, ErrMissing) {
			err = fmt.Errorf("%w%s", err, advice)
		}
	}
	return values, handle.Named(call, err)
}

// readable returns a Series as the type that gives Go values of type T.
func readable[T any](call string, h *handle.Frame) *handle.Frame {
	return h.Step(call, func(next *handle.Frame) error {
		return next.Become(h.First().Name, h.Expr().Readable(reflect.TypeFor[T]()))
	})
}
