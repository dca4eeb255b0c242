package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// eachValue is each for a change that does not depend on the column.
func (df *DataFrame) eachValue(call string, change func(expr.Expr) expr.Expr) *DataFrame {
	return df.each("frame: "+call, func(_ dtype.Field, e expr.Expr) expr.Expr { return change(e) })
}

// Round is [expr.Expr.Round] for the columns of numbers. The others stay as they are.
func (df *DataFrame) Round(places int) *DataFrame {
	return df.each("frame: Round", func(f dtype.Field, e expr.Expr) expr.Expr {
		if f.Type.IsNumeric() {
			return e.Round(places)
		}
		return e
	})
}

// Abs is [expr.Expr.Abs] for every column.
func (df *DataFrame) Abs() *DataFrame { return df.eachValue("Abs", expr.Expr.Abs) }

// Clip is [expr.Expr.Clip] for every column.
func (df *DataFrame) Clip(lower, upper any) *DataFrame {
	return df.eachValue("Clip", func(e expr.Expr) expr.Expr { return e.Clip(lower, upper) })
}

// IsIn is [expr.Expr.IsIn] for every column, with Go values. A map from names to slices gives each column its own.
func (df *DataFrame) IsIn(values ...any) *DataFrame {
	return df.each("frame: IsIn", func(f dtype.Field, e expr.Expr) expr.Expr {
		if len(values) != 1 {
			return e.IsIn(values...)
		} else if _, ok := values[0].(*Series); ok {
			return expr.Expr(ast.Mistake(errors.New("pandas would pair the Series with rows by label; to use it as a set, call IsIn in a Transform")))
		}
		m := reflect.ValueOf(values[0])
		if !isByColumn(m, reflect.Slice) {
			return e.IsIn(values...)
		} else if own := m.MapIndex(reflect.ValueOf(f.Name).Convert(m.Type().Key())); own.IsValid() {
			return e.IsIn(own.Interface())
		}
		return expr.Lit(false)
	})
}

// isByColumn reports whether m maps names to values of a kind.
func isByColumn(m reflect.Value, kind reflect.Kind) bool {
	return m.Kind() == reflect.Map && m.Type().Key().Kind() == reflect.String && m.Type().Elem().Kind() == kind
}

// Replace is [expr.Expr.Replace] for every column. Those that cannot hold an old value stay as they are.
// It refuses to turn a column into text or out of it, which would also hit those without any old value.
func (df *DataFrame) Replace(old, value any, options ...opt.ForReplace) *DataFrame {
	return df.replace("Replace", func(e expr.Expr) expr.Expr { return e.Replace(old, value, options...) })
}

func (df *DataFrame) replace(call string, change func(expr.Expr) expr.Expr) *DataFrame {
	isText := func(t dtype.Type) bool { return t.IsText() || t.IsCategory() }
	return df.eachValue(call, change).step("frame: "+call, func(h *handle.Frame) error {
		after := h.Schema().Fields
		for i, before := range df.Schema().Fields {
			if isText(before.Type) != isText(after[i].Type) && before.Type != dtype.Null {
				return fmt.Errorf("%w: it would turn all of column %q from %s into %s; replace in the columns you mean, with Assign or Transform",
					ErrType, before.Name, before.Type, after[i].Type)
			}
		}
		return nil
	})
}

// ReplaceMap is [expr.Expr.ReplaceMap] for every column. A map from names to maps gives each of those columns its own.
func (df *DataFrame) ReplaceMap(mapping any, options ...opt.ForReplace) *DataFrame {
	m := reflect.ValueOf(mapping)
	if !isByColumn(m, reflect.Map) {
		return df.replace("ReplaceMap", func(e expr.Expr) expr.Expr { return e.ReplaceMap(mapping, options...) })
	}
	return df.step("frame: ReplaceMap", func(h *handle.Frame) error {
		for name, own := range m.Seq2() {
			if err := h.Assign(name.String(), ast.Expr(expr.Col(name.String()).ReplaceMap(own.Interface(), options...))); err != nil {
				return err
			}
		}
		return nil
	})
}

// Where keeps the values for which condition, given their column, is true. The others become other:
//
//	df.Where(func(e expr.Expr) expr.Expr { return e.Gt(0) }, nil)
func (df *DataFrame) Where(condition func(expr.Expr) expr.Expr, other any) *DataFrame {
	return df.choose("Where", expr.Expr.Where, condition, other)
}

