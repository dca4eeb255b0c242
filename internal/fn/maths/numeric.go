package maths

import (
	"math"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

var toNumeric = map[bool]*fn.Func{false: numeric("ToNumeric", false), true: numeric("CoerceToNumeric", true)}

func numeric(name string, coerce bool) *fn.Func {
	return Family.Define(&fn.Func{Name: name, Run: func(c *fn.Call) column.Column { return runToNumeric(c, coerce) }, ReadsText: true})
}

// ToNumeric returns the numbers that text x spells. Blank text is missing, and if coerce is set so is all that spells no number.
func ToNumeric(x *fn.Term, to dtype.Type, coerce bool) *fn.Term {
	return &fn.Term{Type: to, Func: toNumeric[coerce], Args: []*fn.Term{x}}
}

func runToNumeric(c *fn.Call, coerce bool) column.Column {
	x := c.Arg(0)
	out, failed := runCast(c.Arena, x, c.Type)
	if failed != nil {
		out = vec.Masked(c.Arena, &out, vec.Not(c.Arena, failed, c.Len))
	}
	if !coerce {
		for i := range failed.Ones() {
			if len(text.Trim(x.Bytes(i))) > 0 {
				c.Fail(i, "does not spell a number of type")
			}
		}
	}
	if c.Type == dtype.Float64 {
		for i, v := range column.Values[float64](&out) {
			if math.Abs(v) >= 1<<53 && losesDigits(text.Trim(x.Bytes(i)), v) {
				c.Fail(i, "is an integer that needs opt.DType(dtype.Int64), since it would lose digits as a")
			}
		}
	}
	return out
}

// losesDigits reports whether spelled is a 64-bit integer that v does not equal.
func losesDigits(spelled []byte, v float64) bool {
	n, err := strconv.ParseInt(mem.String(spelled), 10, 64)
	return err == nil && (v >= 1<<63 || int64(v) != n)
}

// runCast converts to another type, and also returns the rows that failed to.
func runCast(a *mem.Arena, x *column.Column, to dtype.Type) (column.Column, column.Bitmap) {
	call := fn.Call{Arena: a, Type: to, Len: x.Len, Args: []*column.Column{x}}
	out := fn.Converted(fn.Column(dtype.Field{Type: x.Type}), to).Func.Run(&call)
	return out, call.Failed
}

func tryCast(a *mem.Arena, x *column.Column, to dtype.Type) column.Column {
	out, failed := runCast(a, x, to)
	if failed == nil {
		return out
	}
	return vec.Masked(a, &out, vec.Not(a, failed, x.Len))
}
