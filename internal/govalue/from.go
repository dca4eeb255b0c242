package govalue

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// FromSlice copies a slice of Go values into a column. Nil and NaN are missing.
func FromSlice(slice reflect.Value) (column.Column, error) { return from(elementsOf(slice)) }

// FromSome is [FromSlice] with the rows that valid lacks missing too. Nil stands for all.
func FromSome[T any](values []T, valid column.Bitmap) (column.Column, error) {
	return from(elementsOf(reflect.ValueOf(values)).only(valid))
}

// TypeOf returns the type of a column of Go values, where the Go type tells it. A time is a wall-clock time in microseconds.
func TypeOf(t reflect.Type) (dtype.Type, error) {
	c, err := FromSlice(reflect.MakeSlice(reflect.SliceOf(t), 0, 0))
	if err == nil && !settled(c.Type) {
		err = fmt.Errorf("%w: the Go type %s does not tell the type of a column; use a struct or a concrete type", dtype.ErrType, t)
	}
	return c.Type, err
}

// settled is false for what an empty column of any or of maps gives.
func settled(t dtype.Type) bool {
	switch t.Kind() {
	case dtype.KindList:
		return settled(t.Element())
	case dtype.KindStruct:
		return len(t.Fields()) > 0 && !slices.ContainsFunc(t.Fields(), func(f dtype.Field) bool { return !settled(f.Type) })
	}
	return t != dtype.Null
}

// FromValue returns a column of one Go value.
func FromValue(value any) (column.Column, error) {
	// The commonest literals skip reflection.
	switch v := value.(type) {
	case int:
		return FromValue(int64(v))
	case int64:
		c := column.Of(dtype.Int64, []int64{v}, nil)
		c.Bounds = column.Bounds{Min: v, Max: v, Known: true}
		return c, nil
	case string:
		return column.Column{Type: dtype.String, Len: 1, Data: []byte(v), Offsets: []int64{0, int64(len(v))}}, nil
	}
	c, err := fromAny([]any{value}, 0)
	return vec.Plain(nil, &c), err
}

func from(p places) (column.Column, error) {
	if p.n > column.MaxRows {
		return column.Column{}, fmt.Errorf("%d values are more than the %d that a column holds", p.n, column.MaxRows)
	}
	if p.depth++; p.depth > dtype.MaxDepth {
		return column.Column{}, errEndless
	}
	switch t, kind := p.typ, p.typ.Kind(); {
	case kind == reflect.Pointer:
		return from(p.pointees())
	case isNull(t):
		return from(p.only(bitsOf(gathered[uint8](p.field(t.Field(1))))).field(t.Field(0)))
	case isAny(t):
		return fromAny(gathered[any](p), p.depth)
	case isTime(t):
		return fromTimes(gathered[time.Time](p), p.valid)
	case t == decimalType:
		return fromDecimals(gathered[column.Decimal](p), p.valid)
	case kind == reflect.String:
		return fromTexts(dtype.String, gathered[string](p), p.valid)
	case isBytes(t):
		return fromTexts(dtype.Binary, gathered[[]byte](p), p.only(notNil(gathered[sliceHeader](p))).valid)
	case kind == reflect.Bool:
		return column.OfBits(p.n, bitsOf(gathered[uint8](p)), p.valid), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return fromLists(p)
	case kind == reflect.Struct:
		return fromStructs(p)
	case isMap(t):
		return fromMaps(p)
	}
	return fromNumbers(p)
}

var errEndless = fmt.Errorf("%w: the Go values nest more than %d deep, or hold their own type", dtype.ErrType, dtype.MaxDepth)

func bitsOf(bools []uint8) column.Bitmap {
	bits := vec.NoBits(nil, len(bools))
	for i, v := range bools {
		bits[i>>6] |= uint64(v) << (i & 63)
	}
	return bits
}

func notNil(all []sliceHeader) column.Bitmap {
	bits := vec.NoBits(nil, len(all))
	for i, s := range all {
		if s.data != nil {
			bits.Set(i)
		}
	}
	return bits
}

func fromNumbers(p places) (column.Column, error) {
	t, ok := numberTypes[p.typ.Kind()]
	switch {
	case p.typ.Kind() == reflect.Int:
		return measured(column.Of(dtype.Int64, vec.Convert[int64](nil, gathered[int](p)), p.valid)), nil
	case p.typ.Kind() == reflect.Uint:
		return measured(column.Of(dtype.Uint64, vec.Convert[uint64](nil, gathered[uint](p)), p.valid)), nil
	case !ok:
		return column.Column{}, fmt.Errorf("%w: a column cannot hold Go values of type %s", dtype.ErrType, p.typ)
	case p.typ == durationType:
		t = dtype.Duration(dtype.Nanosecond)
	}
	view := column.Column{Type: t, Len: p.n, Valid: p.valid, Data: [...]func(places) []byte{
		1: bytesOf[uint8], 2: bytesOf[uint16], 4: bytesOf[uint32], 8: bytesOf[uint64],
	}[t.Width()](p)}
	c := vec.Clone(&view)
	vec.DropNaN(nil, &c)
	return measured(c), nil
}