// Mask is the opposite of [DataFrame.Where].
func (df *DataFrame) Mask(condition func(expr.Expr) expr.Expr, other any) *DataFrame {
	return df.choose("Mask", expr.Expr.Mask, condition, other)
}

func (df *DataFrame) choose(call string, pick func(e, condition expr.Expr, other any) expr.Expr, condition func(expr.Expr) expr.Expr, other any) *DataFrame {
	return df.eachValue(call, func(e expr.Expr) expr.Expr {
		if condition == nil {
			return expr.Expr{}
		}
		return pick(e, condition(e), other)
	})
}

// Round is [expr.Expr.Round].
func (s *Series) Round(places int) *Series {
	return (*Series)(s.ToFrame().eachValue("Round", func(e expr.Expr) expr.Expr { return e.Round(places) }))
}

// Abs is [expr.Expr.Abs].
func (s *Series) Abs() *Series { return (*Series)(s.ToFrame().Abs()) }

// Clip is [expr.Expr.Clip].
func (s *Series) Clip(lower, upper any) *Series { return (*Series)(s.ToFrame().Clip(lower, upper)) }

// IsIn is [expr.Expr.IsIn].
func (s *Series) IsIn(values ...any) *Series {
	return (*Series)(s.ToFrame().eachValue("IsIn", func(e expr.Expr) expr.Expr { return e.IsIn(values...) }))
}

// Replace is [expr.Expr.Replace].
func (s *Series) Replace(old, value any, options ...opt.ForReplace) *Series {
	return (*Series)(s.ToFrame().eachValue("Replace", func(e expr.Expr) expr.Expr { return e.Replace(old, value, options...) }))
}

// ReplaceMap is [expr.Expr.ReplaceMap].
func (s *Series) ReplaceMap(mapping any, options ...opt.ForReplace) *Series {
	return (*Series)(s.ToFrame().eachValue("ReplaceMap", func(e expr.Expr) expr.Expr { return e.ReplaceMap(mapping, options...) }))
}

// Where is [expr.Expr.Where].
func (s *Series) Where(condition expr.Expr, other any) *Series {
	return (*Series)(s.ToFrame().Where(func(expr.Expr) expr.Expr { return condition }, other))
}

// Mask is [expr.Expr.Mask].
func (s *Series) Mask(condition expr.Expr, other any) *Series {
	return (*Series)(s.ToFrame().Mask(func(expr.Expr) expr.Expr { return condition }, other))
}

// Map is [expr.Expr.Map].
func (s *Series) Map(mapping any) *Series {
	return (*Series)(s.ToFrame().eachValue("Map", func(e expr.Expr) expr.Expr { return e.Map(mapping) }))
}

// Between is [expr.Expr.Between].
func (s *Series) Between(left, right any, options ...opt.ForBetween) *Series {
	return (*Series)(s.ToFrame().eachValue("Between", func(e expr.Expr) expr.Expr { return e.Between(left, right, options...) }))
}

// ToNumeric is [expr.Expr.ToNumeric], but runs once to see whether all numbers in the text are integers, and then gives int64.
func (s *Series) ToNumeric(ctx context.Context, options ...opt.ForToNumeric) (*Series, error) {
	as := func(more ...opt.ForToNumeric) *Series {
		return (*Series)(s.ToFrame().eachValue("ToNumeric", func(e expr.Expr) expr.Expr { return e.ToNumeric(slices.Concat(options, more)...) }))
	}
	if _, chosen := option.Find[opt.DType](options); chosen || !s.Type().IsText() && !s.Type().IsCategory() {
		return as(), as().Err()
	}
	whole := s.Expr().ToNumeric(opt.Coerce, opt.DType(dtype.Int64))
	others := s.Expr().Where(whole.IsNA(), nil).ToNumeric(options...)
	fractions, err := s.Filter(others.NotNA()).handle().Len(ctx)
	if err != nil {
		_, plain := as().DropNA().handle().Len(ctx) // the same failure, without the search around it
		return nil, handle.Named("frame: ToNumeric", cmp.Or(plain, err))
	} else if fractions > 0 {
		return as(), nil
	}
	return as(opt.Coerce, opt.DType(dtype.Int64)), nil
}
