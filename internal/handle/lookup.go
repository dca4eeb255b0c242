package handle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// byPosition is the rows of a Series whose labels do not count.
type byPosition struct {
	*Frame
	literal bool
}

// Positional returns the first column as an expression that pairs with a frame's rows in order, whatever their labels.
// Literal values may meet a frame on any backend.
func (f *Frame) Positional(literal bool) ast.Expr {
	if err := f.Err(); err != nil {
		return ast.Mistake(err)
	}
	return ast.Series(f.columns.names[0], f.columns.term(0), byPosition{f, literal})
}

func (s rowScope) Series(term *fn.Term, rows ast.Rows) (*fn.Term, error) {
	if other, ok := rows.(interface{ First() dtype.Field }); ok && s.explaining {
		return standIn(other.First().Name, term), nil
	}
	f, carried := s.frame, []ast.Expr{ast.Bound("", term)}
	var err error
	switch other := rows.(type) {
	case *Frame:
		if f.shares(other) && f.sameLabels(other) {
			return term, nil
		}
		carried, err = f.Lookup(other, carried, nil)
	case byPosition:
		if other.literal {
			other.Frame = f.Near(other.Frame)
		}
		carried, err = f.pair(other.Frame, carried)
	}
	if err != nil {
		return nil, err
	}
	return f.Bind(carried[0])
}

// shares reports whether other's terms mean the same over f, whose base it may widen to that end.
func (f *Frame) shares(other *Frame) bool {
	if f.rows() != other.rows() || f.backend != other.backend {
		return false
	}
	if !f.reaches(other.base) {
		if !other.reaches(f.base) {
			return false
		}
		f.base, f.narrower, f.scans = other.base, other.narrower, other.scans
	}
	f.windowed = f.windowed || other.windowed
	return true
}

func (f *Frame) reaches(base plan.Node) bool {
	found := f.base == base
	for e := f.narrower; e != nil && !found; e = e.next {
		found = e.base == base
	}
	return found
}

// sameLabels is for frames with the same rows.
func (f *Frame) sameLabels(other *Frame) bool {
	return slices.EqualFunc(f.labels, other.labels, func(ours, theirs label) bool {
		return ours.term == theirs.term || ours.term.IsColumn() && theirs.term.IsColumn() && ours.term.Name == theirs.term.Name && f.reaches(other.base)
	})
}

// knownAlike reports whether f and other are known to have the same labels in the same order.
func (f *Frame) knownAlike(other *Frame) bool {
	if f.rows() == other.rows() && f.sameLabels(other) {
		return true
	}
	ours, known := plan.Rows(f.rows())
	theirs, alsoKnown := plan.Rows(other.rows())
	return f.labels == nil && other.labels == nil && known && alsoKnown && ours == theirs
}

// takesRows gives a frame with neither rows nor columns, as frame.New() makes, the rows of another.
func (f *Frame) takesRows(other *Frame) bool {
	t, ok := f.base.(*plan.Table)
	if ok = ok && len(t.Data.Columns) == 0 && t.Data.Len == 0 && f.backend == other.backend; ok {
		columns := f.columns
		*f = *other
		f.columns = columns
	}
	return ok
}

// pair returns expressions of another frame, which must have as many rows, over f's rows in order.
func (f *Frame) pair(other *Frame, carried []ast.Expr) ([]ast.Expr, error) {
	if err := f.sameBackend(other); err != nil {
		return nil, err
	}
	right := *other
	terms, err := rowScope{frame: &right}.bindAll(carried)
	if err != nil {
		return nil, err
	}
	ours, known := plan.Rows(f.rows())
	theirs, alsoKnown := plan.Rows(right.rows())
	_, inMemory := f.base.(*plan.Table)
	table, alsoInMemory := right.base.(*plan.Table)
	switch known = known && alsoKnown; {
	case f.takesRows(&right), f.shares(&right):
	case known && ours != theirs:
		return nil, fmt.Errorf("there are %d values for %d rows", theirs, ours)
	case inMemory && alsoInMemory && !right.windowed:
		terms = f.besideTable(table, terms)
	default:
		if !known && f.rows() != right.rows() {
			if err := f.requireAsManyRows(other); err != nil {
				return nil, err
			}
		}
		position := []ast.Expr{ast.Position()}
		return f.Attach(Link{Kind: plan.Left, Ours: position, Theirs: position, Single: true}, other, carried...)
	}
	bound := make([]ast.Expr, len(terms))
	for i, term := range terms {
		bound[i] = ast.Bound(carried[i].Name(), term)
	}
	return bound, nil
}

