package handle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// Apply calls f on one group after another, and returns the rows of all its results.
func (v View) Apply(ctx context.Context, isSeries bool, f func(*Frame) (*Frame, error)) (*Frame, error) {
	if err := v.Frame.Err(); err != nil {
		return nil, err
	}
	s, err := v.Split(ctx, v.Names())
	if err != nil {
		return nil, err
	}
	results, err := s.results(ctx, f)
	if err != nil {
		return nil, err
	}
	plans, err := s.unified(results, isSeries)
	if err != nil {
		return nil, err
	}
	out := &Frame{columns: results[0].columns, labels: results[0].labels, backend: v.Frame.backend}
	if s.table == nil {
		return out, v.uniteRemotely(ctx, s, out, plans, isSeries)
	}
	tables, err := s.collectAll(ctx, results, plans)
	if err != nil {
		return nil, err
	}
	all, err := vec.Concat(ctx, tables[0].Schema, tables)
	if err != nil {
		return nil, err
	}
	if !v.NoGroupKeys {
		s.addKeys(out, all, tables)
		return out, v.PlaceKeys(out, isSeries)
	}
	if all, err = s.restored(ctx, all, tables); err == nil {
		out.rebase(plan.NewTable(all))
	}
	return out, err
}

// results returns what f makes of each group, with labels. Without groups, the one result is no rows of the frame.
func (s *Split) results(ctx context.Context, f func(*Frame) (*Frame, error)) ([]*Frame, error) {
	call := func(i int) (result *Frame, err error) {
		defer gofunc.Recover(&err)
		if result, err = f(s.Group(i)); err == nil {
			err = result.Err()
		}
		return result, err
	}
	results := make([]*Frame, s.Keys.Len)
	for i := range results {
		result, err := call(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("group %v: %w", s.Key(i), err)
		}
		results[i] = new(*result)
		results[i].keepLabels()
	}
	if len(results) == 0 {
		results = append(results, s.rows)
	}
	return results, nil
}

// unified returns the plans of the results, each converted to the types that hold all.
func (s *Split) unified(results []*Frame, isSeries bool) ([]plan.Node, error) {
	if isSeries && len(results[0].columns.names) != 1 { // only without groups
		results[0].columns = newColumns([]string{"value"}, []*fn.Term{fn.Literal(vec.Missing(nil, dtype.Float64, 1))})
	}
	first, outputs := results[0], make([]columns, len(results))
	fields := first.outputs().schema().Fields
	for i, r := range results {
		if len(r.labels) != len(first.labels) || !isSeries && !slices.Equal(r.columns.names, first.columns.names) {
			return nil, fmt.Errorf("group %v gives columns %q and %d index levels, where the first gives %q and %d", s.Key(i), r.columns.names, len(r.labels), first.columns.names, len(first.labels))
		}
		outputs[i] = r.outputs()
		for at, term := range outputs[i].terms() {
			common, ok := fn.Common(fields[at].Type, term.Type)
			if !ok && term.Type != fields[at].Type {
				return nil, fmt.Errorf("%w: group %v gives %q as %s, where earlier ones give %s", dtype.ErrType, s.Key(i), fields[at].Name, term.Type, fields[at].Type)
			} else if term.Type != fields[at].Type {
				fields[at].Type = common
			}
		}
	}
	plans := make([]plan.Node, len(results))
	for i := range results {
		terms := slices.Clone(outputs[i].terms())
		for at, term := range terms {
			terms[at] = fn.Converted(term, fields[at].Type)
		}
		plans[i] = results[i].planOf(columns{names: outputs[0].names, written: terms})
	}
	return plans, nil
}

func (s *Split) collectAll(ctx context.Context, results []*Frame, plans []plan.Node) ([]*column.Table, error) {
	const pieceGroups = 16
	tables, alone := make([]*column.Table, len(results)), ctx
	if len(results) > pieceGroups {
		alone = par.WithThreads(ctx, 1)
	}
	return tables, par.Ranges(ctx, len(results), pieceGroups, func(_, lo, hi int) (err error) {
		for i := lo; i < hi; i++ {
			if tables[i], err = results[i].collect(alone, plans[i]); err != nil && i < s.Keys.Len {
				return fmt.Errorf("group %v: %w", s.Key(i), err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

// addKeys moves out onto all, which is the rows of tables, with each group's keys before its labels.
func (s *Split) addKeys(out *Frame, all *column.Table, tables []*column.Table) {
	groups := make([]uint32, 0, all.Len)
	for i, t := range tables {
		for range t.Len {
			groups = append(groups, uint32(i))
		}
	}
	width := len(out.columns.names)
	fields, data := slices.Clone(all.Schema.Fields), slices.Clone(all.Columns)
	s.addLevels(out)
	for i, key := range s.Keys.Schema.Fields {
		key.Name = dtype.NewSchema(fields...).Unused("#key")
		fields, data = slices.Insert(fields, width+i, key), slices.Insert(data, width+i, vec.Take(nil, &s.Keys.Columns[i], groups))
	}
	out.rebase(plan.NewTable(&column.Table{Schema: dtype.NewSchema(fields...), Columns: data, Len: all.Len}))
}

func (s *Split) addLevels(out *Frame) {
	out.labels = slices.Clone(out.labels)
	for i, key := range s.Keys.Schema.Fields {
		for at, l := range out.labels {
			if l.name == key.Name { // a level cannot stand twice under one name
				out.labels[at] = label{}
			}
		}
		out.labels = slices.Insert(out.labels, i, label{name: key.Name, named: key.Name != ""})
	}
}

// restored puts the rows of all back where they were if every group kept its labels, as pandas does.
func (s *Split) restored(ctx context.Context, all *column.Table, tables []*column.Table) (*column.Table, error) {
	depth := len(s.rows.labels)
	for i := range s.Keys.Len {
		if tables[i].Len != int(s.offsets[i+1]-s.offsets[i]) || len(all.Columns) < depth {
			return all, nil
		}
	}
	for level := 1; level <= depth; level++ {
		if !sameValues(&all.Columns[len(all.Columns)-level], &s.table.Columns[len(s.table.Columns)-level]) {
			return all, nil
		}
	}
	order, err := keys.Order(ctx, &column.Table{Columns: []column.Column{column.Of(dtype.Uint32, s.origins, nil)}, Len: all.Len}, []keys.Sort{{}})
	if err != nil {
		return nil, err
	}
	return vec.TakeTable(ctx, all, order)
}

func sameValues(x, y *column.Column) bool {
	var ours, theirs []byte
	for row := 0; x.Type == y.Type && row < x.Len; row++ {
		if !x.Has(row) || !y.Has(row) {
			if x.Has(row) || y.Has(row) {
				return false
			}
		} else if ours, theirs = vec.AppendPacked(ours[:0], x, row), vec.AppendPacked(theirs[:0], y, row); !slices.Equal(ours, theirs) {
			return false
		}
	}
	return x.Type == y.Type
}
