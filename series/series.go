// Package series is the typed door between Go values and columns:
//
//	counts := series.Of("count", []int64{5, 8, 3})
//	values, err := series.Values[int64](ctx, df.Col("count"))
//
// Columns hold bools, integers, floats, strings, []byte, time.Time, time.Duration and
// column.Decimal. A type defined from a bool, number or string counts as that.
package series

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
)

// Series is one named column with its row labels.
type Series = frame.Series

// ErrMissing is matched by errors about a missing value that a Go type cannot hold.
var ErrMissing = errors.New("missing value")

// Of returns a copy of values as a column. T may also be a pointer to one of the
// package's types, or any; then nil is a missing value. So is NaN.
func Of[T any](name string, values []T) *Series {
	var h *handle.Frame
	c, err := vec.FromSlice(reflect.ValueOf(values))
	if err == nil {
		h, err = handle.OfTable([]string{name}, []column.Column{c})
	} else {
		err = fmt.Errorf("column %q: %w", name, err)
	}
	return (*Series)(handle.Made("series: Of", h, err))
}

// Values runs the work and returns a copy of the values. It is an error if any is missing.
// An integer column may be read as any integer type that its values fit, and any number as a float.
func Values[T any](ctx context.Context, s *Series) ([]T, error) {
	return complete[T](ctx, "series: Values", (*handle.Frame)(s), "; use FillNA or ValuesAndValid")
}

// ValuesAndValid is [Values] for a column with gaps. A missing row has the zero value, and false in valid.
func ValuesAndValid[T any](ctx context.Context, s *Series) (values []T, valid []bool, err error) {
	values, c, err := read[T](ctx, "series: ValuesAndValid", (*handle.Frame)(s))
	if err != nil {
		return nil, nil, err
	}
	valid = make([]bool, c.Len)
	for i := range valid {
		valid[i] = c.Has(i)
	}
	return values, valid, nil
}

// Sum returns the sum of the present values, and 0 if there are none.
func Sum[T any](ctx context.Context, s *Series) (T, error) { return reduce[T](ctx, s, agg.Sum) }

// Min returns the least of the present values. It is an error if there are none.
func Min[T any](ctx context.Context, s *Series) (T, error) { return reduce[T](ctx, s, agg.Min) }

// Max returns the greatest of the present values. It is an error if there are none.
func Max[T any](ctx context.Context, s *Series) (T, error) { return reduce[T](ctx, s, agg.Max) }

func reduce[T any](ctx context.Context, s *Series, f *agg.Func) (answer T, _ error) {
	call := "series: " + f.Name
	values, err := complete[T](ctx, call, (*handle.Frame)(s).Step(call, func(h *handle.Frame) error {
		return h.Aggregate(handle.Grouping{}, []ast.Expr{h.Expr().Aggregate(f)})
	}), ": it has no values, or only infinities that cancel")
	if err != nil {
		return answer, err
	}
	return values[0], nil
}

func complete[T any](ctx context.Context, call string, h *handle.Frame, advice string) ([]T, error) {
	values, c, err := read[T](ctx, call, h)
	if err != nil {
		return nil, err
	}
	for row := range c.Valid.Zeros(c.Len) {
		return nil, handle.Named(call, fmt.Errorf("%w in row %d of %q%s", ErrMissing, row, h.First().Name, advice))
	}
	return values, nil
}

func read[T any](ctx context.Context, call string, h *handle.Frame) ([]T, *column.Column, error) {
	t, err := h.Step(call, func(next *handle.Frame) error {
		field := h.First()
		to, err := vec.TypeToRead(reflect.TypeFor[T](), field.Type)
		if err != nil {
			return fmt.Errorf("column %q: %w", field.Name, err)
		}
		return next.Become(field.Name, h.Expr().Cast(to))
	}).Collect(ctx)
	if err != nil {
		return nil, nil, handle.Named(call, err)
	}
	values, err := vec.ToSlice[T](ctx, &t.Columns[0])
	return values, &t.Columns[0], handle.Named(call, err)
}
