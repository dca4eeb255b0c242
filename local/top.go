package local

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// leaders is the rows that one goroutine has seen that may be among the first.
type leaders struct {
	tables []*column.Table
	rows   int
	// worst is the first key of the last row that made the cut, once there has been one.
	worst *column.Column
}

// top returns the first limit rows in order. Of a table, the columns that it only passes on are read last, for those rows alone.
func top(p *pipeline, by []keys.Sort, limit int) (*column.Table, error) {
	var carried, late, sources []int
	by = slices.Clone(by)
	for i := range p.schema.Fields {
		source, plain := p.program.Source(i)
		for k := range by {
			if by[k].Column == i {
				by[k].Column, plain = len(carried), false
			}
		}
		if plain && p.table != nil {
			late, sources = append(late, i), append(sources, source)
		} else {
			carried = append(carried, i)
		}
	}
	t, err := leadersOf(p, carried, by, limit)
	if err != nil {
		return nil, err
	}
	out := &column.Table{Schema: p.schema, Columns: make([]column.Column, len(p.schema.Fields)), Len: t.Len}
	for i, at := range carried {
		out.Columns[at] = t.Columns[i]
	}
	if late == nil {
		return out, nil
	}
	rows := make([]uint32, t.Len)
	for i, position := range column.Values[int64](&t.Columns[len(carried)]) {
		rows[i] = uint32(position - p.first)
	}
	t, err = vec.TakeTable(p.ctx, p.table.Select(sources), rows)
	for i := 0; err == nil && i < len(late); i++ {
		out.Columns[late[i]] = t.Columns[i]
	}
	return out, err
}

// leadersOf returns some outputs and then the position of the first limit rows in order. It keeps only rows whose first key could still make the cut.
func leadersOf(p *pipeline, outputs []int, by []keys.Sort, limit int) (*column.Table, error) {
	schema := dtype.NewSchema(append(p.schema.Select(outputs).Fields, dtype.Field{Type: dtype.Int64})...)
	byThenPosition := append(slices.Clip(by), keys.Sort{Column: len(outputs)})
	cut := func(ctx context.Context, tables []*column.Table) (*column.Table, error) {
		t, err := vec.Concat(ctx, schema, tables)
		if err != nil {
			return nil, err
		}
		return sorted(ctx, t, byThenPosition, limit)
	}
	workers, alone := make([]leaders, p.workers()), par.WithThreads(p.ctx, 1)
	err := p.each(0, p.pieces(), func(b *batch) error {
		passed, n, err := p.mask(b)
		if n == 0 {
			return err
		}
		all := b.Len
		b.Keep(passed, n)
		key, err := b.Value(outputs[by[0].Column], nil)
		if err != nil {
			return err
		}
		w := &workers[b.worker]
		keep := w.contenders(b, key, by)
		t := &column.Table{Schema: schema, Len: keep.Count()}
		for _, output := range outputs {
			c, err := b.Value(output, nil)
			if err != nil {
				return err
			} else if t.Len > 0 {
				t.Columns = append(t.Columns, vec.Keep(nil, c, keep, t.Len))
			}
		}
		if t.Len == 0 {
			return nil
		}
		positions := vec.Sequence(b.Arena, b.position, all)
		if n < all {
			positions = vec.Keep(b.Arena, &positions, passed, n)
		}
		t.Columns = append(t.Columns, vec.Keep(nil, &positions, keep, t.Len))
		if w.tables, w.rows = append(w.tables, t), w.rows+t.Len; w.rows < 2*limit+p.rows/4 {
			return nil
		}
		if t, err = cut(alone, w.tables); err == nil {
			worst := t.Columns[by[0].Column].Slice(max(t.Len-1, 0), t.Len)
			*w = leaders{[]*column.Table{t}, t.Len, &worst}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var all []*column.Table
	for _, w := range workers {
		all = append(all, w.tables...)
	}
	return cut(p.ctx, all)
}

// contenders returns the rows of a batch that may come before the worst leader. A later row loses a tie on all keys.
func (w *leaders) contenders(b *batch, key *column.Column, by []keys.Sort) column.Bitmap {
	switch {
	case w.worst != nil && w.worst.Len == 0:
		return vec.NoBits(b.Arena, b.Len)
	case w.worst == nil || !w.worst.Has(0) || key.Type == dtype.Bool || key.Type.IsNested():
		return vec.NewBitmap(b.Arena, b.Len).Fill(b.Len)
	}
	before, orTies := fn.Lt, fn.Le
	if by[0].Descending {
		before, orTies = fn.Gt, fn.Ge
	}
	if len(by) > 1 {
		before = orTies
	}
	passes := before.Run(&fn.Call{Arena: b.Arena, Type: dtype.Bool, Len: b.Len, Args: []*column.Column{key, w.worst}})
	if by[0].MissingFirst && key.Valid != nil {
		return vec.Either(b.Arena, passes.Bits(), vec.Not(b.Arena, key.Valid, b.Len))
	}
	return passes.Bits()
}
