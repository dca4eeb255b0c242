package groupby

import (
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// mover gives the rows group by group, each labelled by its keys and then its own labels.
func (g Grouped[R, F, S]) mover() handle.Mover[R] {
	view, result, _, _ := g.parts()
	return func(call string, times []string, change func(ast.Expr) ast.Expr) R {
		return result(view.Frame.Step("groupby: "+call, func(next *handle.Frame) error {
			keys, err := dropUngrouped(view, next)
			if err != nil {
				return err
			}
			order := keys
			if view.Unsorted {
				order = []ast.Expr{firstRow(keys)}
			}
			all, err := next.Changed(view.Names(), times, func(column ast.Expr) ast.Expr { return over(expr.Expr(change(column)), keys) })
			if err == nil {
				err = next.Sort(order)
			}
			if err != nil {
				return err
			}
			return labelByGroup(view, next, keys, all, times)
		}))
	}
}

// labelByGroup leaves the columns all, under the keys and the rows' labels. Times that are not among the columns stand in for those.
func labelByGroup(view handle.View, next *handle.Frame, keys, all []ast.Expr, times []string) error {
	for i, e := range all { // before the labels that they may read change
		term, err := next.Bind(e)
		if err != nil {
			return err
		}
		all[i] = ast.Bound(e.Name(), term)
	}
	var labels []ast.Expr
	for i, key := range keys {
		labels = append(labels, key.Alias(view.Keys[i].Name()))
	}
	if view.KeysAsColumns && !view.Series {
		return next.Project(append(labels, all...))
	}
	if len(times) > 0 && !slices.Contains(view.Names(), times[0]) {
		labels = append(labels, ast.Column(times[0]))
	} else {
		for level, name := range next.LevelNames() {
			if !slices.ContainsFunc(view.Keys, func(key ast.Expr) bool { return name != "" && key.Name() == name }) {
				labels = append(labels, ast.Label(level))
			}
		}
	}
	if err := next.SetLabels(labels); err != nil {
		return err
	}
	return next.Project(all)
}

// Rolling is [expr.Expr.Rolling] within each group. As in pandas, the rows come group by group, labelled by
// the keys and then their own labels. To keep the frame's rows, use [Grouped.Transform] or [expr.Expr.Over].
func (g Grouped[R, F, S]) Rolling(size any, options ...opt.ForRolling) expr.Rolling[R] {
	return g.mover().Rolling(size, options)
}

// Expanding is [expr.Expr.Expanding] within each group, with the rows of [Grouped.Rolling].
func (g Grouped[R, F, S]) Expanding(options ...opt.ForExpanding) expr.Rolling[R] {
	return g.mover().Expanding(options)
}

// EWM is [expr.Expr.EWM] within each group, with the rows of [Grouped.Rolling].
func (g Grouped[R, F, S]) EWM(decay opt.Decay, options ...opt.ForEWM) expr.EWM[R] {
	return g.mover().EWM(decay, options)
}
