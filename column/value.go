package column

import (
	"bytes"
	"math"
	"math/bits"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/dtype"
)

// SecondsPerDay converts between dates, which count days from 1970, and timestamps.
const SecondsPerDay = 24 * 60 * 60

// Value returns row i as a Go value: nil if it is missing, else a bool, the number
// type of the same name, a [Decimal], string, []byte, time.Time or time.Duration.
// A category gives a string, a list []any and a struct map[string]any.
// It is for single values, not for loops over data.
func (c *Column) Value(i int) any {
	if !c.Has(i) {
		return nil
	}
	switch c.Type.Kind() {
	case dtype.KindBool:
		return c.Bits().Get(i)
	case dtype.KindInt8:
		return Values[int8](c)[i]
	case dtype.KindInt16:
		return Values[int16](c)[i]
	case dtype.KindInt32:
		return Values[int32](c)[i]
	case dtype.KindInt64:
		return Values[int64](c)[i]
	case dtype.KindUint8:
		return Values[uint8](c)[i]
	case dtype.KindUint16:
		return Values[uint16](c)[i]
	case dtype.KindUint32:
		return Values[uint32](c)[i]
	case dtype.KindUint64:
		return Values[uint64](c)[i]
	case dtype.KindFloat32:
		return Values[float32](c)[i]
	case dtype.KindFloat64:
		return Values[float64](c)[i]
	case dtype.KindDecimal:
		return Decimal{Values[decimal128.Num](c)[i], c.Type.Scale()}
	case dtype.KindString:
		return string(c.Bytes(i))
	case dtype.KindBinary:
		return bytes.Clone(c.Bytes(i))
	case dtype.KindDate, dtype.KindTimestamp:
		return c.Time(i)
	case dtype.KindDuration:
		return time.Duration(Values[int64](c)[i] * (1e9 / c.Type.Unit().PerSecond()))
	case dtype.KindCategory:
		text := c.Text()
		return text.Value(i)
	case dtype.KindList, dtype.KindStruct:
		return c.nestedValue(i)
	default:
		return nil
	}
}

// Time returns row i of a date or timestamp column. Dates and wall-clock times come in UTC.
func (c *Column) Time(i int) time.Time {
	if c.Type == dtype.Date {
		return time.Unix(int64(Values[int32](c)[i])*SecondsPerDay, 0).UTC()
	}
	return TimeAt(Values[int64](c)[i], c.Type.Unit()).In(c.Type.Location())
}

// TimeAt returns the instant that lies ticks of unit after 1970, in UTC.
func TimeAt(ticks int64, unit dtype.Unit) time.Time {
	per := unit.PerSecond()
	return time.Unix(ticks/per, ticks%per*(1e9/per)).UTC()
}

// Ticks returns the whole units from 1970 to t, and whether they fit in 64 bits.
func Ticks(t time.Time, unit dtype.Unit) (int64, bool) {
	per := unit.PerSecond()
	seconds, part := t.Unix(), int64(t.Nanosecond())/(1e9/per)
	hi, lo := bits.Mul64(uint64(seconds), uint64(per))
	lo, carry := bits.Add64(lo, uint64(part), 0)
	hi += carry - uint64(seconds>>63&per)
	return int64(lo), hi == uint64(int64(lo)>>63)
}

// Days returns the date on which t falls in UTC, and whether it fits in 32 bits.
func Days(t time.Time) (int32, bool) {
	seconds := t.Unix()
	days := seconds/SecondsPerDay + seconds%SecondsPerDay>>63
	return int32(days), days >= math.MinInt32 && days <= math.MaxInt32
}

// WallClock returns the time in UTC that reads as t does in its own zone.
func WallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
