package agg

import (
	"context"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

var (
	// First is the first present value, or with KeepMissing that of the first row.
	First = endFunc("First", false)
	// Last is like First.
	Last = endFunc("Last", true)
	// Position is a number that orders groups by their first row, and those without rows last.
	Position = &Func{Name: "Position", Ordered: always, start: func(Call) Accumulator { return new(position) }}
)

func endFunc(name string, last bool) *Func {
	return &Func{Name: name, types: sameType, Ordered: always, seesMissing: true, start: func(c Call) Accumulator {
		return &end{cells: cells{typ: c.Args[0]}, last: last, keepMissing: c.KeepMissing}
	}}
}

type end struct {
	cells
	last, keepMissing bool
	at                []int64 // counts from one, which leaves zero for a group without a value
}

func (e *end) Grow(groups int) {
	e.cells.Grow(groups)
	e.at = mem.Extend(e.at, groups)
}

func (e *end) Add(ids []uint32, args []*column.Column, first int64) {
	values := args[0]
	if e.last {
		// Backwards, so that each group is copied to once.
		for i := len(ids) - 1; i >= 0; i-- {
			e.offer(ids[i], values, i, first+int64(i)+1)
		}
		return
	}
	for i, id := range ids {
		if e.at[id] == 0 {
			e.offer(id, values, i, first+int64(i)+1)
		}
	}
}

func (e *end) offer(id uint32, values *column.Column, row int, at int64) {
	if (e.keepMissing || values.Has(row)) && (e.at[id] == 0 || at > e.at[id] == e.last) {
		e.at[id] = at
		e.set(id, values, row)
	}
}

func (e *end) Merge(ids []uint32, state []column.Column) {
	for i, at := range column.Values[int64](&state[1]) {
		if at > 0 {
			e.offer(ids[i], &state[0], i, at)
		}
	}
}

func (e *end) State() []column.Column                                 { return []column.Column{e.column(), words(e.at)} }
func (e *end) Result(context.Context, []int64) (column.Column, error) { return e.column(), nil }

// position counts from one, which leaves zero for a group without rows.
type position struct{ at []int64 }

func (p *position) Grow(groups int) { p.at = mem.Extend(p.at, groups) }

func (p *position) Add(ids []uint32, _ []*column.Column, first int64) {
	for i, id := range ids {
		if p.at[id] == 0 {
			p.at[id] = first + int64(i) + 1
		}
	}
}

func (p *position) Merge(ids []uint32, state []column.Column) {
	for i, at := range column.Values[int64](&state[0]) {
		if old := p.at[ids[i]]; old == 0 || at != 0 && at < old {
			p.at[ids[i]] = at
		}
	}
}

func (p *position) State() []column.Column { return []column.Column{words(p.at)} }

func (p *position) Result(context.Context, []int64) (column.Column, error) {
	for id, at := range p.at {
		if at == 0 {
			p.at[id] = math.MaxInt64
		}
	}
	return words(p.at), nil
}
