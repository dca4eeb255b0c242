// Package dtype names the types that a column can have. Types are small
// comparable values:
//
//	price := dtype.Decimal(12, 2)
//	seen := dtype.Timestamp(dtype.Microsecond, "Europe/Berlin")
//
// A column of any type may have missing values.
package dtype

import (
	"errors"
	"fmt"
)

// ErrType is matched by errors about a value or column of the wrong type.
var ErrType = errors.New("wrong type")

// Kind is a type without its parameters.
type Kind uint8

// The kinds.
const (
	KindNull Kind = iota
	KindBool
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindUint8
	KindUint16
	KindUint32
	KindUint64
	KindFloat32
	KindFloat64
	KindDecimal
	KindString
	KindBinary
	KindDate
	KindTimestamp
	KindDuration
	KindCategory
	KindList
	KindStruct
)

var kinds = [...]struct {
	name  string
	width int
}{
	KindNull: {"null", 1}, KindBool: {"bool", 0},
	KindInt8: {"int8", 1}, KindInt16: {"int16", 2}, KindInt32: {"int32", 4}, KindInt64: {"int64", 8},
	KindUint8: {"uint8", 1}, KindUint16: {"uint16", 2}, KindUint32: {"uint32", 4}, KindUint64: {"uint64", 8},
	KindFloat32: {"float32", 4}, KindFloat64: {"float64", 8}, KindDecimal: {"decimal", 16},
	KindString: {"string", 0}, KindBinary: {"binary", 0},
	KindDate: {"date", 4}, KindTimestamp: {"timestamp", 8}, KindDuration: {"duration", 8},
	KindCategory: {"category", 4}, KindList: {"list", 0}, KindStruct: {"struct", 0},
}

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is the type of a column. The zero Type is [Null].
type Type struct {
	kind             Kind
	unit             Unit
	precision, scale int16
	ordered          bool
	// detail is the zone of a timestamp, or the packed parts of a category, list or struct.
	detail string
}

// The types without parameters. Null is the type of a bare nil: all its values are missing.
var (
	Null    = Type{kind: KindNull}
	Bool    = Type{kind: KindBool}
	Int8    = Type{kind: KindInt8}
	Int16   = Type{kind: KindInt16}
	Int32   = Type{kind: KindInt32}
	Int64   = Type{kind: KindInt64}
	Uint8   = Type{kind: KindUint8}
	Uint16  = Type{kind: KindUint16}
	Uint32  = Type{kind: KindUint32}
	Uint64  = Type{kind: KindUint64}
	Float32 = Type{kind: KindFloat32}
	Float64 = Type{kind: KindFloat64}
	String  = Type{kind: KindString}
	Binary  = Type{kind: KindBinary}
	Date    = Type{kind: KindDate}
)

// Decimal is an exact number of up to precision digits, scale of them after the point.
func Decimal(precision, scale int) Type {
	narrow := func(n int) int16 { return int16(min(max(n, -9999), 9999)) }
	return Type{kind: KindDecimal, precision: narrow(precision), scale: narrow(scale)}
}

// Timestamp is an instant shown in zone, which is an IANA name or an offset such as
// "+02:00". With an empty zone it is a wall-clock time.
func Timestamp(unit Unit, zone string) Type {
	return Type{kind: KindTimestamp, unit: unit, detail: zone}
}

// Duration is a length of time.
func Duration(unit Unit) Type { return Type{kind: KindDuration, unit: unit} }

// Kind returns the type's kind.
func (t Type) Kind() Kind { return t.kind }

// Unit returns the resolution of a timestamp or duration.
func (t Type) Unit() Unit { return t.unit }

// Zone returns the zone of a timestamp, or "".
func (t Type) Zone() string {
	if t.kind != KindTimestamp {
		return ""
	}
	return t.detail
}

// Precision returns how many digits a decimal holds.
func (t Type) Precision() int { return int(t.precision) }

// Scale returns how many of a decimal's digits follow the point.
func (t Type) Scale() int { return int(t.scale) }

// Width returns the bytes that one value takes, or 0 for booleans, text, lists and structs.
func (t Type) Width() int { return kinds[t.kind].width }

// Is reports whether other is t, as a test for frame.DataFrame.SelectDtypes.
func (t Type) Is(other Type) bool { return t == other }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t.kind >= KindInt8 && t.kind <= KindInt64 }

// IsUnsigned reports whether t is an unsigned integer.
func (t Type) IsUnsigned() bool { return t.kind >= KindUint8 && t.kind <= KindUint64 }

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return t.IsSigned() || t.IsUnsigned() }

// IsFloat reports whether t is float32 or float64.
func (t Type) IsFloat() bool { return t.kind == KindFloat32 || t.kind == KindFloat64 }

// IsNumeric reports whether t is an integer, a float or a decimal.
func (t Type) IsNumeric() bool { return t.kind >= KindInt8 && t.kind <= KindDecimal }

// IsText reports whether t is string or binary.
func (t Type) IsText() bool { return t.kind == KindString || t.kind == KindBinary }

// IsTemporal reports whether t is a date, a timestamp or a duration.
func (t Type) IsTemporal() bool { return t.kind >= KindDate && t.kind <= KindDuration }

// Storage returns the number type that holds a temporal, category or null type's values, and any other type itself.
func (t Type) Storage() Type {
	switch t.kind {
	case KindNull:
		return Int8
	case KindDate, KindCategory:
		return Int32
	case KindTimestamp, KindDuration:
		return Int64
	default:
		return t
	}
}

// Check reports whether the type's parameters are usable.
func (t Type) Check() error { return t.check(0) }

func (t Type) check(depth int) error {
	switch {
	case int(t.kind) >= len(kinds) || t.unit > Nanosecond:
		return fmt.Errorf("%w: unknown kind %d or unit %d", ErrType, t.kind, t.unit)
	case t.kind == KindDecimal && (t.precision < 1 || t.precision > MaxPrecision || t.scale < 0 || t.scale > t.precision):
		return fmt.Errorf("%w: %s needs a precision of 1 to %d and a scale of 0 to the precision", ErrType, t, MaxPrecision)
	case t.kind >= KindCategory:
		return t.checkParts(depth)
	}
	_, err := loadZone(t.detail)
	return err
}

// String returns the type as it is printed: int64, decimal(12,2), timestamp[us, UTC].
func (t Type) String() string {
	switch {
	case t.kind == KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.precision, t.scale)
	case t.kind >= KindCategory:
		return t.describeParts()
	case t.detail != "":
		return fmt.Sprintf("timestamp[%s, %s]", t.unit, t.detail)
	case t.kind == KindTimestamp || t.kind == KindDuration:
		return fmt.Sprintf("%s[%s]", kinds[t.kind].name, t.unit)
	}
	return kinds[t.kind].name
}

// MarshalBinary encodes the type for another process.
func (t Type) MarshalBinary() ([]byte, error) { return []byte(t.encode()), nil }

// UnmarshalBinary decodes what [Type.MarshalBinary] wrote.
func (t *Type) UnmarshalBinary(b []byte) error {
	*t = decode(string(b))
	return t.Check()
}

func (t Type) encode() string {
	head := [...]byte{byte(t.kind), byte(t.unit), byte(t.precision), byte(t.scale), 0}
	if t.ordered {
		head[4] = 1
	}
	return string(head[:]) + t.detail
}

// decode gives a type that fails Check if s is too short.
func decode(s string) Type {
	if len(s) < 5 {
		return Type{kind: Kind(len(kinds))}
	}
	return Type{Kind(s[0]), Unit(s[1]), int16(s[2]), int16(s[3]), s[4] != 0, s[5:]}
}
