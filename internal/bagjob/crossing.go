package bagjob

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"time"
)

var timeType = reflect.TypeFor[time.Time]()

// plainTypes are known to every worker, and are what an any may hold between machines.
var plainTypes = func() (all []reflect.Type) {
	basics := []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[map[string]any]()}
	for _, v := range []any{"", 0.0, false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), time.Time{}, time.Duration(0)} {
		basics = append(basics, reflect.TypeOf(v))
	}
	for _, t := range basics {
		all = append(all, t, reflect.SliceOf(t), reflect.MapOf(reflect.TypeFor[string](), t))
	}
	return all
}()

// marshals reports whether a struct has a binary form of its own. An embedded field's would lack the other fields.
func marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	if t.Kind() != reflect.Struct || !p.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) || !p.Implements(reflect.TypeFor[encoding.BinaryUnmarshaler]()) {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return f.Anonymous })
}

// CheckCrosses returns why values of a type cannot go to another machine, or nil. Keys must be equal there too.
func CheckCrosses(t reflect.Type, isKey bool) error {
	if part := stuck(t, isKey, map[reflect.Type]bool{}); part == nil {
		return nil
	} else if part.Kind() == reflect.Pointer {
		return fmt.Errorf("keys of type %s cannot go to another machine, where the pointer %s would equal no other", t, part)
	} else {
		return fmt.Errorf("values of type %s cannot go to another machine, since %s has no meaning there; map them to plain data first", t, part)
	}
}

// stuck returns the part of t that cannot cross.
func stuck(t reflect.Type, isKey bool, seen map[reflect.Type]bool) reflect.Type {
	if seen[t] && !isKey || marshals(t) {
		return nil
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return t
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return t
		}
	case reflect.Pointer:
		if isKey {
			return t
		}
	}
	for i, part := range partsOf(t) {
		if found := stuck(part, isKey || t.Kind() == reflect.Map && i == 0, seen); found != nil {
			return found
		}
	}
	return nil
}
