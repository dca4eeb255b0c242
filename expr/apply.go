package expr

import (
	"errors"
	"reflect"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/govalue"
)

// Apply is a Go function of e's values. T and R are the types that series.Values and series.Of take:
//
//	expr.Apply(expr.Col("path"), filepath.Base)
//
// A missing value gives a missing result without a call, unless T can hold it, as a pointer or sql.Null does.
// A panic in f becomes an error. On a cluster, f must be among its distributed.Functions.
//
// f must depend on its arguments alone. It is called from several goroutines at once, perhaps only once
// for a repeated value, and perhaps for rows that a filter drops.
func Apply[T, R any](e Expr, f func(T) R) Expr {
	if f == nil {
		return Expr(ast.Mistake(gofunc.ErrNil))
	}
	return e.unary(gofunc.Unary(f))
}

// TryApply is [Apply] for a function that can fail, such as strconv.Atoi. Its error ends the run.
func TryApply[T, R any](e Expr, f func(T) (R, error)) Expr {
	if f == nil {
		return Expr(ast.Mistake(gofunc.ErrNil))
	}
	return e.unary(gofunc.Fallible(f))
}

// Apply2 is [Apply] for a function of two values.
func Apply2[A, B, R any](a, b Expr, f func(A, B) R) Expr {
	if f == nil {
		return Expr(ast.Mistake(gofunc.ErrNil))
	}
	return a.binary(gofunc.Binary(f), b)
}

// ApplyRows is [Apply] for a function of whole rows, as pandas' apply(f, axis=1). T is a struct whose fields
// find their columns as in convert.ToStructs, and only those are read; or it is a map of all columns.
func ApplyRows[T, R any](f func(T) R) Expr {
	return Expr(ast.Computed(func(s ast.Scope, _ []*fn.Term) (*fn.Term, error) {
		rows, ok := s.(interface {
			Schemas() (columns, levels *dtype.Schema)
		})
		if f == nil {
			return nil, gofunc.ErrNil
		} else if !ok {
			return nil, errors.New("ApplyRows has a value for each row; put it inside an aggregate")
		}
		columns, levels := rows.Schemas()
		fields, sources, err := govalue.MatchAll(reflect.TypeFor[T](), columns, levels)
		if err == nil && len(fields) == 0 {
			err = errors.New("the frame has no columns")
		}
		args := make([]*fn.Term, len(sources))
		for i := 0; err == nil && i < len(args); i++ {
			args[i], err = s.Column(sources[i])
		}
		if err != nil {
			return nil, err
		}
		return fn.Apply(gofunc.OfRecord(fields, f), args...)
	}).Alias("value"))
}
