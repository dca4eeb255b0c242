// Package frame provides lazy, immutable tables with labelled rows, under pandas' names.
// Methods only describe work; those that take a context run it:
//
//	top, err := sales.Filter(expr.Col("qty").Gt(0)).SortValues("price").Head(10).Compute(ctx)
//
// Names and types are checked at once. The first mistake in a chain is kept, and comes back from
// Err or the next call that runs. Rows come in the same order on every backend. Goroutines may share frames.
package frame

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
)

// Errors that calls can be matched against with errors.Is.
var (
	ErrNoColumn = dtype.ErrNoColumn
	ErrType     = dtype.ErrType
)

// DataFrame is a table of named columns whose rows have an order and labels.
type DataFrame handle.Frame

func asFrame(h *handle.Frame) *DataFrame { return (*DataFrame)(h) }

func (df *DataFrame) handle() *handle.Frame { return (*handle.Frame)(df) }

func (df *DataFrame) step(call string, change func(next *handle.Frame) error) *DataFrame {
	return asFrame(df.handle().Step(call, change))
}

// New returns the frame of columns, aligned by label. Those that come straight from series.Of must be equally long.
func New(columns ...*Series) *DataFrame {
	handles := make([]*handle.Frame, len(columns))
	for i, s := range columns {
		handles[i] = s.handle()
	}
	h, err := handle.Columns(handles)
	return asFrame(handle.Made("frame: New", h, err))
}

// FromRows returns the frame of rows of Go values, with nil for a missing one.
// A column's values have one type, or are all numbers.
func FromRows(names []string, rows [][]any) *DataFrame {
	h, err := fromRows(names, rows)
	return asFrame(handle.Made("frame: FromRows", h, err))
}

func fromRows(names []string, rows [][]any) (_ *handle.Frame, err error) {
	if i := slices.IndexFunc(rows, func(row []any) bool { return len(row) != len(names) }); i >= 0 {
		return nil, fmt.Errorf("row %d has %d values for %d columns", i, len(rows[i]), len(names))
	}
	data, values := make([]column.Column, len(names)), make([]any, len(rows))
	for col, name := range names {
		for i, row := range rows {
			values[i] = row[col]
		}
		if data[col], err = govalue.FromSlice(reflect.ValueOf(values)); err != nil {
			return nil, fmt.Errorf("column %q: %w", name, err)
		}
	}
	return handle.OfTable(names, data)
}

// Err returns the first mistake in the chain of calls that made df.
func (df *DataFrame) Err() error { return df.handle().Err() }

// Columns returns the columns' names.
func (df *DataFrame) Columns() []string { return df.Schema().Names() }

// Schema returns the columns' names and types.
func (df *DataFrame) Schema() *dtype.Schema { return df.handle().Schema() }

// IndexNames returns the names of the index levels. Row numbers have none.
func (df *DataFrame) IndexNames() []string { return dtype.NewSchema(df.handle().Levels()...).Names() }

// Compute runs the work and returns its result, which stays on the frame's backend.
// Without it, each call that runs starts again from the source.
func (df *DataFrame) Compute(ctx context.Context) (*DataFrame, error) {
	h, err := df.handle().Compute(ctx)
	return asFrame(h), handle.Named("frame: Compute", err)
}

// Len returns the number of rows.
func (df *DataFrame) Len(ctx context.Context) (int, error) {
	n, err := df.handle().Len(ctx)
	return n, handle.Named("frame: Len", err)
}

// Shape returns the numbers of rows and of columns.
func (df *DataFrame) Shape(ctx context.Context) (rows, columns int, err error) {
	rows, err = df.handle().Len(ctx)
	return rows, len(df.Columns()), handle.Named("frame: Shape", err)
}

// Empty reports whether there are no rows or no columns. It runs only enough of the work to find one row.
func (df *DataFrame) Empty(ctx context.Context) (bool, error) {
	rows, err := df.Head(1).handle().Len(ctx)
	return err == nil && (rows == 0 || len(df.Columns()) == 0), handle.Named("frame: Empty", err)
}

// Explain returns the optimized plan: one step a line, above its input. Names that start with # are row labels or helpers.
// On Spark the SQL follows.
func (df *DataFrame) Explain() (string, error) {
	if err := df.Err(); err != nil {
		return "", handle.Named("frame: Explain", err)
	}
	text := plan.Format(plan.Optimize(df.handle().Plan())[0])
	if translator, ok := df.handle().Backend().(backend.Translator); ok {
		translated, err := translator.Explain(df.handle().Plan())
		return text + "\n" + translated, handle.Named("frame: Explain", err)
	}
	return text, nil
}
