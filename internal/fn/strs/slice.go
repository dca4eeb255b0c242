package strs

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// The functions that measure text or keep a part of it.
var (
	Len = define("Len", integer, length)
	// Slice takes a start and a stop, which count from the end if negative, as in Python.
	Slice = define("Slice", str, slice, integer, integer)
	// Stride keeps every nth character from the first, or from the last if n is negative.
	Stride = define("Stride", str, stride, integer)
	// Get is the character at a position, or missing if there is none.
	Get = define("Get", str, get, integer)
	// Strip, LStrip and RStrip drop white space.
	Strip  = define("Strip", str, stripping(true, true))
	LStrip = define("LStrip", str, stripping(true, false))
	RStrip = define("RStrip", str, stripping(false, true))
	// Trim, LTrim and RTrim drop the characters of their second argument.
	Trim         = define("Trim", str, trimming(strings.TrimLeft, strings.TrimRight), str)
	LTrim        = define("LTrim", str, trimming(strings.TrimLeft, untrimmed), str)
	RTrim        = define("RTrim", str, trimming(untrimmed, strings.TrimRight), str)
	RemovePrefix = define("RemovePrefix", str, trimming(strings.TrimPrefix, untrimmed), str)
	RemoveSuffix = define("RemoveSuffix", str, trimming(untrimmed, strings.TrimSuffix), str)
)

func length(b *batch) column.Column {
	starts := b.offsets
	if !b.isASCII() {
		starts = b.characterOffsets()
	}
	out, ends := mem.Take[int64](b.Arena, b.Len), starts[1:]
	for row, start := range starts[:b.Len] {
		out[row] = ends[row] - start
	}
	return column.Of(b.Type, out, b.valid)
}

// characterOffsets is the offsets in characters. It counts eight bytes at a time, whatever rows they belong to.
func (b *batch) characterOffsets() []int64 {
	n := len(b.all())/8 + 1
	further, before, seen := mem.Zeros[byte](b.Arena, 8*n), mem.Take[int64](b.Arena, n), 0
	copy(further, b.all())
	words := mem.Cast[uint64](further)
	for w := range before {
		word := binary.LittleEndian.Uint64(further[8*w:])
		words[w] = word &^ (word << 1) & highBits
		before[w], seen = int64(seen), seen+bits.OnesCount64(words[w])
	}
	out := mem.Take[int64](b.Arena, b.Len+1)
	for i, offset := range b.offsets {
		at := offset - b.offsets[0]
		out[i] = at - before[at>>3] - int64(bits.OnesCount64(words[at>>3]&(1<<(at&7*8)-1)))
	}
	return out
}

func characters(s string) int {
	n := len(s)
	for i := range len(s) {
		n -= int(s[i] >> 7 &^ (s[i] >> 6))
	}
	return n
}

// byteAt returns where the character at a position starts, or else the nearer end of s.
func byteAt(s string, position int64, ascii bool) int {
	size := int64(len(s))
	switch {
	case position >= size:
		return len(s)
	case ascii && position >= 0:
		return int(position)
	case ascii:
		return int(max(size+position, 0))
	}
	return walk(s, position)
}

func walk(s string, position int64) int {
	if position < 0 {
		at := len(s)
		for ; at > 0 && position < 0; at-- {
			if utf8.RuneStart(s[at-1]) {
				position++
			}
		}
		return at
	}
	at := 0
	for ; at+8 <= len(s); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
		starts := ^(word &^ (word << 1)) & highBits
		if count := int64(bits.OnesCount64(starts)); count <= position {
			position -= count
			continue
		}
		for ; position > 0; position-- {
			starts &= starts - 1
		}
		return at + bits.TrailingZeros64(starts)>>3
	}
	for ; at < len(s); at++ {
		if position -= int64(simd.Bit(utf8.RuneStart(s[at]))); position < 0 {
			break
		}
	}
	return at
}

// plainlyASCII is isASCII for a function that reads only a few characters of each row. It spares very long rows the check.
func (b *batch) plainlyASCII() bool { return len(b.all()) <= 1024*b.Len && b.isASCII() }

