package keys

import (
	"context"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Coder gives each key of one table a word of its own. A key from elsewhere
// gets the word of its equal in that table, or else one that no key there has. Goroutines may share it.
type Coder struct {
	// The table's words lie among the Span from Base. A Span of 0 stands for all words.
	Base, Span uint64

	parts  []keyPart
	digits int            // words that hold digits
	table  *hashtab.Table // numbers keys that take several words
}

// keyPart is how one key column becomes a digit: its value less base, span for a value
// out of range, and span+1 for a missing one that can match. A wide part's values take whole words besides.
type keyPart struct {
	base, span     uint64
	wide, nullable bool
	word           int
	stride         uint64
	texts          *textCodes
}

// NewCoder returns the coder of a table of keys, the word of each row, and the rows that can match, or nil for all.
// A missing value matches only in a column for which missingMatches is set.
func NewCoder(ctx context.Context, t *column.Table, missingMatches []bool) (_ *Coder, words []uint64, usable column.Bitmap, err error) {
	c, columns := &Coder{parts: make([]keyPart, len(t.Columns))}, make([]column.Column, len(t.Columns))
	for i := range columns {
		p := &c.parts[i]
		if columns[i], err = p.fit(ctx, &t.Columns[i]); err != nil {
			return nil, nil, nil, err
		}
		if p.nullable = missingMatches[i] && columns[i].Missing() > 0; !p.nullable {
			usable = vec.Both(nil, usable, columns[i].Valid)
		}
	}
	if c.layOut(columns); c.asIs() && columns[0].Width() == 8 && !columns[0].Type.IsFloat() {
		return c, column.Values[uint64](&columns[0]), usable, nil
	}
	if words = mem.Make[uint64](t.Len); c.table != nil {
		ctx = par.WithThreads(ctx, 1)
	}
	err = par.Ranges(ctx, t.Len, orderRows, func(_, lo, hi int) error {
		a, batch := mem.NewArena(), make([]column.Column, len(columns))
		defer a.Free()
		for i := range batch {
			batch[i] = columns[i].Slice(lo, hi)
		}
		packed := c.pack(a, batch, hi-lo)
		if c.table == nil {
			copy(words[lo:], packed[0])
			return nil
		}
		ids := mem.Take[uint32](a, hi-lo)
		c.table.Assign(ids, packed...)
		simd.Scale(words[lo:hi], ids, 0, 1)
		return nil
	})
	if c.table != nil {
		c.Span = uint64(max(c.table.Len(), 1))
	}
	return c, words, usable, err
}

// fit makes the part cover c, and returns c with any text as numbers.
func (p *keyPart) fit(ctx context.Context, c *column.Column) (column.Column, error) {
	b := c.Bounds
	switch kind := c.Type.Kind(); {
	case c.Type.IsNested():
		packed, err := packAll(ctx, c)
		if err != nil {
			return packed, err
		}
		return p.fit(ctx, &packed)
	case c.Type.IsText():
		p.texts = new(textCodes)
		codes, span, err := p.texts.learn(ctx, c)
		p.span = uint64(max(span, 1))
		return column.Of(dtype.Uint32, codes, c.Valid), err
	case c.Type == dtype.Bool:
		b = column.Bounds{Max: 1, Known: true}
	case c.Type.IsFloat() || kind == dtype.KindDecimal:
		b.Known = false
	case !b.Known || uint64(b.Max-b.Min) > 2*uint64(c.Len):
		b = vec.Measure(c)
	}
	if p.wide = !b.Known || uint64(b.Max-b.Min) >= 1<<62; !p.wide {
		p.base, p.span = uint64(b.Min), uint64(b.Max-b.Min)+1
	}
	return *c, nil
}

// asIs reports whether the key's one value serves as its word.
func (c *Coder) asIs() bool { return len(c.parts) == 1 && c.digits == 0 && c.table == nil }

func (c *Coder) layOut(columns []column.Column) {
	if len(c.parts) == 1 && !c.parts[0].nullable && columns[0].Width() <= 8 {
		c.Base, c.Span = c.parts[0].base, c.parts[0].span
		return
	}
	c.digits, c.Span = 1, 1
	wide := 0
	for i := range c.parts {
		p := &c.parts[i]
		if p.wide {
			wide += max(columns[i].Width()/8, 1)
		}
		if over, _ := bits.Mul64(c.Span, p.span+2); over != 0 {
			c.digits, c.Span = c.digits+1, 1
		}
		p.word, p.stride = c.digits-1, c.Span
		c.Span *= p.span + 2
	}
	if c.digits+wide > 1 {
		c.table = hashtab.New(c.digits + wide)
	}
}

// pack returns the words of n keys without text.
func (c *Coder) pack(a *mem.Arena, columns []column.Column, n int) [][]uint64 {
	words := make([][]uint64, c.digits, c.digits+len(columns))
	for w := range words {
		words[w] = mem.Zeros[uint64](a, n)
	}
	for i := range c.parts {
		p := &c.parts[i]
		values, second := exactWords(a, &columns[i])
		if c.asIs() {
			return append(words, values)
		}
		digits, base, span, stride := words[p.word][:len(values)], p.base, p.span, p.stride
		if !p.wide {
			for row, v := range values {
				digits[row] += min(v-base, span) * stride
			}
		} else if words = append(words, values); second != nil {
			words = append(words, second)
		}
		for row := range columns[i].Valid.Zeros(n) {
			digits[row] += (span + 1 - min(values[row]-base, span)) * stride
		}
	}
	return words
}

// Words returns the word of each of n keys, and the rows that can match, or nil for all.
func (c *Coder) Words(a *mem.Arena, keys []*column.Column, n int) (words []uint64, usable column.Bitmap) {
	columns := make([]column.Column, len(keys))
	for i, key := range keys {
		if columns[i] = *key; c.parts[i].texts != nil {
			texts := vec.Packed(a, key)
			columns[i] = column.Of(dtype.Uint32, c.parts[i].texts.find(a, &texts), key.Valid)
		}
		if !c.parts[i].nullable {
			usable = vec.Both(a, usable, key.Valid)
		}
	}
	packed := c.pack(a, columns, n)
	if c.table == nil {
		return packed[0], usable
	}
	ids := mem.Take[uint32](a, n)
	c.table.Lookup(ids, packed...)
	return vec.Convert[uint64](a, ids), usable
}
