// Package ast holds expressions as users write them, and binds them to a frame's columns.
package ast

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/window"
)

// Expr underlies expr.Expr, so that the module's packages can convert one to look inside.
type Expr struct{ node *node }

type kind uint8

const (
	column kind = iota
	literal
	bound
	series
	computed
	aggregate
	partitioned
	alias
	descending
	missingFirst
	mistake
)

type node struct {
	kind    kind
	name    string // of the result
	args    []Expr
	term    *fn.Term // of a literal or series
	rows    Rows
	build   func(Scope, []*fn.Term) (*fn.Term, error)
	agg     *agg.Func
	params  agg.Params
	over    *Over
	level   *int           // of the index, for Label
	binning *times.Binning // for Grouper
	cause   error
}

// Rows is the frame whose rows a Series has.
type Rows interface{ Err() error }

// Column returns the expression that reads a column.
func Column(name string) Expr { return Expr{&node{kind: column, name: name}} }

// Literal returns the expression for a Go value.
func Literal(value any) Expr {
	c, err := govalue.FromValue(value)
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

// Computed returns the expression that build makes of its bound arguments, for meanings that depend on types.
// It takes the name of its first argument, or of its second if that is a literal.
func Computed(build func(s Scope, args []*fn.Term) (*fn.Term, error), args ...Expr) Expr {
	n := &node{kind: computed, build: build, args: args}
	for _, arg := range slices.Backward(args[:min(len(args), 2)]) {
		if n.name == "" || !arg.is(literal) {
			n.name = arg.Name()
		}
	}
	return Expr{n}
}

// Call returns the call of f.
func Call(f *fn.Func, args ...Expr) Expr {
	return Computed(func(_ Scope, args []*fn.Term) (*fn.Term, error) { return fn.Apply(f, args...) }, args...)
}

// Window returns the call of f on the rows of each partition.
func Window(f window.Func, args ...Expr) Expr {
	return Computed(func(s Scope, args []*fn.Term) (*fn.Term, error) { return s.Window(f, args) }, args...)
}

// Bound returns the expression for a term over the rows that it will be bound to.
func Bound(name string, term *fn.Term) Expr { return Expr{&node{kind: bound, name: name, term: term}} }

// Aggregate returns f of some arguments over a group's rows.
func Aggregate(f *agg.Func, params agg.Params, args ...Expr) Expr {
	return Expr{&node{kind: aggregate, name: args[0].Name(), agg: f, params: params, args: args}}
}

// Over says which rows the windows and aggregates in an expression see, and in what order.
type Over struct{ Partition, Order []Expr }

// Over returns e with its windows and aggregates over these partitions, within any that it is itself under.
func (e Expr) Over(over Over) Expr { return e.wrapped(&node{kind: partitioned, over: &over}) }

// Size returns the number of a group's rows.
func Size() Expr { return Expr{&node{kind: aggregate, name: "size", agg: agg.Size}} }

func (e Expr) wrapped(n *node) Expr {
	n.name, n.args = e.Name(), []Expr{e}
	return Expr{n}
}

func (e Expr) is(k kind) bool { return e.node != nil && e.node.kind == k }

// Cast returns e as another type.
func (e Expr) Cast(to dtype.Type) Expr {
	return Computed(func(_ Scope, args []*fn.Term) (*fn.Term, error) { return fn.Cast(args[0], to) }, e)
}

// Readable returns e as the type that gives Go values of type t.
func (e Expr) Readable(t reflect.Type) Expr {
	return Computed(func(_ Scope, args []*fn.Term) (*fn.Term, error) {
		to, err := govalue.TypeToRead(t, args[0].Type)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", e.Name(), err)
		}
		return fn.Cast(args[0], to)
	}, e)
}

// Aggregate returns f of e over a group's rows.
func (e Expr) Aggregate(f *agg.Func) Expr { return Aggregate(f, agg.Params{}, e) }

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

// Columns returns the expressions that read these columns.
func Columns(names []string) []Expr {
	all := make([]Expr, len(names))
	for i, name := range names {
		all[i] = Column(name)
	}
	return all
}

// IsColumn reports whether e reads a column as it is.
func (e Expr) IsColumn() bool { return e.is(column) }

// AsSeries returns the arguments of [Series] if e is one as it is, and else nil.
func (e Expr) AsSeries() (*fn.Term, Rows) {
	if !e.is(series) {
		return nil, nil
	}
	return e.node.term, e.node.rows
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
	// Aggregate takes arguments that it has yet to bind.
	Aggregate(f *agg.Func, params agg.Params, name string, args []Expr) (*fn.Term, error)
	Window(f window.Func, args []*fn.Term) (*fn.Term, error)
	Over(over Over) (Scope, error)
}

// Bind checks e's names and types in a scope.
func (e Expr) Bind(scope Scope) (*fn.Term, error) { return e.bind(scope, map[*node]*fn.Term{}) }

// BindAll is [Expr.Bind] for several expressions, which binds what they share once.
func BindAll(scope Scope, all []Expr) (terms []*fn.Term, err error) {
	terms, done := make([]*fn.Term, len(all)), map[*node]*fn.Term{}
	for i := 0; err == nil && i < len(all); i++ {
		terms[i], err = all[i].bind(scope, done)
	}
	return terms, err
}

func (e Expr) bind(scope Scope, done map[*node]*fn.Term) (t *fn.Term, err error) {
	n := e.node
	if n == nil {
		return nil, errors.New("the expression is empty; start one with expr.Col or expr.Lit")
	}
	switch n.kind {
	case column:
		return scope.Column(n.name)
	case literal, bound:
		return n.term, nil
	case mistake:
		return nil, n.cause
	case descending, missingFirst:
		return nil, fmt.Errorf("%q has Desc or NAFirst, which belong only at the end of a key of SortBy", n.name)
	}
	if t = done[n]; t != nil {
		return t, nil
	}
	if n.kind == series {
		t, err = scope.Series(n.term, n.rows)
		done[n] = t
		return t, err
	}
	if n.kind == aggregate {
		t, err = scope.Aggregate(n.agg, n.params, n.name, n.args)
		done[n] = t
		return t, err
	}
	if n.kind == partitioned {
		if scope, err = scope.Over(*n.over); err == nil {
			t, err = n.args[0].Bind(scope)
		}
		done[n] = t
		return t, err
	}
	args := make([]*fn.Term, len(n.args))
	for i, arg := range n.args {
		if args[i], err = arg.bind(scope, done); err != nil {
			return nil, err
		}
	}
	if n.kind == alias {
		t = args[0]
	} else {
		t, err = n.build(scope, args)
	}
	done[n] = t
	return t, err
}
