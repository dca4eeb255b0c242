package storage

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/quolldf/quoll/opt"
)

// A file may decompress to the larger of these.
const (
	leastDecompressed = 1 << 30
	mostRatio         = 250
)

// DecompressedLimit returns how many bytes a file of some size may decompress to. A chosen limit of 0 means the default.
func DecompressedLimit(chosen, size int64) int64 {
	return cmp.Or(chosen, max(leastDecompressed, mostRatio*size))
}

// TooLarge returns the error for a file that passes that limit.
func TooLarge(limit int64) error {
	return fmt.Errorf("it decompresses to more than the limit of %d bytes; opt.MaxDecompressed raises that", limit)
}

var compressions = map[string]opt.Compression{"gz": opt.Gzip, "gzip": opt.Gzip, "zst": opt.Zstd, "zstd": opt.Zstd}

var magics = map[opt.Compression]string{opt.Gzip: "\x1f\x8b", opt.Zstd: "\x28\xb5\x2f\xfd"}

func lastExtension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Extension returns the extension that tells a file's format, in lower case: "csv" for sales.CSV.gz.
func Extension(path string) string {
	if path = Shown(path); compressions[lastExtension(path)] != 0 {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return lastExtension(path)
}

func (o Options) compressionOf(path string) opt.Compression {
	return cmp.Or(o.Compression, compressions[lastExtension(path)], opt.Uncompressed)
}

func unknownCompression(c opt.Compression) error {
	return fmt.Errorf("compression %d cannot pack a whole file; opt.Gzip and opt.Zstd can", c)
}

// Limit returns the most bytes that a file may decompress to.
func (o Options) Limit(f File) int64 {
	return DecompressedLimit(o.MaxDecompressed, f.Size)
}

func (o Options) decompress(ctx context.Context, f *File) error {
	limit := o.Limit(*f)
	c := o.compressionOf(f.Path)
	if magic := magics[c]; magic != "" && f.Size >= int64(len(magic)) && slices.Contains(o.SelfPacked, Extension(f.Path)) {
		head := make([]byte, len(magic))
		if err := f.Use(ctx, func(r io.ReaderAt) error { _, err := r.ReadAt(head, 0); return err }); err != nil || string(head) != magic {
			return err
		}
	}
	switch c {
	case opt.Uncompressed:
		return nil
	case opt.Gzip:
		return f.Rewrite(ctx, func(r io.Reader) (io.Reader, error) {
			plain, err := gzip.NewReader(r)
			if err != nil {
				return nil, fmt.Errorf("decompressing gzip: %w", err)
			}
			return &decompressed{plain, "gzip", limit, 0}, nil
		})
	case opt.Zstd:
		plain, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer plain.Close()
		return f.Rewrite(ctx, func(r io.Reader) (io.Reader, error) { return &decompressed{plain, "zstd", limit, 0}, plain.Reset(r) })
	default:
		return unknownCompression(c)
	}
}

type decompressed struct {
	io.Reader
	codec       string
	limit, size int64
}

func (d *decompressed) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	switch d.size += int64(n); {
	case d.size > d.limit:
		return 0, TooLarge(d.limit)
	case err != nil && !errors.Is(err, io.EOF):
		return n, fmt.Errorf("decompressing %s: %w", d.codec, err)
	}
	return n, err
}

func compress(w io.Writer, c opt.Compression, write func(io.Writer) error) (err error) {
	if c == opt.Uncompressed {
		return write(w)
	}
	var packer interface {
		io.WriteCloser
		Reset(io.Writer)
	}
	buffered := bufio.NewWriterSize(w, 256<<10)
	switch c {
	case opt.Gzip:
		packer = gzip.NewWriter(buffered)
	case opt.Zstd:
		packer, err = zstd.NewWriter(buffered, zstd.WithZeroFrames(true))
	default:
		err = unknownCompression(c)
	}
	if err != nil {
		return err
	}
	if err := write(packer); err != nil {
		packer.Reset(io.Discard) // closing would make the part look like a whole
		return err
	}
	return cmp.Or(packer.Close(), buffered.Flush())
}
