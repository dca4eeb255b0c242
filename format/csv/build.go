package csv

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// builder makes one column. It parses chunks into a draft of the type that the evidence
// so far suggests, and starts a new draft when that changes.
type builder struct {
	*pass
	dtype.Field // the type is Null unless it is declared
	col         int

	mu    sync.Mutex
	found evidence
	draft *draft
}

// draft is a column of one type under construction.
type draft struct {
	typ   dtype.Type
	parts *vec.Assembler
	done  []bool // by chunk

	// Text starts out as codes, and each worker has a dictionary of its own.
	dictionaries []dictionary
	unique       atomic.Bool // the values repeat too little for that
	// Unique text is measured first, so that it can be copied straight to its place.
	offsets []int64 // entry i+1 is the size of chunk i, and later its end
	plain   *column.Column
}

type dictionary struct {
	*hashtab.Interner
	rows int
}

// note adds evidence, and returns all there is and the draft that suits it.
func (b *builder) note(e evidence) (evidence, *draft) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.found |= e
	typ := b.Type
	if typ == dtype.Null {
		typ = b.found.typ(b.alone)
	}
	if b.draft != nil && b.draft.typ == typ {
		return b.found, b.draft
	}
	b.draft = &draft{typ: typ, done: make([]bool, len(b.chunks))}
	if b.keep {
		parts, _ := vec.NewAssemblers([]dtype.Field{{Type: typ}}, b.rows()) // the pass has checked the size
		b.draft.parts = &parts[0]
	}
	if b.keep && typ.IsText() {
		b.draft.dictionaries, b.draft.offsets = make([]dictionary, b.workers), make([]int64, len(b.chunks)+1)
	}
	return b.found, b.draft
}

// add parses the cells of chunk i. It returns the first row that does not fit a declared type, or -1.
func (b *builder) add(c *cells, worker, i int) (misfit int) {
	declared, found := b.Type != dtype.Null, evidence(0)
	if !declared {
		found = c.probe(0, sawValue)
	}
	found, d := b.note(found)
	for {
		out := column.Column{Type: d.typ, Len: c.len()}
		switch {
		case d.typ.IsText() && !declared:
			found = c.probe(found, 0) // long integers are text only until a fraction turns up
		case !d.typ.IsText():
			out.Data = b.place(d, c, i)
			if found, misfit = c.parse(&out, declared); misfit >= 0 {
				return misfit
			}
		}
		tried := d
		if found, d = b.note(found); d != tried {
			continue
		}
		switch d.done[i] = true; {
		case b.keep && d.typ.IsText():
			b.addText(d, c, &d.dictionaries[worker], i)
		case b.keep:
			d.parts.Put(b.firsts[i], &out)
		}
		return -1
	}
}

// place returns the memory for the values of chunk i.
func (b *builder) place(d *draft, c *cells, i int) []byte {
	switch {
	case d.typ == dtype.Bool:
		return mem.Cast[byte](vec.NoBits(c.arena, c.len()))
	case b.keep:
		return d.parts.Place(b.firsts[i], c.len(), d.typ.Width())
	}
	return mem.Take[byte](c.arena, c.len()*d.typ.Width())
}

func (b *builder) addText(d *draft, c *cells, dict *dictionary, i int) {
	out, first := column.Column{Type: d.typ, Len: c.len()}, b.firsts[i]
	size := c.dropMarkers(&out)
	if d.plain != nil {
		c.copyTo(d.plain.Data[d.offsets[i]:d.offsets[i+1]], d.offsets[i], d.plain.Offsets[first+1:])
		b.mu.Lock()
		defer b.mu.Unlock()
		d.plain.Valid.OrAt(first, vec.Present(c.arena, &out))
		return
	}
	if d.offsets[i+1] = size; d.unique.Load() {
		return
	}
	present := out.Len - out.Missing()
	if present == 0 {
		out = vec.Missing(c.arena, d.typ, out.Len)
		d.parts.Put(first, &out)
		return
	}
	if dict.Interner == nil {
		dict.Interner = hashtab.NewInterner(d.typ)
	}
	out.Data = d.parts.Place(first, out.Len, 4)
	c.intern(&out, dict.Interner)
	d.parts.Put(first, &out)
	if dict.rows += present; !dict.pays(b.rows()) {
		d.unique.Store(true)
	}
}

// pays reports whether the dictionary is worth keeping up for a column of this many rows in all.
func (d *dictionary) pays(total int) bool {
	const few, large = 1 << 10, 8 << 20
	return d.Pays(d.rows) && d.Len() <= max(few, total/4) && (d.Size() < large || d.Len() <= d.rows/2)
}

// makePlain turns a draft of unique text, whose chunks have all been measured, into room for them.
func (b *builder) makePlain() {
	d := b.draft
	for i := range d.done {
		d.offsets[i+1] += d.offsets[i]
	}
	d.plain = &column.Column{
		Type: d.typ, Len: b.rows(), Valid: vec.NoBits(nil, b.rows()),
		Data: mem.Make[byte](int(d.offsets[len(d.done)])), Offsets: mem.Make[int64](b.rows() + 1),
	}
	d.plain.Offsets[0], d.parts, d.done = 0, nil, make([]bool, len(d.done))
	clear(d.dictionaries)
}

func (d *draft) finish(ctx context.Context) (column.Column, error) {
	if d.plain == nil {
		return d.parts.Finish(ctx)
	}
	if d.plain.Missing() == 0 {
		d.plain.Valid = nil
	}
	return *d.plain, nil
}