func bytesOf[T any](p places) []byte { return mem.Cast[byte](gathered[T](p)) }

func measured(c column.Column) column.Column {
	c.Bounds = vec.Measure(&c)
	return c
}

func fromTexts[T string | []byte](t dtype.Type, values []T, valid column.Bitmap) (column.Column, error) {
	c := vec.OfTexts(t, values, valid)
	return vec.Encode(context.Background(), &c)
}

func fromDecimals(values []column.Decimal, valid column.Bitmap) (column.Column, error) {
	whole, scale := 0, 0
	for _, d := range values {
		whole, scale = max(whole, d.Type().Precision()-d.Scale), max(scale, d.Scale)
	}
	t := dtype.Decimal(max(whole+scale, 1), scale)
	if err := t.Check(); err != nil {
		return column.Column{}, err
	}
	unscaled := make([]decimal128.Num, len(values))
	for i, d := range values {
		unscaled[i], _ = d.Rescale(t) // t was made to fit
	}
	return column.Of(t, unscaled, valid), nil
}

func fromLists(p places) (column.Column, error) {
	var lists []sliceHeader
	if p.typ.Kind() == reflect.Slice {
		lists = gathered[sliceHeader](p)
		p = p.only(notNil(lists))
	} else {
		lists = make([]sliceHeader, p.n)
		for i := range lists {
			if p.has(i) {
				lists[i] = sliceHeader{data: p.at(i), len: p.typ.Len()}
			}
		}
	}
	offsets := make([]int64, p.n+1)
	for i, list := range lists {
		offsets[i+1] = offsets[i] + int64(list.len)
	}
	elements := places{typ: p.typ.Elem(), n: int(offsets[p.n]), depth: p.depth}
	if elements.n <= column.MaxRows {
		elements.pointers = make([]unsafe.Pointer, 0, elements.n)
		size := elements.typ.Size()
		for _, list := range lists {
			for i := range uintptr(list.len) {
				elements.pointers = append(elements.pointers, unsafe.Add(list.data, i*size))
			}
		}
	}
	child, err := from(elements)
	return column.Column{Type: dtype.List(child.Type), Len: p.n, Valid: p.valid, Offsets: offsets, Children: []column.Column{child}}, err
}

func fromStructs(p places) (column.Column, error) {
	if _, err := Fields(p.typ); err != nil {
		return column.Column{}, err
	}
	var r record
	err := eachField(p, places.pointees, nil, r.add)
	return r.column(p, err)
}

// fromMaps gives a field for each key that any map has, in order of key.
func fromMaps(p places) (column.Column, error) {
	type entries struct {
		values  reflect.Value
		present column.Bitmap
	}
	byKey, present := map[string]entries{}, vec.NoBits(nil, p.n)
	for i := range p.n {
		if !p.has(i) || p.value(i).IsNil() {
			continue
		}
		present.Set(i)
		for key, value := range p.value(i).Seq2() {
			e, known := byKey[key.String()]
			if !known {
				e = entries{reflect.MakeSlice(reflect.SliceOf(p.typ.Elem()), p.n, p.n), vec.NoBits(nil, p.n)}
				byKey[key.String()] = e
			}
			e.values.Index(i).Set(value)
			e.present.Set(i)
		}
	}
	var r record
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		field := elementsOf(byKey[key].values).only(byKey[key].present)
		field.depth = p.depth
		if err := r.add(key, field); err != nil {
			return column.Column{}, fmt.Errorf("key %q: %w", key, err)
		}
	}
	return r.column(p.only(present), nil)
}

// record is a struct column in the making.
type record struct {
	fields   []dtype.Field
	children []column.Column
}

func (r *record) add(name string, p places) error {
	c, err := from(p)
	r.fields, r.children = append(r.fields, dtype.Field{Name: name, Type: c.Type}), append(r.children, c)
	return err
}

func (r *record) column(p places, err error) (column.Column, error) {
	if err == nil {
		err = dtype.NewSchema(r.fields...).CheckNames()
	}
	return column.Column{Type: dtype.Struct(r.fields...), Len: p.n, Valid: p.valid, Children: r.children}, err
}
