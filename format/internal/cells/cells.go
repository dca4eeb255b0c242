// Package cells turns stretches of a file's text into the values of a column.
package cells

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Spans are the cells of one column of a chunk. Each lies simd.Margin bytes inside Data.
type Spans struct {
	Data         []byte
	Starts, Ends []uint32
	Arena        *mem.Arena
}

// Len returns the number of cells.
func (s *Spans) Len() int { return len(s.Starts) }

// At returns a cell.
func (s *Spans) At(row int) []byte { return s.Data[s.Starts[row]:s.Ends[row]] }

// Drop makes a row of out missing.
func (s *Spans) Drop(out *column.Column, row int) {
	if out.Valid == nil {
		out.Valid = vec.NewBitmap(s.Arena, out.Len).Fill(out.Len)
	}
	out.Valid.Clear(row)
}

// CopyTo puts the cells one after another in data from offset, and sets where they end. It may write anything to the rest of data.
func (s *Spans) CopyTo(data []byte, offset int64, ends []int64) {
	ends = ends[:s.Len()]
	if _, fit := simd.Spans(ends, s.Starts, s.Ends); fit {
		simd.CopySpans(data, offset, s.Data, ends)
		return
	}
	for row := range ends {
		offset += int64(copy(data[offset:], s.At(row)))
		ends[row] = offset
	}
}

// Dictionary is the distinct texts that one goroutine has met in a column.
type Dictionary struct {
	interner *hashtab.Interner
	rows     int
}

// Encode makes out, which has room for codes and some rows present, codes into the dictionary. It moves the spans of missing rows.
func (d *Dictionary) Encode(out *column.Column, s *Spans) {
	if d.interner == nil {
		d.interner = hashtab.NewInterner(out.Type)
	}
	for present := range out.Valid.Ones() { // stands in for missing rows, which must add no value
		for row := range out.Valid.Zeros(out.Len) {
			s.Starts[row], s.Ends[row] = s.Starts[present], s.Ends[present]
		}
		break
	}
	hashtab.Intern(d.interner, out.Codes(), s.Data, s.Starts, s.Ends)
	out.Dict = d.interner.Dictionary()
	vec.ZeroMissing(out)
	d.rows += out.Len - out.Missing()
}

// Pays reports whether the dictionary is worth keeping up for a column of this many rows in all.
func (d *Dictionary) Pays(total int) bool {
	const few, large = 1 << 10, 8 << 20
	in := d.interner
	return in == nil || in.Pays(d.rows) && in.Len() <= max(few, total/4) && (in.Size() < large || in.Len() <= d.rows/2)
}

// Resize returns n values with undefined contents, in the memory of s if it has room.
func Resize[S ~[]T, T any](s S, n int) S {
	if n > cap(s) {
		s = mem.Make[T](n + min(n/8, 1<<16))
	}
	return s[:n]
}
