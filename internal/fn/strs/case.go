package strs

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
)

// The functions that change case. All but CaseFold map each character to one other, as Arrow does.
var (
	Lower      = define("Lower", str, func(b *batch) column.Column { return b.recase('A', unicode.ToLower) })
	Upper      = define("Upper", str, func(b *batch) column.Column { return b.recase('a', toUpper) })
	Title      = define("Title", str, capitalizing(true))
	Capitalize = define("Capitalize", str, capitalizing(false))
	SwapCase   = define("SwapCase", str, func(b *batch) column.Column { return b.mapRunes(swapCase) })
	CaseFold   = define("CaseFold", str, caseFold)
)

// Normalize has the function for each of Unicode's normal forms, by name.
var Normalize = map[string]*fn.Func{
	"NFC": normalizing("NFC", norm.NFC), "NFD": normalizing("NFD", norm.NFD),
	"NFKC": normalizing("NFKC", norm.NFKC), "NFKD": normalizing("NFKD", norm.NFKD),
}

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

// flipped returns all bytes with the case turned of the 26 ASCII letters from first. It takes eight at a time.
func (b *batch) flipped(first byte) []byte {
	size := len(b.all())
	data := mem.Take[byte](b.Arena, size+8)
	copy(data, b.all())
	from, past := (0x80-uint64(first))*lowBits, (0x80-uint64(first)-26)*lowBits
	for rest := data; len(rest) > 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word &^ highBits
		binary.LittleEndian.PutUint64(rest, word^(low+from)&^(low+past)&^word&highBits>>2)
	}
	return data[:size]
}

func (b *batch) recase(first byte, change func(rune) rune) column.Column {
	data := b.flipped(first)
	if !b.isASCII() && !changeInPlace(data, change) {
		return b.mapRunes(change)
	}
	return b.rewritten(data)
}

// changeInPlace changes the characters beyond ASCII, and gives up at one whose length would change.
func changeInPlace(data []byte, change func(rune) rune) bool {
	for i := 0; i < len(data); {
		switch {
		case i+8 <= len(data) && binary.LittleEndian.Uint64(data[i:])&highBits == 0:
			i += 8
		case data[i] < utf8.RuneSelf:
			i++
		default:
			r, width := utf8.DecodeRune(data[i:])
			if r = change(r); utf8.RuneLen(r) != width {
				return false
			}
			i += utf8.EncodeRune(data[i:], r)
		}
	}
	return true
}

func (b *batch) mapRunes(change func(rune) rune) column.Column {
	return b.write(func(dst []byte, _ int, s string) []byte {
		for _, r := range s {
			dst = utf8.AppendRune(dst, change(r))
		}
		return dst
	})
}

func capitalizing(eachWord bool) func(*batch) column.Column {
	return func(b *batch) column.Column {
		if b.isASCII() {
			out := b.rewritten(b.flipped('A'))
			for row := range b.Len {
				capitalizeASCII(out.Data[out.Offsets[row]:out.Offsets[row+1]], eachWord)
			}
			return out
		}
		return b.write(func(dst []byte, _ int, s string) []byte {
			starts := true
			for _, r := range s {
				changed := unicode.ToLower(r)
				if starts {
					changed = toUpper(r)
				}
				dst, starts = utf8.AppendRune(dst, changed), eachWord && !isCased(r)
			}
			return dst
		})
	}
}

func capitalizeASCII(lower []byte, eachWord bool) {
	if !eachWord {
		lower = lower[:min(len(lower), 1)]
	}
	before := byte(0)
	for i, c := range lower {
		letter := byte((uint(c-'a') - 26) >> 8 & 0x20)
		lower[i], before = c^letter&^before, letter
	}
}

func caseFold(b *batch) column.Column {
	if b.isASCII() {
		return b.rewritten(b.flipped('A'))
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
