package keys

import (
	"bytes"
	"context"
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/radix"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Sorted is a table's keys in rising order, with missing values last.
type Sorted struct {
	// Rows has the row that stands at each place. Rows with equal keys keep their order.
	Rows []uint32
	// Starts has the places where a new key begins.
	Starts column.Bitmap

	// keys is in order. If lanes is set, its one column is their digits, which move faster than the columns would.
	keys  *column.Table
	lanes []lane
}

// NewSorted sorts the rows of t by all its columns.
func NewSorted(ctx context.Context, t *column.Table) (s *Sorted, err error) {
	s = &Sorted{lanes: lanesOfOneWord(t), Starts: vec.NewBitmap(nil, t.Len)}
	if s.lanes == nil {
		by := make([]Sort, len(t.Columns))
		for i := range by {
			by[i].Column = i
		}
		s.Rows, err = Order(ctx, t, by)
	} else if t, err = s.packed(ctx, t); err == nil {
		s.Rows, err = radix.Order(ctx, t.Len, []radix.Key{{Words: column.Values[uint64](&t.Columns[0])}})
	}
	if s.keys = t; err == nil && !slices.IsSorted(s.Rows) {
		s.keys, err = vec.TakeTable(ctx, t, s.Rows)
	}
	if err != nil {
		return nil, err
	}
	return s, par.Ranges(ctx, t.Len, orderRows, func(_, lo, hi int) error {
		s.findStarts(lo, hi)
		return nil
	})
}

// lanesOfOneWord returns the layout of several keys in a word that compares as they do, or nil if there is none.
func lanesOfOneWord(t *column.Table) []lane {
	x := NewIndex(t.Schema.Fields, 0)
	for i := range t.Columns {
		c := &t.Columns[i]
		if len(t.Columns) == 1 || c.Type.IsNested() || c.Type.IsText() && (c.Dict == nil || !c.Dict.Sorted) {
			return nil
		}
		if x.wanted[i].widen(c); x.wanted[i].wide > 0 {
			return nil
		}
	}
	x.lanes = x.wanted
	if x.placeDigits(wholeBits); x.digits != 1 {
		return nil
	}
	return x.lanes
}

// wholeBits gives a digit a size that is quick to read back.
func wholeBits(l *lane) uint64 { return 1 << bits.Len64(l.radix()-1) }

func (s *Sorted) packed(ctx context.Context, t *column.Table) (*column.Table, error) {
	words := mem.Make[uint64](t.Len)
	packed := &column.Table{Schema: dtype.NewSchema(dtype.Field{Type: dtype.Uint64}), Columns: []column.Column{column.Of(dtype.Uint64, words, nil)}, Len: t.Len}
	return packed, par.Ranges(ctx, t.Len, orderRows, func(_, lo, hi int) error {
		a := mem.NewArena()
		defer a.Free()
		for ; lo < hi; lo += batchRows {
			end := min(lo+batchRows, hi)
			for i := len(s.lanes) - 1; i >= 0; i-- {
				if l := &s.lanes[i]; l.radix() > 1 {
					addDigits(a, l, words[lo:end], new(t.Columns[i].Slice(lo, end)))
				}
			}
			a.Reset()
		}
		return nil
	})
}

// findStarts sets the bits of some places, which start a word of the bitmap.
func (s *Sorted) findStarts(lo, hi int) {
	a, before := mem.NewArena(), max(lo-1, 0)
	defer a.Free()
	differences := mem.Zeros[uint64](a, hi-before) // from the row before
	differences[0] = 1
	for i := 0; i < len(s.keys.Columns) && before+1 < hi; i++ {
		c := s.keys.Columns[i].Slice(before, hi)
		c = vec.Packed(a, &c)
		noteDifferences(a, differences[1:], new(c.Slice(1, c.Len)), new(c.Slice(0, c.Len-1)))
	}
	starts := s.Starts[lo/64 : column.Words(hi)]
	simd.CompareTo(starts, mem.Cast[int64](differences[lo-before:]), simd.Equal, 0)
	copy(starts, vec.Not(a, starts, hi-lo))
}

// noteDifferences sets some bit of differences[i] where row i of x is not that of y. They are not nested, and have one dictionary or none.
func noteDifferences(a *mem.Arena, differences []uint64, x, y *column.Column) {
	if x.Valid != nil || y.Valid != nil {
		noteDifferences(a, differences, new(column.OfBits(x.Len, vec.Present(a, x), nil)), new(column.OfBits(y.Len, vec.Present(a, y), nil)))
	}
	switch {
	case x.Dict != nil:
		noteWords(differences, x.Codes(), y.Codes())
	case x.Type.IsText():
		texts := func(c *column.Column, lo, hi int) []byte { return c.Data[c.Offsets[lo]:c.Offsets[hi]] }
		if bytes.Equal(texts(x, 0, x.Len), texts(y, 0, y.Len)) && slices.Equal(vec.Rebased(a, x), vec.Rebased(a, y)) {
			return
		}
		for row := range differences {
			differences[row] |= simd.Bit(!bytes.Equal(texts(x, row, row+1), texts(y, row, row+1)))
		}
	default:
		first, second := exactWords(a, x)
		otherFirst, otherSecond := exactWords(a, y)
		noteWords(differences, first, otherFirst)
		noteWords(differences, second, otherSecond)
	}
}

func noteWords[W uint32 | uint64](differences []uint64, x, y []W) {
	differences, y = differences[:len(x)], y[:len(x)]
	for i, word := range x {
		differences[i] |= uint64(word ^ y[i])
	}
}

// Key returns one key of the n groups that start among some places.
func (s *Sorted) Key(a *mem.Arena, key, lo, hi, n int) column.Column {
	distinct := func(c *column.Column) column.Column {
		return vec.Keep(a, new(c.Slice(lo, hi)), s.Starts.Slice(lo, hi), n)
	}
	if s.lanes != nil {
		return s.lanes[key].column(a, n, func(int) []uint64 { return column.Values[uint64](new(distinct(&s.keys.Columns[0]))) })
	}
	return Canonical(a, distinct(&s.keys.Columns[key]))
}

// Canonical returns keys as a group shows them: -0 is 0.
func Canonical(a *mem.Arena, c column.Column) column.Column {
	switch c.Type {
	case dtype.Float64:
		c.Data = mem.Cast[byte](floatWords(a, column.Values[float64](&c)))
	case dtype.Float32:
		c.Data = mem.Cast[byte](vec.Convert[float32](a, mem.Cast[float64](floatWords(a, column.Values[float32](&c)))))
	}
	return c
}
