package local

import (
	"slices"
	"sort"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/internal/window"
)

// windowInPieces deals the rows out by partition, and puts them back in order.
func (e *execution) windowInPieces(n *plan.Window, take taker) error {
	schema := n.Input().Schema()
	if !slices.ContainsFunc(n.Calls, func(c window.Call) bool { return c.Need(schema, true) != window.NeedsNothing }) {
		return e.piecewise(n, take)
	}
	return e.storing(n.Input(), func(rows plan.Node) error {
		if whole := n.WithInputs(rows); e.fits(whole) {
			return take(whole)
		} else if len(n.Partition) == 0 {
			return e.onePartition(whole.(*plan.Window), take)
		}
		position := n.Schema().Unused("#position")
		numbered := n.WithInputs(plan.NewRowNumber(rows, position, 0))
		dealt := &produced{numbered.Schema(), func(take taker) error {
			return e.byKeys(numbered, n.Partition, take, func(step plan.Node) error { return e.onePartition(step.(*plan.Window), take) })
		}}
		return e.pieces(inOrderOf(dealt, position, n.Schema()), take)
	})
}

// onePartition runs a window over stored rows that are all of one partition.
func (e *execution) onePartition(n *plan.Window, take taker) error {
	rows, specs := n.Input(), n.ByOrder()
	if len(specs) > 1 {
		for _, spec := range specs {
			rows = plan.NewWindow(rows, plan.WindowSpec{Order: spec.Order, Calls: spec.Calls})
		}
		return e.pieces(rows, take)
	}
	calls, sorts := window.NeedsOf(n.Calls, rows.Schema(), len(specs[0].Order) > 0)
	s := shares{execution: e, order: specs[0].Order, calls: calls}
	for _, c := range n.Calls {
		if c.Need(rows.Schema(), len(s.order) > 0) == window.NeedsAllRows || c.Share.Role != window.Answers || c.Share.Rows > 0 {
			if err := e.indivisible(e.weigh(n).bytes(), "the partition of "+c.Func.String()); err != nil {
				return err
			}
			return take(n)
		}
		s.readsPeers = s.readsPeers || c.Need(rows.Schema(), false) == window.NeedsAllRows
	}
	if !sorts {
		return s.run(rows, n.Schema(), take)
	}
	position := n.Schema().Unused("#position")
	return e.storing(plan.NewSort(plan.NewRowNumber(rows, position, 0), s.order, plan.End), func(rows plan.Node) error {
		schema := n.WithInputs(rows).Schema()
		return e.pieces(inOrderOf(&produced{schema, func(take taker) error { return s.run(rows, schema, take) }}, position, n.Schema()), take)
	})
}

// shares runs calls on one share after another of rows that stand in the calls' order.
type shares struct {
	*execution
	order      []plan.SortKey
	calls      window.Needs
	readsPeers bool
}

func (s *shares) run(rows plan.Node, schema *dtype.Schema, take taker) error {
	wholes, err := s.aggregates(rows)
	if err != nil {
		return err
	}
	context, ends, err := s.context(rows)
	if err != nil {
		return err
	}
	var carries []column.Column
	return s.each(rows, func(t *column.Table, first int) error {
		out := &column.Table{Schema: schema, Columns: make([]column.Column, len(schema.Fields)), Len: t.Len}
		put := func(some *column.Table, err error) error {
			for i := 0; err == nil && i < len(some.Columns); i++ {
				out.Columns[schema.Index(some.Schema.Fields[i].Name)] = some.Columns[i]
			}
			return err
		}
		placed := s.calls.Placed(first, rowsOf(rows), carries)
		if err := put(s.window(t, slices.Concat(placed, s.calls[window.NeedsNothing]))); err != nil {
			return err
		}
		if context != nil {
			if err := put(s.between(context.Slice(0, ends[0]), t, context.Slice(ends[1], context.Len))); err != nil {
				return err
			}
			ends = ends[1:]
		}
		for i, c := range s.calls[window.NeedsAggregate] {
			out.Columns[schema.Index(c.Result.Name)] = vec.Repeat(nil, &wholes.Columns[i], t.Len)
		}
		if carries, err = s.inRole(t, placed[:len(s.calls[window.NeedsCarry])], window.Summary); err != nil {
			return err
		}
		return take(plan.NewTable(out))
	})
}

