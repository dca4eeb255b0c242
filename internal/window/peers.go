package window

import (
	"bytes"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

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
	case c.Type.IsNested() && lo < hi:
		packed := c.Slice(lo-1, hi)
		packed = vec.Packed(nil, &packed)
		for i := lo; i < hi; i++ {
			marks[i>>6] |= simd.Bit(!bytes.Equal(packed.Bytes(i-lo), packed.Bytes(i-lo+1))) << (i & 63)
		}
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
		marks[i>>6] |= simd.Bit(values[i] != values[i-1]) << (i & 63)
	}
}

// peerEdges sets the position of the first peer of each position from first, or that after the last.
func peerEdges(out []int32, marks column.Bitmap, first int, past bool) {
	if !past {
		w, word := first>>6, marks[first>>6]&(2<<(first&63)-1)
		for ; word == 0; word = marks[w] {
			w--
		}
		at := int32(w<<6 + bits.Len64(word) - 1)
		for i := range out {
			if marks.Get(first + i) {
				at = int32(first + i)
			}
			out[i] = at
		}
		return
	}
	next := first + len(out)
	w, word := next>>6, marks[next>>6]&^(1<<(next&63)-1)
	for ; word == 0; word = marks[w] {
		w++
	}
	at := int32(w<<6 + bits.TrailingZeros64(word))
	for i := len(out) - 1; i >= 0; i-- {
		if out[i] = at; marks.Get(first + i) {
			at = int32(first + i)
		}
	}
}
