package convert

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/handle"
)

// FromArrow returns the rows of at least one record, after checking them. The frame shares the memory of a single record
// wherever the layouts agree. It retains the records and never releases them, so copy one whose memory is not Go's own.
func FromArrow(ctx context.Context, records ...arrow.RecordBatch) (*frame.DataFrame, error) {
	if len(records) == 0 || slices.Contains(records, nil) {
		return nil, handle.Named("convert: FromArrow", errors.New("there is no record, or one is nil"))
	}
	for _, record := range records {
		record.Retain()
	}
	return fromArrow(ctx, "convert: FromArrow", records[0].Schema(), records)
}

// FromArrowReader is [FromArrow] for all the records of a reader, which may have none.
func FromArrowReader(ctx context.Context, r array.RecordReader) (*frame.DataFrame, error) {
	const call = "convert: FromArrowReader"
	if r == nil {
		return nil, handle.Named(call, errors.New("the reader is nil"))
	}
	var records []arrow.RecordBatch
	for ctx.Err() == nil && r.Next() {
		r.RecordBatch().Retain() // or the next call would empty it
		records = append(records, r.RecordBatch())
	}
	if err := errors.Join(ctx.Err(), r.Err()); err != nil {
		return nil, handle.Named(call, err)
	}
	return fromArrow(ctx, call, r.Schema(), records)
}

func fromArrow(ctx context.Context, call string, schema *arrow.Schema, records []arrow.RecordBatch) (*frame.DataFrame, error) {
	t, err := arrowdata.FromRecords(ctx, schema, records)
	if err == nil {
		err = t.Schema.CheckNames()
	}
	if err != nil {
		return nil, handle.Named(call, err)
	}
	return (*frame.DataFrame)(handle.OfData(t)), nil
}

// ToArrow runs the work and returns the named index levels and the columns as one record. It shares the frame's memory
// wherever the layouts agree, so nothing may change it; releasing it is optional. Text and lists are Arrow's large kinds.
func ToArrow(ctx context.Context, df *frame.DataFrame) (arrow.RecordBatch, error) {
	t, err := (*handle.Frame)(df).CollectExport(ctx)
	if err != nil {
		return nil, handle.Named("convert: ToArrow", err)
	}
	return arrowdata.Record(t), nil
}

// IterArrow is [ToArrow] piece by piece, in bounded memory if the work streams. An error ends the sequence.
func IterArrow(ctx context.Context, df *frame.DataFrame) iter.Seq2[arrow.RecordBatch, error] {
	const call = "convert: IterArrow"
	h := (*handle.Frame)(df)
	return func(yield func(arrow.RecordBatch, error) bool) {
		if err := h.Err(); err != nil {
			yield(nil, handle.Named(call, err))
			return
		}
		var records arrowdata.Exporter
		schema := h.ExportSchema()
		for t, err := range h.Backend().Stream(ctx, h.Export()) {
			if err != nil {
				yield(nil, handle.Named(call, err))
				return
			} else if !yield(records.Record(&column.Table{Schema: schema, Columns: t.Columns, Len: t.Len}), nil) {
				return
			}
		}
	}
}
