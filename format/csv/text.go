package csv

import (
	"slices"
	"sync"

	"github.com/quolldf/quoll/format/internal/cells"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// textDraft builds a text column as codes until its values prove to repeat too little. From then
// on it copies each chunk straight to its final place, if the sizes of the chunks before it are
// known. The others are read again at the end, which spares a second copy of the text.
type textDraft struct {
	*pass
	typ          dtype.Type
	codes        *vec.Assembler
	dictionaries []cells.Dictionary // by worker

	mu      sync.Mutex
	unique  bool
	sizes   []int64 // by chunk, or -1
	offsets []int64 // where the chunks start, as far as that is known
	placed  []bool  // by chunk
	plain   column.Column
}

func newTextDraft(p *pass, typ dtype.Type, codes *vec.Assembler) *textDraft {
	return &textDraft{
		pass: p, typ: typ, codes: codes, dictionaries: make([]cells.Dictionary, p.workers),
		sizes: slices.Repeat([]int64{-1}, len(p.chunks)), offsets: []int64{0}, placed: make([]bool, len(p.chunks)),
	}
}

func (d *textDraft) add(c *fields, worker, i int) {
	out := column.Column{Type: d.typ, Len: c.Len()}
	unique, start := d.claim(i, c.dropMarkers(&out), vec.Present(c.Arena, &out))
	switch {
	case !unique:
		d.encode(c, &out, &d.dictionaries[worker], d.firsts[i])
	case start >= 0:
		c.CopyTo(d.plain.Data[:start+d.sizes[i]], start, d.plain.Offsets[d.firsts[i]+1:])
	}
}

// claim records the size of chunk i. For unique text it returns where the chunk goes, or -1 if it must wait.
func (d *textDraft) claim(i int, size int64, present column.Bitmap) (unique bool, start int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sizes[i] = size
	for known := len(d.offsets) - 1; known < len(d.sizes) && d.sizes[known] >= 0; known++ {
		d.offsets = append(d.offsets, d.offsets[known]+d.sizes[known])
	}
	if !d.unique || i+1 >= len(d.offsets) {
		return d.unique, -1
	}
	if d.plain.Offsets == nil {
		// The column's share of the bytes so far predicts its size. Room that stays untouched costs no memory.
		share := float64(d.offsets[i+1]) / float64(byteSize(d.chunks[:i+1]))
		d.reserve(int64(min(1, 1.2*share) * float64(byteSize(d.chunks))))
	}
	if d.offsets[i+1] > int64(len(d.plain.Data)) {
		return true, -1
	}
	d.plain.Valid.OrAt(d.firsts[i], present)
	d.placed[i] = true
	return true, d.offsets[i]
}

func (d *textDraft) reserve(size int64) {
	if d.plain.Offsets == nil {
		d.plain = column.Column{Type: d.typ, Len: d.rows(), Valid: vec.NoBits(nil, d.rows()), Offsets: mem.Make[int64](d.rows() + 1)}
		d.plain.Offsets[0] = 0
	}
	data := mem.Make[byte](int(size))
	copy(data, d.plain.Data)
	d.plain.Data = data
}

// fit gives unique text its exact size, once all chunks are measured.
func (d *textDraft) fit() {
	size, room := d.offsets[len(d.chunks)], int64(len(d.plain.Data))
	if d.plain.Offsets == nil || room < size || room > 2*size {
		d.reserve(size)
	}
	d.plain.Data = d.plain.Data[:size]
}

func (d *textDraft) encode(c *fields, out *column.Column, dict *cells.Dictionary, first int) {
	if out.Missing() == out.Len {
		*out = vec.Missing(c.Arena, d.typ, out.Len)
		d.codes.Put(first, out)
		return
	}
	out.Data = d.codes.Place(first, out.Len, 4)
	dict.Encode(out, &c.Spans)
	d.codes.Put(first, out)
	if !dict.Pays(d.rows()) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.unique = true
	}
}

// dropMarkers empties the missing cells of a text column, and returns the bytes of the others.
func (c *fields) dropMarkers(out *column.Column) (size int64) {
	data, ends, lengths := c.Data, c.Ends[:len(c.Starts)], &c.lengths
	for row, start := range c.Starts {
		n := ends[row] - start
		if lengths[data[start]]>>(n&63)&1 != 0 && c.isMissing(c.At(row), c.quoted(row)) {
			c.Drop(out, row)
			ends[row], n = start, 0
		}
		size += int64(n)
	}
	return size
}
