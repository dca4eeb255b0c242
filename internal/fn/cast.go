package fn

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// cast converts to the type of its term.
var cast = &Func{Name: "AsType", Run: convert, ReadsText: true}

// widen is cast to a finer time or decimal for a comparison. What does not fit goes beyond everything that does.
var widen = &Func{Name: "Widen", Run: func(c *Call) column.Column {
	x, out := c.Arg(0), convert(c)
	if c.Failed == nil {
		return out
	}
	sign := Call{Arena: c.Arena, Type: dtype.Float64, Len: c.Len}
	stored := *x
	stored.Type = x.Type.Storage()
	sign.Args = []*column.Column{&stored}
	floats := convert(&sign)
	for i := range c.Failed.Ones() {
		beyond := int64(math.Copysign(1, column.Values[float64](&floats)[i])) * math.MaxInt64
		if isDecimal(c.Type) {
			column.Values[decimal128.Num](&out)[i] = decimal128.New(beyond, 0)
		} else {
			column.Values[int64](&out)[i] = beyond
		}
	}
	c.Failed = nil
	return out
}}

// Cast returns t as another type.
func Cast(t *Term, to dtype.Type) (*Term, error) {
	if err := to.Check(); err != nil {
		return nil, err
	}
	if !converts(t.Type, to) {
		return nil, fmt.Errorf("%w: AsType cannot turn %s (%s) into %s", dtype.ErrType, t, t.Type, to)
	}
	return Converted(t.Strong(), to), nil
}

func converts(from, to dtype.Type) bool {
	switch {
	case from == to || from == dtype.Null || to.IsText():
	case from.IsNested() || to.IsNested():
		return nestedConverts(from, to)
	case to != dtype.Null && (from.IsText() || from.IsCategory() || to.IsCategory()):
	case isNumber(from) && isNumber(to), isDuration(from) && isDuration(to):
	case from.IsInteger() && to.IsTemporal(), from.IsTemporal() && to.IsInteger():
	default:
		return isPoint(from) && isPoint(to) && (to == dtype.Date || zonedAlike(from, to))
	}
	return true
}

// KeepsOrder reports whether t is a cast that never turns a smaller value into a greater one.
func KeepsOrder(t *Term) bool {
	if !t.isCast() {
		return false
	}
	from := t.Args[0].Type
	return from.IsNumeric() && t.Type.IsNumeric() || from.IsTemporal() && t.Type.IsTemporal() && t.Type != dtype.Date
}

// Converted is Cast for types that are known to convert.
func Converted(t *Term, to dtype.Type) *Term {
	if t.Type == to {
		return t
	}
	if t.Weak && t.Value == nil {
		return eachLiteral(t, func(literal *Term) *Term { return Converted(literal, to) })
	}
	from := t
	if to != dtype.String {
		from = AsText(t) // so that each category converts once
	}
	out := folded(&Term{Type: to, Func: cast, Args: []*Term{from}})
	if out.Weak = t.Weak && out.Value != nil; out.Weak {
		out.written = cmp.Or(t.written, t)
	}
	return out
}

func convert(c *Call) column.Column {
	texts, to := c.Arg(0).Text(), c.Type
	x := &texts
	switch from := x.Type; {
	case from == dtype.Null:
		return vec.Missing(c.Arena, to, c.Len)
	case from == to:
		return texts
	case to.IsNested():
		return convertNested(c, x)
	case to.IsCategory():
		if !from.IsText() {
			texts = WriteTexts(c.Arena, column.Column{Type: dtype.String, Len: c.Len, Valid: x.Valid}, text.Of(c.Arg(0)))
		}
		return toCategory(c, x)
	case from.IsText() && to.IsText():
		out := vec.Plain(c.Arena, x)
		for i := 0; to == dtype.String && i < out.Len; i++ {
			if !utf8.Valid(out.Bytes(i)) {
				c.Fail(i, "is not UTF-8, so it is no")
			}
		}
		out.Type = to
		return out
	case from.IsText():
		return parse(c, x)
	case to.IsText():
		return WriteTexts(c.Arena, column.Column{Type: to, Len: c.Len, Valid: x.Valid}, text.Of(x))
	case from.IsTemporal() && to.IsTemporal():
		return convertTimes(c, x)
	case isDecimal(from):
		return convertDecimals(c, column.Values[decimal128.Num](x), from.Scale(), x.Valid)
	}
	// Every number goes by way of its widest kin.
	switch x.Type.Storage() {
	case dtype.Float32:
		return convertFloats(c, vec.Convert[float64](c.Arena, column.Values[float32](x)), 32, x.Valid)
	case dtype.Float64:
		return convertFloats(c, column.Values[float64](x), 64, x.Valid)
	case dtype.Uint64:
		return convertIntegers(c, column.Values[uint64](x), x)
	}
	return convertIntegers(c, vec.Int64s(c.Arena, x), x)
}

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
		out = narrow[int64](c, values)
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

func nanosPerTick(t dtype.Type) int64 {
	if t == dtype.Date {
		return column.SecondsPerDay * 1e9
	}
	return 1e9 / t.Unit().PerSecond()
}

// convertTimes rounds down to a coarser unit. The date of an instant is the one in its zone.
func convertTimes(c *Call, x *column.Column) column.Column {
	from, to := nanosPerTick(x.Type), nanosPerTick(c.Type)
	out := mem.Take[int64](c.Arena, c.Len)
	copy(out, vec.Int64s(c.Arena, x))
	if clock := calendar.ClockOf(x.Type); clock.Zone != nil && c.Type == dtype.Date {
		for i, v := range out {
			out[i] = clock.Day(v)
		}
		from = to
	}
	for i, v := range out {
		var fits bool
		if from < to {
			out[i] = v/(to/from) + v%(to/from)>>63
		} else if out[i], fits = product(v, from/to); !fits {
			c.Fail(i, DoesNotFit)
		}
	}
	converted := convertIntegers(c, out, &column.Column{Valid: x.Valid})
	vec.ZeroMissing(&converted)
	return converted
}
