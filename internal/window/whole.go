package window

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// Aggregate returns a call of an aggregate as one over a group of rows with this schema.
func (c Call) Aggregate(schema *dtype.Schema) group.Aggregate {
	a := group.Aggregate{Func: agg.Named(c.Func.Aggregate), Params: c.Func.Params, Result: c.Result}
	for _, name := range c.Args {
		a.Args = append(a.Args, schema.Fields[schema.Index(name)])
	}
	if c.Func.Frame.AlongLast {
		a.Args = a.Args[:len(a.Args)-1]
	}
	return a
}

// wholes sets the results of the calls that aggregate whole partitions, in one pass.
func (s *step) wholes(calls []Call, out []column.Column) (err error) {
	var (
		aggregates []group.Aggregate
		args, at   []int
	)
	for i, c := range calls {
		if c.Func.IsWhole() {
			aggregates, at = append(aggregates, c.Aggregate(s.Table.Schema)), append(at, i)
			for _, name := range c.Args {
				args = append(args, s.Table.Schema.Index(name))
			}
		}
	}
	if at == nil {
		return nil
	}
	rows, ids := s.Table.Select(args), s.ids
	if len(s.Order) > 0 && slices.ContainsFunc(aggregates, group.Aggregate.Ordered) {
		if ids, err = s.arrangedIDs(); err != nil {
			return err
		}
		for i, arg := range args {
			c, err := s.arrangedColumn(arg)
			if err != nil {
				return err
			}
			rows.Columns[i] = *c
		}
	}
	answers, err := s.aggregate(s.ctx, aggregates, rows, ids, s.slots)
	if err == nil && ids != nil {
		answers, err = vec.TakeTable(s.ctx, answers, s.ids)
	}
	for i := 0; err == nil && i < len(at); i++ {
		if out[at[i]] = answers.Columns[i]; ids == nil {
			out[at[i]] = vec.Repeat(nil, &answers.Columns[i], s.n)
		}
	}
	return err
}

// aggregate returns a row for each slot from the arguments in rows. That of a slot without rows is some other's.
func (s *step) aggregate(ctx context.Context, aggregates []group.Aggregate, rows *column.Table, ids []uint32, slots int) (*column.Table, error) {
	var keys []dtype.Field
	if ids != nil {
		keys = []dtype.Field{{Name: "#partition", Type: dtype.Uint32}}
		rows = &column.Table{Columns: append([]column.Column{idColumn(ids, slots)}, rows.Columns...), Len: rows.Len}
	}
	pinned, workers := par.Pin(ctx, par.Pieces(rows.Len, s.pieceRows()))
	g := group.New(group.NewSpec(keys, aggregates), workers, max(rows.Len, slots), 64*s.BatchRows)
	err := par.Ranges(pinned, rows.Len, s.pieceRows(), func(worker, lo, hi int) (err error) {
		a := mem.NewArena()
		defer a.Free()
		for ; lo < hi && err == nil; lo += s.BatchRows {
			batch := rows.Slice(lo, min(lo+s.BatchRows, hi))
			columns := pointers(batch.Columns)
			err = g.Add(pinned, worker, a, columns[:len(keys)], columns[len(keys):], batch.Len, int64(lo))
			a.Reset()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	groups, err := g.Finish(ctx, false)
	if err != nil || ids == nil {
		return groups, err
	}
	places := make([]uint32, slots)
	for row, id := range column.Values[uint32](&groups.Columns[0]) {
		places[id] = uint32(row)
	}
	return vec.TakeTable(ctx, groups.Select(mem.Iota(make([]int, len(aggregates)), 1)), places)
}

// Ordered reports whether the results for rows with this schema depend on the order in which peers come.
func (c Call) Ordered(schema *dtype.Schema) bool {
	f := c.Func
	if f.Kind == Aggregated {
		return f.Frame.has(ByRows) || f.Frame.AlongLast || c.Aggregate(schema).Ordered()
	}
	return !f.readsPeers() && f.Kind != Contends
}
