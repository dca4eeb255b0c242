package handle

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
)

// withEmptyGroups returns the columns of schema: each row of keys in order, with its group's answers or else those for no rows.
// Match has, as a term over keys, what each of the groups' keys must equal.
func withEmptyGroups(groups *plan.Aggregate, keys plan.Node, match []*fn.Term, schema *dtype.Schema) (plan.Node, error) {
	noRows := plan.NewAggregate(plan.NewTable(vec.Empty(groups.Input().Schema())), nil, groups.Aggregates, plan.Whole, 0)
	ofNothing, err := local.Backend{}.Run(context.Background(), noRows)
	if err != nil {
		return nil, err
	}
	marker := fn.Literal(column.OfBits(1, column.Bitmap{1}, nil))
	wanted := numbered("#wanted", slices.Concat(match, fn.ColumnsOf(keys.Schema().Fields))).over(keys)
	found := numbered("#found", append(fn.ColumnsOf(groups.Schema().Fields), marker)).over(groups)
	left, right, n := wanted.Schema().Fields, found.Schema().Fields, len(match)
	terms := fn.ColumnsOf(slices.Concat(left[n:], right[n:len(schema.Fields)]))
	for i := range terms[n:] {
		if answer := ofNothing.Columns[i]; answer.Has(0) {
			if terms[n+i], err = fn.Apply(fn.When, fn.Column(right[len(right)-1]), terms[n+i], fn.Literal(answer)); err != nil {
				return nil, err
			}
		}
	}
	return plan.NewProject(joinOn(wanted, wanted.Schema().Names()[:n], found, plan.JoinSpec{Kind: plan.Left}), schema.Names(), terms), nil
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
	return withEmptyGroups(groups, all, fn.ColumnsOf(groups.Keys), groups.Schema())
}
