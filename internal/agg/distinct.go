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

func (t *tally) count(owners []uint32, values *column.Column) column.Column {
	if !t.keepMissing {
		owners = kept(nil, owners, values.Valid)
	}
	counts := make([]int64, t.groups)
	CountInto(counts, owners)
	return words(counts)
}

type distinctList struct{ *tally }

func (d distinctList) Result(ctx context.Context, _ []int64) (column.Column, error) {
	owners, values, marks := d.pairs()
	return listsInOrder(ctx, owners, d.groups, values, words(marks[0]))
}

type mode struct{ *tally }

func (m mode) Result(ctx context.Context, _ []int64) (column.Column, error) {
	owners, values, marks := m.pairs()
	winners, err := m.commonest(ctx, owners, &values, marks[0], values)
	return vec.TakeOrMissing(nil, &values, winners), err
}

// commonest returns each group's pair with the most rows, and of several the one that is least in tiebreak.
func (t *tally) commonest(ctx context.Context, owners []uint32, values *column.Column, counts []int64, tiebreak column.Column) ([]uint32, error) {
	pairs, err := keys.Order(ctx, &column.Table{Columns: []column.Column{tiebreak}, Len: values.Len}, []keys.Sort{{}})
	winners, most := slices.Repeat([]uint32{vec.NoRow}, t.groups), make([]int64, t.groups)
	for _, pair := range pairs {
		if id := owners[pair]; counts[pair] > most[id] && (t.keepMissing || values.Has(int(pair))) {
			winners[id], most[id] = pair, counts[pair]
		}
	}
	return winners, err
}

func topType(t dtype.Type) dtype.Type {
	return dtype.Struct(dtype.Field{Name: "unique", Type: dtype.Int64}, dtype.Field{Name: "top", Type: t}, dtype.Field{Name: "freq", Type: dtype.Int64})
}

type top struct{ *tally }

func (t top) Result(ctx context.Context, _ []int64) (column.Column, error) {
	owners, values, marks := t.pairs()
	winners, err := t.commonest(ctx, owners, &values, marks[0], words(marks[1]))
	fields := []column.Column{t.count(owners, &values), vec.TakeOrMissing(nil, &values, winners), vec.TakeOrMissing(nil, new(words(marks[0])), winners)}
	return vec.Structs(nil, topType(t.typ), t.groups, fields, nil), err
}
