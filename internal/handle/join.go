package handle

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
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
	// HasLeft and HasRight are true where that side has the row, and else missing.
	HasLeft, HasRight *fn.Term
}

// Join pairs the rows of two frames, which stay as they are. Unlike [Frame.Attach], it computes the columns of both first.
func Join(left, right *Frame, how Joining) (*Joined, error) {
	if err := left.sameBackend(right); err != nil {
		return nil, err
	}
	j, n := &Joined{Left: new(*left), Right: new(*right)}, len(how.Left)
	ours, theirs, err := j.bindKeys(how)
	if err != nil {
		return nil, err
	}
	ours, theirs = append(ours, present), append(theirs, present)
	first, second, firsts, seconds := j.Left, j.Right, ours, theirs
	if how.Swapped {
		first, second, firsts, seconds = j.Right, j.Left, theirs, ours
	}
	first.keepLabels()
	second.keepLabels()
	first.computeOnly(firsts)
	base, read := first.joinWith(how.JoinSpec, firsts[:n], second, slices.Concat(seconds, second.outputs().terms()))
	second.readFrom(read[copy(seconds, read):])

	j.Keys, j.LeftKeys, j.HasLeft, j.HasRight = slices.Clone(firsts[:n]), ours[n:2*n], ours[2*n], theirs[n]
	for i := 0; how.Kind == plan.Full && i < n; i++ {
		j.Keys[i], _ = fn.Apply(fn.FillNA, ours[i], theirs[i]) // they have one type
	}
	if how.Sorted && n > 0 {
		base = j.sorted(base)
	}
	first.changeRows(base)
	second.changeRows(base)
	if second.scans = first.scans; !how.Kind.HasRight() {
		j.Right = nil
	}
	return j, nil
}

var present = fn.Literal(column.OfBits(1, column.Bitmap{1}, nil))

// bindKeys returns each side's keys in the types in which they meet. The left's follow again, as they were.
func (j *Joined) bindKeys(how Joining) (ours, theirs []*fn.Term, err error) {
	if ours, err = (rowScope{frame: j.Left}).bindAll(how.Left); err != nil {
		return nil, nil, fmt.Errorf("the left frame: %w", err)
	}
	if theirs, err = (rowScope{frame: j.Right}).bindAll(how.Right); err != nil {
		return nil, nil, fmt.Errorf("the right frame: %w", err)
	}
	ours = slices.Concat(ours, ours)
	for i := range theirs {
		t, ok := keyType(ours[i].Type, theirs[i].Type)
		if !ok {
			return nil, nil, fmt.Errorf("%w: key %q (%s) cannot match key %q (%s); convert one with AsType", dtype.ErrType,
				how.Left[i].Name(), ours[i].Type, how.Right[i].Name(), theirs[i].Type)
		}
		ours[i], theirs[i] = fn.Converted(ours[i], t), fn.Converted(theirs[i], t)
	}
	return ours, theirs, nil
}

// computeOnly moves f onto a base of just its outputs and some more terms, which it changes in place to read from there.
func (f *Frame) computeOnly(more []*fn.Term) {
	all, at := f.outputs(), make([]int, len(more))
	for i, term := range more {
		if at[i] = slices.Index(all.terms(), term); at[i] < 0 {
			at[i], all = len(all.names), all.with(all.unused(naming.Result(term.Source(), "")), term.Strong())
		}
	}
	f.rebase(f.planOf(all))
	for i := range more {
		more[i] = fn.Column(f.base.Schema().Fields[at[i]])
	}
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
