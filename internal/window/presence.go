package window

import (
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

// presence counts the set bits between any two positions of a bitmap, of which nil has all set.
type presence struct {
	valid  column.Bitmap
	before []int32 // each word
}

// valid returns the rows in which all arguments are present, or nil for all.
func (j *job) valid() (valid column.Bitmap) {
	for _, arg := range j.args {
		valid = vec.Both(nil, valid, arg.Valid)
	}
	return valid
}

func presenceOf(valid column.Bitmap) presence {
	if valid == nil {
		return presence{}
	}
	p := presence{append(valid[:len(valid):len(valid)], 0), make([]int32, len(valid)+1)}
	for w, word := range valid {
		p.before[w+1] = p.before[w] + int32(bits.OnesCount64(word))
	}
	return p
}

func (p presence) upTo(at int32) int32 {
	if p.valid == nil {
		return at
	}
	return p.before[at>>6] + int32(bits.OnesCount64(p.valid[at>>6]&(1<<(at&63)-1)))
}

func (p presence) between(start, end int32) int64 { return int64(p.upTo(end) - p.upTo(start)) }

// count sets the number of set bits in each frame, on top of some earlier ones.
func (p presence) count(counts []int64, starts, ends []int32, earlier int64) {
	starts, ends = starts[:len(counts)], ends[:len(counts)]
	if p.valid == nil {
		for i := range counts {
			counts[i] = earlier + int64(ends[i]-starts[i])
		}
		return
	}
	for i := range counts {
		counts[i] = earlier + int64(p.upTo(ends[i])-p.upTo(starts[i]))
	}
}

// last returns the last set bit before a position, or -1.
func (p presence) last(at int) int {
	w := at >> 6
	word := p.valid[w] & (1<<(at&63) - 1)
	if word == 0 {
		if p.before[w] == 0 {
			return -1
		}
		w, _ = slices.BinarySearch(p.before, p.before[w])
		w, word = w-1, p.valid[w-1]
	}
	return w<<6 + bits.Len64(word) - 1
}

// next returns the first set bit from a position on, or else none.
func (p presence) next(at, none int) int {
	w := at >> 6
	word := p.valid[w] &^ (1<<(at&63) - 1)
	if word == 0 {
		if w, _ = slices.BinarySearch(p.before, p.before[w+1]+1); w == len(p.before) {
			return none
		}
		w, word = w-1, p.valid[w-1]
	}
	return w<<6 + bits.TrailingZeros64(word)
}
