// Package lines writes tables as text, a row after another, on all cores. The formats supply the punctuation.
package lines

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
)

// Writer writes tables of one schema. It is for one goroutine at a time.
type Writer struct {
	To     io.Writer
	Schema *dtype.Schema
	// Head and Tail enclose all rows, and End follows each.
	Head, Tail, End string
	// Skip is how many bytes to leave off the first row, so that the others may start with a comma.
	Skip int
	// Field says how to spell a column of a table.
	Field func(i int, c *column.Column) Field

	buffers [][]byte
}

// Write writes all the text. Work that fails before its first rows leaves nothing written.
func (w *Writer) Write(ctx context.Context, tables iter.Seq2[*column.Table, error]) error {
	w.buffers = *spareBuffers.Get().(*[][]byte)
	defer w.free()
	for t, err := range tables {
		if err == nil && w.Head != "" {
			_, err = io.WriteString(w.To, w.Head)
			w.Head = ""
		}
		if err == nil {
			err = w.writeRows(ctx, t)
		}
		if err != nil {
			return err
		}
	}
	if w.Head+w.Tail == "" {
		return nil
	}
	_, err := io.WriteString(w.To, w.Head+w.Tail)
	return err
}

var spareBuffers = sync.Pool{New: func() any { return new([][]byte) }}

// free passes on the buffers, apart from those that huge rows have stretched.
func (w *Writer) free() {
	spareBuffers.Put(new(slices.DeleteFunc(w.buffers, func(b []byte) bool { return cap(b) > 1<<20 })))
	w.buffers = nil
}

// writeRows has all cores spell a round of pieces while one writes out the round before.
func (w *Writer) writeRows(ctx context.Context, t *column.Table) error {
	if !slices.EqualFunc(t.Columns, w.Schema.Fields, func(c column.Column, f dtype.Field) bool { return c.Type == f.Type }) {
		return fmt.Errorf("%w: the table has columns %v, but the writer has %v", dtype.ErrType, t.Schema.Fields, w.Schema.Fields)
	}
	if t.Len == 0 || len(t.Columns) == 0 && len(w.End) <= 1 {
		return ctx.Err()
	}
	spell := make([]speller, len(t.Columns))
	for i := range spell {
		spell[i] = newSpeller(w.Field(i, &t.Columns[i]), &t.Columns[i])
	}
	step, own := pieceRows(t, spell), make([][]speller, par.Workers(ctx, t.Len+1))
	round := min(4*par.Workers(ctx, t.Len), par.Pieces(t.Len, step)) // few enough to stay in the cache
	w.buffers = append(w.buffers, make([][]byte, max(0, 2*round-len(w.buffers)))...)
	filling, full := w.buffers[:round:round], w.buffers[round:round:2*round]
	for first := 0; first < t.Len; first += round * step {
		filling = filling[:min(round, par.Pieces(t.Len-first, step))]
		earlier := min(len(full), 1)
		err := par.Each(ctx, earlier+len(filling), func(worker, i int) error {
			if i -= earlier; i < 0 {
				return w.flush(full)
			} else if own[worker] == nil {
				own[worker] = owned(spell)
			}
			lo, hi := first+i*step, min(first+(i+1)*step, t.Len)
			if filling[i] = appendRows(filling[i][:0], own[worker], padded(w.End), lo, hi); !simd.ValidUTF8(filling[i]) {
				return w.invalidText(spell, lo, hi)
			}
			return nil
		})
		if err != nil {
			return err
		}
		filling, full = full, filling
	}
	return cmp.Or(w.flush(full), ctx.Err())
}

func (w *Writer) flush(buffers [][]byte) error {
	for _, buffer := range buffers {
		if _, err := w.To.Write(buffer[w.Skip:]); err != nil {
			return err
		}
		w.Skip = 0
	}
	return nil
}

// pieceRows returns about how many rows fill a buffer that stays in the cache.
func pieceRows(t *column.Table, spell []speller) int {
	size := 1
	for i := range t.Columns {
		size += len(spell[i].before) + spelledSize(&t.Columns[i])/max(1, t.Len)
	}
	return max(1, 128<<10/size)
}

func spelledSize(c *column.Column) int {
	size := 8 * c.Len
	switch {
	case c.Dict != nil:
		return spelledSize(&c.Dict.Values) / c.Dict.Values.Len * c.Len
	case c.Type.IsText() && c.Len > 0:
		size += int(c.Offsets[c.Len] - c.Offsets[0])
	case c.Type.Kind() == dtype.KindList && c.Len > 0:
		return size + spelledSize(&c.Children[0])/max(1, c.Children[0].Len)*int(c.Offsets[c.Len]-c.Offsets[0])
	}
	for i := range c.Children {
		size += spelledSize(&c.Children[i])
	}
	return size
}

func (w *Writer) invalidText(spell []speller, lo, hi int) error {
	for row := lo; row < hi; row++ {
		for i := range spell {
			if cell := appendRows(nil, spell[i:i+1], padded(""), row, row+1); !simd.ValidUTF8(cell) {
				return fmt.Errorf("column %q: %.80q is not valid UTF-8, which a text file cannot hold", w.Schema.Fields[i].Name, cell[len(spell[i].before):])
			}
		}
	}
	return nil
}
