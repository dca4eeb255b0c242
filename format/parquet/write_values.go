package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// plain returns the body of a page that spells out its values, and notes their extremes.
func (e *encoder) plain(levels [][]byte, values *column.Column) ([]byte, error) {
	if values.Len == 0 {
		return e.begin(levels, 0), nil
	}
	if values.Type.IsText() {
		texts := vec.Plain(e.a, values)
		e.extremes = append(e.extremes, extremesOf(&texts))
		return appendTexts(e.begin(levels, 4*texts.Len+int(texts.Offsets[texts.Len]-texts.Offsets[0])+padding), &texts), dataset.CheckText(&texts)
	}
	e.extremes = append(e.extremes, extremesOf(values))
	stored, err := e.stored(values)
	return append(e.begin(levels, len(stored)), stored...), err
}

// appendTexts needs room for the texts, their lengths and the padding.
func appendTexts(dst []byte, c *column.Column) []byte {
	const short = 32
	at, start := len(dst), c.Offsets[0]
	dst = dst[:cap(dst)]
	for _, end := range c.Offsets[1:] {
		size := int(end - start)
		binary.LittleEndian.PutUint32(dst[at:], uint32(size))
		if text := c.Data[start:]; size <= short && len(text) >= short {
			*(*[short]byte)(dst[at+4:]) = [short]byte(text)
		} else {
			copy(dst[at+4:], text[:size])
		}
		at, start = at+4+size, end
	}
	return dst[:at]
}

// stored returns booleans or numbers in their physical type.
func (e *encoder) stored(c *column.Column) ([]byte, error) {
	switch t := c.Type; {
	case t == dtype.Bool:
		return c.Data[:(c.Len+7)/8], nil
	case t.Width() < 4:
		return mem.Cast[byte](vec.Convert[int32](e.a, vec.Int64s(e.a, c))), nil
	case t.Kind() == dtype.KindDecimal:
		return e.storedDecimals(column.Values[simd.Wide](c)), nil
	case t.Kind() == dtype.KindTimestamp && t.Unit() == dtype.Second: // Parquet has no such unit
		millis := mem.Take[int64](e.a, c.Len)
		for i, seconds := range column.Values[int64](c) {
			if millis[i] = seconds * 1000; seconds > math.MaxInt64/1000 || seconds < math.MinInt64/1000 {
				return nil, fmt.Errorf("the timestamp %d seconds from 1970 is beyond the range of Parquet's", seconds)
			}
		}
		return mem.Cast[byte](millis), nil
	}
	return c.Data, nil
}

func (e *encoder) storedDecimals(values []simd.Wide) []byte {
	words := mem.Cast[[2]uint64](values)
	if e.physical == format.FixedLenByteArray {
		out := mem.Take[byte](e.a, 16*len(words))[:0]
		for _, w := range words {
			out = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, w[1]), w[0])
		}
		return out
	}
	low := mem.Take[uint64](e.a, len(words))
	for i, w := range words {
		low[i] = w[0]
	}
	if e.physical == format.Int32 {
		return mem.Cast[byte](vec.Convert[uint32](e.a, low))
	}
	return mem.Cast[byte](low)
}

// extremesOf returns the least and the greatest of some values, which are present and have no dictionary.
func extremesOf(c *column.Column) *column.Column {
	var out column.Column
	switch t := c.Type; {
	case t == dtype.Bool:
		ones := c.Bits().Count()
		out = column.OfBits(2, column.Bitmap{simd.Bit(ones == c.Len) | simd.Bit(ones > 0)<<1}, nil)
	case t.IsText():
		out = vec.OfTexts(t, textExtremes(c), nil)
	case t == dtype.Float32:
		out = column.Of(t, numberExtremes(column.Values[float32](c)), nil)
	case t == dtype.Float64:
		out = column.Of(t, numberExtremes(column.Values[float64](c)), nil)
	case t == dtype.Uint64:
		out = column.Of(t, numberExtremes(column.Values[uint64](c)), nil)
	case t.Kind() == dtype.KindDecimal:
		values := column.Values[decimal128.Num](c)
		out = column.Of(t, []decimal128.Num{slices.MinFunc(values, decimal128.Num.Cmp), slices.MaxFunc(values, decimal128.Num.Cmp)}, nil)
	default:
		b := vec.Measure(c)
		out = numbersOf(nil, t, []uint64{uint64(b.Min), uint64(b.Max)})
	}
	return &out
}

func numberExtremes[T vec.Number](values []T) []T {
	lo, hi := values[0], values[0]
	for _, v := range values {
		if v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return []T{lo, hi}
}

func textExtremes(c *column.Column) [][]byte {
	lo, hi, start := c.Bytes(0), c.Bytes(0), c.Offsets[0]
	loHead, hiHead := head(lo), head(hi)
	for _, end := range c.Offsets[1:] {
		text := c.Data[start:end]
		if h := head(text); h <= loHead && bytes.Compare(text, lo) < 0 {
			lo, loHead = text, h
		} else if h >= hiHead && bytes.Compare(text, hi) > 0 {
			hi, hiHead = text, h
		}
		start = end
	}
	return [][]byte{lo, hi}
}

// head returns the first bytes of a text as a number, which settles most comparisons.
func head(text []byte) uint64 {
	if cap(text) < 8 {
		text = append(make([]byte, 0, 8), text...)
	}
	return binary.BigEndian.Uint64(text[:8]) &^ (math.MaxUint64 >> (8 * uint(len(text))))
}

// summarize records the extremes of the chunk. A category's would count unused values, and long texts would swell the footer.
func (e *encoder) summarize() error {
	const longest = 1024
	stats := &e.meta.Statistics
	if e.typ.IsFloat() {
		stats.NaNs.Set(0)
	}
	if len(e.extremes) == 0 || e.typ.IsCategory() {
		return nil
	}
	all := vec.Append(e.extremes...)
	all = vec.Plain(nil, &all)
	both := extremesOf(&all)
	if e.typ.IsFloat() {
		rises(both) // the format wants a bound of zero to enclose both zeros
	}
	for i, bound := range []*[]byte{&stats.Min, &stats.Max} {
		one := both.Slice(i, i+1)
		if e.typ.IsText() {
			*bound = append([]byte{}, one.Bytes(0)...)
			continue
		}
		stored, err := e.stored(&one)
		if *bound = bytes.Clone(stored); err != nil {
			return err
		}
	}
	if stats.MinExact, stats.MaxExact = true, true; len(stats.Min) > longest || len(stats.Max) > longest {
		stats.Min, stats.Max, stats.MinExact, stats.MaxExact = nil, nil, false, false
	}
	return nil
}
