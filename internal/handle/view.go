package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
)

// Grouped underlies groupby.Grouped. It makes its results with functions, since their types are declared downstream.
type Grouped[Result, DataFrame, Series any] struct {
	view   View
	result func(*Frame) Result
	frame  func(*Frame) DataFrame
	series func(*Frame) Series
}

// View is a frame seen as groups.
type View struct {
	Grouping
	Frame *Frame
	// Selected is nil for all columns but the keys.
	Selected            []string
	Series, NumericOnly bool
}

// NewGrouped returns a view with the functions that wrap its results.
func NewGrouped[R, D, S any](v View, result func(*Frame) R, frame func(*Frame) D, series func(*Frame) S) Grouped[R, D, S] {
	return Grouped[R, D, S]{v, result, frame, series}
}

// Parts returns the arguments of NewGrouped.
func (g Grouped[R, D, S]) Parts() (View, func(*Frame) R, func(*Frame) D, func(*Frame) S) {
	if g.result == nil { // the zero Grouped
		return g.view, none[R], none[D], none[S]
	}
	return g.view, g.result, g.frame, g.series
}

func none[T any](*Frame) (nothing T) { return nothing }

// Each returns f of each selected column.
func (v View) Each(f *agg.Func) *Frame {
	return v.Frame.Step("groupby: "+f.Name, func(next *Frame) error {
		names := v.Selected
		if names == nil {
			names = slices.DeleteFunc(slices.Clone(next.columns.names), func(name string) bool { return v.isKey(name) })
		}
		if v.NumericOnly && !v.Series {
			names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
				t := next.columns.terms[next.columns.index(name)].Type
				return !t.IsNumeric() && t != dtype.Bool
			})
		}
		outputs := make([]ast.Expr, len(names))
		for i, name := range names {
			outputs[i] = ast.Column(name).Aggregate(f)
		}
		err := next.Aggregate(v.Grouping, outputs)
		if v.Selected == nil && errors.Is(err, dtype.ErrType) {
			return fmt.Errorf("%w; choose columns with Select, or use With(opt.NumericOnly(true))", err)
		}
		return err
	})
}

// Select returns the view of only these columns.
func (v View) Select(call string, names []string) View {
	if checked := v.Frame.Step(call, func(next *Frame) error { return next.Select(names) }); checked.err != nil {
		v.Frame = checked
	}
	v.Selected = append([]string{}, names...)
	return v
}
