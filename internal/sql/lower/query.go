package lower

import (
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/internal/vec"
)

func (l *lowerer) query(q *syntax.Query, c context) relation {
	defined := map[string]bool{}
	for _, entry := range q.With {
		if defined[fold(entry.Text)] {
			l.fail(entry.Span, "WITH has this name twice")
		}
		defined[fold(entry.Text)] = true
		c.ctes = &cte{l.named(l.query(entry.Query, c), entry.Alias), entry.Text, c.ctes}
	}
	var r relation
	if s, ok := q.Body.(*syntax.Select); ok {
		r = l.selection(s, q.Order, c)
	} else if r = l.body(q.Body, c); q.Order != nil {
		s := l.scope(r, c, "ORDER BY")
		terms, order := s.sortTerms(q.Order, r.columns)
		r.node = l.sorted(s.node, terms, order)
	}
	if start, stop := l.rowCount(q.Offset, "OFFSET", 0), l.rowCount(q.Limit, "LIMIT", plan.End); start > 0 || stop < plan.End {
		r.node = plan.NewSlice(r.node, start, start+min(stop, plan.End-start))
	}
	return r
}

func (l *lowerer) rowCount(e *syntax.Expr, clause string, absent int) int {
	if e == nil {
		return absent
	}
	return int(min(l.count(e.Span, clause, l.constant(e, clause), 0), plan.End))
}

func (l *lowerer) body(b syntax.Body, c context) relation {
	switch b := b.(type) {
	case *syntax.Select:
		return l.selection(b, nil, c)
	case *syntax.SetOperation:
		return l.setOperation(b, c)
	case *syntax.Values:
		return l.values(b, c)
	}
	return l.query(b.(*syntax.Query), c)
}

// position returns the place in a list that a key such as 2 means, or -1 for any other key.
func (l *lowerer) position(e *syntax.Expr, items int) int {
	n, err := strconv.Atoi(e.Text)
	if e.Kind != syntax.Number || err != nil {
		return -1
	} else if n < 1 || n > items {
		l.fail(e.Span, "the select list has no entry %d; it has %d", n, items)
	}
	return n - 1
}

// sortTerms lowers ORDER BY, in which a bare name means an output before it means an input.
func (s *scope) sortTerms(order []syntax.SortKey, outputs []output) (terms []*fn.Term, keys []syntax.SortKey) {
	s.clause = "ORDER BY"
	result := s.scope(relation{columns: outputs}, context{}, "")
	for _, key := range order {
		var chosen []output
		switch at := s.position(key.Expr, len(outputs)); {
		case at >= 0:
			chosen = outputs[at : at+1]
		case key.Kind == syntax.Star:
			chosen = outputs
		case key.Kind == syntax.String || key.Kind == syntax.Number || key.Kind == syntax.Parameter:
			s.fail(key.Span, "a constant orders nothing; a key is a name (bare or in double quotes), an expression or a position")
		case key.Kind == syntax.Column:
			if c, fields, ok := result.find(key.Path); ok && len(key.Path) == 1 && len(fields) == 0 {
				chosen = []output{c}
			}
		}
		if chosen == nil {
			chosen = []output{{term: s.expr(key.Expr)}}
		}
		for _, c := range chosen {
			terms, keys = append(terms, c.term), append(keys, key)
		}
	}
	return terms, keys
}

// sortKeys stores terms in n, and returns keys in the directions of order. Constants and repeats, which order nothing, are left out.
func (l *lowerer) sortKeys(n plan.Node, terms []*fn.Term, order []syntax.SortKey) (_ plan.Node, keys []plan.SortKey) {
	terms = slices.Clone(terms)
	for i, t := range terms {
		terms[i] = ordered(t)
	}
	n, fields := l.store(n, terms)
	for i, f := range fields {
		if terms[i].Value == nil && !slices.Contains(fields[:i], f) {
			keys = append(keys, plan.SortKey{Column: f.Name, Descending: order[i].Descending, MissingFirst: order[i].NullsFirst})
		}
	}
	return n, keys
}