func (f *Frame) requireAsManyRows(other *Frame) error {
	ours := f.RowCount(new(*f))
	theirs := f.RowCount(other)
	return f.check(Require(ours.Eq(theirs), "the numbers of values and of rows differ:", ast.Expr(theirs), ast.Expr(ours)))
}

// Lookup returns expressions of another frame over f's rows, matched by label. They are missing where it lacks the label.
// Levels, if given, are those of f that the other frame's labels stand for.
func (f *Frame) Lookup(other *Frame, carried []ast.Expr, levels []string) ([]ast.Expr, error) {
	if err := f.sameBackend(other); err != nil {
		return nil, err
	}
	if levels == nil && (f.takesRows(other) || f.knownAlike(other)) {
		return f.pair(other, carried)
	}
	link, err := f.labelLink(other, levels)
	if err != nil {
		return nil, err
	}
	link.Kind = plan.Left
	if link.Single = other.DistinctLabels(); !link.Single {
		link.IfRepeats = describeColumns(other) + ": labels that stand twice cannot be aligned, unless both sides have the same labels in the same order; " +
			"drop the repeats, or pair the rows with ByPosition"
		if len(link.Ours) == f.Depth() {
			right := *other
			if link, _, err = f.unlessAlike(link, &right); err != nil {
				return nil, err
			}
			other = &right
		}
	}
	return f.Attach(link, other, carried...)
}

// labelLink pairs each level of other with one of f's: by name if that finds them all, and else by place.
func (f *Frame) labelLink(other *Frame, levels []string) (link Link, err error) {
	names := other.LevelNames()
	ours := f.OtherLevels(nil)
	switch byName, missing := f.FindLevels(names); {
	case levels != nil:
		ours, err = f.FindLevels(levels)
	case missing == nil && !slices.Contains(names, ""):
		ours = byName
	}
	if err == nil && len(ours) != len(names) {
		err = fmt.Errorf("labels with the levels (%s) cannot match labels with (%s); name the levels alike, or give opt.Level",
			strings.Join(other.exportedNames(), ", "), strings.Join(f.exportedNames(), ", "))
	}
	for i, level := range ours {
		link.Ours, link.Theirs = append(link.Ours, ast.Label(level)), append(link.Theirs, ast.Label(i))
	}
	return link, err
}

// unlessAlike returns a link that pairs by position instead if both frames turn out to have one sequence of labels.
// It also returns the key that is then f's position, and else -1.
func (f *Frame) unlessAlike(link Link, other *Frame) (_ Link, none ast.Expr, _ error) {
	alike := *f
	position := []ast.Expr{ast.Position()}
	at, _ := alike.Bind(ast.Position()) // before the join adds rows
	theirs, err := alike.Attach(Link{Kind: plan.Full, Ours: position, Theirs: position}, other, append(position, link.Theirs...)...)
	if err != nil {
		return link, none, err
	}
	agree := expr.Expr(ast.Bound("", at)).Eq(expr.Expr(theirs[0])).And(expr.Expr(Matching(link.Ours, theirs[1:])))
	if err := alike.Aggregate(Grouping{}, []ast.Expr{ast.Expr(agree.Not().Sum().Eq(0).As("alike"))}); err != nil {
		if _, mismatch := new(*f).Attach(link, other); mismatch != nil {
			err = mismatch
		}
		return link, none, err
	}
	for side, frame := range []*Frame{f, other} {
		flag, err := frame.Broadcast(&alike, ast.Column("alike"))
		if err != nil {
			return link, none, err
		}
		keys, isAlike := []*[]ast.Expr{&link.Ours, &link.Theirs}[side], expr.Expr(flag[0])
		changed := make([]ast.Expr, len(*keys)+1)
		for i, key := range *keys {
			changed[i] = ast.Expr(expr.When(isAlike).Then(nil).Otherwise(expr.Expr(key)))
		}
		at, _ := frame.Bind(ast.Position())
		changed[len(*keys)] = ast.Expr(expr.When(isAlike).Then(expr.Expr(ast.Bound("", at))).Otherwise(-1))
		*keys = changed
	}
	return link, link.Ours[len(link.Ours)-1], nil
}

// Matching is true where each key equals its value, or both are missing.
func Matching(keys, values []ast.Expr) ast.Expr {
	all := expr.Lit(true)
	for i, key := range keys {
		key, value := expr.Expr(key), expr.Expr(values[i])
		all = all.And(key.Eq(value).Or(key.IsNA().And(value.IsNA())))
	}
	return ast.Expr(all)
}
