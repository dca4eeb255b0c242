package window

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/group"
)

// This file has what is the same whether the shares of a partition lie on disk or on other machines.

// Needs is a step's calls by what a share of its rows needs of the others.
type Needs map[Need][]Call

// NeedsOf sorts out calls over rows with this schema. If their step has an order, it reports whether the rows must be put in it.
func NeedsOf(calls []Call, schema *dtype.Schema, hasOrder bool) (needs Needs, sorts bool) {
	needs = Needs{}
	for _, c := range calls {
		need := c.Need(schema, hasOrder)
		needs[need], sorts = append(needs[need], c), sorts || need != NeedsAggregate || c.Ordered(schema)
	}
	return needs, sorts && hasOrder
}

// Aggregates returns those whose answers over all shares every row gets.
func (n Needs) Aggregates(schema *dtype.Schema) (all []group.Aggregate) {
	for _, c := range n[NeedsAggregate] {
		all = append(all, c.Aggregate(schema))
	}
	return all
}

// Placed returns the calls that need a carry and then those that need only their place, for the share that starts at row
// first of so many. Unless it is the first, summaries has what the former gave in the role [Summary] on the share before.
func (n Needs) Placed(first, rows int, summaries []column.Column) []Call {
	calls := slices.Concat(n[NeedsCarry], n[NeedsPlace])
	for i := range calls {
		if calls[i].Share.First, calls[i].Share.Rows = int64(first), int64(rows); i < len(summaries) {
			calls[i].Share.Carry = ReadCarry(summaries[i].Bytes(0))
		}
	}
	return calls
}

// InRole returns the calls in another role.
func InRole(calls []Call, role Role) []Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Share.Role = role
	}
	return calls
}
