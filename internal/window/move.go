package window

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// permutation has the row that goes to each position, or the position that each row goes to. It has neither if no row moves.
type permutation struct{ sources, targets []uint32 }

func (s *step) dealtColumn(i int) (_ *column.Column, err error) {
	if s.dealt[i] == nil {
		s.dealt[i], err = s.move(&s.Table.Columns[i], &s.dealing.sources, s.dealing.targets)
	}
	return s.dealt[i], err
}

// arrangedColumn returns a column of the table by position.
func (s *step) arrangedColumn(i int) (*column.Column, error) {
	if s.arranged[i] != nil {
		return s.arranged[i], nil
	}
	c, err := s.dealtColumn(i)
	if err == nil {
		s.arranged[i], err = s.move(c, &s.sorting.sources, s.sorting.targets)
		delete(s.dealt, i)
	}
	return s.arranged[i], err
}

// byRow returns a column that is by position in the table's order.
func (s *step) byRow(c *column.Column) (*column.Column, error) {
	c, err := s.move(c, &s.sorting.targets, s.sorting.sources)
	if err != nil {
		return nil, err
	}
	return s.move(c, &s.dealing.targets, s.dealing.sources)
}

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
