package local

import (
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

func (e *execution) collected(n plan.Node) (*column.Table, error) {
	p, err := e.pipeline(n, nil)
	if err != nil {
		return nil, err
	}
	return p.collect()
}

// project spares small queries a pipeline where it would only pick columns.
func (e *execution) project(n *plan.Project) (*column.Table, error) {
	switch n.Input().(type) {
	case *plan.Scan, *plan.Filter, *plan.RowNumber, *plan.Join:
		return e.collected(n)
	}
	if e.meter != nil || slices.ContainsFunc(n.Terms, func(t *fn.Term) bool { return !t.IsColumn() }) {
		return e.collected(n)
	}
	t, err := e.run(n.Input())
	if err != nil {
		return nil, err
	}
	out := &column.Table{Schema: n.Schema(), Columns: make([]column.Column, len(n.Terms)), Len: t.Len}
	for i, term := range n.Terms {
		out.Columns[i] = t.Columns[n.Input().Schema().Index(term.Name)]
	}
	return out, nil
}

// collect returns all of a pipeline's rows.
func (p *pipeline) collect() (*column.Table, error) {
	defer p.steps.top.Time(0).Time(0)
	var err error
	switch s := p.scan; {
	case s != nil && !p.filters() && s.Parts[len(s.Parts)-1]-s.Parts[0] < len(s.Parts):
		err = p.load()
	case p.probe != nil && (p.probe.expands() || !p.filters() && p.probe.input.plain()):
		err = p.joinWhole()
	case p.table == nil:
		tables, err := p.gather(0, p.pieces())
		if err != nil {
			return nil, err
		}
		return vec.Concat(p.ctx, p.schema, tables)
	}
	if err != nil {
		return nil, err
	}
	kept, err := p.selection()
	if err != nil {
		return nil, err
	}
	return p.selected(kept)
}

// selected returns the outputs for the selected rows. It shares the table's columns where it can.
func (p *pipeline) selected(kept selection) (*column.Table, error) {
	out := &column.Table{Schema: p.schema, Columns: make([]column.Column, len(p.schema.Fields)), Len: kept.rows}
	var built []int
	for i := range out.Columns {
		if source, plain := p.program.Source(i); plain && kept.rows == p.total {
			out.Columns[i] = p.table.Columns[source]
		} else {
			built = append(built, i)
		}
	}
	if built == nil {
		return out, nil
	}
	columns, err := p.build(built, kept)
	for i := 0; err == nil && i < len(built); i++ {
		out.Columns[built[i]] = columns.Columns[i]
	}
	return out, err
}

// selection is the rows of a table that pass the filter.
type selection struct {
	rows   int
	masks  []column.Bitmap // of each batch; nil without a filter
	starts []int           // where each batch's rows go
}

// selection runs the filter first and alone, so that each kept value is written once, to its final place.
func (p *pipeline) selection() (selection, error) {
	if p.program.Calls() == 0 {
		p.rows = p.piece // copying is bound by memory, which serves long runs of one column fastest
	}
	if !p.filters() {
		return selection{rows: p.total}, nil
	}
	batches, words := par.Pieces(p.total, p.rows), column.Words(p.rows)
	s := selection{masks: make([]column.Bitmap, batches), starts: make([]int, batches+1)}
	room := mem.Make[uint64](min(batches*words, column.Words(p.total)+batches))
	err := p.each(0, p.pieces(), func(b *batch) error {
		keep, n, err := p.mask(b)
		i := b.lo / p.rows
		s.masks[i], s.starts[i+1] = append(room[i*words:][:0], keep...), n
		return err
	})
	for i := range batches {
		s.starts[i+1] += s.starts[i]
	}
	s.rows = s.starts[batches]
	return s, err
}

// build returns some of the outputs for the selected rows.
func (p *pipeline) build(outputs []int, kept selection) (*column.Table, error) {
	schema := p.schema.Select(outputs)
	assemblers, err := vec.NewAssemblers(schema.Fields, kept.rows)
	if err != nil {
		return nil, err
	}
	if err := p.deliver(assemblers, 0, outputs, kept); err != nil {
		return nil, err
	}
	return vec.Finish(p.ctx, schema, assemblers, kept.rows)
}

// deliver puts some of the outputs for the selected rows in the assemblers, from their row first.
func (p *pipeline) deliver(assemblers []vec.Assembler, first int, outputs []int, kept selection) error {
	return p.each(0, p.pieces(), func(b *batch) error {
		at, n, mask := first+b.lo, b.Len, column.Bitmap(nil)
		if i := b.lo / p.rows; kept.masks != nil {
			at, n, mask = first+kept.starts[i], kept.starts[i+1]-kept.starts[i], kept.masks[i]
		}
		if n == 0 {
			return nil
		}
		b.Keep(mask, n)
		for i, output := range outputs {
			if source, plain := p.program.Source(output); plain {
				all := p.table.Columns[source].Slice(b.lo, b.hi)
				assemblers[i].PutKept(b.Arena, at, &all, mask, n)
			} else if value, err := b.ValueInto(output, assemblers[i].Place(at, n, p.schema.Fields[output].Type.Width())); err != nil {
				return err
			} else {
				assemblers[i].Put(at, value)
			}
		}
		return nil
	})
}

// gather returns a copy of each batch of some pieces, in order.
func (p *pipeline) gather(from, to int) ([]*column.Table, error) {
	pieces := make([][]*column.Table, to-from)
	err := p.eachKept(from, to, func(b *batch, columns []*column.Column) error {
		pieces[b.piece-from] = append(pieces[b.piece-from], p.copied(b, columns))
		return nil
	})
	return slices.Concat(pieces...), err
}

func (p *pipeline) copied(b *batch, columns []*column.Column) *column.Table {
	t := &column.Table{Schema: p.schema, Columns: make([]column.Column, len(columns)), Len: b.Len}
	for i, c := range columns {
		t.Columns[i] = vec.Clone(c)
	}
	return t
}

// stream yields a pipeline's rows in order, a piece for each goroutine at a time, until yield returns false.
func (p *pipeline) stream(yield func(*column.Table) bool) error {
	if p.probe != nil && p.probe.expands() { // one piece might give any number of rows
		if err := p.joinWhole(); err != nil {
			return err
		}
	}
	if p.plain() {
		t, err := p.collect()
		if err == nil && t.Len > 0 {
			yield(t)
		}
		return err
	}
	for from, step := 0, p.workers(); from < p.pieces(); from += step {
		tables, err := p.gather(from, min(from+step, p.pieces()))
		if err != nil {
			return err
		}
		t, err := vec.Concat(p.ctx, p.schema, tables)
		if err != nil || t.Len > 0 && !yield(t) {
			return err
		}
	}
	return nil
}

// leading returns at least the first n rows, if there are so many. One goroutine finds them, so it can stop within a piece.
func (p *pipeline) leading(n int) (*column.Table, error) {
	var tables []*column.Table
	p.ctx = par.WithThreads(p.ctx, 1)
	err := p.eachKept(0, p.pieces(), func(b *batch, columns []*column.Column) error {
		if tables, n = append(tables, p.copied(b, columns)), n-b.Len; n <= 0 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return vec.Concat(p.ctx, p.schema, tables)
}

var errEnough = errors.New("enough rows")

// slice stops a filter or a join as soon as it has passed enough rows.
func (e *execution) slice(n *plan.Slice) (*column.Table, error) {
	p, err := e.fuse(n.Input(), nil)
	if err != nil {
		return nil, err
	}
	var t *column.Table
	switch {
	case !p.filters() && p.probe == nil || !n.FromStart() || n.Stop == plan.End:
		t, err = p.collect()
	case p.probe != nil && p.probe.expands():
		t, err = p.leading(n.Stop)
	default:
		var tables []*column.Table
		rows := 0
		err = p.stream(func(t *column.Table) bool {
			tables, rows = append(tables, t), rows+t.Len
			return rows < n.Stop
		})
		if err == nil {
			t, err = vec.Concat(e.ctx, n.Schema(), tables)
		}
	}
	if err != nil {
		return nil, err
	}
	lo, hi := n.Bounds(t.Len)
	return detached(t, lo, hi), nil
}

// detached returns rows lo to hi, and copies a few so that they do not keep all the others in memory.
func detached(t *column.Table, lo, hi int) *column.Table {
	kept := t.Slice(lo, hi)
	if kept.Len < t.Len/4 && kept.Len <= 1<<16 {
		return vec.CloneTable(kept)
	}
	return kept
}
