// Package govalue copies Go values to and from columns. It looks at a Go type once for a whole column,
// and then reaches each value by its address, so that no row passes through reflection.
package govalue

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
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

func isTime(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) }
func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
func isAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }
func isMap(t reflect.Type) bool { return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String }

// isNull reports whether t is sql.Null, sql.NullString or the like: a value and then Valid.
func isNull(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 2 {
		return false
	}
	_, valuer := t.MethodByName("Value")
	return valuer && t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool
}

// isRecord reports whether t is a struct whose fields are values of their own.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isTime(t) && t != decimalType && !isNull(t)
}

// Nullable reports whether a Go type has a way to say that a value is missing.
func Nullable(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || isAny(t) || isMap(t) || isNull(t)
}

// places locates n Go values of one type.
type places struct {
	typ reflect.Type
	n   int
	// Value i is at offset from pointers[i], or without those from base + i × stride.
	base           unsafe.Pointer
	pointers       []unsafe.Pointer
	stride, offset uintptr
	// valid has the rows that have a place. It is nil if all do.
	valid column.Bitmap
	depth int
}

func elementsOf(slice reflect.Value) places {
	elem := slice.Type().Elem()
	return places{typ: elem, n: slice.Len(), base: slice.UnsafePointer(), stride: elem.Size()}
}

func (p *places) contiguous() bool {
	return p.pointers == nil && p.valid == nil && p.offset == 0 && p.stride == p.typ.Size()
}

func (p *places) has(i int) bool { return p.valid == nil || p.valid.Get(i) }

func (p *places) at(i int) unsafe.Pointer {
	if p.pointers != nil {
		return unsafe.Add(p.pointers[i], p.offset)
	}
	return unsafe.Add(p.base, uintptr(i)*p.stride+p.offset)
}

func (p *places) value(i int) reflect.Value { return reflect.NewAt(p.typ, p.at(i)).Elem() }

func (p places) field(f reflect.StructField) places {
	p.typ, p.offset = f.Type, p.offset+f.Offset
	return p
}

// only leaves the places of rows whose bit is set. Nil stands for all.
func (p places) only(rows column.Bitmap) places {
	if p.valid = vec.Both(nil, p.valid, rows); p.valid.Count() == p.n {
		p.valid = nil
	}
	return p
}

// pointees follows pointers, and has no place for a nil one.
func (p places) pointees() places {
	out := places{typ: p.typ.Elem(), n: p.n, pointers: gathered[unsafe.Pointer](p), depth: p.depth + 1}
	present := vec.NoBits(nil, p.n)
	for i, pointer := range out.pointers {
		if pointer != nil {
			present.Set(i)
		}
	}
	return out.only(present)
}

// allocated makes the pointers of some rows point to new values. Nil stands for all.
func (p places) allocated(rows column.Bitmap) places {
	out := elementsOf(reflect.MakeSlice(reflect.SliceOf(p.typ.Elem()), p.n, p.n)).only(p.valid).only(rows)
	scatter(p.only(rows), out.at)
	return out
}

// gathered returns the values as their underlying type, with zero for a row without a place. It may be a view.
func gathered[T any](p places) []T {
	if p.contiguous() {
		return unsafe.Slice((*T)(p.base), p.n)
	}
	out := make([]T, p.n)
	for i := range out {
		if p.has(i) {
			out[i] = *(*T)(p.at(i))
		}
	}
	return out
}

// scatter sets each value that has a place.
func scatter[T any](p places, value func(row int) T) {
	for i := range p.n {
		if p.has(i) {
			*(*T)(p.at(i)) = value(i)
		}
	}
}

// sliceHeader is how Go lays out a slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}
