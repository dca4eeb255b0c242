package convert

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/series"
)

// FromMaps returns a frame with a row for each map, and a column for each key that any has, in order of key.
func FromMaps[V any](rows []map[string]V) *frame.DataFrame {
	h, err := fromRecords(rows)
	return (*frame.DataFrame)(handle.Made("convert: FromMaps", h, err))
}

// ToMaps runs the work and returns a map of the columns for each row, as to_dict("records") does. A missing value is nil.
func ToMaps(ctx context.Context, df *frame.DataFrame) ([]map[string]any, error) {
	return toRecords[map[string]any](ctx, "convert: ToMaps", (*handle.Frame)(df))
}

// FromColumns returns the frame of equally long columns, in order of name.
func FromColumns[V any](columns map[string][]V) *frame.DataFrame {
	var all []*frame.Series
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		all = append(all, series.Of(name, columns[name]))
	}
	return frame.New(all...)
}

// ToColumns runs the work and returns each column's values, as to_dict("list") does. V may be any.
func ToColumns[V any](ctx context.Context, df *frame.DataFrame) (map[string][]V, error) {
	all, err := readColumns[V](ctx, "convert: ToColumns", df)
	if err != nil {
		return nil, err
	}
	byName := make(map[string][]V, len(all))
	for i, name := range df.Columns() {
		byName[name] = all[i]
	}
	return byName, nil
}

// ToMatrix runs the work and returns each row's values, as to_numpy does. V may be any.
func ToMatrix[V any](ctx context.Context, df *frame.DataFrame) ([][]V, error) {
	all, err := readColumns[V](ctx, "convert: ToMatrix", df)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	rows, cells := make([][]V, len(all[0])), make([]V, len(all)*len(all[0]))
	for i := range rows {
		rows[i], cells = cells[:len(all):len(all)], cells[len(all):]
		for col, values := range all {
			rows[i][col] = values[i]
		}
	}
	return rows, nil
}

func readColumns[V any](ctx context.Context, call string, df *frame.DataFrame) ([][]V, error) {
	t, err := (*handle.Frame)(df).Step(call, func(h *handle.Frame) error {
		all := ast.Columns(df.Columns())
		for i := range all {
			all[i] = all[i].Readable(reflect.TypeFor[V]())
		}
		return h.Project(all)
	}).Collect(ctx)
	if err != nil {
		return nil, handle.Named(call, err)
	}
	all := make([][]V, len(t.Columns))
	for i := range all {
		if all[i], err = govalue.ToComplete[V](ctx, &t.Columns[i], t.Schema.Fields[i].Name); err != nil {
			return nil, handle.Named(call, fmt.Errorf("%w; use FillNA, or read pointers", err))
		}
	}
	return all, nil
}

// FromLabelled returns a frame with a row for each struct or map, labelled by its key and in order of key,
// as from_dict(orient="index") does.
func FromLabelled[K cmp.Ordered, T any](rows map[K]T) *frame.DataFrame {
	labels, values := slices.Sorted(maps.Keys(rows)), make([]T, 0, len(rows))
	for _, label := range labels {
		values = append(values, rows[label])
	}
	h, err := fromRecords(values)
	return (*frame.DataFrame)(handle.Made("convert: FromLabelled", h, err)).SetIndexBy(series.Of("", labels).Expr())
}

// ToLabelled is [ToStructs] or [ToMaps] by the rows' labels, which must differ, as to_dict("index") does.
func ToLabelled[K comparable, T any](ctx context.Context, df *frame.DataFrame) (map[K]T, error) {
	const call = "convert: ToLabelled"
	h, err := (*handle.Frame)(df).ToLocal(ctx)
	if err != nil {
		return nil, handle.Named(call, err)
	}
	rows, err := toRecords[T](ctx, call, h)
	if err != nil {
		return nil, err
	}
	positions, err := series.ToMap[K, int](ctx, (*frame.DataFrame)(h).Select().Assign("row", expr.Position()).Col("row"))
	if err != nil {
		return nil, err
	}
	byLabel := make(map[K]T, len(rows))
	for label, i := range positions {
		byLabel[label] = rows[i]
	}
	return byLabel, nil
}
