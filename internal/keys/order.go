package keys

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/radix"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Sort is one column to sort by. Missing values come last in either direction, unless MissingFirst.
type Sort struct {
	Column                   int
	Descending, MissingFirst bool
}

// orderRows is a piece of work that repays a goroutine.
const orderRows = 1 << 15

// batchRows is a piece whose scratch stays in the nearest caches.
const batchRows = 4096

const signBit = 1 << 63

// Order returns the row numbers of t in sorted order. Rows that tie keep their order.
func Order(ctx context.Context, t *column.Table, by []Sort) ([]uint32, error) {
	o := orderer{n: t.Len, keys: make([]radix.Key, 0, len(by))}
	for _, s := range by {
		if err := o.add(ctx, &t.Columns[s.Column], s); err != nil {
			return nil, err
		}
	}
	return radix.Order(ctx, t.Len, o.keys)
}

// orderer turns columns into words that compare as their values do, and packs neighbours into one where they fit.
type orderer struct {
	n      int
	keys   []radix.Key
	lo, hi uint64 // enclose the words of the last key
}

func (o *orderer) add(ctx context.Context, c *column.Column, s Sort) error {
	if c.Missing() == c.Len {
		return nil
	}
	switch {
	case c.Type.IsNested():
		packed, err := packAll(ctx, c)
		if err != nil {
			return err
		}
		return o.add(ctx, &packed, s)
	case c.Dict != nil && c.Dict.Sorted:
		return o.addWords(ctx, c, s, func(_ *mem.Arena, words []uint64, part *column.Column) { simd.Scale(words, part.Codes(), 0, 1) })
	case c.Dict != nil && c.Dict.Values.Len <= c.Len:
		_, ranks, err := vec.SortDictionary(ctx, c.Dict)
		if err != nil {
			return err
		}
		return o.addWords(ctx, c, s, func(_ *mem.Arena, words []uint64, part *column.Column) {
			for i, code := range part.Codes() {
				words[i] = uint64(ranks[code])
			}
		})
	case c.Type.IsText():
		err := o.addPresence(ctx, c, s)
		plain := vec.Plain(nil, c)
		o.keys = append(o.keys, radix.Key{Text: &plain, Descending: s.Descending})
		return err
	case c.Type.Kind() == dtype.KindDecimal:
		if err := o.addWords(ctx, c, s, decimalHighs); err != nil {
			return err
		}
		return o.addWords(ctx, c, s, decimalLows)
	}
	return o.addWords(ctx, c, s, numberWords)
}

// packAll is [vec.Packed] for a whole column.
func packAll(ctx context.Context, c *column.Column) (column.Column, error) {
	out, err := vec.NewAssemblers([]dtype.Field{{Type: dtype.Binary}}, c.Len)
	if err == nil {
		err = par.Ranges(ctx, c.Len, orderRows, func(_, lo, hi int) error {
			part := c.Slice(lo, hi)
			part = vec.Packed(nil, &part)
			out[0].Adopt(lo, &part)
			return nil
		})
	}
	if err != nil {
		return *c, err
	}
	return out[0].Finish(ctx)
}

func numberWords(a *mem.Arena, words []uint64, c *column.Column) {
	switch c.Type {
	case dtype.Float64:
		floatOrder(words, column.Values[float64](c))
	case dtype.Float32:
		floatOrder(words, column.Values[float32](c))
	case dtype.Uint64:
		copy(words, column.Values[uint64](c))
	default:
		simd.Scale(words, vec.Int64s(a, c), signBit, 1)
	}
}

func floatOrder[T vec.Float](words []uint64, values []T) {
	words = words[:len(values)]
	for i, v := range values {
		// Sign and magnitude become an offset from the middle, which makes -0 and 0 one word.
		word := math.Float64bits(float64(v))
		negative := uint64(int64(word) >> 63)
		words[i] = (word&^signBit ^ negative) - negative + signBit
	}
}

func decimalHighs(_ *mem.Arena, words []uint64, c *column.Column) {
	for i, v := range column.Values[decimal128.Num](c) {
		words[i] = uint64(v.HighBits()) ^ signBit
	}
}

func decimalLows(_ *mem.Arena, words []uint64, c *column.Column) {
	for i, v := range column.Values[decimal128.Num](c) {
		words[i] = v.LowBits()
	}
}

// addPresence adds a key that only parts missing rows from present ones.
func (o *orderer) addPresence(ctx context.Context, c *column.Column, s Sort) error {
	if c.Valid == nil {
		return nil
	}
	present := column.OfBits(c.Len, c.Valid, nil)
	return o.add(ctx, &present, Sort{Descending: !s.MissingFirst})
}

func (o *orderer) addWords(ctx context.Context, c *column.Column, s Sort, fill func(*mem.Arena, []uint64, *column.Column)) error {
	words, pieces := mem.Make[uint64](o.n), par.Pieces(o.n, orderRows)
	extremes := make([]uint64, 2*pieces)
	err := par.Ranges(ctx, o.n, orderRows, func(_, lo, hi int) error {
		a, part := mem.NewArena(), c.Slice(lo, hi)
		defer a.Free()
		fill(a, words[lo:hi], &part)
		extremes[lo/orderRows], extremes[pieces+lo/orderRows] = turn(words[lo:hi], part.Valid, s.Descending)
		return nil
	})
	if err != nil {
		return err
	}
	lo, hi := slices.Min(extremes[:pieces]), slices.Max(extremes[pieces:])
	if c.Valid != nil {
		// Missing rows lie just outside the others, so that they do not stretch the range that the sort cuts up.
		missing := lo
		switch {
		case s.MissingFirst && lo > 0:
			lo, missing = lo-1, lo-1
		case !s.MissingFirst && hi < math.MaxUint64:
			hi, missing = hi+1, hi+1
		default:
			err = o.addPresence(ctx, c, s)
		}
		err = cmp.Or(err, par.Ranges(ctx, o.n, orderRows, func(_, from, to int) error {
			for i := range c.Valid.Slice(from, to).Zeros(to - from) {
				words[from+i] = missing
			}
			return nil
		}))
	}
	if err != nil || lo == hi {
		return err
	}
	return o.append(ctx, words, lo, hi)
}

// turn inverts words if descending, and returns the least and greatest of those present. It overwrites the others.
func turn(words []uint64, valid column.Bitmap, descending bool) (lo, hi uint64) {
	for i := 0; descending && i < len(words); i++ {
		words[i] = ^words[i]
	}
	if valid != nil {
		w := slices.IndexFunc(valid, func(word uint64) bool { return word != 0 })
		if w < 0 {
			return math.MaxUint64, 0
		}
		present := words[w*64+bits.TrailingZeros64(valid[w])]
		for i := range valid.Zeros(len(words)) {
			words[i] = present
		}
	}
	return radix.Extremes(words)
}

func (o *orderer) append(ctx context.Context, words []uint64, lo, hi uint64) error {
	width := bits.Len64(hi - lo)
	if len(o.keys) == 0 || o.keys[len(o.keys)-1].Text != nil || bits.Len64(o.hi-o.lo)+width > 64 {
		o.keys, o.lo, o.hi = append(o.keys, radix.Key{Words: words}), lo, hi
		return nil
	}
	leading, base := o.keys[len(o.keys)-1].Words, o.lo
	o.lo, o.hi = 0, (o.hi-o.lo)<<width|(hi-lo)
	return par.Ranges(ctx, o.n, orderRows, func(_, from, to int) error {
		for i := from; i < to; i++ {
			leading[i] = (leading[i]-base)<<(width&63) | (words[i] - lo)
		}
		return nil
	})
}
