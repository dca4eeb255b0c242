// Package loose makes columns of values whose types do not hold for a whole column:
// the text of a file, the cells of a sheet, the answers of a database.
package loose

import (
	"bytes"
	"math"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Kind is the type of one value, or a set of them. A missing value has none.
type Kind uint16

// The kinds. Those of time count microseconds.
const (
	Bool Kind = 1 << iota
	Int
	Float
	Date
	WallClock
	Instant
	Duration
	Text
)

// Value is a kind with its bits. Those of text are a position in [Values.Texts].
type Value struct {
	Kind Kind
	Bits int64
}

// OfFloat returns f as a value, which is missing for NaN.
func OfFloat(f float64) Value {
	if f != f {
		return Value{}
	}
	return Value{Float, int64(math.Float64bits(f))}
}

// Float64 returns a value of kind Float.
func (v Value) Float64() float64 { return math.Float64frombits(uint64(v.Bits)) }

// Texts is a growing list of texts.
type Texts struct {
	data []byte
	ends []int
}

// Add copies a text into the list.
func (t *Texts) Add(value []byte) Value {
	t.data = append(t.data, value...)
	t.ends = append(t.ends, len(t.data))
	return Value{Text, int64(len(t.ends) - 1)}
}

// Len returns the number of texts.
func (t *Texts) Len() int { return len(t.ends) }

// At returns a value of kind Text, without copying.
func (t *Texts) At(v Value) []byte {
	if v.Bits == 0 {
		return t.data[:t.ends[0]]
	}
	return t.data[t.ends[v.Bits-1]:t.ends[v.Bits]]
}

// Spell appends any value as text. A missing one has none.
func (t *Texts) Spell(dst []byte, v Value) []byte {
	switch v.Kind {
	case Bool:
		return append(dst, [...]string{"False", "True"}[v.Bits]...)
	case Int:
		return text.AppendInt(dst, v.Bits)
	case Float:
		return text.AppendFloat64(dst, v.Float64())
	case Date:
		return time.UnixMicro(v.Bits).UTC().AppendFormat(dst, time.DateOnly)
	case WallClock, Instant:
		at := time.UnixMicro(v.Bits).UTC()
		return text.AppendTime(dst, at, text.FractionDigits(at.Nanosecond()), v.Kind == Instant)
	case Duration:
		one := column.Of(durations, []int64{v.Bits}, nil)
		return append(dst, bytes.TrimPrefix(text.Of(&one)(nil, 0), []byte("0 days "))...)
	case Text:
		return append(dst, t.At(v)...)
	}
	return dst
}

var (
	wallClocks = dtype.Timestamp(dtype.Microsecond, "")
	instants   = dtype.Timestamp(dtype.Microsecond, "UTC")
	durations  = dtype.Duration(dtype.Microsecond)
)

// Values are the rows of one column.
type Values struct {
	Rows  []Value
	Texts *Texts
}

// Kinds returns the set of the rows' kinds.
func (v Values) Kinds() (all Kind) {
	for _, row := range v.Rows {
		all |= row.Kind
	}
	return all
}

// Type returns the type for values of these kinds. Text holds those that have nothing else in common.
func (k Kind) Type() dtype.Type {
	switch k {
	case Bool:
		return dtype.Bool
	case Int:
		return dtype.Int64
	case Float, Int | Float:
		return dtype.Float64
	case Date, WallClock, Date | WallClock:
		return wallClocks
	case Instant, Instant | WallClock:
		return instants
	case Duration:
		return durations
	}
	return dtype.String
}

// kept returns the kinds whose bits are already values of a type.
func kept(t dtype.Type) Kind {
	switch t {
	case dtype.Int64:
		return Int
	case dtype.Float64:
		return Float
	case wallClocks:
		return Date | WallClock
	case instants:
		return Instant | WallClock
	case durations:
		return Duration
	}
	return 0
}

// As returns the values as a column of any type but a category, list or struct.
// Or it returns the first row that would lose something; misfit is -1 if there is none.
func (v Values) As(t dtype.Type) (_ column.Column, misfit int) {
	out, same := vec.Missing(nil, t, len(v.Rows)), kept(t)
	parse := Declared(&out)
	var spelled []byte
	for i, row := range v.Rows {
		switch {
		case t.IsText():
			out.Data = v.Texts.Spell(out.Data, row)
			out.Offsets[i+1] = int64(len(out.Data))
		case row.Kind == 0:
		case row.Kind&same != 0:
			column.Values[int64](&out)[i] = row.Bits
		case row.Kind == Int && t == dtype.Float64:
			f := float64(row.Bits)
			if column.Values[float64](&out)[i] = f; f >= 1<<63 || int64(f) != row.Bits {
				return out, i
			}
		default:
			if row.Kind == Bool && t.IsNumeric() {
				row.Kind = Int
			}
			if spelled = v.Texts.Spell(spelled[:0], row); !parse(i, spelled) {
				return out, i
			}
		}
		if row.Kind != 0 {
			out.Valid.Set(i)
		}
	}
	if t.IsFloat() {
		vec.DropNaN(nil, &out)
	}
	if out.Missing() == 0 {
		out.Valid = nil
	}
	out.Bounds = vec.Measure(&out)
	return out, -1
}

// AsFirst returns the values as the first of the types that holds them all, or else as text.
func (v Values) AsFirst(types ...dtype.Type) column.Column {
	for _, t := range types {
		if c, misfit := v.As(t); misfit < 0 {
			return c
		}
	}
	c, _ := v.As(dtype.String)
	return c
}
