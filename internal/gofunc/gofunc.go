// Package gofunc runs users' Go functions on batches of columns. Types come from the function's signature, never from running it.
package gofunc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/vec"
)

// ErrNil is the error for a function that is nil.
var ErrNil = errors.New("the function is nil")

// Identify returns what stands for f, which is a func. Copies of a func value are alike, and two closures of the same code are not.
func Identify[F any](f F, fields ...string) *fn.GoFunc {
	return &fn.GoFunc{Value: *(*unsafe.Pointer)(unsafe.Pointer(&f)), Fields: fields}
}

// Readable converts a term to the type that gives Go values of type t.
func Readable(term *fn.Term, t reflect.Type) (*fn.Term, error) {
	to, err := govalue.TypeToRead(t, term.Type)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", term, err)
	}
	return fn.Cast(term, to)
}

// ResultType returns the type of a column of R. Times and decimals take the type of the first such argument.
func ResultType[R any](args []*fn.Term) (dtype.Type, error) {
	t, err := govalue.TypeOf(reflect.TypeFor[R]())
	for _, arg := range args {
		if kind := t.Kind(); err == nil && arg.Type.Kind() == kind && kind == dtype.KindTimestamp {
			return dtype.Timestamp(max(t.Unit(), arg.Type.Unit()), arg.Type.Zone()), nil
		} else if err == nil && arg.Type.Kind() == kind && kind == dtype.KindDecimal {
			return dtype.Decimal(dtype.MaxPrecision, arg.Type.Scale()), nil
		}
	}
	if t.Kind() == dtype.KindDecimal {
		err = fmt.Errorf("%w: a decimal result takes its scale from a decimal argument; without one, return text and use AsType", dtype.ErrType)
	}
	return t, err
}

// Results returns Go values as a column of the type that [ResultType] gave. Rows that valid lacks are missing.
func Results[R any](values []R, valid column.Bitmap, t dtype.Type) (column.Column, error) {
	c, err := govalue.FromSome(values, valid)
	switch {
	case err != nil || c.Type == t:
		return c, err
	case c.Missing() == c.Len:
		return vec.Missing(nil, t, c.Len), nil
	case t.Zone() != "":
		c.Type = dtype.Timestamp(c.Type.Unit(), t.Zone())
	case c.Type.Zone() != "":
		return c, errors.New("the function's times have a zone and its arguments have none; return them in time.UTC, and use TzLocalize")
	}
	cast, err := fn.Cast(fn.Column(dtype.Field{Name: "result", Type: c.Type}), t)
	if err != nil || cast.IsColumn() {
		return c, err
	}
	call := fn.Call{Type: t, Len: c.Len, Args: []*column.Column{&c}}
	if out := cast.Func.Run(&call); call.Failed == nil {
		return out, nil
	}
	return c, fmt.Errorf("the function's result %s %s", call.Cause, t)
}

// Recover, when deferred, turns a panic in a user's function into an error with its stack.
func Recover(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("the function panicked: %v\n%s", p, debug.Stack())
	}
}

// prepared calls a function on some rows of a batch whose arguments it has read.
type prepared[R any] func(row int) (R, error)

// define returns the function of arguments of these Go types. It skips a row where an argument is missing and its type cannot say so.
func define[R any](origin *fn.GoFunc, types []reflect.Type, prepare func(args []*column.Column, rows column.Bitmap) (prepared[R], error)) *fn.Func {
	compute := func(c *fn.Call) (column.Column, error) {
		args, rows := make([]*column.Column, len(types)), vec.NewBitmap(nil, c.Len).Fill(c.Len)
		for i, t := range types {
			if args[i] = c.Arg(i); !govalue.Nullable(t) {
				rows = vec.Both(nil, rows, args[i].Valid)
			}
		}
		call, err := prepare(args, rows)
		if err != nil {
			return column.Column{}, err
		}
		out := make([]R, c.Len)
		for row := 0; row < c.Len; row++ {
			if err := callFrom(&row, call, out, rows, c.Err == nil); err != nil {
				fail(c, row, err)
			}
		}
		return Results(out, vec.Both(nil, rows, succeeded(c)), c.Type)
	}
	return &fn.Func{
		Name: "Apply", ReadsText: true, Go: origin,
		Bind: func(_ *fn.Func, args []*fn.Term) (_ dtype.Type, err error) {
			for i, t := range types {
				if args[i], err = Readable(args[i], t); err != nil {
					return dtype.Null, err
				}
			}
			return ResultType[R](args)
		},
		Run: func(c *fn.Call) column.Column { return byHalves(c, compute) },
	}
}

