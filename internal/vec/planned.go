package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Where a plain text goes depends on all before it. So a piece of them is first only planned: in place of its
// offset, each row holds where its bytes start and how many they are. Finish then copies them once.

func plannable(c *column.Column, n int) bool {
	return c.Type.IsText() && c.Dict == nil && n > 0 && c.Len > 0
}

func (b *Assembler) finalOffsets() []int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.offsets == nil {
		b.offsets = mem.Take[int64](b.Arena, b.n+1)
		b.offsets[0] = 0
	}
	return b.offsets
}

func (b *Assembler) planKept(a *mem.Arena, at int, c *column.Column, keep column.Bitmap, n int) bool {
	if !plannable(c, n) {
		return false
	}
	var valid column.Bitmap
	if c.Valid != nil && !covers(c.Valid, keep) {
		valid = keepBits(nil, c.Valid, keep, n)
	}
	starts, ends := keptSpans(a, c, keep, n)
	return b.plan(at, c, starts, ends, valid)
}

func (b *Assembler) planFound(a *mem.Arena, at int, c *column.Column, rows []uint32, found column.Bitmap) bool {
	if !plannable(c, len(rows)) {
		return false
	}
	starts, ends := spansOf(a, c.Offsets, rows, found)
	return b.plan(at, c, starts, ends, Both(nil, GatherBits(nil, c.Valid, rows), mem.Clone(found)))
}

func (b *Assembler) plan(at int, c *column.Column, starts, ends []int64, valid column.Bitmap) bool {
	size, fit := simd.Spans(b.finalOffsets()[at+1:][:len(starts)], starts, ends)
	if fit {
		b.add(piece{at: at, Column: column.Column{Type: c.Type, Len: len(starts), Valid: valid, Data: c.Data}, planned: size})
	}
	return fit
}
