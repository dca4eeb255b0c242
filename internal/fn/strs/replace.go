package strs

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Replace takes the old text, the new, and how many to replace, or -1 for all. Empty old text stands around each character.
var Replace = define("Replace", str, replace, str, str, integer)

func replace(b *batch) column.Column {
	olds, news, limits := b.texts(1), b.texts(2), b.integers(3)
	if old := olds.constant; old != "" && len(old) <= shortNeedle && news.varying == nil && len(b.all()) < math.MaxInt32 {
		if len(old) == 1 && len(news.constant) == 1 && len(limits) == 1 && limits[0] < 0 {
			return b.replaceByte(old[0], news.constant[0])
		}
		return b.replaceConstant(old, news.constant, limits)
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

// replaceConstant copies from one occurrence to the next, whatever rows lie between them.
func (b *batch) replaceConstant(old, with string, limits integers) column.Column {
	places, data := b.places(b.candidates(regex.Needle{Text: old})), b.all()
	out := mem.Take[byte](b.Arena, len(data)+min(len(places)*max(len(with)-len(old), 0), 2*len(data))+shortPart)[:0]
	offsets, roomy := mem.Take[int64](b.Arena, b.Len+1), padded(with)
	var head [8]byte
	mask := ^uint64(0) >> (64 - 8*copy(head[:], old))
	first, base, done, next := binary.LittleEndian.Uint64(head[:]), b.offsets[0], 0, 0
	offsets[0] = 0
	for row, offset := range b.offsets[1:] {
		end := int(offset - base)
		for left := limits.at(row); int(places[next]) < end; next++ {
			at := int(places[next])
			if at < done || at+len(old) > end || left == 0 {
				continue
			}
			if len(old) <= 8 && at+8 <= len(data) {
				if binary.LittleEndian.Uint64(data[at:])&mask != first {
					continue
				}
			} else if string(data[at:at+len(old)]) != old {
				continue
			}
			out, done, left = appendPart(appendPart(out, data[done:], at-done), roomy, len(with)), at+len(old), left-1
		}
		offsets[row+1] = int64(len(out) + end - done)
	}
	return column.Column{Type: str, Len: b.Len, Valid: b.valid, Data: append(out, data[done:]...), Offsets: offsets}
}

const shortPart = 64

// padded returns s with the room after it that appendPart likes.
func padded(s string) []byte { return append([]byte(s), make([]byte, shortPart)...) }

// appendPart appends the first n bytes of data. Where there is room it moves more, since a fixed length needs no call or branch.
func appendPart(dst, data []byte, n int) []byte {
	room := dst[len(dst):cap(dst)]
	if n > shortPart || len(data) < shortPart || len(room) < shortPart {
		return append(dst, data[:n]...)
	}
	*(*[16]byte)(room) = [16]byte(data)
	*(*[16]byte)(room[16:32]) = [16]byte(data[16:32])
	*(*[16]byte)(room[32:48]) = [16]byte(data[32:48])
	*(*[16]byte)(room[48:64]) = [16]byte(data[48:64])
	return dst[:len(dst)+n]
}
