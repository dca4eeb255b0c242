package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/storage"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length and the magic
	// footerGuess is how much of a remote file's end the first request asks for.
	footerGuess = 256 << 10
)

// file is what one file's footer says.
type file struct {
	storage.File
	footer
	pagesEnd int64
	limit    int64 // of a page's decompressed bytes
	leaves   []leaf
	chunks   [][]chunk // by row group and column
}

func (f *file) load(ctx context.Context) (described dataset.File, err error) {
	err = f.Use(ctx, func(r io.ReaderAt) (err error) {
		if f.Remote {
			r, err = dataset.Fetch(ctx, r, []dataset.Range{{Start: max(0, f.Size-footerGuess), End: f.Size}})
		}
		if err == nil {
			err = f.readFooter(r)
		}
		if err == nil {
			err = f.readSchema()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		if err := f.locateChunks(); err != nil {
			return err
		}
		return f.findCategories(ctx, r)
	})
	if err != nil {
		return described, err
	}
	var stored, meant []dtype.Field
	for i := range f.leaves {
		l := &f.leaves[i]
		stored, meant = append(stored, l.field()...), append(meant, dtype.Field{Name: l.name, Type: l.meantType()})
	}
	for _, group := range f.RowGroups {
		described.Parts = append(described.Parts, int(group.Rows))
	}
	described.Stored, described.Meant, described.Pandas = dtype.NewSchema(stored...), dtype.NewSchema(meant...), f.note(arrowschema.PandasKey)
	return described, nil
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
	err := dataset.ReadAt(r, trailer[:], size-trailerSize)
	if copy(head[:], trailer[4:]); err == nil && (!f.Remote || string(head[:]) != magic) { // a good end spares a request
		err = dataset.ReadAt(r, head[:], 0)
	}
	if err != nil {
		return err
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

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}
