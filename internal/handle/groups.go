package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// Grouping says how rows form groups. The zero Grouping has one group of all rows.
type Grouping struct {
	Keys []string
	// KeepMissing keeps groups with a missing key. Unsorted orders groups by their first row instead of their key.
	KeepMissing, Unsorted bool
}

// Check reports whether the keys are usable on f.
func (g Grouping) Check(f *Frame) error {
	if len(g.Keys) == 0 {
		return errors.New("name at least one key to group by")
	}
	for i, key := range g.Keys {
		if _, err := (*rowScope)(f).Column(key); err != nil {
			return err
		}
		if slices.Contains(g.Keys[:i], key) {
			return fmt.Errorf("key %q is named twice", key)
		}
	}
	return nil
}

// groupScope binds expressions with a value for each group, and collects the aggregates in them.
type groupScope struct {
	rows       *Frame
	keys       int
	inputs     columns // over the frame's base: the keys, then the aggregates' arguments
	results    columns // over the aggregation: the keys, then the aggregates
	aggregates []group.Aggregate
}

func (s *groupScope) Column(name string) (*fn.Term, error) {
	if i := s.results.index(name); i >= 0 && i < s.keys {
		return s.results.terms[i], nil
	}
	if _, err := (*rowScope)(s.rows).Column(name); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("column %q is not a key, so it needs an aggregate such as Sum or First", name)
}

func (s *groupScope) Series(*fn.Term, ast.Rows) (*fn.Term, error) {
	return nil, errors.New("a Series needs an aggregate such as Sum or First")
}

func (s *groupScope) Aggregate(f *agg.Func, name string, args []ast.Expr) (_ *fn.Term, err error) {
	var arg *fn.Term
	if len(args) > 0 {
		if arg, err = s.rows.bind(args[0]); err != nil {
			return nil, err
		}
	}
	a := group.Aggregate{Func: f, Result: dtype.Field{Name: s.results.unused(name)}}
	if arg, a.Result.Type, err = f.Bind(arg); err != nil {
		return nil, err
	}
	if arg != nil {
		a.Column, a.Arg = s.inputs.include(name, arg), arg.Type
	}
	result := fn.Column(a.Result)
	s.aggregates, s.results = append(s.aggregates, a), s.results.with(a.Result.Name, result)
	return result, nil
}

// Aggregate leaves a row for each group, labelled by its keys, with a column for each expression.
func (f *Frame) Aggregate(g Grouping, outputs []ast.Expr) error {
	s := &groupScope{rows: f, keys: len(g.Keys)}
	var (
		present []*fn.Term
		fields  []dtype.Field
		labels  []label
		order   []plan.SortKey
		answers columns
	)
	for _, key := range g.Keys {
		term, err := (*rowScope)(f).Column(key)
		if err != nil {
			return err
		}
		notNA, _ := fn.Apply(fn.NotNA, term) // it takes any type
		field := dtype.Field{Name: key, Type: term.Type}
		grouped := fn.Column(field)
		s.inputs, s.results = s.inputs.with(key, term), s.results.with(key, grouped)
		present, fields = append(present, notNA), append(fields, field)
		labels, order = append(labels, label{key, true, grouped}), append(order, plan.SortKey{Column: key})
	}
	for _, e := range outputs {
		term, err := e.Bind(s)
		if err != nil {
			return err
		}
		if answers.index(e.Name()) >= 0 {
			return fmt.Errorf("%w: name one with As", repeated(e.Name()))
		}
		answers = answers.with(e.Name(), term.Strong())
	}
	if g.Unsorted {
		first, _ := s.Aggregate(agg.Position, "#first", nil) // it has no argument to be wrong
		order = []plan.SortKey{{Column: first.Name}}
	}
	if len(present) > 0 && !g.KeepMissing {
		f.base = plan.NewFilter(f.base, present...)
	}
	f.base = plan.NewAggregate(s.inputs.over(f.base), fields, s.aggregates, plan.Whole, 0)
	if len(order) > 0 {
		f.base = plan.NewSort(f.base, order, plan.End)
	}
	f.columns, f.labels = answers, labels
	return nil
}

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
			names = slices.DeleteFunc(slices.Clone(next.columns.names), func(name string) bool { return slices.Contains(v.Keys, name) })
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
			return fmt.Errorf("%w; choose columns with Select, or use With(groupby.NumericOnly(true))", err)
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
