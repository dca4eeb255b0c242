package strs

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// The functions that change case. All but CaseFold map each character to one other, as Arrow does.
var (
	Lower      = define("Lower", str, func(b *batch) column.Column { return b.recase('A', lowerCase()) })
	Upper      = define("Upper", str, func(b *batch) column.Column { return b.recase('a', upperCase()) })
	Title      = define("Title", str, capitalizing(true))
	Capitalize = define("Capitalize", str, capitalizing(false))
	SwapCase   = define("SwapCase", str, func(b *batch) column.Column { return b.mapRunes(otherCase()) })
	CaseFold   = define("CaseFold", str, caseFold)
)

// Normalize has the function for each of Unicode's normal forms, by name.
var Normalize = map[string]*fn.Func{
	"NFC": normalizing("NFC", norm.NFC), "NFD": normalizing("NFD", norm.NFD),
	"NFKC": normalizing("NFKC", norm.NFKC), "NFKD": normalizing("NFKD", norm.NFKD),
}

// mapping has a table for the characters of one or two bytes, since package unicode searches for each.
type mapping struct {
	table  [1 << 11]rune
	change func(rune) rune
}

func tabled(change func(rune) rune) func() *mapping {
	return sync.OnceValue(func() *mapping {
		m := &mapping{change: change}
		for r := range m.table {
			m.table[r] = change(rune(r))
		}
		return m
	})
}

func (m *mapping) of(r rune) rune {
	if uint(r) < uint(len(m.table)) {
		return m.table[r]
	}
	return m.change(r)
}

var lowerCase, upperCase, otherCase = tabled(unicode.ToLower), tabled(toUpper), tabled(swapCase)

func toUpper(r rune) rune {
	if r == 'ß' {
		return 'ẞ'
	}
	return unicode.ToUpper(r)
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	} else if unicode.IsLower(r) {
		return toUpper(r)
	}
	return r
}

func isCased(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsTitle(r) }

// flipped returns all bytes with the case turned of the 26 ASCII letters from first, and whether all are ASCII. Eight spare bytes follow.
func (b *batch) flipped(first byte) (_ []byte, ascii bool) {
	data := mem.Take[byte](b.Arena, len(b.all())+8)[:len(b.all())]
	return data, simd.FlipCase(data, b.all(), first)
}

func (b *batch) recase(first byte, change *mapping) column.Column {
	data, ascii := b.flipped(first)
	if !ascii && !changeInPlace(data, change) {
		return b.mapRunes(change)
	}
	return b.rewritten(data)
}

// changeInPlace changes the characters beyond ASCII, and gives up at one whose length would change.
func changeInPlace(data []byte, change *mapping) bool {
	padded := data[:len(data)+8]
	clear(padded[len(data):])
	for at := 0; at < len(data); at += 8 {
		word := binary.LittleEndian.Uint64(padded[at:])
		for leads := word & (word << 1) & highBits; leads != 0; leads &= leads - 1 {
			rest := data[at+bits.TrailingZeros64(leads)>>3:]
			r, width := utf8.DecodeRune(rest)
			if changed := change.of(r); changed != r {
				if utf8.RuneLen(changed) != width {
					return false
				}
				utf8.EncodeRune(rest, changed)
			}
		}
	}
	return true
}

func (b *batch) mapRunes(change *mapping) column.Column {
	return b.write(func(dst []byte, _ int, s string) []byte {
		for _, r := range s {
			dst = utf8.AppendRune(dst, change.of(r))
		}
		return dst
	})
}

func capitalizing(eachWord bool) func(*batch) column.Column {
	return func(b *batch) column.Column {
		data, ascii := b.flipped('A')
		lower, upper, lowered := lowerCase(), upperCase(), b.rewritten(data)
		if ascii {
			for row := range b.Len {
				capitalizeASCII(data[lowered.Offsets[row]:lowered.Offsets[row+1]], true, eachWord)
			}
			return lowered
		}
		return b.write(func(dst []byte, row int, _ string) []byte {
			for starts, rest := true, lowered.Bytes(row); len(rest) > 0; {
				width := 0
				for width < len(rest) && rest[width] < utf8.RuneSelf {
					width++
				}
				if width > 0 {
					starts = capitalizeASCII(rest[:width], starts, eachWord)
					dst, rest = append(dst, rest[:width]...), rest[width:]
					continue
				}
				r, width := utf8.DecodeRune(rest)
				small, large := lower.of(r), upper.of(r)
				dst, rest = utf8.AppendRune(dst, [...]rune{small, large}[simd.Bit(starts)]), rest[width:]
				starts = eachWord && small == large && !isCased(r)
			}
			return dst
		})
	}
}

// capitalizeASCII takes and returns whether a word starts at the next letter.
func capitalizeASCII(lower []byte, starts, eachWord bool) bool {
	if !eachWord {
		lower = lower[:min(len(lower), 1)]
	}
	before := byte(simd.Bit(!starts) << 5)
	for i, c := range lower {
		letter := byte((uint(c-'a') - 26) >> 8 & 0x20)
		lower[i], before = c^letter&^before, letter
	}
	return eachWord && before == 0
}

func caseFold(b *batch) column.Column {
	if data, ascii := b.flipped('A'); ascii {
		return b.rewritten(data)
	}
	folder := cases.Fold()
	return b.write(func(dst []byte, _ int, s string) []byte { return append(dst, folder.String(s)...) })
}

func normalizing(name string, form norm.Form) *fn.Func {
	return define("Normalize"+name, str, func(b *batch) column.Column {
		if b.isASCII() {
			return b.rewritten(b.all())
		}
		return b.write(func(dst []byte, _ int, s string) []byte { return append(dst, form.String(s)...) })
	})
}
