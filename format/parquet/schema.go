package parquet

import (
	"errors"
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/dtype"
)

// leaf is how one file stores one top-level column.
type leaf struct {
	name     string
	typ      dtype.Type
	physical format.Type
	size     int // of a stored value, or 0 for booleans and byte arrays
	position int // among a row group's chunks
	optional bool
	uuid     bool
	// unordered says that the file's minimum and maximum do not follow the order of typ.
	unordered   bool
	unsupported error
	counted     *rangeIndex // for a column that has no chunks
}

func (f *file) readSchema() error {
	if len(f.Elements) == 0 {
		return damaged("the schema is empty")
	}
	var fields []dtype.Field
	rest, position := f.Elements[1:], 0
	for len(rest) > 0 {
		e := &rest[0]
		l := leaf{name: e.Name, position: position}
		for pending := 1; pending > 0; rest = rest[1:] {
			if len(rest) == 0 || rest[0].Children < 0 {
				return damaged("the schema is cut short")
			}
			if pending += int(rest[0].Children) - 1; rest[0].Children == 0 && rest[0].Type.Valid {
				position++
			}
		}
		if l.unsupported = l.describe(f, e); l.unsupported != nil {
			l.typ = dtype.Binary
		}
		f.leaves = append(f.leaves, l)
	}
	if len(f.leaves) != int(f.Elements[0].Children) {
		return damaged("the schema has %d columns instead of %d", len(f.leaves), f.Elements[0].Children)
	}
	if err := restoreArrowTypes(f.leaves, f.note("ARROW:schema")); err != nil {
		return err
	}
	f.applyPandasNote()
	for _, l := range f.leaves {
		fields = append(fields, dtype.Field{Name: l.name, Type: l.typ})
	}
	f.schema = dtype.NewSchema(fields...)
	return f.schema.CheckNames()
}

var physicalTypes = [...]struct {
	typ  dtype.Type
	size int
}{
	format.Boolean: {dtype.Bool, 0}, format.Int32: {dtype.Int32, 4}, format.Int64: {dtype.Int64, 8},
	format.Int96: {dtype.Timestamp(dtype.Nanosecond, ""), 12}, format.Float: {dtype.Float32, 4},
	format.Double: {dtype.Float64, 8}, format.ByteArray: {dtype.Binary, 0}, format.FixedLenByteArray: {dtype.Binary, 0},
}

func (l *leaf) describe(f *file, e *element) error {
	l.physical, l.optional = e.Type.V, e.Repetition == format.Optional
	switch {
	case e.Children > 0 || !e.Type.Valid || e.Repetition == format.Repeated:
		return errors.New("nested columns (lists, maps and structs) are not supported; select the other columns")
	case uint(l.physical) >= uint(len(physicalTypes)) || !l.optional && e.Repetition != format.Required:
		return damaged("unknown type %d or repetition %d", l.physical, e.Repetition)
	}
	l.typ, l.size = physicalTypes[l.physical].typ, physicalTypes[l.physical].size
	if l.physical == format.FixedLenByteArray {
		if l.size = int(e.Size); l.size <= 0 {
			return damaged("values of %d bytes", l.size)
		}
	}
	if l.physical == format.Int96 {
		// Spark holds microseconds, and its users' year 9999 is beyond the range of nanoseconds.
		if l.unordered = true; f.note("org.apache.spark.sql.parquet.row.metadata") != "" {
			l.typ = dtype.Timestamp(dtype.Microsecond, "")
		}
		return nil
	}
	logical := e.Logical.V.Value
	if logical == nil && e.Converted.Valid {
		logical = fromConverted(e)
	}
	l.unordered = logical == nil && (e.Logical.Valid || e.Converted.Valid)
	if logical != nil && !l.annotate(logical) {
		return fmt.Errorf("%s stored as %s is not supported", logical, l.physical)
	}
	return l.typ.Check()
}

// annotate applies a logical type, and reports whether it suits the physical one.
func (l *leaf) annotate(logical format.LogicalTypeValue) bool {
	is32, is64, isBytes := l.physical == format.Int32, l.physical == format.Int64, l.typ == dtype.Binary
	switch t := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		l.typ = dtype.String
		return isBytes
	case *format.UUIDType:
		l.typ, l.uuid = dtype.String, true
		return l.size == 16
	case *format.Float16Type:
		l.typ = dtype.Float32
		return l.size == 2
	case *format.DateType:
		l.typ = dtype.Date
		return is32
	case *format.DecimalType:
		l.typ = dtype.Decimal(int(t.Precision), int(t.Scale))
		return is32 || is64 || isBytes
	case *format.IntType:
		typ, ok := integers[*t]
		l.typ = typ
		return ok && (is32 && t.BitWidth < 64 || is64 && t.BitWidth == 64)
	case *format.TimeType:
		l.typ = dtype.Duration(unitOf(t.Unit))
		return t.Unit.Value != nil && (is32 || is64)
	case *format.TimestampType:
		if l.typ = dtype.Timestamp(unitOf(t.Unit), ""); t.IsAdjustedToUTC {
			l.typ = dtype.Timestamp(l.typ.Unit(), "UTC")
		}
		return t.Unit.Value != nil && is64
	case *format.NullType:
		l.typ = dtype.Null
	default:
		l.unordered = true
	}
	return true
}

var integers = map[format.IntType]dtype.Type{
	{BitWidth: 8, IsSigned: true}: dtype.Int8, {BitWidth: 16, IsSigned: true}: dtype.Int16,
	{BitWidth: 32, IsSigned: true}: dtype.Int32, {BitWidth: 64, IsSigned: true}: dtype.Int64,
	{BitWidth: 8}: dtype.Uint8, {BitWidth: 16}: dtype.Uint16, {BitWidth: 32}: dtype.Uint32, {BitWidth: 64}: dtype.Uint64,
}

func unitOf(u format.TimeUnit) dtype.Unit {
	switch {
	case u.Value == nil || u.Value.Duration() == time.Millisecond:
		return dtype.Millisecond
	case u.Value.Duration() == time.Microsecond:
		return dtype.Microsecond
	}
	return dtype.Nanosecond
}

// fromConverted returns the logical type for an annotation of the older kind, or nil.
func fromConverted(e *element) format.LogicalTypeValue {
	unit := format.TimeUnit{Value: &format.MilliSeconds{}}
	c := e.Converted.V
	if c == deprecated.TimeMicros || c == deprecated.TimestampMicros {
		unit.Value = &format.MicroSeconds{}
	}
	switch c {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale, Precision: e.Precision}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis, deprecated.TimeMicros:
		return &format.TimeType{Unit: unit}
	case deprecated.TimestampMillis, deprecated.TimestampMicros:
		return &format.TimestampType{Unit: unit} // without a zone, as pandas reads it
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{BitWidth: 8 << (c - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &format.IntType{BitWidth: 8 << (c - deprecated.Int8), IsSigned: true}
	}
	return nil
}
