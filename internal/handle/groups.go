package handle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/window"
)

// Grouping says how rows form groups. The zero Grouping has one group of all rows.
type Grouping struct {
	Keys []ast.Expr
	// KeepMissing keeps groups with a missing key. Unsorted orders groups by their first row instead of their key.
	KeepMissing, Unsorted bool
	// MissingFirst sorts a missing key before the others.
	MissingFirst bool
	// needed has the positions of keys that must be present even so.
	needed []int
	// Complete, if set, returns the aggregation with a row added for each group that has no rows, such as an empty month.
	Complete func(groups *plan.Aggregate) (plan.Node, error)
	// consumed has the columns that are keys by other means than their name, as one cut into bins of time is.
	consumed   []string
	resampling *resampling
}

func (g Grouping) isKey(name string) bool {
	return slices.Contains(g.consumed, name) || slices.ContainsFunc(g.Keys, func(key ast.Expr) bool { return key.IsColumn() && key.Name() == name })
}

// consumeOwnColumns makes a key that is one of f's columns as a Series count as that column, as pandas does.
func (g *Grouping) consumeOwnColumns(f *Frame) {
	for _, key := range g.Keys {
		term, rows := key.AsSeries()
		if other, ok := rows.(*Frame); ok && f.Has(key.Name()) && f.columns.term(f.columns.index(key.Name())) == term && f.rows() == other.rows() {
			g.consumed = append(slices.Clip(g.consumed), key.Name())
		}
	}
}

// Check reports whether the keys are usable on f.
func (g Grouping) Check(f *Frame) error {
	if len(g.Keys) == 0 {
		return errors.New("name at least one key to group by")
	}
	trial := *f
	g.Complete = nil
	return trial.Aggregate(g, nil)
}

// groupScope binds expressions with a value for each group, and collects the aggregates in them.
type groupScope struct {
	rows       rowScope // whose windows see one group
	keys       int
	inputs     columns // over the frame's base: the keys, then the aggregates' arguments
	results    columns // over the aggregation: the keys, then the aggregates
	aggregates []group.Aggregate
	known      map[aggregateCall]*fn.Term
}

// aggregateCall identifies an aggregate, so that one which is asked for twice runs once.
type aggregateCall struct {
	f      *agg.Func
	params agg.Params
	label  string
}

func (s *groupScope) Column(name string) (*fn.Term, error) {
	if i := s.results.index(name); i >= 0 && i < s.keys {
		return s.results.term(i), nil
	}
	if _, err := s.rows.Column(name); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("column %q is not a key, so it needs an aggregate such as Sum or First", name)
}

func (s *groupScope) Series(*fn.Term, ast.Rows) (*fn.Term, error) {
	return nil, errors.New("a Series needs an aggregate such as Sum or First")
}

func (s *groupScope) Window(f window.Func, _ []*fn.Term) (*fn.Term, error) {
	return nil, fmt.Errorf("%s has a value for each row; put it inside an aggregate, or in an Assign after Agg", f)
}

func (s *groupScope) Over(ast.Over) (ast.Scope, error) {
	return nil, errors.New("an expression with Over has a value for each row; put it inside an aggregate, or in an Assign")
}

func (s *groupScope) Aggregate(f *agg.Func, params agg.Params, name string, args []ast.Expr) (*fn.Term, error) {
	terms, err := s.rows.bindAll(args)
	if err != nil {
		return nil, err
	}
	a := group.Aggregate{Func: f, Params: params, Result: dtype.Field{Name: s.results.unused(name)}}
	if a.Result.Type, err = f.Bind(terms, params); err != nil {
		return nil, err
	}
	for i, term := range terms {
		a.Args = append(a.Args, dtype.Field{Name: s.inputs.include(args[i].Name(), term), Type: term.Type})
	}
	call := aggregateCall{f, params, a.Label()}
	if result := s.known[call]; result != nil {
		return result, nil
	}
	result := fn.Column(a.Result)
	if s.known == nil {
		s.known = map[aggregateCall]*fn.Term{}
	}
	s.known[call] = result
	s.aggregates, s.results = append(s.aggregates, a), s.results.with(a.Result.Name, result)
	return result, nil
}

// Aggregate leaves a row for each group, labelled by its keys, with a column for each expression.
func (f *Frame) Aggregate(g Grouping, outputs []ast.Expr) error {
	s := &groupScope{rows: rowScope{frame: f}, keys: len(g.Keys)}
	var (
		fields  []dtype.Field
		labels  []label
		order   []plan.SortKey
		answers columns
		err     error
	)
	if s.rows.partition, err = s.rows.bindAll(g.Keys); err != nil {
		return err
	}
	for i, term := range s.rows.partition {
		l := f.labelOf(g.Keys[i])
		field := dtype.Field{Name: l.name, Type: term.Type}
		if !l.named {
			field.Name = s.inputs.unused("#level")
		}
		if s.inputs.index(field.Name) >= 0 {
			return fmt.Errorf("key %q is named twice", field.Name)
		}
		grouped := fn.Column(field)
		s.inputs, s.results, fields = s.inputs.with(field.Name, term.Strong()), s.results.with(field.Name, grouped), append(fields, field)
		labels = append(labels, label{l.name, l.named, grouped})
		order = append(order, plan.SortKey{Column: field.Name, MissingFirst: g.MissingFirst})
	}
	for _, e := range outputs {
		term, err := e.Bind(s)
		if s.rows.explaining = errors.Is(err, dtype.ErrType); s.rows.explaining {
			_, explained := e.Bind(s)
			err = cmp.Or(explained, err)
		}
		if err != nil {
			return err
		}
		if answers.index(e.Name()) >= 0 {
			return fmt.Errorf("%w: name one with As", repeated(e.Name()))
		}
		answers = answers.with(e.Name(), term.Strong())
	}
	if g.Unsorted && g.resampling == nil {
		first, _ := s.Aggregate(agg.Position, agg.Params{}, "#first", nil) // it has no argument to be wrong
		order = []plan.SortKey{{Column: first.Name}}
	}
	rows, inputs := f.base, s.inputs.terms()
	if f.windowed {
		rows, inputs = Lower(rows, inputs)
	}
	var present []*fn.Term
	for i := range fields {
		if !g.KeepMissing || slices.Contains(g.needed, i) {
			condition, _ := fn.Apply(fn.NotNA, inputs[i]) // it takes any type
			present = append(present, condition)
		}
	}
	if present != nil {
		rows = plan.NewFilter(rows, present...)
	}
	groups := plan.NewAggregate(plan.NewProject(rows, s.inputs.names, inputs), fields, s.aggregates, plan.Whole, 0)
	if rows = groups; g.Complete != nil {
		if rows, err = g.Complete(groups); err != nil {
			return err
		}
	}
	if inOrder := g.resampling != nil && g.Complete != nil && !g.MissingFirst; len(order) > 0 && !inOrder {
		rows = plan.NewSort(rows, order, plan.End)
	}
	f.changeRows(rows)
	f.columns, f.labels, f.windowed = answers, labels, false
	return nil
}
