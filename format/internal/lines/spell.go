package lines

import (
	"runtime"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
)

// Field says how to spell the cells of a column.
type Field struct {
	// Before precedes each cell, and Missing stands for a missing one.
	Before, Missing string
	// Text spells a value of a text column.
	Text func(dst, cell []byte) []byte
	// Other spells a row of any other column. If it is nil, the column is int64 or float64 and is spelled as in pandas.
	Other text.Appender
	// Own, if set, makes a faster way to spell the rows for each goroutine.
	Own func() text.Appender
}

// speller spells the cells of a column. The commonest types go without a call through a function value.
type speller struct {
	before  []byte
	missing []byte // like the values below, it starts with before
	valid   column.Bitmap
	ints    []int64
	floats  []float64
	codes   []uint32
	// The dictionary, spelled once.
	values  []byte
	offsets []int64
	other   text.Appender
	own     func() text.Appender
}

// short texts move whole, if there is room after them.
const short = 32

func padded(s string) []byte { return append(make([]byte, 0, len(s)+short), s...) }

// appendPadded is append for text that has room after it.
func appendPadded(dst, text []byte) []byte {
	at := len(dst)
	if len(text) > short || cap(dst)-at < short {
		return append(dst, text...)
	}
	whole := [short]byte(text[:short]) // going through a variable avoids a call
	*(*[short]byte)(dst[at : at+short]) = whole
	return dst[:at+len(text)]
}

// Booleans spells a column of them without a branch.
func Booleans(c *column.Column, no, yes string) text.Appender {
	words, bits := [2][]byte{padded(no), padded(yes)}, c.Bits()
	return func(dst []byte, row int) []byte { return appendPadded(dst, words[bits[row/64]>>(row%64)&1]) }
}

// owned returns spellers for one goroutine.
func owned(shared []speller) []speller {
	own := slices.Clone(shared)
	for i := range own {
		if own[i].own != nil {
			own[i].other = own[i].own()
		}
	}
	return own
}

func newSpeller(f Field, c *column.Column) speller {
	s := speller{before: padded(f.Before), missing: padded(f.Before + f.Missing), valid: c.Valid, other: f.Other, own: f.Own}
	switch {
	case f.Other != nil:
	case c.Type.Kind() == dtype.KindCategory:
		values := c.Type.Categories()
		s.spellDictionary(c.Codes(), len(values), func(dst []byte, code int) []byte { return f.Text(dst, []byte(values[code])) })
	case c.Dict != nil && c.Dict.Values.Len <= c.Len/2:
		s.spellDictionary(c.Codes(), c.Dict.Values.Len, func(dst []byte, code int) []byte { return f.Text(dst, c.Dict.Values.Bytes(code)) })
	case c.Type.IsText():
		s.other = func(dst []byte, row int) []byte { return f.Text(dst, c.Bytes(row)) }
	case c.Type == dtype.Int64:
		s.ints = column.Values[int64](c)
	default:
		s.floats = column.Values[float64](c)
	}
	return s
}

func (s *speller) spellDictionary(codes []uint32, n int, spell text.Appender) {
	s.codes, s.offsets = codes, make([]int64, n+1)
	for code := range n {
		s.values = spell(append(s.values, s.before...), code)
		s.offsets[code+1] = int64(len(s.values))
	}
	s.values = slices.Grow(s.values, short)
}

// fetch brings the values of a large dictionary into the cache, in a loop whose misses overlap.
func (s *speller) fetch(lo, hi int) {
	if len(s.values) > 64<<10 {
		var touched byte
		values := s.values[:cap(s.values)]
		for _, code := range s.codes[lo:hi] {
			touched |= values[s.offsets[code]]
		}
		runtime.KeepAlive(touched)
	}
}

func appendRows(dst []byte, columns []speller, end []byte, lo, hi int) []byte {
	for i := range columns {
		columns[i].fetch(lo, hi)
	}
	for row := lo; row < hi; row++ {
		for i := range columns {
			s := &columns[i]
			switch {
			case s.valid != nil && !s.valid.Get(row):
				dst = appendPadded(dst, s.missing)
				continue
			case s.codes != nil:
				code := s.codes[row]
				dst = appendPadded(dst, s.values[s.offsets[code]:s.offsets[code+1]])
				continue
			case len(s.before) == 1:
				dst = append(dst, s.before[0])
			default:
				dst = appendPadded(dst, s.before)
			}
			switch {
			case s.ints != nil:
				dst = text.AppendInt(dst, s.ints[row])
			case s.floats != nil:
				dst = text.AppendFloat64(dst, s.floats[row])
			default:
				dst = s.other(dst, row)
			}
		}
		dst = appendPadded(dst, end)
	}
	return dst
}
