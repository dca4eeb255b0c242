package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	// NUnique is the number of distinct values. With KeepMissing the missing value is one of them.
	NUnique = &Func{
		Name: "NUnique", seesMissing: true, types: Count.types,
		start: func(c Call) Accumulator { return &distinctCount{newTally(c, nil)} },
	}
	// Unique lists the distinct values in order of appearance, the missing value included.
	Unique = &Func{
		Name: "Unique", Ordered: always, types: listTypes,
		start: func(c Call) Accumulator { return &distinctList{newTally(c, keepEarliest)} },
	}
	// Mode is the most frequent value, and the least of several. With KeepMissing it may be the missing value.
	Mode = &Func{
		Name: "Mode", seesMissing: true, types: sameType,
		start: func(c Call) Accumulator { return &mode{newTally(c, simd.AddInto)} },
	}
)

// tally numbers the distinct pairs of a group and a value, and may keep a mark for each.
type tally struct {
	typ         dtype.Type
	keepMissing bool
	groups      int
	index       *keys.Index
	marks       []int64
	combine     func(marks []int64, pairs []uint32, more []int64)
}

func newTally(c Call, combine func([]int64, []uint32, []int64)) tally {
	const directSlots = 1 << 17
	fields := []dtype.Field{{Type: dtype.Uint32}, {Type: c.Args[0]}}
	return tally{typ: c.Args[0], keepMissing: c.KeepMissing, index: keys.NewIndex(fields, directSlots), combine: combine}
}

func (t *tally) Grow(groups int) { t.groups = groups }

// put takes a batch of pairs with their marks.
func (t *tally) put(owners []uint32, values *column.Column, marks []int64) {
	a, groups := mem.NewArena(), column.Of(dtype.Uint32, owners, nil)
	defer a.Free()
	groups.Bounds = column.Bounds{Max: int64(t.groups - 1), Known: true}
	for !t.index.Prepare(a, []*column.Column{&groups, values}) {
		oldOwners, oldValues, oldMarks := t.pairs()
		t.index.Reset()
		t.marks = nil
		t.putAll(oldOwners, &oldValues, oldMarks)
	}
	pairs := t.index.IDs(a, len(owners))
	if t.combine != nil {
		t.marks = mem.Extend(t.marks, t.index.Len())
		t.combine(t.marks, pairs, marks)
	}
}

func (t *tally) putAll(owners []uint32, values *column.Column, marks []int64) {
	const batchRows = 4096
	for lo := 0; lo < len(owners); lo += batchRows {
		hi := min(lo+batchRows, len(owners))
		part := values.Slice(lo, hi)
		t.put(owners[lo:hi], &part, marks[min(lo, len(marks)):min(hi, len(marks))])
	}
}

func (t *tally) pairs() (owners []uint32, values column.Column, marks []int64) {
	if t.index.Len() == 0 {
		return nil, vec.Missing(nil, t.typ, 0), nil
	}
	both, used, _ := t.index.Keys()
	if t.combine != nil {
		marks = kept(nil, t.marks, used)
	}
	return column.Values[uint32](&both[0]), both[1], marks
}

func (t *tally) Merge(ids []uint32, state []column.Column) {
	var marks column.Column
	if t.combine != nil {
		marks = state[1].Elements()
	}
	values := state[0].Elements()
	t.putAll(appendOwners(nil, ids, &state[0]), &values, column.Values[int64](&marks))
}

func (t *tally) State() []column.Column {
	owners, values, marks := t.pairs()
	if t.combine == nil {
		return gathered(owners, t.groups, values)
	}
	return gathered(owners, t.groups, values, words(marks))
}

type distinctCount struct{ tally }

func (d *distinctCount) Add(ids []uint32, args []*column.Column, _ int64) { d.put(ids, args[0], nil) }

func (d *distinctCount) Result(context.Context, []int64) (column.Column, error) {
	owners, values, _ := d.pairs()
	if !d.keepMissing {
		owners = kept(nil, owners, values.Valid)
	}
	counts := make([]int64, d.groups)
	CountInto(counts, owners)
	return words(counts), nil
}

// distinctList marks each pair with its first position, counted from one.
type distinctList struct{ tally }

func keepEarliest(marks []int64, pairs []uint32, positions []int64) {
	for i, pair := range pairs {
		if old := marks[pair]; old == 0 || positions[i] < old {
			marks[pair] = positions[i]
		}
	}
}

func (d *distinctList) Add(ids []uint32, args []*column.Column, first int64) {
	a := mem.NewArena()
	defer a.Free()
	d.put(ids, args[0], mem.Iota(mem.Take[int64](a, len(ids)), first+1))
}

func (d *distinctList) Result(ctx context.Context, _ []int64) (column.Column, error) {
	owners, values, positions := d.pairs()
	return listsInOrder(ctx, owners, d.groups, values, words(positions))
}

// mode marks each pair with its number of rows.
type mode struct{ tally }

func (m *mode) Add(ids []uint32, args []*column.Column, _ int64) {
	a := mem.NewArena()
	defer a.Free()
	ones := mem.Take[int64](a, len(ids))
	for i := range ones {
		ones[i] = 1
	}
	m.put(ids, args[0], ones)
}

func (m *mode) Result(ctx context.Context, _ []int64) (column.Column, error) {
	owners, values, counts := m.pairs()
	rows, err := keys.Order(ctx, &column.Table{Columns: []column.Column{values}, Len: values.Len}, []keys.Sort{{}})
	if err != nil {
		return column.Column{}, err
	}
	winners, most := mem.Make[uint32](m.groups), make([]int64, m.groups)
	for id := range winners {
		winners[id] = vec.NoRow
	}
	for _, row := range rows {
		if id := owners[row]; counts[row] > most[id] && (m.keepMissing || values.Has(int(row))) {
			winners[id], most[id] = row, counts[row]
		}
	}
	return vec.TakeOrMissing(nil, &values, winners), nil
}
