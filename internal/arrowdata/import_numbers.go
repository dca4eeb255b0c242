package arrowdata

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/float16"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

func (x *Importer) numbers(t dtype.Type, s span) (c column.Column, err error) {
	fixed, ok := storage(s.DataType()).(arrow.FixedWidthDataType)
	if !ok {
		return c, fmt.Errorf("%w: Arrow's %s is not %s", dtype.ErrType, s.DataType(), t)
	}
	c = column.Column{Type: t, Len: s.n, Valid: s.valid}
	if c.Data, err = s.cells(1, fixed.BitWidth()/8, 0); err != nil {
		return c, err
	}
	if c.Data, err = resized(s, c.Data); err != nil {
		return c, err
	}
	if len(c.Data) != s.n*t.Width() {
		return c, fmt.Errorf("%w: Arrow's %s is not %s", dtype.ErrType, s.DataType(), t)
	}
	if !x.OwnData {
		c, err = checkedNumbers(c)
	}
	c.Bounds = vec.Measure(&c)
	return c, err
}

// resized returns the values of the types that we hold in another width.
func resized(s span, data []byte) (_ []byte, err error) {
	switch s.kind() {
	case arrow.FLOAT16:
		return mapped(s, data, func(v uint16) float32 { return float16.FromBits(v).Float32() }), nil
	case arrow.TIME32:
		return mapped(s, data, func(v int32) int64 { return int64(v) }), nil
	case arrow.DECIMAL32:
		return mapped(s, data, func(v int32) decimal128.Num { return decimal128.FromI64(int64(v)) }), nil
	case arrow.DECIMAL64:
		return mapped(s, data, decimal128.FromI64), nil
	case arrow.DECIMAL256:
		data = mapped(s, data, func(v [4]int64) decimal128.Num {
			if sign := v[1] >> 63; v[2] != sign || v[3] != sign {
				err = fmt.Errorf("%w: a value has more digits than %s", errDamaged, s.DataType())
			}
			return decimal128.New(v[1], uint64(v[0]))
		})
	case arrow.DATE64:
		data = mapped(s, data, func(ms int64) int32 {
			days, fits := column.Days(column.TimeAt(ms, dtype.Millisecond))
			if !fits {
				err = fmt.Errorf("the date %d milliseconds from 1970 is out of range", ms)
			}
			return days
		})
	}
	return data, err
}

// mapped converts the present rows.
func mapped[From, To any](s span, data []byte, convert func(From) To) []byte {
	out := make([]To, s.n)
	for i, v := range mem.Cast[From](data) {
		if s.valid == nil || s.valid.Get(i) {
			out[i] = convert(v)
		}
	}
	return mem.Cast[byte](out)
}

// checkedNumbers returns c, or a copy, with zeros in its missing rows and no NaN.
func checkedNumbers(c column.Column) (column.Column, error) {
	width := c.Width()
	clean := !(c.Type == dtype.Float64 && simd.HasNaN(column.Values[float64](&c)) || c.Type == dtype.Float32 && simd.HasNaN(column.Values[float32](&c)))
	for row := range c.Valid.Zeros(c.Len) {
		if clean = clean && slices.Max(c.Data[row*width:(row+1)*width]) == 0; !clean {
			break
		}
	}
	if !clean {
		c = vec.Clone(&c)
		vec.ZeroMissing(&c)
		vec.DropNaN(nil, &c)
	}
	if c.Type.Kind() == dtype.KindDecimal {
		for _, v := range column.Values[decimal128.Num](&c) {
			if !column.FitsDigits(v, c.Type.Precision()) {
				return c, fmt.Errorf("%w: %s has more digits than %s", errDamaged, column.Decimal{Unscaled: v, Scale: c.Type.Scale()}, c.Type)
			}
		}
	}
	return c, nil
}
