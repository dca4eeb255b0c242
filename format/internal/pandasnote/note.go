// Package pandasnote reads and writes the JSON in which pandas records, in Parquet and Arrow files, a frame's index and its own types.
package pandasnote

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
)

// Note is what pandas records of a frame beside its columns.
type Note struct {
	// Index has a column's name, or a [Range], for each level.
	Index   []any    `json:"index_columns"`
	Columns []Column `json:"columns"`
	// ColumnIndexes is empty, which pyarrow takes for names that are plain text.
	ColumnIndexes [0]int `json:"column_indexes"`
}

// Column describes a column or a level of the index.
type Column struct {
	// Name is the frame's name for it, which may be a number or nil, and Field the file's.
	Name     any            `json:"name"`
	Field    string         `json:"field_name"`
	Kind     string         `json:"pandas_type"`
	Type     string         `json:"numpy_type"`
	Metadata map[string]any `json:"metadata"`
}

// Range is an index of evenly spaced integers, such as years or ids, of which pandas saves no column.
type Range struct {
	Kind              string
	Name              any
	Start, Stop, Step int64
}

// Level is a level of the index. Range is nil if the file has its column.
type Level struct {
	format.Level
	Range *Range
}

// Parse returns an empty note for text that is none, as pyarrow ignores one that does not fit.
func Parse(text string) *Note {
	var n Note
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&n) != nil {
		return new(Note)
	}
	return &n
}

func spelled(name any) string {
	if name == nil {
		return ""
	}
	return fmt.Sprint(name)
}

// unnamed is the file's name for a level that has none, or that of a column.
func unnamed(level int) string { return fmt.Sprintf("__index_level_%d__", level) }

// Levels returns the index of a file of so many rows. It leaves out row numbers, and what the file lacks.
func (n *Note) Levels(schema *dtype.Schema, rows int64) (levels []Level) {
	for i, entry := range n.Index {
		if field, ok := entry.(string); ok {
			at := slices.IndexFunc(n.Columns, func(c Column) bool { return c.Field == field })
			if at >= 0 && schema.Index(field) >= 0 && !slices.ContainsFunc(levels, func(l Level) bool { return l.Column == field }) {
				levels = append(levels, Level{Level: format.Level{Column: field, Name: spelled(n.Columns[at].Name)}})
			}
			continue
		}
		var r Range
		if text, err := json.Marshal(entry); err != nil || json.Unmarshal(text, &r) != nil || r.Kind != "range" || r.Step == 0 || len(n.Index) > 1 {
			continue
		}
		if rows == max((r.Stop-r.Start+r.Step-(r.Step>>63|1))/r.Step, 0) && (r.Name != nil || r.Start != 0 || r.Step != 1) {
			levels = append(levels, Level{format.Level{Column: schema.Unused(unnamed(i)), Name: spelled(r.Name)}, &r})
		}
	}
	return levels
}

// Fields returns the schema of rows as a file has it, in which no name repeats.
func Fields(rows format.Rows) (*dtype.Schema, error) {
	fields, data := slices.Clone(rows.Schema.Fields), dtype.NewSchema(rows.Schema.Fields[rows.Levels:]...)
	for i, f := range fields[:rows.Levels] {
		if f.Name == "" || data.Index(f.Name) >= 0 || rows.Schema.Index(f.Name) < i {
			fields[i].Name = data.Unused(unnamed(i))
		}
	}
	schema := dtype.NewSchema(fields...)
	return schema, schema.CheckNames()
}

// Of returns the note of rows whose [Fields] are stored. Integers and booleans that have gaps get pandas' nullable types.
func Of(rows format.Rows, stored *dtype.Schema, hasGaps func(col int) bool) (string, error) {
	n := Note{Index: []any{}, Columns: []Column{}}
	for i, f := range slices.Concat(stored.Fields, rows.InPath) {
		c := describe(f, i < len(stored.Fields) && hasGaps(i))
		if i < rows.Levels {
			if n.Index, c.Name = append(n.Index, f.Name), rows.Schema.Fields[i].Name; c.Name == "" {
				c.Name = nil
			}
		}
		n.Columns = append(n.Columns, c)
	}
	text, err := json.Marshal(n)
	return string(text), err
}

func describe(f dtype.Field, hasGaps bool) Column {
	t, c := f.Type, Column{Name: f.Name, Field: f.Name, Kind: "object", Type: "object"}
	switch t.Kind() {
	case dtype.KindString:
		c.Kind = "unicode"
	case dtype.KindBinary:
		c.Kind = "bytes"
	case dtype.KindDate:
		c.Kind = "date"
	case dtype.KindDecimal:
		c.Kind, c.Metadata = "decimal", map[string]any{"precision": t.Precision(), "scale": t.Scale()}
	case dtype.KindCategory:
		c.Kind, c.Type, c.Metadata = "categorical", "int32", map[string]any{"num_categories": len(t.Categories()), "ordered": t.Ordered()}
	case dtype.KindDuration:
		c.Kind, c.Type = "timedelta", fmt.Sprintf("timedelta64[%s]", t.Unit())
	case dtype.KindTimestamp:
		if c.Kind, c.Type = "datetime", fmt.Sprintf("datetime64[%s]", t.Unit()); t.Zone() != "" {
			c.Kind, c.Metadata = "datetimetz", map[string]any{"timezone": t.Zone()}
		}
	case dtype.KindNull, dtype.KindList, dtype.KindStruct:
	default:
		if c.Kind, c.Type = t.String(), t.String(); hasGaps {
			c.Type = nullable.Replace(c.Type)
		}
	}
	return c
}

var nullable = strings.NewReplacer("uint", "UInt", "int", "Int", "bool", "boolean")

// OwnType returns the type that the column had in its frame, if the note tells. That of a category is text.
func (c Column) OwnType() (dtype.Type, bool) {
	zone, _ := c.Metadata["timezone"].(string)
	var precision, scale int
	_, _ = fmt.Sscan(fmt.Sprint(c.Metadata["precision"], " ", c.Metadata["scale"]), &precision, &scale) // zero is no precision
	candidates := []dtype.Type{
		dtype.String, dtype.Binary, dtype.Date, dtype.Bool, dtype.Float32, dtype.Float64, dtype.Decimal(precision, scale),
		dtype.Int8, dtype.Int16, dtype.Int32, dtype.Int64, dtype.Uint8, dtype.Uint16, dtype.Uint32, dtype.Uint64,
	}
	for unit := dtype.Second; unit <= dtype.Nanosecond; unit++ {
		candidates = append(candidates, dtype.Timestamp(unit, zone), dtype.Duration(unit))
	}
	for _, t := range candidates {
		if d := describe(dtype.Field{Type: t}, false); d.Kind == c.Kind && (d.Type == c.Type || t.Width() < 8 || t.IsNumeric()) && t.Check() == nil {
			return t, true
		}
	}
	return dtype.String, c.Type == "str" || c.Kind == "categorical" && c.Type == "int32" // pandas itself has narrower codes
}
