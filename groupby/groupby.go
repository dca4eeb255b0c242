// Package groupby is a frame seen as groups of rows with equal keys:
//
//	sales.GroupBy("shop").Sum()                  // a DataFrame, labelled by shop
//	sales.GroupBy("shop").Col("qty").Mean()      // a Series
//	sales.GroupBy("shop", "day").Agg(expr.Col("qty").Sum().As("sold"), expr.Size())
//
// As in pandas, groups come sorted by key, rows with a missing key are left out and aggregates skip missing values.
package groupby

import (
	"errors"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Grouped is what DataFrame.GroupBy returns. Its aggregates give a Result: a Frame, or a Series after [Grouped.Col].
type Grouped[Result, Frame, Series any] handle.Grouped[Result, Frame, Series]

func (g Grouped[R, F, S]) parts() (handle.View, func(*handle.Frame) R, func(*handle.Frame) F, func(*handle.Frame) S) {
	return handle.Grouped[R, F, S](g).Parts()
}

// With returns the groups under other options, such as opt.DropNA(false).
func (g Grouped[R, F, S]) With(options ...opt.ForGroupBy) Grouped[R, F, S] {
	view, result, frame, series := g.parts()
	view.Unsorted = !bool(option.Or(options, opt.Sort(!view.Unsorted)))
	view.KeepMissing = !bool(option.Or(options, opt.DropNA(!view.KeepMissing)))
	view.KeysAsColumns = !bool(option.Or(options, opt.AsIndex(!view.KeysAsColumns)))
	view.Unobserved = !bool(option.Or(options, opt.Observed(!view.Unobserved)))
	view.NoGroupKeys = !bool(option.Or(options, opt.GroupKeys(!view.NoGroupKeys)))
	view.NumericOnly = bool(option.Or(options, opt.NumericOnly(view.NumericOnly)))
	return Grouped[R, F, S](handle.NewGrouped(view, result, frame, series))
}

// Col returns the groups of one column.
func (g Grouped[R, F, S]) Col(name string) Grouped[S, F, S] {
	view, _, frame, series := g.parts()
	view.Series = true
	return Grouped[S, F, S](handle.NewGrouped(view.Select("groupby: Col", []string{name}), series, frame, series))
}

// Select returns the groups of some columns.
func (g Grouped[R, F, S]) Select(names ...string) Grouped[F, F, S] {
	view, _, frame, series := g.parts()
	view.Series = false
	return Grouped[F, F, S](handle.NewGrouped(view.Select("groupby: Select", names), frame, frame, series))
}

// Err returns the first mistake in the chain of calls so far.
func (g Grouped[R, F, S]) Err() error {
	view, _, _, _ := g.parts()
	return view.Frame.Err()
}

// Agg returns a column for each expression. An expression may combine aggregates, keys and literals.
func (g Grouped[R, F, S]) Agg(aggregates ...expr.Expr) F {
	view, _, frame, _ := g.parts()
	return frame(view.Frame.Step("groupby: Agg", func(next *handle.Frame) error {
		if len(aggregates) == 0 {
			return errors.New("name at least one aggregate")
		}
		return view.Aggregate(next, handle.Exprs(aggregates), false)
	}))
}

// Size returns the number of each group's rows, as a Series called "size".
func (g Grouped[R, F, S]) Size() S {
	view, _, _, series := g.parts()
	return series(view.Frame.Step("groupby: Size", func(next *handle.Frame) error {
		return view.Aggregate(next, []ast.Expr{ast.Size()}, true)
	}))
}
