package keys

import (
	"math"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// widestDigit is the range beyond which values are taken as they are: little else would fit in their word.
const widestDigit = 1 << 44

// lane is how one key column becomes numbers. It is a digit of a word that it shares with
// other lanes: the value less base, or span for a missing value. A wide lane has whole
// words for its values, and its digit only tells whether they are present.
type lane struct {
	typ      dtype.Type
	nested   dtype.Type // of the lists or structs that a binary lane holds packed
	base     int64
	span     uint64 // 0 until a value has been seen
	nullable bool
	wide     int
	dict     *column.Dictionary // that the codes of a text lane refer to

	word         int // that holds the digit
	stride, size uint64
	wideWord     int
}

func newLane(t dtype.Type) lane {
	if t.IsFloat() || t.Kind() == dtype.KindDecimal {
		return lane{typ: t, span: 1, wide: max(t.Width()/8, 1)}
	}
	if t.IsNested() {
		return lane{typ: dtype.Binary, nested: t}
	}
	return lane{typ: t}
}

// radix returns how many values the digit takes.
func (l *lane) radix() uint64 {
	if l.nullable {
		return l.span + 1
	}
	return max(l.span, 1)
}

// widen makes the lane cover c, and reports whether that changes its numbers. Text must be codes.
func (l *lane) widen(c *column.Column) (changed bool) {
	missing := c.Missing()
	if missing > 0 && !l.nullable {
		l.nullable, changed = true, true
	}
	if l.wide > 0 || missing == c.Len {
		return changed
	}
	b := c.Bounds
	switch {
	case c.Dict != nil:
		if l.dict == nil || l.dict.Family() != c.Dict.Family() {
			l.dict, l.span = c.Dict, 0
		} else if c.Dict.Values.Len > l.dict.Values.Len {
			l.dict = c.Dict
		}
		b = column.Bounds{Max: int64(l.dict.Values.Len - 1), Known: true}
	case c.Type == dtype.Bool:
		b = column.Bounds{Max: 1, Known: true}
	case !b.Known:
		b = vec.Measure(c)
	}
	lo, hi := b.Min, b.Max
	if top := l.base + int64(l.span) - 1; l.span > 0 && b.Known {
		if lo >= l.base && hi <= top {
			return changed
		}
		// Overshoot, so that values that keep rising or falling change the lane only a few times.
		lo, hi = min(lo, l.base), max(hi, top)
		if lo < l.base && lo > math.MinInt64+widestDigit {
			lo -= int64(l.span)
		}
		if hi > top && hi < math.MaxInt64-widestDigit {
			hi += int64(l.span)
		}
	}
	if l.base, l.span = lo, uint64(hi-lo)+1; !b.Known || uint64(hi-lo) >= widestDigit {
		l.base, l.span, l.wide = 0, 1, 1
	}
	return true
}

// addDigits adds the lane's digit of each row to words, or sets them if it is their first.
func addDigits[W uint32 | uint64](a *mem.Arena, l *lane, words []W, c *column.Column) {
	base, stride := W(l.base), W(l.stride)
	switch {
	case l.wide > 0 || c.Dict == nil && c.Type.IsText(): // text without codes is all missing
		if stride == 1 {
			clear(words)
		}
	case c.Dict != nil:
		simd.Scale(words, c.Codes(), base, stride)
	default:
		simd.Scale(words, vec.Int64s(a, c), base, stride)
	}
	for i := range c.Valid.Zeros(c.Len) {
		words[i] += (W(l.span) + base) * stride // the row holds zero
	}
}

// exactWords returns one or two words for each row of a column that is not text, equal just where the values are.
func exactWords(a *mem.Arena, c *column.Column) (first, second []uint64) {
	switch {
	case c.Type == dtype.Float64:
		return floatWords(a, column.Values[float64](c)), nil
	case c.Type == dtype.Float32:
		return floatWords(a, column.Values[float32](c)), nil
	case c.Width() == 16:
		first, second = mem.Take[uint64](a, c.Len), mem.Take[uint64](a, c.Len)
		for i, v := range column.Values[[2]uint64](c) {
			first[i], second[i] = v[0], v[1]
		}
		return first, second
	}
	return mem.Cast[uint64](vec.Int64s(a, c)), nil
}

func floatWords[T vec.Float](a *mem.Arena, values []T) []uint64 {
	out := mem.Take[uint64](a, len(values))
	for i, v := range values {
		out[i] = math.Float64bits(float64(v) + 0) // adding zero makes -0 and 0 one key
	}
	return out
}

// smallDigits replaces each word by one of its digits. Only a direct index has digits that are not whole bits, and its words
// are below 2³², where multiplying by a rounded reciprocal divides exactly.
func smallDigits(words []uint64, stride, size uint64) {
	if stride > 1 {
		byStride := math.MaxUint64/stride + 1
		for i, w := range words {
			words[i], _ = bits.Mul64(w, byStride)
		}
	}
	bySize := math.MaxUint64/size + 1
	for i, w := range words {
		words[i], _ = bits.Mul64(w*bySize, size)
	}
}

// column turns n keys back into values. It reads word w of all keys through word, into fresh memory.
func (l *lane) column(a *mem.Arena, n int, word func(w int) []uint64) column.Column {
	var (
		values []uint64
		valid  column.Bitmap
	)
	switch size, stride := l.size, l.stride; {
	case size == 1:
		values = make([]uint64, n)
	case bits.OnesCount64(size*stride) == 1:
		values = word(l.word)
		shift := bits.TrailingZeros64(stride) & 63
		for i, w := range values {
			values[i] = w >> shift & (size - 1)
		}
	default:
		values = word(l.word)
		smallDigits(values, stride, size)
	}
	if l.nullable {
		valid = vec.NewBitmap(nil, n).Fill(n)
		for i, digit := range values {
			if digit == l.span {
				valid.Clear(i)
			}
		}
	}
	out := column.Column{Type: l.typ, Len: n, Valid: valid}
	switch {
	case l.span == 0:
		return vec.Missing(nil, l.typ, n)
	case l.wide == 2:
		pairs, second := mem.Make[[2]uint64](n), word(l.wideWord+1)
		for i, first := range word(l.wideWord) {
			pairs[i] = [2]uint64{first, second[i]}
		}
		return column.Of(l.typ, pairs, valid)
	case l.typ == dtype.Float32:
		return column.Of(l.typ, vec.Convert[float32](nil, mem.Cast[float64](word(l.wideWord))), valid)
	case l.wide == 1:
		values = word(l.wideWord)
	case l.typ == dtype.Bool:
		trues := vec.NoBits(nil, n)
		for i, digit := range values {
			trues[i>>6] |= digit & 1 << (i & 63)
		}
		return column.OfBits(n, trues, valid)
	case l.dict != nil:
		out.Dict = l.dict
	default:
		for i := range values {
			values[i] += uint64(l.base)
		}
		out.Bounds = column.Bounds{Min: l.base, Max: l.base + int64(l.span) - 1, Known: true}
	}
	switch out.Width() {
	case 1:
		out.Data = vec.Convert[uint8](a, values)
	case 2:
		out.Data = mem.Cast[byte](vec.Convert[uint16](a, values))
	case 4:
		out.Data = mem.Cast[byte](vec.Convert[uint32](a, values))
	default:
		out.Data = mem.Cast[byte](values)
	}
	vec.ZeroMissing(&out)
	return out
}
