package database

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
)

// Dialect is the SQL that a database speaks.
type Dialect uint8

// The dialects.
const (
	PostgreSQL Dialect = iota + 1
	SQLite
)

func (d Dialect) either(postgres, sqlite string) string {
	if d == PostgreSQL {
		return postgres
	}
	return sqlite
}

func (d Dialect) checkName(name string) error {
	const longest = 63 // PostgreSQL would cut a longer one short
	switch {
	case name == "" || strings.ContainsRune(name, 0):
		return fmt.Errorf("%q cannot be a name in a database", name)
	case d == PostgreSQL && len(name) > longest:
		return fmt.Errorf("the name %q has more than PostgreSQL's limit of %d bytes", name, longest)
	}
	return nil
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// placeholder counts from 1.
func (d Dialect) placeholder(n int) string { return d.either("$"+strconv.Itoa(n), "?") }

func (d Dialect) columnType(t dtype.Type) string {
	switch t.Kind() {
	case dtype.KindBool:
		return "BOOLEAN"
	case dtype.KindInt8, dtype.KindUint8, dtype.KindInt16:
		return "SMALLINT"
	case dtype.KindUint16, dtype.KindInt32:
		return d.either("INTEGER", "INT")
	case dtype.KindUint32, dtype.KindInt64:
		return "BIGINT"
	case dtype.KindUint64:
		return d.columnType(dtype.Decimal(20, 0))
	case dtype.KindFloat32:
		return "REAL"
	case dtype.KindFloat64:
		return "DOUBLE PRECISION"
	case dtype.KindDecimal:
		if d == SQLite && t.Precision() > 15 { // without the word TEXT, SQLite would round to a float
			return fmt.Sprintf("DECIMAL TEXT(%d,%d)", t.Precision(), t.Scale())
		}
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision(), t.Scale())
	case dtype.KindBinary:
		return d.either("BYTEA", "BLOB")
	case dtype.KindDate:
		return "DATE"
	case dtype.KindTimestamp:
		if t.Zone() != "" {
			return "TIMESTAMPTZ"
		}
		return "TIMESTAMP"
	case dtype.KindDuration:
		return "INTERVAL"
	case dtype.KindList, dtype.KindStruct:
		return d.either("JSONB", "TEXT")
	default:
		return "TEXT"
	}
}

// argument returns a present row as a statement's argument.
type argument func(row int) (any, error)

var errNanoseconds = errors.New("PostgreSQL would drop its nanoseconds; round or cast the column to microseconds first")

// arguments gives PostgreSQL text, which the server checks against its column. A driver might cut a number to fit.
func (d Dialect) arguments(c *column.Column) argument {
	t, spell := c.Type, text.Of(c)
	switch {
	case t == dtype.Binary:
		return func(row int) (any, error) { return append([]byte{}, c.Bytes(row)...), nil } // a nil slice is NULL
	case t == dtype.Bool && d == PostgreSQL:
		spell = func(dst []byte, row int) []byte { return strconv.AppendBool(dst, c.Bits().Get(row)) }
	case t.IsFloat() && d == PostgreSQL: // without ".0", so that a column of integers takes a whole one
		plain := spell
		spell = func(dst []byte, row int) []byte { return bytes.TrimSuffix(plain(dst, row), []byte(".0")) }
	case d == SQLite && (t == dtype.Bool || t.IsFloat() || t.IsInteger() && t != dtype.Uint64):
		return func(row int) (any, error) { return c.Value(row), nil }
	case t.IsList(), t.IsStruct():
		spell = text.JSON(c)
	case t.Kind() == dtype.KindTimestamp:
		spell = func(dst []byte, row int) []byte {
			at := c.Time(row).UTC() // so that SQLite's text sorts as the times do
			return text.AppendTime(dst, at, text.FractionDigits(at.Nanosecond()), t.Zone() != "")
		}
	case t.Kind() == dtype.KindDuration:
		spell = clockOf(c, spell)
	}
	var buffer []byte
	return func(row int) (any, error) {
		if d == PostgreSQL && t.Unit() == dtype.Nanosecond && column.Values[int64](c)[row]%1000 != 0 {
			return nil, errNanoseconds
		}
		buffer = spell(buffer[:0], row)
		return string(buffer), nil
	}
}

// clockOf spells durations in hours, since a day of PostgreSQL's may have 23 or 25. Nanoseconds are left to other.
func clockOf(c *column.Column, other text.Appender) text.Appender {
	per := uint64(c.Type.Unit().PerSecond())
	return func(dst []byte, row int) []byte {
		ticks, sign := uint64(column.Values[int64](c)[row]), ""
		if int64(ticks) < 0 {
			ticks, sign = -ticks, "-"
		}
		seconds, nanos := ticks/per, ticks%per*(1e9/per)
		if nanos%1000 != 0 {
			return other(dst, row)
		}
		return fmt.Appendf(dst, "%s%02d:%02d:%02d.%06d", sign, seconds/3600, seconds/60%60, seconds%60, nanos/1000)
	}
}
