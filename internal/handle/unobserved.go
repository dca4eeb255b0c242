package handle

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// WithEmptyGroups returns groups and then each further row of keys, which has their types, with the answers for no rows.
func WithEmptyGroups(groups *plan.Aggregate, keys plan.Node) plan.Node {
	schema, spec := groups.Schema(), plan.JoinSpec{Kind: plan.Anti}
	var wanted columns
	for i, key := range groups.Keys {
		name := wanted.include(schema.Unused("#wanted"+key.Name), fn.Column(keys.Schema().Fields[i]))
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: name, Right: key.Name, MissingMatches: true})
	}
	noRows := plan.NewAggregate(plan.NewTable(vec.Empty(groups.Input().Schema())), nil, groups.Aggregates, plan.Whole, 0)
	empty := plan.NewJoin(plan.NewJoin(wanted.over(keys), groups, spec), noRows, plan.JoinSpec{})
	return plan.NewUnion(groups, plan.NewProject(empty, schema.Names(), fn.ColumnsOf(empty.Schema().Fields)))
}

// withUnobserved adds the groups that make every category meet every other, and every value that the other keys have.
func withUnobserved(groups *plan.Aggregate) (plan.Node, error) {
	if !slices.ContainsFunc(groups.Keys, func(key dtype.Field) bool { return key.Type.IsCategory() }) {
		return groups, nil
	}
	var all plan.Node
	for _, key := range groups.Keys {
		values := plan.Node(plan.NewProject(groups, []string{key.Name}, []*fn.Term{fn.Column(key)}))
		if key.Type.IsCategory() {
			codes := column.Of(key.Type, mem.Iota(make([]uint32, len(key.Type.Categories())), 0), nil)
			values = plan.NewUnion(values, plan.NewTable(&column.Table{Schema: values.Schema(), Columns: []column.Column{codes}, Len: codes.Len}))
		}
		values = plan.NewSort(plan.NewAggregate(values, []dtype.Field{key}, nil, plan.Whole, 0), []plan.SortKey{{Column: key.Name}}, plan.End)
		if all != nil {
			values = plan.NewJoin(all, values, plan.JoinSpec{})
		}
		all = values
	}
	return WithEmptyGroups(groups, all), nil
}
