package handle

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/dtype"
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
	// These are the opposites of opt.AsIndex, opt.Observed and opt.GroupKeys.
	KeysAsColumns, Unobserved, NoGroupKeys bool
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

// Names returns the columns that the view's methods work on.
func (v View) Names() []string {
	if v.Frame.Err() != nil {
		return nil
	}
	all, names := v.Frame.columns, v.Selected
	if names == nil {
		names = slices.DeleteFunc(slices.Clone(all.names), v.isKey)
	}
	if v.NumericOnly && !v.Series {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !IsNumber(all.term(all.index(name)).Type) })
	}
	return names
}

// IsNumber reports whether opt.NumericOnly keeps a column of type t.
func IsNumber(t dtype.Type) bool { return t.IsNumeric() || t == dtype.Bool }

// Fields returns the columns of Names.
func (v View) Fields() (fields []dtype.Field) {
	for _, name := range v.Names() {
		fields = append(fields, dtype.Field{Name: name, Type: v.Frame.columns.term(v.Frame.columns.index(name)).Type})
	}
	return fields
}

func (v View) grouping() Grouping {
	if v.Unobserved && v.Complete == nil {
		v.Complete = withUnobserved
	}
	return v.Grouping
}

// Aggregate is [Frame.Aggregate] on next, under the view's options.
func (v View) Aggregate(next *Frame, outputs []ast.Expr, isSeries bool) error {
	if err := next.Aggregate(v.grouping(), outputs); err != nil {
		return err
	}
	return v.PlaceKeys(next, isSeries)
}

// AggregateGrid is [Frame.AggregateGrid] on next, under the view's options.
func (v View) AggregateGrid(next *Frame, grid Grid) error {
	if err := next.AggregateGrid(v.grouping(), grid); err != nil {
		return err
	}
	return v.PlaceKeys(next, v.Series)
}

// Opened returns the frame that underlies a DataFrame or Series, for code that knows their types only as parameters.
func Opened(public any) *Frame {
	return reflect.ValueOf(public).Convert(reflect.TypeFor[*Frame]()).Interface().(*Frame)
}

// PlaceKeys turns the labels of a result into its first columns, if the view asks for that.
func (v View) PlaceKeys(result *Frame, isSeries bool) error {
	switch {
	case !v.KeysAsColumns:
		return nil
	case isSeries:
		return errors.New("a Series cannot hold its keys as columns; leave out opt.AsIndex and end with ResetIndex")
	}
	return result.ResetIndex(false)
}

// Each returns the aggregates that outputs makes of each selected column.
func (v View) Each(call string, isSeries bool, outputs func(column ast.Expr) []ast.Expr) *Frame {
	return v.Frame.Step(call, func(next *Frame) error {
		var all []ast.Expr
		for _, name := range v.Names() {
			all = append(all, outputs(ast.Column(name))...)
		}
		err := v.Aggregate(next, all, isSeries)
		if v.Selected == nil && errors.Is(err, dtype.ErrType) {
			return fmt.Errorf("%w; choose columns with Select, or use opt.NumericOnly(true)", err)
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

// WithKeys returns the names of the selected columns, or else of all.
func (v View) WithKeys() []string {
	if v.Selected != nil {
		return v.Selected
	}
	return v.Frame.Schema().Names()
}
