package text

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// style is a way to spell the values within lists and structs.
type style uint8

const (
	python  style = iota
	printed       // as python, but text directly in a list has no quotes
	json
)

// Printed is [Of] as pandas prints a cell, which differs for lists of text.
func Printed(c *column.Column) Appender {
	if c.Type.IsList() {
		return printed.of(c)
	}
	return Of(c)
}

// JSON returns the appender that spells any row of c, even a missing one, as JSON. Times are ISO 8601 text, and binary is base64.
func JSON(c *column.Column) Appender { return json.of(c) }

func (s style) of(c *column.Column) Appender {
	present, missing := s.ofPresent(c), "None"
	if s == json {
		missing = "null"
	}
	if c.Valid == nil {
		return present
	}
	return func(dst []byte, row int) []byte {
		if !c.Valid.Get(row) {
			return append(dst, missing...)
		}
		return present(dst, row)
	}
}

func (s style) ofPresent(c *column.Column) Appender {
	switch t := c.Type; {
	case t.IsList():
		return s.ofLists(c)
	case t.IsStruct():
		return s.ofStructs(c)
	case t == dtype.Binary && s != json:
		return func(dst []byte, row int) []byte { return AppendBinary(dst, c.Bytes(row)) }
	case t == dtype.Binary:
		return func(dst []byte, row int) []byte {
			return append(base64.StdEncoding.AppendEncode(append(dst, '"'), c.Bytes(row)), '"')
		}
	case s == printed:
	case t == dtype.String || t.IsCategory():
		return s.ofTexts(c.Text())
	case t.IsTemporal():
		return s.ofTimes(c)
	case s == json && t == dtype.Bool:
		return func(dst []byte, row int) []byte { return strconv.AppendBool(dst, c.Bits().Get(row)) }
	case s == json && t.IsFloat():
		return jsonFloats(c)
	}
	return Of(c)
}

// ofTexts quotes a dictionary's values only once, where a whole column is about to be written.
func (s style) ofTexts(c column.Column) Appender {
	if s != json || c.Dict == nil || c.Dict.Values.Len > c.Len/2 {
		return func(dst []byte, row int) []byte { return s.quote(dst, c.Bytes(row)) }
	}
	var quoted []byte
	codes, offsets := c.Codes(), make([]int, c.Dict.Values.Len+1)
	for code := range c.Dict.Values.Len {
		quoted = s.quote(quoted, c.Dict.Values.Bytes(code))
		offsets[code+1] = len(quoted)
	}
	return func(dst []byte, row int) []byte {
		return append(dst, quoted[offsets[codes[row]]:offsets[codes[row]+1]]...)
	}
}

func (s style) ofLists(c *column.Column) Appender {
	element := s.of(&c.Children[0])
	return func(dst []byte, row int) []byte {
		dst = append(dst, '[')
		for at := c.Offsets[row]; at < c.Offsets[row+1]; at++ {
			if at > c.Offsets[row] {
				if dst = append(dst, ','); s != json {
					dst = append(dst, ' ')
				}
			}
			dst = element(dst, int(at))
		}
		return append(dst, ']')
	}
}

func (s style) ofStructs(c *column.Column) Appender {
	if s == printed {
		s = python
	}
	keys, fields := make([][]byte, len(c.Children)), make([]Appender, len(c.Children))
	for i, f := range c.Type.Fields() {
		if i > 0 {
			keys[i] = []byte(s.spaced(", "))
		}
		keys[i], fields[i] = append(s.quote(keys[i], []byte(f.Name)), s.spaced(": ")...), s.of(&c.Children[i])
	}
	return func(dst []byte, row int) []byte {
		dst = append(dst, '{')
		for i, field := range fields {
			dst = field(append(dst, keys[i]...), row)
		}
		return append(dst, '}')
	}
}

func (s style) spaced(mark string) string {
	if s == json {
		return mark[:1]
	}
	return mark
}

func (s style) ofTimes(c *column.Column) Appender {
	spell, mark := Of(c), byte('\'')
	if s == json {
		mark = '"'
	}
	return func(dst []byte, row int) []byte {
		start := len(dst)
		if dst = spell(append(dst, mark), row); s == json && c.Type.Kind() == dtype.KindTimestamp {
			dst[start+strings.IndexByte(string(dst[start:]), ' ')] = 'T'
		}
		return append(dst, mark)
	}
}

// jsonFloats spells infinity, which JSON lacks, as a number that overflows.
func jsonFloats(c *column.Column) Appender {
	spell := Of(c)
	return func(dst []byte, row int) []byte {
		if dst = spell(dst, row); dst[len(dst)-1] == 'f' {
			return append(dst[:len(dst)-len("inf")], "1e999"...)
		}
		return dst
	}
}

func (s style) quote(dst, text []byte) []byte {
	if s == json {
		return AppendJSONString(dst, text)
	}
	mark := '\''
	if strings.Contains(string(text), "'") && !strings.Contains(string(text), `"`) {
		mark = '"'
	}
	dst = append(dst, byte(mark))
	for _, r := range string(text) {
		switch at := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			dst = append(dst, '\\', byte(r))
		case at >= 0:
			dst = append(dst, '\\', "tnr"[at])
		case unicode.IsPrint(r):
			dst = append(dst, string(r)...)
		case r <= math.MaxUint8:
			dst = fmt.Appendf(dst, `\x%02x`, r)
		case r <= math.MaxUint16:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = fmt.Appendf(dst, `\U%08x`, r)
		}
	}
	return append(dst, byte(mark))
}

// AppendBinary appends bytes as Python spells them: b'a\x00'.
func AppendBinary(dst, value []byte) []byte {
	dst = append(dst, "b'"...)
	for _, b := range value {
		switch {
		case b < ' ' || b > '~':
			dst = fmt.Appendf(dst, `\x%02x`, b)
		case b == '\\' || b == '\'':
			dst = append(dst, '\\', b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '\'')
}
