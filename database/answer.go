package database

import (
	"bytes"
	"database/sql"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/text"
)

// answer gathers one column of a query's rows. SQLite lets any value into any column, so a type's name is only a hint.
type answer struct {
	loose.Values
	name string
	// named is Null if the database names no type that settles one here, and last is the type of the chunk before.
	named, last dtype.Type
	// An exact column holds decimals of any size.
	declared, exact, binary, zoned bool
	scratch                        []byte
}

var (
	wallClocks = dtype.Timestamp(dtype.Microsecond, "")
	instants   = dtype.Timestamp(dtype.Microsecond, "UTC")
	durations  = dtype.Duration(dtype.Microsecond)
)

// typeNames are by the first word of a name.
var typeNames = map[dtype.Type]string{
	dtype.Bool:    "BOOL BOOLEAN",
	dtype.Int64:   "INT INTEGER INT2 INT4 INT8 TINYINT SMALLINT MEDIUMINT BIGINT OID",
	dtype.Float64: "FLOAT FLOAT4 FLOAT8 REAL DOUBLE",
	dtype.String:  "TEXT CHAR CHARACTER BPCHAR VARCHAR NCHAR NVARCHAR CLOB JSON JSONB XML",
	dtype.Binary:  "BYTEA BLOB BINARY VARBINARY",
	dtype.Date:    "DATE",
	wallClocks:    "TIMESTAMP DATETIME",
	instants:      "TIMESTAMPTZ",
	durations:     "INTERVAL TIME",
}

func newAnswer(name string, t *sql.ColumnType) answer {
	a := answer{Values: loose.Values{Texts: new(loose.Texts)}, name: name}
	words, size, _ := strings.Cut(strings.ToUpper(t.DatabaseTypeName()), "(")
	word, _, _ := strings.Cut(words, " ")
	for named, names := range typeNames {
		if slices.Contains(strings.Fields(names), word) {
			a.named = named
		}
	}
	if a.zoned = a.named == instants; a.named == dtype.Float64 && t.ScanType() == reflect.TypeFor[float32]() {
		a.named = dtype.Float32
	}
	if a.exact = word == "NUMERIC" || word == "DECIMAL"; a.exact {
		precision, scale, ok := t.DecimalSize()
		if !ok {
			_, _ = fmt.Sscanf(strings.ReplaceAll(size, " ", ""), "%d,%d", &precision, &scale) // either may be absent
		}
		if decimal := dtype.Decimal(int(precision), int(scale)); decimal.Check() == nil {
			a.named = decimal
		}
	}
	return a
}

func (a *answer) declare(t dtype.Type) { a.named, a.declared = t, true }

// Scan makes an answer a [sql.Scanner].
func (a *answer) Scan(value any) error {
	var v loose.Value
	switch value := value.(type) {
	case nil:
	case int64:
		v = loose.Value{Kind: loose.Int, Bits: value}
	case float64:
		v = loose.OfFloat(value)
	case bool:
		if v.Kind = loose.Bool; value {
			v.Bits = 1
		}
	case time.Time:
		v = a.ofTime(value)
	case []byte:
		a.binary = a.binary || a.named == dtype.Null && !a.exact
		v = a.ofText(value)
	case string:
		a.scratch = append(a.scratch[:0], value...)
		v = a.ofText(a.scratch)
	default:
		v = a.ofText(fmt.Append(nil, value))
	}
	a.Rows = append(a.Rows, v)
	return nil
}

func (a *answer) ofTime(t time.Time) loose.Value {
	_, offset := t.Zone()
	zoned := offset != 0 || a.zoned
	if a.named == dtype.Date && column.WallClock(t).Unix()%column.SecondsPerDay == 0 { // some drivers give midnight in their zone
		t, zoned = column.WallClock(t), false
	}
	switch micros, fits := column.Ticks(t, dtype.Microsecond); {
	case !fits || t.Nanosecond()%1000 != 0:
		return a.Texts.Add(text.AppendTime(nil, t, 9, zoned))
	case zoned:
		return loose.Value{Kind: loose.Instant, Bits: micros}
	default:
		return loose.Value{Kind: loose.WallClock, Bits: micros}
	}
}

// interval matches PostgreSQL's intervals without months, which have no fixed length.
var interval = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([-+]?\d{1,7}) days? ?)?(?:([-+]?)(\d{1,9}):(\d\d):(\d\d)(?:\.(\d{1,6})0*)?)?$`)
})

func (a *answer) ofText(value []byte) loose.Value {
	if a.exact && string(value) == "NaN" {
		return loose.Value{}
	} else if a.named.Kind() != dtype.KindDuration || len(value) == 0 {
		return a.Texts.Add(value)
	}
	parts := interval().FindStringSubmatch(string(value))
	if parts == nil {
		return a.Texts.Add(value)
	}
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64) // a part that is absent counts 0
		return n
	}
	clock := ((number(parts[3])*60+number(parts[4]))*60+number(parts[5]))*1e6 + number((parts[6] + "000000")[:6])
	if parts[2] == "-" {
		clock = -clock
	}
	return loose.Value{Kind: loose.Duration, Bits: number(parts[1])*column.SecondsPerDay*1e6 + clock}
}

// take returns the values that have been gathered, which follow first earlier ones, and starts afresh.
func (a *answer) take(first int) (c column.Column, _ error) {
	defer func() { a.Values = loose.Values{Rows: a.Rows[:0], Texts: new(loose.Texts)} }()
	if a.declared {
		var misfit int
		if c, misfit = a.As(a.named); misfit >= 0 {
			return c, fmt.Errorf("row %d: %w: %.80q is no %s", first+misfit+1, dtype.ErrType, a.Texts.Spell(nil, a.Rows[misfit]), a.named)
		}
	} else if c = a.AsFirst(a.candidates()...); a.binary && c.Type == dtype.String {
		c.Type = dtype.Binary
	}
	for row := 0; c.Type == dtype.String && row < c.Len; row++ {
		if c.Has(row) && !utf8.Valid(c.Bytes(row)) {
			return c, fmt.Errorf("row %d: %.80q is not UTF-8; opt.Types can declare the column dtype.Binary", first+row+1, c.Bytes(row))
		}
	}
	if a.Kinds() != 0 {
		a.last = c.Type
	}
	return c, nil
}

// candidates returns the types to try, best first.
func (a *answer) candidates() []dtype.Type {
	kinds, types := a.Kinds(), []dtype.Type{a.last, a.named}
	switch {
	case a.exact && kinds&^loose.Text == 0:
		scale := 0
		for _, v := range a.Rows {
			if v.Kind == loose.Text {
				_, fraction, _ := bytes.Cut(a.Texts.At(v), []byte("."))
				scale = max(scale, len(fraction))
			}
		}
		types = append(types, dtype.Decimal(dtype.MaxPrecision, min(scale, dtype.MaxPrecision)))
	case a.named.Kind() == dtype.KindDuration:
		types = append(types, dtype.Duration(dtype.Nanosecond))
	case a.named.IsTemporal() && kinds&(loose.Int|loose.Float) != 0: // a number such as 2024 would pass for a date
		types = nil
	case a.named.IsTemporal():
		types = append(types, wallClocks, instants, dtype.Timestamp(dtype.Nanosecond, a.named.Zone()), dtype.Timestamp(dtype.Nanosecond, "UTC"))
	}
	return slices.DeleteFunc(append(types, kinds.Type()), dtype.Null.Is)
}
