package frame

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// End is the stop of a [DataFrame.ILoc] that runs to the last row.
const End = plan.End

// ILoc returns the rows at positions start up to stop, without it. As in Python, negative ones count from the end.
// opt.Step takes every so many of those rows, from the last if it is negative.
func (df *DataFrame) ILoc(start, stop int, options ...opt.ForILoc) *DataFrame {
	return df.step("frame: ILoc", func(h *handle.Frame) error {
		step := int(option.Or(options, opt.Step(1)))
		err := h.Slice(max(start, -End), max(stop, -End))
		switch {
		case step == 0:
			return errors.New("the step is 0")
		case step < 0 && err == nil:
			err = h.Sort([]ast.Expr{ast.Position().Descending()})
		}
		if err != nil || step == 1 || step == -1 {
			return err
		}
		return h.Filter(ast.Expr(expr.Position().Mod(step).Eq(0)))
	})
}

// Take returns the rows at these positions, in that order. Negative ones count from the end.
func (df *DataFrame) Take(positions ...int) *DataFrame {
	return df.step("frame: Take", func(h *handle.Frame) error {
		return h.Take(h.Near(handle.OfValues("position", positions)), ast.Column("position"), "frame: Take: there is no row at position")
	})
}

// Loc returns the rows with each of these labels in turn; in an index of several levels they are labels of the first,
// or structs with a field for each level, as Index and IdxMax give them.
// A label that no row has is an error. One text beside times selects all that it covers, as "2024-01" does.
// One Series or Go slice stands for its values. For a condition use [DataFrame.Filter].
func (df *DataFrame) Loc(labels ...any) *DataFrame {
	const call = "frame: Loc"
	return df.step(call, func(h *handle.Frame) error {
		if len(labels) == 1 {
			if start, stop, ok := span(h, labels[0]); ok {
				return keepSome(h, start.And(stop), call, ast.Literal(labels[0]))
			}
		}
		wanted, err := labelList(h, labels)
		if err != nil {
			return err
		}
		values := ast.Columns(wanted.Schema().Names())
		if len(labels) == 1 && len(values) == 1 && !isList(labels[0]) && !isSeries(labels[0]) {
			return keepSome(h, matches(ast.Label(0), labels[0]), call, ast.Literal(labels[0]))
		}
		return h.Pick(wanted, values, h.LevelExprs()[:len(values)], call+": no row has the label")
	})
}

func isSeries(value any) bool {
	_, ok := value.(*Series)
	return ok
}

// labelList returns a user's labels as a frame with a column for the first level of h or, if they are structs, for each.
func labelList(h *handle.Frame, labels []any) (*handle.Frame, error) {
	var list *Series
	switch {
	case len(labels) == 1 && isSeries(labels[0]):
		list = labels[0].(*Series)
	case len(labels) == 1 && isList(labels[0]):
		list = literalLabels(h, labels[0])
	default:
		list = literalLabels(h, labels)
	}
	if t := list.Type(); !t.IsStruct() || h.LevelType(0).IsStruct() {
		return list.handle(), list.Err()
	} else if len(t.Fields()) != h.Depth() {
		return nil, fmt.Errorf("labels of %d levels cannot match an index of %d", len(t.Fields()), h.Depth())
	}
	levels := new(*list.handle())
	return levels, levels.Unnest([]string{list.Name()})
}

func literalLabels(h *handle.Frame, values any) *Series {
	list := asSeries(handle.OfValues("", values))
	if t := h.LevelType(0); list.Type() == dtype.String && t.IsTemporal() {
		list = list.AsType(t)
	}
	return asSeries(h.Near(list.handle()))
}

func matches(level ast.Expr, label any) expr.Expr {
	return expr.Expr(level).Eq(label).Or(expr.Expr(level).IsNA().And(expr.Lit(label).IsNA()))
}

// keepSome filters, and fails the run if no row is left.
func keepSome(h *handle.Frame, condition expr.Expr, call string, labels ...ast.Expr) error {
	if err := h.Filter(ast.Expr(condition)); err != nil {
		return err
	}
	return h.RequireRows(call+": no row has the label", labels...)
}

// span returns the conditions that a row's time is not before, and not after, what a text covers.
func span(h *handle.Frame, label any) (notBefore, notAfter expr.Expr, ok bool) {
	t := h.LevelType(0)
	text, ok := label.(string)
	if !ok || t != dtype.Date && t.Kind() != dtype.KindTimestamp {
		return notBefore, notAfter, false
	}
	start, stop, err := calendar.Span(text, t)
	if err != nil {
		return expr.Expr(ast.Mistake(err)), expr.Expr(ast.Mistake(err)), true
	}
	ticks := expr.Index().AsType(dtype.Int64)
	return ticks.Ge(start), ticks.Lt(stop), true
}

// XS returns the rows with a label in the first level, or in each of opt.Level, without those levels. A key of several labels is a []any.
func (df *DataFrame) XS(key any, options ...opt.ForXS) *DataFrame {
	return df.step("frame: XS", func(h *handle.Frame) error {
		labels, several := key.([]any)
		if !several {
			labels = []any{key}
		}
		levels, err := chosenLevels(h, options, h.OtherLevels(nil)[:min(len(labels), h.Depth())])
		if err != nil {
			return err
		} else if len(levels) != len(labels) {
			return fmt.Errorf("there are %d labels for %d levels", len(labels), len(levels))
		}
		condition, literals := expr.Lit(true), make([]ast.Expr, len(labels))
		for i, label := range labels {
			condition, literals[i] = condition.And(matches(ast.Label(levels[i]), label)), ast.Literal(label)
		}
		if others := h.OtherLevels(levels); len(others) > 0 {
			defer h.KeepLevels(others)
		}
		return keepSome(h, condition, "frame: XS", literals...)
	})
}

