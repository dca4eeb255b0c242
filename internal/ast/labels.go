package ast

import (
	"errors"

	"github.com/quolldf/quoll/internal/fn"
)

// Label returns the expression that reads a level of the index, counted from the end if negative.
func Label(level int) Expr {
	e := Computed(func(s Scope, _ []*fn.Term) (*fn.Term, error) {
		if rows, ok := s.(interface{ Label(int) (*fn.Term, error) }); ok {
			return rows.Label(level)
		}
		return nil, errors.New("a row's label needs an aggregate such as First")
	})
	e.node.name, e.node.level = "index", &level
	return e
}

// WholeLabel is [Label] for an index of one level, and else a struct with a field for each.
func WholeLabel() Expr {
	return Computed(func(s Scope, _ []*fn.Term) (*fn.Term, error) {
		if rows, ok := s.(interface{ WholeLabel() (*fn.Term, error) }); ok {
			return rows.WholeLabel()
		}
		return Label(0).Bind(s)
	})
}

// Level returns the level of the index that e takes its name from, if it does.
func (e Expr) Level() (int, bool) {
	for e.node != nil && e.node.level == nil && !e.is(alias) && len(e.node.args) > 0 {
		e = e.node.args[0]
	}
	if e.node == nil || e.node.level == nil {
		return 0, false
	}
	return *e.node.level, true
}

// Position returns the expression that counts the rows from zero.
func Position() Expr {
	return Computed(func(s Scope, _ []*fn.Term) (*fn.Term, error) {
		if rows, ok := s.(interface{ Position() *fn.Term }); ok {
			return rows.Position(), nil
		}
		return nil, errors.New("a row's position needs an aggregate such as First")
	}).Alias("position")
}
