package govalue

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// ErrMissing is matched by errors about a missing value that a Go type cannot hold.
var ErrMissing = errors.New("missing value")

// TypeToRead returns the type that a column of type t must be converted to for [ToSlice] to give Go values of type elem.
func TypeToRead(elem reflect.Type, t dtype.Type) (dtype.Type, error) {
	to, ok := numberTypes[elem.Kind()], false
	switch kind := elem.Kind(); {
	case kind == reflect.Pointer && elem.Elem().Kind() != reflect.Pointer:
		return TypeToRead(elem.Elem(), t)
	case isNull(elem):
		return TypeToRead(elem.Field(0).Type, t)
	case isAny(elem) && t.Kind() != dtype.KindDuration:
		return t, nil
	case isTime(elem):
		if t == dtype.Date || t.Kind() == dtype.KindTimestamp {
			return t, nil
		}
		to = dtype.Timestamp(dtype.Microsecond, "")
	case elem == decimalType:
		if t.Kind() == dtype.KindDecimal {
			return t, nil
		}
		to, ok = dtype.Decimal(dtype.MaxPrecision, 0), t.IsInteger()
	case elem == durationType, isAny(elem):
		to, ok = dtype.Duration(dtype.Nanosecond), t.Kind() == dtype.KindDuration
	case kind == reflect.String:
		to, ok = dtype.String, t.IsText() || t.Kind() == dtype.KindCategory
	case isBytes(elem) && t.Kind() != dtype.KindList:
		to, ok = dtype.Binary, t.IsText()
	case kind == reflect.Bool:
		to, ok = dtype.Bool, t == dtype.Bool
	case kind == reflect.Int:
		to, ok = map[int]dtype.Type{32: dtype.Int32, 64: dtype.Int64}[bits.UintSize], t.IsInteger()
	case kind == reflect.Uint:
		to, ok = map[int]dtype.Type{32: dtype.Uint32, 64: dtype.Uint64}[bits.UintSize], t.IsInteger()
	case kind == reflect.Slice && t.Kind() == dtype.KindList:
		element, err := TypeToRead(elem.Elem(), t.Element())
		return dtype.List(element), err
	case (isRecord(elem) || isMap(elem)) && t.Kind() == dtype.KindStruct:
		return structToRead(elem, t.Fields())
	case t == dtype.Null && Nullable(elem) || t == dtype.Null && isRecord(elem):
		return t, nil
	default:
		ok = to.IsInteger() && t.IsInteger() || to.IsFloat() && t.IsNumeric()
	}
	if !ok && (t != dtype.Null || to == dtype.Null) {
		return to, fmt.Errorf("%w: %s cannot be read as Go values of type %s", dtype.ErrType, t, elem)
	}
	return to, nil
}

