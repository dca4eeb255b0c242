package parquet

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/internal/mem"
)

// turn is a page's place in the queue of a large text column. Where its bytes go depends on all pages before it, so
// workers decompress pages side by side and then take turns to add up their sizes. That spares a second copy of the text.
type turn struct {
	before *turn
	end    int64 // in the column's bytes, or -1
	taken  chan struct{}
}

var errEarlierPage = errors.New("an earlier page could not be read")

// take waits for the page before, and returns where so many bytes start.
func (t *turn) take(ctx context.Context, size int64) (start int64, _ error) {
	if t.before != nil {
		select {
		case <-t.before.taken:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		if start = t.before.end; start < 0 {
			return 0, errEarlierPage
		}
	}
	t.end = start + size
	close(t.taken)
	return start, nil
}

// leave lets later pages go on if this one has failed.
func (t *turn) leave() {
	if t != nil && t.end < 0 {
		close(t.taken)
	}
}

// chooseQueues gives room to the text columns that are large and, by their first chunk, mostly spelled out in large pages.
func chooseQueues(ctx context.Context, spans []span, outputs []output) error {
	const leastBytes, leastPage, perPlainRow, mostRatio = 2 << 20, 64 << 10, 5, 64
	for i := range outputs {
		out, size := &outputs[i], int64(0)
		if !out.typ.IsText() {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(spans), func(s span) bool { return s.out != out })
		for _, s := range own {
			if !s.hasPages() || s.file.Remote || s.typ != out.typ {
				size = 0
				break
			}
			size += min(s.FullSize, mostRatio*s.Size)
		}
		if size < max(leastBytes, perPlainRow*int64(out.rows)) {
			continue
		}
		err := own[0].file.Use(ctx, func(r io.ReaderAt) error {
			pages, err := cut(ctx, r, own[0], 1)
			if n := len(pages); err == nil && !pages[n/2].coded && own[0].FullSize >= leastPage*int64(n) {
				out.room = int(size)
			}
			return nil // decoding explains any fault
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// queue gives turns to the spans of columns with room, which are one page each.
func queue(spans []span) {
	for i := range spans {
		if s := &spans[i]; s.out.room > 0 {
			s.turn = &turn{before: s.out.last, end: -1, taken: make(chan struct{})}
			s.out.last = s.turn
		}
	}
}

// placeTexts puts the page's values in their final place, and reports whether there was room.
func (d *decoder) placeTexts(ctx context.Context, page *column.Column) (placed bool, _ error) {
	start, err := d.turn.take(ctx, d.values.size())
	room := d.out.TextRoom(d.out.room)
	if err != nil || d.turn.end > int64(len(room)) {
		return false, err
	}
	for lo := 0; lo < page.Len; lo += batchRows {
		d.perBatch.Reset()
		hi := min(lo+batchRows, page.Len)
		batch := column.Column{Type: d.typ, Len: hi - lo, Valid: page.Valid.Slice(lo, hi)}
		present := batch.Len - batch.Missing()
		v, offsets := d.values.take(present, 0), mem.Take[int64](&d.perBatch, present+1)
		offsets[0] = start
		(&cells.Spans{Data: v.data, Starts: v.starts, Ends: v.ends}).CopyTo(room[:d.turn.end], start, offsets[1:])
		dense := column.Column{Type: d.typ, Len: present, Data: room, Offsets: offsets}
		if err := errors.Join(checkUTF8(&dense), ctx.Err()); err != nil {
			return false, err
		}
		spreadTexts(&d.perBatch, &batch, dense)
		d.out.PutPlaced(d.at, &batch)
		d.at, start = d.at+batch.Len, offsets[present]
	}
	return true, nil
}

func (v values) size() int64 {
	size, ends := uint32(0), v.ends[:len(v.starts)]
	for i, start := range v.starts {
		size += ends[i] - start
	}
	return int64(size)
}

// spelledSize returns the bytes of a text column's values.
func spelledSize(c *column.Column) (size int64) {
	if c.Dict == nil {
		return c.Offsets[c.Len] - c.Offsets[0]
	}
	offsets := c.Dict.Values.Offsets
	for _, code := range c.Codes() {
		size += offsets[code+1] - offsets[code]
	}
	return size - int64(c.Missing())*(offsets[1]-offsets[0]) // missing rows hold code 0
}
