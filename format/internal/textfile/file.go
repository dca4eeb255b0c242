// Package textfile is what the text formats share in reading: UTF-8 at any offset, places for messages, and scans by chunks.
package textfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// ByteOrderMark may start a file, and is no part of its text.
const ByteOrderMark = "\xEF\xBB\xBF"

// NotUTF8 explains a byte that [FirstInvalid] finds.
const NotUTF8 = `the text is not valid UTF-8; name its encoding, such as opt.Encoding("windows-1252"), or save it as UTF-8`

// File is text on this machine.
type File struct{ *storage.File }

// pythonEncodings are usual in pandas programs, and are unknown to browsers or mean something else there.
var pythonEncodings = map[string]encoding.Encoding{
	"utf-8-sig": unicode.UTF8BOM,
	"utf-16":    unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
}

// Encoding returns the encoding of that name, or nil for UTF-8.
func Encoding(name opt.Encoding) (encoding.Encoding, error) {
	label := strings.Replace(strings.ToLower(cmp.Or(string(name), "utf-8")), "latin-", "latin", 1)
	if e := pythonEncodings[label]; e != nil {
		return e, nil
	}
	switch e, err := htmlindex.Get(label); {
	case err != nil, e == encoding.Replacement:
		return nil, fmt.Errorf("unknown encoding %q (want a name such as windows-1252, latin2, utf-16, shift_jis or gbk)", name)
	case e != unicode.UTF8:
		return e, nil
	}
	return nil, nil
}

// Open replaces f by a copy in UTF-8 if it is remote or in another encoding.
func Open(ctx context.Context, f *storage.File, name opt.Encoding) (File, error) {
	e, err := Encoding(name)
	if err != nil {
		return File{}, err
	}
	if f.Remote {
		if err := f.Rewrite(ctx, func(r io.Reader) (io.Reader, error) { return r, nil }); err != nil {
			return File{}, err
		}
	}
	head := make([]byte, min(f.Size, 2))
	if err := (File{f}).ReadAt(ctx, head, 0); err != nil {
		return File{}, err
	}
	if e == unicode.UTF8BOM {
		e = nil // its decoder would hide invalid bytes
	}
	if e == nil && string(head) != "\xFF\xFE" && string(head) != "\xFE\xFF" {
		return File{f}, nil
	}
	return File{f}, f.Rewrite(ctx, func(r io.Reader) (io.Reader, error) {
		return transform.NewReader(r, unicode.BOMOverride(cmp.Or(e, encoding.Nop).NewDecoder())), nil
	})
}

// ReadAt fills dst, and notices a cancelled context even within a very long row.
func (f File) ReadAt(ctx context.Context, dst []byte, offset int64) error {
	return f.Use(ctx, func(r io.ReaderAt) error {
		const step = 16 << 20
		for lo := 0; lo < len(dst) && ctx.Err() == nil; lo += step {
			part := dst[lo:min(lo+step, len(dst))]
			if n, err := r.ReadAt(part, offset+int64(lo)); n < len(part) {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
		}
		return ctx.Err()
	})
}

// ErrorAt names the file, line and column of an offset. They are counted only now, so that good files never pay for it.
func (f File) ErrorAt(ctx context.Context, offset int64, format string, args ...any) error {
	offset = min(max(offset, 0), f.Size)
	line, column, afterCR := 1, 1, false
	buffer := make([]byte, min(offset, 1<<20))
	for at := int64(0); at < offset; at += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), offset-at)]
		if err := f.ReadAt(ctx, buffer, at); err != nil {
			return err
		}
		line += bytes.Count(buffer, []byte("\n")) + bytes.Count(buffer, []byte("\r")) - bytes.Count(buffer, []byte("\r\n"))
		if afterCR && buffer[0] == '\n' {
			line--
		}
		afterCR = buffer[len(buffer)-1] == '\r'
		start := bytes.LastIndexAny(buffer, "\r\n") + 1
		if start > 0 {
			column = 1
		}
		for _, b := range bytes.TrimPrefix(buffer[start:], []byte(ByteOrderMark)) {
			column += int(simd.Bit(utf8.RuneStart(b)))
		}
	}
	return fmt.Errorf("%s, line %d, column %d: %w", f.Path, line, column, fmt.Errorf(format, args...))
}

// FirstInvalid returns the position of the first byte that is not UTF-8, or -1.
func FirstInvalid(text []byte) int {
	if simd.ValidUTF8(text) {
		return -1
	}
	for position := 0; ; {
		r, size := utf8.DecodeRune(text[position:])
		if r == utf8.RuneError && size == 1 {
			return position
		}
		position += size
	}
}

// signatures begin files that are often mistaken for text.
var signatures = []struct{ prefix, advice string }{
	{"\x1F\x8B", "compressed with gzip; end its name in .gz, or pass opt.Gzip"},
	{"\x28\xB5\x2F\xFD", "compressed with zstd; end its name in .zst, or pass opt.Zstd"},
	{"\xFD7zXZ", "compressed with xz; decompress it first"},
	{"BZh91AY&SY", "compressed with bzip2; decompress it first"},
	{"PK\x03\x04", "a zip archive or an Excel workbook, not text"},
	{"\xD0\xCF\x11\xE0", "an Excel workbook, not text"},
	{"PAR1\x15", "Parquet, not text"},
	{"ARROW1\x00", "Arrow IPC, not text"},
}

// CheckSignature refuses a file whose first bytes are those of a binary format.
func (f File) CheckSignature(head []byte) error {
	for _, signature := range signatures {
		if bytes.HasPrefix(head, []byte(signature.prefix)) {
			return fmt.Errorf("%s is %s", f.Path, signature.advice)
		}
	}
	return nil
}

// Parity sets each bit that has an odd number of bits at or below it: of a mask of quotes, those inside.
func Parity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
