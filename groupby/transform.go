package groupby

import (
	"errors"
	"math"
	"strconv"

	"github.com/quolldf/quoll/opt"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/window"
)

// grouped returns the condition that a row is in a group.
func grouped(keys []ast.Expr) expr.Expr {
	present := expr.Lit(true)
	for i, key := range keys {
		if i == 0 {
			present = expr.Expr(key).NotNA()
		} else {
			present = present.And(expr.Expr(key).NotNA())
		}
	}
	return present
}

func over(e expr.Expr, keys []ast.Expr) ast.Expr { return ast.Expr(e).Over(ast.Over{Partition: keys}) }

// inGroups returns e on the rows that are in a group, and otherwise on the rest.
func inGroups(view handle.View, e ast.Expr, otherwise any) ast.Expr {
	if view.KeepMissing {
		return e
	}
	return ast.Expr(expr.When(grouped(view.Keys)).Then(expr.Expr(e)).Otherwise(otherwise))
}

// Transform returns an expression of each column, with the frame's rows and labels. The aggregates and window functions
// in it see one group at a time. It is missing where the key is.
//
//	sales.GroupBy("shop").Col("qty").Transform(expr.Expr.Mean)
//	sales.GroupBy("shop").Transform(func(e expr.Expr) expr.Expr { return e.Sub(e.Mean()).Div(e.Std()) })
func (g Grouped[R, F, S]) Transform(change func(expr.Expr) expr.Expr) R {
	return g.transform("Transform", nil, change)
}

func (g Grouped[R, F, S]) transform(call string, ungrouped any, change func(expr.Expr) expr.Expr) R {
	view, result, _, _ := g.parts()
	return result(view.Frame.Step("groupby: "+call, func(next *handle.Frame) error {
		if change == nil {
			return errors.New("the function is nil")
		}
		all, _ := next.Changed(view.Names(), nil, func(column ast.Expr) ast.Expr { // it has no times to lack
			return inGroups(view, over(change(expr.Expr(column)), view.Keys), ungrouped)
		})
		return next.Project(all)
	}))
}

func (g Grouped[R, F, S]) numbering(call, name string, number func(handle.View) ast.Expr) S {
	view, _, _, series := g.parts()
	return series(view.Frame.Step("groupby: "+call, func(next *handle.Frame) error {
		return next.Become(name, inGroups(view, number(view), nil))
	}))
}

// NGroup returns the number of each row's group, from zero and in the order in which aggregates list the groups.
func (g Grouped[R, F, S]) NGroup() S {
	return g.numbering("NGroup", "ngroup", func(view handle.View) ast.Expr {
		order := view.Keys
		if view.Unsorted {
			order = []ast.Expr{firstRow(view.Keys)}
		}
		if !view.KeepMissing && (len(view.Keys) > 1 || view.Unsorted) {
			order = append([]ast.Expr{ast.Expr(grouped(view.Keys).Not())}, order...)
		}
		return ast.Expr(expr.Expr(ast.Window(window.Func{Kind: window.DenseRank}).Over(ast.Over{Order: order})).Sub(1))
	})
}

// firstRow orders groups by their first row.
func firstRow(keys []ast.Expr) ast.Expr { return over(expr.Position().Min(), keys) }

// dropUngrouped leaves the rows that are in a group. It returns their keys as added columns, which outlast changes to the rows.
func dropUngrouped(view handle.View, next *handle.Frame) (keys []ast.Expr, err error) {
	for i, key := range view.Keys {
		if !key.IsColumn() {
			name := next.Schema().Unused("#key" + strconv.Itoa(i))
			if err = next.Assign(name, key); err != nil {
				return nil, err
			}
			key = ast.Column(name)
		}
		keys = append(keys, key)
	}
	if !view.KeepMissing {
		err = next.Filter(ast.Expr(grouped(keys)))
	}
	return keys, err
}

// Filter returns the rows where a condition is true, in their order and with their labels. Its aggregates see one group at a time:
//
//	sales.GroupBy("shop").Filter(expr.Size().Ge(10).And(expr.Col("qty").Sum().Gt(0)))
func (g Grouped[R, F, S]) Filter(condition expr.Expr) R { return g.filter("Filter", condition) }

func (g Grouped[R, F, S]) filter(call string, condition expr.Expr) R {
	view, result, _, _ := g.parts()
	return result(view.Frame.Step("groupby: "+call, func(next *handle.Frame) error {
		names := view.Selected
		if names == nil {
			names = next.Schema().Names()
		}
		keys, err := dropUngrouped(view, next)
		if err == nil {
			err = next.Filter(over(condition, keys))
		}
		if err != nil {
			return err
		}
		return next.Select(names)
	}))
}

// place counts a group's rows from its first, or from its last.
func place(fromLast bool) expr.Expr {
	return expr.CumCount(opt.Ascending(!fromLast))
}

// firstRows is the condition for n rows at one end of a group, or for all but -n at the other.
func firstRows(n int, fromLast bool) expr.Expr {
	if n < 0 {
		return place(!fromLast).Ge(-max(n, -math.MaxInt))
	}
	return place(fromLast).Lt(n)
}

// Head returns the first n rows of each group, or all but the last -n. They keep their order and labels.
func (g Grouped[R, F, S]) Head(n int) R { return g.filter("Head", firstRows(n, false)) }

// Tail returns the last n rows of each group, or all but the first -n.
func (g Grouped[R, F, S]) Tail(n int) R { return g.filter("Tail", firstRows(n, true)) }

// Nth returns the rows at these positions in each group, which count from the end if negative.
func (g Grouped[R, F, S]) Nth(position int, more ...int) R {
	fromFirst, fromLast := place(false), place(true)
	at := func(position int) expr.Expr {
		if position < 0 {
			return fromLast.Eq(^position)
		}
		return fromFirst.Eq(position)
	}
	condition := at(position)
	for _, position := range more {
		condition = condition.Or(at(position))
	}
	return g.filter("Nth", condition)
}
