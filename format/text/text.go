// Package text cuts files into blocks of whole lines for package bag. Opening reads no more of a file than its first bytes.
package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// Blocks has a row for each stretch of a file: the lines that start in it, the number of the file, and the lines' offset.
// A line ends at \n, \r\n or \r.
var Blocks = format.Format{Name: "text", Open: open}

var schema = dtype.NewSchema(dtype.Field{Name: "text", Type: dtype.Binary}, dtype.Field{Name: "file", Type: dtype.Int64}, dtype.Field{Name: "offset", Type: dtype.Int64})

// Source is what [Blocks] opens. Each part is one row.
type Source struct {
	pattern string
	files   []textfile.File
	blocks  []block
	rows    []int
}

type block struct {
	file   int
	lo, hi int64
}

func open(ctx context.Context, r format.Request) (format.Contents, error) {
	for _, o := range r.Options {
		switch o.(type) {
		case nil, opt.Encoding, opt.Compression, opt.MaxDecompressed:
		default:
			if reflect.TypeOf(o).PkgPath() == reflect.TypeFor[opt.Encoding]().PkgPath() {
				return format.Contents{}, fmt.Errorf("%T does not apply to lines of text", o)
			}
		}
	}
	s, size := &Source{pattern: r.Pattern}, int64(textfile.DefaultSizes.Chunk)
	for i := range r.Files {
		f, err := textfile.Open(ctx, &r.Files[i], option.Get[opt.Encoding](r.Options))
		if err != nil {
			return format.Contents{}, err
		}
		for lo := int64(0); lo < f.Size; lo += size {
			s.blocks, s.rows = append(s.blocks, block{i, lo, min(lo+size, f.Size)}), append(s.rows, 1)
		}
		s.files = append(s.files, f)
	}
	return format.Contents{Source: s}, nil
}

func (s *Source) String() string { return fmt.Sprintf("text %q", s.pattern) }

// Schema is for [plan.Source].
func (*Source) Schema() *dtype.Schema { return schema }

// Parts is for [plan.Source].
func (s *Source) Parts() []int { return s.rows }

// Summary says nothing.
func (*Source) Summary(int, int) plan.Summary { return plan.Summary{} }

// Weigh is for [plan.Weigher].
func (s *Source) Weigh(part int, _ []int) int64 { return s.blocks[part].hi - s.blocks[part].lo }

// ErrorAt returns err under the name of a file, with the line and column of an offset.
func (s *Source) ErrorAt(ctx context.Context, file int, offset int64, err error) error {
	return s.files[file].ErrorAt(ctx, offset, "%w", err)
}

// Read is for [plan.Source].
func (s *Source) Read(ctx context.Context, parts, cols []int) (_ *column.Table, err error) {
	tables := make([]*column.Table, len(parts))
	for i, part := range parts {
		if tables[i], err = s.Lend(ctx, nil, part, cols); err != nil {
			return nil, err
		}
	}
	return vec.Concat(ctx, schema.Select(cols), tables)
}

// Lend is for [plan.Lender].
func (s *Source) Lend(ctx context.Context, a *mem.Arena, part int, cols []int) (*column.Table, error) {
	b := s.blocks[part]
	lines, offset, err := b.read(ctx, a, s.files[b.file])
	if err == nil && b.lo == 0 {
		err = s.files[b.file].CheckSignature(lines)
		if rest, marked := bytes.CutPrefix(lines, []byte(textfile.ByteOrderMark)); marked {
			lines, offset = rest, int64(len(textfile.ByteOrderMark))
		}
	}
	if err != nil {
		return nil, err
	}
	t := column.Table{Schema: schema, Len: 1, Columns: []column.Column{
		{Type: dtype.Binary, Len: 1, Data: lines, Offsets: []int64{0, int64(len(lines))}},
		column.Of(dtype.Int64, []int64{int64(b.file)}, nil),
		column.Of(dtype.Int64, []int64{offset}, nil),
	}}
	return t.Select(cols), nil
}

// read starts a byte early, to see whether a line ends there, and goes on until its last line does.
func (b block) read(ctx context.Context, a *mem.Arena, f textfile.File) (lines []byte, offset int64, _ error) {
	from := max(b.lo-1, 0)
	for extra := int64(1 << 10); ; extra *= 4 {
		to := min(b.hi+min(extra, textfile.MaxRow), f.Size)
		text := mem.Take[byte](a, int(to-from))
		if err := f.ReadAt(ctx, text, from); err != nil {
			return nil, 0, err
		}
		start, last := 0, int(b.hi-from)-1
		if b.lo > 0 {
			if start = lineEnd(text); start > last {
				return nil, b.lo, nil
			}
		}
		if end := last + lineEnd(text[last:]); end < len(text) || to == f.Size {
			return text[start:end], from + int64(start), nil
		} else if extra >= textfile.MaxRow {
			return nil, 0, f.ErrorAt(ctx, b.hi, textfile.HugeRow)
		}
		a = nil // so that the shorter tries can be freed
	}
}

// lineEnd returns where the second line of text starts, or else its length.
func lineEnd(text []byte) int {
	for i, b := range text {
		if b == '\n' || b == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			return i + 1
		}
	}
	return len(text)
}

// Lines returns the lines of a block without their endings. If one is not UTF-8, they are those before it, and at is the byte to blame.
func Lines(block []byte) (lines []string, at int, err error) {
	if at = textfile.FirstInvalid(block); at >= 0 {
		block, err = block[:bytes.LastIndexAny(block[:at], "\r\n")+1], errors.New(textfile.NotUTF8)
	}
	lines = make([]string, 0, bytes.Count(block, []byte("\n"))+1)
	for line := range bytes.Lines(block) {
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		for part := range bytes.SplitSeq(line, []byte("\r")) {
			lines = append(lines, string(part))
		}
	}
	return lines, at, err
}
