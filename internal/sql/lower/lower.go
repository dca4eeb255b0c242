// Package lower checks a parsed query's names and types, and turns it into a plan.
//
// Every column of the plan gets a name that no other has. So any two parts can be joined, and a subquery
// can read an outer column as if it were its own until correlate.go rewrites that as a join.
//
// A subquery's conditions on outer columns move up into that join where they can; otherwise it is computed for all distinct outer
// values at once.
package lower

import (
	"fmt"
	"strconv"
	"time"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// Environment is what a query's tables and parameters stand for.
type Environment interface {
	Table(name string) (plan.Node, error)
	File(path string) (plan.Node, error)
	// Parameter takes a name, or a position from 1.
	Parameter(name string) (*fn.Term, error)
	// Tables lists the names to suggest.
	Tables() []string
}

// lowerer is the state of one query. It reports a mistake by a panic that [syntax.Catch] ends.
type lowerer struct {
	text string
	env  Environment
	now  time.Time
	// uses counts how often each column name has been asked for.
	uses map[string]int
	termTable
	// free has the columns that each node or its inputs read and no input of theirs has.
	free map[plan.Node][]dtype.Field
	// pulls has what pull made of a node and an outer one, since many paths may lead to a node.
	pulls map[[2]plan.Node]pulled
}

// Query returns the plan of a query from text, with its first columns under other names if any are given.
func Query(text string, q *syntax.Query, names syntax.Alias, env Environment) (_ plan.Node, err error) {
	defer syntax.Catch(&err)
	l := &lowerer{
		text: text, env: env, now: time.Now(), uses: map[string]int{}, termTable: newTermTable(),
		free: map[plan.Node][]dtype.Field{}, pulls: map[[2]plan.Node]pulled{},
	}
	result := l.named(l.query(q, context{}), names)
	return plan.NewProject(result.node, distinctNames(result.columns), strong(result.terms())), nil
}

// distinctNames numbers the names that stand more than once, as a frame needs: id, id_1.
func distinctNames(columns []output) []string {
	names, seen := make([]string, len(columns)), make(map[string]int, len(columns))
	for _, c := range columns {
		seen[c.name] = 0
	}
	for i, c := range columns {
		names[i] = c.name
		for taken := seen[c.name] > 0; taken; seen[c.name]++ {
			names[i] = c.name + "_" + strconv.Itoa(seen[c.name])
			_, taken = seen[names[i]]
		}
		seen[names[i]] = 1
	}
	return names
}

func (l *lowerer) fail(at syntax.Span, format string, args ...any) {
	l.check(at, fmt.Errorf(format, args...))
}

func (l *lowerer) refuse(at syntax.Span, what string) {
	l.fail(at, "%s is %w", what, syntax.ErrUnsupported)
}

func (l *lowerer) check(at syntax.Span, err error) {
	if err != nil {
		panic(syntax.ErrorAt(l.text, at, err))
	}
}

func (l *lowerer) source(at syntax.Span) string { return l.text[at.At:at.End] }

// fresh returns a name like the one given that no column has yet.
func (l *lowerer) fresh(name string) string {
	for stem := name; ; name = naming.Numbered(stem, l.uses[stem]) {
		if l.uses[name] == 0 {
			l.uses[name] = 1
			return name
		}
		l.uses[stem]++
	}
}

func (l *lowerer) newField(name string, t dtype.Type) dtype.Field {
	return dtype.Field{Name: l.fresh(name), Type: t}
}

// output is a column as a query names it.
type output struct {
	table, name string
	term        *fn.Term
	// merged marks a column that USING has merged with another. Only its table's name reaches it.
	merged bool
}

// relation is rows, and columns as terms over them.
type relation struct {
	node    plan.Node
	columns []output
}

func (r relation) terms() []*fn.Term {
	terms := make([]*fn.Term, len(r.columns))
	for i, c := range r.columns {
		terms[i] = c.term
	}
	return terms
}

// reading returns r's columns as other terms over another node.
func (r relation) reading(node plan.Node, terms []*fn.Term) relation {
	columns := append([]output(nil), r.columns...)
	for i := range columns {
		columns[i].term = terms[i]
	}
	return relation{node, columns}
}

// stored returns r with each of its columns in its node.
func (l *lowerer) stored(r relation) relation {
	node, fields := l.store(r.node, r.terms())
	return r.reading(node, fn.ColumnsOf(fields))
}

// renamed returns r's columns alone under new names, so that a query may read r more than once.
func (l *lowerer) renamed(r relation) relation {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = l.fresh(c.name)
	}
	node := plan.NewProject(r.node, names, strong(r.terms()))
	return r.reading(node, fn.ColumnsOf(node.Schema().Fields))
}

// named returns r as the table of an alias.
func (l *lowerer) named(r relation, alias syntax.Alias) relation {
	if len(alias.Columns) > len(r.columns) {
		l.fail(alias.Span, "%d names are given for %d columns", len(alias.Columns), len(r.columns))
	}
	r.columns = append([]output(nil), r.columns...)
	for i := range r.columns {
		if r.columns[i].table = alias.Text; i < len(alias.Columns) {
			r.columns[i].name = alias.Columns[i].Text
		}
	}
	return r
}
