package agg

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// tally numbers the distinct pairs of a group and a value, and keeps some marks for each.
type tally struct {
	typ         dtype.Type
	keepMissing bool
	groups      int
	index       *keys.Index
	kinds       []mark
	marks       [][]int64 // for each kind, that of each pair
	rows        int       // that the index has taken
	offered     int       // to any index
	aside       []*column.Table
	// Once its pairs have proved nearly unique, a tally sets all rows aside.
	unique bool
}

// mark is a number that the rows of a pair combine into.
type mark struct {
	ofRows  func(marks []int64, first int64) []int64
	combine func(marks []int64, pairs []uint32, more []int64)
}

var (
	rowCount = mark{
		ofRows: func(marks []int64, _ int64) []int64 {
			for i := range marks {
				marks[i] = 1
			}
			return marks
		},
		combine: simd.AddInto,
	}
	// firstPosition counts from one.
	firstPosition = mark{
		ofRows: func(marks []int64, first int64) []int64 { return mem.Iota(marks, first+1) },
		combine: func(marks []int64, pairs []uint32, positions []int64) {
			for i, pair := range pairs {
				if old := marks[pair]; old == 0 || positions[i] < old {
					marks[pair] = positions[i]
				}
			}
		},
	}
)

func newTally(c Call, kinds ...mark) *tally {
	t := &tally{typ: c.Args[0], keepMissing: c.KeepMissing, kinds: kinds}
	t.restart()
	return t
}

func (t *tally) restart() {
	t.index, t.marks, t.rows = keys.NewIndex([]dtype.Field{{Type: dtype.Uint32}, {Type: t.typ}}, 0), make([][]int64, len(t.kinds)), 0
}

func (t *tally) Grow(groups int) { t.groups = groups }

func (t *tally) Add(ids []uint32, args []*column.Column, first int64) {
	a, batch := mem.NewArena(), pairs{ids, *args[0], make([][]int64, len(t.kinds))}
	defer a.Free()
	for i, kind := range t.kinds {
		batch.marks[i] = kind.ofRows(mem.Take[int64](a, len(ids)), first)
	}
	if t.unique {
		t.aside = append(t.aside, vec.CloneTable(batch.table()))
		return
	}
	t.put(a, batch, 0, len(ids))
	if t.rows += len(ids); t.index.Hashed() > cachedPairs {
		t.unique = t.index.Hashed() > t.rows/2
		t.setAside(t.indexed())
		t.restart()
	}
}

// put looks up a batch of some pairs.
func (t *tally) put(a *mem.Arena, p pairs, lo, hi int) {
	// Few rows do not repay clearing and searching many slots.
	const slotsPerRow, mostSlots = 64, 1 << 17
	t.offered += hi - lo
	t.index.DirectSlots, t.index.Expected = min(slotsPerRow*t.offered, mostSlots), hi-lo
	groups := column.Of(dtype.Uint32, p.owners[lo:hi], nil)
	groups.Bounds = column.Bounds{Max: int64(t.groups - 1), Known: true}
	for !t.index.Prepare(a, []*column.Column{&groups, new(p.values.Slice(lo, hi))}) {
		old := t.indexed()
		t.index.Reset()
		t.marks = make([][]int64, len(t.kinds))
		t.putAll(old)
	}
	ids := t.index.IDs(a, hi-lo)
	for i, kind := range t.kinds {
		t.marks[i] = mem.Extend(t.marks[i], t.index.Len())
		kind.combine(t.marks[i], ids, p.marks[i][lo:hi])
	}
}

const batchPairs = 4096

func (t *tally) putAll(p pairs) {
	a := mem.NewArena()
	defer a.Free()
	for lo := 0; lo < len(p.owners); lo += batchPairs {
		t.put(a, p, lo, min(lo+batchPairs, len(p.owners)))
		a.Reset()
	}
}

// indexed returns the pairs that have been looked up.
func (t *tally) indexed() pairs {
	p := pairs{values: vec.Missing(nil, t.typ, 0), marks: make([][]int64, len(t.kinds))}
	if t.index.Len() == 0 {
		return p
	}
	both, used, n := t.index.Keys()
	for i := 0; n > 0 && i < len(p.marks); i++ {
		p.marks[i] = kept(nil, t.marks[i], used)
	}
	p.owners, p.values = column.Values[uint32](&both[0]), both[1]
	return p
}

func (t *tally) Merge(ids []uint32, state []column.Column) {
	p := pairs{owners: appendOwners(nil, ids, &state[0]), values: state[0].Elements()}
	for i := range t.kinds {
		p.marks = append(p.marks, column.Values[int64](new(state[1+i].Elements())))
	}
	if len(p.owners)+t.index.Hashed() > cachedPairs {
		t.setAside(p)
	} else {
		t.putAll(p)
	}
}

func (t *tally) State() []column.Column {
	all := t.indexed().table()
	for i := 0; t.aside != nil && i < len(all.Columns); i++ {
		c := all.Columns[i]
		parts := []column.Column{c}
		for _, aside := range t.aside {
			parts = append(parts, aside.Columns[i])
		}
		all.Columns[i] = concat(c.Type, parts)
	}
	return gathered(column.Values[uint32](&all.Columns[0]), t.groups, all.Columns[1:]...)
}
