package handle

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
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
	joined, read := f.joinWith(plan.JoinSpec{Kind: link.Kind, IfRightRepeats: link.IfRepeats, AsOf: plan.AsOfKey{Search: link.Search}}, ours, &right, theirs)
	if sameRows {
		f.extend(joined)
	} else {
		f.changeRows(joined)
	}
	if link.Kind == plan.Mark {
		return []ast.Expr{ast.Bound("found", read[len(theirs)])}, nil
	}
	results := make([]ast.Expr, len(carried))
	for i, e := range carried {
		results[i] = ast.Bound(e.Name(), read[len(ours)+i])
	}
	return results, nil
}

// joinWith returns the join of f's base with terms of another frame, the first of which are keys that equal ours.
// It also returns what reads each of those terms from the join, and then the mark of a mark join.
func (f *Frame) joinWith(spec plan.JoinSpec, ours []*fn.Term, other *Frame, theirs []*fn.Term) (plan.Node, []*fn.Term) {
	keys := make([]string, len(ours))
	for i, term := range ours {
		if keys[i] = term.Name; !term.IsColumn() {
			keys[i] = f.computeInBase("#key", term)
		}
	}
	var sent columns
	number, read, reads := unusedNumber(f.base.Schema().Fields), make([]*fn.Term, len(theirs)), map[*fn.Term]*fn.Term{}
	for i, term := range theirs {
		if reads[term] == nil || i < len(keys) {
			name := term.Name
			if !term.IsColumn() || naming.Number(name) >= 0 || f.base.Schema().Index(name) >= 0 || sent.index(name) >= 0 {
				name = naming.Numbered(term.Source(), number+i)
			}
			sent, reads[term] = sent.with(name, term.Strong()), fn.Column(dtype.Field{Name: name, Type: term.Type})
		}
		read[i] = reads[term]
	}
	right := other.planOf(sent)
	if spec.Kind == plan.Mark {
		spec.Mark = naming.Numbered("", number+len(theirs))
		read = append(read, fn.Column(dtype.Field{Name: spec.Mark, Type: dtype.Bool}))
	}
	f.scans = f.scans || other.scans
	return joinOn(f.base, keys, right, spec), read
}

// joinOn returns the join where some columns of left equal the first ones of right, missing values included.
// In an as-of join the last need only be near.
func joinOn(left plan.Node, keys []string, right plan.Node, spec plan.JoinSpec) *plan.Join {
	for i, key := range keys {
		if theirs := right.Schema().Fields[i].Name; spec.Kind == plan.AsOf && i == len(keys)-1 {
			spec.AsOf.Left, spec.AsOf.Right = key, theirs
		} else {
			spec.Keys = append(spec.Keys, plan.JoinKey{Left: key, Right: theirs, MissingMatches: true})
		}
	}
	return plan.NewJoin(left, right, spec)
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
