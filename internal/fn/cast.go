package fn

import (
	"cmp"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/mem"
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
