// Package ast holds expressions as users write them, and binds them to a frame's columns.
package ast

import (
	"errors"
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Expr underlies expr.Expr, so that the module's packages can convert one to look inside.
type Expr struct{ node *node }

type kind uint8

const (
	column kind = iota
	literal
	series
	call
	cast
	aggregate
	alias
	descending
	missingFirst
	mistake
)

type node struct {
	kind  kind
	name  string // of the result
	args  []Expr
	term  *fn.Term // of a literal or series
	rows  Rows
	fn    *fn.Func
	agg   *agg.Func
	to    dtype.Type
	cause error
}

// Rows is the frame whose rows a Series has.
type Rows interface{ Err() error }

// Column returns the expression that reads a column.
func Column(name string) Expr { return Expr{&node{kind: column, name: name}} }

// Literal returns the expression for a Go value.
func Literal(value any) Expr {
	c, err := vec.FromValue(value)
	if err != nil {
		return Mistake(err)
	}
	t := fn.Literal(c)
	t.Weak = true
	return Expr{&node{kind: literal, name: "literal", term: t}}
}

// Series returns the expression for a term over another frame's rows.
func Series(name string, term *fn.Term, rows Rows) Expr {
	return Expr{&node{kind: series, name: name, term: term, rows: rows}}
}

// Mistake returns the expression that fails to bind.
func Mistake(cause error) Expr { return Expr{&node{kind: mistake, cause: cause}} }

// Call returns the call of f. It takes the name of its first argument that is not a literal.
func Call(f *fn.Func, args ...Expr) Expr {
	n := &node{kind: call, name: args[0].Name(), fn: f, args: args}
	if len(args) > 1 && args[0].is(literal) {
		n.name = args[1].Name()
	}
	return Expr{n}
}

// Size returns the number of a group's rows.
func Size() Expr { return Expr{&node{kind: aggregate, name: "size", agg: agg.Size}} }

func (e Expr) wrapped(n *node) Expr {
	n.name, n.args = e.Name(), []Expr{e}
	return Expr{n}
}

func (e Expr) is(k kind) bool { return e.node != nil && e.node.kind == k }

// Cast returns e as another type.
func (e Expr) Cast(to dtype.Type) Expr { return e.wrapped(&node{kind: cast, to: to}) }

// Aggregate returns f of e over a group's rows.
func (e Expr) Aggregate(f *agg.Func) Expr { return e.wrapped(&node{kind: aggregate, agg: f}) }

// Descending marks a sort key.
func (e Expr) Descending() Expr { return e.wrapped(&node{kind: descending}) }

// MissingFirst marks a sort key.
func (e Expr) MissingFirst() Expr { return e.wrapped(&node{kind: missingFirst}) }

// Alias returns e under another name.
func (e Expr) Alias(name string) Expr { return Expr{&node{kind: alias, name: name, args: []Expr{e}}} }

// Name returns the name of the column that e makes.
func (e Expr) Name() string {
	if e.node == nil {
		return ""
	}
	return e.node.name
}

// SortKey returns e without its marks, and which it had.
func (e Expr) SortKey() (key Expr, isDescending, isMissingFirst bool) {
	for ; e.is(descending) || e.is(missingFirst); e = e.node.args[0] {
		isDescending, isMissingFirst = isDescending || e.is(descending), isMissingFirst || e.is(missingFirst)
	}
	return e, isDescending, isMissingFirst
}

// Scope gives meaning to the parts of an expression that depend on where it is used.
type Scope interface {
	Column(name string) (*fn.Term, error)
	Series(term *fn.Term, rows Rows) (*fn.Term, error)
	// Aggregate takes no arg, or one that it has yet to bind.
	Aggregate(f *agg.Func, name string, arg []Expr) (*fn.Term, error)
}

// Bind checks e's names and types in a scope.
func (e Expr) Bind(scope Scope) (*fn.Term, error) { return e.bind(scope, map[*node]*fn.Term{}) }

func (e Expr) bind(scope Scope, bound map[*node]*fn.Term) (t *fn.Term, err error) {
	n := e.node
	if n == nil {
		return nil, errors.New("the expression is empty; start one with expr.Col or expr.Lit")
	}
	switch n.kind {
	case column:
		return scope.Column(n.name)
	case literal:
		return n.term, nil
	case series:
		return scope.Series(n.term, n.rows)
	case mistake:
		return nil, n.cause
	case descending, missingFirst:
		return nil, fmt.Errorf("%q has Desc or NAFirst, which belong only at the end of a key of SortBy", n.name)
	}
	if t = bound[n]; t != nil {
		return t, nil
	}
	if n.kind == aggregate {
		t, err = scope.Aggregate(n.agg, n.name, n.args)
		bound[n] = t
		return t, err
	}
	args := make([]*fn.Term, len(n.args))
	for i, arg := range n.args {
		if args[i], err = arg.bind(scope, bound); err != nil {
			return nil, err
		}
	}
	switch n.kind {
	case call:
		t, err = fn.Apply(n.fn, args...)
	case cast:
		t, err = fn.Cast(args[0], n.to)
	default:
		t = args[0]
	}
	bound[n] = t
	return t, err
}
