package handle

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// Joining says how [Join] pairs the rows of two frames. Missing keys match.
type Joining struct {
	// JoinSpec has no Keys. In an as-of join, the last of Left and Right is the key to search by.
	plan.JoinSpec
	// Left and Right are the keys, over the rows of each frame.
	Left, Right []ast.Expr
	// Swapped has the right frame take the left's part in JoinSpec, which makes a left join a right join.
	Swapped bool
	// Sorted orders the rows by key, with missing ones last.
	Sorted bool
}

// Joined is the rows of a join as each frame sees them. The two have the same rows, so a term of either holds in both.
type Joined struct {
	// Left and Right have their own columns and labels, which are missing in a row that the other side added.
	// Right is nil for the kinds without its columns.
	Left, Right *Frame
	// Keys has the keys of whichever side has the row, in a type that holds both. LeftKeys has the left's as they were.
	Keys, LeftKeys []*fn.Term
	// HasLeft and HasRight are true where that side has the row, and else missing. In a mark join HasRight is the mark.
	HasLeft, HasRight *fn.Term
}

// Join pairs the rows of two frames, which stay as they are.
func Join(left, right *Frame, how Joining) (*Joined, error) {
	if err := left.sameBackend(right); err != nil {
		return nil, err
	}
	var names columns // of both inputs
	l, r := &joinSide{Frame: *left, names: &names}, &joinSide{Frame: *right, names: &names}
	l.addOwn()
	r.addOwn()
	spec, j := how.JoinSpec, &Joined{Left: &l.Frame, Right: &r.Frame, HasLeft: l.add("#left", present), HasRight: r.add("#right", present)}
	for i := range how.Left {
		key, err := j.addKey(l, r, how, i)
		if err != nil {
			return nil, err
		}
		if spec.Kind == plan.AsOf && i == len(how.Left)-1 {
			spec.AsOf.Left, spec.AsOf.Right = key.Left, key.Right
		} else {
			spec.Keys = append(spec.Keys, key)
		}
	}
	if spec.Kind == plan.Mark {
		spec.Mark = names.unused("#mark")
		j.HasRight = fn.Column(dtype.Field{Name: spec.Mark, Type: dtype.Bool})
	}
	first, second := l, r
	if how.Swapped {
		first, second, spec.Keys = r, l, spec.Swapped()
	}
	var base plan.Node = plan.NewJoin(first.planOf(first.input), second.planOf(second.input), spec)
	if how.Sorted && len(j.Keys) > 0 {
		base = j.sorted(base)
	}
	l.finish(base, left.scans || right.scans)
	if r.finish(base, l.scans); !spec.Kind.HasRight() {
		j.Right = nil
	}
	return j, nil
}

var present = fn.Literal(column.OfBits(1, column.Bitmap{1}, nil))

// joinSide is a frame on its way into a join.
type joinSide struct {
	Frame
	input columns // over its base
	names *columns
	read  map[*fn.Term]*fn.Term // for each term of input, the one that reads it from the join
}

func (s *joinSide) add(name string, t *fn.Term) *fn.Term {
	if s.read[t] == nil {
		name = s.names.unused(name)
		*s.names, s.input = s.names.with(name, t), s.input.with(name, t.Strong())
		s.read[t] = fn.Column(dtype.Field{Name: name, Type: t.Type})
	}
	return s.read[t]
}

func (s *joinSide) addOwn() {
	s.read = map[*fn.Term]*fn.Term{}
	s.keepLabels()
	all := s.outputs()
	for i, t := range all.terms() {
		s.add(all.names[i], t)
	}
}

func (s *joinSide) finish(base plan.Node, scans bool) {
	terms := make([]*fn.Term, len(s.columns.terms()))
	for i, t := range s.columns.terms() {
		terms[i] = s.read[t]
	}
	s.columns, s.labels = newColumns(s.columns.names, terms), slices.Clone(s.labels)
	for i, l := range s.labels {
		s.labels[i].term = s.read[l.term]
	}
	s.changeRows(base)
	s.windowed, s.scans = false, scans
}

func (j *Joined) addKey(l, r *joinSide, how Joining, i int) (key plan.JoinKey, err error) {
	var terms [2]*fn.Term
	if terms[0], err = l.Bind(how.Left[i]); err != nil {
		return key, fmt.Errorf("the left frame: %w", err)
	}
	if terms[1], err = r.Bind(how.Right[i]); err != nil {
		return key, fmt.Errorf("the right frame: %w", err)
	}
	t, ok := keyType(terms[0].Type, terms[1].Type)
	if !ok {
		return key, fmt.Errorf("%w: key %q (%s) cannot match key %q (%s); convert one with AsType", dtype.ErrType,
			how.Left[i].Name(), terms[0].Type, how.Right[i].Name(), terms[1].Type)
	}
	x, y := l.add(how.Left[i].Name(), fn.Converted(terms[0], t)), r.add(how.Right[i].Name(), fn.Converted(terms[1], t))
	either := x
	if how.Swapped {
		either = y
	}
	if how.Kind == plan.Full {
		either, err = fn.Apply(fn.FillNA, x, y)
	}
	j.Keys, j.LeftKeys = append(j.Keys, either), append(j.LeftKeys, l.add(how.Left[i].Name(), terms[0]))
	return plan.JoinKey{Left: x.Name, Right: y.Name, MissingMatches: true}, err
}

// keyType returns the type in which keys of two types meet.
func keyType(x, y dtype.Type) (dtype.Type, bool) {
	t, ok := fn.Common(x, y)
	if t == dtype.Null {
		t = dtype.Bool
	}
	return t, ok
}

func (j *Joined) sorted(base plan.Node) plan.Node {
	all, keys := reading(base.Schema().Names(), base.Schema().Fields), make([]plan.SortKey, len(j.Keys))
	for i, key := range j.Keys {
		if !key.IsColumn() {
			j.Keys[i] = fn.Column(dtype.Field{Name: all.include("#key", key), Type: key.Type})
		}
		keys[i].Column = j.Keys[i].Name
	}
	return plan.NewSort(all.over(base), keys, plan.End)
}
