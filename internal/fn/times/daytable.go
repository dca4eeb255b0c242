package times

import (
	"math"

	"github.com/quolldf/quoll/internal/fn"
)

// dayTable runs a function of a day on batches. Times crowd into few days, so it soon only looks the answers up.
type dayTable[T int32 | int64] struct {
	of     func(day int64) (T, bool)
	first  int64
	values []T
	// Since the table was made, this many rows lay outside it, from day lo to day hi.
	misses, lo, hi int64
}

// mostTabledDays is 700 years.
const mostTabledDays = 1 << 18

// run sets out, which may be days itself, to the answers. A day without one fails.
func (t *dayTable[T]) run(c *fn.Call, out []T, days []int64) {
	first, values := t.first, t.values
	out = out[:len(days)]
	for i, day := range days {
		if at := uint64(day - first); at < uint64(len(values)) {
			out[i] = values[at]
		} else {
			out[i] = t.miss(c, i, day)
		}
	}
	if t.misses > 0 {
		t.grow()
	}
}

func (t *dayTable[T]) miss(c *fn.Call, row int, day int64) T {
	value, ok := t.of(day)
	if !ok {
		c.Fail(row, outOfRange)
	}
	if c.Args[0].Has(min(row, c.Args[0].Len-1)) && max(day, -day) < math.MaxInt32 {
		if t.misses == 0 {
			t.lo, t.hi = day, day
		}
		t.misses, t.lo, t.hi = t.misses+1, min(t.lo, day), max(t.hi, day)
	}
	return value
}

// grow makes a wider table once the misses have cost as much as that will.
func (t *dayTable[T]) grow() {
	const margin = 256
	lo, hi := t.lo-margin, t.hi+margin
	if t.values != nil {
		lo, hi = min(lo, t.first), max(hi, t.first+int64(len(t.values)))
	}
	if hi-lo > min(2*t.misses, mostTabledDays) {
		return
	}
	values := make([]T, hi-lo)
	t.misses = 0
	for i := range values {
		var ok bool
		if values[i], ok = t.of(lo + int64(i)); !ok {
			return
		}
	}
	t.first, t.values = lo, values
}
