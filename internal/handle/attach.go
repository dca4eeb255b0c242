package handle

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/naming"
)

// Link says how [Frame.Attach] pairs rows: where Ours equal Theirs, missing values included. Without keys, all pair.
type Link struct {
	Kind         plan.JoinKind
	Ours, Theirs []ast.Expr
	// IfRepeats, unless empty, is the error for two of the other frame's rows with one key.
	IfRepeats string
	// Single says that no row has two matches, without a check.
	Single bool
	// Search is for an AsOf link, whose last keys need only be near.
	Search join.Search
}

// Attach joins another frame to f, and returns the carried expressions of that frame as expressions over f's rows.
// A Mark link returns its mark. If each row stays, and stays once, f keeps its identity and this may be called while binding.
func (f *Frame) Attach(link Link, other *Frame, carried ...ast.Expr) ([]ast.Expr, error) {
	if err := f.sameBackend(other); err != nil {
		return nil, err
	}
	right := *other
	ours, err := rowScope{frame: f}.bindAll(link.Ours)
	if err != nil {
		return nil, err
	}
	theirs, err := rowScope{frame: &right}.bindAll(slices.Concat(link.Theirs, carried))
	if err != nil {
		return nil, err
	}
	for i := range ours {
		pair := []*fn.Term{ours[i], theirs[i]}
		if _, err := fn.Unify(fn.Eq, pair); err != nil {
			return nil, fmt.Errorf("%w: labels of type %s cannot match labels of type %s", dtype.ErrType, theirs[i].Type, ours[i].Type)
		}
		ours[i], theirs[i] = pair[0].Strong(), pair[1].Strong()
	}
	sameRows := link.Kind == plan.Mark || link.Kind == plan.AsOf || link.Kind == plan.Left && (link.Single || link.IfRepeats != "")
	if !sameRows {
		f.settle(ours)
		f.keepLabels()
		if link.Kind == plan.Full {
			ours = f.computeAll(ours)
		}
	} else if f.windowed {
		var base plan.Node
		base, ours = Lower(f.base, ours)
		f.extend(base)
	}
	spec := plan.JoinSpec{Kind: link.Kind, IfRightRepeats: link.IfRepeats}
	for _, term := range ours {
		name := term.Name
		if !term.IsColumn() {
			name = f.computeInBase("#key", term)
		}
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: name, MissingMatches: true})
	}
	names, number := make([]string, len(theirs)), unusedNumber(f.base.Schema().Fields)
	for i := range theirs {
		if names[i], theirs[i] = naming.Numbered(theirs[i].Source(), number+i), theirs[i].Strong(); i < len(ours) {
			spec.Keys[i].Right = names[i]
		}
	}
	if last := len(ours) - 1; link.Kind == plan.AsOf {
		spec.AsOf, spec.Keys = plan.AsOfKey{Left: spec.Keys[last].Left, Right: spec.Keys[last].Right, Search: link.Search}, spec.Keys[:last]
	}
	results := make([]ast.Expr, len(carried))
	for i, e := range carried {
		results[i] = ast.Bound(e.Name(), fn.Column(dtype.Field{Name: names[len(ours)+i], Type: theirs[len(ours)+i].Type}))
	}
	if link.Kind == plan.Mark {
		spec.Mark = naming.Numbered("", number+len(names))
		results = []ast.Expr{ast.Bound("found", fn.Column(dtype.Field{Name: spec.Mark, Type: dtype.Bool}))}
	}
	joined := plan.NewJoin(f.base, right.planOf(columns{names: names, written: theirs}), spec)
	if f.scans = f.scans || other.scans; sameRows {
		f.extend(joined)
	} else {
		f.changeRows(joined)
	}
	return results, nil
}

// computeAll moves f's columns and labels, and keys, into the base, so that they are missing in rows that a join adds.
func (f *Frame) computeAll(keys []*fn.Term) []*fn.Term {
	schema := f.base.Schema()
	base, read := reading(schema.Names(), schema.Fields), map[*fn.Term]*fn.Term{}
	computed := func(name string, term *fn.Term) *fn.Term {
		if term.IsColumn() {
			return term
		} else if read[term] == nil {
			read[term] = fn.Column(dtype.Field{Name: base.include(name, term), Type: term.Type})
		}
		return read[term]
	}
	terms := slices.Clone(f.columns.terms())
	for i, term := range terms {
		terms[i] = computed(f.columns.names[i], term)
	}
	f.columns, f.labels = newColumns(f.columns.names, terms), slices.Clone(f.labels)
	for i, l := range f.labels {
		f.labels[i].term = computed(f.levelName(i), l.term)
	}
	for i, key := range keys {
		keys[i] = computed("#key", key)
	}
	if len(read) > 0 {
		f.extend(base.over(f.base))
	}
	return keys
}

// Broadcast returns expressions over the only row of another frame as the same on all of f's rows.
func (f *Frame) Broadcast(other *Frame, carried ...ast.Expr) ([]ast.Expr, error) {
	return f.Attach(Link{Kind: plan.Left, Single: true}, other, carried...)
}

func (f *Frame) sameBackend(other *Frame) error {
	if err := other.Err(); err != nil || other.backend == f.backend {
		return err
	}
	return fmt.Errorf("the frames are on two backends (%s and %s); move one with package convert", f.backend.Name(), other.backend.Name())
}

// Near returns a frame of a user's Go values as one that may meet f.
func (f *Frame) Near(values *Frame) *Frame {
	moved := *values
	moved.backend = f.backend
	return &moved
}

// Require returns the condition that is true, and fails with a message and some values where holds is not.
func Require(holds expr.Expr, message string, values ...ast.Expr) ast.Expr {
	return ast.Call(rows.Require, append([]ast.Expr{ast.Expr(holds), ast.Literal(message)}, values...)...)
}

// check fails the run on a row where a condition fails. The rows keep their identity.
func (f *Frame) check(required ast.Expr) error {
	term, err := f.Bind(required)
	if err == nil {
		base, terms := Lower(f.base, []*fn.Term{term})
		f.extend(plan.NewFilter(base, terms...))
	}
	return err
}
