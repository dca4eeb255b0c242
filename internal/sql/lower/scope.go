package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// context is what surrounds a query.
type context struct {
	outer *scope
	ctes  *cte
}

// cte is an entry of WITH, and those that it can see.
type cte struct {
	relation
	name    string
	earlier *cte
}

// scope gives meaning to the expressions of one stage of a SELECT. Its node widens as they need subqueries and windows.
type scope struct {
	*lowerer
	context
	relation
	// clause names where the expression at hand stands.
	clause string
	// known has the terms made so far. Those of aggregates and windows are put there beforehand.
	known map[*syntax.Expr]*fn.Term
	// aliases are the entries of the select list that a name may stand for, and expanding those being lowered for one.
	aliases   []syntax.Item
	expanding []*syntax.Expr
	// groups is set once the rows are groups.
	groups *groups
	// sides is set for the ON of an outer join. It has the inputs, which stand for node.
	sides []plan.Node
	// byName indexes many columns by their folded names.
	byName map[string][]int
}

func (l *lowerer) scope(r relation, c context, clause string) *scope {
	return &scope{lowerer: l, context: c, relation: r, clause: clause, known: map[*syntax.Expr]*fn.Term{}}
}

// constant lowers an expression that may read no column.
func (l *lowerer) constant(e *syntax.Expr, clause string) *fn.Term {
	return l.scope(l.oneRow(), context{}, clause).expr(e)
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

func alike(a, b string) bool { return strings.EqualFold(a, b) }

// Best returns the items whose name is the one wanted or, if there are none, is so in another letter case.
func Best[T any](items []T, wanted string, name func(T) string) (found []T) {
	exact := false
	for _, item := range items {
		switch same := name(item) == wanted; {
		case same && !exact:
			found, exact = append(found[:0], item), true
		case same || !exact && alike(name(item), wanted):
			found = append(found, item)
		}
	}
	return found
}

// candidates returns the columns that may have a name.
func (s *scope) candidates(name string) (columns []output) {
	const searched = 32
	if len(s.columns) <= searched {
		return s.columns
	}
	if s.byName == nil {
		s.byName = map[string][]int{}
		for i, c := range s.columns {
			s.byName[fold(c.name)] = append(s.byName[fold(c.name)], i)
		}
	}
	for _, i := range s.byName[fold(name)] {
		columns = append(columns, s.columns[i])
	}
	return columns
}

// find returns the column that starts a path, if this scope has it, and the fields to take from it.
func (s *scope) find(path []syntax.Name) (c output, fields []syntax.Name, ok bool) {
	for used := min(len(path), 2); used > 0; used-- {
		name := path[used-1]
		var found []output
		for _, c := range s.candidates(name.Text) {
			if alike(c.name, name.Text) && (used == 2 && alike(c.table, path[0].Text) || used == 1 && !c.merged) {
				found = append(found, c)
			}
		}
		found = Best(found, name.Text, func(c output) string { return c.name })
		if i := slices.IndexFunc(found, func(c output) bool { return s.id(c.term) != s.id(found[0].term) }); i > 0 {
			if found[0].String() == found[i].String() {
				s.fail(name.Span, "the name is ambiguous: two columns are called %s; give one an alias", found[0])
			}
			s.fail(name.Span, "the name is ambiguous: it may be %s or %s", found[0], found[i])
		}
		if len(found) > 0 && (used == len(path) || found[0].term.Type.IsStruct() || used == 2) {
			return found[0], path[used:], true
		}
	}
	return c, nil, false
}

func (c output) String() string {
	if c.table == "" {
		return syntax.Quote(c.name)
	}
	return syntax.Quote(c.table) + "." + syntax.Quote(c.name)
}

// column looks among this scope's columns, then its aliases, and then in the queries around it.
func (s *scope) column(e *syntax.Expr) *fn.Term {
	for at := s; at != nil; at = at.outer {
		c, fields, found := at.find(e.Path)
		if found {
			if t := at.fields(c.term, fields); t != nil {
				return t
			}
		}
		if item := s.alias(e); at == s && item != nil {
			return s.expand(e, item)
		}
		if found {
			s.fail(e.Span, "column %s must be in GROUP BY or inside an aggregate such as any_value", c)
		}
	}
	if len(e.Path) == 1 && s.text[e.At] == '"' {
		s.fail(e.Span, "double quotes make a name and single ones text, and there is %w", s.noColumn(e.Path))
	}
	s.check(e.Span, s.noColumn(e.Path))
	return nil
}

// fields takes fields from a column. Among groups it returns nil unless the column or one of them is a key.
func (s *scope) fields(t *fn.Term, path []syntax.Name) *fn.Term {
	for grouped := s.groups != nil; ; t, path = s.field(t, path[0]), path[1:] {
		if grouped {
			if key := s.groups.keys[s.id(t)]; key != nil {
				t, grouped = key, false
			}
		}
		if len(path) == 0 && grouped {
			return nil
		} else if len(path) == 0 {
			return t
		}
	}
}

// alias returns the entry of the select list that a name stands for, or nil.
func (s *scope) alias(e *syntax.Expr) *syntax.Expr {
	if e.Kind != syntax.Column || len(e.Path) > 1 {
		return nil
	}
	found := Best(s.aliases, e.Path[0].Text, func(item syntax.Item) string { return item.Alias.Text })
	found = slices.DeleteFunc(found, func(item syntax.Item) bool { return !item.Alias.Given() || slices.Contains(s.expanding, item.Expr) })
	if len(found) == 0 {
		return nil
	} else if len(found) > 1 {
		s.fail(e.Span, "the name is ambiguous: the select list has it twice")
	}
	return found[0].Expr
}

func (s *scope) expand(name, item *syntax.Expr) *fn.Term {
	if s.expanding = append(s.expanding, item); len(s.expanding) > syntax.MaxDepth {
		s.fail(name.Span, "aliases nest more than %d deep", syntax.MaxDepth)
	}
	defer func() { s.expanding = s.expanding[:len(s.expanding)-1] }()
	return s.expr(item)
}

func (s *scope) noColumn(path []syntax.Name) error {
	var tables, names []string
	for at := s; at != nil; at = at.outer {
		for _, c := range at.columns {
			if tables = append(tables, c.table); len(path) == 1 || alike(c.table, path[0].Text) {
				names = append(names, c.name)
			}
		}
	}
	if len(path) > 1 && names == nil {
		return noName("no table or struct column is called", path[0].Text, tables)
	}
	return fmt.Errorf("%w %w", dtype.ErrNoColumn, noName("", path[min(len(path), 2)-1].Text, names))
}

// noName returns the error that suggests the nearest of some names, or else lists them.
func noName(lead, name string, names []string) error {
	const listed = 20
	hint := naming.Suggest(name, names)
	if names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })); hint == "" && len(names) > 0 {
		if len(names) > listed {
			names = append(names[:listed], fmt.Sprintf("and %d more", len(names)-listed))
		}
		hint = " (have " + strings.Join(names, ", ") + ")"
	}
	return fmt.Errorf("%s%q%s", strings.TrimLeft(lead+" ", " "), name, hint)
}
