package fn

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// parse reads texts as values of the call's type.
func parse(c *Call, x *column.Column) column.Column {
	out := vec.Missing(c.Arena, c.Type, c.Len)
	out.Valid = x.Valid
	into := text.Into(&out)
	for _, row := range parsePlainNumbers(c.Arena, &out, x) {
		if i := int(row); x.Has(i) && !into(i, x.Bytes(i)) {
			cause := "does not spell a value of type"
			if _, zoned, ok := text.ParseTime(string(x.Bytes(i))); ok && !zoned && c.Type.Zone() != "" {
				cause = "is out of range, or is skipped or repeated as the clocks change, in"
			}
			c.Fail(i, cause)
		}
	}
	vec.ZeroMissing(&out)
	vec.DropNaN(c.Arena, &out)
	return out
}

// parsePlainNumbers fills the rows that the vector parsers take, and returns the others.
func parsePlainNumbers(a *mem.Arena, out, x *column.Column) []uint32 {
	rest := mem.Take[uint32](a, x.Len)
	if out.Type == dtype.Int64 || out.Type == dtype.Float64 {
		plain := vec.Plain(a, x)
		if texts := plain.Data[plain.Offsets[0]:plain.Offsets[x.Len]]; len(texts) < math.MaxInt32 {
			padded, cuts := mem.Zeros[byte](a, len(texts)+2*simd.Margin), mem.Take[uint32](a, x.Len+1)
			copy(padded[simd.Margin:], texts)
			for i, offset := range plain.Offsets {
				cuts[i] = uint32(offset-plain.Offsets[0]) + simd.Margin
			}
			if out.Type == dtype.Int64 {
				return simd.Integers(column.Values[int64](out), rest, padded, cuts[:x.Len], cuts[1:])
			}
			return simd.Floats(column.Values[float64](out), rest, padded, cuts[:x.Len], cuts[1:])
		}
	}
	return mem.Iota(rest, 0)
}
