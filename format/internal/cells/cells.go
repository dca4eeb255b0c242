// Package cells turns stretches of a file's text into the values of a column.
package cells

import (
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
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

// CopyTo puts the cells one after another in data, which starts at offset in its column, and sets where they end.
func (s *Spans) CopyTo(data []byte, offset int64, ends []int64) {
	switch mean := len(data) / max(1, s.Len()); {
	case mean <= 10:
		copyWhole[[16]byte](s, data, offset, ends)
	case mean <= 40:
		copyWhole[[64]byte](s, data, offset, ends)
	default:
		copyWhole[[192]byte](s, data, offset, ends)
	}
}

// copyWhole moves most texts as one stride, without a branch on their length.
func copyWhole[Stride [16]byte | [64]byte | [192]byte](s *Spans, data []byte, offset int64, ends []int64) {
	var whole Stride
	from, cellEnds, at := s.Data, s.Ends[:len(s.Starts)], 0
	for row, start := range s.Starts {
		n := int(cellEnds[row] - start)
		if n <= len(whole) && at+len(whole) <= len(data) && int(start)+len(whole) <= len(from) {
			whole = *(*Stride)(unsafe.Pointer(&from[start])) // going through a variable avoids a call
			*(*Stride)(unsafe.Pointer(&data[at])) = whole
		} else {
			copy(data[at:], from[start:cellEnds[row]])
		}
		at += n
		ends[row] = offset + int64(at)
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
