package fn

import (
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

func convertIntegers[T int64 | uint64](c *Call, values []T, x *column.Column) column.Column {
	var out column.Column
	switch c.Type.Storage().Kind() {
	case dtype.KindBool:
		return nonZero(c, values, x.Valid)
	case dtype.KindFloat32:
		return column.Of(c.Type, vec.Convert[float32](c.Arena, values), x.Valid)
	case dtype.KindFloat64:
		if b := x.Bounds; !b.Known || b.Min <= -simd.SmallInteger || b.Max >= simd.SmallInteger {
			return column.Of(c.Type, vec.Convert[float64](c.Arena, values), x.Valid)
		}
		floats := mem.Take[float64](c.Arena, c.Len)
		simd.SmallToFloats(floats, mem.Cast[int64](values))
		return column.Of(c.Type, floats, x.Valid)
	case dtype.KindDecimal:
		wide := mem.Take[decimal128.Num](c.Arena, c.Len)
		for i, v := range values {
			wide[i] = decimal128.New(-int64(simd.Bit(v < 0)), uint64(v))
		}
		return convertDecimals(c, wide, 0, x.Valid)
	case dtype.KindInt8:
		out = narrow[int8](c, values)
	case dtype.KindInt16:
		out = narrow[int16](c, values)
	case dtype.KindInt32:
		out = narrow[int32](c, values)
	case dtype.KindInt64:
		if out = column.Of(c.Type, values, nil); ^T(0) > 0 {
			out = narrow[int64](c, values)
		}
	case dtype.KindUint8:
		out = narrow[uint8](c, values)
	case dtype.KindUint16:
		out = narrow[uint16](c, values)
	case dtype.KindUint32:
		out = narrow[uint32](c, values)
	default:
		out = narrow[uint64](c, values)
	}
	if out.Valid = x.Valid; c.Failed == nil {
		out.Bounds = x.Bounds
	}
	return out
}

func nonZero[T vec.Number](c *Call, values []T, valid column.Bitmap) column.Column {
	zeros := vec.NewBitmap(c.Arena, c.Len)
	simd.CompareTo(zeros, values, simd.Equal, 0)
	return column.OfBits(c.Len, vec.Not(c.Arena, zeros, c.Len), valid)
}

func narrow[To vec.Integer, From int64 | uint64](c *Call, values []From) column.Column {
	out := mem.Take[To](c.Arena, len(values))
	for i, v := range values {
		if out[i] = To(v); From(To(v)) != v || (To(v) < 0) != (v < 0) {
			c.Fail(i, DoesNotFit)
		}
	}
	return column.Of(c.Type, out, nil)
}

// truncate drops fractions.
func truncate[T int64 | uint64](c *Call, values []float64) []T {
	lo, hi := float64(math.MinInt64), float64(1<<63)
	if ^T(0) > 0 {
		lo, hi = math.Nextafter(-1, 0), 1<<64
	}
	out := mem.Take[T](c.Arena, len(values))
	for i, v := range values {
		if out[i] = T(v); v < lo || v >= hi {
			out[i] = 0
			c.Fail(i, DoesNotFit)
		}
	}
	return out
}

func convertFloats(c *Call, values []float64, bits int, valid column.Bitmap) column.Column {
	switch c.Type.Kind() {
	case dtype.KindBool:
		return nonZero(c, values, valid)
	case dtype.KindFloat32:
		out := vec.Convert[float32](c.Arena, values)
		for i, v := range out {
			if math.IsInf(float64(v), 0) && !math.IsInf(values[i], 0) {
				c.Fail(i, DoesNotFit)
			}
		}
		return column.Of(c.Type, out, valid)
	case dtype.KindFloat64:
		return column.Of(c.Type, values, valid)
	case dtype.KindUint64:
		return column.Of(c.Type, truncate[uint64](c, values), valid)
	case dtype.KindDecimal:
		out := column.Of(c.Type, mem.Take[decimal128.Num](c.Arena, c.Len), valid)
		into, digits := text.Into(&out), make([]byte, 0, 32)
		for i, v := range values {
			// Its shortest digits, unless they run past the 38 places that a decimal can spell.
			if !into(i, strconv.AppendFloat(digits, v, 'e', -1, bits)) && !into(i, strconv.AppendFloat(digits, v, 'f', c.Type.Scale(), bits)) {
				c.Fail(i, DoesNotFit)
			}
		}
		return out
	}
	return convertIntegers(c, truncate[int64](c, values), &column.Column{Valid: valid})
}

func convertDecimals(c *Call, values []decimal128.Num, scale int, valid column.Bitmap) column.Column {
	switch {
	case isDecimal(c.Type):
		// The widest type has room for all that the quick ways give.
		more, roomy := c.Type.Scale()-scale, c.Type.Precision() == dtype.MaxPrecision || holdsAll(c.Type, c.Args[0].Type)
		if more == 0 && roomy {
			return column.Of(c.Type, values, valid)
		}
		out := mem.Take[decimal128.Num](c.Arena, c.Len)
		if more > 0 && roomy {
			factor := []decimal128.Num{decimal128.GetScaleMultiplier(more)}
			if simd.CombineSmall(mem.Cast[simd.Wide](out), mem.Cast[simd.Wide](values), mem.Cast[simd.Wide](factor), simd.Multiply) {
				return column.Of(c.Type, out, valid)
			}
		}
		for i, v := range values {
			var fits bool
			if out[i], fits = (column.Decimal{Unscaled: v, Scale: scale}).Rescale(c.Type); !fits {
				c.Fail(i, DoesNotFit)
			}
		}
		return column.Of(c.Type, out, valid)
	case !c.Type.IsInteger():
		nearest := mem.Take[float64](c.Arena, c.Len)
		for i, v := range values {
			nearest[i] = column.Decimal{Unscaled: v, Scale: scale}.Float64()
		}
		return convertFloats(c, nearest, 64, valid)
	}
	whole := mem.Take[int64](c.Arena, c.Len)
	for i, v := range values {
		v = v.ReduceScaleBy(int32(scale), false)
		whole[i] = int64(v.LowBits())
		if sign := whole[i] >> 63 * int64(simd.Bit(c.Type != dtype.Uint64)); v.HighBits() != sign {
			c.Fail(i, DoesNotFit)
		}
	}
	if c.Type == dtype.Uint64 {
		return column.Of(c.Type, whole, valid)
	}
	return convertIntegers(c, whole, &column.Column{Valid: valid})
}
