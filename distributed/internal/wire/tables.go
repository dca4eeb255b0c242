package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/mem"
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
	// Sent has the type in which each column travels.
	Sent []dtype.Type
}

// Send writes t to a Flight stream. The key is for uploads.
func Send(stream flight.DataStreamWriter, key Key, t *column.Table) error {
	h := header{key, t.Schema.Fields, t.Len, make([]dtype.Type, len(t.Columns))}
	for i := range t.Columns {
		h.Sent[i] = sentType(&t.Columns[i])
	}
	encoded, err := Encode(h)
	if err != nil {
		return err
	}
	if err := stream.Send(&flight.FlightData{AppMetadata: encoded}); err != nil || t.Len == 0 || len(t.Columns) == 0 {
		return err
	}
	t = &column.Table{Schema: t.Schema, Columns: Trimmed(t.Columns), Len: t.Len}
	records, writer := arrowdata.Exporter{KeepCodes: true}, flight.NewRecordWriter(stream)
	target, a := max(batchBytes, columnBytes*len(t.Columns)), mem.NewArena()
	defer a.Free()
	for lo, rows := 0, 1<<16; lo < t.Len; {
		batch := t.Slice(lo, min(lo+rows, t.Len))
		bytes := SizeOf(batch).Bytes
		if bytes > 2*target && batch.Len > 1 {
			rows = batch.Len / 2
			continue
		}
		a.Reset()
		for i := range batch.Columns {
			batch.Columns[i] = narrowed(a, &batch.Columns[i], h.Sent[i])
		}
		if err := writer.Write(records.Record(batch)); err != nil {
			return err
		}
		if lo += batch.Len; bytes < target/2 {
			rows = 2 * batch.Len
		}
	}
	return writer.Close()
}

// SizeOf returns the size of t, with as much of each dictionary as its rows may use.
func SizeOf(t *column.Table) Size {
	s := Size{Rows: t.Len}
	for i := range t.Columns {
		s.Bytes += size(&t.Columns[i])
	}
	return s
}

func size(c *column.Column) int {
	switch {
	case c.Type.IsList():
		elements := c.Elements()
		return size(&elements) + 8*c.Len
	case c.Type.IsStruct():
		return SizeOf(&column.Table{Columns: c.Children}).Bytes
	case c.Dict != nil:
		values := &c.Dict.Values
		return len(c.Data) + size(values)/values.Len*min(values.Len, c.Len)
	case c.Offsets != nil:
		return int(c.Offsets[c.Len]-c.Offsets[0]) + 8*c.Len
	}
	return len(c.Data)
}

// Trimmed returns the columns without much that their rows do not use, since a dictionary travels and is merged whole.
func Trimmed(columns []column.Column) []column.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		c := &columns[i]
		if c.Type.IsList() && c.Offsets[c.Len]-c.Offsets[0] < int64(c.Children[0].Len) {
			c.Children, c.Offsets = []column.Column{c.Elements()}, vec.Rebased(nil, c)
		}
		c.Children = Trimmed(c.Children)
		if c.Dict != nil && c.Dict.Values.Len > c.Len/4 {
			*c = withUsedEntries(c)
		}
		if c.Dict != nil && size(&c.Dict.Values) > LargestBatch/2 {
			*c = vec.Plain(nil, c)
		}
	}
	return columns
}

// withUsedEntries copies no text if the codes lie close together, as those of one range of a sort do.
func withUsedEntries(c *column.Column) column.Column {
	used := vec.Measure(new(column.Of(dtype.Uint32, c.Codes(), nil)))
	first, end := int(used.Min), int(used.Max)+1
	if c.Len == 0 || end-first > c.Len+c.Len/4 {
		return vec.Compact(c)
	} else if end-first == c.Dict.Values.Len {
		return *c
	}
	codes := mem.Make[uint32](c.Len)
	for i, code := range c.Codes() {
		codes[i] = code - uint32(first)
	}
	return column.OfCodes(codes, &column.Dictionary{Values: c.Dict.Values.Slice(first, end), Sorted: c.Dict.Sorted}, c.Valid)
}

func receiveHeader(stream flight.DataStreamReader) (header, error) {
	first, err := stream.Recv()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return header{}, err
	}
	return Decode[header](first.AppMetadata)
}

// ReceiveInto reads what Send wrote, which must be so many rows, to its place in a longer table.
func ReceiveInto(stream flight.DataStreamReader, columns []vec.Assembler, first, rows int) error {
	h, err := receiveHeader(stream)
	if err == nil && h.Rows != rows {
		err = fmt.Errorf("a partition has %d rows instead of %d", h.Rows, rows)
	}
	if err != nil {
		return err
	}
	return receiveRows(stream, h, columns, first)
}

// Receive reads what Send wrote.
func Receive(ctx context.Context, stream flight.DataStreamReader) (Key, *column.Table, error) {
	h, err := receiveHeader(stream)
	if err != nil {
		return h.Key, nil, err
	}
	columns, err := vec.NewAssemblers(h.Fields, h.Rows)
	if err == nil {
		err = receiveRows(stream, h, columns, 0)
	}
	if err != nil {
		return h.Key, nil, err
	}
	t, err := vec.Finish(ctx, dtype.NewSchema(h.Fields...), columns, h.Rows)
	return h.Key, t, err
}

func receiveRows(stream flight.DataStreamReader, h header, columns []vec.Assembler, first int) error {
	if h.Rows == 0 || len(columns) == 0 {
		return nil
	}
	reader, err := flight.NewRecordReader(stream, ipc.WithBodySizeLimit(LargestBatch))
	if err != nil {
		return err
	}
	defer reader.Release()
	arrays, at, a := &arrowdata.Importer{OwnData: true}, 0, mem.NewArena()
	defer a.Free()
	for reader.Next() {
		batch := reader.RecordBatch()
		rows := int(batch.NumRows())
		for i := 0; i < len(columns) && at+rows <= h.Rows; i++ {
			c, err := arrays.Column(h.Sent[i], batch.Column(i).Data())
			if err != nil {
				return err
			}
			a.Reset()
			columns[i].Put(first+at, new(widened(a, c, h.Fields[i].Type)))
		}
		at += rows
	}
	if reader.Err() == nil && at != h.Rows {
		return fmt.Errorf("%d rows arrived of %d", at, h.Rows)
	}
	return reader.Err()
}