// window returns the columns of t, and then the calls' results.
func (s *shares) window(t *column.Table, calls []window.Call) (*column.Table, error) {
	if len(calls) == 0 {
		return t, nil
	}
	return s.execution.run(plan.NewWindow(plan.NewTable(t), plan.WindowSpec{Order: s.order, Calls: calls}))
}

// inRole returns what the calls give in another role.
func (s *shares) inRole(t *column.Table, calls []window.Call, role window.Role) ([]column.Column, error) {
	out, err := s.window(t, window.InRole(calls, role))
	if err != nil {
		return nil, err
	}
	return out.Columns[len(t.Columns):], nil
}

// between runs the calls that need context on a share between the rows that the others lend.
func (s *shares) between(before, t, after *column.Table) (*column.Table, error) {
	around, err := vec.Concat(s.ctx, t.Schema, []*column.Table{before, t, after})
	if err == nil {
		around, err = s.window(around, s.calls[window.NeedsContext])
	}
	if err != nil {
		return nil, err
	}
	return around.Slice(before.Len, before.Len+t.Len), nil
}

func (s *shares) aggregates(rows plan.Node) (*column.Table, error) {
	aggregates := s.calls.Aggregates(rows.Schema())
	if aggregates == nil {
		return vec.Empty(dtype.NewSchema()), nil
	}
	return s.collect(plan.NewAggregate(rows, nil, aggregates, plan.Whole, 0))
}

// context returns the rows that frames in other shares reach, if any do, and where those of each share start and end.
func (s *shares) context(rows plan.Node) (_ *column.Table, ends []int, _ error) {
	calls := s.calls[window.NeedsContext]
	if calls == nil {
		return nil, nil, nil
	}
	lent, ends := buffer{schema: rows.Schema()}, []int{0}
	err := s.each(rows, func(t *column.Table, _ int) error {
		marks, err := s.inRole(t, calls, window.Context)
		if err != nil {
			return err
		}
		var wanted column.Bitmap
		for i := range marks {
			wanted = vec.Either(nil, wanted, marks[i].Bits())
		}
		kept := &column.Table{Schema: t.Schema, Len: wanted.Count()}
		for i := range t.Columns {
			kept.Columns = append(kept.Columns, vec.Keep(nil, &t.Columns[i], wanted, kept.Len))
		}
		lent.add(kept)
		ends = append(ends, lent.rows)
		return s.indivisible(2*lent.bytes, "the frame of "+calls[0].Func.String())
	})
	if err != nil {
		return nil, nil, err
	}
	t, err := lent.empty(s.ctx)
	return t, ends, err
}

// each yields the same shares every time, and the position of each.
func (s *shares) each(rows plan.Node, yield func(t *column.Table, first int) error) error {
	row := s.weigh(rows).row()
	for _, calls := range s.calls {
		row += 8 * float64(len(calls))
	}
	usual, all := int(max(s.piece/row, fewestRows)), rowsOf(rows)
	for first, size := 0, usual; first < all; {
		t, err := s.rowRange(rows, first, first+min(size, all-first))
		if err != nil {
			return err
		}
		if s.readsPeers && first+t.Len < all {
			t = t.Slice(0, s.lastPeers(t))
		}
		if t.Len == 0 {
			err, size = s.indivisible(float64(size)*row, "a set of rows that tie in a window's order"), 2*size
		} else {
			err, first, size = yield(t, first), first+t.Len, usual
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lastPeers returns where the rows start that tie with the last.
func (s *shares) lastPeers(t *column.Table) int {
	var columns []int
	for _, key := range sortKeys(t.Schema, s.order) {
		columns = append(columns, key.Column)
	}
	t = t.Select(columns)
	return sort.Search(t.Len-1, func(row int) bool {
		pair, err := vec.TakeTable(s.ctx, t, []uint32{uint32(row), uint32(t.Len - 1)})
		if err != nil {
			return true // only the context can fail, which the next share notices
		}
		inOrder, err := keys.NewSorted(s.ctx, pair)
		return err != nil || inOrder.Starts.Count() == 1
	})
}
