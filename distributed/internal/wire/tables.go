package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

const (
	// LargestBatch is gRPC's own limit on a message, and so the limit on one row.
	LargestBatch = math.MaxInt32
	// batchBytes is the size beyond which larger batches are no faster.
	batchBytes = 1 << 20
	// columnBytes makes the batches of a wide table larger, since each costs some time for every column.
	columnBytes = 4 << 10
)

// header comes before a table's batches. It has the row count because a stream cut between batches looks complete.
type header struct {
	Key    Key
	Fields []dtype.Field
	Rows   int
}

// Send writes t to a Flight stream. The key is for uploads.
func Send(stream flight.DataStreamWriter, key Key, t *column.Table) error {
	encoded, err := Encode(header{key, t.Schema.Fields, t.Len})
	if err != nil {
		return err
	}
	if err := stream.Send(&flight.FlightData{AppMetadata: encoded}); err != nil || t.Len == 0 || len(t.Columns) == 0 {
		return err
	}
	t = &column.Table{Schema: t.Schema, Columns: slices.Clone(t.Columns), Len: t.Len}
	dictionaries, writer := make([]*array.Data, len(t.Columns)), flight.NewRecordWriter(stream)
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.Dict != nil && c.Dict.Values.Len > c.Len/4 {
			*c = vec.Compact(c)
		}
		if c.Dict != nil && size(&c.Dict.Values) > LargestBatch/2 { // a dictionary travels whole
			*c = vec.Plain(nil, c)
		}
		if c.Dict != nil {
			dictionaries[i] = toArrow(&c.Dict.Values, nil)
		}
	}
	target := max(batchBytes, columnBytes*len(t.Columns))
	for lo, rows := 0, 1<<16; lo < t.Len; {
		batch := t.Slice(lo, min(lo+rows, t.Len))
		bytes := SizeOf(batch).Bytes
		if bytes > 2*target && batch.Len > 1 {
			rows = batch.Len / 2
			continue
		}
		if err := writer.Write(record(batch, dictionaries)); err != nil {
			return err
		}
		if lo += batch.Len; bytes < target/2 {
			rows = 2 * batch.Len
		}
	}
	return writer.Close()
}

// SizeOf returns the size of t, without the dictionaries that it may share with others.
func SizeOf(t *column.Table) Size {
	s := Size{Rows: t.Len}
	for i := range t.Columns {
		s.Bytes += size(&t.Columns[i])
	}
	return s
}

func size(c *column.Column) int {
	if c.Offsets != nil {
		return int(c.Offsets[c.Len]-c.Offsets[0]) + 8*c.Len
	}
	return len(c.Data)
}

func record(batch *column.Table, dictionaries []*array.Data) arrow.RecordBatch {
	fields, arrays := make([]arrow.Field, len(batch.Columns)), make([]arrow.Array, len(batch.Columns))
	for i, c := range batch.Columns {
		arrays[i] = array.MakeFromData(toArrow(&c, dictionaries[i]))
		fields[i] = arrow.Field{Name: batch.Schema.Fields[i].Name, Type: arrays[i].DataType(), Nullable: true}
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(batch.Len))
}

// Receive reads what Send wrote.
func Receive(ctx context.Context, stream flight.DataStreamReader) (Key, *column.Table, error) {
	first, err := stream.Recv()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return Key{}, nil, err
	}
	h, err := Decode[header](first.AppMetadata)
	if err != nil {
		return h.Key, nil, err
	}
	columns, err := vec.NewAssemblers(h.Fields, h.Rows)
	if err == nil && h.Rows > 0 && len(columns) > 0 {
		err = receiveRows(stream, h, columns)
	}
	if err != nil {
		return h.Key, nil, err
	}
	t, err := vec.Finish(ctx, dtype.NewSchema(h.Fields...), columns, h.Rows)
	return h.Key, t, err
}

func receiveRows(stream flight.DataStreamReader, h header, columns []vec.Assembler) error {
	reader, err := flight.NewRecordReader(stream, ipc.WithBodySizeLimit(LargestBatch))
	if err != nil {
		return err
	}
	defer reader.Release()
	dictionaries, at := make([]*column.Dictionary, len(columns)), 0
	for reader.Next() {
		batch := reader.RecordBatch()
		rows := int(batch.NumRows())
		for i := 0; i < len(columns) && at+rows <= h.Rows; i++ {
			data := batch.Column(i).Data()
			if at == 0 {
				dictionaries[i] = dictionaryOf(h.Fields[i].Type, data)
			}
			c := fromArrow(h.Fields[i].Type, data, dictionaries[i])
			columns[i].Put(at, &c)
		}
		at += rows
	}
	if reader.Err() == nil && at != h.Rows {
		return fmt.Errorf("%d rows arrived of %d", at, h.Rows)
	}
	return reader.Err()
}
