package govalue

import (
	"fmt"
	"math"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// fromAny takes values of one Go type, or a mixture of number types.
func fromAny(values []any, depth int) (column.Column, error) {
	var common reflect.Type
	found, valid := make([]reflect.Value, len(values)), vec.NoBits(nil, len(values))
	sawNaN := false
	for i, value := range values {
		v := reflect.ValueOf(value)
		for hops := 0; (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && hops < dtype.MaxDepth; hops++ {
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
		return vec.Missing(nil, dtype.Float64, len(values)), nil
	case common == nil:
		return vec.Missing(nil, dtype.Null, len(values)), nil
	}
	typed := reflect.MakeSlice(reflect.SliceOf(common), len(values), len(values))
	for i := range valid.Ones() {
		if v := found[i]; v.CanUint() && v.Uint() > math.MaxInt64 && common.Kind() == reflect.Int64 {
			return column.Column{}, fmt.Errorf("%w: row %d holds %d, which does not fit beside signed integers", dtype.ErrType, i, v.Uint())
		}
		typed.Index(i).Set(found[i].Convert(common))
	}
	p := elementsOf(typed).only(valid)
	p.depth = depth
	return from(p)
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
