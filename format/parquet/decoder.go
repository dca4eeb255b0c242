package parquet

import (
	"context"
	"io"
	"math/bits"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// batchRows is how many rows go through each step together, so that they stay in the cache.
const batchRows = 8192

// decoder is one goroutine's means of turning pages into rows of the result.
type decoder struct {
	worker int
	span
	pages pageReader
	scout scout
	// Each arena lasts as long as its name says.
	perChunk, perPage, perBatch mem.Arena

	dictionary
	codes  [batchRows + 16]uint32
	runs   runs   // of a page of codes
	values values // of any other page
}

// dictionary is the dictionary page of a chunk, in the column's type.
type dictionary struct {
	of      *chunk
	into    *output
	entries column.Column
	hasNaN  bool
	// recode, if set, stands in for the entries of a text column: it has their codes in the worker's vocabulary.
	recode []uint32
}

var (
	errNoDictionary = damaged("the dictionary page is missing")
	errCode         = damaged("a code is beyond the end of the dictionary")
)

var decoders = sync.Pool{New: func() any { return new(decoder) }}

func newDecoder(worker int) *decoder {
	d := decoders.Get().(*decoder)
	d.worker, d.pages.scout = worker, &d.scout
	return d
}

func (d *decoder) free() {
	d.span, d.dictionary = span{}, dictionary{}
	d.pages.reset(nil, nil, 0, 0)
	d.scout.start(nil, nil)
	decoders.Put(d)
}

func (d *decoder) decode(ctx context.Context, r io.ReaderAt, s span) error {
	if d.span = s; s.strands != nil {
		return readNested(ctx, r, s)
	} else if s.typ == dtype.Null && s.out.levels == nil {
		missing := vec.Missing(nil, s.out.typ, s.n)
		s.out.Adopt(s.at, &missing)
		return nil
	}
	if s.earlier > 0 && s.coded && (d.of != s.chunk || d.into != s.out) {
		d.pages.reset(r, s.chunk, s.start, s.start)
		if err := d.pages.next(ctx, 0); err != nil {
			return err
		}
		if err := d.readDictionary(ctx); err != nil {
			return err
		}
	}
	if d.pages.reset(r, s.chunk, s.from, s.to); s.scouted() {
		d.pages.ahead = s.from // the scout reads the bodies
	}
	for end := s.at + s.n; d.at < end; {
		err := d.pages.next(ctx, end-d.at)
		switch {
		case err != nil:
		case d.pages.header.Type == format.DictionaryPage && d.typ != dtype.Null:
			err = d.readDictionary(ctx)
		case d.pages.rows > 0:
			err = d.readRows(ctx)
		default:
			d.pages.skip()
		}
		if err != nil {
			return err
		}
	}
	if s.typ.IsText() && s.n == s.rows {
		d.reconsider()
	}
	return nil
}

func (d *decoder) readDictionary(ctx context.Context) error {
	h := &d.pages.header.Dictionary
	if d.typ == dtype.Bool || h.Encoding != format.Plain && !usesDictionary(h.Encoding) {
		return unsupportedEncoding(h.Encoding, d.physical)
	}
	if h.Values < 0 || d.pages.header.Type != format.DictionaryPage {
		return errNoDictionary
	}
	d.perChunk.Reset()
	d.perPage.Reset()
	_, data, err := d.pages.body(ctx, &d.perPage)
	if err != nil {
		return err
	}
	n := int(h.Values)
	v, err := d.decodeValues(&d.perPage, format.Plain, data, n)
	if err != nil {
		return err
	}
	if d.dictionary = (dictionary{of: d.chunk, into: d.out}); d.typ.IsText() {
		return d.learnTexts(ctx, v)
	}
	d.entries = column.Column{Type: d.typ, Len: n, Data: mem.Take[byte](&d.perChunk, n*d.typ.Width())}
	if err := d.convert(d.entries.Data, v); err != nil {
		return err
	}
	d.entries.Bounds, d.hasNaN = vec.Measure(&d.entries), hasNaN(&d.entries)
	return nil
}

// readLevels returns which rows of the page are present, or nil for all, and the bytes of their values.
func (d *decoder) readLevels(ctx context.Context) (valid column.Bitmap, data []byte, err error) {
	h, n := &d.pages.header, d.pages.rows
	levels, data, err := d.pages.body(ctx, &d.perPage)
	switch {
	case err != nil || d.defined == 0:
		return nil, data, err
	case d.out.levels != nil:
		return d.readNestedLevels(levels, data)
	case h.Type == format.DataPageV2:
		levels = levels[h.V2.RepetitionSize:]
	case h.V1.LevelEncoding == format.RLE:
		if levels, data, err = cutSized(data); err != nil {
			return nil, nil, err
		}
	case h.V1.LevelEncoding == format.BitPacked: // highest bit first
		levels = data[:min((n+7)/8, len(data))]
		for i, b := range levels {
			levels[i] = bits.Reverse8(b)
		}
		valid, err = copyBits(&d.perPage, levels, n)
		return valid, data[len(levels):], err
	default:
		return nil, nil, damaged("levels in encoding %d", h.V1.LevelEncoding)
	}
	valid, err = decodeBits(&d.perPage, levels, n)
	return valid, data, err
}

func (d *decoder) readRows(ctx context.Context) error {
	d.perPage.Reset()
	valid, data, err := d.readLevels(ctx)
	if err != nil {
		return err
	}
	page := column.Column{Type: d.typ, Len: d.pages.rows, Valid: valid}
	present := page.Len - page.Missing()
	if present == page.Len {
		page.Valid = nil
	}
	coded := usesDictionary(d.pages.encoding) && present > 0
	switch {
	case d.typ == dtype.Null:
		d.out.Adopt(d.at, new(vec.Missing(nil, d.typ, page.Len)))
		d.at += page.Len
		return nil
	case d.typ == dtype.Bool:
		return d.readBools(page, present, data)
	case !coded:
		d.values, err = d.decodeValues(&d.perPage, d.pages.encoding, data, present)
	case d.of != d.chunk:
		err = errNoDictionary
	case len(data) == 0 || data[0] > 32:
		err = errShort
	default:
		d.runs = runs{data: data[1:], width: int(data[0]), buffer: d.codes[:]}
	}
	if err == nil && d.turn != nil && !coded && present > 0 && d.out.plain.Load() {
		if placed, err := d.placeTexts(ctx, &page); placed || err != nil {
			return err
		}
	}
	waiting, size := d.turn != nil && d.turn.end < 0, int64(0)
	for lo := 0; lo < page.Len && err == nil; lo += batchRows {
		d.perBatch.Reset()
		hi := min(lo+batchRows, page.Len)
		batch := column.Column{Type: d.typ, Len: hi - lo, Valid: page.Valid.Slice(lo, hi)}
		if err = d.readBatch(&batch, coded); err == nil {
			d.out.Adopt(d.at, &batch)
			if d.at, err = d.at+batch.Len, ctx.Err(); waiting {
				size += spelledSize(&batch)
			}
		}
	}
	if waiting && err == nil {
		_, err = d.turn.take(ctx, size)
	}
	return err
}

func (d *decoder) readBools(page column.Column, present int, data []byte) (err error) {
	var dense column.Bitmap
	switch e := d.pages.encoding; {
	case e == format.Plain || present == 0:
		dense, err = copyBits(&d.perPage, data, present)
	case e == format.RLE:
		if data, _, err = cutSized(data); err == nil {
			dense, err = decodeBits(&d.perPage, data, present)
		}
	default:
		err = unsupportedEncoding(e, d.physical)
	}
	if err != nil {
		return err
	}
	if page.Data = mem.Cast[byte](dense); page.Valid != nil {
		page.Data = mem.Cast[byte](spreadBits(&d.perPage, dense, page.Valid))
	}
	d.out.Put(d.at, &page)
	d.at += page.Len
	return nil
}

// readBatch gives batch, which has its length and validity, the page's next values.
func (d *decoder) readBatch(batch *column.Column, coded bool) (err error) {
	var (
		codes  []uint32
		stored values
	)
	present := batch.Len - batch.Missing()
	if !coded {
		stored = d.values.take(present, d.size)
	} else if codes, err = d.runs.next(present); err != nil {
		return err
	}
	if d.typ.IsText() {
		return d.readTexts(batch, codes, stored)
	}
	dense := d.place(batch, present, d.typ.Width())
	if coded {
		batch.Bounds, err = d.entries.Bounds, lookUp(dense, d.entries.Data, codes, d.typ.Width())
	} else if err = d.convert(dense, stored); err == nil {
		batch.Bounds = vec.Measure(&column.Column{Type: d.typ, Len: present, Data: dense})
	}
	spread(batch, dense, d.typ.Width())
	if !coded || d.hasNaN {
		vec.DropNaN(&d.perBatch, batch)
	}
	return err
}

// place gives batch its final memory, and returns where to put its present values side by side.
func (d *decoder) place(batch *column.Column, present, width int) []byte {
	if batch.Data = d.out.Place(d.at, batch.Len, width); batch.Valid == nil {
		return batch.Data
	}
	return mem.Take[byte](&d.perBatch, present*width)
}

func hasNaN(c *column.Column) bool {
	return c.Type == dtype.Float64 && simd.HasNaN(column.Values[float64](c)) ||
		c.Type == dtype.Float32 && simd.HasNaN(column.Values[float32](c))
}
