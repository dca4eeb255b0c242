package handle

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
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
}

// Bind returns the term for an expression over f's rows. Like a step, it may change f.
func (f *Frame) Bind(e ast.Expr) (*fn.Term, error) { return e.Bind(rowScope{frame: f}) }

// Column returns the term of a column, or else of an index level.
func (f *Frame) Column(name string) (*fn.Term, error) {
	if i := f.columns.index(name); i >= 0 {
		return f.columns.terms[i], nil
	}
	for _, l := range f.labels {
		if l.named && l.name == name {
			return l.term, nil
		}
	}
	_, err := f.find(name)
	return nil, err
}

func (s rowScope) Column(name string) (*fn.Term, error) { return s.frame.Column(name) }

func (s rowScope) bindAll(all []ast.Expr) (terms []*fn.Term, err error) {
	terms = make([]*fn.Term, len(all))
	for i := 0; err == nil && i < len(all); i++ {
		terms[i], err = all[i].Bind(s)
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
	if err == nil && over.Order != nil {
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

func (s rowScope) Series(term *fn.Term, rows ast.Rows) (*fn.Term, error) {
	return s.frame.adopt(term, rows.(*Frame))
}

func (s *Frame) adopt(term *fn.Term, other *Frame) (*fn.Term, error) {
	s.windowed = s.windowed || other.windowed
	if other.base == s.base && slices.Equal(other.labels, s.labels) {
		return term, nil
	}
	if other.backend != s.backend {
		return nil, fmt.Errorf("the Series is on another backend (%s) than the frame (%s); move one with package convert", other.backend.Name(), s.backend.Name())
	}
	ours, inMemory := s.base.(*plan.Table)
	theirs, alsoInMemory := other.base.(*plan.Table)
	switch {
	case inMemory && len(ours.Data.Columns) == 0 && ours.Data.Len == 0: // frame.New() takes the rows of its first column
		s.base, s.labels, s.scans, s.widening = other.base, other.labels, other.scans, nil
		return term, nil
	case !inMemory || !alsoInMemory || s.labels != nil || other.labels != nil:
		return nil, errors.New("the Series has other rows or labels than the frame; take it from this frame, or use expr.Col")
	case ours.Data.Len != theirs.Data.Len:
		return nil, fmt.Errorf("the Series has %d rows and the frame has %d", theirs.Data.Len, ours.Data.Len)
	}
	// Both are numbered from zero, so their columns can stand side by side.
	return fn.Substitute([]*fn.Term{term}, func(name string) *fn.Term {
		return fn.Column(s.widen(theirs.Data.Columns[theirs.Schema().Index(name)]))
	})[0], nil
}

// widening lets tables that extend one another share memory, so that adding columns one by one takes linear time.
type widening struct {
	prefix string       // of the added columns' names, and of no others
	width  atomic.Int64 // of the widest
	from   int          // the width of the first
}

// widen adds a column to a base that is a table.
func (f *Frame) widen(c column.Column) dtype.Field {
	t := f.base.(*plan.Table).Data
	fields, data, width := t.Schema.Fields, t.Columns, len(t.Columns)
	if f.widening == nil || !f.widening.width.CompareAndSwap(int64(width), int64(width+1)) {
		fields, data, f.widening = slices.Clip(fields), slices.Clip(data), &widening{prefix: "#series", from: width}
		for slices.ContainsFunc(fields, func(field dtype.Field) bool { return strings.HasPrefix(field.Name, f.widening.prefix) }) {
			f.widening.prefix += "#"
		}
		f.widening.width.Store(int64(width + 1))
	}
	added := dtype.Field{Name: f.widening.prefix + strconv.Itoa(width), Type: c.Type}
	f.base = plan.NewTable(&column.Table{Schema: dtype.NewSchema(append(fields, added)...), Columns: append(data, c), Len: t.Len})
	return added
}

// dropReplaced frees the columns that nothing reads any more, whenever widening has doubled the base.
func (f *Frame) dropReplaced() {
	t, ok := f.base.(*plan.Table)
	if !ok || f.labels != nil || f.widening == nil || len(t.Data.Columns) <= 2*f.widening.from {
		return
	}
	var read []int
	fn.Columns(f.columns.terms, func(name string) { read = append(read, t.Schema().Index(name)) })
	slices.Sort(read)
	f.base, f.widening = plan.NewTable(t.Data.Select(slices.Compact(read))), nil
}

// Expr returns the first column as an expression that remembers its rows.
func (f *Frame) Expr() ast.Expr {
	if err := f.Err(); err != nil {
		return ast.Mistake(err)
	}
	return ast.Series(f.columns.names[0], f.columns.terms[0], f)
}

// Beside returns the frame whose columns are those of one-column frames with the same rows.
func Beside(all []*Frame) (*Frame, error) {
	names, data := make([]string, 0, len(all)), make([]column.Column, 0, len(all))
	for _, f := range all {
		if err := f.Err(); err != nil {
			return nil, err
		}
		name, term := f.columns.names[0], f.columns.terms[0]
		if t, ok := f.base.(*plan.Table); ok && f.labels == nil && term.IsColumn() && f.backend == all[0].backend {
			names, data = append(names, name), append(data, t.Data.Columns[t.Schema().Index(term.Name)])
			if t.Data.Len != data[0].Len {
				return nil, fmt.Errorf("column %q has %d rows and column %q has %d", name, t.Data.Len, names[0], data[0].Len)
			}
		}
	}
	if len(data) == len(all) {
		return OfTable(names, data)
	}
	out := *all[0]
	for _, f := range all[1:] {
		if name := f.columns.names[0]; out.columns.index(name) >= 0 {
			return nil, repeated(name)
		} else if err := out.Assign(name, f.Expr()); err != nil {
			return nil, fmt.Errorf("column %q: %w", name, err)
		}
	}
	return &out, nil
}

func repeated(name string) error {
	return dtype.NewSchema(dtype.Field{Name: name}, dtype.Field{Name: name}).CheckNames()
}
