package agg

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

var (
	// First is the first present value.
	First = &Func{Name: "First", types: sameType, Ordered: always, New: func(t, _ dtype.Type) Accumulator { return &end{cells: cells{typ: t}} }}
	// Last is the last present value.
	Last = &Func{Name: "Last", types: sameType, Ordered: always, New: func(t, _ dtype.Type) Accumulator { return &end{cells: cells{typ: t}, last: true} }}
	// Position is a number that orders groups by their first row.
	Position = &Func{Name: "Position", Ordered: always, New: func(_, _ dtype.Type) Accumulator { return new(position) }}
)

type end struct {
	cells
	last bool
	at   []int64
}

func (e *end) Grow(groups int) {
	e.cells.Grow(groups)
	e.at = mem.Extend(e.at, groups)
}

func (e *end) Add(ids []uint32, values *column.Column, first int64) {
	if e.last {
		// Backwards, so that each group is copied to once.
		for i := len(ids) - 1; i >= 0; i-- {
			e.offer(ids[i], values, i, first+int64(i))
		}
		return
	}
	for i, id := range ids {
		if !e.filled.Get(int(id)) {
			e.offer(id, values, i, first+int64(i))
		}
	}
}

func (e *end) offer(id uint32, values *column.Column, row int, at int64) {
	if values.Has(row) && (!e.filled.Get(int(id)) || at > e.at[id] == e.last) {
		e.at[id] = at
		e.set(id, values, row)
	}
}

func (e *end) Merge(ids []uint32, state []column.Column) {
	for i, at := range column.Values[int64](&state[1]) {
		e.offer(ids[i], &state[0], i, at)
	}
}

func (e *end) State() []column.Column                { return []column.Column{e.column(), words(e.at)} }
func (e *end) Result([]int64) (column.Column, error) { return e.column(), nil }

// position counts from one, which leaves zero for a group without rows.
type position struct{ at []int64 }

func (p *position) Grow(groups int) { p.at = mem.Extend(p.at, groups) }

func (p *position) Add(ids []uint32, _ *column.Column, first int64) {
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

func (p *position) State() []column.Column                { return []column.Column{words(p.at)} }
func (p *position) Result([]int64) (column.Column, error) { return words(p.at), nil }
