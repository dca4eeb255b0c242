package ast

import (
	"errors"

	"github.com/quolldf/quoll/internal/fn"
)

// searcher is a scope that can look each row's key up in the rows of another frame.
type searcher interface {
	// Among takes nil rows for those of the scope.
	Among(key, values *fn.Term, rows Rows) (*fn.Term, error)
	LookUp(key, values *fn.Term, rows Rows) (*fn.Term, error)
}

func (e Expr) searching(search func(s searcher, args []*fn.Term) (*fn.Term, error), more ...Expr) Expr {
	return Computed(func(s Scope, args []*fn.Term) (*fn.Term, error) {
		if rows, ok := s.(searcher); ok {
			return search(rows, args)
		}
		return nil, errors.New("a search of a Series goes inside an aggregate, or in an Assign after Agg")
	}, append([]Expr{e}, more...)...)
}

// Among returns whether e is one of the values of a Series, or of an expression over the same rows.
func (e Expr) Among(set Expr) Expr {
	if set.is(series) {
		return e.searching(func(s searcher, args []*fn.Term) (*fn.Term, error) {
			return s.Among(args[0], set.node.term, set.node.rows)
		})
	}
	return e.searching(func(s searcher, args []*fn.Term) (*fn.Term, error) { return s.Among(args[0], args[1], nil) }, set)
}

// LookUp returns the value that a Series has under the label e.
func (e Expr) LookUp(table Expr) Expr {
	switch {
	case table.is(mistake):
		return table
	case !table.is(series):
		return Mistake(errors.New("the table of Map must be a Go map or a Series, not an expression"))
	}
	return e.searching(func(s searcher, args []*fn.Term) (*fn.Term, error) {
		return s.LookUp(args[0], table.node.term, table.node.rows)
	})
}
