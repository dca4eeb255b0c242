package strs

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions that look for plain text, which is their second argument.
var (
	Contains   = define("Contains", boolean, contains, str)
	StartsWith = define("StartsWith", boolean, func(b *batch) column.Column { return b.affixed(false) }, str)
	EndsWith   = define("EndsWith", boolean, func(b *batch) column.Column { return b.affixed(true) }, str)
	// Find is the position of the first occurrence and RFind of the last, or -1.
	Find  = define("Find", integer, finding(strings.Index), str)
	RFind = define("RFind", integer, finding(strings.LastIndex), str)
)

// containing returns the present rows that hold needle. It searches all rows at once, for its first and last byte.
func (b *batch) containing(needle string) column.Bitmap { return b.holding(regex.Needle{Text: needle}) }

// shortNeedle is the longest that is compared at each candidate. A longer one is left to a search that cannot turn quadratic.
const shortNeedle = 32

// candidates has a bit for each byte of the batch at which a needle's first and last byte fit.
func (b *batch) candidates(n regex.Needle) column.Bitmap {
	data, last, capitals := b.all(), len(n.Text)-1, n.Text
	if len(data) <= last {
		return nil
	} else if n.Folded {
		capitals = strings.ToUpper(n.Text)
	}
	firsts := vec.NewBitmap(b.Arena, len(data)-last)
	if simd.Match(firsts, data[:len(data)-last], n.Text[0], capitals[0]); last == 0 {
		return firsts
	}
	lasts := vec.NewBitmap(b.Arena, len(data)-last)
	simd.Match(lasts, data[last:], n.Text[last], capitals[last])
	return vec.Both(b.Arena, firsts, lasts)
}

// places lists the set bits, and then a place past any batch that has them.
func (b *batch) places(found column.Bitmap) []uint32 {
	return append(simd.Positions(mem.Take[uint32](b.Arena, found.Count()+simd.Margin), found), math.MaxInt32)
}

func (b *batch) holding(n regex.Needle) column.Bitmap {
	needle := n.Text
	if needle == "" {
		return vec.Present(b.Arena, &column.Column{Len: b.Len, Valid: b.valid})
	}
	out, last := vec.NoBits(b.Arena, b.Len), len(needle)-1
	row, searched, compared := 0, int64(0), last < shortNeedle || n.Folded
	for w, word := range b.candidates(n) {
		for ; word != 0; word &= word - 1 {
			at := b.offsets[0] + int64(w<<6+bits.TrailingZeros64(word))
			if at < searched {
				continue
			}
			if here := mem.String(b.data[at:][:len(needle)]); compared && here != needle && (!n.Folded || !strings.EqualFold(here, needle)) {
				continue
			}
			for b.offsets[row+1] <= at {
				row++
			}
			if searched = b.offsets[row+1]; compared && at+int64(last) < searched || strings.Contains(mem.String(b.data[at:searched]), needle) {
				out.Set(row)
			}
		}
	}
	return out
}

func contains(b *batch) column.Column {
	needle := b.texts(1)
	if needle.varying == nil {
		return column.OfBits(b.Len, b.containing(needle.constant), b.valid)
	}
	return b.test(func(row int, s string) bool { return strings.Contains(s, needle.at(row)) })
}

// affixed tests each row's start or end.
func (b *batch) affixed(atEnd bool) column.Column {
	affix := b.texts(1)
	if atEnd {
		return b.test(func(row int, s string) bool { return strings.HasSuffix(s, affix.at(row)) })
	}
	return b.test(func(row int, s string) bool { return strings.HasPrefix(s, affix.at(row)) })
}

func finding(index func(s, needle string) int) func(*batch) column.Column {
	return func(b *batch) column.Column {
		needle, ascii := b.texts(1), b.isASCII()
		holding := b.containing(needle.constant)
		return b.count(func(row int, s string) int {
			if !holding.Get(row) {
				return -1
			}
			at := index(s, needle.at(row))
			if ascii || at < 0 {
				return at
			}
			return utf8.RuneCountInString(s[:at])
		})
	}
}
