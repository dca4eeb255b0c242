package main

import (
	"fmt"
	"slices"
	"strings"
)

// source is a query, or a part of FROM, with its columns.
type source struct {
	sql     string
	columns []value
}

func joined(values []value, suffix func() string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.sql + suffix()
	}
	return strings.Join(texts, ", ")
}

func nothing() string { return "" }

func (g *generator) direction() string {
	return pick(g, "", "", " DESC", " NULLS FIRST", " DESC NULLS FIRST", " ASC NULLS LAST")
}

func (g *generator) someKinds() []kind {
	wanted := make([]kind, 1+g.IntN(4))
	for i := range wanted {
		wanted[i] = pick(g, kinds...)
	}
	return wanted
}

// statement returns a whole query. If ordered, the order of its rows is fixed.
func (g *generator) statement(ordered bool) string {
	g.names, g.ctes = 0, nil
	with, s, wanted := "", scope{nesting: pick(g, 0, 1, 1, 1, 2)}, g.someKinds()
	if g.oneIn(6) {
		q := g.query(g.someKinds(), scope{})
		with, g.ctes = "WITH w AS ("+q.sql+") ", []source{{"w", q.columns}}
	}
	if !ordered && g.oneIn(4) {
		return with + g.selection(append(wanted, rough), s).sql
	}
	q := g.query(wanted, s)
	if ordered {
		return with + "SELECT * FROM (" + q.sql + ") o ORDER BY " + joined(q.columns, g.direction)
	}
	return with + q.sql
}

