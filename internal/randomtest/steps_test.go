package randomtest

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

type call func(*frame.DataFrame) *frame.DataFrame

// step returns a random call and the reference's answer to it, or no call if it does not suit t.
func (g *generator) step(t table) (call, table) {
	return oneOf(g, g.filter, g.filter, g.assign, g.assign, g.sort, g.sort, g.group, g.group, g.slice, g.selectSome, g.setIndex, g.resetIndex)(t)
}

func (t table) names(positions []int) (names []string) {
	for _, f := range picked(t.fields, positions) {
		names = append(names, f.name)
	}
	return names
}

func span(lo, hi int) (all []int) {
	for ; lo < hi; lo++ {
		all = append(all, lo)
	}
	return all
}

// some returns one to most of the positions, in any order.
func (g *generator) some(positions []int, most int) []int {
	g.Shuffle(len(positions), func(i, j int) { positions[i], positions[j] = positions[j], positions[i] })
	return positions[:min(len(positions), 1+g.IntN(most))]
}

func (g *generator) filter(t table) (call, table) {
	condition := g.term(t, boolean, 2)
	t.rows = slices.DeleteFunc(slices.Clone(t.rows), func(row []any) bool { return condition.value(row) != true })
	if len(t.rows) == 0 && g.chance(80) {
		return nil, t
	}
	return func(df *frame.DataFrame) *frame.DataFrame { return df.Filter(condition.expr) }, t
}

func (g *generator) assign(t table) (call, table) {
	e := g.term(t, kind(g.IntN(5)), 3)
	at, out := len(t.fields), t.pick(t.levels, span(0, len(t.fields)))
	if e.name = g.newName(); at > t.levels && g.chance(30) {
		at = t.levels + g.IntN(at-t.levels)
		e.name = t.fields[at].name
	}
	e.small = e.kind <= float
	for i, row := range t.rows {
		v := e.value(row)
		out.rows[i] = slices.Replace(out.rows[i], at, min(at+1, len(row)), v)
		e.small = e.small && (v == nil || math.Abs(asFloat(v)) < 1<<14 && math.Mod(asFloat(v), 1.0/1024) == 0)
	}
	out.fields = slices.Replace(out.fields, at, min(at+1, len(t.fields)), e.field)
	return func(df *frame.DataFrame) *frame.DataFrame { return df.Assign(e.name, e.expr) }, out
}

func (g *generator) sort(t table) (call, table) {
	var (
		terms      []term
		directions []direction
		keys       []expr.Expr
	)
	for range 1 + g.IntN(3) {
		key, d := g.term(t, oneOf(g, t.fields...).kind, g.IntN(4)/3), direction{g.chance(40), g.chance(30)}
		if d.descending {
			key.expr = key.expr.Desc()
		}
		if d.missingFirst {
			key.expr = key.expr.NAFirst()
		}
		terms, directions, keys = append(terms, key), append(directions, d), append(keys, key.expr)
	}
	t.rows = slices.SortedStableFunc(slices.Values(t.rows), func(a, b []any) int {
		for i, key := range terms {
			if c := directions[i].compare(key.value(a), key.value(b)); c != 0 {
				return c
			}
		}
		return 0
	})
	if n := g.IntN(12); g.chance(35) {
		t.rows = t.rows[:min(n, len(t.rows))]
		return func(df *frame.DataFrame) *frame.DataFrame { return df.SortBy(keys...).Head(n) }, t
	}
	return func(df *frame.DataFrame) *frame.DataFrame { return df.SortBy(keys...) }, t
}

func (g *generator) slice(t table) (call, table) {
	n := oneOf(g, 0, 1, 3, 17, 70, 200, 1000, -1, -30)
	kept := min(n, len(t.rows))
	if n < 0 {
		kept = max(len(t.rows)+n, 0)
	}
	if g.chance(50) {
		t.rows = t.rows[:kept]
		return func(df *frame.DataFrame) *frame.DataFrame { return df.Head(n) }, t
	}
	t.rows = t.rows[len(t.rows)-kept:]
	return func(df *frame.DataFrame) *frame.DataFrame { return df.Tail(n) }, t
}

