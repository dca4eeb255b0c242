package parquet

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/format/internal/codec"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
)

const (
	// padding is the spare capacity after a page's bytes, into which vector loads may stray.
	padding = 64
	// headerBytes is enough for a page header, unless its statistics hold long texts.
	headerBytes = 512
	// readAhead is the least that one system call reads; it stays in the cache until it is decoded.
	readAhead = 128 << 10
)

// pageReader walks the pages of a chunk.
type pageReader struct {
	r     io.ReaderAt
	chunk *chunk
	// at is the position in the file of the next bytes, and ahead the end of what is worth reading early.
	at, ahead int64
	window    []byte // the bytes from at that have been read
	buffer    []byte

	header   pageHeader
	rows     int
	encoding format.Encoding // of a data page's values
	scout    *scout          // if set, it may have the next body ready
}

func (p *pageReader) reset(r io.ReaderAt, c *chunk, from, ahead int64) {
	p.r, p.chunk, p.at, p.ahead, p.window = r, c, from, ahead, nil
}

// fill makes the window hold n bytes, or all that are left.
func (p *pageReader) fill(n int) error {
	if len(p.window) >= n {
		return nil
	}
	n = int(min(max(int64(n)+headerBytes, min(p.ahead-p.at, readAhead)), p.chunk.file.pagesEnd-p.at))
	if n+padding > len(p.buffer) {
		p.buffer = mem.Make[byte](n + n/4 + padding)
	}
	kept := copy(p.buffer, p.window)
	p.window = p.buffer[:n]
	_, err := p.r.ReadAt(p.window[kept:], p.at+int64(kept))
	return err
}

func (p *pageReader) advance(n int) { p.at, p.window = p.at+int64(n), p.window[min(n, len(p.window)):] }

// skip passes over the body of the page.
func (p *pageReader) skip() { p.advance(int(p.header.Size)) }

// next reads the header of a page, which may hold up to maxRows.
func (p *pageReader) next(ctx context.Context, maxRows int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.at >= p.chunk.end {
		return damaged("its pages end %d rows early", maxRows)
	}
	h := &p.header
	for want := 1; ; want = 4 * len(p.window) {
		if err := p.fill(want); err != nil {
			return err
		}
		*h = pageHeader{}
		size, err := unmarshal(p.window, h)
		if err == nil {
			p.advance(size)
			break
		}
		short := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, errStructure)
		if !short || p.at+int64(len(p.window)) >= p.chunk.end {
			return damaged("page header: %w", err)
		}
	}
	switch p.rows, p.encoding = 0, format.Plain; h.Type {
	case format.DataPage:
		p.rows, p.encoding = int(h.V1.Rows), h.V1.Encoding
	case format.DataPageV2:
		p.rows, p.encoding = int(h.V2.Rows), h.V2.Encoding
	}
	switch {
	case p.rows < 0 || p.rows > maxRows:
		return damaged("a page of %d rows where %d are left", p.rows, maxRows)
	case h.Size < 0 || int64(h.Size) > p.chunk.file.pagesEnd-p.at:
		return damaged("a page runs past the end of the file")
	case h.FullSize < 0 || int64(h.FullSize) > max(p.chunk.FullSize, 32*int64(h.Size)): // the total alone is not always right
		return damaged("a page claims %d bytes of a column's %d", h.FullSize, p.chunk.FullSize)
	case int64(h.FullSize) > p.chunk.file.limit:
		return dataset.ErrLimit(int64(h.FullSize), p.chunk.file.limit)
	}
	return nil
}

// body returns the page's bytes, decompressed, and apart from them the levels of a version 2 page.
// They last until the next call of any method.
func (p *pageReader) body(ctx context.Context, a *mem.Arena) (levels, data []byte, err error) {
	if levels, data, ok := p.scout.take(ctx, p.at); ok {
		p.skip()
		return levels, data, ctx.Err()
	}
	levels, data, size, err := p.stored()
	if err != nil || size < 0 {
		return levels, data, err
	}
	full := mem.Take[byte](a, size+padding)[:size]
	return levels, full, p.decompress(ctx, full, data)
}

var codecs = map[format.CompressionCodec]codec.Codec{
	format.Uncompressed: codec.None, format.Snappy: codec.Snappy, format.Zstd: codec.Zstd, format.Gzip: codec.Gzip,
	format.Brotli: codec.Brotli, format.Lz4: codec.HadoopLZ4, format.Lz4Raw: codec.LZ4,
}

func (p *pageReader) decompress(ctx context.Context, dst, src []byte) error {
	c, known := codecs[p.chunk.Codec]
	if !known {
		return fmt.Errorf("compression %d (%s) is not supported", p.chunk.Codec, p.chunk.Codec)
	} else if err := c.Decompress(ctx, dst, src); err != nil {
		return damaged("a %s page: %w", p.chunk.Codec, err)
	}
	return ctx.Err()
}

// stored is body with data as the file has it. It decompresses to size bytes, unless that is -1.
func (p *pageReader) stored() (levels, data []byte, size int, err error) {
	h := &p.header
	if err := p.fill(int(h.Size)); err != nil {
		return nil, nil, 0, err
	}
	data, size = p.window[:h.Size], int(h.FullSize)
	p.skip()
	if h.Checksum.Valid && crc32.ChecksumIEEE(data) != uint32(h.Checksum.V) {
		return nil, nil, 0, damaged("a page does not match its checksum")
	}
	compressed := p.chunk.Codec != format.Uncompressed
	if h.Type == format.DataPageV2 {
		from, to := int(h.V2.RepetitionSize), int(h.V2.RepetitionSize)+int(h.V2.DefinitionSize)
		if from < 0 || to < from || to > min(len(data), size) {
			return nil, nil, 0, errShort
		}
		levels, data, size = data[:to], data[to:], size-to
		compressed = compressed && (h.V2.Compressed.V || !h.V2.Compressed.Valid)
	}
	if !compressed || len(data) == 0 {
		return levels, data, -1, nil
	}
	return levels, data, size, nil
}
