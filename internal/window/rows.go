package window

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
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

	// rows has the row at each arranged position and places the reverse. Either is enough, and both are nil if no row moves.
	rows, places []uint32
	// starts has the position of each partition's first row, and then n.
	starts   []uint32
	arranged map[int]*column.Column
	// newPeers marks each position whose row is no peer of the one before.
	newPeers column.Bitmap
}

// pieceRows is how many rows one goroutine takes at a time: whole words of a bitmap.
func (s *step) pieceRows() int { return (16*s.BatchRows + 63) &^ 63 }

// batchRows is how many rows a kernel takes at a time: whole words of a bitmap, whose frames stay in the first-level cache.
func (s *step) batchRows() int { return (s.BatchRows/4 + 64) &^ 63 }

func (s *step) inPieces(do func(lo, hi int)) error {
	return par.Ranges(s.ctx, s.n, s.pieceRows(), func(_, lo, hi int) error {
		do(lo, hi)
		return nil
	})
}

// numbered gives equal rows of t the same id among slots.
func numbered(t *column.Table) (ids []uint32, slots int) {
	index := keys.NewIndex(t.Schema.Fields, max(t.Len, 1<<10))
	index.Prepare(nil, pointers(t.Columns))
	index.Reset()
	ids = index.IDs(nil, t.Len)
	return ids, index.Len()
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

// arrange finds the position of each row.
func (s *step) arrange() (err error) {
	if s.starts != nil {
		return nil
	}
	s.arranged = map[int]*column.Column{}
	if s.ids == nil {
		s.starts = []uint32{0, uint32(s.n)}
	} else if err = s.deal(); err != nil {
		return err
	}
	if len(s.Order) == 0 || s.ids == nil && inOrder(s.Table, s.Order) {
		return nil
	}
	t, by := s.Table, s.Order
	if s.ids != nil {
		t = &column.Table{Columns: append(slices.Clip(t.Columns), idColumn(s.ids, s.slots)), Len: s.n}
		by = append([]keys.Sort{{Column: len(s.Table.Columns)}}, by...)
	}
	if s.rows, err = keys.Order(s.ctx, t, by); slices.IsSorted(s.rows) {
		s.rows = nil
	}
	return err
}

// inOrder spots the commonest order that needs no sort: rising times or numbers.
func inOrder(t *column.Table, by []keys.Sort) bool {
	c := &t.Columns[by[0].Column]
	return len(by) == 1 && !by[0].Descending && c.Valid == nil && c.Type.Storage() == dtype.Int64 && slices.IsSorted(column.Values[int64](c))
}

// deal counts the partitions' rows. Without an order that is enough to place them.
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
			s.starts = append(s.starts, start)
		}
	}
	if s.starts = append(s.starts, at); len(s.Order) > 0 || slices.IsSorted(s.ids) {
		return nil
	}
	s.places = mem.Make[uint32](s.n)
	return par.Ranges(s.ctx, s.n, share, func(_, lo, hi int) error {
		next, places := next[lo/share], s.places[lo:hi]
		for i, id := range s.ids[lo:hi] {
			places[i] = next[id]
			next[id]++
		}
		return nil
	})
}

// byPosition returns a column of rows as they are arranged, and byRow undoes that.
func (s *step) byPosition(c *column.Column) (*column.Column, error) {
	return s.move(c, &s.rows, s.places)
}
func (s *step) byRow(c *column.Column) (*column.Column, error) { return s.move(c, &s.places, s.rows) }

// move takes c's values from sources. If only their targets are known, it sends plain words there, which spares finding the sources.
func (s *step) move(c *column.Column, sources *[]uint32, targets []uint32) (_ *column.Column, err error) {
	switch {
	case *sources != nil:
	case targets == nil:
		return c, nil
	case c.Width() == 8 && c.Missing() <= c.Len/8:
		words, out := column.Values[uint64](c), mem.Make[uint64](s.n)
		moved := column.Of(c.Type, out, nil)
		if moved.Bounds = c.Bounds; c.Valid != nil {
			moved.Valid = vec.Present(nil, &moved)
			for i := range c.Valid.Zeros(s.n) {
				moved.Valid.Clear(int(targets[i]))
			}
		}
		return &moved, s.inPieces(func(lo, hi int) { scatter(out, words[lo:hi], targets[lo:hi]) })
	default:
		*sources = mem.Make[uint32](s.n)
		err = s.inPieces(func(lo, hi int) {
			for i, target := range targets[lo:hi] {
				(*sources)[target] = uint32(lo + i)
			}
		})
	}
	if err != nil {
		return nil, err
	}
	t, err := vec.TakeTable(s.ctx, tableOf(*c), *sources)
	if err != nil {
		return nil, err
	}
	return &t.Columns[0], nil
}

//go:noinline
func scatter(out, words []uint64, targets []uint32) {
	words = words[:len(targets)]
	for i, target := range targets {
		out[target] = words[i]
	}
}

func tableOf(c column.Column) *column.Table {
	return &column.Table{Schema: dtype.NewSchema(dtype.Field{Type: c.Type}), Columns: []column.Column{c}, Len: c.Len}
}

// arrangedColumn returns a column of the table by position.
func (s *step) arrangedColumn(i int) (_ *column.Column, err error) {
	if s.arranged[i] == nil {
		s.arranged[i], err = s.byPosition(&s.Table.Columns[i])
	}
	return s.arranged[i], err
}

// arrangedIDs returns the partition at each position. It is nil without partitions.
func (s *step) arrangedIDs() ([]uint32, error) {
	if err := s.arrange(); err != nil || s.ids == nil {
		return nil, err
	}
	ids := idColumn(s.ids, s.slots)
	moved, err := s.byPosition(&ids)
	if err != nil {
		return nil, err
	}
	return column.Values[uint32](moved), nil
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
