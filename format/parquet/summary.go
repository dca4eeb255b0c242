package parquet

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

func (s *source) Summary(part, col int) plan.Summary {
	c := &s.chunks[part][col]
	switch {
	case !c.hasPages():
		return plan.Summary{}
	case c.typ == dtype.Null:
		return plan.Summary{AllMissing: true}
	}
	nulls, nans := c.Statistics.Nulls, c.Statistics.NaNs
	if c.defined == 0 {
		nulls.Set(0)
	}
	if !c.typ.IsFloat() {
		nans.Set(0)
	}
	return plan.Summary{
		Range:      c.valueRange(),
		AllPresent: nulls.Valid && nulls.V == 0 && nans.Valid && nans.V == 0,
		Distinct:   int(c.Statistics.Distinct),
		AllMissing: nulls.Valid && nulls.V == int64(c.rows),
	}
}

// extremes returns the stored minimum and maximum if they were found in the order of the column's type.
func (c *chunk) extremes() (lo, hi []byte) {
	var order columnOrder
	if c.position < len(c.file.Orders) {
		order = c.file.Orders[c.position]
	}
	stats := &c.Statistics
	isBytes := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray
	signed := !isBytes && !c.typ.IsUnsigned() // the one order that all writers have always had
	switch {
	case c.unordered:
	case isBytes && c.typ.Kind() == dtype.KindDecimal && strings.HasPrefix(c.file.CreatedBy, "parquet-cpp version"):
		// Arrow before 4.0 compared each byte of a decimal as signed.
	case stats.Min == nil && signed:
		return stats.SignedMin, stats.SignedMax
	case order.ByType.Valid, order.IEEE754.Valid && c.typ.IsFloat(), len(c.file.Orders) == 0 && signed:
		return stats.Min, stats.Max
	}
	return nil, nil
}

func (c *chunk) valueRange() (none column.Column) {
	lo, hi := c.extremes()
	stored := values{data: slices.Concat(lo, hi), starts: []uint32{0, uint32(len(lo))}, ends: []uint32{uint32(len(lo)), uint32(len(lo) + len(hi))}}
	switch {
	case lo == nil || len(hi) == 0:
		return none
	case c.typ == dtype.Bool:
		if len(lo) != 1 || len(hi) != 1 || lo[0] > hi[0] || hi[0] > 1 {
			return none
		}
		return column.OfBits(2, column.Bitmap{uint64(lo[0] | hi[0]<<1)}, nil)
	case c.size > 0 && (len(lo) != c.size || len(hi) != c.size) && (c.uuid || !c.typ.IsText()):
		return none
	case c.typ.IsText():
		if bytes.Compare(lo, hi) > 0 {
			return none
		}
		if c.uuid {
			stored = spellUUIDs(nil, stored.data)
		}
		return stored.text(nil, c.typ)
	}
	r := column.Column{Type: c.typ, Len: 2, Data: mem.Cast[byte](make([]uint64, 4))[:2*c.typ.Width()]}
	if c.convert(r.Data, stored) != nil {
		return none
	}
	if vec.DropNaN(nil, &r); r.Valid != nil || !rises(&r) {
		return none
	}
	return r
}

// rises reports whether the first of two numbers is at most the second.
func rises(r *column.Column) bool {
	switch r.Type {
	case dtype.Float32:
		return widenZeros(column.Values[float32](r))
	case dtype.Float64:
		return widenZeros(column.Values[float64](r))
	case dtype.Uint64:
		return slices.IsSorted(column.Values[uint64](r))
	}
	if r.Type.Kind() == dtype.KindDecimal {
		v := column.Values[decimal128.Num](r)
		return v[0].LessEqual(v[1])
	}
	first := r.Slice(0, 1)
	return vec.Measure(&first).Min == vec.Measure(r).Min
}

// widenZeros makes a bound of zero enclose both zeros, and reports whether the bounds rise.
func widenZeros[T vec.Float](bounds []T) bool {
	for i, sign := range [...]float64{-1, 1} {
		if bounds[i] == 0 {
			bounds[i] = T(math.Copysign(0, sign))
		}
	}
	return bounds[0] <= bounds[1]
}
