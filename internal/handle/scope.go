package handle

import (
	"cmp"
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/window"
)

// rowScope binds expressions with a value for each row of a frame that is being made. It may widen the frame's base.
type rowScope struct {
	frame *Frame
	// What windows see.
	partition, order []*fn.Term
	directions       []plan.SortKey
	// explaining binds each column as if the base had it under the user's name. That is of use only for its error.
	explaining bool
}

// Bind returns the term for an expression over f's rows. Like a step, it may change f.
func (f *Frame) Bind(e ast.Expr) (*fn.Term, error) {
	terms, err := rowScope{frame: f}.bindAll([]ast.Expr{e})
	return terms[0], err
}

// Column returns the term of a column, or else of an index level.
func (f *Frame) Column(name string) (*fn.Term, error) {
	if i := f.columns.index(name); i >= 0 {
		return f.columns.term(i), nil
	}
	if i := f.level(name); i >= 0 {
		return f.labels[i].term, nil
	}
	_, err := f.find(name)
	return nil, err
}

func (s rowScope) Column(name string) (*fn.Term, error) {
	term, err := s.frame.Column(name)
	if err == nil && s.explaining {
		term = standIn(name, term)
	}
	return term, err
}

// standIn keeps a literal, since some functions need one.
func standIn(name string, term *fn.Term) *fn.Term {
	if term.Func == nil && !term.IsColumn() {
		return term
	}
	return fn.Column(dtype.Field{Name: name, Type: term.Type})
}

func (s rowScope) bindAll(all []ast.Expr) ([]*fn.Term, error) {
	terms, err := ast.BindAll(s, all)
	if errors.Is(err, dtype.ErrType) && !s.explaining {
		s.frame, s.explaining = new(*s.frame), true
		_, explained := ast.BindAll(s, all)
		err = cmp.Or(explained, err)
	}
	return terms, err
}

// Aggregate gives each row the answer for its whole partition.
func (s rowScope) Aggregate(f *agg.Func, params agg.Params, _ string, args []ast.Expr) (*fn.Term, error) {
	terms, err := s.bindAll(args)
	if err != nil {
		return nil, err
	}
	return s.Window(window.Whole(f, params), terms)
}

func (s rowScope) Over(over ast.Over) (ast.Scope, error) {
	partition, err := s.bindAll(over.Partition)
	if err == nil && len(over.Order) > 0 {
		s.order, s.directions, err = s.bindSortKeys(over.Order)
	}
	s.partition = slices.Concat(s.partition, partition)
	return s, err
}

// bindSortKeys leaves the keys' column names empty.
func (s rowScope) bindSortKeys(by []ast.Expr) ([]*fn.Term, []plan.SortKey, error) {
	keys, bare := make([]plan.SortKey, len(by)), make([]ast.Expr, len(by))
	for i, e := range by {
		bare[i], keys[i].Descending, keys[i].MissingFirst = e.SortKey()
	}
	terms, err := s.bindAll(bare)
	return terms, keys, err
}

// Expr returns the first column as an expression that remembers its rows.
func (f *Frame) Expr() ast.Expr {
	if err := f.Err(); err != nil {
		return ast.Mistake(err)
	}
	return ast.Series(f.columns.names[0], f.columns.term(0), f)
}

func repeated(name string) error {
	return dtype.NewSchema(dtype.Field{Name: name}, dtype.Field{Name: name}).CheckNames()
}
