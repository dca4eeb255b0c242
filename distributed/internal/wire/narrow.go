package wire

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Most 64-bit integers are small. Narrowing and widening them costs less than encrypting and copying their zeros.

// sentType returns the type in which c travels.
func sentType(c *column.Column) dtype.Type {
	if c.Type.Storage() != dtype.Int64 {
		return c.Type
	}
	switch b := vec.Measure(c); {
	case !b.Known:
	case b.Min >= math.MinInt8 && b.Max <= math.MaxInt8:
		return dtype.Int8
	case b.Min >= math.MinInt16 && b.Max <= math.MaxInt16:
		return dtype.Int16
	case b.Min >= math.MinInt32 && b.Max <= math.MaxInt32:
		return dtype.Int32
	}
	return c.Type
}

// narrowed returns c as its sentType.
func narrowed(a *mem.Arena, c *column.Column, t dtype.Type) column.Column {
	switch t {
	case c.Type:
		return *c
	case dtype.Int8:
		return column.Of(t, vec.Convert[int8](a, column.Values[int64](c)), c.Valid)
	case dtype.Int16:
		return column.Of(t, vec.Convert[int16](a, column.Values[int64](c)), c.Valid)
	}
	return column.Of(t, vec.Convert[int32](a, column.Values[int64](c)), c.Valid)
}

// widened reverses narrowed.
func widened(a *mem.Arena, c column.Column, t dtype.Type) column.Column {
	if c.Type != t {
		c.Data, c.Type = mem.Cast[byte](vec.Int64s(a, &c)), t
	}
	return c
}
