package vec

import (
	"context"
	"fmt"
	"math/bits"
	"reflect"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// TypeToRead returns the type that a column of type t must be converted to for [ToSlice] to give Go values of type elem.
func TypeToRead(elem reflect.Type, t dtype.Type) (dtype.Type, error) {
	to, ok := numberTypes[elem.Kind()], false
	switch kind := elem.Kind(); {
	case kind == reflect.Interface && elem.NumMethod() == 0 && t.Kind() != dtype.KindDuration:
		return t, nil
	case kind == reflect.Struct && elem.ConvertibleTo(timeType):
		if t == dtype.Date || t.Kind() == dtype.KindTimestamp {
			return t, nil
		}
		to = dtype.Timestamp(dtype.Microsecond, "")
	case elem == decimalType:
		if t.Kind() == dtype.KindDecimal {
			return t, nil
		}
		to, ok = dtype.Decimal(dtype.MaxPrecision, 0), t.IsInteger()
	case elem == durationType, kind == reflect.Interface && elem.NumMethod() == 0:
		to, ok = dtype.Duration(dtype.Nanosecond), t.Kind() == dtype.KindDuration
	case kind == reflect.String:
		to, ok = dtype.String, t.IsText()
	case kind == reflect.Slice && elem.Elem().Kind() == reflect.Uint8:
		to, ok = dtype.Binary, t.IsText()
	case kind == reflect.Bool:
		to, ok = dtype.Bool, t == dtype.Bool
	case kind == reflect.Int:
		to, ok = map[int]dtype.Type{32: dtype.Int32, 64: dtype.Int64}[bits.UintSize], t.IsInteger()
	case kind == reflect.Uint:
		to, ok = map[int]dtype.Type{32: dtype.Uint32, 64: dtype.Uint64}[bits.UintSize], t.IsInteger()
	default:
		ok = to.IsInteger() && t.IsInteger() || to.IsFloat() && t.IsNumeric()
	}
	if !ok && (t != dtype.Null || to == dtype.Null) {
		return to, fmt.Errorf("%w: %s cannot be read as Go values of type %s", dtype.ErrType, t, elem)
	}
	return to, nil
}

// ToSlice copies a column whose type came from [TypeToRead]. Missing rows get the zero value.
func ToSlice[T any](ctx context.Context, c *column.Column) (_ []T, err error) {
	var words []string
	if c.Type == dtype.String && c.Dict != nil && c.Dict.Values.Len <= c.Len {
		if words, err = ToSlice[string](ctx, &c.Dict.Values); err != nil {
			return nil, err
		}
	}
	out := make([]T, c.Len)
	return out, par.Ranges(ctx, c.Len, chunkRows, func(_, lo, hi int) error {
		part := c.Slice(lo, hi)
		copyOut(reflect.ValueOf(out[lo:hi]), &part, words)
		return nil
	})
}

// copyOut takes the strings of a dictionary column from words, if given.
func copyOut(slice reflect.Value, c *column.Column, words []string) {
	switch kind := slice.Type().Elem().Kind(); {
	case kind == reflect.Interface:
		fill(viewAs[any](slice), c, c.Value)
	case words != nil:
		codes := c.Codes()
		fill(viewAs[string](slice), c, func(i int) string { return words[codes[i]] })
	case c.Type == dtype.String:
		own := ownText(c) // all strings share its one allocation
		fill(viewAs[string](slice), c, func(i int) string { return mem.String(own.Bytes(i)) })
	case c.Type == dtype.Binary:
		own := ownText(c)
		fill(viewAs[[]byte](slice), c, func(i int) []byte { return own.Data[own.Offsets[i]:own.Offsets[i+1]:own.Offsets[i+1]] })
	case c.Type == dtype.Bool:
		fill(viewAs[bool](slice), c, c.Bits().Get)
	case c.Type.Kind() == dtype.KindDecimal:
		fill(viewAs[column.Decimal](slice), c, func(i int) column.Decimal { return c.Value(i).(column.Decimal) })
	case kind == reflect.Struct:
		fill(viewAs[time.Time](slice), c, c.Time)
	default:
		copy(viewAs[byte](slice), c.Data)
	}
}

func ownText(c *column.Column) column.Column {
	if c.Dict != nil {
		return Plain(nil, c)
	}
	return Clone(c)
}

func fill[T any](out []T, c *column.Column, value func(row int) T) {
	for i := range out {
		if c.Has(i) {
			out[i] = value(i)
		}
	}
}
