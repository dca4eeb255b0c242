package handle

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
)

// widening lets tables that extend one another share memory, so that adding columns one by one takes linear time.
type widening struct {
	number int          // for the name of the first column added
	width  atomic.Int64 // of the widest
	from   int          // the width of the first
}

// besideTable returns terms over another table as terms over f's base, which is a table of as many rows.
func (f *Frame) besideTable(other *plan.Table, terms []*fn.Term) []*fn.Term {
	added := map[string]*fn.Term{}
	return fn.Substitute(terms, func(name string) *fn.Term {
		if added[name] == nil {
			added[name] = fn.Column(f.widen(name, other.Data.Columns[other.Schema().Index(name)]))
		}
		return added[name]
	})
}

// widen adds a column to a base that is a table.
func (f *Frame) widen(source string, c column.Column) dtype.Field {
	t := f.base.(*plan.Table).Data
	fields, data, width := t.Schema.Fields, t.Columns, len(t.Columns)
	if f.widening == nil || !f.widening.width.CompareAndSwap(int64(width), int64(width+1)) {
		fields, data, f.widening = slices.Clip(fields), slices.Clip(data), &widening{number: unusedNumber(fields), from: width}
		f.widening.width.Store(int64(width + 1))
	}
	added := dtype.Field{Name: naming.Numbered(naming.Source(source), f.widening.number+width-f.widening.from), Type: c.Type}
	f.base = plan.NewTable(&column.Table{Schema: dtype.NewSchema(append(fields, added)...), Columns: append(data, c), Len: t.Len})
	return added
}

// dropReplaced frees the columns that nothing reads any more, whenever widening has doubled the base.
func (f *Frame) dropReplaced() {
	t, ok := f.base.(*plan.Table)
	if !ok || f.widening == nil || len(t.Data.Columns) <= 2*f.widening.from {
		return
	}
	var read []int
	fn.Columns(f.outputs().terms(), func(name string) { read = append(read, t.Schema().Index(name)) })
	slices.Sort(read)
	f.base, f.widening = plan.NewTable(t.Data.Select(slices.Compact(read))), nil
}

// Columns returns the frame whose columns are those of one-column frames. Plain lists of values must be equally long.
func Columns(all []*Frame) (*Frame, error) {
	names, data := make([]string, 0, len(all)), make([]column.Column, 0, len(all))
	lists := true // none so far is a column of a wider table
	for _, f := range all {
		if err := f.Err(); err != nil {
			return nil, err
		}
		name, term := f.columns.names[0], f.columns.term(0)
		if t, ok := f.base.(*plan.Table); ok && f.labels == nil && term.IsColumn() && f.backend == all[0].backend {
			lists = lists && len(t.Data.Columns) == 1
			if len(data) == 0 || t.Data.Len == data[0].Len {
				names, data = append(names, name), append(data, t.Data.Columns[t.Schema().Index(term.Name)])
			} else if lists {
				return nil, fmt.Errorf("column %q has %d rows and column %q has %d", name, t.Data.Len, names[0], data[0].Len)
			}
		}
	}
	if len(data) < len(all) {
		return Beside(all, Alignment{Distinct: true})
	}
	out, err := OfTable(names, data)
	if len(all) > 0 {
		out.backend = all[0].backend
	}
	return out, err
}

// Beside returns the columns of at least one frame side by side, aligned by label. A level keeps only a name that all give it.
func Beside(all []*Frame, how Alignment) (*Frame, error) {
	if err := all[0].Err(); err != nil {
		return nil, err
	}
	out := *all[0]
	for _, f := range all[1:] {
		if err := f.Err(); err != nil {
			return nil, err
		}
		added, err := out.Align(f, ast.Columns(f.columns.names), how)
		if err == nil && out.Depth() == f.Depth() {
			out.labels = slices.Clone(out.labels)
			for i, l := range out.labels {
				if f.level(l.name) < 0 {
					out.labels[i] = label{term: l.term}
				}
			}
		}
		for i := 0; err == nil && i < len(added); i++ {
			if name := added[i].Name(); out.columns.index(name) >= 0 {
				err = repeated(name)
			} else {
				var term *fn.Term
				term, err = out.Bind(added[i])
				out.columns = out.columns.with(name, term)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return &out, nil
}
