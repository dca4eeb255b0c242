package plan

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

func (j *Join) pruned(need needs, ordered bool) Node {
	left, right := j.inputs[0].Schema(), j.inputs[1].Schema()
	width, spec := len(left.Fields), j.JoinSpec
	needLeft, needRight := slices.Clip(need[:width]), make(needs, len(right.Fields))
	checksLeft, checksRight := j.checks()
	if j.Kind.HasRight() {
		copy(needRight, need[width:])
	} else if j.Kind == Mark && !need[width] && !checksLeft && !checksRight {
		return prune(j.inputs[0], needLeft, ordered)
	}
	for _, key := range j.Keys {
		needLeft.add(left, key.Left)
		needRight.add(right, key.Right)
	}
	if j.Kind == AsOf {
		needLeft.add(left, j.AsOf.Left)
		needRight.add(right, j.AsOf.Right)
	}
	fn.Columns(j.Conditions, func(name string) {
		if left.Index(name) >= 0 {
			needLeft.add(left, name)
		} else {
			needRight.add(right, name)
		}
	})
	spec.Unordered = spec.Unordered || !ordered
	return NewJoin(narrow(j.inputs[0], needLeft, !spec.Unordered || j.AsOf.Sorted),
		narrow(j.inputs[1], needRight, !spec.Unordered && j.Kind.HasRight() || j.Kind == AsOf), spec, j.Conditions...)
}

// filtered makes the conditions those of an inner join, turns a join whose added rows they drop into
// one without them, and tests those on the left columns before a join that leaves these as they are.
func (j *Join) filtered(f *Filter) Node {
	left, right, spec, conditions := j.inputs[0], j.inputs[1], j.JoinSpec, conjuncts(f.Conditions)
	demands := func(side Node) bool {
		return slices.ContainsFunc(conditions, func(t *fn.Term) bool { return needsRow(t, side.Schema()) })
	}
	switch {
	case j.Kind == Inner:
		return NewJoin(left, right, spec, slices.Concat(j.Conditions, conditions)...)
	case j.Kind == Left && demands(right), j.Kind == Full && demands(left):
		spec.Kind = [...]JoinKind{Left: Inner, Full: Left}[j.Kind]
		return f.WithInputs(settle(NewJoin(left, right, spec, j.Conditions...)))
	case j.Kind == Mark:
		if marked := j.marked(conditions); marked != nil {
			return marked
		}
	}
	if checked, _ := j.checks(); checked || j.Kind == Full {
		return nil
	}
	var below, above []*fn.Term
	for _, t := range conditions {
		if keepsAll := j.Kind != Semi && j.Kind != Anti; readsOnly(t, left.Schema()) && (keepsAll && above == nil || !fn.CanFail(t)) {
			below = append(below, t)
		} else {
			above = append(above, t)
		}
	}
	if below == nil {
		return nil
	}
	return filtering(j.WithInputs(filtering(left, below), right), above)
}

// filtering returns the settled filter, or n itself if there is no condition.
func filtering(n Node, conditions []*fn.Term) Node {
	if len(conditions) == 0 {
		return n
	}
	return settle(NewFilter(n, conditions...))
}

// marked returns a semi or anti join for a condition that is the mark or its opposite, or nil if there is none.
func (j *Join) marked(conditions []*fn.Term) Node {
	for i, t := range conditions {
		spec, value := j.JoinSpec, uint64(1)
		if spec.Kind = Semi; t.Func == fn.Not {
			spec.Kind, t, value = Anti, t.Args[0], 0
		}
		if t.IsColumn() && t.Name == j.Mark {
			kept := settle(NewJoin(j.inputs[0], j.inputs[1], spec, j.Conditions...))
			mark := fn.Literal(column.OfBits(1, column.Bitmap{value}, nil))
			return filtering(settle(&Project{over(kept, j.schema), append(fn.ColumnsOf(kept.Schema().Fields), mark)}), slices.Delete(conditions, i, i+1))
		}
	}
	return nil
}

// placeConditions tests a join's conditions on one input alone before the join, and turns its equalities into keys.
// They then see more rows, so they must be ones that cannot fail, or the first that every pair meets.
func placeConditions(n Node) Node {
	j := n.(*Join)
	if len(j.Conditions) == 0 || j.Kind == AsOf {
		return nil
	}
	left, right := j.inputs[0].Schema(), j.inputs[1].Schema()
	checksLeft, checksRight := j.checks()
	var onLeft, onRight, rest, leftKeys, rightKeys []*fn.Term
	for _, t := range conjuncts(j.Conditions) {
		safe := !fn.CanFail(t)
		x, y := equated(t, left, right)
		switch {
		case safe && readsOnly(t, right) && !checksRight && j.Kind != Full:
			onRight = append(onRight, t)
		case safe && readsOnly(t, left) && !checksLeft && (j.Kind == Inner || j.Kind == Semi):
			onLeft = append(onLeft, t)
		case x != nil && !checksLeft && !checksRight && (safe || len(j.Keys)+len(leftKeys)+len(rest) == 0):
			leftKeys, rightKeys = append(leftKeys, x), append(rightKeys, y)
		default:
			rest = append(rest, t)
		}
	}
	if onLeft == nil && onRight == nil && leftKeys == nil {
		return nil
	}
	keys := make([]keyTerms, len(leftKeys))
	for i := range keys {
		keys[i] = keyTerms{left: leftKeys[i], right: rightKeys[i]}
	}
	return joinOn(filtering(j.inputs[0], onLeft), filtering(j.inputs[1], onRight), j.JoinSpec, keys, rest)
}

// equated returns the two sides of an equality between the columns of left and those of right, or nil.
func equated(t *fn.Term, left, right *dtype.Schema) (x, y *fn.Term) {
	if t.Func != fn.Eq || t.Args[0].Value != nil || t.Args[1].Value != nil || !canBeKey(t.Args[0].Type, t.Args[1].Type) {
		return nil, nil
	}
	for i := range 2 {
		if x, y = t.Args[i], t.Args[1-i]; readsOnly(x, left) && readsOnly(y, right) {
			return x, y
		}
	}
	return nil, nil
}

func canBeKey(x, y dtype.Type) bool { return x == y && !x.IsNested() && x != dtype.Null }

// keyTerms is a key that may yet have to be computed.
type keyTerms struct {
	left, right    *fn.Term
	missingMatches bool
}

// joinOn returns the join with further keys. The columns that it computes for them are hidden again.
func joinOn(left, right Node, spec JoinSpec, keys []keyTerms, conditions []*fn.Term) Node {
	visible := NewJoin(left, right, spec).schema
	name := func(side *Node, t *fn.Term) string {
		if t.IsColumn() {
			return t.Name
		}
		s := (*side).Schema()
		name := dtype.NewSchema(slices.Concat(visible.Fields, left.Schema().Fields, right.Schema().Fields)...).Unused("#key")
		*side = settle(NewProject(*side, append(s.Names(), name), append(fn.ColumnsOf(s.Fields), t)))
		return name
	}
	for _, key := range keys {
		spec.Keys = append(slices.Clip(spec.Keys), JoinKey{name(&left, key.left), name(&right, key.right), key.missingMatches})
	}
	j := NewJoin(left, right, spec, conditions...)
	if len(j.schema.Fields) == len(visible.Fields) {
		return j
	}
	return selecting(settle(j), visible.Fields)
}
