package vec

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	decimalType  = reflect.TypeFor[column.Decimal]()

	numberTypes = map[reflect.Kind]dtype.Type{
		reflect.Int8: dtype.Int8, reflect.Int16: dtype.Int16, reflect.Int32: dtype.Int32, reflect.Int64: dtype.Int64,
		reflect.Uint8: dtype.Uint8, reflect.Uint16: dtype.Uint16, reflect.Uint32: dtype.Uint32, reflect.Uint64: dtype.Uint64,
		reflect.Float32: dtype.Float32, reflect.Float64: dtype.Float64,
	}
)

// FromSlice copies a slice of Go values into a column. Nil pointers, nil interfaces and NaNs are missing.
func FromSlice(slice reflect.Value) (column.Column, error) { return FromSliceWithGaps(slice, nil) }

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
	c, err := fromAny([]any{value})
	return Plain(nil, &c), err
}

// FromSliceWithGaps takes the rows that valid lacks as missing too. They must hold zero values.
func FromSliceWithGaps(slice reflect.Value, valid column.Bitmap) (column.Column, error) {
	n, elem := slice.Len(), slice.Type().Elem()
	if valid.Count() == n {
		valid = nil
	}
	if n > column.MaxRows {
		return column.Column{}, fmt.Errorf("%d values are more than the %d that a column holds", n, column.MaxRows)
	}
	switch kind := elem.Kind(); {
	case kind == reflect.Pointer:
		values, present := reflect.MakeSlice(reflect.SliceOf(elem.Elem()), n, n), NoBits(nil, n)
		for i := range n {
			if p := slice.Index(i); !p.IsNil() {
				values.Index(i).Set(p.Elem())
				present.Set(i)
			}
		}
		return FromSliceWithGaps(values, present)
	case kind == reflect.Interface && elem.NumMethod() == 0:
		return fromAny(viewAs[any](slice))
	case kind == reflect.Struct && elem.ConvertibleTo(timeType):
		return fromTimes(viewAs[time.Time](slice), valid)
	case elem == decimalType:
		return fromDecimals(viewAs[column.Decimal](slice), valid)
	case kind == reflect.String:
		return fromTexts(dtype.String, viewAs[string](slice), valid)
	case kind == reflect.Slice && elem.Elem().Kind() == reflect.Uint8:
		return fromTexts(dtype.Binary, viewAs[[]byte](slice), valid)
	case kind == reflect.Bool:
		bits := NoBits(nil, n)
		for i, v := range viewAs[uint8](slice) {
			bits[i>>6] |= uint64(v) << (i & 63)
		}
		return column.OfBits(n, bits, valid), nil
	case kind == reflect.Int:
		return measured(column.Of(dtype.Int64, Convert[int64](nil, viewAs[int](slice)), valid)), nil
	case kind == reflect.Uint:
		return measured(column.Of(dtype.Uint64, Convert[uint64](nil, viewAs[uint](slice)), valid)), nil
	}
	t, ok := numberTypes[elem.Kind()]
	if !ok {
		return column.Column{}, fmt.Errorf("%w: a column cannot hold Go values of type %s", dtype.ErrType, elem)
	}
	if elem == durationType {
		t = dtype.Duration(dtype.Nanosecond)
	}
	c := column.Column{Type: t, Len: n, Valid: valid, Data: take64(nil, n*t.Width())}
	copy(c.Data, viewAs[byte](slice))
	DropNaN(nil, &c)
	return measured(c), nil
}

// viewAs views a slice as values of its elements' underlying type, or as bytes.
func viewAs[T any](slice reflect.Value) []T {
	t := reflect.TypeFor[T]()
	n := slice.Len() * int(slice.Type().Elem().Size()) / int(t.Size())
	return reflect.SliceAt(t, slice.UnsafePointer(), n).Interface().([]T)
}

func measured(c column.Column) column.Column {
	c.Bounds = Measure(&c)
	return c
}

// Convert returns values as another number type, by Go's conversion.
func Convert[To Number, From Number | int | uint](a *mem.Arena, values []From) []To {
	out := mem.Take[To](a, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

func fromTexts[T string | []byte](t dtype.Type, values []T, valid column.Bitmap) (column.Column, error) {
	c := OfTexts(t, values, valid)
	return Encode(context.Background(), &c)
}

// OfTexts copies values into a text column without a dictionary. Those that valid lacks must be empty.
func OfTexts[T string | []byte](t dtype.Type, values []T, valid column.Bitmap) column.Column {
	c := column.Column{Type: t, Len: len(values), Valid: valid, Offsets: make([]int64, len(values)+1)}
	for i, v := range values {
		c.Offsets[i+1] = c.Offsets[i] + int64(len(v))
	}
	c.Data = mem.Make[byte](int(c.Offsets[c.Len]))
	for i, v := range values {
		copy(c.Data[c.Offsets[i]:], v)
	}
	return c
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

// fromAny takes values of one Go type, or a mixture of number types.
func fromAny(values []any) (column.Column, error) {
	var common reflect.Type
	found, valid := make([]reflect.Value, len(values)), NoBits(nil, len(values))
	sawNaN := false
	for i, value := range values {
		v := reflect.ValueOf(value)
		for v.Kind() == reflect.Pointer {
			v = v.Elem()
		}
		if !v.IsValid() || v.CanFloat() && math.IsNaN(v.Float()) {
			sawNaN = sawNaN || v.IsValid()
			continue
		}
		if found[i] = v; common == nil {
			common = v.Type()
		} else if wider := widerGoType(common, v.Type()); wider != nil {
			common = wider
		} else {
			return column.Column{}, fmt.Errorf("%w: row %d holds %s after rows of %s", dtype.ErrType, i, v.Type(), common)
		}
		valid.Set(i)
	}
	switch {
	case common == nil && sawNaN:
		return Missing(nil, dtype.Float64, len(values)), nil
	case common == nil:
		return Missing(nil, dtype.Null, len(values)), nil
	}
	typed := reflect.MakeSlice(reflect.SliceOf(common), len(values), len(values))
	for i := range valid.Ones() {
		if v := found[i]; v.CanUint() && v.Uint() > math.MaxInt64 && common.Kind() == reflect.Int64 {
			return column.Column{}, fmt.Errorf("%w: row %d holds %d, which does not fit beside signed integers", dtype.ErrType, i, v.Uint())
		}
		typed.Index(i).Set(found[i].Convert(common))
	}
	return FromSliceWithGaps(typed, valid)
}

// widerGoType returns the type that holds values of both x and y, or nil.
func widerGoType(x, y reflect.Type) reflect.Type {
	a, b := reflect.Zero(x), reflect.Zero(y)
	number := func(v reflect.Value) bool {
		return v.Type() != durationType && (v.CanInt() || v.CanUint() || v.CanFloat())
	}
	switch {
	case x == y || a.Kind() == reflect.String && b.Kind() == reflect.String:
		return x
	case !number(a) || !number(b):
		return nil
	case a.CanFloat() || b.CanFloat():
		return reflect.TypeFor[float64]()
	case a.CanUint() && b.CanUint():
		return reflect.TypeFor[uint64]()
	}
	return reflect.TypeFor[int64]()
}
