package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/internal/vec"
)

// sortedRun is rows in order on disk, and the keys of each block's first row.
type sortedRun struct {
	blocks []spill.Block
	heads  []*column.Table
}

// merger writes sorted runs and merges them. Rows that tie come in the order of their runs.
type merger struct {
	*execution
	schema *dtype.Schema
	keys   []plan.SortKey
	heads  *dtype.Schema
	file   *spill.File
}

// sortInPieces sorts a piece at a time, and merges those.
func (e *execution) sortInPieces(n *plan.Sort, take taker) error {
	input, names := n.Input(), make([]string, len(n.Keys))
	if n.Limit != plan.End {
		input = &produced{n.Schema(), func(take taker) error { return e.piecewise(n, take) }}
	}
	for i, key := range n.Keys {
		names[i] = key.Column
	}
	m := &merger{e, n.Schema(), n.Keys, only(n.Schema(), names...), &spill.File{Dir: e.dir}}
	defer func() { m.file.Close() }()
	var runs []sortedRun
	addRun := func(t *column.Table) error {
		t, err := sorted(e.ctx, t, sortKeys(m.schema, m.keys), n.Limit)
		if err != nil || t.Len == 0 {
			return err
		}
		runs = append(runs, sortedRun{})
		return m.extend(&runs[len(runs)-1], t)
	}
	rest, err := e.batches(input, e.piece, addRun)
	if err != nil {
		return err
	} else if runs == nil {
		return take(n.WithInputs(plan.NewTable(rest)))
	}
	for err = addRun(rest); err == nil && len(runs) > e.fan; {
		runs, err = m.fewer(runs)
	}
	if err != nil {
		return err
	}
	var merged plan.Node = &produced{m.schema, func(take taker) error { return m.merge(runs, taking(take)) }}
	if n.Limit != plan.End {
		merged = plan.NewSlice(merged, 0, n.Limit)
	}
	return e.pieces(merged, take)
}

// inOrderOf returns n's rows in the order of a column, with the fields of schema.
func inOrderOf(n plan.Node, position string, schema *dtype.Schema) plan.Node {
	return fitted(plan.NewSort(n, []plan.SortKey{{Column: position}}, plan.End), schema)
}

// extend adds rows to a run, in blocks of which a piece holds three for each run of a merge.
func (m *merger) extend(run *sortedRun, t *column.Table) error {
	var firsts []uint32
	at := 0
	err := cut(t, m.piece/float64(3*m.fan), func(part *column.Table) error {
		block, err := m.file.Write(part)
		run.blocks, firsts, at = append(run.blocks, block), append(firsts, uint32(at)), at+part.Len
		return err
	})
	heads := &column.Table{Schema: m.heads, Len: len(firsts)}
	for _, f := range m.heads.Fields {
		heads.Columns = append(heads.Columns, vec.Take(nil, &t.Columns[m.schema.Index(f.Name)], firsts))
	}
	run.heads = append(run.heads, trimmed(heads))
	return err
}

// fewer merges neighbouring runs into a new file.
func (m *merger) fewer(runs []sortedRun) (longer []sortedRun, _ error) {
	defer m.file.Close()
	m.file = &spill.File{Dir: m.dir}
	for some := range slices.Chunk(runs, m.fan) {
		var run sortedRun
		if err := m.merge(some, func(t *column.Table) error { return m.extend(&run, t) }); err != nil {
			return nil, err
		}
		longer = append(longer, run)
	}
	return longer, nil
}

// runBlock is a block, and which run has it.
type runBlock struct {
	spill.Block
	run int
}

// inOrder returns the runs' blocks in the order of their first rows.
func (m *merger) inOrder(runs []sortedRun) ([]runBlock, error) {
	var heads []*column.Table
	var blocks []runBlock
	for i, run := range runs {
		heads = append(heads, run.heads...)
		for _, b := range run.blocks {
			blocks = append(blocks, runBlock{b, i})
		}
	}
	t, err := vec.Concat(m.ctx, m.heads, heads)
	if err != nil {
		return nil, err
	}
	order, err := keys.Order(m.ctx, t, sortKeys(m.heads, m.keys))
	ordered := make([]runBlock, len(order))
	vec.Gather(ordered, blocks, order)
	return ordered, err
}

// merge reads some blocks at a time and sorts them with what was left of the earlier ones. No unread row comes before
// the first of the latest block, so all up to that one are final, and at most a block of each run is left.
func (m *merger) merge(runs []sortedRun, yield func(*column.Table) error) error {
	blocks, err := m.inOrder(runs)
	pending := make([][]*column.Table, len(runs))
	for err == nil && len(blocks) > 0 {
		some := blocks[:min(2*m.fan, len(blocks))]
		blocks = blocks[len(some):]
		var t *column.Table
		if t, err = m.advance(pending, some, len(blocks) == 0); err == nil {
			err = yield(t)
		}
	}
	return err
}

// advance adds blocks to the pending rows of each run, and takes out those that are final.
func (m *merger) advance(pending [][]*column.Table, blocks []runBlock, last bool) (*column.Table, error) {
	read := make([]*column.Table, len(blocks))
	err := par.Each(m.ctx, len(blocks), func(_, i int) (err error) {
		read[i], err = blocks[i].Read()
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, b := range blocks {
		pending[b.run] = append(pending[b.run], read[i])
	}
	ends, rows := make([]int, len(pending)), 0
	for run, tables := range pending {
		for _, t := range tables {
			rows += t.Len
		}
		ends[run] = rows
	}
	t, err := vec.Concat(m.ctx, m.schema, slices.Concat(pending...))
	if clear(pending); err != nil {
		return nil, err
	}
	order, err := keys.Order(m.ctx, t, sortKeys(m.schema, m.keys))
	if err != nil {
		return nil, err
	}
	if latest := blocks[len(blocks)-1]; !last {
		final, left := slices.Index(order, uint32(ends[latest.run]-latest.Len))+1, make([]int, len(ends))
		for _, row := range order[final:] {
			run, _ := slices.BinarySearch(ends, int(row)+1)
			left[run]++
		}
		for run, end := range ends {
			if left[run] > 0 {
				pending[run] = []*column.Table{vec.CloneTable(t.Slice(end-left[run], end))}
			}
		}
		order = order[:final]
	}
	return vec.TakeTable(m.ctx, t, order)
}
