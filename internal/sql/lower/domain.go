package lower

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// domain is the distinct values of the outer columns that a subquery reads.
type domain struct {
	*lowerer
	outer, values plan.Node
	fields        []dtype.Field
	done          map[plan.Node]plan.Node
}

// forEachValue is correlate for any plan: it computes the subquery for all values of its outer columns at once.
func (l *lowerer) forEachValue(sub, outer plan.Node) (plan.Node, []*fn.Term) {
	fields := l.outerColumns(sub, outer)
	d := domain{l, outer, distinctRows(outer, fields), fields, map[plan.Node]plan.Node{}}
	rows, copies := d.apart(d.push(sub))
	conditions := make([]*fn.Term, len(fields))
	for i, f := range fields {
		conditions[i] = l.sameFields(f, copies[i])
	}
	return rows, conditions
}

// apart gives the domain's columns in n new names, which it returns.
func (d domain) apart(n plan.Node) (plan.Node, []dtype.Field) {
	names, copies := n.Schema().Names(), make([]dtype.Field, len(d.fields))
	for i, f := range d.fields {
		copies[i] = d.newField(f.Name, f.Type)
		names[n.Schema().Index(f.Name)] = copies[i].Name
	}
	return plan.NewProject(n, names, fn.ColumnsOf(n.Schema().Fields)), copies
}

// push returns the rows that n has for each value of the domain, beside that value under the outer columns' own names.
func (d domain) push(n plan.Node) plan.Node {
	if d.done[n] == nil {
		d.done[n] = d.pushOnce(n)
	}
	return d.done[n]
}

func (d domain) correlated(n plan.Node) bool { return d.outerColumns(n, d.outer) != nil }

func (d domain) pushOnce(n plan.Node) plan.Node {
	if !d.correlated(n) {
		return d.join(d.values, n, plan.JoinSpec{})
	}
	switch n := n.(type) {
	case *plan.Project:
		return carrying(n, d.push(n.Input()), d.fields)
	case *plan.Window:
		return partitioned(n, d.push(n.Input()), d.fields)
	case *plan.Aggregate:
		return d.aggregate(n)
	case *plan.Slice:
		return d.slice(n)
	case *plan.Join:
		return d.pushJoin(n)
	case *plan.Union:
		fields := slices.Concat(n.Schema().Fields, d.fields)
		inputs := make([]plan.Node, len(n.Inputs()))
		for i, input := range n.Inputs() {
			inputs[i] = plan.NewProject(d.push(input), namesOf(fields), fn.ColumnsOf(fields))
		}
		return plan.NewUnion(inputs...)
	}
	return n.WithInputs(d.push(n.Inputs()[0]))
}

func (d domain) aggregate(a *plan.Aggregate) plan.Node {
	groups := regrouped(a, d.push(a.Input()), d.fields)
	if len(a.Keys) > 0 {
		return groups
	}
	groups, copies := d.apart(groups)
	all := d.join(d.values, groups, plan.JoinSpec{Kind: plan.Left, Keys: nullSafeKeys(d.fields, copies)})
	fields := slices.Concat(a.Schema().Fields, d.fields)
	return plan.NewProject(all, namesOf(fields), orEmpty(a.Aggregates, fn.ColumnsOf(fields)))
}

// orEmpty returns terms for which a group that a left join did not find is a group of no rows.
func orEmpty(aggregates []group.Aggregate, terms []*fn.Term) []*fn.Term {
	return fn.Rewrite(terms, func(t *fn.Term) *fn.Term {
		if slices.ContainsFunc(aggregates, func(a group.Aggregate) bool { return t.IsColumn() && a.Result.Name == t.Name && counts(a.Func) }) {
			return call(fn.FillNA, t, integer(0))
		}
		return t
	})
}

func (d domain) slice(s *plan.Slice) plan.Node {
	input := s.Input()
	var order []plan.SortKey
	if sort, ok := input.(*plan.Sort); ok {
		input, order = sort.Input(), sort.Keys
	}
	rows, number := d.numbered(d.push(input), d.fields, order)
	return filter(rows, call(fn.Le, fn.Column(number), integer(int64(s.Stop))), call(fn.Gt, fn.Column(number), integer(int64(s.Start))))
}

func (d domain) pushJoin(j *plan.Join) plan.Node {
	left, right, spec := j.Inputs()[0], j.Inputs()[1], j.JoinSpec
	switch {
	case !d.correlated(right) && spec.Kind != plan.Full:
		return j.WithInputs(d.push(left), right)
	case !d.correlated(left) && spec.Kind == plan.Inner:
		return j.WithInputs(left, d.push(right))
	}
	right, copies := d.apart(d.push(right))
	spec.Keys = slices.Concat(spec.Keys, nullSafeKeys(d.fields, copies))
	joined := plan.NewJoin(d.push(left), right, spec, j.Conditions...)
	terms := fn.ColumnsOf(slices.Concat(j.Schema().Fields, d.fields))
	for i := 0; spec.Kind == plan.Full && i < len(copies); i++ {
		at := len(j.Schema().Fields) + i
		terms[at] = call(fn.FillNA, terms[at], fn.Column(copies[i]))
	}
	return plan.NewProject(joined, append(j.Schema().Names(), namesOf(d.fields)...), terms)
}
