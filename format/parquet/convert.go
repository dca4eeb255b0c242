package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// convert fills dst with v as the leaf's type, which has a fixed width.
func (l *leaf) convert(dst []byte, v values) error {
	switch width := l.typ.Width(); {
	case l.typ.Kind() == dtype.KindDecimal:
		return l.convertDecimals(mem.Cast[decimal128.Num](dst), v)
	case l.physical == format.Int96:
		return convertInt96(mem.Cast[int64](dst), v.data, l.typ.Unit())
	case l.size == width:
		copy(dst, v.data)
	case l.size == 2:
		floats := mem.Cast[float32](dst)
		for i, half := range mem.Cast[uint16](v.data) {
			floats[i] = fromFloat16(half)
		}
	case width == 1:
		resize[int8](dst, v.data)
	case width == 2:
		resize[int16](dst, v.data)
	default:
		resize[int64](dst, v.data)
	}
	return nil
}

func resize[T vec.Integer](dst, int32s []byte) {
	out := mem.Cast[T](dst)
	for i, v := range mem.Cast[int32](int32s) {
		out[i] = T(v)
	}
}

// fromFloat16 keeps subnormal numbers, which arrow-go's conversion does not.
func fromFloat16(half uint16) float32 {
	sign, rest := uint32(half&0x8000)<<16, uint32(half&0x7FFF)<<13
	if half&0x7C00 == 0x7C00 {
		return math.Float32frombits(sign | rest | 0x7F800000)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference of the exponents' biases
}

// convertInt96 reads timestamps that are nanoseconds of the day, then a Julian day.
func convertInt96(dst []int64, data []byte, unit dtype.Unit) error {
	const julian1970 = 2_440_588
	for i := range dst {
		nanos := int64(binary.LittleEndian.Uint64(data[12*i:]))
		days := int64(int32(binary.LittleEndian.Uint32(data[12*i+8:]))) - julian1970
		if unit == dtype.Microsecond {
			dst[i] = days*column.SecondsPerDay*1e6 + nanos/1e3 // Spark's sum may wrap, and this undoes it
			continue
		}
		t := time.Unix(days*column.SecondsPerDay, nanos)
		var fits bool
		if dst[i], fits = column.Ticks(t, unit); !fits {
			return fmt.Errorf("the INT96 timestamp %s is beyond the years 1677 to 2262 that nanoseconds cover", t.UTC().Format(time.DateOnly))
		}
	}
	return nil
}

func (l *leaf) convertDecimals(dst []decimal128.Num, v values) error {
	fits := true
	switch l.physical {
	case format.Int32:
		fits = widen(dst, mem.Cast[int32](v.data), l.typ.Precision())
	case format.Int64:
		fits = widen(dst, mem.Cast[int64](v.data), l.typ.Precision())
	default:
		for i := 0; i < len(dst) && fits; i++ {
			start, end := i*l.size, (i+1)*l.size
			if l.size == 0 {
				start, end = int(v.starts[i]), int(v.ends[i])
			}
			dst[i], fits = fromBigEndian(v.data[start:end])
			fits = fits && column.FitsDigits(dst[i], l.typ.Precision())
		}
	}
	if !fits {
		return damaged("a value does not fit in %s", l.typ)
	}
	return nil
}

func widen[T int32 | int64](dst []decimal128.Num, numbers []T, precision int) (fits bool) {
	simd.Widen(mem.Cast[simd.Wide](dst), numbers)
	lo, hi := simd.Extremes(numbers)
	return lo > hi || column.FitsDigits(decimal128.FromI64(lo), precision) && column.FitsDigits(decimal128.FromI64(hi), precision)
}

// fromBigEndian reads a two's complement number of any length.
func fromBigEndian(b []byte) (_ decimal128.Num, fits bool) {
	for len(b) > 16 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	if len(b) == 0 || len(b) > 16 {
		return decimal128.Num{}, len(b) == 0
	}
	if cap(b) < 16 {
		b = append(make([]byte, 0, 16), b...)
	}
	// Load 16 bytes, and shift out those that follow the number.
	hi, lo, spare := int64(binary.BigEndian.Uint64(b[:8])), binary.BigEndian.Uint64(b[8:16]), uint(128-8*len(b))
	if spare >= 64 {
		return decimal128.FromI64(hi >> (spare - 64)), true
	}
	return decimal128.New(hi>>spare, uint64(hi)<<(64-spare)|lo>>spare), true
}

// spellUUIDs returns 16-byte values in their usual text form, which sorts as the bytes do.
func spellUUIDs(a *mem.Arena, data []byte) values {
	const length = 36
	out := mem.Take[byte](a, len(data)/16*length)[:0]
	for ; len(data) > 0; data = data[16:] {
		out = hex.AppendEncode(out, data[:4])
		for _, group := range [...][]byte{data[4:6], data[6:8], data[8:10], data[10:16]} {
			out = hex.AppendEncode(append(out, '-'), group)
		}
	}
	return evenly(a, out, length)
}
