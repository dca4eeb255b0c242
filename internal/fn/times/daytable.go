package times

import (
	"math"

	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/simd"
)

// dayTable runs a function of a day on batches. Times crowd into few days, so it soon only looks the answers up.
type dayTable[T int32 | int64] struct {
	of     func(day int64) (T, bool)
	first  int64
	values []T
	misses int64 // rows that lay outside the table since it was made
}

// mostTabledDays is 700 years.
const mostTabledDays = 1 << 18

// run sets out, which may be days itself, to the answers. A day without one fails. It overwrites the days of missing rows.
func (t *dayTable[T]) run(c *fn.Call, out []T, days []int64) {
	if valid := c.Arg(0).Valid; valid != nil {
		for present := range valid.Ones() {
			for i := range valid.Zeros(len(days)) {
				days[i] = days[present]
			}
			break
		}
	}
	out = out[:len(days)]
	if t.values == nil && !t.cover(days) {
		t.compute(c, out, days, 0, len(days))
		return
	}
	for i := t.lookUp(out, days); i < len(days); i += t.lookUp(out[i:], days[i:]) {
		if (t.misses+1)%missesPerTry != 0 || !t.cover(days[i:min(len(days), i+64*missesPerTry)]) {
			t.compute(c, out, days, i, i+1)
			i++
		}
	}
}

func (t *dayTable[T]) compute(c *fn.Call, out []T, days []int64, lo, hi int) {
	t.misses += int64(hi - lo)
	for i := lo; i < hi; i++ {
		var ok bool
		if out[i], ok = t.of(days[i]); !ok {
			c.Fail(i, outOfRange)
		}
	}
}

// missesPerTry is how many rows outside the table are answered before a new one is considered.
const missesPerTry = 256

// lookUp answers the days before the first that the table lacks, and returns their number.
func (t *dayTable[T]) lookUp(out []T, days []int64) int {
	first, values, out := t.first, t.values, out[:len(days)]
	for i, day := range days {
		at := uint64(day - first)
		if at >= uint64(len(values)) {
			return i
		}
		out[i] = values[at]
	}
	return len(days)
}

// cover makes a table for these days and some around them, if that costs well less than they and the earlier misses would.
func (t *dayTable[T]) cover(days []int64) bool {
	lo, hi := simd.Extremes(days)
	if lo < math.MinInt32 || hi > math.MaxInt32 || hi-lo > min((t.misses+int64(len(days)))/2, mostTabledDays) {
		return false
	}
	margin := (hi-lo)/16 + 1
	values := make([]T, hi-lo+2*margin)
	t.misses = 0
	for i := range values {
		var ok bool
		if values[i], ok = t.of(lo - margin + int64(i)); !ok {
			return false
		}
	}
	t.first, t.values = lo-margin, values
	return true
}
