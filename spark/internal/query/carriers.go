package query

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// recarried turns a column into its carrier, or a carrier back.
func recarried(c column.Column, to dtype.Type) column.Column {
	switch {
	case c.Type == to:
	case to.IsList():
		c.Children = []column.Column{recarried(c.Children[0], to.Element())}
	case to.IsStruct():
		fields := make([]column.Column, len(c.Children))
		for i, f := range to.Fields() {
			fields[i] = recarried(c.Children[i], f.Type)
		}
		c.Children = fields
	case c.Type.Storage() != to.Storage():
		return fn.Converted(fn.Column(dtype.Field{Type: c.Type}), to).Func.Run(&fn.Call{Type: to, Len: c.Len, Args: []*column.Column{&c}})
	}
	c.Type = to
	return c
}

// storedName is what a view calls one of its columns.
func storedName(i int) string { return fmt.Sprint("c", i) }

// record returns the carriers of some columns, and then the numbers of their rows.
func record(t *column.Table, first int64) arrow.RecordBatch {
	var (
		fields []arrow.Field
		arrays []arrow.Array
	)
	for i, c := range append(t.Columns[:len(t.Columns):len(t.Columns)], vec.Sequence(nil, first, t.Len)) {
		data := shortLists(arrowdata.Array(new(recarried(c, dialect.Carrier(c.Type)))).Data())
		fields, arrays = append(fields, arrow.Field{Name: storedName(i), Type: data.DataType(), Nullable: true}), append(arrays, array.MakeFromData(data))
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(t.Len))
}

// shortLists gives lists the 32-bit offsets that Spark needs.
func shortLists(data arrow.ArrayData) arrow.ArrayData {
	children, buffers := make([]arrow.ArrayData, len(data.Children())), data.Buffers()
	for i, child := range data.Children() {
		children[i] = shortLists(child)
	}
	switch t := data.DataType().(type) {
	case *arrow.LargeListType:
		offsets := vec.Convert[int32](nil, mem.Cast[int64](buffers[1].Bytes()))
		buffers = []*memory.Buffer{buffers[0], memory.NewBufferBytes(mem.Cast[byte](offsets))}
		return array.NewData(arrow.ListOf(children[0].DataType()), data.Len(), buffers, children, data.NullN(), 0)
	case *arrow.StructType:
		fields := t.Fields()
		for i := range fields {
			fields[i].Type = children[i].DataType()
		}
		return array.NewData(arrow.StructOf(fields...), data.Len(), buffers, children, data.NullN(), 0)
	}
	return data
}

// decode reads an Arrow stream whose first columns are the carriers of a schema's.
func decode(stream []byte, schema *dtype.Schema) (tables []*column.Table, err error) {
	reader, err := ipc.NewReader(bytes.NewReader(stream))
	for err == nil && reader.Next() {
		batch := reader.RecordBatch()
		batch.Retain()
		if int(batch.NumCols()) < len(schema.Fields) {
			return nil, errors.New("a column is missing from Spark's answer")
		}
		t := &column.Table{Schema: schema, Len: int(batch.NumRows())}
		for i, f := range schema.Fields {
			c, err := arrowdata.FromArray(batch.Column(i))
			if err == nil && c.Type != dialect.Carrier(f.Type) {
				err = fmt.Errorf("%w: Spark sent %s for %s", dtype.ErrType, c.Type, f.Type)
			}
			if err != nil {
				return nil, fmt.Errorf("column %q: %w", f.Name, err)
			}
			t.Columns = append(t.Columns, recarried(c, f.Type))
		}
		tables = append(tables, t)
	}
	if err != nil {
		return nil, err
	}
	return tables, reader.Err()
}
