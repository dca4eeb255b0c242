package query

import (
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// reduced is one of Spark's own aggregates, with the name of its result.
type reduced struct {
	name, function string
	args           []string
}

func (r reduced) inGroup() string {
	if r.function == dialect.CountDistinct {
		return sql("count(DISTINCT $1)", r.args[0])
	}
	return r.function + "(" + strings.Join(r.args, ", ") + ")"
}

func (r reduced) inWindow(window string) string {
	if r.function == dialect.CountDistinct {
		return sql("bigint(size(collect_set($1) OVER ($2)))", r.args[0], window)
	}
	return sql("$1 OVER ($2)", r.inGroup(), window)
}

// reducer lists the aggregates that one set of rows needs, each once.
type reducer struct {
	*scope
	all []reduced
}

func (r *reducer) Of(function string, args ...string) string {
	at := slices.IndexFunc(r.all, func(other reduced) bool { return other.function == function && slices.Equal(other.args, args) })
	if at < 0 {
		at, r.all = len(r.all), append(r.all, reduced{r.Fresh(function), function, args})
	}
	return r.all[at].name
}

func (r *reducer) inGroups() string {
	return dialect.Join(r.all, ", ", func(_ int, one reduced) string { return one.inGroup() + " AS " + one.name })
}

func (c *compiler) aggregate(n *plan.Aggregate, ordered bool) relation {
	input := c.relation(n.Input(), slices.ContainsFunc(n.Aggregates, group.Aggregate.Ordered))
	groups := &reducer{scope: c.scope(input, nil, nil)}
	out := relation{rows: 1, exact: len(n.Keys) == 0, risky: len(n.Aggregates) > 0 || input.risky}
	var keys []string
	for _, field := range n.Keys {
		name := groups.column(field.Name)
		if out = out.with(field, name); !slices.Contains(keys, name) {
			keys = append(keys, name)
		}
	}
	for _, a := range n.Aggregates {
		call := dialect.Reduction{Name: a.Func.Name, Label: a.Shown(), Params: a.Params, Result: a.Result.Type}
		if keys == nil {
			call.Large = groups.allRows()
		}
		for _, arg := range a.Args {
			call.Args, call.Types = append(call.Args, groups.column(arg.Name)), append(call.Types, arg.Type)
		}
		out = out.with(a.Result, dialect.Typed(c.Reduce(groups, call), a.Result.Type))
	}
	if len(groups.all) == 0 {
		groups.Of("count", "1")
	}
	out.weight = groups.weight
	if keys == nil {
		return out.over(groups.selecting(groups.inGroups()))
	}
	// Any order will do, so long as it is the same each time.
	for i := 0; ordered && i < len(keys); i++ {
		out.order = append(out.order, key{sql: keys[i]})
	}
	out.rows, out.grouped = groups.rows, true
	return out.over(groups.selecting(strings.Join(keys, ", ")+", "+groups.inGroups(), "GROUP BY "+strings.Join(keys, ", ")))
}
