package join

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Test returns which pairs of a batch's rows and the table's match.
type Test func(left, right []uint32) (column.Bitmap, error)

// Count returns how many pairs the leaders stand for. The index must be grouped.
func (x *Index) Count(leaders []uint32) (pairs int) {
	for _, leader := range leaders {
		if leader != None {
			pairs += int(x.starts[leader+1] - x.starts[leader])
		}
	}
	return pairs
}

// cursor walks the pairs of equal keys in order.
type cursor struct {
	*Index
	// Each row has count members from start, of which the first is at hand, or else None.
	start, count, first []uint32
	row, done           int // the row at hand, and how many of its pairs have been given
	left, right         []uint32
}

// walk looks all rows up in passes without a branch, so that their cache misses overlap.
func (x *Index) walk(a *mem.Arena, leaders []uint32, size int) *cursor {
	n := len(leaders)
	start, count, first := mem.Take[uint32](a, n), mem.Take[uint32](a, n), mem.Take[uint32](a, n)
	for i, leader := range leaders {
		none := uint32(int32(leader) >> 31)
		ends := x.starts[leader&^none:][:2]
		start[i], count[i] = ends[0]&^none, (ends[1]-ends[0])&^none
	}
	for i, at := range start {
		first[i] = x.members[at] | uint32(int32(leaders[i])>>31)
	}
	return &cursor{Index: x, start: start, count: count, first: first, left: mem.Take[uint32](a, size), right: mem.Take[uint32](a, size)}
}

func (c *cursor) more() bool { return c.row < len(c.first) }

// next returns as many pairs as there is room for. With lone, a row that has none is paired with None.
func (c *cursor) next(lone bool) (left, right []uint32) {
	left, right = c.left, c.right[:len(c.left)]
	n, row, done, least := 0, c.row, c.done, uint32(simd.Bit(lone))
	for ; row < len(c.first) && n < len(left); row++ {
		count := c.count[row]
		if count <= 1 {
			left[n], right[n] = uint32(row), c.first[row]
			n += int(count | least)
			continue
		}
		members := c.members[c.start[row]:][done:count]
		fit := min(len(members), len(left)-n)
		for _, member := range members[:fit] {
			left[n], right[n] = uint32(row), member
			n++
		}
		if fit < len(members) {
			done += fit
			break
		}
		done = 0
	}
	c.row, c.done = row, done
	return left[:n], right[:n]
}

// Pairs calls yield with the pairs that pass the test, if there is one, in order and about size at a time.
// With lone, a row that has none is paired with None. The index must be grouped.
func (x *Index) Pairs(a *mem.Arena, leaders []uint32, size int, lone bool, test Test, yield func(left, right []uint32) error) error {
	c := x.walk(a, leaders, size)
	var keptLeft, keptRight []uint32
	if test != nil {
		keptLeft, keptRight = mem.Take[uint32](a, size+len(leaders)), mem.Take[uint32](a, size+len(leaders))
	}
	for unseen := uint32(0); c.more(); { // the first row that has not been in a pair
		left, right := c.next(lone && test == nil)
		if test != nil {
			passed, err := test(left, right)
			if err != nil {
				return err
			}
			l, r := keptLeft[:0], keptRight[:0]
			passOver := func(end uint32) {
				for ; lone && unseen < end; unseen++ {
					l, r = append(l, unseen), append(r, None)
				}
			}
			for i := range passed.Ones() {
				passOver(left[i])
				l, r, unseen = append(l, left[i]), append(r, right[i]), left[i]+1
			}
			passOver(uint32(c.row))
			left, right = l, r
		}
		if len(left) > 0 {
			if err := yield(left, right); err != nil {
				return err
			}
		}
	}
	return nil
}

// Any returns for each row one match that passes the test, or None. The index must be grouped.
func (x *Index) Any(a *mem.Arena, leaders []uint32, size int, test Test) ([]uint32, error) {
	matches := mem.Take[uint32](a, len(leaders))
	simd.Fill(matches, None)
	for c := x.walk(a, leaders, size); c.more(); {
		left, right := c.next(false)
		passed, err := test(left, right)
		if err != nil {
			return nil, err
		}
		for i := range passed.Ones() {
			matches[left[i]] = right[i]
		}
		if c.done > 0 && matches[c.row] != None {
			c.row, c.done = c.row+1, 0
		}
	}
	return matches, nil
}

// Confirm turns the matches that fail the test into None.
func Confirm(a *mem.Arena, matches []uint32, test Test) error {
	found := vec.Found(a, matches)
	left := simd.Positions(mem.Take[uint32](a, len(matches)+simd.Margin), found)
	right := mem.Take[uint32](a, len(left))
	simd.Compress(right, matches, found)
	passed, err := test(left, right)
	for i := range passed.Zeros(len(left)) {
		matches[left[i]] = None
	}
	return err
}
