package parquet

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// pandasNote is what pandas records of a frame beside its columns.
type pandasNote struct {
	// Index has a column's name, or a rangeIndex, for each level.
	Index   []json.RawMessage `json:"index_columns"`
	Columns []struct {
		Name string `json:"field_name"`
		Type string `json:"numpy_type"`
	}
}

// rangeIndex is an index of evenly spaced integers, such as years or ids, of which pandas saves no column.
type rangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int64
}

// applyPandasNote adds a leaf for a named range index, and refuses periods, which would read as meaningless integers.
// As in pyarrow, a note that does not match the file is ignored.
func (f *file) applyPandasNote() {
	var note pandasNote
	if json.Unmarshal([]byte(f.note("pandas")), &note) != nil {
		return
	}
	named := func(name string) int { return slices.IndexFunc(f.leaves, func(l leaf) bool { return l.name == name }) }
	for _, c := range note.Columns {
		if !strings.HasPrefix(c.Type, "period[") {
			continue
		}
		if i := named(c.Name); i >= 0 && f.leaves[i].typ == dtype.Int64 {
			f.leaves[i].typ = dtype.Binary
			f.leaves[i].unsupported = errors.New("pandas periods are not supported; save them with to_timestamp, or select the other columns")
		}
	}
	rows := int64(0)
	for _, group := range f.RowGroups {
		rows += group.Rows
	}
	for _, level := range note.Index {
		var r rangeIndex
		if json.Unmarshal(level, &r) == nil && r.Kind == "range" && r.Name != "" && named(r.Name) < 0 && r.Step != 0 &&
			rows == max((r.Stop-r.Start+r.Step-(r.Step>>63|1))/r.Step, 0) {
			f.leaves = append(f.leaves, leaf{name: r.Name, typ: dtype.Int64, counted: &r})
		}
	}
}

// column returns n values from the file's row first.
func (r *rangeIndex) column(first int64, n int) column.Column {
	values := mem.Make[int64](n)
	for i := range values {
		values[i] = r.Start + (first+int64(i))*r.Step
	}
	c := column.Of(dtype.Int64, values, nil)
	c.Bounds = vec.Measure(&c)
	return c
}
