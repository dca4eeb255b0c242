package lower

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// ErrNoTable is matched by errors about a table name that does not exist.
var ErrNoTable = errors.New("no such table")

// from lowers a FROM clause. What is LATERAL in it sees beside instead of the outer query.
func (l *lowerer) from(t syntax.Table, c context, beside *scope) relation {
	if j, ok := t.(*syntax.Join); ok {
		return l.joined(j, c, beside)
	}
	s := t.(*syntax.Source)
	alias := s.Alias
	if !alias.Given() {
		alias.Name = s.Name
	}
	if s.Lateral || s.Call != nil {
		c.outer = beside
	}
	switch {
	case s.Query != nil:
		return l.named(l.stored(l.query(s.Query, c)), alias)
	case s.Call != nil:
		return l.named(l.tableFunction(s, c), alias)
	case s.IsFile:
		n, err := l.env.File(s.Name.Text)
		if l.check(s.Name.Span, err); !s.Alias.Given() {
			alias.Text, _, _ = strings.Cut(filepath.Base(s.Name.Text), ".")
		}
		return l.named(l.table(n), alias)
	}
	for entry := c.ctes; entry != nil; entry = entry.earlier {
		if alike(entry.name, s.Name.Text) {
			return l.named(l.renamed(entry.relation), alias)
		}
	}
	n, err := l.env.Table(s.Name.Text)
	if errors.Is(err, ErrNoTable) {
		known := l.env.Tables()
		for entry := c.ctes; entry != nil; entry = entry.earlier {
			known = append(known, entry.name)
		}
		if strings.ContainsAny(s.Name.Text, "./") {
			l.fail(s.Name.Span, "%w %q; a file's path needs single quotes", err, s.Name.Text)
		}
		l.fail(s.Name.Span, "%w %w", err, noName("", s.Name.Text, known))
	}
	l.check(s.Name.Span, err)
	return l.named(l.table(n), alias)
}

// tableFunction gives a row for each element of a list.
func (l *lowerer) tableFunction(source *syntax.Source, c context) relation {
	e := source.Call
	if e.Text != "unnest" && e.Text != "explode" {
		l.refuse(source.Name.Span, "the table function "+e.Text+" (name a file in single quotes, or use unnest)")
	} else if len(e.Args) != 1 || e.Clauses != nil {
		l.fail(e.Span, "%s takes one list", e.Text)
	}
	s := l.scope(l.oneRow(), c, "FROM")
	list := s.expr(e.Args[0])
	if !list.Type.IsList() {
		l.fail(e.Span, "%w: %s takes a list, not %s", dtype.ErrType, e.Text, list.Type)
	}
	r := l.renamed(relation{s.node, []output{{name: "col", term: list}}})
	element := dtype.Field{Name: r.columns[0].term.Name, Type: list.Type.Element()}
	return r.reading(plan.NewExplode(r.node, plan.ExplodeSpec{Columns: []dtype.Field{element}}), []*fn.Term{fn.Column(element)})
}

var joinKinds = [...]plan.JoinKind{
	syntax.Inner: plan.Inner, syntax.Left: plan.Left, syntax.Right: plan.Left, syntax.Full: plan.Full, syntax.Semi: plan.Semi, syntax.Anti: plan.Anti,
}

func (l *lowerer) joined(j *syntax.Join, c context, beside *scope) relation {
	left := l.from(j.Left, c, beside)
	right := l.from(j.Right, c, l.scope(left, context{outer: beside}, ""))
	l.checkTableNames(j, left, right)
	if len(l.outerColumns(right.node, left.node)) > 0 && (j.Kind == syntax.Right || j.Kind == syntax.Full) {
		l.refuse(j.Span, "LATERAL on the right of a RIGHT or FULL JOIN")
	}
	if j.Kind != syntax.Inner { // a computed column must be null beside a row without a match
		left, right = l.stored(left), l.stored(right)
	}
	var conditions []*fn.Term
	right.node, conditions = l.correlate(right.node, left.node)
	s := l.scope(relation{columns: slices.Concat(left.columns, right.columns)}, c, "ON")
	if j.Kind == syntax.Inner && j.On != nil && has(j.On, isSubquery) {
		s.node = l.join(left.node, right.node, plan.JoinSpec{}, conditions...)
		s.filter("ON", j.On)
		return s.relation
	}
	if s.sides = []plan.Node{left.node, right.node}; j.On != nil {
		conditions = conjuncts(s.condition(j.On, true), conditions)
	} else if j.Natural || j.Using != nil {
		var equal []*fn.Term
		s.columns, equal = l.using(j, left.columns, right.columns)
		conditions = append(conditions, equal...)
	}
	if j.Kind == syntax.Right {
		slices.Reverse(s.sides)
	}
	kind := joinKinds[j.Kind]
	if !kind.HasRight() {
		s.columns = left.columns
	}
	return relation{l.join(s.sides[0], s.sides[1], plan.JoinSpec{Kind: kind}, conditions...), s.columns}
}

func (l *lowerer) checkTableNames(j *syntax.Join, left, right relation) {
	source, ok := j.Right.(*syntax.Source)
	if !ok || len(right.columns) == 0 || right.columns[0].table == "" || source.IsFile && !source.Alias.Given() {
		return
	}
	if name := right.columns[0].table; slices.ContainsFunc(left.columns, func(c output) bool { return alike(c.table, name) }) {
		l.fail(source.Name.Span, "two tables are called %q; give one an alias", name)
	}
}

// using returns the columns and conditions of a join by names. Each pair of columns becomes one, and these come first.
func (l *lowerer) using(j *syntax.Join, left, right []output) (columns []output, conditions []*fn.Term) {
	sides, names := [...][]output{slices.Clone(left), slices.Clone(right)}, j.Using
	for _, c := range left {
		if j.Natural && !c.merged && slices.ContainsFunc(right, func(other output) bool { return !other.merged && alike(c.name, other.name) }) {
			names = append(names, syntax.Name{Span: j.Span, Text: c.name})
		}
	}
	if names == nil {
		l.fail(j.Span, "the tables have no column name in common")
	}
	for at, name := range names {
		if !j.Natural && slices.ContainsFunc(names[:at], func(earlier syntax.Name) bool { return earlier.Text == name.Text }) {
			l.fail(name.Span, "USING has this name twice")
		}
		var pair [2]output
		for i, side := range sides {
			s := l.scope(relation{columns: side}, context{}, "")
			c, _, ok := s.find([]syntax.Name{name})
			if pair[i] = c; !ok {
				l.fail(name.Span, "on the %s, %w", [...]string{"left", "right"}[i], s.noColumn([]syntax.Name{name}))
			}
			side[slices.Index(side, pair[i])].merged = true
		}
		one := output{name: pair[0].name, term: pair[0].term}
		switch j.Kind {
		case syntax.Right:
			one.term = pair[1].term
		case syntax.Full:
			one.term = l.coalesce(name.Span, []*fn.Term{pair[0].term, pair[1].term})
		}
		columns, conditions = append(columns, one), append(conditions, l.holds(l.compare(name.Span, "=", pair[0].term, pair[1].term), true))
	}
	return slices.Concat(columns, sides[0], sides[1]), conditions
}
