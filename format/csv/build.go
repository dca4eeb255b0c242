package csv

import (
	"context"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// builder makes one column. It parses chunks into a draft of the type that the evidence
// so far suggests, and starts a new draft when that changes.
type builder struct {
	*pass
	dtype.Field // the type is Null unless it is declared
	col         int
	dialect     *dialect

	mu    sync.Mutex
	found evidence
	draft *draft
}

// draft is a column of one type under construction.
type draft struct {
	typ   dtype.Type
	mark  byte // the decimal mark of floats
	parts *vec.Assembler
	done  []bool // by chunk
	text  *textDraft
}

// note adds evidence, and returns all there is and the draft that suits it.
func (b *builder) note(e evidence) (evidence, *draft) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.found |= e
	typ, mark := b.Type, byte(0)
	if typ == dtype.Null {
		typ = b.dialect.typ(b.found)
	}
	switch typ {
	case b.Type:
		mark = b.dialect.decimal
	case dtype.Float64:
		mark = b.dialect.mark(b.found)
	}
	if b.draft != nil && b.draft.typ == typ && b.draft.mark == mark {
		return b.found, b.draft
	}
	b.draft = &draft{typ: typ, mark: mark, done: make([]bool, len(b.chunks))}
	if b.keep {
		parts, _ := vec.NewAssemblers([]dtype.Field{{Type: typ}}, b.rows()) // the pass has checked the size
		b.draft.parts = &parts[0]
	}
	if b.keep && typ.IsText() {
		b.draft.text = newTextDraft(b.pass, typ, b.draft.parts)
	}
	return b.found, b.draft
}

// add parses the cells of chunk i. It returns the first row that does not fit a declared type, or -1.
func (b *builder) add(c *fields, worker, i int) (misfit int) {
	declared, found := b.Type != dtype.Null, evidence(0)
	if !declared {
		found = c.probe(0, sawValue)
	}
	found, d := b.note(found)
	for {
		out := column.Column{Type: d.typ, Len: c.Len()}
		switch {
		case d.typ.IsText() && !declared:
			found = c.probe(found, 0) // long integers and 1,234 are text only until a fraction turns up
		case !d.typ.IsText():
			out.Data = b.place(d, c, i)
			if found, misfit = c.parse(&out, d.mark, declared); misfit >= 0 {
				return misfit
			}
		}
		tried := d
		if found, d = b.note(found); d != tried {
			continue
		}
		switch d.done[i] = true; {
		case d.text != nil:
			d.text.add(c, worker, i)
		case b.keep:
			d.parts.Put(b.firsts[i], &out)
		}
		return -1
	}
}

// place returns the memory for the values of chunk i.
func (b *builder) place(d *draft, c *fields, i int) []byte {
	switch {
	case d.typ == dtype.Bool:
		return mem.Cast[byte](vec.NoBits(c.Arena, c.Len()))
	case b.keep:
		return d.parts.Place(b.firsts[i], c.Len(), d.typ.Width())
	}
	return mem.Take[byte](c.Arena, c.Len()*d.typ.Width())
}

// finish returns the column, once every chunk is done.
func (d *draft) finish(ctx context.Context) (column.Column, error) {
	if d.text == nil || !d.text.unique {
		return d.parts.Finish(ctx)
	}
	plain := d.text.plain
	if plain.Missing() == 0 {
		plain.Valid = nil
	}
	return plain, nil
}
