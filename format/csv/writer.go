package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

// WriteOptions say how to write.
type WriteOptions struct {
	// Separator stands between fields. If it is 0, it is a comma.
	Separator rune
	// NoHeader leaves out the line of column names.
	NoHeader bool
}

// Writer writes tables of one schema as CSV. Its first error sticks. It is for one goroutine at a time.
type Writer struct {
	w         io.Writer
	schema    *dtype.Schema
	separator byte
	// special bytes need quotes. In a header or a lone column that is any that a reader might take for the separator.
	special, specialInHeader byteSet
	needsHeader              bool
	buffers                  [][]byte
	err                      error
}

var errClosed = errors.New("the CSV writer is closed")

// NewWriter returns a writer of tables with the given schema to w.
func NewWriter(w io.Writer, schema *dtype.Schema, o WriteOptions) *Writer {
	out := &Writer{w: w, schema: schema, separator: byte(cmp.Or(o.Separator, ',')), needsHeader: !o.NoHeader, err: checkSeparator(o.Separator)}
	for _, b := range []byte{out.separator, '"', '\n', '\r', 0} {
		out.special[b] = 1
	}
	out.specialInHeader = out.special
	for _, b := range []byte(separators) {
		out.specialInHeader[b] = 1
	}
	if len(schema.Fields) == 1 {
		out.special = out.specialInHeader
	}
	return out
}

// Write writes the rows of t, after the header if they are the first.
func (w *Writer) Write(ctx context.Context, t *column.Table) error {
	if w.writeHeader(); w.err == nil {
		w.err = w.writeRows(ctx, t)
	}
	return w.err
}

// Close writes the header if no rows came. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.writeHeader(); w.err == nil || errors.Is(w.err, errClosed) {
		w.err, w.buffers = errClosed, nil
		return nil
	}
	return w.err
}

func (w *Writer) writeHeader() {
	if !w.needsHeader || w.err != nil {
		return
	}
	var line []byte
	for i, f := range w.schema.Fields {
		if i > 0 {
			line = append(line, w.separator)
		}
		name := []byte(f.Name)
		skipped := len(bytes.TrimSpace(name)) == 0 || bytes.HasPrefix(name, []byte(byteOrderMark)) || f.Name == "sep="
		line = appendField(line, name, &w.specialInHeader, skipped)
	}
	w.needsHeader = false
	_, w.err = w.w.Write(append(line, '\n'))
}

// writeRows has all cores format a round of pieces while one writes out the round before.
func (w *Writer) writeRows(ctx context.Context, t *column.Table) error {
	if !slices.EqualFunc(t.Columns, w.schema.Fields, func(c column.Column, f dtype.Field) bool { return c.Type == f.Type }) {
		return fmt.Errorf("%w: the table has columns %v, but the CSV writer has %v", dtype.ErrType, t.Schema.Fields, w.schema.Fields)
	}
	if len(t.Columns) == 0 {
		return ctx.Err()
	}
	spell := make([]speller, len(t.Columns))
	for i := range spell {
		spell[i] = w.speller(&t.Columns[i])
	}
	step := pieceRows(t)
	round := min(16*par.Workers(ctx, t.Len), par.Pieces(t.Len, step))
	w.buffers = append(w.buffers, make([][]byte, max(0, 2*round-len(w.buffers)))...)
	filling, full := w.buffers[:round:round], w.buffers[round:round:2*round]
	for first := 0; first < t.Len; first += round * step {
		filling = filling[:min(round, par.Pieces(t.Len-first, step))]
		earlier := min(len(full), 1)
		err := par.Each(ctx, earlier+len(filling), func(_, i int) error {
			if i -= earlier; i < 0 {
				return w.flush(full)
			}
			lo, hi := first+i*step, min(first+(i+1)*step, t.Len)
			if filling[i] = w.appendRows(filling[i][:0], spell, lo, hi); !simd.ValidUTF8(filling[i]) {
				return w.invalidText(t, lo, hi)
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
		if _, err := w.w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

// pieceRows returns about how many rows fill a buffer that stays in the cache.
func pieceRows(t *column.Table) int {
	size := 0
	for i := range t.Columns {
		c := &t.Columns[i]
		if size += 8; c.Dict != nil {
			c = &c.Dict.Values
		}
		if c.Type.IsText() && c.Len > 0 {
			size += int(c.Offsets[c.Len]-c.Offsets[0]) / c.Len
		}
	}
	return max(1, 128<<10/size)
}

func (w *Writer) invalidText(t *column.Table, lo, hi int) error {
	for row := lo; row < hi; row++ {
		for i := range t.Columns {
			if c := &t.Columns[i]; c.Type.IsText() && c.Has(row) && !utf8.Valid(c.Bytes(row)) {
				return fmt.Errorf("column %q: %s is not valid UTF-8, which CSV cannot hold", w.schema.Fields[i].Name, text.Literal(c, row))
			}
		}
	}
	return nil
}
