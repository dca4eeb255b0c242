// Package text spells single values as pandas does, and reads them back.
// Casts, CSV and printing all go through it.
package text

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// Appender appends the text of one present row.
type Appender func(dst []byte, row int) []byte

// Of returns the appender for the rows of c.
func Of(c *column.Column) Appender {
	switch c.Type.Kind() {
	case dtype.KindBool:
		return func(dst []byte, row int) []byte {
			if c.Bits().Get(row) {
				return append(dst, "True"...)
			}
			return append(dst, "False"...)
		}
	case dtype.KindInt8:
		return signed[int8](c)
	case dtype.KindInt16:
		return signed[int16](c)
	case dtype.KindInt32:
		return signed[int32](c)
	case dtype.KindInt64:
		return signed[int64](c)
	case dtype.KindUint8:
		return unsigned[uint8](c)
	case dtype.KindUint16:
		return unsigned[uint16](c)
	case dtype.KindUint32:
		return unsigned[uint32](c)
	case dtype.KindUint64:
		return unsigned[uint64](c)
	case dtype.KindFloat32:
		values := column.Values[float32](c)
		return func(dst []byte, row int) []byte { return AppendFloat(dst, float64(values[row]), 32) }
	case dtype.KindFloat64:
		values := column.Values[float64](c)
		return func(dst []byte, row int) []byte { return AppendFloat64(dst, values[row]) }
	case dtype.KindDecimal:
		values := column.Values[decimal128.Num](c)
		return func(dst []byte, row int) []byte {
			return column.Decimal{Unscaled: values[row], Scale: c.Type.Scale()}.Append(dst)
		}
	case dtype.KindDate:
		return func(dst []byte, row int) []byte { return c.Time(row).AppendFormat(dst, time.DateOnly) }
	case dtype.KindTimestamp:
		values, unit, loc, zoned := column.Values[int64](c), c.Type.Unit(), c.Type.Location(), c.Type.Zone() != ""
		return func(dst []byte, row int) []byte {
			t := column.TimeAt(values[row], unit).In(loc)
			return AppendTime(dst, t, FractionDigits(t.Nanosecond()), zoned)
		}
	case dtype.KindDuration:
		values := column.Values[int64](c)
		return func(dst []byte, row int) []byte { return appendDuration(dst, values[row], c.Type.Unit()) }
	case dtype.KindList, dtype.KindStruct:
		return python.of(c)
	default:
		texts := c.Text()
		return func(dst []byte, row int) []byte { return append(dst, texts.Bytes(row)...) }
	}
}

// Literal returns one row of c as it stands in a message or a printed plan.
func Literal(c *column.Column, row int) string {
	const longest = 80
	if !c.Has(row) {
		return "nil"
	}
	s := string(Of(c)(nil, row))
	more := ""
	if len(s) > longest {
		s, more = strings.ToValidUTF8(s[:longest], ""), "..."
	}
	if c.Type.IsText() || c.Type.IsCategory() {
		s = strconv.Quote(s)
	}
	return s + more
}

func signed[T int8 | int16 | int32 | int64](c *column.Column) Appender {
	values := column.Values[T](c)
	return func(dst []byte, row int) []byte { return AppendInt(dst, int64(values[row])) }
}

func unsigned[T uint8 | uint16 | uint32 | uint64](c *column.Column) Appender {
	values := column.Values[T](c)
	return func(dst []byte, row int) []byte { return strconv.AppendUint(dst, uint64(values[row]), 10) }
}

// AppendFloat appends the shortest text that reads back as f, in Python's style: 1.0, 1e+16, inf.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case size >= 1e16 || size < 1e-4 && size != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, bits)
	if f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}

// FractionDigits returns how many digits show this many nanoseconds: 0, 6 or 9.
func FractionDigits(nanos int) int {
	switch {
	case nanos == 0:
		return 0
	case nanos%1e3 == 0:
		return 6
	}
	return 9
}

// AppendTime appends t with the given digits of a second, and its offset if zoned.
func AppendTime(dst []byte, t time.Time, digits int, zoned bool) []byte {
	dst = appendFraction(t.AppendFormat(dst, time.DateTime), t.Nanosecond(), digits)
	if !zoned {
		return dst
	}
	if _, offset := t.Zone(); offset%60 != 0 {
		return t.AppendFormat(dst, "-07:00:00")
	}
	return t.AppendFormat(dst, "-07:00")
}

func appendFraction(dst []byte, nanos, digits int) []byte {
	if digits == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendInt(dst, 1e9+int64(nanos), 10)
	dst[point] = '.'
	return dst[:point+1+digits]
}

// appendDuration spells "1 days 02:00:00". As in pandas only the days are negative: "-1 days +23:00:00".
func appendDuration(dst []byte, ticks int64, unit dtype.Unit) []byte {
	perDay := column.SecondsPerDay * unit.PerSecond()
	days, rest := ticks/perDay, ticks%perDay
	if rest < 0 {
		days, rest = days-1, rest+perDay
	}
	dst = append(strconv.AppendInt(dst, days, 10), " days "...)
	if days < 0 {
		dst = append(dst, '+')
	}
	clock := column.TimeAt(rest, unit)
	return appendFraction(clock.AppendFormat(dst, time.TimeOnly), clock.Nanosecond(), FractionDigits(clock.Nanosecond()))
}
