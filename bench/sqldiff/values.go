package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// kind is a type. Floats are multiples of a quarter, so that their sums are exact in any order.
type kind byte

const (
	integer kind = 'i'
	exact   kind = 'n'
	float   kind = 'f'
	text    kind = 's'
	date    kind = 'd'
	moment  kind = 't'
	truth   kind = 'b'
	// rough is a float whose last digits may differ, so that it may only be an output.
	rough kind = 'r'
)

var kinds = []kind{integer, integer, integer, exact, float, text, text, date, moment, truth}

// value is an expression with its type.
type value struct {
	sql  string
	kind kind
}

// generator writes statements that mean the same in both dialects, and have one right answer.
type generator struct {
	*rand.Rand
	names int
	ctes  []source
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

var tableNames = []string{"ta", "tb", "tc"}

var tableColumns = []struct {
	value
	typeName string
}{
	{value{"k", integer}, "BIGINT"}, {value{"j", integer}, "INTEGER"}, {value{"n", exact}, "DECIMAL(7,2)"}, {value{"f", float}, "DOUBLE"},
	{value{"s", text}, "VARCHAR"}, {value{"d", date}, "DATE"}, {value{"t", moment}, "TIMESTAMP"}, {value{"b", truth}, "BOOLEAN"},
}

// tables returns a query for each table. Some have no rows, no nulls or many.
func (g *generator) tables() map[string]string {
	all := map[string]string{}
	for _, name := range tableNames {
		var rows, names []string
		nulls := pick(g, 3, 6, 6, 1000)
		for range 14 {
			var cells []string
			for _, c := range tableColumns {
				cell := g.literal(c.kind)
				if g.oneIn(nulls) {
					cell = "NULL"
				}
				cells = append(cells, "CAST("+cell+" AS "+c.typeName+")")
			}
			rows = append(rows, "("+strings.Join(cells, ", ")+")")
		}
		for _, c := range tableColumns {
			names = append(names, c.sql)
		}
		all[name] = fmt.Sprintf("SELECT * FROM (VALUES %s) v(%s) %s LIMIT %d",
			strings.Join(rows, ", "), strings.Join(names, ", "), pick(g, "", "ORDER BY ALL"), pick(g, 0, 1, 6, 9, 9, 12, 14, 14, 14, 14, 14, 14))
	}
	return all
}

func (g *generator) literal(k kind) string {
	switch k {
	case integer:
		return fmt.Sprint(g.IntN(8) - 2)
	case exact:
		return pick(g, "-2.50", "-0.05", "0.00", "0.25", "1.00", "1.45", "2.5", "3.00", "10.75")
	case float:
		return fmt.Sprintf("%ve0", float64(g.IntN(20)-6)/4)
	case text:
		return pick(g, "''", "'a'", "'ab'", "'Ab'", "'b_c'", "'abab'", "' a '", "'é日'", "'5%'", "'it''s'")
	case date:
		return "DATE " + pick(g, "'1969-12-31'", "'2023-12-31'", "'2024-01-01'", "'2024-01-31'", "'2024-02-29'", "'2024-03-02'")
	case moment:
		return "TIMESTAMP " + pick(g, "'1969-12-31 23:59:59'", "'2024-01-01 00:00:00'", "'2024-01-31 12:30:00'", "'2024-02-29 06:00:15'")
	}
	return pick(g, "TRUE", "FALSE")
}

// In a form, @k is an expression of a kind, #k a literal, @x and @y are of one random kind, @z of the form's own, and @c is a comparison.
var anyKind = []string{
	"CASE WHEN @b THEN @z ELSE @z END", "CASE WHEN @b THEN @z WHEN @b THEN @z END", "CASE @x WHEN @y THEN @z ELSE @z END",
	"coalesce(@z, @z)", "nullif(@z, @z)", "greatest(@z, @z)", "least(@z, @z, @z)",
}

var forms = map[kind][]string{
	integer: {
		"(@i + @i)", "(@i - @i)", "(@i * @i)", "(@i % @i)", "(- @i)", "abs(@i)", "sign(@i)", "length(@s)", "position(@s IN @s)", "(@d - @d)", "year(@d)",
		"month(@t)", "EXTRACT(day FROM @d)", "EXTRACT(isodow FROM @d)", "EXTRACT(week FROM @t)", "hour(@t)", "CAST(@b AS INTEGER)", "CAST(floor(@n) AS BIGINT)",
		"CAST(round(@f) AS BIGINT)", "TRY_CAST(substr(@s, 1, 1) AS INTEGER)",
	},
	exact: {"(@n + @n)", "(@n - @i)", "(@n * #n)", "(@i * @n)", "round(@n, 1)", "ceil(@n)", "abs(@n)", "(@n % #n)", "CAST(@n AS DECIMAL(12,1))", "CAST(@i AS DECIMAL(12,2))"},
	float: {"(@f + @f)", "(@f - @i)", "(@f * @i)", "(@i / 4)", "floor(@f)", "round(@f)", "abs(@f)", "CAST(@i AS DOUBLE)", "(@f % 2)"},
	rough: {"(@i / @i)", "(@n / @i)", "(@f / @n)", "sqrt(abs(@f))", "pow(@f, 2)", "(@n * @f)", "exp(sign(@i))", "CAST(@n AS DOUBLE)"},
	text: {
		"(@s || @s)", "upper(@s)", "lower(@s)", "trim(@s)", "rtrim(@s, 'ab')", "substring(@s FROM 2)", "substr(@s, 1, abs(@i))", "substr(@s, -2)", "left(@s, 2)",
		"right(@s, abs(@i))", "replace(@s, @s, 'x')", "reverse(@s)", "lpad(@s, 3, 'xy')", "rpad(@s, abs(@i) % 9, '-')", "CAST(@i AS VARCHAR)", "CAST(@d AS VARCHAR)",
		"CAST(@b AS VARCHAR)", "concat_ws('-', @s, @s)", "regexp_extract(@s, '(a+)b', 1)", "repeat(@s, @i % 3)", "strftime(@t, '%Y/%m %H')",
	},
	date: {
		"(@d + CAST(@i AS INTEGER))", "(@d - 1)", "CAST(@d + INTERVAL 1 MONTH AS DATE)", "CAST(@d - INTERVAL '1' YEAR AS DATE)", "CAST(@t AS DATE)",
		"CAST(date_trunc('month', @d) AS DATE)", "CAST(date_trunc('week', @t) AS DATE)", "last_day(@d)",
	},
	moment: {"(@t + INTERVAL 90 MINUTE)", "(@t - INTERVAL '1 month 2 days')", "CAST(@d AS TIMESTAMP)", "date_trunc('hour', @t)", "(@t + INTERVAL (@i) DAY)"},
	truth: {
		"(@x @c @y)", "(@x @c @y)", "(@x @c @y)", "(@x @c #x)", "(@x @c #x)", "(@i @c @n)", "(@i @c @f)", "(@d @c @t)", "(@b AND @b)", "(@b OR @b)", "(@b OR @b)", "(NOT @b)",
		"(@x IS NULL)", "(@x IS NOT NULL)", "(@b IS NOT TRUE)", "(@b IS FALSE)", "(@x IS DISTINCT FROM @y)", "(@x IS NOT DISTINCT FROM @y)", "(@x BETWEEN @y AND @y)",
		"(@x NOT BETWEEN #x AND #x)", "(@x IN (#x, @y))", "(@x NOT IN (#x, #x))", "(@x NOT IN (#x, NULL))", "(@x IN (#x, #x, #x, #x, #x, #x, #x, #x, #x))",
		"(@i NOT IN (0, 2, 4, 6, 8, 10, 12, 1.5, 3.0))", "(@s LIKE 'a%')", "(@s NOT LIKE '%b')", "(@s LIKE '%a%b_')", "(@s ILIKE '_B%')", "(@s LIKE @s)",
		"(@s LIKE '%!_%' ESCAPE '!')", "contains(@s, @s)",
	},
}

var placeholder = regexp.MustCompile(`[@#][a-z]`)

// fill puts values into a form of a kind.
func (g *generator) fill(form string, own kind, of func(kind) string) string {
	shared := pick(g, kinds...)
	return placeholder.ReplaceAllStringFunc(form, func(mark string) string {
		k := kind(mark[1])
		switch k {
		case 'c':
			return g.comparison()
		case 'x', 'y':
			k = shared
		case 'z':
			k = own
		}
		if mark[0] == '#' {
			return g.literal(k)
		}
		return of(k)
	})
}

func (g *generator) comparison() string { return pick(g, "=", "=", "<>", "<", "<=", ">", ">=") }

// scope is what an expression may read. It may hold subqueries if nesting is positive.
type scope struct {
	columns, outer []value
	nesting        int
}

// leaf returns a column of a kind, or failing that a literal.
func (g *generator) leaf(k kind, s scope) string {
	from := s.columns
	if len(s.outer) > 0 && g.oneIn(6) {
		from = s.outer
	}
	var fitting []string
	for _, c := range from {
		if c.kind == k {
			fitting = append(fitting, c.sql)
		}
	}
	if fitting == nil || g.oneIn(12) {
		return g.literal(k)
	}
	return pick(g, fitting...)
}

func (g *generator) expression(k kind, s scope, depth int) string {
	of := func(k kind) string { return g.expression(k, s, depth-1) }
	switch {
	case k == rough:
	case depth <= 0 || g.oneIn(3) && k != truth:
		return g.leaf(k, s)
	case s.nesting > 0 && k == truth && g.oneIn(3):
		return g.predicate(s)
	case s.nesting > 0 && g.oneIn(8):
		return g.scalar(k, s)
	case g.oneIn(6):
		return g.fill(pick(g, anyKind...), k, of)
	}
	return g.fill(pick(g, forms[k]...), k, of)
}

var aggregates = map[kind][]string{
	integer: {"count(*)", "count(*)", "count(@x)", "count(DISTINCT @x)", "sum(@i)", "sum(DISTINCT @i)", "min(@z)", "max(@z)"},
	exact:   {"sum(@n)", "sum(DISTINCT @n)", "min(@z)", "max(@z)"},
	float:   {"sum(@f)", "median(@f)", "min(@z)", "max(@z)"},
	truth:   {"bool_and(@b)", "bool_or(@b)", "max(@z)"},
	rough:   {"avg(@i)", "avg(@n)", "avg(DISTINCT @f)", "stddev_samp(@f)", "var_pop(@i)", "covar_samp(@f, @i)", "quantile_cont(@f, 0.3)"},
}

func (g *generator) aggregate(k kind, s scope) string {
	s.outer, s.nesting = nil, 0
	choices := aggregates[k]
	if choices == nil {
		choices = []string{"min(@z)", "max(@z)"}
	}
	form := pick(g, choices...)
	if g.oneIn(5) {
		form += " FILTER (WHERE @b)"
	}
	return g.fill(form, k, func(k kind) string { return g.expression(k, s, 1) })
}
