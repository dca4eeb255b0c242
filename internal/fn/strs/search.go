package strs

import (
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
	// Replace takes the old text, the new, and how many to replace, or -1 for all. Empty old text stands around each character.
	Replace = define("Replace", str, replace, str, str, integer)
)

// containing returns the present rows that hold needle. It searches all rows at once, for its first and last byte.
func (b *batch) containing(needle string) column.Bitmap { return b.holding(regex.Needle{Text: needle}) }

func (b *batch) holding(n regex.Needle) column.Bitmap {
	const short = 32 // a longer needle is left to a search that cannot turn quadratic
	needle, capitals := n.Text, n.Text
	if n.Folded {
		capitals = strings.ToUpper(needle)
	}
	if needle == "" {
		return vec.Present(b.Arena, &column.Column{Len: b.Len, Valid: b.valid})
	}
	out, data, last := vec.NoBits(b.Arena, b.Len), b.all(), len(needle)-1
	if len(data) <= last {
		return out
	}
	firsts, lasts := vec.NewBitmap(b.Arena, len(data)-last), vec.NewBitmap(b.Arena, len(data)-last)
	simd.Match(firsts, data[:len(data)-last], needle[0], capitals[0])
	simd.Match(lasts, data[last:], needle[last], capitals[last])
	row, searched, compared := 0, int64(0), last < short || n.Folded
	for w, word := range firsts {
		for word &= lasts[w]; word != 0; word &= word - 1 {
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

func replace(b *batch) column.Column {
	olds, news, limits := b.texts(1), b.texts(2), b.integers(3)
	if len(olds.constant) == 1 && len(news.constant) == 1 && len(limits) == 1 && limits[0] < 0 {
		return b.replaceByte(olds.constant[0], news.constant[0])
	}
	holding := b.containing(olds.constant)
	return b.write(func(dst []byte, row int, s string) []byte {
		if !holding.Get(row) {
			return append(dst, s...)
		}
		old, with := olds.at(row), news.at(row)
		if old == "" {
			return append(dst, strings.Replace(s, old, with, int(limits.at(row)))...)
		}
		for left := limits.at(row); left != 0; left-- {
			at := strings.Index(s, old)
			if at < 0 {
				break
			}
			dst, s = append(append(dst, s[:at]...), with...), s[at+len(old):]
		}
		return append(dst, s...)
	})
}

func (b *batch) replaceByte(old, with byte) column.Column {
	data, found := mem.Take[byte](b.Arena, len(b.all())), vec.NewBitmap(b.Arena, len(b.all()))
	copy(data, b.all())
	simd.Match(found, data, old, old)
	for at := range found.Ones() {
		data[at] = with
	}
	return b.rewritten(data)
}
