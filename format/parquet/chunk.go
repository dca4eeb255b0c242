package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/dataset"
)

// chunk is one column of one row group.
type chunk struct {
	file *file
	*leaf
	*chunkMeta
	// rows counts entries if the chunk is a strand.
	rows       int
	start, end int64
	// strands has a chunk for each flat part of a nested column, which has no pages itself.
	strands []chunk
	// refusal, if set, says why the chunk cannot be read.
	refusal error
}

func (f *file) locateChunks() error {
	f.chunks = make([][]chunk, len(f.RowGroups))
	for g := range f.chunks {
		f.chunks[g] = make([]chunk, len(f.leaves))
		for i := range f.leaves {
			c := &f.chunks[g][i]
			if err := c.locate(f, &f.leaves[i], &f.RowGroups[g]); err != nil {
				return c.explain(err)
			}
		}
	}
	return nil
}

func (c *chunk) locate(f *file, l *leaf, group *rowGroup) error {
	*c = chunk{file: f, leaf: l, rows: int(group.Rows), refusal: l.unsupported}
	switch {
	case c.refusal != nil, c.rows == 0 && l.position >= len(group.Columns):
		return nil //nolint:nilerr // only reading the column fails
	case l.parts != nil:
		return c.locateStrands(group)
	case l.position >= len(group.Columns):
		return damaged("a row group lacks the column")
	}
	stored := &group.Columns[l.position]
	c.chunkMeta, c.start = &stored.Meta, stored.Meta.DataAt
	if c.DictionaryAt > 0 && (c.DictionaryAt < c.DataAt || c.DataAt == 0) {
		c.start = c.DictionaryAt
	}
	switch c.end = c.start + c.Size; {
	case stored.Crypto.Valid:
		c.refusal = errors.New("encrypted columns are not supported")
	case stored.OtherFile != "":
		c.refusal = fmt.Errorf("its data is in another file, %s", stored.OtherFile)
	case c.rows == 0:
	case c.Physical != l.physical:
		return damaged("%s values in a column of %s", c.Physical, l.physical)
	case c.Values < group.Rows || c.Values > group.Rows && l.repeated == 0:
		return damaged("%d values in a row group of %d rows", c.Values, group.Rows)
	case c.Values > column.MaxRows:
		return fmt.Errorf("the lists of a row group have %d elements; the limit is %d", c.Values, column.MaxRows)
	case c.start < int64(len(magic)) || c.Size <= 0 || c.Size > f.pagesEnd-c.start:
		return damaged("its pages lie outside the file")
	default:
		c.rows = int(c.Values)
	}
	return nil
}

func (c *chunk) locateStrands(group *rowGroup) error {
	leaves := c.leaf.flat()
	c.strands = make([]chunk, len(leaves))
	for i, l := range leaves {
		if err := c.strands[i].locate(c.file, l, group); err != nil {
			return err
		}
		c.refusal = cmp.Or(c.refusal, c.strands[i].refusal)
	}
	return nil
}

// flat returns the chunk itself, or its strands.
func (c *chunk) flat() (all []*chunk) {
	if c.strands == nil {
		return []*chunk{c}
	}
	for i := range c.strands {
		all = append(all, &c.strands[i])
	}
	return all
}

func (c *chunk) hasPages() bool { return c.refusal == nil && c.rows > 0 && c.strands == nil }

// pagesRange returns what a [pageReader] may read of the file, which goes a little past the pages.
func (c *chunk) pagesRange() dataset.Range {
	return dataset.Range{Start: c.start, End: min(c.end+2*headerBytes, c.file.pagesEnd)}
}

func (c *chunk) explain(err error) error {
	return fmt.Errorf("%s: column %q: %w", c.file.Path, c.name, err)
}

// oneDownload returns how many of the spans, which start with a remote file's, to fetch together.
func oneDownload(spans []span) (n int) {
	const enough = 16 << 20
	for size := int64(0); n < len(spans) && spans[n].file == spans[0].file && (size < enough || spans[n].at == spans[n-1].at); n++ {
		for _, c := range spans[n].flat() {
			size += c.Size
		}
	}
	return n
}

// download returns a reader that has the pages of one file's spans in memory, if that is remote.
func download(ctx context.Context, r io.ReaderAt, spans []span) (io.ReaderAt, error) {
	if !spans[0].file.Remote {
		return r, nil
	}
	var ranges []dataset.Range
	for _, s := range spans {
		for _, c := range s.flat() {
			ranges = append(ranges, c.pagesRange())
		}
	}
	return dataset.Fetch(ctx, r, ranges)
}