func (g *generator) selectSome(t table) (call, table) {
	columns := g.some(span(t.levels, len(t.fields)), 5)
	return func(df *frame.DataFrame) *frame.DataFrame { return df.Select(t.names(columns)...) }, t.pick(t.levels, append(span(0, t.levels), columns...))
}

func (g *generator) setIndex(t table) (call, table) {
	levels := g.some(span(t.levels, len(t.fields)), 2)
	if len(levels) == 0 {
		return nil, t
	}
	rest := slices.DeleteFunc(span(t.levels, len(t.fields)), func(i int) bool { return slices.Contains(levels, i) })
	return func(df *frame.DataFrame) *frame.DataFrame { return df.SetIndex(t.names(levels)...) }, t.pick(len(levels), slices.Concat(levels, rest))
}

func (g *generator) resetIndex(t table) (call, table) {
	drop := g.chance(40) || slices.ContainsFunc(t.fields[t.levels:], func(f field) bool { return f.name == "index" })
	if !drop {
		if t.levels, t.fields = 0, slices.Clone(t.fields); t.fields[0].name == "" {
			t.fields[0].name = "index"
		}
	}
	return func(df *frame.DataFrame) *frame.DataFrame { return df.ResetIndex(opt.Drop(drop)) }, t.numbered()
}

var aggregates = map[string]func(expr.Expr) expr.Expr{
	"Size": func(expr.Expr) expr.Expr { return expr.Size() }, "Count": expr.Expr.Count, "Sum": expr.Expr.Sum, "Mean": expr.Expr.Mean,
	"Std": expr.Expr.Std, "Min": expr.Expr.Min, "Max": expr.Expr.Max, "First": expr.Expr.First, "Last": expr.Expr.Last,
}

func (g *generator) group(t table) (call, table) {
	keys, dropMissing, sorted := g.some(t.usable(anyField), 4), g.chance(60), g.chance(70)
	groups := t.groups(keys, dropMissing)
	if len(keys) == 0 || g.chance(10) {
		keys, groups = nil, []group{{rows: t.rows}}
	}
	if sorted {
		slices.SortFunc(groups, func(a, b group) int { return compareKeys(a.key, b.key) })
	}
	out := table{fields: picked(t.fields, keys), levels: len(keys)}
	for _, group := range groups {
		out.rows = append(out.rows, group.key)
	}
	var exprs []expr.Expr
	for range 1 + g.IntN(4) {
		name, arg := oneOf(g, "Size", "Count", "Min", "Max", "First", "Last"), g.term(t, oneOf(g, t.fields...).kind, g.IntN(2))
		result := field{name: g.newName(), kind: arg.kind}
		switch {
		case g.chance(45):
			name, arg = oneOf(g, "Sum", "Mean", "Std"), g.leaf(t, oneOf(g, integer, float), true)
			if result.kind, result.fuzzy = float, name == "Std"; name == "Sum" {
				result.kind = arg.kind
			}
		case arg.kind == text && g.chance(20):
			name = "Sum"
		case name == "Size" || name == "Count":
			result.kind, result.small = integer, true
		}
		exprs, out.fields = append(exprs, aggregates[name](arg.expr).As(result.name)), append(out.fields, result)
		for i, group := range groups {
			var values []any
			for _, row := range group.rows {
				values = append(values, arg.value(row))
			}
			out.rows[i] = append(out.rows[i], aggregate(name, arg.kind, values))
		}
	}
	if keys == nil {
		return func(df *frame.DataFrame) *frame.DataFrame { return df.Agg(exprs...) }, out.numbered()
	}
	return func(df *frame.DataFrame) *frame.DataFrame {
		return df.GroupBy(t.names(keys)...).With(opt.DropNA(dropMissing), opt.Sort(sorted)).Agg(exprs...)
	}, out
}
