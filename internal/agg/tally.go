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
	const directSlots = 1 << 17
	index := keys.NewIndex([]dtype.Field{{Type: dtype.Uint32}, {Type: c.Args[0]}}, directSlots)
	return &tally{typ: c.Args[0], keepMissing: c.KeepMissing, index: index, kinds: kinds, marks: make([][]int64, len(kinds))}
}

func (t *tally) Grow(groups int) { t.groups = groups }

func (t *tally) Add(ids []uint32, args []*column.Column, first int64) {
	a, marks := mem.NewArena(), make([][]int64, len(t.kinds))
	defer a.Free()
	for i, kind := range t.kinds {
		marks[i] = kind.ofRows(mem.Take[int64](a, len(ids)), first)
	}
	t.put(a, ids, args[0], marks, 0)
}

// put takes a batch of pairs, whose marks start at a place in those given.
func (t *tally) put(a *mem.Arena, owners []uint32, values *column.Column, marks [][]int64, at int) {
	groups := column.Of(dtype.Uint32, owners, nil)
	groups.Bounds = column.Bounds{Max: int64(t.groups - 1), Known: true}
	for !t.index.Prepare(a, []*column.Column{&groups, values}) {
		oldOwners, oldValues, oldMarks := t.pairs()
		t.index.Reset()
		t.marks = make([][]int64, len(t.kinds))
		t.putAll(oldOwners, &oldValues, oldMarks)
	}
	pairs := t.index.IDs(a, len(owners))
	for i, kind := range t.kinds {
		t.marks[i] = mem.Extend(t.marks[i], t.index.Len())
		kind.combine(t.marks[i], pairs, marks[i][at:])
	}
}

func (t *tally) putAll(owners []uint32, values *column.Column, marks [][]int64) {
	const batchRows = 4096
	a := mem.NewArena()
	defer a.Free()
	for lo := 0; lo < len(owners); lo += batchRows {
		hi := min(lo+batchRows, len(owners))
		t.put(a, owners[lo:hi], new(values.Slice(lo, hi)), marks, lo)
		a.Reset()
	}
}

func (t *tally) pairs() (owners []uint32, values column.Column, marks [][]int64) {
	if marks = make([][]int64, len(t.kinds)); t.index.Len() == 0 {
		return nil, vec.Missing(nil, t.typ, 0), marks
	}
	both, used, n := t.index.Keys()
	for i := 0; n > 0 && i < len(marks); i++ {
		marks[i] = kept(nil, t.marks[i], used)
	}
	return column.Values[uint32](&both[0]), both[1], marks
}

func (t *tally) Merge(ids []uint32, state []column.Column) {
	marks := make([][]int64, len(t.kinds))
	for i := range marks {
		marks[i] = column.Values[int64](new(state[1+i].Elements()))
	}
	t.putAll(appendOwners(nil, ids, &state[0]), new(state[0].Elements()), marks)
}

func (t *tally) State() []column.Column {
	owners, values, marks := t.pairs()
	columns := []column.Column{values}
	for _, m := range marks {
		columns = append(columns, words(m))
	}
	return gathered(owners, t.groups, columns...)
}
