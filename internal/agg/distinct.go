package agg

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	// Unique lists the distinct values in order of appearance, the missing value included.
	Unique = &Func{
		Name: "Unique", Ordered: always, types: listTypes,
		start: func(c Call) Accumulator { return distinctList{newTally(c, firstPosition)} },
	}
	// Mode is the most frequent value, and the least of several. With KeepMissing it may be the missing value.
	Mode = &Func{
		Name: "Mode", seesMissing: true, types: sameType,
		start: func(c Call) Accumulator { return mode{newTally(c, rowCount)} },
	}
	// Top is a struct of the number of distinct values, the first of the most frequent, and its number of rows.
	Top = &Func{
		Name: "Top", Ordered: always,
		types: func(t dtype.Type) (_, _ dtype.Type, ok bool) { return t, topType(t), topType(t).Check() == nil },
		start: func(c Call) Accumulator { return top{newTally(c, rowCount, firstPosition)} },
	}
)

type distinctList struct{ *tally }

func (d distinctList) Result(ctx context.Context, _ []int64) (column.Column, error) {
	p, err := d.distinct(ctx)
	if err != nil {
		return column.Column{}, err
	}
	return listsInOrder(ctx, p.owners, d.groups, p.values, words(p.marks[0]))
}

type mode struct{ *tally }

func (m mode) Result(ctx context.Context, _ []int64) (column.Column, error) {
	p, err := m.distinct(ctx)
	if err != nil {
		return column.Column{}, err
	}
	most, leaders := make([]int64, m.groups), []uint32(nil)
	for pair, id := range p.owners {
		if m.keepMissing || p.values.Has(pair) {
			most[id] = max(most[id], p.marks[0][pair])
		}
	}
	for pair, id := range p.owners {
		if p.marks[0][pair] == most[id] && (m.keepMissing || p.values.Has(pair)) {
			leaders = append(leaders, uint32(pair))
		}
	}
	order, err := keys.Order(ctx, &column.Table{Columns: []column.Column{vec.Take(nil, &p.values, leaders)}, Len: len(leaders)}, []keys.Sort{{}})
	if err != nil {
		return column.Column{}, err
	}
	winners := slices.Repeat([]uint32{vec.NoRow}, m.groups)
	for _, i := range slices.Backward(order) {
		winners[p.owners[leaders[i]]] = leaders[i]
	}
	return vec.TakeOrMissing(nil, &p.values, winners), nil
}

func topType(t dtype.Type) dtype.Type {
	return dtype.Struct(dtype.Field{Name: "unique", Type: dtype.Int64}, dtype.Field{Name: "top", Type: t}, dtype.Field{Name: "freq", Type: dtype.Int64})
}

type top struct{ *tally }

func (t top) Result(ctx context.Context, _ []int64) (column.Column, error) {
	p, err := t.distinct(ctx)
	if err != nil {
		return column.Column{}, err
	}
	rows, firsts, distinct, winners := p.marks[0], p.marks[1], make([]int64, t.groups), slices.Repeat([]uint32{vec.NoRow}, t.groups)
	for pair, id := range p.owners {
		if w := winners[id]; p.values.Has(pair) && (w == vec.NoRow || rows[pair] > rows[w] || rows[pair] == rows[w] && firsts[pair] < firsts[w]) {
			winners[id] = uint32(pair)
		}
	}
	t.countInto(distinct, p, nil)
	fields := []column.Column{words(distinct), vec.TakeOrMissing(nil, &p.values, winners), vec.TakeOrMissing(nil, new(words(rows)), winners)}
	return vec.Structs(nil, topType(t.typ), t.groups, fields, nil), nil
}
