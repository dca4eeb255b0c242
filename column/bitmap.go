package column

import (
	"iter"
	"math/bits"
)

// Bitmap holds one bit a row, lowest bit first. Bits past the last row are zero.
type Bitmap []uint64

// Words returns the length of a bitmap of n rows.
func Words(n int) int { return (n + 63) >> 6 }

// Get returns bit i.
func (b Bitmap) Get(i int) bool { return b[i>>6]>>(uint(i)&63)&1 != 0 }

// Set sets bit i.
func (b Bitmap) Set(i int) { b[i>>6] |= 1 << (uint(i) & 63) }

// Clear clears bit i.
func (b Bitmap) Clear(i int) { b[i>>6] &^= 1 << (uint(i) & 63) }

// Count returns how many bits are set.
func (b Bitmap) Count() int {
	n := 0
	for _, w := range b {
		n += bits.OnesCount64(w)
	}
	return n
}

// Fill sets all bits of a bitmap of n rows and returns it.
func (b Bitmap) Fill(n int) Bitmap {
	for i := range b {
		b[i] = ^uint64(0)
	}
	return b.Trim(n)
}

// Trim clears the spare bits of a bitmap of n rows and returns it.
func (b Bitmap) Trim(n int) Bitmap {
	if spare := uint(n) & 63; spare != 0 {
		b[n>>6] &= 1<<spare - 1
	}
	return b
}

// Ones yields the positions of the set bits.
func (b Bitmap) Ones() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Zeros yields the positions of the clear bits among the first n. A nil bitmap has none.
func (b Bitmap) Zeros(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range b {
			for word = ^word; word != 0; word &= word - 1 {
				if i := w<<6 + bits.TrailingZeros64(word); i >= n || !yield(i) {
					return
				}
			}
		}
	}
}

// Slice returns bits lo to hi. It shares memory where words line up, and a nil bitmap stays nil.
func (b Bitmap) Slice(lo, hi int) Bitmap {
	if b == nil || lo == hi {
		return nil
	}
	src, shift := b[lo>>6:Words(hi)], uint(lo)&63
	if tail := uint(hi) & 63; shift == 0 && (tail == 0 || src[len(src)-1]>>tail == 0) {
		return src
	}
	out := make(Bitmap, Words(hi-lo))
	for i := range out {
		out[i] = src[i] >> shift
		if i+1 < len(src) {
			out[i] |= src[i+1] << (64 - shift)
		}
	}
	return out.Trim(hi - lo)
}

// OrAt sets the bits that src has, moved up by at rows.
func (b Bitmap) OrAt(at int, src Bitmap) {
	dst, shift := b[at>>6:], uint(at)&63
	for i, word := range src {
		dst[i] |= word << shift
		if carry := word >> (64 - shift); carry != 0 {
			dst[i+1] |= carry
		}
	}
}
