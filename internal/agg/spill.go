package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// cachedPairs is the most pairs that a tally looks up. It sets further ones aside, to be compared all at once.
const cachedPairs = 1 << 16

// pairs is rows of a group, a value and some marks.
type pairs struct {
	owners []uint32
	values column.Column
	marks  [][]int64
}

func (p pairs) table() *column.Table {
	t := &column.Table{Columns: []column.Column{column.Of(dtype.Uint32, p.owners, nil), p.values}, Len: len(p.owners)}
	for _, marks := range p.marks {
		t.Columns = append(t.Columns, words(marks))
	}
	fields := make([]dtype.Field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i].Type = c.Type
	}
	t.Schema = dtype.NewSchema(fields...)
	return t
}

func pairsOf(t *column.Table) pairs {
	p := pairs{owners: column.Values[uint32](&t.Columns[0]), values: t.Columns[1]}
	for i := 2; i < len(t.Columns); i++ {
		p.marks = append(p.marks, column.Values[int64](&t.Columns[i]))
	}
	return p
}

// setAside keeps pairs that may repeat, without copying them.
func (t *tally) setAside(p pairs) {
	if len(p.owners) > 0 {
		t.aside = append(t.aside, p.table())
	}
}

// compared ends a tally that has set pairs aside. It returns all, and which of them repeat others.
func (t *tally) compared(ctx context.Context) (pairs, *keys.Distinct, error) {
	t.setAside(t.indexed())
	all, err := vec.Concat(ctx, t.aside[0].Schema, t.aside)
	if t.aside = nil; err != nil {
		return pairs{}, nil, err
	}
	distinct, err := keys.NewDistinct(ctx, nil, all.Select([]int{0, 1}))
	return pairsOf(all), distinct, err
}

// distinct ends the tally and returns each pair once.
func (t *tally) distinct(ctx context.Context) (pairs, error) {
	if t.aside == nil {
		return t.indexed(), nil
	}
	all, d, err := t.compared(ctx)
	if err != nil {
		return pairs{}, err
	}
	p := pairs{owners: kept(nil, all.owners, d.Firsts), marks: make([][]int64, len(t.kinds))}
	err = par.Each(ctx, len(t.kinds)+1, func(_, i int) error {
		if i == len(t.kinds) {
			p.values = vec.Keep(nil, &all.values, d.Firsts, len(p.owners))
			return nil
		}
		marks := mem.Zeros[int64](nil, len(all.owners))
		t.kinds[i].combine(marks, d.Leaders, all.marks[i])
		p.marks[i] = kept(nil, marks, d.Firsts)
		return nil
	})
	return p, err
}

// counts ends the tally and returns the number of each group's distinct values.
func (t *tally) counts(ctx context.Context) ([]int64, error) {
	counts := mem.Zeros[int64](nil, t.groups)
	if t.aside == nil {
		t.countInto(counts, t.indexed(), nil)
		return counts, nil
	}
	all, d, err := t.compared(ctx)
	if err == nil {
		t.countInto(counts, all, d.Firsts)
	}
	return counts, err
}

// countInto counts the pairs whose bit is set, where nil stands for all.
func (t *tally) countInto(counts []int64, p pairs, which column.Bitmap) {
	if !t.keepMissing {
		which = vec.Both(nil, which, p.values.Valid)
	}
	CountInto(counts, kept(nil, p.owners, which))
}
