package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// Convert returns values as another number type, by Go's conversion.
func Convert[To Number, From Number | int | uint](a *mem.Arena, values []From) []To {
	out := mem.Take[To](a, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

// OfTexts copies values into a text column without a dictionary. Those that valid lacks must be empty.
func OfTexts[T string | []byte](t dtype.Type, values []T, valid column.Bitmap) column.Column {
	c := column.Column{Type: t, Len: len(values), Valid: valid, Offsets: make([]int64, len(values)+1)}
	for i, v := range values {
		c.Offsets[i+1] = c.Offsets[i] + int64(len(v))
	}
	c.Data = mem.Make[byte](int(c.Offsets[c.Len]))
	for i, v := range values {
		copy(c.Data[c.Offsets[i]:], v)
	}
	return c
}