func (l *lowerer) sorted(n plan.Node, terms []*fn.Term, order []syntax.SortKey) plan.Node {
	if stored, keys := l.sortKeys(n, terms, order); keys != nil {
		return plan.NewSort(stored, keys, plan.End)
	}
	return n
}

// conformed gives the relations' columns the same types.
func (l *lowerer) conformed(at syntax.Span, what string, all []relation) {
	terms := make([]*fn.Term, len(all))
	for i, r := range all {
		if len(r.columns) != len(all[0].columns) {
			l.fail(at, "%s has %d columns at first, and then %d", what, len(all[0].columns), len(r.columns))
		}
		all[i].columns = slices.Clone(r.columns)
	}
	for col, c := range all[0].columns {
		for i, r := range all {
			terms[i] = r.columns[col].term
		}
		for i, t := range l.unified(at, "column "+syntax.Quote(c.name)+" of "+what, terms) {
			all[i].columns[col].term = t
		}
	}
}

// union returns the rows of relations whose columns have the same types.
func (l *lowerer) union(all []relation) relation {
	r := l.renamed(all[0])
	inputs := []plan.Node{r.node}
	for _, other := range all[1:] {
		inputs = append(inputs, plan.NewProject(other.node, r.node.Schema().Names(), other.terms()))
	}
	if len(inputs) > 1 {
		r.node = plan.NewUnion(inputs...)
	}
	return r
}

func (l *lowerer) setOperation(op *syntax.SetOperation, c context) relation {
	all := make([]relation, len(op.Inputs))
	for i, input := range op.Inputs {
		all[i] = l.body(input, c)
	}
	l.conformed(op.Span, op.Operator, all)
	r := all[0]
	if op.Operator == "UNION" {
		r = l.union(all)
	} else {
		for _, other := range all[1:] {
			r = l.matched(r, other, op)
		}
	}
	if op.All {
		return r
	}
	return l.distinct(r)
}

// matched is INTERSECT or EXCEPT. With ALL, the nth copy of a row matches only the other side's nth.
func (l *lowerer) matched(r, other relation, op *syntax.SetOperation) relation {
	r, other = l.renamed(r), l.renamed(other)
	if op.All {
		r.node, _ = l.numbered(r.node, r.node.Schema().Fields, nil)
		other.node, _ = l.numbered(other.node, other.node.Schema().Fields, nil)
	}
	spec := plan.JoinSpec{Kind: plan.Semi, Keys: nullSafeKeys(r.node.Schema().Fields, other.node.Schema().Fields)}
	if op.Operator == "EXCEPT" {
		spec.Kind = plan.Anti
	}
	r.node = l.join(r.node, other.node, spec)
	return r
}

func (l *lowerer) values(v *syntax.Values, c context) relation {
	rows, one, literal := make([]relation, len(v.Rows)), l.oneRow(), true
	for i, row := range v.Rows {
		s := l.scope(one, c, "VALUES")
		for col, t := range s.row(row) {
			rows[i].columns = append(rows[i].columns, output{name: "col" + strconv.Itoa(col+1), term: t})
		}
		rows[i].node = s.node
	}
	l.conformed(v.Rows[0].Span, "VALUES", rows)
	for _, row := range rows {
		literal = literal && !slices.ContainsFunc(row.columns, func(c output) bool { return c.term.Value == nil })
	}
	if !literal {
		return l.union(rows)
	}
	names, columns := make([]string, len(rows[0].columns)), make([]column.Column, len(rows[0].columns))
	for col, c := range rows[0].columns {
		cells := make([]*fn.Term, len(rows))
		for i, row := range rows {
			cells[i] = row.columns[col].term
		}
		names[col], columns[col] = c.name, stacked(cells)
	}
	return l.constants(names, columns...)
}

// stacked returns the column of literals of one type.
func stacked(literals []*fn.Term) column.Column {
	cells := make([]*column.Column, len(literals))
	for i, literal := range literals {
		cells[i] = literal.Value
	}
	return vec.Append(cells...)
}
