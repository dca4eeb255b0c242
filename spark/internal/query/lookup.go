package query

import (
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// lookUp sends the few right rows to every task. The left rows then stay in order, and need no sort.
func (c *compiler) lookUp(n *plan.Join, left, right relation) relation {
	_, names := n.KeyNames()
	on := slices.Clone(n.Keys)
	unique, complete := c.survey(right, names)
	for i := 0; complete && i < len(on); i++ {
		on[i].MissingMatches = false // which spares Spark a second key for each
	}
	if unique || !n.Kind.HasRight() {
		right.order = nil
		right = c.sealed(right, "")
		out := c.broadcast(n.Kind, on, left, right)
		if n.Kind.HasRight() {
			out.columns = slices.Concat(out.columns, right.columns)
		}
		return out
	}

	// Spark promises no order among the matches of a row, so they travel as one list.
	lists, table := &reducer{scope: c.scope(right, nil, nil)}, relation{}
	var values []string
	for _, column := range lists.columns {
		if values = append(values, column.sql); slices.Contains(names, column.Name) {
			table = table.with(column.Field, column.sql)
		}
	}
	keys := keysOf(lists.relation, names)
	table = table.with(dtype.Field{}, dialect.InOrder(lists, dialect.Tuple(values...)))
	table.risky, table.weight = right.risky, right.weight
	table = c.sealed(table.over(lists.selecting(keys+", "+lists.inGroups(), "GROUP BY "+keys)), "")

	at, row := c.Fresh("at"), c.Fresh("row")
	out := c.broadcast(n.Kind, on, left, table).adding(sql("$1($2) AS ($3, $4)", exploding(n.Kind == plan.Left), table.columns[len(table.columns)-1].sql, at, row))
	out.order, out.rows = append(out.order, key{sql: at}), many
	for i, column := range lists.columns {
		out = out.with(column.Field, dialect.Field(row, i))
	}
	return out
}

// keysOf lists some plain columns, each once.
func keysOf(r relation, names []string) string {
	var keys []string
	for _, name := range names {
		keys = append(keys, r.column(name))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(keys))), ", ")
}

// survey asks whether the keys of a few rows are all different, and all present.
func (c *compiler) survey(r relation, names []string) (unique, complete bool) {
	r.order = nil
	r = c.gathered(r)
	keys, flag := keysOf(r, names), dtype.Field{Type: dtype.Bool}
	groups := r.over(r.selecting(sql("count(1) AS size, count($1) AS present", keys), "GROUP BY "+keys))
	t := c.fetch(groups.selecting("count_if(size > 1) = 0, count_if(present = 0) = 0"), flag, flag)
	return t.Len > 0 && t.Columns[0].Bits().Get(0), t.Len > 0 && t.Columns[1].Bits().Get(0)
}

// broadcast returns the left rows, with the names of the right ones there to read.
func (c *compiler) broadcast(kind plan.JoinKind, on []plan.JoinKey, left, right relation) relation {
	left, name := c.sealed(left, ""), c.Fresh("right")
	out := left.thinned()
	out.from = sql("$1\n$2 $3 $4 ON $5", left.from, joinKinds[kind], right.from, name, c.matching(on, nil, relation{columns: slices.Concat(left.columns, right.columns)}))
	out.risky, out.weight = left.risky || right.risky, left.weight+right.weight
	return out.over(out.selecting(sql("/*+ BROADCAST($1) */ *", name)))
}
