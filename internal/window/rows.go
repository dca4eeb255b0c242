package window

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Input is the rows of one step, and how they are partitioned and ordered.
type Input struct {
	Table     *column.Table
	Partition []int
	Order     []keys.Sort
	// BatchRows is how many rows are worked on together.
	BatchRows int
}

// step holds what the calls of one step share. It finds each part when a call first needs it.
type step struct {
	Input
	ctx context.Context
	n   int

	// ids has each row's partition among slots, not all of which need be in use. It is nil without partitions.
	ids   []uint32
	slots int

	dealing, sorting permutation
	// starts has the position of each partition's first row, and then n.
	starts []uint32
	// used has the id of each of those partitions.
	used []uint32
	// The columns that have been moved, by their place in the table.
	dealt, arranged map[int]*column.Column
	// newPeers marks each position whose row is no peer of the one before.
	newPeers column.Bitmap
}

// pieceRows is how many rows one goroutine takes at a time: whole words of a bitmap. Middling tables have several pieces for each.
func (s *step) pieceRows() int { return (min(max(s.n/8, 3*s.BatchRows), 16*s.BatchRows) + 63) &^ 63 }

// batchRows is how many rows a kernel takes at a time: whole words of a bitmap, whose frames stay in the first-level cache.
func (s *step) batchRows() int { return (s.BatchRows/4 + 64) &^ 63 }

func (s *step) inPieces(do func(lo, hi int)) error {
	return par.Ranges(s.ctx, s.n, s.pieceRows(), func(_, lo, hi int) error {
		do(lo, hi)
		return nil
	})
}

// numbered gives equal rows of t the same id among slots.
func (s *step) numbered(t *column.Table) (ids []uint32, slots int, err error) {
	if c, b := &t.Columns[0], t.Columns[0].Bounds; len(t.Columns) == 1 && c.Type == dtype.Int64 && c.Valid == nil && b.Known && uint64(b.Max-b.Min) < uint64(s.n) {
		ids = mem.Make[uint32](s.n) // the commonest key needs no index, so all cores can number it
		return ids, int(b.Max-b.Min) + 1, s.inPieces(func(lo, hi int) {
			for i, v := range column.Values[int64](c)[lo:hi] {
				ids[lo+i] = uint32(v - b.Min)
			}
		})
	}
	index := keys.NewIndex(t.Schema.Fields, max(t.Len, 1<<10))
	index.Prepare(nil, pointers(t.Columns))
	index.Reset()
	ids = index.IDs(nil, t.Len)
	return ids, index.Len(), s.ctx.Err()
}

func pointers(columns []column.Column) []*column.Column {
	all := make([]*column.Column, len(columns))
	for i := range columns {
		all[i] = &columns[i]
	}
	return all
}

func idColumn(ids []uint32, slots int) column.Column {
	c := column.Of(dtype.Uint32, ids, nil)
	c.Bounds = column.Bounds{Max: int64(slots - 1), Known: true}
	return c
}

// arrange finds the position of each row. It deals them into partitions first, so that sorting stays within the cache.
func (s *step) arrange() (err error) {
	if s.starts != nil {
		return nil
	}
	s.arranged, s.dealt = map[int]*column.Column{}, map[int]*column.Column{}
	t, by := &column.Table{Len: s.n}, []keys.Sort(nil)
	if s.ids == nil {
		s.starts = []uint32{0, uint32(s.n)}
	} else if err = s.deal(); err != nil {
		return err
	}
	if len(s.Order) == 0 || s.ids == nil && inOrder(s.Table, s.Order) {
		return nil
	}
	if s.ids != nil {
		ids, _ := s.arrangedIDs() // only dealing can fail
		t.Columns, by = append(t.Columns, idColumn(ids, s.slots)), append(by, keys.Sort{})
	}
	for _, key := range s.Order {
		c, err := s.dealtColumn(key.Column)
		if err != nil {
			return err
		}
		key.Column = len(t.Columns)
		t.Columns, by = append(t.Columns, *c), append(by, key)
	}
	if s.sorting.sources, err = keys.Order(s.ctx, t, by); slices.IsSorted(s.sorting.sources) {
		s.sorting.sources = nil
	}
	return err
}

// inOrder spots the commonest order that needs no sort: rising times or numbers.
func inOrder(t *column.Table, by []keys.Sort) bool {
	c := &t.Columns[by[0].Column]
	return len(by) == 1 && !by[0].Descending && c.Valid == nil && c.Type.Storage() == dtype.Int64 && slices.IsSorted(column.Values[int64](c))
}

// deal counts the partitions' rows, which then keep their order.
func (s *step) deal() error {
	shares := par.Workers(s.ctx, s.n/max(s.pieceRows(), 4*s.slots))
	share, next := par.Pieces(s.n, shares), make([][]uint32, shares)
	err := par.Ranges(s.ctx, s.n, share, func(_, lo, hi int) error {
		counts := make([]uint32, s.slots)
		for _, id := range s.ids[lo:hi] {
			counts[id]++
		}
		next[lo/share] = counts
		return nil
	})
	if err != nil {
		return err
	}
	at := uint32(0)
	for id := range s.slots {
		start := at
		for _, counts := range next {
			at, counts[id] = at+counts[id], at
		}
		if at > start {
			s.starts, s.used = append(s.starts, start), append(s.used, uint32(id))
		}
	}
	if s.starts = append(s.starts, at); slices.IsSorted(s.ids) {
		return nil
	}
	s.dealing.targets = mem.Make[uint32](s.n)
	return par.Ranges(s.ctx, s.n, share, func(_, lo, hi int) error {
		next, places := next[lo/share], s.dealing.targets[lo:hi]
		for i, id := range s.ids[lo:hi] {
			places[i] = next[id]
			next[id]++
		}
		return nil
	})
}

// arrangedIDs returns the id at each position, or nil without partitions.
func (s *step) arrangedIDs() ([]uint32, error) {
	if err := s.arrange(); err != nil || s.dealing.targets == nil {
		return s.ids, err
	}
	ids := mem.Make[uint32](s.n)
	for i, id := range s.used {
		partition := ids[s.starts[i]:s.starts[i+1]]
		for at := range partition {
			partition[at] = id
		}
	}
	return ids, nil
}

// partitionAt returns the index in starts of the partition with a position.
func (s *step) partitionAt(at int) int {
	i, found := slices.BinarySearch(s.starts, uint32(at))
	if found {
		return i
	}
	return i - 1
}

// eachPartition calls do for positions lo to hi of each partition, start to end, that has some of from to to.
func (s *step) eachPartition(from, to int, do func(start, end, lo, hi int)) {
	for i := s.partitionAt(from); int(s.starts[i]) < to; i++ {
		start, end := int(s.starts[i]), int(s.starts[i+1])
		do(start, end, max(start, from), min(end, to))
	}
}
