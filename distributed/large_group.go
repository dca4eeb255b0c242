package distributed

import (
	"slices"

	"github.com/quolldf/quoll/column"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/group"
)

// oneGroup returns the one row of aggregates of all the pieces.
func (q *query) oneGroup(aggregates []group.Aggregate, pieces []piece) ([]piece, error) {
	defer q.hold(pieces)()
	var rows [][]piece
	if plain := slices.DeleteFunc(slices.Clone(aggregates), byValues); len(plain) > 0 {
		row, err := q.reduced(pieces, nil, plain...)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	columns := map[string]*largeColumn{}
	for _, a := range aggregates {
		if !byValues(a) {
			continue
		}
		if columns[a.Args[0].Name] == nil {
			columns[a.Args[0].Name] = &largeColumn{query: q, field: a.Args[0], pieces: selecting(pieces, dtype.NewSchema(a.Args[0]))}
		}
		row, err := columns[a.Args[0].Name].answer(a)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	for _, row := range rows[1:] {
		rows[0] = beside(rows[0], row[0].node)
	}
	return q.stored(selecting(rows[0], group.NewSpec(nil, aggregates).Result))
}

// largeColumn answers the aggregates that go by values, with no worker holding more than its share.
type largeColumn struct {
	*query
	field  dtype.Field
	pieces []piece
	sorted partList // the present values, once a quantile has needed them
}

func (c *largeColumn) answer(a group.Aggregate) ([]piece, error) {
	if needsAll := a.Params.KeepMissing && a.Func != agg.NUnique && a.Func != agg.Mode; needsAll || a.Params.MinCount > 0 {
		counts, err := c.reduced(c.pieces, nil, counting(agg.Count, "present", c.field), counting(agg.Size, "all"))
		if err != nil {
			return nil, err
		}
		t, err := c.collect(counts)
		if err != nil {
			return nil, err
		}
		count, all := column.Values[int64](&t.Columns[0])[0], column.Values[int64](&t.Columns[1])[0]
		if count < a.Params.MinCount || count < all && needsAll {
			a.Params.MinCount = 1
			return c.reduced(c.cluster.piecesOf(c.pieces[0].node.Schema(), nil), nil, a)
		}
		a.Params.MinCount = 0
	}
	if a.Func == agg.Quantile || a.Func == agg.Median {
		return c.quantile(a)
	}
	return c.tally(a)
}

// quantile sorts the values among the workers, and interpolates between the two around its place.
func (c *largeColumn) quantile(a group.Aggregate) ([]piece, error) {
	if c.sorted == nil {
		pieces, err := present(c.pieces, c.field)
		if err == nil {
			pieces, err = c.sort(plan.NewSort(pieces[0].node, ascending(c.field.Name), plan.End), pieces, splitTies)
		}
		if err == nil {
			c.sorted, err = c.store(pieces)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.Func == agg.Median {
		a.Func, a.Params.Number, a.Params.Text = agg.Quantile, 0.5, agg.Linear
	}
	below, above, share := agg.Place(&a.Params, max(c.sorted.size().Rows, 1))
	a.Params.Number = share
	return c.reduced(c.together(c.pieces[0].node.Schema(), c.sorted.slice(below, above+1)), nil, a)
}

// tally groups by value, and then counts the groups or picks the largest.
func (c *largeColumn) tally(a group.Aggregate) (_ []piece, err error) {
	pieces := c.pieces
	if !a.Params.KeepMissing {
		if pieces, err = present(c.pieces, c.field); err != nil {
			return nil, err
		}
	}
	schema := pieces[0].node.Schema()
	size, first := counting(agg.Size, schema.Unused("#size")), counting(agg.Position, schema.Unused("#first"))
	if a.Func == agg.NUnique {
		if pieces, err = c.reduced(pieces, schema.Fields); err != nil {
			return nil, err
		}
		return c.reduced(pieces, nil, counting(agg.Size, a.Result.Name))
	}
	if pieces, err = c.reduced(pieces, schema.Fields, size, first); err == nil {
		pieces, err = c.stored(pieces)
	}
	if err != nil {
		return nil, err
	}
	distinct, tiebreak := sizeOf(pieces...).Rows, c.field.Name
	if a.Func == agg.Top {
		tiebreak = first.Result.Name
	}
	order := []plan.SortKey{{Column: size.Result.Name, Descending: true}, {Column: tiebreak}}
	if pieces, err = c.sort(plan.NewSort(pieces[0].node, order, 1), pieces, splitTies); err != nil {
		return nil, err
	} else if a.Func == agg.Mode {
		return c.reduced(pieces, nil, a)
	}
	only := func(f dtype.Field) group.Aggregate {
		return group.Aggregate{Func: agg.First, Args: []dtype.Field{f}, Result: f}
	}
	if pieces, err = c.reduced(pieces, nil, only(c.field), only(size.Result)); err != nil {
		return nil, err
	}
	top, err := nested.StructOf(dtype.NewSchema(a.Result.Type.Fields()...).Names(), []*fn.Term{integer(distinct), fn.Column(c.field), fn.Column(size.Result)})
	if err != nil {
		return nil, err
	}
	return each(pieces, plan.NewProject(pieces[0].node, []string{a.Result.Name}, []*fn.Term{top})), nil
}
