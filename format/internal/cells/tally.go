package cells

import (
	"math/bits"

	"github.com/quolldf/quoll/column"
)

// Tally tells without a branch whether a stretch of a mask has a bit set.
type Tally struct {
	mask   column.Bitmap
	before []uint32 // the bits in the words before each
}

// Reset counts a mask, which must not change while the tally is in use.
func (t *Tally) Reset(mask column.Bitmap) {
	t.mask, t.before = mask, Resize(t.before, len(mask))
	n := 0
	for w, word := range mask {
		t.before[w] = uint32(n)
		n += bits.OnesCount64(word)
	}
}

// Before returns how many bits are set before a position, which must lie within the mask.
func (t *Tally) Before(position uint32) uint32 {
	return t.before[position/64] + uint32(bits.OnesCount64(t.mask[position/64]&(1<<(position%64)-1)))
}
