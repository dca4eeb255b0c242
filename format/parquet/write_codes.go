package parquet

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

const (
	// sampleValues show whether values repeat enough for a dictionary.
	sampleValues = 4096
	// dictionaryBytes is the size at which a dictionary that needs hashing takes no more values.
	dictionaryBytes = 1 << 20
)

// coder numbers the values of a chunk, for as long as a dictionary pays. It holds no value that the chunk lacks.
type coder struct {
	rows  int  // of the row group
	spent bool // whether later pages are plain

	// While all text comes as codes of one family, used lists them and renumbered has one more than the place of each.
	source           *column.Dictionary
	used, renumbered []uint32

	texts   *hashtab.Interner
	numbers *hashtab.Table
}

// codes returns the code of each value and the size of the dictionary so far, or nil for a plain page.
func (c *coder) codes(a *mem.Arena, l *writtenLeaf, values *column.Column) (codes []uint32, size int) {
	switch {
	case values.Len == 0 || c.spent:
		return nil, 0
	case l.typ.IsCategory():
		return values.Codes(), values.Text().Dict.Values.Len
	case l.typ.IsText():
		return c.textCodes(a, l.typ, values)
	case l.typ == dtype.Bool || l.typ.Width() > 8:
		return nil, 0
	}
	words := wordsOf(a, values)
	codes = mem.Take[uint32](a, len(words))
	if c.numbers == nil {
		sample := words[:min(len(words), sampleValues)]
		c.numbers = hashtab.New(1)
		if c.numbers.Assign(codes[:len(sample)], sample); !repeats(c.numbers.Len(), len(sample)) {
			c.numbers = nil
		}
	}
	if c.spent = c.numbers == nil || 8*c.numbers.Len() > dictionaryBytes/4; c.spent {
		return nil, 0
	}
	c.numbers.Assign(codes, words)
	return codes, c.numbers.Len()
}

func repeats(distinct, values int) bool { return distinct <= values-values/8-1 }

// wordsOf returns the bits of each number, and [numbersOf] undoes that.
func wordsOf(a *mem.Arena, c *column.Column) []uint64 {
	switch c.Type.Width() {
	case 1:
		return vec.Convert[uint64](a, c.Data)
	case 2:
		return vec.Convert[uint64](a, column.Values[uint16](c))
	case 4:
		return vec.Convert[uint64](a, column.Values[uint32](c))
	}
	return column.Values[uint64](c)
}

func numbersOf(a *mem.Arena, t dtype.Type, words []uint64) column.Column {
	switch t.Width() {
	case 1:
		return column.Of(t, vec.Convert[uint8](a, words), nil)
	case 2:
		return column.Of(t, vec.Convert[uint16](a, words), nil)
	case 4:
		return column.Of(t, vec.Convert[uint32](a, words), nil)
	}
	return column.Of(t, words, nil)
}

func (c *coder) textCodes(a *mem.Arena, t dtype.Type, values *column.Column) (codes []uint32, size int) {
	codes = mem.Take[uint32](a, values.Len)
	if d := values.Dict; d != nil && c.texts == nil && (c.source == nil || c.source.Family() == d.Family()) &&
		d.Values.Len <= 4*c.rows && len(d.Values.Data) <= 256*dictionaryBytes {
		c.renumber(codes, values)
		return codes, len(c.used)
	}
	*values = vec.Plain(a, values)
	if c.texts == nil {
		earlier := values.Slice(0, min(values.Len, sampleValues))
		if c.source != nil {
			earlier = vec.Take(a, &c.source.Values, c.used)
		}
		c.texts = hashtab.NewInterner(t)
		if c.texts.Encode(a, &earlier); c.source == nil && !repeats(c.texts.Len(), earlier.Len) {
			c.texts = nil
		}
	}
	if c.spent = c.texts == nil || c.texts.Size() > dictionaryBytes; c.spent {
		return nil, 0
	}
	hashtab.Intern(c.texts, codes, values.Data, values.Offsets, values.Offsets[1:])
	return codes, c.texts.Len()
}

func (c *coder) renumber(codes []uint32, values *column.Column) {
	if n := values.Dict.Values.Len; n > len(c.renumbered) {
		c.source, c.renumbered = values.Dict, mem.Extend(c.renumbered, n)
	}
	renumbered, used := c.renumbered, c.used
	for i, code := range values.Codes() {
		if renumbered[code] == 0 {
			used = append(used, code)
			renumbered[code] = uint32(len(used))
		}
		codes[i] = renumbered[code] - 1
	}
	c.used = used
}

// entries returns the dictionary. That of a category has all its values in order, as pandas expects.
func (c *coder) entries(a *mem.Arena, l *writtenLeaf) column.Column {
	switch {
	case l.typ.IsCategory():
		return vec.OfTexts(dtype.String, l.typ.Categories(), nil)
	case c.texts != nil:
		return c.texts.Dictionary().Values
	case c.source != nil:
		return vec.Take(a, &c.source.Values, c.used)
	case c.numbers != nil:
		return numbersOf(a, l.typ, c.numbers.Words(nil, 0))
	}
	return column.Column{}
}
