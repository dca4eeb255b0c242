package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/storage"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length and the magic
)

// file is what one file's footer says.
type file struct {
	storage.File
	footer
	pagesEnd int64
	leaves   []leaf
	schema   *dtype.Schema
}

func (f *file) load(ctx context.Context) error {
	return f.Use(ctx, func(r io.ReaderAt) error {
		err := f.readFooter(r)
		if err == nil {
			err = f.readSchema()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		return nil
	})
}

func (f *file) readFooter(r io.ReaderAt) error {
	size := f.Size
	var head [len(magic)]byte
	var trailer [trailerSize]byte
	switch {
	case size == 0:
		return errors.New("not a Parquet file: it is empty")
	case size < int64(len(head)+len(trailer)):
		return fmt.Errorf("not a Parquet file: it has only %d bytes", size)
	}
	_, headErr := r.ReadAt(head[:], 0)
	if _, err := r.ReadAt(trailer[:], size-trailerSize); err != nil || headErr != nil {
		return errors.Join(headErr, err)
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	f.pagesEnd = size - trailerSize - length
	switch tail := string(trailer[4:]); {
	case tail == encryptedMagic:
		return errors.New("encrypted Parquet files are not supported")
	case string(head[:]) != magic:
		return fmt.Errorf("not a Parquet file: it starts with %q, not %q", head, magic)
	case tail != magic:
		return errors.New("the footer is missing: the file is cut short or still being written")
	case f.pagesEnd < int64(len(magic)):
		return damaged("a footer of %d bytes in a file of %d", length, size)
	}
	data := mem.Make[byte](int(length))
	if _, err := r.ReadAt(data, f.pagesEnd); err != nil {
		return err
	}
	if _, err := unmarshal(data, &f.footer); err != nil {
		return damaged("footer: %w", err)
	}
	rows := int64(0)
	for _, group := range f.RowGroups {
		if rows += group.Rows; group.Rows < 0 || group.Rows > column.MaxRows {
			return fmt.Errorf("a row group has %d rows; the limit is %d", group.Rows, column.MaxRows)
		}
	}
	if f.Rows != rows && f.Rows != 0 { // some writers leave the total at zero
		return damaged("the footer counts %d rows, and its row groups %d", f.Rows, rows)
	}
	return nil
}

// note returns the value that the writer recorded under key, or "".
func (f *file) note(key string) string {
	for _, n := range f.Notes {
		if n.Key == key {
			return n.Value
		}
	}
	return ""
}

// chunk is one column of one row group.
type chunk struct {
	file *file
	*leaf
	*chunkMeta
	rows       int
	first      int64 // row of the file
	start, end int64
	// refusal, if set, says why the chunk cannot be read.
	refusal error
}

func (c *chunk) locate(f *file, l *leaf, group *rowGroup, first int64) error {
	*c = chunk{file: f, leaf: l, rows: int(group.Rows), first: first, refusal: l.unsupported}
	if !c.hasPages() {
		return nil
	}
	if l.position >= len(group.Columns) {
		return damaged("a row group lacks the column")
	}
	stored := &group.Columns[l.position]
	c.chunkMeta, c.start = &stored.Meta, stored.Meta.DataAt
	if c.DictionaryAt > 0 && (c.DictionaryAt < c.DataAt || c.DataAt == 0) {
		c.start = c.DictionaryAt
	}
	c.end = c.start + c.Size
	switch {
	case stored.Crypto.Valid:
		c.refusal = errors.New("encrypted columns are not supported")
	case stored.OtherFile != "":
		c.refusal = fmt.Errorf("its data is in another file, %s", stored.OtherFile)
	case c.Physical != l.physical:
		return damaged("%s values in a column of %s", c.Physical, l.physical)
	case c.Values != group.Rows:
		return damaged("%d values in a row group of %d rows", c.Values, group.Rows)
	case c.start < int64(len(magic)) || c.Size <= 0 || c.Size > f.pagesEnd-c.start:
		return damaged("its pages lie outside the file")
	}
	return nil
}

func (c *chunk) hasPages() bool { return c.refusal == nil && c.rows > 0 && c.counted == nil }

func (c *chunk) explain(err error) error {
	return fmt.Errorf("%s: column %q: %w", c.file.Path, c.name, err)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}
