package handle

import (
	"context"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/vec"
)

// Split is the rows of each group of a view, once they have been computed.
type Split struct {
	// Keys has a row for each group. A level without a name has an empty one.
	Keys *column.Table

	rows *Frame // with labels
	// The rows stand group after group: a local frame's in table, and any other's in the base of rows.
	table   *column.Table
	offsets []int64
	origins []uint32 // where each row of table was
}

// Split runs the view's frame. The groups have the named columns.
func (v View) Split(ctx context.Context, names []string) (*Split, error) {
	if err := v.Frame.Err(); err != nil {
		return nil, err
	}
	g, all := v.grouping(), *v.Frame
	all.keepLabels()
	var levels []dtype.Field
	outputs, hidden := ast.Columns(names), make([]string, len(g.Keys))
	for i, key := range g.Keys {
		term, err := all.Bind(key)
		if err != nil {
			return nil, err
		}
		hidden[i] = all.columns.unused("#key" + strconv.Itoa(i))
		outputs, levels = append(outputs, key.Alias(hidden[i])), append(levels, dtype.Field{Name: all.labelOf(key).name, Type: term.Type})
	}
	if err := all.Project(outputs); err != nil {
		return nil, err
	}
	rows, err := all.Compute(ctx)
	if err != nil {
		return nil, err
	}
	groups, members := *rows, []ast.Expr{ast.Size()}
	if g.Keys = ast.Columns(hidden); rows.inProcess() {
		members[0] = ast.Position().Cast(dtype.Uint32).Aggregate(agg.List)
	}
	if err = groups.Aggregate(g, members); err != nil {
		return nil, err
	}
	keys, lists, err := groups.CollectLabelled(ctx)
	if err != nil {
		return nil, err
	}
	s := &Split{Keys: &column.Table{Schema: dtype.NewSchema(levels...), Columns: keys.Columns, Len: keys.Len}, rows: rows}
	keyTerms := rows.columns.terms()[len(names):]
	if err = rows.Select(names); err != nil {
		return nil, err
	} else if !rows.inProcess() {
		return s, s.arrange(ctx, keyTerms, column.Values[int64](&lists.Columns[0]))
	}
	if s.table, err = rows.collect(ctx, rows.Plan()); err == nil {
		s.offsets, s.origins = vec.Rebased(nil, &lists.Columns[0]), column.Values[uint32](new(lists.Columns[0].Elements()))
		s.table, err = vec.TakeTable(ctx, s.table, s.origins)
	}
	if err == nil {
		rows.rebase(plan.NewTable(s.table))
	}
	return s, err
}

// Key returns the keys of group i as Go values.
func (s *Split) Key(i int) (key []any) {
	for _, c := range s.Keys.Columns {
		key = append(key, c.Value(i))
	}
	return key
}

// Group returns the rows of group i, with their labels.
func (s *Split) Group(i int) *Frame {
	return s.rows.Step("groupby: Iter", func(group *Frame) error {
		if lo, hi := int(s.offsets[i]), int(s.offsets[i+1]); s.table != nil {
			group.changeRows(plan.NewTable(s.table.Slice(lo, hi)))
		} else {
			group.changeRows(plan.NewSlice(group.base, lo, hi))
		}
		return nil
	})
}
