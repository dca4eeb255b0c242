package text

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/mem"
)

// Parser stores the value that text spells at a row, and reports whether it spells one.
type Parser func(row int, text []byte) bool

// Into returns the parser that fills c, whose data the caller owns. It is not for text columns.
// Spaces around a value are ignored. A float may come out as NaN.
func Into(c *column.Column) Parser {
	t := c.Type
	switch t.Kind() {
	case dtype.KindBool:
		return func(row int, text []byte) bool {
			v, ok := ParseBool(Trim(text))
			if c.Bits().Clear(row); v {
				c.Bits().Set(row)
			}
			return ok
		}
	case dtype.KindInt8:
		return storing(c, parseSigned[int8])
	case dtype.KindInt16:
		return storing(c, parseSigned[int16])
	case dtype.KindInt32:
		return storing(c, parseSigned[int32])
	case dtype.KindInt64:
		return storing(c, parseSigned[int64])
	case dtype.KindUint8:
		return storing(c, parseUnsigned[uint8])
	case dtype.KindUint16:
		return storing(c, parseUnsigned[uint16])
	case dtype.KindUint32:
		return storing(c, parseUnsigned[uint32])
	case dtype.KindUint64:
		return storing(c, parseUnsigned[uint64])
	case dtype.KindFloat32:
		return storing(c, func(s string) (float32, bool) {
			f, ok := ParseFloat(s, 32)
			return float32(f), ok
		})
	case dtype.KindFloat64:
		return storing(c, func(s string) (float64, bool) { return ParseFloat(s, 64) })
	case dtype.KindDecimal:
		return storing(c, func(s string) (decimal128.Num, bool) {
			d, err := column.ParseDecimal(s)
			n, fits := d.Rescale(t)
			return n, fits && err == nil
		})
	case dtype.KindDate:
		return storing(c, func(s string) (int32, bool) {
			at, _, ok := ParseTime(s)
			days, fits := column.Days(column.WallClock(at))
			return days, ok && fits
		})
	case dtype.KindTimestamp:
		zone := calendar.ZoneOf(t)
		return storing(c, func(s string) (int64, bool) {
			at, zoned, ok := ParseTime(s)
			if ok && zoned != (t.Zone() != "") {
				offset, _, occurs := zone.Offsets(at.Unix())
				at, ok = at.Add(-time.Duration(offset)*time.Second), occurs == calendar.Once && !zoned // dropping an offset would change the instant
			}
			ticks, fits := column.Ticks(at, t.Unit())
			return ticks, ok && fits
		})
	case dtype.KindDuration:
		return storing(c, func(s string) (int64, bool) { return parseDuration(s, t.Unit()) })
	default:
		return func(int, []byte) bool { return false }
	}
}

func storing[T any](c *column.Column, parse func(string) (T, bool)) Parser {
	values := column.Values[T](c)
	return func(row int, text []byte) bool {
		v, ok := parse(mem.String(Trim(text)))
		if !ok {
			var zero T
			v = zero
		}
		values[row] = v
		return ok
	}
}

// Trim drops the spaces around text.
func Trim(text []byte) []byte {
	if len(text) > 0 && text[0] > ' ' && text[len(text)-1] > ' ' && text[0]|text[len(text)-1] < 0x80 {
		return text
	}
	return bytes.TrimSpace(text)
}

// ParseBool reads the spellings that pandas reads.
func ParseBool(text []byte) (value, ok bool) {
	word := mem.String(text)
	value = len(word) == len("true") && strings.EqualFold(word, "true")
	return value, value || len(word) == len("false") && strings.EqualFold(word, "false")
}

func parseSigned[T int8 | int16 | int32 | int64](s string) (T, bool) {
	n, err := strconv.ParseInt(s, 10, 64)
	return T(n), err == nil && int64(T(n)) == n
}

func parseUnsigned[T uint8 | uint16 | uint32 | uint64](s string) (T, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(s, "+"), 10, 64)
	return T(n), err == nil && uint64(T(n)) == n
}

// ParseFloat reads a decimal number, an infinity or NaN. It refuses Go's hexadecimal form and numbers out of range.
func ParseFloat(s string, bits int) (float64, bool) {
	f, err := strconv.ParseFloat(s, bits)
	return f, err == nil && !strings.ContainsAny(s, "xX_")
}

// ParseTime reads an ISO 8601 year, month or date, the last with an optional time and offset. Without an offset the result is in UTC.
func ParseTime(s string) (t time.Time, zoned, ok bool) {
	const dateEnd = len(time.DateOnly)
	layout := time.DateOnly
	if len(s) == len("2006") || len(s) == len("2006-01") {
		layout = layout[:len(s)]
	}
	if len(s) > dateEnd {
		clock, offset := s[dateEnd+1:], ""
		if at := strings.IndexAny(clock, "Z+-"); at >= 0 {
			clock, offset = clock[:at], clock[at:]
		}
		layout = "2006-01-02 15:04:05"
		if s[dateEnd] == 'T' {
			layout = "2006-01-02T15:04:05"
		}
		if strings.Count(clock, ":") == 1 {
			layout = layout[:len(layout)-len(":05")]
		}
		if strings.HasSuffix(clock, " ") {
			layout += " "
		}
		if zoned = offset != ""; zoned {
			layout += offsetLayouts[len(offset)]
		}
	}
	t, err := time.Parse(layout, s)
	return t, zoned, err == nil
}

var offsetLayouts = map[int]string{1: "Z07", 3: "Z07", 5: "Z0700", 6: "Z07:00", 9: "Z07:00:00"}

// parseDuration reads pandas' "1 days 02:00:00" and Go's "26h".
func parseDuration(s string, unit dtype.Unit) (int64, bool) {
	count, clock, hasDays := strings.Cut(s, " day")
	if !hasDays {
		if d, err := time.ParseDuration(s); err == nil {
			return int64(d) / (1e9 / unit.PerSecond()), true
		}
		count, clock = "0", s
	} else if clock = strings.TrimLeft(clock, "s +"); clock == "" {
		clock = "00:00:00"
	}
	days, badDays := strconv.ParseInt(count, 10, 64)
	t, badClock := time.Parse(time.TimeOnly, clock)
	if errors.Join(badDays, badClock) != nil || math.Abs(float64(days)) > math.MaxInt32 {
		return 0, false
	}
	return column.Ticks(time.Date(1970, 1, 1+int(days), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC), unit)
}
