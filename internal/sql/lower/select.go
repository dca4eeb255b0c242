package lower

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

func (l *lowerer) selection(sel *syntax.Select, order []syntax.SortKey, c context) relation {
	var from relation
	if sel.From == nil {
		from = l.oneRow()
	} else {
		from = l.from(sel.From, c, c.outer)
	}
	s := l.scope(from, c, "")
	s.filter("WHERE", sel.Where)
	items, starred := s.items(sel)
	// Aggregates and windows may stand in these.
	late := []*syntax.Expr{sel.Having, sel.Qualify}
	for _, item := range items {
		late = append(late, item.Expr)
	}
	for _, key := range order {
		late = append(late, key.Expr)
	}
	for _, w := range sel.Windows {
		late = append(late, w.Parts()...)
	}
	s.aliases = sel.Items
	if calls := find(late, isAggregate); calls != nil || sel.GroupBy != nil || sel.GroupByAll || sel.Having != nil {
		s = s.grouped(s.groupingSets(sel, items), calls)
		for _, item := range items {
			c, ok := starred[item.Expr]
			if !ok {
				continue
			}
			if s.known[item.Expr] = s.fields(c.term, nil); s.known[item.Expr] == nil {
				s.fail(item.Span, "column %s must be in GROUP BY or inside an aggregate such as any_value", c)
			}
		}
		s.filter("HAVING", sel.Having)
	}
	s.windows(find(late, isWindow), sel.Windows)
	s.filter("QUALIFY", sel.Qualify)
	outputs := s.outputs(items, starred)
	s.aliases = sel.Items
	terms, order := s.sortTerms(order, outputs)
	r := relation{s.node, outputs}
	if sel.Distinct {
		r = l.distinct(r)
		for i, t := range terms {
			at := slices.IndexFunc(outputs, func(c output) bool { return l.id(c.term) == l.id(t) })
			if at < 0 {
				l.fail(order[i].Span, "with SELECT DISTINCT, a key of ORDER BY must be in the select list")
			}
			terms[i] = r.columns[at].term
		}
	}
	r.node = l.sorted(r.node, terms, order)
	return r
}

// find returns the outermost parts of some expressions that pass a test. It looks inside windows too, but not inside subqueries.
func find(all []*syntax.Expr, test func(*syntax.Expr) bool) (found []*syntax.Expr) {
	var shared map[*syntax.Expr]bool // a CASE has its subject once for each branch
	var walk func(e *syntax.Expr)
	walk = func(e *syntax.Expr) {
		switch {
		case e == nil || shared[e]:
		case test(e):
			found = append(found, e)
		case len(e.Args) > 0 || e.Clauses != nil:
			if shared == nil {
				shared = map[*syntax.Expr]bool{}
			}
			shared[e] = true
			for _, part := range e.Parts() {
				walk(part)
			}
		}
	}
	for _, e := range all {
		walk(e)
	}
	return found
}

func has(e *syntax.Expr, test func(*syntax.Expr) bool) bool {
	return find([]*syntax.Expr{e}, test) != nil
}

// lacking returns the entries of a select list in which no part passes a test.
func lacking(items []syntax.Item, test func(*syntax.Expr) bool) []syntax.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item syntax.Item) bool { return has(item.Expr, test) })
}

func isColumn(e *syntax.Expr) bool   { return e.Kind == syntax.Column }
func isSubquery(e *syntax.Expr) bool { return e.Query != nil }

// items returns the select list with an entry for each column of a star, and those columns.
func (s *scope) items(sel *syntax.Select) (items []syntax.Item, starred map[*syntax.Expr]output) {
	starred = map[*syntax.Expr]output{}
	for _, item := range sel.Items {
		if item.Kind != syntax.Star {
			items = append(items, item)
			continue
		}
		for _, c := range s.star(item) {
			e := &syntax.Expr{Span: item.Span, Kind: syntax.Star}
			items, starred[e], s.known[e] = append(items, syntax.Item{Expr: e}), c, c.term
		}
	}
	if items == nil {
		s.fail(sel.Items[0].Span, "this selects no column")
	}
	return items, starred
}

func (s *scope) star(item syntax.Item) (columns []output) {
	for _, c := range s.columns {
		if item.Path == nil && !c.merged || item.Path != nil && alike(c.table, item.Path[0].Text) {
			columns = append(columns, c)
		}
	}
	if columns == nil && item.Path != nil {
		parent, _, ok := s.find(item.Path)
		if !ok || !parent.term.Type.IsStruct() {
			s.check(item.Span, s.noColumn(append(item.Path, syntax.Name{})))
		}
		for _, f := range parent.term.Type.Fields() {
			columns = append(columns, output{name: f.Name, term: s.field(parent.term, syntax.Name{Text: f.Name})})
		}
	}
	for _, name := range item.Except {
		dropped := Best(columns, name.Text, func(c output) string { return c.name })
		if dropped == nil {
			s.check(name.Span, s.noColumn([]syntax.Name{name}))
		}
		columns = slices.DeleteFunc(columns, func(c output) bool { return slices.Contains(dropped, c) })
	}
	return columns
}

// outputs lowers the select list. An entry may use the aliases before it.
func (s *scope) outputs(items []syntax.Item, starred map[*syntax.Expr]output) []output {
	s.clause = "SELECT"
	outputs := make([]output, len(items))
	for i, item := range items {
		s.aliases = items[:i]
		switch outputs[i].term = s.expr(item.Expr); {
		case item.Alias.Given():
			outputs[i].name = item.Alias.Text
		case item.Kind == syntax.Star:
			outputs[i].name = starred[item.Expr].name
		case item.Kind == syntax.Column || item.Kind == syntax.Field:
			outputs[i].name = item.Path[len(item.Path)-1].Text
			if c, fields, ok := s.find(item.Path); ok && len(fields) == 0 && item.Kind == syntax.Column {
				outputs[i].name = c.name
			}
		default:
			outputs[i].name = s.source(item.Span)
		}
	}
	return outputs
}

// filter keeps the rows on which a clause is true. Subqueries come last, so that they join fewer rows.
func (s *scope) filter(clause string, e *syntax.Expr) {
	if e == nil {
		return
	}
	s.clause = clause
	var plain []*fn.Term
	var joining []*syntax.Expr
	for _, part := range s.conjuncts(e, nil) {
		if has(part, isSubquery) {
			joining = append(joining, part)
		} else {
			plain = conjuncts(s.condition(part, true), plain)
		}
	}
	if _, joined := s.node.(*plan.Join); joined {
		plain = equalitiesFirst(plain, s.spansTables())
	}
	s.node = filter(s.node, plain...)
	for _, part := range joining {
		conditions := conjuncts(s.condition(part, true), nil)
		s.node = filter(s.node, conditions...)
	}
}

// spansTables returns the test of whether a term reads more than one table.
func (s *scope) spansTables() func(*fn.Term) bool {
	tableOf := make(map[string]string, len(s.columns))
	for _, c := range s.columns {
		if c.table != "" {
			tableOf[c.term.Name] = c.table
		}
	}
	return func(t *fn.Term) bool {
		tables := map[string]bool{}
		fn.Columns([]*fn.Term{t}, func(name string) { tables[tableOf[name]] = true })
		return len(tables) > 1
	}
}

func (s *scope) conjuncts(e *syntax.Expr, all []*syntax.Expr) []*syntax.Expr {
	if e.Kind == syntax.Operator && e.Text == "AND" && s.key(e) == nil {
		return s.conjuncts(e.Args[1], s.conjuncts(e.Args[0], all))
	}
	return append(all, e)
}
