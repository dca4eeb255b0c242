package simd

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/quolldf/quoll/internal/mem"
)

// Wide is a 128-bit integer, laid out as Arrow's decimals are.
type Wide struct {
	Low  uint64
	High int64
}

// Extremes returns the least and the greatest of values, or the opposite ends of int64 if there are none.
func Extremes[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](values []T) (lo, hi int64) {
	lo, hi = math.MaxInt64, math.MinInt64
	if done := len(values) &^ 15; hasAVX2 && done > 0 {
		switch values := any(values).(type) {
		case []int64:
			var lanes [2][8]int64
			extremes64(&lanes, &values[0], done)
			return min(slices.Min(lanes[0][:]), slices.Min(values[done-1:])), max(slices.Max(lanes[1][:]), slices.Max(values[done-1:]))
		case []int32:
			var lanes [2][8]int32
			extremes32(&lanes, &values[0], done)
			return int64(min(slices.Min(lanes[0][:]), slices.Min(values[done-1:]))), int64(max(slices.Max(lanes[1][:]), slices.Max(values[done-1:])))
		}
	}
	for _, v := range values {
		lo, hi = min(lo, int64(v)), max(hi, int64(v))
	}
	return lo, hi
}

// Widen sets dst[i] to values[i].
func Widen[T int32 | int64](dst []Wide, values []T) {
	dst, done := dst[:len(values)], 0
	if hasAVX2 && len(values) >= 4 && unsafe.Sizeof(values[0]) == 8 {
		done = len(values) &^ 3
		widen64(&dst[0], unsafe.Pointer(&values[0]), done)
	}
	for i := done; i < len(values); i++ {
		dst[i] = Wide{uint64(values[i]), int64(values[i]) >> 63}
	}
}

// CombineSmall sets dst[i] to x[i] op y[i], for any operator but Divide. An x or y of one value stands for all.
// It reports whether all operands fit in 64 bits; otherwise dst is undefined. No answer then needs more than 38 digits.
func CombineSmall(dst, x, y []Wide, op Operator) (small bool) {
	if len(x) < len(dst) || len(y) < len(dst) {
		return combineWithOne(dst, x, y, op)
	}
	x, y = x[:len(dst)], y[:len(dst)]
	large := int64(0)
	if op == Multiply {
		for i, a := range x {
			large |= a.excess() | y[i].excess()
			dst[i] = a.times(y[i])
		}
		return large == 0
	}
	flip := -int64(Bit(op == Subtract))
	for i, a := range x {
		large |= a.excess() | y[i].excess()
		dst[i] = a.plus(y[i], flip)
	}
	return large == 0
}

func combineWithOne(dst, x, y []Wide, op Operator) (small bool) {
	one, many, flip := y[0], x, int64(0)
	if len(x) < len(dst) {
		one, many, flip = x[0], y, -int64(Bit(op == Subtract))
	}
	large := one.excess()
	if len(many) < len(dst) {
		return false
	} else if op == Subtract && flip == 0 {
		one = Wide{}.plus(one, -1)
	}
	if many = many[:len(dst)]; op == Multiply {
		for i, v := range many {
			large |= v.excess()
			dst[i] = one.times(v)
		}
		return large == 0
	}
	for i, v := range many {
		large |= v.excess()
		dst[i] = one.plus(v, flip)
	}
	return large == 0
}

// excess is zero if w fits in 64 bits.
func (w Wide) excess() int64 { return w.High ^ int64(w.Low)>>63 }

// times is for factors that fit in 64 bits.
func (w Wide) times(v Wide) Wide {
	hi, lo := bits.Mul64(w.Low, v.Low)
	return Wide{lo, int64(hi) - w.High&int64(v.Low) - v.High&int64(w.Low)}
}

// plus subtracts v instead if flip is -1. It wraps around.
func (w Wide) plus(v Wide, flip int64) Wide {
	lo, carry := bits.Add64(w.Low, v.Low^uint64(flip), uint64(flip)&1)
	hi, _ := bits.Add64(uint64(w.High), uint64(v.High^flip), carry)
	return Wide{lo, int64(hi)}
}

// CompareWide is [CompareTo] with a limit for each value, or one for all.
func CompareWide(out []uint64, values []Wide, o Order, limits []Wide) {
	step := int(Bit(len(limits) > 1))
	if done := len(values) / 64; hasAVX2 && done > 0 && step == 0 && compareSmall(&out[0], &values[0], done, o, int64(limits[0].Low)) && limits[0].excess() == 0 {
		out, values = out[done:], values[done*64:]
	}
	for w := range out {
		word := uint64(0)
		for i, v := range values[w*64 : min(len(values), w*64+64)] {
			limit := limits[(w*64+i)*step]
			if o == Greater {
				v, limit = limit, v
			}
			_, borrow := bits.Sub64(v.Low, limit.Low, 0)
			_, holds := bits.Sub64(uint64(v.High)^1<<63, uint64(limit.High)^1<<63, borrow)
			if o == Equal {
				holds = Bit(v.Low^limit.Low|uint64(v.High^limit.High) == 0)
			}
			word |= holds << (i & 63)
		}
		out[w] = word
	}
}

// AddWideInto adds values[i] to sums[ids[i]], and counts in wraps how often each passes an end of its range.
func AddWideInto(sums []Wide, wraps []int64, ids []uint32, values []Wide) {
	if values = values[:len(ids)]; len(sums) <= fewSums && len(ids) >= 16*fewSums && len(ids) <= 1<<13 {
		if totals, ok := totalsOfSmall(ids, values); ok {
			var all [fewSums]uint32
			ids, values = mem.Iota(all[:len(sums)], 0), totals[:len(sums)]
		}
	}
	for i, id := range ids {
		sum, v := &sums[id], values[i]
		old := sum.High
		lo, carry := bits.Add64(sum.Low, v.Low, 0)
		hi, _ := bits.Add64(uint64(old), uint64(v.High), carry)
		if *sum = (Wide{lo, int64(hi)}); (old^int64(hi))&(v.High^int64(hi)) < 0 {
			wraps[id] += v.High>>63 | 1
		}
	}
}

// fewSums is the most groups among which an addition often waits for the one before.
const fewSums = 32

// totalsOfSmall adds up to 2^13 values in 64 bits and four lanes, and reports whether they were small enough for that.
func totalsOfSmall(ids []uint32, values []Wide) (totals [fewSums]Wide, ok bool) {
	const bound = 1 << 49
	var (
		lanes      [4 * fewSums]int64
		low, large uint64
	)
	values = values[:len(ids)]
	for i, id := range ids {
		v := values[i]
		lanes[(4*id+uint32(i)&3)%(4*fewSums)] += int64(v.Low)
		low, large = low|(v.Low+bound), large|uint64(v.excess())
	}
	for id := range totals {
		sum := lanes[4*id] + lanes[4*id+1] + lanes[4*id+2] + lanes[4*id+3]
		totals[id] = Wide{uint64(sum), sum >> 63}
	}
	return totals, large == 0 && low < 2*bound
}