func slice(b *batch) column.Column {
	starts, stops, ascii := b.integers(1), b.integers(2), b.plainlyASCII()
	if ascii && len(starts) == 1 && len(stops) == 1 {
		from, to := b.bytesAt(starts[0]), b.bytesAt(stops[0])
		for row, start := range from {
			to[row] = max(start, to[row])
		}
		return b.parts(from, to)
	}
	return b.cut(func(row int, s string) (start, end int) {
		start = byteAt(s, starts.at(row), ascii)
		return start, max(start, byteAt(s, stops.at(row), ascii))
	})
}

// bytesAt is byteAt for all rows of an ASCII batch, counted in its data.
func (b *batch) bytesAt(position int64) []int64 {
	out := mem.Take[int64](b.Arena, b.Len)
	starts, ends := b.offsets[:len(out)], b.offsets[1:][:len(out)]
	for row := 0; position >= 0 && row < len(out); row++ {
		out[row] = starts[row] + min(position, ends[row]-starts[row])
	}
	for row := 0; position < 0 && row < len(out); row++ {
		out[row] = max(starts[row], ends[row]+position)
	}
	return out
}

func stride(b *batch) column.Column {
	steps := b.integers(1)
	return b.write(func(dst []byte, row int, s string) []byte {
		step := max(steps.at(row), -math.MaxInt64)
		for skip := int64(0); s != ""; skip-- {
			r, width := utf8.DecodeRuneInString(s)
			rest := s[width:]
			if step < 0 {
				r, width = utf8.DecodeLastRuneInString(s)
				rest = s[:len(s)-width]
			}
			if s = rest; skip == 0 {
				dst, skip = utf8.AppendRune(dst, r), max(step, -step)
			}
		}
		return dst
	})
}

func get(b *batch) column.Column {
	positions, ascii := b.integers(1), b.plainlyASCII()
	return b.cut(func(row int, s string) (start, end int) {
		position := positions.at(row)
		start = byteAt(s, position, ascii)
		if start == len(s) || start == 0 && position < -int64(characters(s)) {
			return none, none
		}
		_, width := utf8.DecodeRuneInString(s[start:])
		return start, start + width
	})
}

func stripping(left, right bool) func(*batch) column.Column {
	return func(b *batch) column.Column {
		starts, ends := mem.Take[int64](b.Arena, b.Len), mem.Take[int64](b.Arena, b.Len)
		copy(starts, b.offsets)
		copy(ends, b.offsets[1:])
		if right {
			stripEnds(b.data, starts, ends)
		}
		if left {
			stripStarts(b.data, starts, ends)
		}
		return b.parts(starts, ends)
	}
}

// mayBeSpace is true of control characters, the space and all bytes beyond ASCII.
func mayBeSpace(c byte) bool { return int8(c) <= ' ' }

func stripEnds(data []byte, starts, ends []int64) {
	for row, end := range ends[:len(starts)] {
		start := starts[row]
		for end > start && data[end-1] == ' ' {
			end--
		}
		if ends[row] = end; end > start && mayBeSpace(data[end-1]) {
			ends[row] = start + int64(len(strings.TrimRightFunc(mem.String(data[start:end]), isSpace)))
		}
	}
}

func stripStarts(data []byte, starts, ends []int64) {
	for row, end := range ends[:len(starts)] {
		start := starts[row]
		for start < end && data[start] == ' ' {
			start++
		}
		if starts[row] = start; start < end && mayBeSpace(data[start]) {
			starts[row] = end - int64(len(strings.TrimLeftFunc(mem.String(data[start:end]), isSpace)))
		}
	}
}

func untrimmed(s, _ string) string { return s }

func trimming(left, right func(s, unwanted string) string) func(*batch) column.Column {
	return func(b *batch) column.Column {
		unwanted := b.texts(1)
		return b.cut(func(row int, s string) (start, end int) {
			s = right(s, unwanted.at(row))
			return len(s) - len(left(s, unwanted.at(row))), len(s)
		})
	}
}
