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
)

// rowScope binds expressions with a value for each row of a frame that is being made. It may widen the frame's base.
type rowScope Frame

func (f *Frame) bind(e ast.Expr) (*fn.Term, error) { return e.Bind((*rowScope)(f)) }

func (s *rowScope) Column(name string) (*fn.Term, error) {
	if i := s.columns.index(name); i >= 0 {
		return s.columns.terms[i], nil
	}
	for _, l := range s.labels {
		if l.named && l.name == name {
			return l.term, nil
		}
	}
	_, err := (*Frame)(s).find(name)
	return nil, err
}

func (s *rowScope) Aggregate(f *agg.Func, name string, _ []ast.Expr) (*fn.Term, error) {
	return nil, fmt.Errorf("%s of %q has one value for a group, so it belongs in Agg, outside any other aggregate", f.Name, name)
}

func (s *rowScope) Series(term *fn.Term, rows ast.Rows) (*fn.Term, error) {
	other := rows.(*Frame)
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
		return fn.Column((*Frame)(s).widen(theirs.Data.Columns[theirs.Schema().Index(name)]))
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
