package nested

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The reductions of a list skip its missing elements. Without any others Sum is 0, and the rest are missing.
var (
	Sum  = ofLists("Sum", bindSum, sum)
	Mean = ofLists("Mean", bindMean, mean)
	Min  = ofLists("Min", bindExtreme, func(c *fn.Call, x *column.Column) column.Column { return extreme(c, x, false) })
	Max  = ofLists("Max", bindExtreme, func(c *fn.Call, x *column.Column) column.Column { return extreme(c, x, true) })
)

func bindSum(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	t := args[0].Type.Element()
	switch {
	case t.IsFloat():
		t = dtype.Float64
	case t == dtype.Uint64 || t.Kind() == dtype.KindDecimal:
		t = dtype.Decimal(dtype.MaxPrecision, t.Scale())
	case t.IsInteger() || t == dtype.Bool || t == dtype.Null:
		t = dtype.Int64
	case t.Kind() != dtype.KindDuration:
		return t, fn.WrongTypes(f, args)
	}
	args[0] = fn.Converted(args[0], dtype.List(t))
	return t, nil
}

func bindMean(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	if t := args[0].Type.Element(); !t.IsNumeric() && t != dtype.Bool && t != dtype.Null {
		return t, fn.WrongTypes(f, args)
	}
	args[0] = fn.Converted(args[0], dtype.List(dtype.Float64))
	return dtype.Float64, nil
}

func sum(c *fn.Call, x *column.Column) column.Column {
	switch c.Type.Storage() {
	case dtype.Float64:
		return fn.Result(c, floatSums(c, x), x.Valid)
	case dtype.Int64:
		return column.Of(c.Type, integerSums(c, x), x.Valid)
	}
	out, values := mem.Zeros[decimal128.Num](c.Arena, c.Len), column.Values[decimal128.Num](&x.Children[0])
	for row := range out {
		for _, v := range values[x.Offsets[row]:x.Offsets[row+1]] {
			if out[row] = out[row].Add(v); !column.FitsDigits(out[row], dtype.MaxPrecision) {
				c.Fail(row, fn.Overflows)
			}
		}
	}
	return column.Of(c.Type, out, x.Valid)
}

// integerSums takes differences of one running sum, so that no branch depends on a list's length.
func integerSums(c *fn.Call, x *column.Column) []int64 {
	elements, offsets := x.Elements(), vec.Rebased(c.Arena, x)
	values, out := column.Values[int64](&elements), mem.Take[int64](c.Arena, c.Len)
	running, total, magnitudes := mem.Take[int64](c.Arena, len(values)+1), int64(0), int64(0)
	for i, v := range values {
		running[i] = total
		total += v
		magnitudes |= v ^ v>>63
	}
	running[len(values)] = total
	for row := range out {
		out[row] = running[offsets[row+1]] - running[offsets[row]]
	}
	if bits.Len64(uint64(magnitudes))+bits.Len(uint(len(values))) < 63 {
		return out
	}
	for row, low := range out {
		var exact decimal128.Num
		for _, v := range values[offsets[row]:offsets[row+1]] {
			exact = exact.Add(decimal128.FromI64(v))
		}
		if exact != decimal128.FromI64(low) {
			c.Fail(row, fn.Overflows)
		}
	}
	return out
}

// shortList is the length up to which the rows of a batch go in step, without a branch on where each ends.
const shortList = 8

func floatSums(c *fn.Call, x *column.Column) []float64 {
	out, values := mem.Take[float64](c.Arena, c.Len), column.Values[float64](&x.Children[0])
	for row := range out {
		rest, n, total := values[x.Offsets[row]:], x.Offsets[row+1]-x.Offsets[row], 0.0
		if n <= shortList && len(rest) >= shortList {
			for i, v := range (*[shortList]float64)(rest) {
				total += math.Float64frombits(math.Float64bits(v) & uint64((int64(i)-n)>>63))
			}
		} else {
			for _, v := range rest[:n] {
				total += v
			}
		}
		out[row] = total
	}
	return out
}

func mean(c *fn.Call, x *column.Column) column.Column {
	out, counted := floatSums(c, x), x.Offsets
	if elements := x.Elements(); elements.Valid != nil {
		counted = setBefore(c, x, elements.Valid)
	}
	for row := range out {
		out[row] /= float64(counted[row+1] - counted[row])
	}
	return fn.Result(c, out, x.Valid)
}

func bindExtreme(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	t := args[0].Type.Element()
	if t.IsCategory() && !t.Ordered() {
		return t, fmt.Errorf("%w, whose values have no order", fn.WrongTypes(f, args))
	}
	return t, nil
}

func extreme(c *fn.Call, x *column.Column, greatest bool) column.Column {
	elements := x.Elements()
	switch t := c.Type.Storage(); {
	case t == dtype.Float64:
		return extremeNumbers(c, x, &elements, column.Values[float64](&elements), greatest)
	case t.IsInteger() && t != dtype.Uint64:
		return extremeNumbers(c, x, &elements, vec.Int64s(c.Arena, &elements), greatest)
	}
	descending, first := column.OfBits(1, column.Bitmap{simd.Bit(greatest)}, nil), column.Of(dtype.Int64, []int64{0}, nil)
	sorted := sortLists(&fn.Call{Arena: c.Arena, Len: c.Len, Args: []*column.Column{x, &descending}}, x)
	return get(&fn.Call{Arena: c.Arena, Len: c.Len, Args: []*column.Column{x, &first}}, &sorted)
}

func extremeNumbers[T int64 | float64](c *fn.Call, x, elements *column.Column, values []T, greatest bool) column.Column {
	best, offsets := mem.Take[uint32](c.Arena, c.Len), vec.Rebased(c.Arena, x)
	for row := range best {
		at, end := offsets[row], offsets[row+1]
		for at < end && !elements.Has(int(at)) {
			at++
		}
		if best[row] = vec.NoRow; at == end {
			continue
		}
		for i := at + 1; i < end; i++ {
			better := simd.Bit(values[i] < values[at])
			if greatest {
				better = simd.Bit(values[i] > values[at])
			}
			if elements.Has(int(i)) {
				at += (i - at) & -int64(better)
			}
		}
		best[row] = uint32(at)
	}
	return vec.TakeOrMissing(c.Arena, elements, best)
}
