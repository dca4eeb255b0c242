package strs

import (
	"encoding/binary"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions that make text longer, each value by at most a mebibyte.
var (
	// PadLeft, PadRight and Center take a width and the character to fill with.
	PadLeft  = define("PadLeft", str, padding(func(gap, _ int64) int64 { return gap }), integer, str)
	PadRight = define("PadRight", str, padding(func(_, _ int64) int64 { return 0 }), integer, str)
	Center   = define("Center", str, padding(func(gap, width int64) int64 { return gap/2 + gap&width&1 }), integer, str)
	// ZFill takes a width, and puts zeros after any sign.
	ZFill  = define("ZFill", str, zFill, integer)
	Repeat = define("Repeat", str, repeat, integer)
)

// Cat joins any number of texts.
var Cat = Family.Define(&fn.Func{
	Name: "Cat", ReadsText: true,
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) { return str, convert(f, args, str) },
	Run:  func(c *fn.Call) column.Column { return cat(newBatch(c)) },
})

func cat(b *batch) column.Column {
	type part struct {
		data    []byte
		offsets []int64
		step    int // 0 for a constant
	}
	parts, size := append(make([]part, 0, len(b.Args)), part{b.data, b.offsets, 1}), len(b.all())
	for _, arg := range b.Args[1:] {
		x := vec.Plain(b.Arena, arg)
		own := x.Data[x.Offsets[0]:x.Offsets[x.Len]]
		if x.Len > 1 {
			parts, size = append(parts, part{x.Data, x.Offsets, 1}), size+len(own)
		} else {
			parts, size = append(parts, part{padded(mem.String(own)), []int64{0, int64(len(own))}, 0}), size+b.Len*len(own)
		}
	}
	out, offsets := mem.Take[byte](b.Arena, size+shortPart)[:0], mem.Take[int64](b.Arena, b.Len+1)
	offsets[0] = 0
	for row := range b.Len {
		for i := 0; i < len(parts) && (b.valid == nil || b.valid.Get(row)); i++ {
			p := &parts[i]
			start, end := p.offsets[row*p.step], p.offsets[row*p.step+1]
			out = appendPart(out, p.data[start:], int(end-start))
		}
		offsets[row+1] = int64(len(out))
	}
	return column.Column{Type: str, Len: b.Len, Valid: b.valid, Data: out, Offsets: offsets}
}

const mostGrowth = 1 << 20

// repeated appends n copies of s for a row.
func (b *batch) repeated(dst []byte, row int, s string, n int64) []byte {
	switch {
	case n <= 0 || s == "":
	case n > 1 && (n > mostGrowth || (n-1)*int64(len(s)) > mostGrowth):
		b.Fail(row, "would grow by more than the limit of 1 MiB for a")
	case len(s) == 1:
		end := len(dst) + int(n)
		for len(dst) < end {
			dst = binary.LittleEndian.AppendUint64(dst, uint64(s[0])*lowBits)
		}
		dst = dst[:end]
	default:
		for range n {
			dst = append(dst, s...)
		}
	}
	return dst
}

// gap returns how many characters s lacks of a width.
func gap(s string, width int64, ascii bool) int64 {
	size := int64(len(s))
	if !ascii {
		size = int64(characters(s))
	}
	return max(width, size) - size
}

func padding(onLeft func(gap, width int64) int64) func(*batch) column.Column {
	return func(b *batch) column.Column {
		widths, fills, ascii := b.integers(1), b.texts(2), b.isASCII()
		return b.write(func(dst []byte, row int, s string) []byte {
			fill, all := fills.at(row), gap(s, widths.at(row), ascii)
			left := onLeft(all, widths.at(row))
			return b.repeated(append(b.repeated(dst, row, fill, left), s...), row, fill, all-left)
		})
	}
}

func zFill(b *batch) column.Column {
	widths, ascii := b.integers(1), b.isASCII()
	return b.write(func(dst []byte, row int, s string) []byte {
		zeros := gap(s, widths.at(row), ascii)
		if s != "" && (s[0] == '-' || s[0] == '+') {
			dst, s = append(dst, s[0]), s[1:]
		}
		return append(b.repeated(dst, row, "0", zeros), s...)
	})
}

func repeat(b *batch) column.Column {
	counts := b.integers(1)
	return b.write(func(dst []byte, row int, s string) []byte { return b.repeated(dst, row, s, counts.at(row)) })
}
