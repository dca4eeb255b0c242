package frame

import (
	"context"
	"iter"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
)

// Row is one row of a frame, with values as series.Values[any] gives them. convert.IterStructs gives typed rows, and is faster.
type Row struct {
	labels, data *column.Table
	at           int
}

// Label returns the row's label, or a []any of its levels if it has several.
func (r Row) Label() any {
	if levels := valuesAt(r.labels, r.at); len(levels) != 1 {
		return levels
	}
	return r.labels.Columns[0].Value(r.at)
}

// Get returns the value of a column, and whether there is such a column. A missing value is nil.
func (r Row) Get(name string) (value any, ok bool) {
	if r.data == nil || r.data.Schema.Index(name) < 0 {
		return nil, false
	}
	return r.data.Columns[r.data.Schema.Index(name)].Value(r.at), true
}

// Values returns the value of each column.
func (r Row) Values() []any { return valuesAt(r.data, r.at) }

func valuesAt(t *column.Table, row int) (values []any) {
	for i := 0; t != nil && i < len(t.Columns); i++ {
		values = append(values, t.Columns[i].Value(row))
	}
	return values
}

// IterRows runs the work and yields each row. An error ends the sequence.
func (df *DataFrame) IterRows(ctx context.Context) iter.Seq2[Row, error] {
	const call = "frame: IterRows"
	schema := df.Schema()
	all := df.handle().Step(call, func(h *handle.Frame) error {
		outputs := ast.Columns(schema.Names())
		for i, level := range h.Labels() {
			outputs = append(outputs, level.Alias(schema.Unused("#level"+strconv.Itoa(i))))
		}
		return h.Project(outputs)
	})
	return handle.Each(ctx, call, all, func(t *column.Table) ([]Row, error) {
		rows, width := make([]Row, t.Len), len(schema.Fields)
		labels, data := &column.Table{Columns: t.Columns[width:]}, &column.Table{Schema: schema, Columns: t.Columns[:width]}
		for i := range rows {
			rows[i] = Row{labels, data, i}
		}
		return rows, nil
	})
}

// Items yields each column with its name. After a mistake there are none.
func (df *DataFrame) Items() iter.Seq2[string, *Series] {
	return func(yield func(string, *Series) bool) {
		for _, name := range df.Columns() {
			if !yield(name, df.Col(name)) {
				return
			}
		}
	}
}
