package csv

import (
	"bytes"
	"runtime"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
)

// byteSet has 1 for its members.
type byteSet [256]uint8

// speller spells the cells of a column. The commonest types go without a call through a function value.
type speller struct {
	valid  column.Bitmap
	ints   []int64
	floats []float64
	codes  []uint32
	// The dictionary, quoted once, with room after it to move short values whole.
	values  []byte
	offsets []int64
	other   text.Appender
}

const shortValue = 32

func (w *Writer) speller(c *column.Column) speller {
	s := speller{valid: c.Valid}
	switch {
	case c.Dict != nil && c.Dict.Values.Len <= c.Len/2:
		s.codes, s.offsets = c.Codes(), make([]int64, c.Dict.Values.Len+1)
		for code := range c.Dict.Values.Len {
			s.values = w.appendText(s.values, c.Dict.Values.Bytes(code))
			s.offsets[code+1] = int64(len(s.values))
		}
		s.values = append(s.values, make([]byte, shortValue)...)
	case c.Type.IsText():
		s.other = func(dst []byte, row int) []byte { return w.appendText(dst, c.Bytes(row)) }
	case strings.IndexByte(separators, w.separator) < 0: // an unusual separator may be part of a number or a date
		spell := text.Of(c)
		s.other = func(dst []byte, row int) []byte { return appendField(dst, spell(nil, row), &w.special, false) }
	case c.Type == dtype.Int64:
		s.ints = column.Values[int64](c)
	case c.Type == dtype.Float64:
		s.floats = column.Values[float64](c)
	default:
		s.other = text.Of(c)
	}
	return s
}

// fetch brings the values of a large dictionary into the cache, in a loop whose misses overlap.
func (s *speller) fetch(lo, hi int) {
	if len(s.values) > 64<<10 {
		var touched byte
		for _, code := range s.codes[lo:hi] {
			touched |= s.values[s.offsets[code]]
		}
		runtime.KeepAlive(touched)
	}
}

func (w *Writer) appendRows(dst []byte, columns []speller, lo, hi int) []byte {
	// A blank line is no row, so a lone missing value needs a spelling. Among text, "" is taken.
	missing := ""
	if len(columns) == 1 {
		if missing = `""`; w.schema.Fields[0].Type.IsText() {
			missing = "NA"
		}
	}
	for i := range columns {
		columns[i].fetch(lo, hi)
	}
	for row := lo; row < hi; row++ {
		for i := range columns {
			switch s := &columns[i]; {
			case s.valid != nil && !s.valid.Get(row):
				dst = append(dst, missing...)
			case s.ints != nil:
				dst = text.AppendInt(dst, s.ints[row])
			case s.floats != nil:
				dst = text.AppendFloat64(dst, s.floats[row])
			case s.codes != nil:
				start, end := s.offsets[s.codes[row]], s.offsets[s.codes[row]+1]
				if end-start > shortValue {
					dst = append(dst, s.values[start:end]...)
					break
				}
				at, whole := len(dst), [shortValue]byte(s.values[start:])
				dst = slices.Grow(dst, shortValue)[:at+int(end-start)]
				*(*[shortValue]byte)(dst[at : at+shortValue]) = whole
			default:
				dst = s.other(dst, row)
			}
			dst = append(dst, w.separator)
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

// appendText also quotes what would read as a missing value or a blank line.
func (w *Writer) appendText(dst, cell []byte) []byte {
	return appendField(dst, cell, &w.special, isMarker(cell) || len(w.schema.Fields) == 1 && len(text.Trim(cell)) == 0)
}

func appendField(dst, field []byte, special *byteSet, quote bool) []byte {
	found, rest := uint8(0), field
	for ; len(rest) >= 4; rest = rest[4:] {
		found |= special[rest[0]] | special[rest[1]] | special[rest[2]] | special[rest[3]]
	}
	for _, b := range rest {
		found |= special[b]
	}
	if found == 0 && !quote {
		return append(dst, field...)
	}
	dst = append(dst, '"')
	for i := bytes.IndexByte(field, '"'); i >= 0; i = bytes.IndexByte(field, '"') {
		dst, field = append(append(dst, field[:i+1]...), '"'), field[i+1:]
	}
	return append(append(dst, field...), '"')
}
