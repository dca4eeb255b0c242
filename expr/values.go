package expr

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// byTypes returns what choose makes of bound expressions, under the name of the first.
func byTypes(all []Expr, choose func(args []*fn.Term) Expr) Expr {
	return Expr(ast.Computed(func(s ast.Scope, args []*fn.Term) (*fn.Term, error) { return ast.Expr(choose(args)).Bind(s) }, opened(all)...))
}

func opened(all []Expr) []ast.Expr { return eachOf(all, func(e Expr) ast.Expr { return ast.Expr(e) }) }

func (e Expr) byType(choose func(x *fn.Term) Expr) Expr {
	return byTypes([]Expr{e}, func(args []*fn.Term) Expr { return choose(args[0]) })
}

// ofTerm turns a bound term, or the failure to make one, back into an expression.
func ofTerm(t *fn.Term, err error) Expr {
	if err != nil {
		return Expr(ast.Mistake(err))
	}
	return Expr(ast.Bound("", t))
}

func isExpr(value any) bool {
	switch value.(type) {
	case Expr, Cases, interface{ Expr() Expr }:
		return true
	}
	return false
}

// literals is Go values in order, as columns that may differ in type.
type literals []*column.Column

// isList reports whether v is a slice or array of values, and not itself a binary value.
func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Array || v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8
}

// literalsOf takes the elements of slices and the keys of maps one by one.
func literalsOf(values ...any) (all literals, _ error) {
	add := func(c column.Column, err error) error {
		all = append(all, &c)
		return err
	}
	for _, value := range values {
		v, err := reflect.ValueOf(value), error(nil)
		if v.Kind() == reflect.Map {
			v, _ = entries(v)
		}
		switch {
		case isExpr(value):
			err = errors.New("a Series or expression cannot stand among Go values here")
		case !isList(v):
			err = add(govalue.FromValue(value))
		case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Interface:
			err = add(govalue.FromSlice(v))
		default:
			for i := 0; err == nil && i < v.Len(); i++ {
				err = add(govalue.FromValue(v.Index(i).Interface()))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// entries returns a map's keys and its values as slices.
func entries(m reflect.Value) (keys, values reflect.Value) {
	keys = reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), m.Len(), m.Len())
	values = reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), m.Len(), m.Len())
	for i, entry := 0, m.MapRange(); entry.Next(); i++ {
		keys.Index(i).SetIterKey(entry)
		values.Index(i).SetIterValue(entry)
	}
	return keys, values
}

// missingAt returns the position of a missing value, or -1.
func (l literals) missingAt() (at int) {
	for _, c := range l {
		for row := range c.Valid.Zeros(c.Len) {
			return at + row
		}
		at += c.Len
	}
	return -1
}

func (l literals) len() (n int) {
	for _, c := range l {
		n += c.Len
	}
	return n
}

// IsIn is true where e equals one of the values, and is never missing. A nil or NaN among them matches missing values.
// A slice stands for its elements and a map for its keys. Values of another type than e match nothing.
//
// A Series of any frame, or an expression over the same rows, stands for all its values:
//
//	orders.Filter(expr.Col("customer").IsIn(active.Col("id")))
func (e Expr) IsIn(values ...any) Expr {
	if len(values) == 1 && isExpr(values[0]) {
		return Expr(ast.Expr(e).Among(ast.Expr(Lit(values[0]))))
	}
	set, err := literalsOf(values...)
	if err != nil {
		return ofTerm(nil, fmt.Errorf("IsIn: %w", err))
	}
	return e.byType(func(x *fn.Term) Expr { return ofTerm(maths.IsIn(x, set...)).FillNA(set.missingAt() >= 0) })
}

// Map is the value that a Go map has for e as its key, and missing if it has none. A nil or NaN key matches missing values.
// A Series with distinct labels maps them to its values.
func (e Expr) Map(mapping any) Expr {
	if isExpr(mapping) {
		return Expr(ast.Expr(e).LookUp(ast.Expr(Lit(mapping))))
	}
	if reflect.ValueOf(mapping).Kind() != reflect.Map {
		return ofTerm(nil, fmt.Errorf("%w: Map takes a Go map or a Series, not %T; for a function use Apply", dtype.ErrType, mapping))
	}
	from, to := entries(reflect.ValueOf(mapping))
	keys, err := literalsOf(from.Interface())
	values, alsoErr := govalue.FromSlice(to)
	if err = errors.Join(err, alsoErr); err != nil {
		return ofTerm(nil, fmt.Errorf("Map: %w", err))
	}
	return e.byType(func(x *fn.Term) Expr { return mapped(x, keys, values) })
}

func mapped(x *fn.Term, keys literals, values column.Column) Expr {
	found := ofTerm(maths.Map(x, maths.Fit(fn.AsText(x).Type, keys...), values))
	if at := keys.missingAt(); at >= 0 {
		return found.Mask(ofTerm(x, nil).IsNA(), ofTerm(fn.Literal(vec.Take(nil, &values, []uint32{uint32(at)})), nil))
	}
	return found
}

// Where is e where condition is true, and other elsewhere. With nil those values become missing.
func (e Expr) Where(condition Expr, other any) Expr {
	return When(condition).Then(e).Otherwise(other).As(ast.Expr(e).Name())
}

// Mask is other where condition is true, and e elsewhere.
func (e Expr) Mask(condition Expr, other any) Expr {
	return When(condition).Then(other).Otherwise(e).As(ast.Expr(e).Name())
}

// Clip moves the values beyond a bound onto it. A nil or missing bound sets no limit.
func (e Expr) Clip(lower, upper any) Expr {
	return byTypes([]Expr{e, Lit(lower), Lit(upper)}, func(args []*fn.Term) Expr {
		x, low, high := ofTerm(args[0], nil), ofTerm(args[1], nil), ofTerm(args[2], nil)
		if crossed, err := fn.Apply(fn.Gt, args[1], args[2]); err == nil && crossed.Value != nil && crossed.Value.Bits().Get(0) {
			low, high = high, low // as in pandas
		}
		limits := func(bound *fn.Term) bool { return bound.Value == nil || bound.Value.Has(0) }
		clipped := x
		if limits(args[1]) {
			clipped = clipped.Mask(x.Lt(low), low)
		}
		if limits(args[2]) {
			clipped = clipped.Mask(x.Gt(high), high)
		}
		return clipped
	}).As(ast.Expr(e).Name())
}

// Between is true where e lies from left to right. Both ends count, unless an opt.Closed says otherwise.
func (e Expr) Between(left, right any, options ...opt.ForBetween) Expr {
	above, below, closed := e.Ge, e.Le, option.Get[opt.Closed](options)
	if slices.Contains([]opt.Closed{opt.ClosedRight, opt.ClosedNeither}, closed) {
		above = e.Gt
	}
	if slices.Contains([]opt.Closed{opt.ClosedLeft, opt.ClosedNeither}, closed) {
		below = e.Lt
	}
	return above(left).And(below(right))
}
