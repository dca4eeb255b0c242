package parquet

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// texts is how a text column of the result is kept: as codes into a vocabulary
// for each worker, until one of them finds that its values hardly repeat.
type texts struct {
	vocabularies []*vocabulary
	plain        atomic.Bool
	// pool, if set, passes the one vocabulary from read to read. The parts of a
	// stream then share codes, and the engine translates each text once.
	pool *sync.Pool
	// room, unless 0, is about the bytes of a column whose pages take turns.
	room int
	last *turn
}

// vocabulary numbers the texts of the chunks that one worker reads.
type vocabulary struct {
	*hashtab.Interner
	rows    int // that were present
	checked int // texts known to be UTF-8
}

func newVocabulary(t dtype.Type) *vocabulary { return &vocabulary{Interner: hashtab.NewInterner(t)} }

func (d *decoder) vocabulary() *vocabulary {
	v := &d.out.vocabularies[d.worker]
	if *v == nil && d.out.pool != nil {
		*v, _ = d.out.pool.Get().(*vocabulary)
	}
	if *v == nil {
		*v = newVocabulary(d.typ)
	}
	return *v
}

// keepVocabulary pools the vocabulary unless it has outgrown the parts that it would come with.
func (o *output) keepVocabulary() {
	const maxBytes = 16 << 20
	if o.pool == nil || o.plain.Load() {
		return
	}
	if v := o.vocabularies[0]; v != nil && v.Len() <= o.rows && v.Size() <= maxBytes {
		o.pool.Put(v)
	}
}

// reconsider gives up on codes if they do not pay. A dictionary page puts
// the vocabulary ahead of the rows, so it waits until that page is used up.
func (d *decoder) reconsider() {
	if v := d.out.vocabularies[d.worker]; v != nil && !v.Pays(v.rows) {
		d.out.plain.Store(true)
	}
}

// learnTexts takes in the entries of a dictionary page.
func (d *decoder) learnTexts(ctx context.Context, entries values) error {
	// Where the page's size already tells, spare the work of finding out that codes do not pay.
	const many = 1 << 19
	n := len(entries.starts)
	if d.rows >= min(batchRows, d.out.rows) && n >= d.rows-d.rows/256 || n > max(many, d.out.rows/8) {
		d.out.plain.Store(true)
	}
	if d.out.plain.Load() {
		d.entries = entries.text(&d.perChunk, d.typ)
		return checkUTF8(&d.entries)
	}
	d.vocabulary().rows += d.earlier // which brought some of the entries
	d.recode = mem.Take[uint32](&d.perChunk, n)
	for codes := range slices.Chunk(d.recode, batchRows) {
		if err := errors.Join(ctx.Err(), d.vocabulary().intern(codes, entries.take(len(codes), 0))); err != nil {
			return err
		}
	}
	return nil
}

func (v *vocabulary) intern(codes []uint32, texts values) error {
	hashtab.Intern(v.Interner, codes, texts.data, texts.starts, texts.ends)
	added := v.Dictionary().Values.Slice(v.checked, v.Len())
	v.checked = v.Len()
	return checkUTF8(&added)
}

// readTexts gives batch its present values, which are either codes of the dictionary page or stored.
func (d *decoder) readTexts(batch *column.Column, codes []uint32, stored values) (err error) {
	present := batch.Len - batch.Missing()
	switch {
	case present == 0:
		*batch = vec.Missing(nil, d.typ, batch.Len)
		return nil
	case codes != nil && d.recode == nil:
		if int(slices.Max(codes)) >= d.entries.Len {
			return errCode
		}
		spreadTexts(nil, batch, vec.Take(d.out.Arena, &d.entries, codes))
		return nil
	case codes == nil && d.out.plain.Load():
		spreadTexts(nil, batch, stored.text(d.out.Arena, d.typ))
		return checkUTF8(batch)
	}
	v, dense := d.vocabulary(), d.place(batch, present, 4)
	if v.rows += present; codes != nil {
		err = lookUp(dense, mem.Cast[byte](d.recode), codes, 4)
	} else {
		err = v.intern(mem.Cast[uint32](dense), stored)
		d.reconsider()
	}
	spread(batch, dense, 4)
	batch.Dict = v.Dictionary()
	return err
}

// spreadTexts gives the batch's present rows the texts of dense, and keeps its memory.
func spreadTexts(a *mem.Arena, batch *column.Column, dense column.Column) {
	if batch.Data, batch.Offsets = dense.Data, dense.Offsets; batch.Valid == nil {
		return
	}
	batch.Valid, batch.Offsets = mem.Clone(batch.Valid), mem.Take[int64](a, batch.Len+1)
	next := uint64(0)
	for row := range batch.Len {
		batch.Offsets[row] = dense.Offsets[next]
		next += batch.Valid[row>>6] >> (row & 63) & 1
	}
	batch.Offsets[batch.Len] = dense.Offsets[next]
}

func checkUTF8(c *column.Column) error {
	if dataset.CheckText(c) != nil {
		return damaged("a string is not UTF-8")
	}
	return nil
}
