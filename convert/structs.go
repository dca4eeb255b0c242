package convert

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
)

// FromStructs returns a frame with a row for each struct, or pointer to one, and a column for each
// exported field, those of embedded structs included. Fields have the types that series.Of takes.
// The tag `quoll:"name"` names a column, and `quoll:"-"` leaves a field out.
func FromStructs[T any](rows []T) *frame.DataFrame {
	h, err := fromStructs(reflect.ValueOf(rows))
	return (*frame.DataFrame)(handle.Made("convert: FromStructs", h, err))
}

func fromStructs(rows reflect.Value) (*handle.Frame, error) {
	row := pointee(rows.Type().Elem())
	if row.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%w: %s is not a struct", dtype.ErrType, row)
	}
	var (
		names []string
		data  []column.Column
	)
	for _, field := range fieldsOf(row, nil, nil) {
		c, err := fieldColumn(rows, field)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		names, data = append(names, cmp.Or(field.Tag.Get("quoll"), field.Name)), append(data, c)
	}
	if names == nil {
		return nil, fmt.Errorf("%w: %s has no exported fields", dtype.ErrType, row)
	}
	return handle.OfTable(names, data)
}

// fieldsOf lists fields that Go would hide behind others of their name too, so that none is lost unnoticed.
func fieldsOf(row reflect.Type, path []int, outer []reflect.Type) (fields []reflect.StructField) {
	outer = append(outer, row)
	for field := range row.Fields() {
		field.Index = slices.Concat(path, field.Index)
		switch t := pointee(field.Type); {
		case field.Tag.Get("quoll") == "-":
		case field.Anonymous && t.Kind() == reflect.Struct && !isValue(t) && !slices.Contains(outer, t):
			fields = append(fields, fieldsOf(t, field.Index, outer)...)
		case field.IsExported():
			fields = append(fields, field)
		}
	}
	return fields
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isValue reports whether a struct is one value of a column.
func isValue(t reflect.Type) bool {
	return t.ConvertibleTo(reflect.TypeFor[time.Time]()) || t == reflect.TypeFor[column.Decimal]()
}

// fieldColumn takes a field behind a nil pointer as missing.
func fieldColumn(rows reflect.Value, field reflect.StructField) (column.Column, error) {
	n := rows.Len()
	values, present := reflect.MakeSlice(reflect.SliceOf(field.Type), n, n), vec.NoBits(nil, n)
	for i := range n {
		if row := reflect.Indirect(rows.Index(i)); row.IsValid() {
			if value, err := row.FieldByIndexErr(field.Index); err == nil {
				values.Index(i).Set(value)
				present.Set(i)
			}
		}
	}
	return vec.FromSliceWithGaps(values, present)
}
