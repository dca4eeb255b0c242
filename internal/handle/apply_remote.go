package handle

import (
	"context"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// arrange has a remote backend put the rows group after group. Two last fields say where each was, and which group it is in.
func (s *Split) arrange(ctx context.Context, keyTerms []*fn.Term, sizes []int64) error {
	s.offsets = make([]int64, len(sizes)+1)
	for i, size := range sizes {
		s.offsets[i+1] = s.offsets[i] + size
	}
	all, spec := s.rows.outputs(), plan.JoinSpec{Kind: plan.Inner}
	width, groups := len(all.names), []dtype.Field{{Name: all.unused("#group"), Type: dtype.Int64}}
	for i, term := range keyTerms {
		key := plan.JoinKey{Left: all.unused("#ours" + strconv.Itoa(i)), Right: all.unused("#theirs" + strconv.Itoa(i)), MissingMatches: true}
		groups = append(groups, dtype.Field{Name: key.Right, Type: s.Keys.Columns[i].Type})
		all, spec.Keys = all.with(key.Left, fn.Converted(term, s.Keys.Columns[i].Type)), append(spec.Keys, key)
	}
	numbers := column.Of(dtype.Int64, mem.Iota(make([]int64, len(sizes)), 0), nil)
	table := &column.Table{Schema: dtype.NewSchema(groups...), Columns: append([]column.Column{numbers}, s.Keys.Columns...), Len: len(sizes)}
	joined := plan.NewJoin(plan.NewRowNumber(s.rows.planOf(all), all.unused("#origin"), 0), plan.NewTable(table), spec)
	fields := joined.Schema().Fields
	kept := picking(joined, slices.Concat(fields[:width], fields[len(all.names):][:2]))
	leaves, err := s.rows.backend.Compute(ctx, plan.NewSort(kept, []plan.SortKey{{Column: groups[0].Name}}, plan.End))
	if err == nil {
		s.rows.rebase(leaves[0])
	}
	return err
}

func picking(n plan.Node, fields []dtype.Field) plan.Node {
	return plan.NewProject(n, dtype.NewSchema(fields...).Names(), fn.ColumnsOf(fields))
}

// uniteRemotely moves out onto the rows of all groups' plans, which a remote backend computes.
func (v View) uniteRemotely(ctx context.Context, s *Split, out *Frame, plans []plan.Node, isSeries bool) error {
	schema, width := plans[0].Schema(), len(out.columns.names)
	for i, p := range plans {
		names, terms := schema.Names(), fn.ColumnsOf(schema.Fields)
		for level := 0; !v.NoGroupKeys && level < len(s.Keys.Columns); level++ {
			key := vec.Missing(nil, s.Keys.Columns[level].Type, 1)
			if i < s.Keys.Len {
				key = vec.Plain(nil, new(vec.Clone(new(s.Keys.Columns[level].Slice(i, i+1)))))
			}
			names, terms = slices.Insert(names, width+level, schema.Unused("#key"+strconv.Itoa(level))), slices.Insert(terms, width+level, fn.Literal(key))
		}
		plans[i] = plan.NewProject(p, append(names, schema.Unused("#group")), append(terms, fn.Literal(column.Of(dtype.Int64, []int64{int64(i)}, nil))))
	}
	leaves, err := out.backend.Compute(ctx, plan.NewUnion(plans...))
	if err != nil {
		return err
	} else if v.NoGroupKeys {
		return s.restoreRemotely(ctx, out, leaves[0])
	}
	s.addLevels(out)
	out.rebase(leaves[0])
	return v.PlaceKeys(out, isSeries)
}

// restoreRemotely is as [Split.restored]. Every group has kept its labels if each row meets its own, at the same position.
func (s *Split) restoreRemotely(ctx context.Context, out *Frame, all plan.Node) error {
	out.rebase(all)
	rows, _ := plan.Rows(all)
	if int64(rows) != s.offsets[s.Keys.Len] || len(out.labels) != len(s.rows.labels) {
		return nil
	}
	ours := plan.NewRowNumber(all, all.Schema().Unused("#position"), 0)
	theirs := plan.NewRowNumber(s.rows.base, s.rows.base.Schema().Unused("#position"), 0)
	last := func(n plan.Node, count int) []dtype.Field { return n.Schema().Fields[len(n.Schema().Fields)-count:] }
	depth, origin := len(out.labels), ours.Schema().Unused("#origin")
	compared := slices.Delete(slices.Clone(last(theirs, depth+3)), depth, depth+1) // the labels, the group and the position
	names, spec := []string{origin}, plan.JoinSpec{Kind: plan.Inner}
	for i, f := range last(ours, depth+2) {
		if f.Type != compared[i].Type {
			return nil
		}
		names = append(names, ours.Schema().Unused("#theirs"+strconv.Itoa(i)))
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: f.Name, Right: names[i+1], MissingMatches: true})
	}
	met := plan.NewJoin(ours, plan.NewProject(theirs, names, fn.ColumnsOf(slices.Concat(last(theirs, 3)[:1], compared))), spec)
	leaves, err := out.backend.Compute(ctx, picking(plan.NewSort(met, []plan.SortKey{{Column: origin}}, plan.End), all.Schema().Fields))
	if err != nil {
		return err
	}
	if matched, _ := plan.Rows(leaves[0]); matched == rows {
		out.rebase(leaves[0])
	}
	return nil
}
