package parquet

import (
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/dtype"
)

// leaf is how one file stores a column, or a part of a nested one.
type leaf struct {
	name     string
	typ      dtype.Type
	physical format.Type
	size     int // of a stored value, or 0 for booleans and byte arrays
	position int // among a row group's chunks
	depth
	uuid bool
	// unordered says that the file's minimum and maximum do not follow the order of typ.
	unordered   bool
	unsupported error
	// parts has the element of a list, or the fields of a struct.
	parts []leaf
	// meant, unless null, is the type that the writer had, which the values are then cast to.
	meant dtype.Type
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
	if l.physical = e.Type.V; uint(l.physical) >= uint(len(physicalTypes)) {
		return damaged("unknown type %d", l.physical)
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
		return &format.TimestampType{Unit: unit, IsAdjustedToUTC: true}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{BitWidth: 8 << (c - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &format.IntType{BitWidth: 8 << (c - deprecated.Int8), IsSigned: true}
	}
	return nil
}
