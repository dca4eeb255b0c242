// Package arrow17 converts between frames and the records of Arrow's Go module v17, without copying.
// Package convert does so for v18, and says what is shared.
package arrow17

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	old "github.com/apache/arrow/go/v17/arrow"
	oldarray "github.com/apache/arrow/go/v17/arrow/array"
	oldipc "github.com/apache/arrow/go/v17/arrow/ipc"
	oldmemory "github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/par"
)

// From is [convert.FromArrow].
func From(ctx context.Context, records ...old.Record) (*frame.DataFrame, error) {
	upgraded := make([]arrow.RecordBatch, len(records))
	for i, record := range records {
		var err error
		if upgraded[i], err = upgrade(record); err != nil {
			return nil, fmt.Errorf("arrow17: From: %w", err)
		}
	}
	return convert.FromArrow(ctx, upgraded...)
}

// To is [convert.ToArrow].
func To(ctx context.Context, df *frame.DataFrame) (old.Record, error) {
	record, err := convert.ToArrow(ctx, df)
	if err != nil {
		return nil, err
	}
	var message bytes.Buffer
	err = ipc.NewWriter(&message, ipc.WithSchema(record.Schema())).Close()
	r, unread := oldipc.NewReader(&message)
	if err = errors.Join(err, unread); err != nil {
		return nil, fmt.Errorf("arrow17: To: %w", err)
	}
	columns := make([]old.Array, record.NumCols())
	for i, f := range r.Schema().Fields() {
		columns[i] = oldarray.MakeFromData(downgradeData(f.Type, record.Column(i).Data()))
	}
	return oldarray.NewRecord(r.Schema(), columns, record.NumRows()), nil
}

// upgrade passes the schema through IPC, which both modules speak.
func upgrade(record old.Record) (_ arrow.RecordBatch, err error) {
	if record == nil {
		return nil, errors.New("a record is nil")
	}
	defer par.Recover(&err) // Arrow panics on arrays that do not fit their type
	record.Retain()
	var message bytes.Buffer
	err = oldipc.NewWriter(&message, oldipc.WithSchema(record.Schema())).Close()
	r, unread := ipc.NewReader(&message)
	if err = errors.Join(err, unread); err != nil {
		return nil, err
	}
	columns := make([]arrow.Array, record.NumCols())
	for i, f := range r.Schema().Fields() {
		columns[i] = array.MakeFromData(upgradeData(f.Type, record.Column(i).Data()))
	}
	return array.NewRecordBatch(r.Schema(), columns, record.NumRows()), nil
}

func upgradeData(t arrow.DataType, data old.ArrayData) *array.Data {
	buffers, stored := make([]*memory.Buffer, len(data.Buffers())), t
	for i, b := range data.Buffers() {
		if b != nil {
			buffers[i] = memory.NewBufferBytes(b.Bytes())
		}
	}
	if extension, ok := t.(arrow.ExtensionType); ok {
		stored = extension.StorageType()
	}
	if dictionary, ok := stored.(*arrow.DictionaryType); ok {
		return array.NewDataWithDictionary(t, data.Len(), buffers, data.NullN(), data.Offset(), upgradeData(dictionary.ValueType, data.Dictionary()))
	}
	var children []arrow.ArrayData
	for i, child := range data.Children() {
		children = append(children, upgradeData(stored.(arrow.NestedType).Fields()[i].Type, child))
	}
	return array.NewData(t, data.Len(), buffers, children, data.NullN(), data.Offset())
}

func downgradeData(t old.DataType, data arrow.ArrayData) *oldarray.Data {
	buffers := make([]*oldmemory.Buffer, len(data.Buffers()))
	for i, b := range data.Buffers() {
		if b != nil {
			buffers[i] = oldmemory.NewBufferBytes(b.Bytes())
		}
	}
	if dictionary, ok := t.(*old.DictionaryType); ok {
		return oldarray.NewDataWithDictionary(t, data.Len(), buffers, data.NullN(), data.Offset(), downgradeData(dictionary.ValueType, data.Dictionary()))
	}
	var children []old.ArrayData
	for i, child := range data.Children() {
		children = append(children, downgradeData(t.(old.NestedType).Fields()[i].Type, child))
	}
	return oldarray.NewData(t, data.Len(), buffers, children, data.NullN(), data.Offset())
}
