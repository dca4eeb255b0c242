package arrowdata

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// FromArray returns the column of an array, after checking all of it.
func FromArray(a arrow.Array) (column.Column, error) {
	t, err := FromType(a.DataType(), a.Data())
	if err != nil {
		return column.Column{}, err
	}
	return new(Importer).Column(t, a.Data())
}

// FromRecords returns the rows of records that have one schema, after checking all of them.
func FromRecords(ctx context.Context, schema *arrow.Schema, records []arrow.RecordBatch) (*column.Table, error) {
	tables, ours := make([]*column.Table, len(records)), dtype.NewSchema(make([]dtype.Field, schema.NumFields())...)
	for i, record := range records {
		if !record.Schema().Equal(schema) {
			return nil, fmt.Errorf("%w: record %d has other columns than the first", dtype.ErrType, i)
		}
		tables[i] = &column.Table{Schema: ours, Columns: make([]column.Column, len(ours.Fields)), Len: int(record.NumRows())}
	}
	for i, f := range schema.Fields() {
		arrays := make([]arrow.ArrayData, len(records))
		for r, record := range records {
			arrays[r] = record.Column(i).Data()
		}
		t, err := FromType(f.Type, arrays...)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
		ours.Fields[i] = dtype.Field{Name: f.Name, Type: t}
	}
	var importer Importer
	err := par.Each(ctx, len(records)*len(ours.Fields), func(_, piece int) (err error) {
		r, i := piece/len(ours.Fields), piece%len(ours.Fields)
		if tables[r].Columns[i], err = importer.read(ours.Fields[i].Type, records[r].Column(i).Data(), 0, tables[r].Len); err != nil {
			return fmt.Errorf("column %q: %w", ours.Fields[i].Name, err)
		}
		return nil
	})
	if err = errors.Join(err, ours.CheckNames()); err != nil {
		return nil, err
	}
	return vec.Concat(ctx, ours, tables)
}

// Importer reads the arrays of one stream, and each of their dictionaries once. Goroutines may share it.
type Importer struct {
	// OwnData says that an [Exporter] with KeepCodes made the arrays, so that their values need no checking.
	OwnData bool

	dictionaries sync.Map // to a function that reads each once
}

// Column reads an array as t, which is what [FromType] gives for it.
func (x *Importer) Column(t dtype.Type, data arrow.ArrayData) (column.Column, error) {
	return x.read(t, data, 0, data.Len())
}

var errDamaged = errors.New("the Arrow array is damaged")

// span is n rows of an array, of which the first stands at start in its buffers.
type span struct {
	arrow.ArrayData
	start, n int
	valid    column.Bitmap
}

// read returns n rows from lo.
func (x *Importer) read(t dtype.Type, data arrow.ArrayData, lo, n int) (c column.Column, err error) {
	switch {
	case n > column.MaxRows:
		return c, fmt.Errorf("%d values are more than the %d that one process holds in a column", n, column.MaxRows)
	case lo < 0 || n < 0 || data.Offset() < 0 || data.Offset() > 1<<48 || lo > min(data.Len(), 1<<48)-n:
		return c, fmt.Errorf("%w: it lacks rows %d to %d", errDamaged, lo, lo+n)
	case n == 0 || t == dtype.Null:
		return vec.Missing(nil, t, n), nil
	}
	s := span{ArrayData: data, start: data.Offset() + lo, n: n}
	if data.NullN() > 0 || data.NullN() < 0 && len(s.buffer(0)) > 0 {
		if s.valid, err = s.bits(0); err != nil {
			return c, err
		} else if s.valid.Count() == n {
			s.valid = nil
		}
	}
	switch {
	case s.kind() == arrow.DICTIONARY:
		return x.decoded(t, s)
	case t.IsList():
		return x.lists(t, s)
	case t.IsStruct():
		return x.structs(t, s)
	case t.IsText():
		return x.texts(t, s)
	case t == dtype.Bool:
		bits, err := s.bits(1)
		if err != nil {
			return c, err
		}
		return column.OfBits(n, vec.Both(nil, bits, s.valid), s.valid), nil
	}
	return x.numbers(t, s)
}

func (s span) kind() arrow.Type { return storage(s.DataType()).ID() }

func (s span) buffer(i int) []byte {
	if all := s.Buffers(); i < len(all) && all[i] != nil {
		return all[i].Bytes()
	}
	return nil
}

// cells returns the span's part of a buffer with width bytes for each row and for some extra ones, aligned.
func (s span) cells(i, width, extra int) ([]byte, error) {
	all := s.buffer(i)
	if width > 0 && len(all)/width < s.start+s.n+extra {
		return nil, fmt.Errorf("%w: a buffer of %d bytes is too short for %d rows of %s", errDamaged, len(all), s.start+s.n, s.DataType())
	}
	part := all[s.start*width : (s.start+s.n+extra)*width]
	if width > 1 && uintptr(unsafe.Pointer(&part[0]))%uintptr(min(width&-width, 8)) != 0 {
		part = vec.Clone(&column.Column{Data: part}).Data
	}
	return part, nil
}

func (s span) bits(i int) (column.Bitmap, error) {
	all, skipped := s.buffer(i), s.start%8
	if len(all) < (s.start+s.n+7)/8 {
		return nil, fmt.Errorf("%w: a bitmap of %d bytes is too short for %d rows", errDamaged, len(all), s.start+s.n)
	}
	bits := vec.NoBits(nil, skipped+s.n)
	copy(mem.Cast[byte](bits), all[s.start/8:])
	return bits.Slice(skipped, skipped+s.n), nil
}

func (x *Importer) structs(t dtype.Type, s span) (out column.Column, err error) {
	fields := t.Fields()
	if len(s.Children()) != len(fields) {
		return out, fmt.Errorf("%w: it has %d arrays for %d fields", errDamaged, len(s.Children()), len(fields))
	}
	values := make([]column.Column, len(fields))
	for i, f := range fields {
		if values[i], err = x.read(f.Type, s.Children()[i], s.start, s.n); err != nil {
			return out, fmt.Errorf("field %q: %w", f.Name, err)
		}
	}
	return vec.Structs(nil, t, s.n, values, s.valid), nil
}
