package agg

import (
	"context"
	"math/rand/v2"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// NUnique is the number of distinct values. With KeepMissing the missing value is one of them.
var NUnique = &Func{
	Name: "NUnique", seesMissing: true, types: Count.types,
	start: func(c Call) Accumulator {
		switch t := c.Args[0]; {
		case t.IsText() || t.Width() == 4:
			return &distinctWords[uint32]{call: c}
		case t.Width() == 8:
			return &distinctWords[uint64]{call: c}
		}
		return distinctCount{newTally(c)}
	},
}

type distinctCount struct{ *tally }

func (d distinctCount) Result(ctx context.Context, _ []int64) (column.Column, error) {
	counts, err := d.counts(ctx)
	return words(counts), err
}

// distinctWords tallies pairs of a group and a value while they are few. Many would leave the cache,
// so it then keeps all values, as words that are equal where they are, and counts each group's at the end.
type distinctWords[W uint32 | uint64] struct {
	bag[W]
	call    Call
	few     *tally
	tried   bool // the tally
	rows    int  // before the tally, or since its start
	missing count
	// Texts are words only as codes of the family of dict. With any others, all end in a tally of their own.
	dict   *column.Dictionary
	others *tally
}

func (d *distinctWords[W]) Grow(groups int) {
	if d.bag.Grow(groups); d.few != nil {
		d.few.Grow(groups)
	}
	d.missing.Grow(groups)
}

func (d *distinctWords[W]) Add(ids []uint32, args []*column.Column, first int64) {
	const sample = 2048
	if !d.tried && d.rows+len(ids) > sample { // a few rows are sooner kept
		d.few, d.tried, d.rows = newTally(d.call), true, 0
		d.few.Grow(d.groups)
	}
	d.rows += len(ids)
	if d.missing.Add(ids, args, first); d.few == nil {
		d.keep(ids, args[0])
		return
	}
	d.few.Add(ids, args, first)
	if d.few.aside != nil || d.few.index.Hashed() > max(d.rows-d.rows/16, sample) {
		d.endTally()
	}
}

func (d *distinctWords[W]) endTally() {
	if d.few != nil {
		d.few.setAside(d.few.indexed())
		for _, t := range d.few.aside {
			d.keep(pairsOf(t).owners, &t.Columns[1])
		}
	}
	d.few = nil
}

func (d *distinctWords[W]) keep(ids []uint32, values *column.Column) {
	switch {
	case values.Missing() == values.Len:
	case !d.takes(values):
		present := vec.Present(nil, values)
		d.others.setAside(pairs{owners: copied(nil, ids, values.Valid), values: vec.Keep(nil, values, present, present.Count())})
	case values.Type.IsFloat(): // -0 and 0 are one value
		a := mem.NewArena()
		defer a.Free()
		words := copied(a, column.Values[W](values), nil)
		for i, w := range words {
			if w<<1 == 0 {
				words[i] = 0
			}
		}
		d.add(ids, words, values.Valid)
	default:
		d.add(ids, column.Values[W](values), values.Valid)
	}
}

// takes reports whether the bag can hold c, and else makes sure of the other tally.
func (d *distinctWords[W]) takes(c *column.Column) bool {
	switch {
	case !c.Type.IsText():
		return true
	case c.Dict != nil && (d.dict == nil || d.dict.Family() == c.Dict.Family()):
		if d.dict == nil || c.Dict.Values.Len > d.dict.Values.Len {
			d.dict = c.Dict
		}
		return true
	case d.others == nil:
		d.others = newTally(Call{Args: d.call.Args})
	}
	return false
}

func (d *distinctWords[W]) Merge(ids []uint32, state []column.Column) {
	d.missing.Merge(ids, state)
	switch elements := state[1].Elements(); {
	case elements.Len == 0:
	case d.takes(&elements):
		d.merge(ids, vec.Rebased(nil, &state[1]), column.Values[W](&elements))
	default:
		d.others.setAside(pairs{owners: appendOwners(nil, ids, &state[1]), values: elements})
	}
}

// bagged ends the bag and returns the list of each group's values.
func (d *distinctWords[W]) bagged() column.Column {
	offsets, words := d.lists()
	elements := column.Of(d.call.Args[0], words, nil)
	if elements.Dict = d.dict; len(words) == 0 {
		elements = vec.Missing(nil, elements.Type, 0)
	}
	return column.OfLists(offsets, elements, nil)
}

// tallied reports whether the values are in the other tally, and if so moves the bag's there too.
func (d *distinctWords[W]) tallied() bool {
	if d.endTally(); d.others != nil {
		d.others.Grow(d.groups)
		lists := d.bagged()
		d.others.setAside(pairs{owners: appendOwners(nil, mem.Iota(make([]uint32, d.groups), 0), &lists), values: lists.Elements()})
	}
	return d.others != nil
}

func (d *distinctWords[W]) State() []column.Column {
	if d.tallied() {
		return append(d.missing.State(), d.others.State()...)
	}
	return append(d.missing.State(), d.bagged())
}

func (d *distinctWords[W]) Result(ctx context.Context, _ []int64) (_ column.Column, err error) {
	counts, seed := make([]int64, d.groups), rand.Uint64()
	if d.tallied() {
		counts, err = d.others.counts(ctx)
	} else {
		err = eachGroup(ctx, &d.bag, func(ctx context.Context, s *wordSet[W], id int, runs [][]W) error {
			n, err := s.count(ctx, runs, seed)
			counts[id] = int64(n)
			return err
		})
	}
	for id, missing := range d.missing.missing {
		counts[id] += int64(simd.Bit(missing > 0 && d.call.KeepMissing))
	}
	return words(counts), err
}
