package json

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/lines"
	"github.com/quolldf/quoll/internal/text"
)

// field says how to spell the values of c, after some punctuation.
func field(before string, c *column.Column) lines.Field {
	f := lines.Field{Before: before, Missing: "null", Text: appendString}
	switch {
	case c.Type == dtype.Binary:
		f.Text = appendBase64
	case lines.IsWords(c.Type), c.Type == dtype.Int64:
	case c.Type == dtype.Float64 && !slices.ContainsFunc(column.Values[float64](c), isInfinite):
	default:
		f.Other = spelling(c)
	}
	return f
}

func isInfinite(f float64) bool { return math.Abs(f) > math.MaxFloat64 }

// orNull is spelling for rows that may be missing.
func orNull(c *column.Column) text.Appender {
	spell := spelling(c)
	if c.Valid == nil {
		return spell
	}
	return func(dst []byte, row int) []byte {
		if !c.Valid.Get(row) {
			return append(dst, "null"...)
		}
		return spell(dst, row)
	}
}

func spelling(c *column.Column) text.Appender {
	switch c.Type.Kind() {
	case dtype.KindList:
		return listSpelling(c)
	case dtype.KindStruct:
		return structSpelling(c)
	case dtype.KindBool:
		return func(dst []byte, row int) []byte { return strconv.AppendBool(dst, c.Bits().Get(row)) }
	case dtype.KindString:
		return func(dst []byte, row int) []byte { return appendString(dst, c.Bytes(row)) }
	case dtype.KindBinary:
		return func(dst []byte, row int) []byte { return appendBase64(dst, c.Bytes(row)) }
	case dtype.KindCategory:
		return lines.Escaped(text.Of(c), appendString)
	}
	plain := text.Of(c)
	switch {
	case c.Type.IsFloat():
		return func(dst []byte, row int) []byte {
			if dst = plain(dst, row); dst[len(dst)-1] == 'f' {
				dst = append(dst[:len(dst)-len("inf")], "1e999"...) // valid JSON that rounds to infinity
			}
			return dst
		}
	case c.Type.IsTemporal():
		isTimestamp := c.Type.Kind() == dtype.KindTimestamp
		return func(dst []byte, row int) []byte {
			start := len(dst)
			if dst = plain(append(dst, '"'), row); isTimestamp {
				dst[start+slices.Index(dst[start:], ' ')] = 'T'
			}
			return append(dst, '"')
		}
	}
	return plain
}

func listSpelling(c *column.Column) text.Appender {
	element := orNull(&c.Children[0])
	return func(dst []byte, row int) []byte {
		dst = append(dst, '[')
		for i := c.Offsets[row]; i < c.Offsets[row+1]; i++ {
			if i > c.Offsets[row] {
				dst = append(dst, ',')
			}
			dst = element(dst, int(i))
		}
		return append(dst, ']')
	}
}

func structSpelling(c *column.Column) text.Appender {
	keys, values := make([]string, len(c.Children)), make([]text.Appender, len(c.Children))
	for i, f := range c.Type.Fields() {
		keys[i], values[i] = ","[:min(i, 1)]+quote(f.Name)+":", orNull(&c.Children[i])
	}
	return func(dst []byte, row int) []byte {
		dst = append(dst, '{')
		for i, value := range values {
			dst = value(append(dst, keys[i]...), row)
		}
		return append(dst, '}')
	}
}

func quote(s string) string { return string(appendString(nil, []byte(s))) }

func appendBase64(dst, cell []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), cell), '"')
}

const eachByte = 0x0101010101010101

// unplain has its lowest set bit in the first byte of word that is a quote, a backslash or a control character.
func unplain(word uint64) uint64 {
	flipped, slash := word^0x02*eachByte, word^'\\'*eachByte // the flip puts the quote next to the controls
	return ((flipped - 0x21*eachByte) | (slash - eachByte)) &^ word & (0x80 * eachByte)
}

// plainPrefix returns how many bytes of s need no escape.
func plainPrefix(s []byte) (n int) {
	for ; n+8 <= len(s); n += 8 {
		if found := unplain(binary.LittleEndian.Uint64(s[n:])); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(s) && s[n] >= ' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

func appendString(dst, s []byte) []byte {
	const hex = "0123456789abcdef"
	for dst = append(dst, '"'); ; {
		n := plainPrefix(s)
		if dst = append(dst, s[:n]...); n == len(s) {
			return append(dst, '"')
		}
		if b := s[n]; shortEscapes[b] != 0 {
			dst = append(dst, '\\', shortEscapes[b])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
		}
		s = s[n+1:]
	}
}
