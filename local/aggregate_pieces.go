package local

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// aggregateInPieces turns each piece into states. Once they outgrow a piece they are dealt by key, and merged a bucket at a time.
func (e *execution) aggregateInPieces(n *plan.Aggregate, take taker) error {
	if n.Phase == plan.Final {
		return e.mergeInPieces(n, false, take)
	}
	states := &produced{n.Spec.Partial(), func(take taker) error { return e.statesInPieces(n, take) }}
	if n.Phase == plan.Partial {
		return states.pieces(take)
	}
	err := e.mergeInPieces(plan.NewAggregate(states, n.Keys, n.Aggregates, plan.Final, 0), slices.ContainsFunc(n.Aggregates, takesValuesApart), take)
	if errors.Is(err, errLargeGroup) {
		return e.largeGroups(n, take)
	}
	return err
}

func (e *execution) statesInPieces(n *plan.Aggregate, take taker) error {
	next := n.First
	states := func(rows plan.Node) plan.Node {
		return plan.NewAggregate(rows, n.Keys, n.Aggregates, plan.Partial, next)
	}
	counted := func(t *column.Table) error {
		defer func() { next += int64(t.Len) }()
		return take(states(plan.NewTable(t)))
	}
	if slices.ContainsFunc(n.Aggregates, group.Aggregate.Ordered) {
		return e.eachBatch(fitted(n.Input(), readByAggregate(n)), e.piece/2, counted)
	}
	return e.pieces(n.Input(), func(piece plan.Node) error {
		step := states(piece)
		if size := e.weigh(step).largest; size > 2*e.piece { // the states are wider than the rows
			return e.eachBatch(piece, e.piece*min(e.weigh(piece).bytes()/size, 1), counted)
		}
		return take(step)
	})
}

// readByAggregate returns the fields of its input that n reads.
func readByAggregate(n *plan.Aggregate) *dtype.Schema {
	return only(n.Input().Schema(), aggregatedNames(n)...)
}

var errLargeGroup = errors.New("a group keeps too many values")

// mergeInPieces runs a final phase. If impatient, it gives up with errLargeGroup before it has given any row.
func (e *execution) mergeInPieces(n *plan.Aggregate, impatient bool, take taker) error {
	schema := n.Input().Schema()
	held, room := buffer{schema: schema}, e.piece
	d, dealing := e.newDealer(schema, dtype.NewSchema(n.Keys...).Names(), rand.Uint64()), false
	defer d.file.Close()
	err := e.steps(n.Input(), func(t *column.Table) error {
		if held.add(t); !held.exceeds(room) && (dealing || held.bytes <= 2*room) {
			return nil
		}
		t, err := held.empty(e.ctx)
		if err == nil && !dealing {
			t, err = e.merge(n.Spec, t, true)
		}
		if err != nil {
			return err
		}
		size := footprint(t)
		if dealing = dealing || t.Len > 1 && size > e.piece/2; dealing {
			room = e.piece
			return d.add(e.ctx, t)
		} else if impatient && size > e.piece {
			return errLargeGroup
		}
		held.add(t)
		room = max(e.piece, 1.5*size)
		return e.indivisible(size, "a group that keeps its values")
	})
	if err != nil {
		return err
	}
	rest, err := held.empty(e.ctx)
	if err != nil {
		return err
	} else if !dealing {
		return take(n.WithInputs(plan.NewTable(rest)))
	} else if err := d.add(e.ctx, rest); err != nil {
		return err
	}
	for i := 0; impatient && i < len(d.buckets); i++ {
		if e.weigh(d.bucket(i)).bytes() > 2*e.piece {
			return errLargeGroup
		}
	}
	return d.each(func(_ int, states plan.Node) error { return e.pieces(n.WithInputs(states), take) })
}

// takesValuesApart reports whether an aggregate that keeps its values has a way to do without holding them all.
func takesValuesApart(a group.Aggregate) bool {
	return a.Func == agg.Median || a.Func == agg.Quantile || a.Func == agg.NUnique && a.Params.MinCount == 0
}