// query returns a query with columns of the wanted kinds.
func (g *generator) query(wanted []kind, s scope) source {
	q := g.selection(wanted, s)
	for g.oneIn(7) {
		operator := pick(g, "UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
		if s.outer != nil && operator != "UNION ALL" { // DuckDB 1.5 miscounts the others' copies in a correlated subquery
			operator = strings.TrimSuffix(operator, " ALL")
		}
		q.sql += " " + operator + " " + g.selection(wanted, s).sql
	}
	if g.oneIn(7) {
		q.sql += fmt.Sprintf(" ORDER BY %s LIMIT %d%s", joined(q.columns, g.direction), g.IntN(6), pick(g, "", "", " OFFSET 2"))
	}
	return q
}

func aliased(q source, alias string) source {
	out := source{sql: q.sql + " " + alias}
	for _, c := range q.columns {
		out.columns = append(out.columns, value{alias + "." + c.sql, c.kind})
	}
	return out
}

func (g *generator) table(s scope) source {
	q := source{sql: pick(g, tableNames...)}
	switch {
	case g.ctes != nil && g.oneIn(2):
		q = g.ctes[0]
	case s.nesting > 0 && g.oneIn(4):
		q = g.query(g.someKinds(), scope{outer: s.outer, nesting: s.nesting - 1})
		q.sql = "(" + q.sql + ")"
	default:
		for _, c := range tableColumns {
			q.columns = append(q.columns, c.value)
		}
	}
	return aliased(q, g.name("x"))
}

// link returns a condition between two sets of columns, most often an equality.
func (g *generator) link(left, right []value) string {
	k := pick(g, integer, integer, integer, pick(g, kinds...))
	return g.leaf(k, scope{columns: left}) + " " + pick(g, "=", "=", "=", "=", "IS NOT DISTINCT FROM", g.comparison()) + " " + g.leaf(k, scope{columns: right})
}

// from returns a FROM clause, and the conditions that its comma joins leave to WHERE.
func (g *generator) from(s scope) (from source, links []string) {
	from = g.table(s)
	for tables := 1; tables < 3 && g.oneIn(2+len(s.outer)/4); tables++ {
		right, how := g.table(s), pick(g, "CROSS", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "LATERAL")
		if how == "LATERAL" {
			q := g.query(g.someKinds(), scope{outer: from.columns})
			right, how = aliased(source{"LATERAL (" + q.sql + ")", q.columns}, g.name("x")), "CROSS"
		}
		both := slices.Concat(from.columns, right.columns)
		on := "(" + g.link(from.columns, right.columns) + ")"
		for g.oneIn(3) {
			on += pick(g, " AND ", " AND ", " OR ") + g.expression(truth, scope{columns: both, nesting: g.IntN(2) * s.nesting}, 1)
		}
		if from.sql += " " + how + " JOIN " + right.sql; how == "CROSS" {
			links = append(links, "("+on+")")
		} else {
			from.sql += " ON " + on
		}
		if how != "SEMI" && how != "ANTI" {
			from.columns = both
		}
	}
	return from, links
}

// rows returns FROM and WHERE, and the scope of the rows that they leave.
func (g *generator) rows(s scope) (string, scope) {
	from, conditions := g.from(s)
	s.columns = from.columns
	for s.outer != nil && len(conditions) < 2 && g.oneIn(2) {
		conditions = append(conditions, "("+g.link(s.columns, s.outer)+")")
	}
	for len(conditions) < 3 && g.IntN(5) < 2 {
		conditions = append(conditions, g.expression(truth, s, 1+g.IntN(2)))
	}
	if conditions == nil {
		return " FROM " + from.sql, s
	}
	return " FROM " + from.sql + " WHERE " + strings.Join(conditions, " AND "), s
}

// groups returns GROUP BY and HAVING, and the scope of the keys and some aggregates.
func (g *generator) groups(wanted []kind, rows scope) (clauses string, s scope) {
	var keys []value
	for range g.IntN(3) {
		key := pick(g, rows.columns...)
		if computed := g.expression(key.kind, scope{columns: rows.columns}, 1); g.oneIn(3) && strings.Contains(computed, "x") && strings.Contains(computed, ".") {
			key.sql = computed
		}
		keys = append(keys, key)
	}
	s = scope{columns: keys, outer: rows.outer}
	// In a correlated subquery, DuckDB 1.5 adds a row of totals that HAVING cannot drop.
	if list := joined(keys, nothing); keys != nil && rows.outer == nil && g.oneIn(4) {
		clauses = " GROUP BY " + pick(g, "ROLLUP ("+list+")", "CUBE ("+list+")", "GROUPING SETS (("+list+"), ("+keys[0].sql+"), ())")
		s.columns = append(s.columns, value{"grouping(" + list + ")", integer})
	} else if keys != nil {
		clauses = " GROUP BY " + list
	}
	for _, k := range append(wanted, integer) {
		s.columns = append(s.columns, value{narrowed(g.aggregate(k, rows), k), k})
	}
	if g.oneIn(4) {
		clauses += " HAVING " + g.expression(truth, s, 1)
		if rows.nesting > 0 && g.oneIn(2) {
			clauses += " OR count(*) " + g.comparison() + " " + g.scalar(integer, scope{nesting: rows.nesting})
		}
	}
	return clauses, s
}

// narrowed keeps a decimal from having 38 digits, since DuckDB rounds other values to unite them with such a one.
func narrowed(sql string, k kind) string {
	if k == exact {
		return "CAST(" + sql + " AS DECIMAL(20,8))"
	}
	return sql
}

func (g *generator) selection(wanted []kind, s scope) source {
	clauses, s := g.rows(s)
	grouped := g.oneIn(3)
	if grouped {
		var more string
		more, s = g.groups(wanted, s)
		clauses += more
	}
	var q source
	var items []string
	windowed := g.oneIn(5)
	for i, k := range wanted {
		item := g.expression(k, s, g.IntN(3))
		if grouped && (k == rough || i == 0) { // so that it does aggregate
			item = s.columns[len(s.columns)-1-len(wanted)+i].sql
		} else if windowed && !g.oneIn(3) {
			item = g.window(k, s)
		}
		q.columns = append(q.columns, value{g.name("c"), k})
		items = append(items, narrowed(item, k)+" AS "+q.columns[i].sql)
	}
	distinct := ""
	if g.oneIn(6) && !slices.Contains(wanted, rough) {
		distinct = "DISTINCT "
	}
	q.sql = "SELECT " + distinct + strings.Join(items, ", ") + clauses
	return q
}

// window returns a call whose answer does not depend on how ties fall.
func (g *generator) window(k kind, s scope) string {
	s.columns = slices.DeleteFunc(slices.Clone(s.columns), func(c value) bool { return c.kind == rough })
	s.outer, s.nesting = nil, 0
	partition, key := "", pick(g, s.columns...)
	if !g.oneIn(3) {
		partition = "PARTITION BY " + pick(g, s.columns...).sql
	}
	// Rows that tie in this order are equal, so that any way to count them gives the same rows.
	total := partition + " ORDER BY " + joined(s.columns, nothing)
	partial := partition + " ORDER BY " + key.sql + g.direction()
	aggregate := g.aggregate(k, s)
	for strings.Contains(aggregate, "DISTINCT") && !strings.HasPrefix(aggregate, "count") {
		aggregate = g.aggregate(k, s)
	}
	frames := []string{"BETWEEN 1 PRECEDING AND 1 FOLLOWING", "BETWEEN 3 PRECEDING AND 1 PRECEDING", "2 PRECEDING", "BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"}
	calls := []string{
		aggregate + " OVER (" + partition + ")", aggregate + " OVER (" + partial + ")", aggregate + " OVER (" + total + " ROWS " + pick(g, frames...) + ")",
		aggregate + " OVER (" + partial + " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)",
	}
	switch key.kind {
	case integer, exact, float:
		calls = append(calls, aggregate+" OVER ("+partial+" RANGE "+pick(g, frames...)+")")
	case date, moment:
		calls = append(calls, aggregate+" OVER ("+partial+" RANGE BETWEEN INTERVAL 30 DAY PRECEDING AND INTERVAL 2 DAY FOLLOWING)")
	}
	if k == rough {
		return pick(g, append(calls, "percent_rank() OVER ("+partial+")", "cume_dist() OVER ("+partial+")")...)
	}
	if k == integer {
		calls = append(calls, "rank() OVER ("+partial+")", "dense_rank() OVER ("+partial+")", "row_number() OVER ("+total+")", "ntile(3) OVER ("+total+")")
	}
	x, nulls := g.leaf(k, s), pick(g, "", "", " IGNORE NULLS")
	return pick(g, append(calls,
		pick(g, "lag(", "lead(")+x+pick(g, "", ", 2", ", 1, "+g.leaf(k, s))+nulls+") OVER ("+total+")",
		pick(g, "first_value("+x, "last_value("+x, "nth_value("+x+", 2")+nulls+") OVER ("+total+" ROWS "+pick(g, frames...)+")")...)
}

// inner returns the scope of a subquery, which is correlated or not.
func (g *generator) inner(s scope) scope {
	if g.oneIn(4) {
		return scope{nesting: s.nesting - 1}
	}
	return scope{outer: slices.Concat(s.columns, s.outer), nesting: s.nesting - 1}
}

// scalar returns a subquery with at most one row.
func (g *generator) scalar(k kind, s scope) string {
	if g.oneIn(3) {
		q := g.selection([]kind{k}, g.inner(s))
		return "(" + q.sql + " ORDER BY 1" + g.direction() + " LIMIT 1)"
	}
	clauses, rows := g.rows(g.inner(s))
	aggregate := narrowed(g.aggregate(k, rows), k)
	return "(SELECT " + pick(g, aggregate, aggregate, "coalesce("+aggregate+", "+g.leaf(k, s)+")") + clauses + pick(g, "", "", "", " HAVING count(*) <> 1") + ")"
}

func (g *generator) predicate(s scope) string {
	k := pick(g, kinds...)
	q := "(" + g.query([]kind{k}, g.inner(s)).sql + ")"
	x := g.expression(k, scope{columns: s.columns}, 1)
	return "(" + pick(g, "EXISTS ", "NOT EXISTS ", x+" IN ", x+" NOT IN ", x+" "+g.comparison()+pick(g, " ANY ", " ALL ")) + q + ")"
}
