// Package strs defines the functions of text. A missing argument gives a missing result.
// Positions and lengths count code points from zero. Any argument but a regular expression may be a column.
package strs

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Family lists them.
var Family fn.Family

// Short names for signatures.
var (
	str     = dtype.String
	integer = dtype.Int64
	boolean = dtype.Bool
	list    = dtype.List(dtype.String)
)

// define makes a function of a text and further parameters.
func define(name string, result dtype.Type, kernel func(*batch) column.Column, parameters ...dtype.Type) *fn.Func {
	parameters = append([]dtype.Type{str}, parameters...)
	bind := func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		if len(args) != len(parameters) {
			return result, fmt.Errorf("%w: %s takes %d arguments, not %d", dtype.ErrType, name, len(parameters), len(args))
		}
		for i := range args {
			if err := convert(f, args[i:i+1], parameters[i]); err != nil {
				return result, err
			}
		}
		return result, nil
	}
	return Family.Define(&fn.Func{Name: name, Bind: bind, Run: func(c *fn.Call) column.Column { return kernel(newBatch(c)) }, ReadsText: true})
}

// convert turns all of args into texts or into integers.
func convert(f *fn.Func, args []*fn.Term, to dtype.Type) error {
	for i, arg := range args {
		t := arg.Type
		if t != to && t != dtype.Null && (to != integer || !t.IsInteger()) {
			return fmt.Errorf("%w; it needs %s there", fn.WrongTypes(f, args[i:i+1]), to)
		}
		args[i] = fn.Converted(arg, to)
	}
	return nil
}

// batch is a call with its first argument spelled out.
type batch struct {
	*fn.Call
	data    []byte
	offsets []int64
	// valid has the rows where all arguments are present. The others have no text.
	valid column.Bitmap
}

func newBatch(c *fn.Call) *batch {
	x := vec.Plain(c.Arena, c.Arg(0))
	b := &batch{c, x.Data, x.Offsets, x.Valid}
	gaps := false
	for i := 1; i < len(c.Args); i++ {
		if c.Args[i].Missing() > 0 {
			b.valid, gaps = vec.Both(c.Arena, b.valid, c.Arg(i).Valid), true
		}
	}
	if gaps {
		x = b.cut(func(_ int, s string) (int, int) { return 0, len(s) })
		b.data, b.offsets = x.Data, x.Offsets
	}
	return b
}

func (b *batch) at(row int) string { return mem.String(b.data[b.offsets[row]:b.offsets[row+1]]) }

// all returns the bytes of all rows.
func (b *batch) all() []byte { return b.data[b.offsets[0]:b.offsets[b.Len]] }

// texts is an argument that may have one row for all.
type texts struct {
	varying  *column.Column
	constant string
}

func (b *batch) texts(arg int) texts {
	if x := b.Args[arg]; x.Len > 1 {
		return texts{varying: x}
	} else if x.Has(0) {
		return texts{constant: mem.String(x.Bytes(0))}
	}
	return texts{}
}

func (t texts) at(row int) string {
	if t.varying == nil {
		return t.constant
	}
	return t.read(row)
}

//go:noinline
func (t texts) read(row int) string { return mem.String(t.varying.Bytes(row)) }

type integers []int64

func (b *batch) integers(arg int) integers { return column.Values[int64](b.Args[arg]) }

func (n integers) at(row int) int64 { return n[min(row, len(n)-1)] }

// isASCII reports whether each byte of the batch is a character.
func (b *batch) isASCII() bool { return simd.IsASCII(b.all()) }

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

// test returns what f says of each row.
func (b *batch) test(f func(row int, s string) bool) column.Column {
	out := vec.NewBitmap(b.Arena, b.Len)
	for w := range out {
		word := uint64(0)
		for row := w * 64; row < min(w*64+64, b.Len); row++ {
			word |= simd.Bit(f(row, b.at(row))) << (row & 63)
		}
		out[w] = word
	}
	return column.OfBits(b.Len, vec.Both(b.Arena, out, b.valid), b.valid)
}

// count returns the number that f finds in each row.
func (b *batch) count(f func(row int, s string) int) column.Column {
	out := mem.Take[int64](b.Arena, b.Len)
	for row := range out {
		out[row] = int64(f(row, b.at(row)))
	}
	return fn.Result(b.Call, out, b.valid)
}

// none is the start of a part that does not exist.
const none = -1

// cut returns the bytes start to end of each row, and a missing value where start is none.
func (b *batch) cut(f func(row int, s string) (start, end int)) column.Column {
	starts, ends := mem.Take[int64](b.Arena, b.Len), mem.Take[int64](b.Arena, b.Len)
	var absent column.Bitmap
	for row := range starts {
		start, end := f(row, b.at(row))
		if start == none {
			if start, end = 0, 0; absent == nil {
				absent = vec.NoBits(b.Arena, b.Len)
			}
			absent.Set(row)
		}
		starts[row], ends[row] = b.offsets[row]+int64(start), b.offsets[row]+int64(end)
	}
	out := b.parts(starts, ends)
	if absent != nil {
		out.Valid = vec.Both(b.Arena, b.valid, vec.Not(b.Arena, absent, b.Len))
	}
	return out
}

// parts returns the bytes of data from starts[row] to ends[row] for each present row.
func (b *batch) parts(starts, ends []int64) column.Column {
	for row := range b.valid.Zeros(b.Len) {
		ends[row] = starts[row]
	}
	out := column.Column{Type: str, Len: b.Len, Valid: b.valid}
	out.Data, out.Offsets = vec.JoinText(b.Arena, b.data, starts, ends)
	return out
}

// write returns the text that f appends for each present row.
func (b *batch) write(f func(dst []byte, row int, s string) []byte) column.Column {
	data, offsets := mem.Take[byte](b.Arena, len(b.all())*5/2+16*b.Len)[:0], mem.Take[int64](b.Arena, b.Len+1)
	offsets[0] = 0
	for row := range b.Len {
		if b.valid == nil || b.valid.Get(row) {
			data = f(data, row, b.at(row))
		}
		offsets[row+1] = int64(len(data))
	}
	return column.Column{Type: str, Len: b.Len, Valid: b.valid, Data: data, Offsets: offsets}
}

// rewritten returns the rows cut from other data, which is as long as all their own.
func (b *batch) rewritten(data []byte) column.Column {
	offsets := vec.Rebased(b.Arena, &column.Column{Len: b.Len, Offsets: b.offsets})
	return column.Column{Type: str, Len: b.Len, Valid: b.valid, Data: data, Offsets: offsets}
}

// Only the functions that can make text much longer, or that search for groups, have a limit to fail on.
func init() {
	limited := []*fn.Func{PadLeft, PadRight, Center, ZFill, Repeat, CountMatches, Extract, FindAll, ReplaceMatches, SplitMatches, SplitMatchesPart}
	for _, f := range Family {
		f.Infallible = !slices.Contains(limited, f)
	}
}