// largeGroups starts again from the rows, and takes apart each group that is too large for memory.
func (e *execution) largeGroups(n *plan.Aggregate, take taker) error {
	input, aggregates := fitted(n.Input(), readByAggregate(n)), slices.Clone(n.Aggregates)
	for i, a := range aggregates {
		if a.Func == agg.Position { // which would count within a bucket
			position := dtype.Field{Name: input.Schema().Unused("#position"), Type: dtype.Int64}
			input, aggregates[i].Func, aggregates[i].Args = plan.NewRowNumber(input, position.Name, 1), agg.Min, []dtype.Field{position}
		}
	}
	n = plan.NewAggregate(input, n.Keys, aggregates, plan.Whole, 0)
	large := func(step plan.Node) error {
		t, err := e.oneGroup(step.(*plan.Aggregate))
		if err != nil {
			return err
		}
		return take(plan.NewTable(t))
	}
	if len(n.Keys) == 0 {
		return e.storing(input, func(rows plan.Node) error { return large(n.WithInputs(rows)) })
	}
	return e.byKeys(n, dtype.NewSchema(n.Keys...).Names(), take, large)
}

// oneGroup aggregates stored rows that have one key.
func (e *execution) oneGroup(n *plan.Aggregate) (*column.Table, error) {
	others := append(slices.DeleteFunc(slices.Clone(n.Aggregates), takesValuesApart), sizes(n.Schema()))
	out, err := e.collect(fitted(plan.NewAggregate(n.Input(), n.Keys, others, plan.Whole, 0), n.Schema()))
	if err != nil {
		return nil, err
	}
	answers, done := out.Columns[len(n.Keys):], map[string]bool{}
	for i := 0; err == nil && i < len(answers); i++ {
		if a := n.Aggregates[i]; takesValuesApart(a) && a.Func == agg.NUnique {
			answers[i], err = e.distinctCount(n.Input(), a)
		} else if takesValuesApart(a) && !done[a.Args[0].Name] {
			done[a.Args[0].Name] = true
			err = e.quantiles(n, a.Args[0].Name, answers)
		}
	}
	return out, err
}

// sizes returns the count of each group's rows, under a name that schema lacks.
func sizes(schema *dtype.Schema) group.Aggregate {
	return group.Aggregate{Func: agg.Size, Result: dtype.Field{Name: schema.Unused("#size"), Type: dtype.Int64}}
}

// answer returns an aggregate of all rows.
func answer(rows plan.Node, a group.Aggregate, run func(plan.Node) (*column.Table, error)) (column.Column, error) {
	t, err := run(plan.NewAggregate(rows, nil, []group.Aggregate{a}, plan.Whole, 0))
	if err != nil {
		return column.Column{}, err
	}
	return t.Columns[0], nil
}

func (e *execution) distinctCount(rows plan.Node, a group.Aggregate) (column.Column, error) {
	values := distinct(rows, a.Args[0].Name)
	if !a.Params.KeepMissing {
		values = present(values, a.Args[0].Name)
	}
	return answer(values, sizes(values.Schema()), e.collect)
}

// quantiles sorts a column, and answers each of its quantiles from the few values around it.
func (e *execution) quantiles(n *plan.Aggregate, name string, answers []column.Column) error {
	values := present(fitted(n.Input(), only(n.Input().Schema(), name)), name)
	return e.storing(plan.NewSort(values, []plan.SortKey{{Column: name}}, plan.End), func(values plan.Node) error {
		for i, a := range n.Aggregates {
			if a.Func == agg.Median {
				a.Func, a.Params.Number, a.Params.Text = agg.Quantile, 0.5, agg.Linear
			}
			if a.Func != agg.Quantile || a.Args[0].Name != name {
				continue
			}
			count := rowsOf(values)
			if int64(count) < a.Params.MinCount || a.Params.KeepMissing && count < rowsOf(n.Input()) {
				count = 0
			}
			place := a.Params.Number * float64(max(count-1, 0))
			first := int(place) &^ 1 // the nearest of two is the one at an even place
			around, err := e.rowRange(values, first, min(first+3, count))
			if err != nil {
				return err
			}
			a.Params = agg.Params{Number: (place - float64(first)) / float64(max(around.Len-1, 1)), Text: a.Params.Text}
			if answers[i], err = answer(plan.NewTable(around), a, e.run); err != nil {
				return err
			}
		}
		return nil
	})
}

// present returns the rows of n that have a value in all the named columns.
func present(n plan.Node, names ...string) plan.Node {
	if len(names) == 0 {
		return n
	}
	conditions := fn.ColumnsOf(only(n.Schema(), names...).Fields)
	for i, c := range conditions {
		conditions[i], _ = fn.Apply(fn.NotNA, c) // it takes any type
	}
	return plan.NewFilter(n, conditions...)
}
