// Package sqlfn defines the functions whose meaning only SQL has.
package sqlfn

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Family lists them.
var Family fn.Family

// Known is its first argument, a boolean, but missing wherever any other is. It makes a comparison three-valued.
var Known = Family.Define(&fn.Func{
	Name: "Known", Infallible: true,
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Bool, nil },
	Run: func(c *fn.Call) column.Column {
		var valid column.Bitmap
		for i, arg := range c.Args {
			if arg.Valid != nil {
				valid = vec.Both(c.Arena, valid, c.Arg(i).Valid)
			}
		}
		return column.OfBits(c.Len, vec.Both(c.Arena, c.Arg(0).Bits(), valid), valid)
	},
})

var tryCast = Family.Define(&fn.Func{Name: "TryCast", Infallible: true, ReadsText: true, Run: func(c *fn.Call) column.Column {
	out := fn.Converted(fn.Column(dtype.Field{Type: c.Args[0].Type}), c.Type).Func.Run(c)
	if failed := c.Failed; failed != nil {
		c.Failed, c.Err = nil, nil
		return vec.Masked(c.Arena, &out, vec.Not(c.Arena, failed, c.Len))
	}
	return out
}})

// TryCast is fn.Cast, but missing where a value does not convert.
func TryCast(t *fn.Term, to dtype.Type) (*fn.Term, error) {
	cast, err := fn.Cast(t, to)
	if err != nil || cast.Func == nil || t.Type == to {
		return cast, err
	}
	return &fn.Term{Type: to, Func: tryCast, Args: cast.Args}, nil
}

// Remainder is fn.Mod with the sign of its first argument: -7 by 2 is -1. By zero it is missing.
var Remainder = Family.Define(&fn.Func{Name: "Remainder", Infallible: true, Bind: fn.Mod.Bind, Run: remainder})

func remainder(c *fn.Call) column.Column {
	x, y := c.Arg(0), c.Arg(1)
	switch c.Type {
	case dtype.Float64:
		return floatRemainder[float64](c, x, y)
	case dtype.Float32:
		return floatRemainder[float32](c, x, y)
	}
	out := fn.Mod.Run(c)
	switch {
	case c.Type.Storage() == dtype.Int64:
		out.Bounds.Min = -out.Bounds.Max
		rests, dividends, divisors := column.Values[int64](&out), column.Values[int64](x), column.Values[int64](y)
		for i, rest := range rests {
			if rest != 0 && rest^dividends[i] < 0 {
				rests[i] = rest - divisors[i]
			}
		}
	case c.Type.Kind() == dtype.KindDecimal:
		rests, dividends, divisors := column.Values[decimal128.Num](&out), column.Values[decimal128.Num](x), column.Values[decimal128.Num](y)
		for i, rest := range rests {
			if rest.Sign() != 0 && rest.Sign() != dividends[i].Sign() {
				rests[i] = rest.Sub(divisors[i])
			}
		}
	}
	return out
}

func floatRemainder[T vec.Float](c *fn.Call, x, y *column.Column) column.Column {
	out, divisors := mem.Take[T](c.Arena, c.Len), column.Values[T](y)
	for i, v := range column.Values[T](x) {
		out[i] = T(math.Copysign(simd.Remainder(float64(v), float64(divisors[i])), float64(v)))
	}
	return fn.Result(c, out, vec.Both(c.Arena, x.Valid, y.Valid))
}
