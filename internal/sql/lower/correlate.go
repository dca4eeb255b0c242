package lower

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

func (l *lowerer) freeColumns(n plan.Node) []dtype.Field {
	free, known := l.free[n]
	if known {
		return free
	}
	for _, input := range n.Inputs() {
		free = append(free, l.freeColumns(input)...)
	}
	// All other steps read only columns that store has put in their input.
	fn.Rewrite(plan.Terms(n), func(t *fn.Term) *fn.Term {
		if t.IsColumn() && !slices.ContainsFunc(n.Inputs(), func(input plan.Node) bool { return input.Schema().Index(t.Name) >= 0 }) {
			free = append(free, dtype.Field{Name: t.Name, Type: t.Type})
		}
		return t
	})
	l.free[n] = without(free, nil)
	return l.free[n]
}

// outerColumns returns the columns of outer that a subquery reads.
func (l *lowerer) outerColumns(sub, outer plan.Node) (read []dtype.Field) {
	for _, f := range l.freeColumns(sub) {
		if outer.Schema().Index(f.Name) >= 0 {
			read = append(read, f)
		}
	}
	return read
}

// correlate returns a plan that reads no column of outer, and the conditions on which its rows are those that
// sub has for a row of outer. Columns of queries further out stay as they are, until their turn comes.
func (l *lowerer) correlate(sub, outer plan.Node) (plan.Node, []*fn.Term) {
	if n, conditions, ok := l.pull(sub, outer); ok {
		return n, conditions
	}
	return l.forEachValue(sub, outer)
}

// pull is correlate for a plan whose outer columns stand only in conditions that can move to its top. That is most.
func (l *lowerer) pull(n, outer plan.Node) (_ plan.Node, conditions []*fn.Term, ok bool) {
	p, known := l.pulls[[2]plan.Node{n, outer}]
	if !known {
		p.node, p.conditions, p.ok = l.pullOnce(n, outer)
		l.pulls[[2]plan.Node{n, outer}] = p
	}
	return p.node, slices.Clip(p.conditions), p.ok
}

type pulled struct {
	node       plan.Node
	conditions []*fn.Term
	ok         bool
}

func (l *lowerer) pullOnce(n, outer plan.Node) (_ plan.Node, conditions []*fn.Term, ok bool) {
	if l.outerColumns(n, outer) == nil {
		return n, nil, true
	}
	if j, isJoin := n.(*plan.Join); isJoin {
		return l.pullJoin(j, outer)
	} else if len(n.Inputs()) > 1 {
		return nil, nil, false
	}
	input, conditions, ok := l.pull(n.Inputs()[0], outer)
	if !ok {
		return nil, nil, false
	}
	switch n := n.(type) {
	case *plan.Filter:
		own, moved := partition(n.Conditions, outer)
		return filter(input, own...), append(conditions, moved...), true
	case *plan.Project:
		return carrying(n, input, input.Schema().Fields), conditions, !reads(outer.Schema(), n.Terms...)
	case *plan.Sort:
		return input, conditions, true
	case *plan.Aggregate:
		if len(n.Keys) > 0 { // without keys it has a row even for no rows
			return l.pullAggregate(n, input, conditions, outer)
		}
	case *plan.Window:
		if input, keys, conditions, ok := l.correlationKeys(input, conditions, outer); ok {
			return partitioned(n, input, keys), conditions, true
		}
	}
	return nil, nil, false
}

// partition splits conditions by whether they read outer.
func partition(conditions []*fn.Term, outer plan.Node) (own, correlated []*fn.Term) {
	for _, condition := range conditions {
		if reads(outer.Schema(), condition) {
			correlated = append(correlated, condition)
		} else {
			own = append(own, condition)
		}
	}
	return own, correlated
}

// carrying returns a projection over another input, which also passes on some of that input's columns.
func carrying(p *plan.Project, input plan.Node, fields []dtype.Field) plan.Node {
	more := without(fields, p.Schema().Fields)
	return plan.NewProject(input, append(p.Schema().Names(), namesOf(more)...), slices.Concat(p.Terms, fn.ColumnsOf(more)))
}

// partitioned returns a window step over another input, with further keys.
func partitioned(w *plan.Window, input plan.Node, keys []dtype.Field) plan.Node {
	spec := w.WindowSpec
	spec.Partition = slices.Concat(spec.Partition, slices.DeleteFunc(namesOf(keys), func(name string) bool { return slices.Contains(spec.Partition, name) }))
	return plan.NewWindow(input, spec)
}

// regrouped returns an aggregation over another input, with further keys.
func regrouped(a *plan.Aggregate, input plan.Node, keys []dtype.Field) plan.Node {
	return plan.NewAggregate(input, slices.Concat(a.Keys, without(keys, a.Keys)), a.Aggregates, plan.Whole, 0)
}

func (l *lowerer) pullJoin(j *plan.Join, outer plan.Node) (_ plan.Node, conditions []*fn.Term, ok bool) {
	left, conditions, leftOK := l.pull(j.Inputs()[0], outer)
	right, fromRight, rightOK := l.pull(j.Inputs()[1], outer)
	own, moved := partition(j.Conditions, outer)
	moved = append(moved, fromRight...)
	if !leftOK || !rightOK || j.Kind == plan.Full || j.Kind != plan.Inner && moved != nil {
		return nil, nil, false
	}
	// Both may now carry the columns of a CTE that both read.
	if len(without(right.Schema().Fields, left.Schema().Fields)) < len(right.Schema().Fields) {
		return nil, nil, false
	}
	return plan.NewJoin(left, right, j.JoinSpec, own...), append(conditions, moved...), true
}

func (l *lowerer) pullAggregate(a *plan.Aggregate, input plan.Node, conditions []*fn.Term, outer plan.Node) (plan.Node, []*fn.Term, bool) {
	input, keys, conditions, ok := l.correlationKeys(input, conditions, outer)
	if !ok {
		return nil, nil, false
	}
	return regrouped(a, input, keys), conditions, true
}

// correlationKeys stores the inner side of equalities with outer values. The rows for one outer row are then those with one key.
func (l *lowerer) correlationKeys(n plan.Node, conditions []*fn.Term, outer plan.Node) (_ plan.Node, keys []dtype.Field, onKeys []*fn.Term, ok bool) {
	for _, condition := range conditions {
		if !reads(n.Schema(), condition) {
			onKeys = append(onKeys, condition)
			continue
		} else if condition.Func != fn.Eq {
			return nil, nil, nil, false
		}
		inner, value := condition.Args[0], condition.Args[1]
		if reads(n.Schema(), value) {
			inner, value = value, inner
		}
		if reads(n.Schema(), value) || reads(outer.Schema(), inner) {
			return nil, nil, nil, false
		}
		var key []dtype.Field
		n, key = l.store(n, []*fn.Term{inner})
		keys, onKeys = append(keys, key...), append(onKeys, bound(fn.Eq, value, fn.Column(key[0])))
	}
	return n, without(keys, nil), onKeys, true
}