func structToRead(elem reflect.Type, fields []dtype.Field) (_ dtype.Type, err error) {
	var wanted []Field
	if isMap(elem) {
		for _, f := range fields {
			wanted = append(wanted, Field{f.Name, elem.Elem()})
		}
	} else if wanted, err = Fields(elem); err != nil {
		return dtype.Null, err
	}
	schema, seen := dtype.NewSchema(fields...), map[int]bool{}
	for _, f := range wanted {
		i, err := Match(f.Name, schema)
		if err == nil && seen[i] {
			err = fmt.Errorf("another field reads %q too", fields[i].Name)
		}
		if err == nil {
			seen[i] = true
			fields[i].Type, err = TypeToRead(f.Type, fields[i].Type)
		}
		if err != nil {
			return dtype.Null, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return dtype.Struct(fields...), nil
}

// chunkRows is a piece of copying that repays a goroutine.
const chunkRows = 1 << 13

// ToSlice copies a column whose type came from [TypeToRead]. A missing row gets the zero value;
// a missing value inside a row is an error, unless its Go type is [Nullable].
func ToSlice[T any](ctx context.Context, c *column.Column) ([]T, error) {
	out := make([]T, c.Len)
	return out, par.Ranges(ctx, c.Len, chunkRows, func(_, lo, hi int) error {
		part := c.Slice(lo, hi)
		return Fill(out[lo:hi], &part, part.Valid)
	})
}

// ToComplete is [ToSlice] for the column of that name, in which a missing row is an error unless T is [Nullable].
func ToComplete[T any](ctx context.Context, c *column.Column, name string) ([]T, error) {
	if !Nullable(reflect.TypeFor[T]()) {
		for row := range c.Valid.Zeros(c.Len) {
			return nil, fmt.Errorf("%w in row %d of %q", ErrMissing, row, name)
		}
	}
	values, err := ToSlice[T](ctx, c)
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Records returns columns of n rows as one struct column, which is only for reading as Go values.
func Records(names []string, columns []column.Column, n int) *column.Column {
	fields := make([]dtype.Field, len(names))
	for i, name := range names {
		fields[i] = dtype.Field{Name: name, Type: columns[i].Type}
	}
	return &column.Column{Type: dtype.Struct(fields...), Len: n, Children: columns}
}

// Fill is [ToSlice] into zeroed values, for some rows. Nil stands for all.
func Fill[T any](out []T, c *column.Column, rows column.Bitmap) error {
	return FillSlice(reflect.ValueOf(out), c, rows)
}

// FillSlice is [Fill] for a slice of any type.
func FillSlice(out reflect.Value, c *column.Column, rows column.Bitmap) error {
	return fill(elementsOf(out).only(rows), c)
}

func fill(p places, c *column.Column) error {
	if wanted := vec.Present(nil, &column.Column{Len: p.n, Valid: p.valid}); c.Valid != nil && !Nullable(p.typ) &&
		vec.Both(nil, wanted, c.Valid).Count() < wanted.Count() {
		return fmt.Errorf("a %w does not fit %s; read it through a pointer or sql.Null, or use FillNA", ErrMissing, p.typ)
	}
	p = p.only(c.Valid)
	switch t, kind := p.typ, p.typ.Kind(); {
	case c.Type == dtype.Null:
	case kind == reflect.Pointer:
		return fill(p.allocated(nil), c)
	case isNull(t):
		scatter(p.field(t.Field(1)), func(int) bool { return true })
		return fill(p.field(t.Field(0)), c)
	case isAny(t):
		scatter(p, c.Value)
	case c.Type == dtype.String:
		own := ownText(c) // all strings share its one allocation
		scatter(p, func(i int) string { return mem.String(own.Bytes(i)) })
	case c.Type == dtype.Binary:
		scatter(p, func(i int) []byte { return append([]byte{}, c.Bytes(i)...) })
	case c.Type == dtype.Bool:
		scatter(p, c.Bits().Get)
	case t == decimalType:
		scatter(p, func(i int) column.Decimal { return c.Value(i).(column.Decimal) })
	case isTime(t):
		fillTimes(p, c)
	case kind == reflect.Slice:
		return fillLists(p, c)
	case isMap(t):
		return fillMaps(p, c)
	case kind == reflect.Struct:
		schema := dtype.NewSchema(c.Type.Fields()...)
		return eachField(p, func(p places) places { return p.allocated(nil) }, nil, func(name string, field places) error {
			i, _ := Match(name, schema) // TypeToRead has found it
			return fill(field, &c.Children[i])
		})
	default:
		[...]func(places, *column.Column){1: fillNumbers[uint8], 2: fillNumbers[uint16], 4: fillNumbers[uint32], 8: fillNumbers[uint64]}[c.Width()](p, c)
	}
	return nil
}

// ownText returns text that never changes. A dictionary's does not.
func ownText(c *column.Column) column.Column {
	if c.Dict != nil {
		return *c
	}
	return vec.Clone(c)
}

func fillNumbers[T any](p places, c *column.Column) {
	values := column.Values[T](c)
	if p.contiguous() {
		copy(gathered[T](p), values)
		return
	}
	for i, v := range values {
		if p.has(i) {
			*(*T)(p.at(i)) = v
		}
	}
}

func fillLists(p places, c *column.Column) error {
	first, n := c.Offsets[0], int(c.Offsets[c.Len]-c.Offsets[0])
	// One spare element, so that an empty list at the end still points inside.
	elements := elementsOf(reflect.MakeSlice(reflect.SliceOf(p.typ.Elem()), n, n+1))
	if p.valid != nil && p.valid.Count() < c.Len-c.Missing() {
		elements.valid = vec.NoBits(nil, n)
		for row := range p.valid.Ones() {
			for i := c.Offsets[row]; i < c.Offsets[row+1]; i++ {
				elements.valid.Set(int(i - first))
			}
		}
	}
	scatter(p, func(i int) sliceHeader {
		length := int(c.Offsets[i+1] - c.Offsets[i])
		return sliceHeader{unsafe.Add(elements.base, uintptr(c.Offsets[i]-first)*elements.stride), length, length}
	})
	return fill(elements, new(c.Children[0].Slice(int(first), int(first)+n)))
}

func fillMaps(p places, c *column.Column) error {
	for i := range p.n {
		if p.has(i) {
			p.value(i).Set(reflect.MakeMapWithSize(p.typ, len(c.Children)))
		}
	}
	for at, f := range c.Type.Fields() {
		key, values := reflect.ValueOf(f.Name).Convert(p.typ.Key()), reflect.MakeSlice(reflect.SliceOf(p.typ.Elem()), p.n, p.n)
		if err := fill(elementsOf(values).only(p.valid), &c.Children[at]); err != nil {
			return fmt.Errorf("key %q: %w", f.Name, err)
		}
		for i := range p.n {
			if p.has(i) {
				p.value(i).SetMapIndex(key, values.Index(i))
			}
		}
	}
	return nil
}
