// Package bagjob runs the steps of bags on one partition at a time, in the caller's process or a worker's.
// Between steps a partition is a Go slice, so that elements are encoded only where they leave a machine.
package bagjob

import (
	"context"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
)

// Function is a user's function as a loop over a slice.
type Function struct {
	Go    *fn.GoFunc
	value any
	// each returns the results up to the first error.
	each func(ctx context.Context, values any) (any, error)
	// fold adds each value to the total of its group.
	fold func(ctx context.Context, values any, groups []int) (any, error)
}

// heedEvery is how many calls pass between looks at the context.
const heedEvery = 16

// Unary returns the function of an element.
func Unary[T, R any](f func(T) R) *Function {
	wrapped := Fallible(func(v T) (R, error) { return f(v), nil })
	wrapped.Go, wrapped.value = gofunc.Identify(f), f
	return wrapped
}

// Fallible returns the function of an element that can fail.
func Fallible[T, R any](f func(T) (R, error)) *Function {
	each := func(ctx context.Context, values any) (results any, err error) {
		out := make([]R, 0, len(values.([]T)))
		defer func() { results = out }()
		defer gofunc.Recover(&err)
		for i, v := range values.([]T) {
			if i%heedEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			r, err := f(v)
			if err != nil {
				return nil, err
			}
			out = append(out, r)
		}
		return nil, nil
	}
	return &Function{Go: gofunc.Identify(f), value: f, each: each}
}

// Binary returns the function that adds an element to a total. It can be called only if R is A.
func Binary[A, T, R any](f func(A, T) R) *Function {
	fold := func(ctx context.Context, values any, groups []int) (_ any, err error) {
		defer gofunc.Recover(&err)
		add, totals := any(f).(func(A, T) A), []A(nil)
		for i, v := range values.([]T) {
			if i%heedEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			} else if groups[i] == len(totals) {
				totals = append(totals, *new(A))
			}
			totals[groups[i]] = add(totals[groups[i]], v)
		}
		return totals, nil
	}
	return &Function{Go: gofunc.Identify(f), value: f, fold: fold}
}

// String returns the function's name in the source.
func (f *Function) String() string {
	return runtime.FuncForPC(reflect.ValueOf(f.value).Pointer()).Name()
}

// Registry is a cluster's functions by name.
type Registry map[string]*Function

// TypeName returns the name under which a type travels.
func TypeName(t reflect.Type) string { return t.PkgPath() + " " + t.String() }

// Type returns the type of that name or nil, and the function that mentions it, unless it needs none.
func (r Registry) Type(name string) (_ reflect.Type, function string) {
	for _, t := range plainTypes {
		if TypeName(t) == name {
			return t, ""
		}
	}
	for _, function := range slices.Sorted(maps.Keys(r)) {
		if t := mentioned(reflect.TypeOf(r[function].value), name, map[reflect.Type]bool{}); t != nil {
			return t, function
		}
	}
	return nil, ""
}

func mentioned(t reflect.Type, name string, seen map[reflect.Type]bool) reflect.Type {
	if TypeName(t) == name {
		return t
	}
	seen[t] = true
	for _, part := range partsOf(t) {
		if !seen[part] {
			if found := mentioned(part, name, seen); found != nil {
				return found
			}
		}
	}
	return nil
}

func partsOf(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Func:
		return slices.AppendSeq(slices.Collect(t.Ins()), t.Outs())
	case reflect.Map:
		return []reflect.Type{t.Key(), t.Elem()}
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return []reflect.Type{t.Elem()}
	case reflect.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	}
	return parts
}
