package series

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
)

// Iter is [Values] one by one, in bounded memory if the work streams. An error ends the sequence.
func Iter[T any](ctx context.Context, s *Series) iter.Seq2[T, error] {
	const call = "series: Iter"
	return handle.Each(ctx, call, readable[T](call, (*handle.Frame)(s)), func(t *column.Table) ([]T, error) {
		values := make([]T, t.Len)
		return values, govalue.Fill(values, &t.Columns[0], nil)
	})
}

// Item returns the value of a Series that has just one.
func Item[T any](ctx context.Context, s *Series) (item T, _ error) {
	const call = "series: Item"
	values, err := complete[T](ctx, call, (*handle.Frame)(s.Head(2)), "; read it through a pointer")
	if err == nil && len(values) != 1 {
		err = handle.Named(call, fmt.Errorf("%q has %s, not one", s.Name(), map[int]string{0: "no value", 2: "several values"}[len(values)]))
	}
	if err != nil {
		return item, err
	}
	return values[0], nil
}

// Map is [expr.Apply] on a Series.
func Map[T, R any](s *Series, f func(T) R) *Series {
	return s.Transform(func(e expr.Expr) expr.Expr { return expr.Apply(e, f) })
}

// Range returns the integers from start up to stop, without it.
func Range(name string, start, stop int) *Series {
	if n := uint(stop) - uint(start); stop > start && n > column.MaxRows {
		return (*Series)(handle.Made("series: Range", nil, fmt.Errorf("%d values are more than the %d that a column holds", n, column.MaxRows)))
	}
	h, err := handle.OfTable([]string{name}, []column.Column{vec.Sequence(nil, int64(start), max(stop, start)-start)})
	return (*Series)(handle.Made("series: Range", h, err))
}

// FromMap returns a map's values labelled by their keys, in order of key.
func FromMap[K cmp.Ordered, V any](name string, byLabel map[K]V) *Series {
	labels, values := slices.Sorted(maps.Keys(byLabel)), make([]V, 0, len(byLabel))
	for _, label := range labels {
		values = append(values, byLabel[label])
	}
	return Of(name, values).SetIndexBy(Of("", labels).Expr())
}

// ToMap is [Values] by the rows' labels, which have one level and must differ.
func ToMap[K comparable, V any](ctx context.Context, s *Series) (map[K]V, error) {
	const call = "series: ToMap"
	t, err := (*handle.Frame)(s).Step(call, func(h *handle.Frame) error {
		if h.Depth() > 1 {
			return errors.New("the labels have several levels; use DropLevel, or convert.ToStructs")
		}
		return h.Project([]ast.Expr{ast.Label(0).Readable(reflect.TypeFor[K]()).Alias("label"), h.Expr().Readable(reflect.TypeFor[V]()).Alias("value")})
	}).Collect(ctx)
	if err != nil {
		return nil, handle.Named(call, err)
	}
	labels, first := govalue.ToComplete[K](ctx, &t.Columns[0], "index")
	values, second := govalue.ToComplete[V](ctx, &t.Columns[1], s.Name())
	if err := cmp.Or(first, second); err != nil {
		return nil, handle.Named(call, err)
	} else if kind := t.Columns[0].Type; kind.IsNested() || kind.IsText() && len(labels) > 0 && reflect.ValueOf(labels[0]).Kind() == reflect.Slice {
		return nil, handle.Named(call, fmt.Errorf("labels of type %s cannot be keys of a map", kind))
	}
	byLabel := make(map[K]V, len(labels))
	for i, label := range labels {
		if byLabel[label] = values[i]; len(byLabel) <= i {
			return nil, handle.Named(call, fmt.Errorf("the label %v stands twice", label))
		}
	}
	return byLabel, nil
}
