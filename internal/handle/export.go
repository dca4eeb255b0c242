package handle

import (
	"context"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// ExportLabelled is [Frame.Export] and [Frame.ExportSchema] with every level, even row numbers. A level without a name has an empty one.
func (f *Frame) ExportLabelled() (plan.Node, *dtype.Schema) {
	all := *f
	levels := all.levels()
	all.labels = nil
	var fields []dtype.Field
	for i, l := range levels {
		fields = append(fields, dtype.Field{Name: l.name, Type: l.term.Type})
		all.labels = append(all.labels, label{"level_" + strconv.Itoa(i), true, l.term})
	}
	return all.Export(), dtype.NewSchema(append(fields, f.Schema().Fields...)...)
}

// Export returns the plan of [Frame.Levels] and then the columns. A level that is called as a column is gets a number, as in SQL: id_1.
func (f *Frame) Export() plan.Node {
	all, width := f.columns, len(f.columns.names)
	for i, l := range f.labels {
		if l.isNumbering() {
			continue
		}
		name := f.levelName(i)
		for n := 1; all.index(name) >= 0; n++ {
			name = f.levelName(i) + "_" + strconv.Itoa(n)
		}
		all = all.with(name, l.term)
	}
	return f.planOf(columns{names: slices.Concat(all.names[width:], all.names[:width]), written: slices.Concat(all.terms()[width:], all.terms()[:width])})
}

// ExportSchema returns the fields of Export under the user's names, which may repeat.
func (f *Frame) ExportSchema() *dtype.Schema {
	return dtype.NewSchema(slices.Concat(f.Levels(), f.Schema().Fields)...)
}

// CollectExport runs the plan of Export.
func (f *Frame) CollectExport(ctx context.Context) (*column.Table, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	t, err := f.collect(ctx, f.Export())
	if err != nil {
		return nil, err
	}
	return &column.Table{Schema: f.ExportSchema(), Columns: t.Columns, Len: t.Len}, nil
}
