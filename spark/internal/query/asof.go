package query

import (
	"cmp"
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// asOf sorts the rows of both inputs together, and gives each left row the nearest right one before or after it.
func (c *compiler) asOf(n *plan.Join, left, right relation) relation {
	if n.AsOf.Sorted {
		left, right = c.rising(left, n.AsOf.Left, "left"), c.rising(right, n.AsOf.Right, "right")
	}
	left, right = c.plain(left), c.plain(right)
	fields, values := make([]dtype.Field, len(right.columns)), make([]string, len(right.columns))
	for i, column := range right.columns {
		fields[i], values[i] = column.Field, column.sql
	}
	on := slices.IndexFunc(fields, func(f dtype.Field) bool { return f.Name == n.AsOf.Right })
	row := dtype.Field{Name: n.Schema().Unused("#right"), Type: dtype.Struct(fields...)}

	// The right rows take the shape of the left, with their keys in the same columns.
	offered, sources := c.present(right, values[on]), map[string]string{n.AsOf.Left: values[on]}
	for _, k := range n.Keys {
		if sources[k.Left] = right.column(k.Right); !k.MissingMatches {
			offered = c.present(offered, sources[k.Left])
		}
	}
	offered.columns = nil
	for _, column := range left.columns {
		offered = offered.with(column.Field, cmp.Or(sources[column.Name], dialect.Missing(column.Type)))
	}
	both := c.union([]relation{left.with(row, dialect.Missing(row.Type)), offered.with(row, dialect.Tuple(values...))}, true)

	partition, _ := n.KeyNames()
	var found []dtype.Field
	for _, forward := range []bool{false, true} {
		if n.AsOf.Direction == plan.Backward && forward || n.AsOf.Direction == plan.Forward && !forward {
			continue
		}
		s := c.scope(both, partition, func(r relation) []key {
			return []key{{sql: r.column(n.AsOf.Left)}, {sql: r.order[0].sql, descending: forward == n.AsOf.Strict}}
		})
		rows, nth := s.frame(soFar), int64(-1)
		if forward {
			rows, nth = s.frame(fromHere), 1
		}
		nearest := sql("IF($1 IS NULL, NULL, $2)", s.column(n.AsOf.Left), dialect.Field(c.Nth(rows, s.column(row.Name), nth, true), 0))
		found = append(found, dtype.Field{Name: n.Schema().Unused(sql("#found$1", forward)), Type: row.Type})
		both = s.done().with(found[len(found)-1], nearest)
	}
	both = c.plain(both)
	both = c.checked(both, "("+both.order[0].sql+" = 0)") // or Spark might not even read the right rows
	both.rows = left.rows

	match := c.nearest(n.AsOf, both, found, on)
	both.columns = both.columns[:len(left.columns)]
	return c.matched(c.plain(both.with(row, match)), n.Conditions, fields)
}

// nearest picks among the right rows that were found, whose values stand in one of their fields.
func (c *compiler) nearest(search plan.AsOfKey, r relation, found []dtype.Field, on int) string {
	own := r.output(search.Left)
	distance := func(row string) string {
		if own.Type.IsFloat() {
			return sql("IF($1 = $2, 0D, abs(double($1) - $2))", own.sql, dialect.Field(row, on))
		}
		return sql("abs(CAST($1 AS DECIMAL(20,0)) - CAST($2 AS DECIMAL(20,0)))", dialect.Number(own.sql, own.Type), dialect.Number(dialect.Field(row, on), own.Type))
	}
	match := r.column(found[0].Name)
	if len(found) > 1 {
		after, wins := r.column(found[1].Name), map[bool]string{false: "<", true: "<="}[search.Direction == plan.NearestOrLater]
		match = sql("IF($1 IS NULL OR $3 $4 $5, $2, $1)", match, after, distance(after), wins, distance(match))
	}
	switch {
	case !search.Limited:
		return match
	case own.Type.IsFloat():
		return sql("IF($1 <= abs($2), $3, NULL)", distance(match), dialect.Double(search.FloatTolerance), match)
	}
	return sql("IF($1 <= $2BD, $3, NULL)", distance(match), search.Tolerance, match)
}

// matched turns r's last column, a right row, into its fields. They are missing unless the conditions hold.
func (c *compiler) matched(r relation, conditions []*fn.Term, fields []dtype.Field) relation {
	last := len(r.columns) - 1
	spread := func(row string) relation {
		out := r
		out.columns = r.columns[:last]
		for i, f := range fields {
			out = out.with(f, dialect.Field(row, i))
		}
		return out
	}
	row := r.columns[last].sql
	if len(conditions) > 0 {
		tests := c.Terms(dialect.Rows{Column: spread(row).column}, conditions, 0)
		kept := c.Fresh("kept")
		r, row = r.adding(sql("IF($1, $2, NULL) AS $3", inTurn(append([]string{"(" + row + " IS NOT NULL)"}, tests...)), row, kept)), kept
	}
	return spread(row)
}

// rising fails if a column falls or has a missing value.
func (c *compiler) rising(r relation, name, side string) relation {
	s := c.scope(r, nil, nil)
	x := s.column(name)
	previous := s.frame(span{start: "-1", end: "-1"}).Of("lead", x, "-1")
	keys := "the " + side + " keys of an as-of merge must be "
	failure := sql("IF($1 IS NULL, $2, $3)", x, c.Raise(errors.New(keys+"present; use DropNA first")),
		c.Raisef(keys+"sorted, but %s follows %s; use SortValues first", s.output(name).Type, x, previous))
	return c.requiring(s.done(), sql("$1 IS NULL OR $1 < $2", x, previous), failure)
}