// LocRange returns the rows from the label first to the label last, both included; nil leaves an end open.
// If the labels rise or fall, those two need not exist. Text beside times covers all that it spells, as in Loc.
func (df *DataFrame) LocRange(first, last any) *DataFrame {
	return df.step("frame: LocRange", func(h *handle.Frame) error {
		start, isWhole := first.(int)
		stop, alsoWhole := last.(int)
		if h.Numbered() && (isWhole || first == nil) && (alsoWhole || last == nil) {
			if last == nil || stop == End {
				stop = End - 1
			}
			return h.Slice(max(start, 0), max(stop+1, 0))
		}
		label, at := expr.Index(), expr.Position()
		earlier := label.Shift(1)
		always := func(holds expr.Expr) expr.Expr { return holds.Or(at.Eq(0)).Not().Sum().Eq(0) }
		rises, falls := always(label.Ge(earlier)), always(label.Le(earlier))
		condition, rising := expr.Lit(true), h.RisingLabels()
		for end, bound := range []any{first, last} {
			if bound == nil {
				continue
			}
			notBefore, notAfter, covers := span(h, bound)
			if !covers {
				notBefore, notAfter = label.Ge(bound), label.Le(bound)
			}
			found := expr.When(notBefore.And(notAfter)).Then(at).Otherwise(nil)
			unsorted := expr.Expr(handle.Require(found.Max().Sub(found.Min()).Add(1).Eq(found.Count()),
				"frame: LocRange: the labels are not sorted, so one run of rows must have the label", ast.Literal(bound))).
				And([]expr.Expr{at.Ge(found.Min()), at.Le(found.Max())}[end])
			within := []expr.Expr{notBefore, notAfter}
			if covers {
				unsorted = within[end]
			}
			if !rising {
				within[end] = expr.When(rises).Then(within[end]).When(falls).Then(within[1-end]).Otherwise(unsorted)
			}
			condition = condition.And(within[end])
		}
		return h.Filter(ast.Expr(condition))
	})
}

// Truncate drops the rows whose label is less than before or greater than after. Nil leaves an end open.
func (df *DataFrame) Truncate(before, after any) *DataFrame {
	return df.step("frame: Truncate", func(h *handle.Frame) error {
		condition := expr.Lit(true)
		if before != nil {
			condition = expr.Index().Ge(before)
		}
		if after != nil {
			condition = condition.And(expr.Index().Le(after))
		}
		return h.Filter(ast.Expr(condition))
	})
}

// DropLabels returns the frame without the rows that Loc would give for a label, Go slice or Series.
// A label that no row has is an error, unless given opt.Ignore. opt.Level chooses another level than the first.
func (df *DataFrame) DropLabels(labels any, options ...opt.ForDropLabels) *DataFrame {
	return df.step("frame: DropLabels", func(h *handle.Frame) error {
		levels, err := chosenLevels(h, options, h.OtherLevels(nil))
		if _, chosen := option.Find[opt.Level](options); err != nil || chosen && len(levels) != 1 {
			return cmp.Or(err, errors.New("name one level"))
		}
		level := *h
		level.KeepLevels(levels)
		dropped, err := labelList(&level, []any{labels})
		if err != nil {
			return err
		}
		link := handle.Link{Kind: plan.Anti, Theirs: ast.Columns(dropped.Schema().Names())}
		for _, level := range levels[:len(link.Theirs)] {
			link.Ours = append(link.Ours, ast.Label(level))
		}
		if option.Get[opt.Errors](options) != opt.Ignore {
			dropped = dropped.Step("frame: DropLabels", func(d *handle.Frame) error {
				found, err := d.Attach(handle.Link{Kind: plan.Mark, Ours: link.Theirs, Theirs: link.Ours}, h)
				if err != nil {
					return err
				}
				return d.Filter(handle.Require(expr.Expr(found[0]), "frame: DropLabels: no row has the label", link.Theirs...))
			})
		}
		_, err = h.Attach(link, dropped)
		return err
	})
}

// Reindex returns a row for each of some labels: a Go slice, a Series of them, or a DataFrame with a column for each level.
// Where no row has the label, values are missing or opt.FillValue; opt.Forward, Backward or Nearest takes a neighbouring label's.
// With opt.Level the labels are those of one level.
func (df *DataFrame) Reindex(labels any, options ...opt.ForReindex) *DataFrame {
	return df.step("frame: Reindex", func(h *handle.Frame) (err error) {
		var target handle.Frame
		if levels, ok := labels.(*DataFrame); ok && levels.Err() == nil {
			target = *levels.handle()
		} else if ok {
			return levels.Err()
		} else if list, err := labelList(h, []any{labels}); err != nil {
			return err
		} else {
			target = *list
		}
		names, levels := target.Schema().Names(), option.Get[opt.Level](options)
		if len(names) == 1 && h.Depth() > 1 && len(levels) == 1 {
			return h.ReorderLevel(&target, levels[0])
		}
		if err := target.SetLabels(ast.Columns(names)); err != nil {
			return err
		}
		if _, isFrame := labels.(*DataFrame); len(names) == 1 && (names[0] == "" || !isSeries(labels) || names[0] == "index") {
			err = target.NameLevels(h.LevelNames()[:1])
		} else if len(names) > 1 && !isFrame {
			err = target.NameLevels(h.LevelNames())
		}
		fill, _ := option.Find[opt.Fill](options)
		return cmp.Or(err, h.Reindex(&target, levels, option.Get[opt.Direction](options), fill.Value))
	})
}
