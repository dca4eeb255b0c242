package convert

import (
	"context"
	"fmt"
	"iter"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
)

// FromStructs returns a frame with a row for each struct, or pointer to one, and a column for each
// exported field, those of embedded structs included. Fields have the types that series.Of takes.
// The tag `quoll:"name"` names a column, and `quoll:"-"` leaves a field out.
func FromStructs[T any](rows []T) *frame.DataFrame {
	var h *handle.Frame
	_, err := govalue.Fields(reflect.TypeFor[T]())
	if err == nil {
		h, err = fromRecords(rows)
	}
	return (*frame.DataFrame)(handle.Made("convert: FromStructs", h, err))
}

func fromRecords[T any](rows []T) (*handle.Frame, error) {
	c, err := govalue.FromSlice(reflect.ValueOf(rows))
	if err != nil {
		return nil, err
	} else if c.Type.Kind() != dtype.KindStruct {
		return nil, fmt.Errorf("%w: %s is not a struct or a map with text keys", dtype.ErrType, reflect.TypeFor[T]())
	}
	return handle.OfData(&column.Table{Schema: dtype.NewSchema(c.Type.Fields()...), Columns: c.Children, Len: c.Len}), nil
}

// ToStructs runs the work and returns a struct, or pointer to one, for each row. Each exported field reads the column
// or index level that its tag or name gives; a name may differ in letter case and separators, as UnitPrice does from
// unit_price. Other columns are not read. A missing value needs a pointer, a slice or a sql.Null type.
func ToStructs[T any](ctx context.Context, df *frame.DataFrame) ([]T, error) {
	return toRecords[T](ctx, "convert: ToStructs", (*handle.Frame)(df))
}

// IterStructs is [ToStructs] row by row, in bounded memory if the work streams. An error ends the sequence.
func IterStructs[T any](ctx context.Context, df *frame.DataFrame) iter.Seq2[T, error] {
	const call = "convert: IterStructs"
	return handle.Each(ctx, call, (*handle.Frame)(df).AsRecords(call, reflect.TypeFor[T]()), func(t *column.Table) ([]T, error) { return records[T](ctx, t) })
}

func toRecords[T any](ctx context.Context, call string, h *handle.Frame) (rows []T, _ error) {
	t, err := h.AsRecords(call, reflect.TypeFor[T]()).Collect(ctx)
	if err == nil {
		rows, err = records[T](ctx, t)
	}
	if err != nil {
		return nil, handle.Named(call, err)
	}
	return rows, nil
}

func records[T any](ctx context.Context, t *column.Table) ([]T, error) {
	return govalue.ToSlice[T](ctx, govalue.Records(t.Schema.Names(), t.Columns, t.Len))
}
