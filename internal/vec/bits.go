package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// NewBitmap returns a bitmap of n rows with undefined contents.
func NewBitmap(a *mem.Arena, n int) column.Bitmap { return mem.Take[uint64](a, column.Words(n)) }

// NoBits returns a bitmap of n rows with no bit set.
func NoBits(a *mem.Arena, n int) column.Bitmap { return mem.Zeros[uint64](a, column.Words(n)) }

// Present returns the validity of c as a bitmap that is never nil.
func Present(a *mem.Arena, c *column.Column) column.Bitmap {
	if c.Valid != nil {
		return c.Valid
	}
	return NewBitmap(a, c.Len).Fill(c.Len)
}

// Both returns the bits set in x and y, where nil stands for all.
func Both(a *mem.Arena, x, y column.Bitmap) column.Bitmap {
	if x == nil {
		return y
	}
	if y == nil {
		return x
	}
	out := mem.Take[uint64](a, len(x))
	for w := range out {
		out[w] = x[w] & y[w]
	}
	return out
}

// Either returns the bits set in x or y, where nil stands for none.
func Either(a *mem.Arena, x, y column.Bitmap) column.Bitmap {
	if x == nil {
		return y
	}
	if y == nil {
		return x
	}
	out := mem.Take[uint64](a, len(x))
	for w := range out {
		out[w] = x[w] | y[w]
	}
	return out
}

// Not returns the opposite of the n bits of x.
func Not(a *mem.Arena, x column.Bitmap, n int) column.Bitmap {
	out := NewBitmap(a, n)
	for w := range out {
		out[w] = ^x[w]
	}
	return out.Trim(n)
}

func covers(x, y column.Bitmap) bool {
	for w, word := range y {
		if word&^x[w] != 0 {
			return false
		}
	}
	return true
}