// callFrom calls on the rows from *row on, and leaves there the first that fails. Only the first panic is worth a stack.
func callFrom[R any](row *int, call prepared[R], out []R, rows column.Bitmap, first bool) (err error) {
	if first {
		defer Recover(&err)
	} else {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("the function panicked: %v", p)
			}
		}()
	}
	for ; *row < len(out); *row++ {
		if rows.Get(*row) {
			if out[*row], err = call(*row); err != nil {
				break
			}
		}
	}
	return err
}

func fail(c *fn.Call, row int, err error) {
	if c.Failed == nil {
		c.Failed, c.Err = vec.NoBits(c.Arena, c.Len), nil
	}
	c.Failed.Set(row)
	c.Err = cmp.Or(c.Err, err)
}

func succeeded(c *fn.Call) column.Bitmap {
	if c.Failed == nil {
		return nil
	}
	return vec.Not(nil, c.Failed, c.Len)
}

// byHalves finds the rows to blame when a whole batch cannot be converted, since nothing may need them.
func byHalves(c *fn.Call, compute func(*fn.Call) (column.Column, error)) column.Column {
	out, err := compute(c)
	if err == nil {
		return out
	}
	if c.Len == 1 {
		fail(c, 0, err)
		return vec.Missing(c.Arena, c.Type, 1)
	}
	whole, _ := vec.NewAssemblers([]dtype.Field{{Type: c.Type}}, c.Len) // a batch is not too long
	for _, bounds := range [][2]int{{0, c.Len / 2}, {c.Len / 2, c.Len}} {
		half := fn.Call{Type: c.Type, Len: bounds[1] - bounds[0]}
		for i := range c.Args {
			half.Args = append(half.Args, new(c.Arg(i).Slice(bounds[0], bounds[1])))
		}
		whole[0].Put(bounds[0], new(byHalves(&half, compute)))
		for row := range half.Failed.Ones() {
			fail(c, bounds[0]+row, half.Err)
		}
	}
	out, _ = whole[0].Finish(context.Background()) // only a context ends it
	return out
}

func read[T any](c *column.Column, rows column.Bitmap) ([]T, error) {
	values := make([]T, c.Len)
	return values, govalue.Fill(values, c, rows)
}

// Unary returns the function of one value.
func Unary[T, R any](f func(T) R) *fn.Func {
	return unary(Identify(f), func(value T) (R, error) { return f(value), nil })
}

// Fallible returns the function of one value that can fail.
func Fallible[T, R any](f func(T) (R, error)) *fn.Func { return unary(Identify(f), f) }

func unary[T, R any](origin *fn.GoFunc, f func(T) (R, error)) *fn.Func {
	return define(origin, []reflect.Type{reflect.TypeFor[T]()}, func(args []*column.Column, rows column.Bitmap) (prepared[R], error) {
		x, err := read[T](args[0], rows)
		return func(row int) (R, error) { return f(x[row]) }, err
	})
}

// Binary returns the function of two values.
func Binary[A, B, R any](f func(A, B) R) *fn.Func {
	return define(Identify(f), []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B]()}, func(args []*column.Column, rows column.Bitmap) (prepared[R], error) {
		x, first := read[A](args[0], rows)
		y, second := read[B](args[1], rows)
		return func(row int) (R, error) { return f(x[row], y[row]), nil }, cmp.Or(first, second)
	})
}

// OfRecord returns the function of a struct or map that has an argument for each of these fields.
func OfRecord[T, R any](fields []govalue.Field, f func(T) R) *fn.Func {
	names, types := make([]string, len(fields)), make([]reflect.Type, len(fields))
	for i, field := range fields {
		names[i], types[i] = field.Name, field.Type
	}
	return define(Identify(f, names...), types, func(args []*column.Column, rows column.Bitmap) (prepared[R], error) {
		children := make([]column.Column, len(args))
		for i, arg := range args {
			children[i] = *arg
		}
		x, err := read[T](govalue.Records(names, children, args[0].Len), rows)
		return func(row int) (R, error) { return f(x[row]), nil }, err
	})
}
