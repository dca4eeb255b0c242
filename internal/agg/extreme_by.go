package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// MinBy and MaxBy are the first argument, missing or not, in the first row where the second is least or greatest.
var (
	MinBy = extremeByFunc("MinBy", -1)
	MaxBy = extremeByFunc("MaxBy", 1)
)

func extremeByFunc(name string, sign int) *Func {
	return &Func{
		Name: name, Ordered: always, types: sameType,
		second: func(t dtype.Type) (_, _ dtype.Type, ok bool) {
			if _, _, ok = orderedTypes(t); t.IsFloat() {
				t = dtype.Float64
			}
			return t, t, ok
		},
		start: func(c Call) Accumulator {
			return &extremeBy{picked: cells{typ: c.Args[0]}, best: extreme{cells: cells{typ: c.Args[1]}, sign: sign}}
		},
	}
}

type extremeBy struct {
	picked cells
	best   extreme
	at     []int64
	// numbers has the best values again as 8 bytes each, if they are numbers.
	numbers []uint64
}

func (e *extremeBy) Grow(groups int) {
	e.picked.Grow(groups)
	e.best.Grow(groups)
	e.at, e.numbers = mem.Extend(e.at, groups), mem.Extend(e.numbers, groups)
}

func (e *extremeBy) Add(ids []uint32, args []*column.Column, first int64) {
	a := mem.NewArena()
	defer a.Free()
	e.offer(a, ids, args[0], args[1], mem.Iota(mem.Take[int64](a, len(ids)), first))
}

func (e *extremeBy) Merge(ids []uint32, state []column.Column) {
	e.offer(nil, ids, &state[0], &state[1], column.Values[int64](&state[2]))
}

func (e *extremeBy) offer(a *mem.Arena, ids []uint32, picks, by *column.Column, at []int64) {
	take := func(id uint32, row int) {
		e.at[id] = at[row]
		e.picked.set(id, picks, row)
		e.best.set(id, by, row)
	}
	switch t := by.Type; {
	case t == dtype.Float64:
		offerNumbers(e, ids, column.Values[float64](by), by, at, take)
	case t == dtype.Uint64:
		offerNumbers(e, ids, column.Values[uint64](by), by, at, take)
	case !t.IsText() && !t.IsNested() && t.Kind() != dtype.KindDecimal:
		offerNumbers(e, ids, vec.Int64s(a, by), by, at, take)
	default:
		for row, id := range ids {
			sign := e.best.sign
			if by.Has(row) && e.best.filled.Get(int(id)) {
				sign = e.best.compare(by, row, id)
			}
			if by.Has(row) && (sign == e.best.sign || sign == 0 && at[row] < e.at[id]) {
				take(id, row)
			}
		}
	}
}

// offerNumbers calls take only for a better row, which soon becomes rare.
func offerNumbers[T word](e *extremeBy, ids []uint32, values []T, c *column.Column, at []int64, take func(id uint32, row int)) {
	best, filled, greatest := mem.Cast[T](e.numbers), e.best.filled, e.best.sign > 0
	for row, id := range ids {
		v, old := values[row], best[id]
		if (!filled.Get(int(id)) || greatest && v > old || !greatest && v < old || at[row] < e.at[id] && v == old) && c.Has(row) {
			best[id] = v
			take(id, row)
		}
	}
}

func (e *extremeBy) State() []column.Column {
	return []column.Column{e.picked.column(), e.best.column(), words(e.at)}
}

func (e *extremeBy) Result(context.Context, []int64) (column.Column, error) {
	return e.picked.column(), nil
}
