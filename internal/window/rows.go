package window

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"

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

	// rows has the row at each arranged position and places the reverse. Both are nil if no row moves.
	rows, places []uint32
	// starts has the position of each partition's first row, and then n.
	starts   []uint32
	arranged map[int]*column.Column
	// newPeers marks each position whose row is no peer of the one before.
	newPeers column.Bitmap
}

// pieceRows is how many rows one goroutine takes at a time: whole words of a bitmap.
func (s *step) pieceRows() int { return (16*s.BatchRows + 63) &^ 63 }

func (s *step) inPieces(do func(lo, hi int)) error {
	return par.Ranges(s.ctx, s.n, s.pieceRows(), func(_, lo, hi int) error {
		do(lo, hi)
		return nil
	})
}

// number gives each row its partition's id.
func (s *step) number() {
	if s.slots = 1; len(s.Partition) == 0 {
		return
	}
	by := s.Table.Select(s.Partition)
	index := keys.NewIndex(by.Schema.Fields, max(s.n, 1<<10))
	index.Prepare(nil, pointers(by.Columns))
	index.Reset()
	s.ids, s.slots = index.IDs(nil, s.n), index.Len()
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
	if len(s.Order) == 0 {
		return nil
	}
	t, by := s.Table, s.Order
	if s.ids != nil {
		t = &column.Table{Columns: append(slices.Clip(t.Columns), idColumn(s.ids, s.slots)), Len: s.n}
		by = append([]keys.Sort{{Column: len(s.Table.Columns)}}, by...)
	}
	if s.rows, err = keys.Order(s.ctx, t, by); err != nil || slices.IsSorted(s.rows) {
		s.rows = nil
		return err
	}
	rows, places := s.rows, mem.Make[uint32](s.n)
	s.places = places
	return s.inPieces(func(lo, hi int) {
		for at, row := range rows[lo:hi] {
			places[row] = uint32(lo + at)
		}
	})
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
	s.rows, s.places = mem.Make[uint32](s.n), mem.Make[uint32](s.n)
	return par.Ranges(s.ctx, s.n, share, func(_, lo, hi int) error {
		next, rows, places := next[lo/share], s.rows, s.places[lo:hi]
		for i, id := range s.ids[lo:hi] {
			at := next[id]
			rows[at], places[i], next[id] = uint32(lo+i), at, at+1
		}
		return nil
	})
}

// take returns some rows of c, or c itself for nil.
func take(ctx context.Context, c *column.Column, rows []uint32) (*column.Column, error) {
	if rows == nil {
		return c, nil
	}
	t, err := vec.TakeTable(ctx, tableOf(*c), rows)
	if err != nil {
		return nil, err
	}
	return &t.Columns[0], nil
}

func tableOf(c column.Column) *column.Table {
	return &column.Table{Schema: dtype.NewSchema(dtype.Field{Type: c.Type}), Columns: []column.Column{c}, Len: c.Len}
}

// arrangedColumn returns a column of the table by position.
func (s *step) arrangedColumn(i int) (_ *column.Column, err error) {
	if s.arranged[i] == nil {
		s.arranged[i], err = take(s.ctx, &s.Table.Columns[i], s.rows)
	}
	return s.arranged[i], err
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

// findPeers sets newPeers, which has a bit for position n too.
func (s *step) findPeers() error {
	if s.newPeers != nil {
		return nil
	}
	marks := vec.NoBits(nil, s.n+1)
	for _, start := range s.starts {
		marks.Set(int(start))
	}
	for _, key := range s.Order {
		c, err := s.arrangedColumn(key.Column)
		if err == nil {
			err = s.inPieces(func(lo, hi int) { markChanges(marks, c, max(lo, 1), hi) })
		}
		if err != nil {
			return err
		}
	}
	s.newPeers = marks
	return nil
}

// markChanges marks each row from lo to hi that differs from the one before.
func markChanges(marks column.Bitmap, c *column.Column, lo, hi int) {
	for i := lo; c.Valid != nil && i < hi; i++ {
		if c.Valid.Get(i) != c.Valid.Get(i-1) {
			marks.Set(i)
		}
	}
	switch width := c.Width(); {
	case c.Type == dtype.Float64:
		markDifferent(marks, column.Values[float64](c), lo, hi)
	case c.Type == dtype.Float32:
		markDifferent(marks, column.Values[float32](c), lo, hi)
	case width == 1:
		markDifferent(marks, c.Data, lo, hi)
	case width == 2:
		markDifferent(marks, column.Values[uint16](c), lo, hi)
	case width == 4:
		markDifferent(marks, column.Values[uint32](c), lo, hi)
	case width == 8:
		markDifferent(marks, column.Values[uint64](c), lo, hi)
	case width == 16:
		markDifferent(marks, column.Values[[2]uint64](c), lo, hi)
	default:
		for i := lo; i < hi; i++ {
			if c.Type == dtype.Bool && c.Bits().Get(i) != c.Bits().Get(i-1) || c.Type.IsText() && !bytes.Equal(c.Bytes(i), c.Bytes(i-1)) {
				marks.Set(i)
			}
		}
	}
}

func markDifferent[T comparable](marks column.Bitmap, values []T, lo, hi int) {
	for i := lo; i < hi; i++ {
		var bit uint64
		if values[i] != values[i-1] {
			bit = 1
		}
		marks[i>>6] |= bit << (i & 63)
	}
}

// drop clears a bit of a bitmap that goroutines share.
func drop(valid column.Bitmap, i int) { atomic.AndUint64(&valid[i>>6], ^(1 << (i & 63))) }
