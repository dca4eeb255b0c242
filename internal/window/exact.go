package window

import (
	"math"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/simd"
)

// wide is a sum of 192 bits, which no frame of integers or decimals overflows.
type wide struct{ low, middle, high uint64 }

func (x wide) plus(y wide) wide {
	low, carry := bits.Add64(x.low, y.low, 0)
	middle, carry := bits.Add64(x.middle, y.middle, carry)
	return wide{low, middle, x.high + y.high + carry}
}

// sign returns the word that extends a signed one.
func sign(word uint64) uint64 { return uint64(int64(word) >> 63) }

func (x wide) negative() bool { return int64(x.high) < 0 }

func (x wide) magnitude() wide {
	if x.negative() {
		return wide{^x.low, ^x.middle, ^x.high}.plus(wide{low: 1})
	}
	return x
}

func (x wide) float() float64 {
	if x.middle == sign(x.low) && x.high == x.middle {
		return float64(int64(x.low))
	}
	m := x.magnitude()
	return math.Copysign(float64(m.high)*(1<<128)+float64(m.middle)*(1<<64)+float64(m.low), float64(int64(x.high)))
}

// adder returns the function that adds a row of c.
func adder(c *column.Column) func(to, sum *wide, row int) {
	words := column.Values[uint64](c)
	switch {
	case c.Type == dtype.Uint64:
		return func(to, sum *wide, row int) { *to = sum.plus(wide{low: words[row]}) }
	case c.Type.Kind() == dtype.KindDecimal:
		decimals := column.Values[decimal128.Num](c)
		return func(to, sum *wide, row int) {
			high := uint64(decimals[row].HighBits())
			*to = sum.plus(wide{decimals[row].LowBits(), high, sign(high)})
		}
	}
	return func(to, sum *wide, row int) { *to = sum.plus(wide{words[row], sign(words[row]), sign(words[row])}) }
}

func (j *job) exactSums() (column.Column, error) {
	add, result := adder(j.args[0]), j.Result.Type
	switch {
	case result.IsFloat():
		unit := math.Pow10(j.argType().Scale())
		return slide(j, monoid[wide, float64]{add: add, answer: func(front, back *wide, count int64) (float64, bool) {
			return front.plus(*back).float() / (unit * float64(count)), true
		}})
	case j.Func.Aggregate == "Mean": // of times, which rounds toward zero
		return slide(j, monoid[wide, uint64]{add: add, least: 1, answer: func(front, back *wide, count int64) (uint64, bool) {
			sum := front.plus(*back)
			mean, _ := bits.Div64(sum.magnitude().middle, sum.magnitude().low, uint64(max(count, 1)))
			return mean ^ sign(sum.high) - sign(sum.high), true
		}})
	case result.Kind() == dtype.KindDecimal:
		return slide(j, monoid[wide, decimal128.Num]{add: add, answer: func(front, back *wide, _ int64) (decimal128.Num, bool) {
			sum := front.plus(*back)
			n := decimal128.New(int64(sum.middle), sum.low)
			return n, sum.high == sign(sum.middle) && column.FitsDigits(n, dtype.MaxPrecision)
		}})
	}
	signed := -simd.Bit(!result.IsUnsigned())
	return slide(j, monoid[wide, uint64]{add: add, answer: func(front, back *wide, _ int64) (uint64, bool) {
		sum := front.plus(*back)
		return sum.low, sum.middle == sign(sum.low)&signed
	}})
}

// product is an integer whose magnitude stops at the greatest word, where only a zero can still change the answer.
type product struct{ magnitude, sign, beyond uint64 }

func (x product) times(y product) product {
	over, magnitude := bits.Mul64(x.magnitude, y.magnitude)
	magnitude |= -simd.Bit(over != 0)
	return product{magnitude, x.sign ^ y.sign, (over | x.beyond | y.beyond) & -simd.Bit(magnitude != 0)}
}

func (j *job) integerProducts() (column.Column, error) {
	words, signed := column.Values[uint64](j.args[0]), -simd.Bit(j.argType() != dtype.Uint64)
	return slide(j, monoid[product, uint64]{
		none: product{magnitude: 1},
		add: func(to, p *product, row int) {
			s := sign(words[row]) & signed
			*to = p.times(product{words[row] ^ s - s, s, 0})
		},
		answer: func(front, back *product, _ int64) (uint64, bool) {
			p := front.times(*back)
			return p.magnitude ^ p.sign - p.sign, p.beyond == 0 && p.magnitude&signed <= math.MaxInt64-p.sign
		},
	})
}

// distinct counts how often each value is in the frame.
func (j *job) distinct() (column.Column, error) {
	ids, _, err := j.numbered(tableOf(*j.args[0]))
	if err != nil {
		return column.Column{}, err
	}
	return result(j, func() kernel[int64] {
		times, from, to := map[uint32]int32{}, int32(-1), int32(0)
		return func(out []int64, f *frames) error {
			if from < 0 {
				from, to = f.starts[0], f.starts[0]
			}
			for i, start := range f.starts {
				for ; to < f.ends[i]; to++ {
					if j.args[0].Has(int(to)) {
						times[ids[to]]++
					}
				}
				for ; from < start; from++ {
					if id := ids[from]; j.args[0].Has(int(from)) {
						if times[id]--; times[id] == 0 {
							delete(times, id)
						}
					}
				}
				out[i] = int64(len(times))
			}
			return nil
		}
	})
}
