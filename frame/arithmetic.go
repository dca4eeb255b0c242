package frame

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// operator is a method of Expr such as Add.
type operator func(expr.Expr, any) expr.Expr

// filled lets a value stand in for the one side that is missing.
func (op operator) filled(options []opt.ForArithmetic) operator {
	fill, ok := option.Find[opt.Fill](options)
	if !ok {
		return op
	}
	return func(x expr.Expr, other any) expr.Expr {
		y := expr.Lit(other)
		return op(expr.When(y.NotNA()).Then(x.FillNA(fill.Value)).Otherwise(x), expr.When(x.NotNA()).Then(y.FillNA(fill.Value)).Otherwise(y))
	}
}

// isList reports whether a Go value stands for a value for each row or column.
func isList(value any) bool {
	t := reflect.TypeOf(value)
	return t != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Kind() != reflect.Uint8
}

// eachRow returns a user's value as an expression, in which a Go slice has a value for each row.
func eachRow(value any) ast.Expr {
	if isList(value) {
		return handle.OfValues("", value).Positional(true)
	}
	return ast.Expr(expr.Lit(value))
}

func (s *Series) operate(call string, op operator, other any, options []opt.ForArithmetic) *Series {
	if _, isFrame := other.(*DataFrame); isFrame {
		return (*Series)(s.ToFrame().failing("frame: "+call, errors.New("the result would be a frame, so call the DataFrame's method with the Series")))
	}
	return (*Series)(s.ToFrame().operate(call, op, other, append(slices.Clip(options), opt.AlongRows)))
}

func (df *DataFrame) operate(call string, op operator, other any, options []opt.ForArithmetic) *DataFrame {
	return df.step("frame: "+call, func(h *handle.Frame) (err error) {
		how, down := handle.Alignment{Levels: option.Get[opt.Level](options)}, option.Or(options, opt.AlongColumns) == opt.AlongRows
		names := df.Columns()
		var operands []ast.Expr // one for all columns, or one for each
		switch other := other.(type) {
		case *DataFrame:
			if operands, err = h.Align(other.handle(), ast.Columns(other.Columns()), how); err == nil && !slices.Equal(names, other.Columns()) {
				names, operands, err = unite(h, operands)
			}
		case *Series:
			if down {
				operands, err = h.Align(other.handle(), []ast.Expr{ast.Column(other.Name())}, how)
			} else {
				operands, err = h.ByColumn(other.handle(), names, true)
			}
		default:
			if operands = []ast.Expr{eachRow(other)}; isList(other) && !down {
				operands, err = eachColumn(other, len(names))
			}
		}
		if err != nil {
			return err
		}
		results := make([]ast.Expr, len(names))
		for i, name := range names {
			results[i] = ast.Expr(op.filled(options)(expr.Col(name), expr.Expr(operands[min(i, len(operands)-1)])).As(name))
		}
		return h.Project(results)
	})
}

// unite gives h and the operands the same columns, in order of name. Those that one side lacked are missing.
func unite(h *handle.Frame, operands []ast.Expr) (names []string, united []ast.Expr, err error) {
	schema, byName := h.Schema(), map[string]ast.Expr{}
	names = schema.Names()
	for _, e := range operands {
		if byName[e.Name()] = e; schema.Index(e.Name()) < 0 {
			names, err = append(names, e.Name()), errors.Join(err, h.Assign(e.Name(), ast.Literal(nil)))
		}
	}
	slices.Sort(names)
	for _, name := range names {
		e, ok := byName[name]
		if !ok {
			e = ast.Literal(nil)
		}
		united = append(united, e)
	}
	return names, united, err
}

func eachColumn(list any, width int) (all []ast.Expr, _ error) {
	for _, value := range reflect.ValueOf(list).Seq2() {
		all = append(all, ast.Expr(expr.Lit(value.Interface())))
	}
	if len(all) != width {
		return nil, fmt.Errorf("there are %d values for %d columns; give opt.AlongRows if they are for rows", len(all), width)
	}
	return all, nil
}

func combining(combine func(ours, theirs expr.Expr) expr.Expr) operator {
	return func(ours expr.Expr, theirs any) expr.Expr {
		if combine == nil {
			return expr.Expr{}
		}
		return combine(ours, expr.Lit(theirs))
	}
}

// Combine returns an expression of each column and its counterpart in other, which is:
//   - a DataFrame, aligned by row label and column name. The result has the labels and columns of either;
//   - a Series or Go slice with a value for each column, or given opt.AlongRows for each row;
//   - an expression or one Go value.
//
// Equal sequences of labels pair by position. Otherwise the labels come sorted, and those that repeat pair each with each.
func (df *DataFrame) Combine(other any, combine func(ours, theirs expr.Expr) expr.Expr, options ...opt.ForArithmetic) *DataFrame {
	return df.operate("Combine", combining(combine), other, options)
}

// Combine is [DataFrame.Combine] with a Series, aligned by label; a Go slice, by position; or one value.
func (s *Series) Combine(other any, combine func(ours, theirs expr.Expr) expr.Expr, options ...opt.ForArithmetic) *Series {
	return s.operate("Combine", combining(combine), other, options)
}

// CombineFirst fills missing values and absent labels and columns from other.
func (df *DataFrame) CombineFirst(other *DataFrame) *DataFrame {
	names := df.Columns()
	schema := df.Schema()
	for _, name := range other.Columns() {
		if schema.Index(name) < 0 {
			names = append(names, name)
		}
	}
	return df.operate("CombineFirst", expr.Expr.FillNA, other, nil).Select(names...)
}

// CombineFirst fills missing values and absent labels from other.
func (s *Series) CombineFirst(other *Series) *Series {
	return s.operate("CombineFirst", expr.Expr.FillNA, other, nil)
}
