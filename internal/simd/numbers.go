package simd

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/quolldf/quoll/column"
)

// Blend sets dst[i] to x[i] where bit i of pick is set, and else to y[i]. An x or y of one value stands for all.
// The bits beyond dst must be clear.
func Blend[T any](dst, x, y []T, pick []uint64) {
	x, eachX := spread(x, len(dst))
	y, eachY := spread(y, len(dst))
	pick = pick[:(len(dst)+63)/64]
	if done := len(dst) &^ 63; hasAVX2 && done > 0 && unsafe.Sizeof(dst[0]) == 8 {
		var spare [2][8]T
		blend64(unsafe.Pointer(&dst[0]), operandOf(x, &spare[0]), operandOf(y, &spare[1]), &pick[0], done/64)
		dst, x, y, pick = dst[done:], x[done&eachX:], y[done&eachY:], pick[done/64:]
	}
	if copy(dst, y); eachY == 0 {
		Fill(dst, y[0])
	}
	for w, word := range pick {
		for ; word != 0; word &= word - 1 {
			i := w*64 + bits.TrailingZeros64(word)
			dst[i] = x[i&eachX]
		}
	}
}

// Fill sets all of dst to v.
func Fill[T any](dst []T, v T) {
	for done := copy(dst, []T{v}); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// Mask zeroes the values whose bit in keep is clear.
func Mask[T uint32 | uint64](values []T, keep column.Bitmap) {
	if whole := len(values) / 64; hasAVX2 && unsafe.Sizeof(values[0]) == 8 && keep[:whole].Count() < 63*whole {
		var zeros [8]T
		blend64(unsafe.Pointer(&values[0]), operandOf(values, nil), operand{at: unsafe.Pointer(&zeros)}, &keep[0], whole)
		values, keep = values[64*whole:], keep[whole:]
	}
	for i := range keep.Zeros(len(values)) {
		values[i] = 0
	}
}

// CombineIntegers is [Combine] for Add, Subtract and Multiply. It reports whether it is sure of all answers:
// that none overflows, and that all factors fit in 32 bits.
func CombineIntegers(dst, x, y []int64, op Operator) (right bool) {
	x, eachX := spread(x, len(dst))
	y, eachY := spread(y, len(dst))
	done, faults := 0, int64(0)
	if hasAVX2 && len(dst) >= 4 {
		var spare [2][8]int64
		if done = len(dst) &^ 3; !combineIntegers(&dst[0], operandOf(x, &spare[0]), operandOf(y, &spare[1]), done, op) {
			return false
		}
	}
	for i := done; i < len(dst) && faults == 0; i++ {
		switch a, b := x[i&eachX], y[i&eachY]; op {
		case Add:
			dst[i], faults = a+b, (a+b^a)&(a+b^b)>>63
		case Subtract:
			dst[i], faults = a-b, (a^(a-b))&(a^b)>>63
		default:
			dst[i], faults = a*b, ((a+1<<31)|(b+1<<31))>>32
		}
	}
	return faults == 0
}

// SmallInteger is the size below which [SmallToFloats] takes integers.
const SmallInteger = 1 << 51

// SmallToFloats converts integers that are all between -SmallInteger and SmallInteger.
func SmallToFloats(dst []float64, values []int64) {
	dst, done := dst[:len(values)], 0
	if hasAVX2 && len(values) >= 4 {
		done = len(values) &^ 3
		smallToFloats(&dst[0], &values[0], done)
	}
	for i := done; i < len(values); i++ {
		dst[i] = float64(values[i])
	}
}

// Compensated is a sum with what its additions rounded away. The two together hardly depend on the order of the values.
type Compensated struct{ Sum, Lost float64 }

// Plus returns the sum with another value.
func (c Compensated) Plus(v float64) Compensated {
	sum := c.Sum + v
	taken := sum - c.Sum
	return Compensated{sum, c.Lost + ((c.Sum - (sum - taken)) + (v - taken))}
}

func (c Compensated) plusAll(values []float64) Compensated {
	if done := len(values) &^ 7; hasAVX2 && done > 0 {
		var lanes [2][8]float64
		sumLanes(&lanes, &values[0], done)
		all := c
		for i, sum := range lanes[0] {
			all = Compensated{all.Sum, all.Lost + lanes[1][i]}.Plus(sum)
		}
		if !math.IsNaN(all.Lost) { // lanes may overflow where the values in order do not
			c, values = all, values[done:]
		}
	}
	for _, v := range values {
		c = c.Plus(v)
	}
	return c
}

// Scale sets words[i] to values[i] - base if stride is 1, and else adds stride times that. It wraps around.
//
//go:noinline
func Scale[W uint32 | uint64, T uint32 | int64](words []W, values []T, base, stride W) {
	words = words[:len(values)]
	if done := len(values) &^ 7; hasAVX2 && done > 0 && unsafe.Sizeof(base) == 4 {
		scaleWords(unsafe.Pointer(&words[0]), unsafe.Pointer(&values[0]), done, int(unsafe.Sizeof(values[0])), uint32(base), uint32(stride))
		words, values = words[done:], values[done:]
	}
	if stride == 1 {
		for i, v := range values {
			words[i] = W(v) - base
		}
		return
	}
	for i, v := range values {
		words[i] += (W(v) - base) * stride
	}
}

// AddInto adds values[i] to sums[ids[i]]. It wraps around.
func AddInto(sums []int64, ids []uint32, values []int64) {
	values, done := values[:len(ids)], 0
	switch {
	case len(sums) == 1: // in a register, so that no addition waits for memory
		total := sums[0]
		for ; done+4 <= len(values); done += 4 {
			four := values[done : done+4]
			total += four[0] + four[1] + (four[2] + four[3])
		}
		sums[0] = total
	case FewGroups(len(sums), len(ids)):
		AddInLanes(sums, ids, func(sums []int64, ids []uint32, lo int) { AddInto(sums, ids, values[lo:]) })
		return
	case hasAVX2 && len(ids) >= 8:
		done = addIntegers(&sums[0], uint32(len(sums)), &ids[0], &values[0], len(ids)&^7)
	}
	for i := done; i < len(ids); i++ {
		sums[ids[i]] += values[i]
	}
}

// AddFloatsInto adds values[i] to sums[ids[i]].
func AddFloatsInto(sums []Compensated, ids []uint32, values []float64) {
	values, done := values[:len(ids)], 0
	switch {
	case len(sums) == 1:
		sums[0], done = sums[0].plusAll(values), len(ids)
	case FewGroups(len(sums), len(ids)) && addFloatsInLanes(sums, ids, values):
		return
	case hasAVX2 && len(ids) >= 8:
		done = addFloats(&sums[0], uint32(len(sums)), &ids[0], &values[0], len(ids)&^7)
	}
	for i := done; i < len(ids); i++ {
		sums[ids[i]] = sums[ids[i]].Plus(values[i])
	}
}
