package fn

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// powerPresence keeps the rows that are 1 whatever the missing argument is, as pandas does.
func powerPresence[T vec.Number](c *Call, valid column.Bitmap) column.Bitmap {
	is := func(x *column.Column, row int, v T) bool {
		row = min(row, x.Len-1)
		return x.Has(row) && column.Values[T](x)[row] == v
	}
	out := mem.Clone(valid)
	for i := range valid.Zeros(c.Len) {
		if is(c.Args[0], i, 1) || is(c.Args[1], i, 0) {
			out.Set(i)
		}
	}
	return out
}

// floatPowers computes in 64 bits.
func floatPowers[T vec.Float](c *Call, valid column.Bitmap) column.Column {
	widened := func(x *column.Column) []float64 {
		if x.Type == dtype.Float32 {
			return vec.Convert[float64](c.Arena, column.Values[float32](x))
		}
		return column.Values[float64](x)
	}
	out := mem.Take[float64](c.Arena, c.Len)
	simd.Pow(out, widened(c.Arg(0)), widened(c.Operand(1)))
	if valid = powerPresence[T](c, valid); c.Type == dtype.Float32 {
		return Result(c, vec.Convert[float32](c.Arena, out), valid)
	}
	return Result(c, out, valid)
}
