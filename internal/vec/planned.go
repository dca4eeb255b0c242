package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Where a plain text goes depends on all before it. So a piece of them is first only planned: in place of its
// offset, each row holds where its bytes start and how many they are. Finish then copies them once.
const (
	lengthBits = 24
	longest    = 1<<lengthBits - 1
)

// planned returns the final offsets of n rows from at, if c is plain text that they can describe.
func (b *Assembler) planned(at, n int, c *column.Column) []int64 {
	if !c.Type.IsText() || c.Dict != nil || n == 0 || c.Len == 0 || len(c.Data) >= 1<<(63-lengthBits) {
		return nil
	}
	return b.finalOffsets()[at+1:][:n]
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
	plan := b.planned(at, n, c)
	if plan == nil {
		return false
	}
	starts, ends := mem.Take[int64](a, n), mem.Take[int64](a, n)
	simd.Compress(starts, c.Offsets[:c.Len], keep)
	simd.Compress(ends, c.Offsets[1:], keep)
	var size, lengths int64
	for i := range plan {
		length := ends[i] - starts[i]
		plan[i], size, lengths = starts[i]<<lengthBits|length, size+length, lengths|length
	}
	var valid column.Bitmap
	if c.Valid != nil && !covers(c.Valid, keep) {
		valid = keepBits(nil, c.Valid, keep, n)
	}
	return lengths <= longest && b.addPlanned(at, n, c, valid, size)
}

func (b *Assembler) planFound(at int, c *column.Column, rows []uint32, found column.Bitmap) bool {
	plan, offsets := b.planned(at, len(rows), c), c.Offsets
	if plan == nil {
		return false
	}
	var size, lengths int64
	for i, row := range rows[:len(plan)] {
		start, length := offsets[row], offsets[row+1]-offsets[row]
		plan[i], size, lengths = start<<lengthBits|length, size+length, lengths|length
	}
	for i := range found.Zeros(len(rows)) {
		size, plan[i] = size-plan[i]&longest, 0
	}
	return lengths <= longest && b.addPlanned(at, len(rows), c, Both(nil, GatherBits(nil, c.Valid, rows), mem.Clone(found)), size)
}

func (b *Assembler) addPlanned(at, n int, c *column.Column, valid column.Bitmap, size int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pieces = append(b.pieces, piece{at: at, Column: column.Column{Type: c.Type, Len: n, Valid: valid, Data: c.Data}, planned: size})
	return true
}

// carryOut copies a planned piece's texts from data to their room, which is at start, and turns the plan into offsets.
func carryOut(plan []int64, room, data []byte, start int64) {
	const stride = 16 // as in JoinText
	to := int64(0)
	for i, row := range plan {
		from, length := row>>lengthBits, row&longest
		if length <= stride && to+stride <= int64(len(room)) && from+stride <= int64(len(data)) {
			*(*[stride]byte)(room[to:]) = [stride]byte(data[from:])
		} else {
			copy(room[to:], data[from:from+length])
		}
		to += length
		plan[i] = start + to
	}
}
