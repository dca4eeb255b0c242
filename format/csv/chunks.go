package csv

import (
	"bytes"
	"context"
	"math"

	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/par"
)

// chunk is a run of whole rows of a file.
type chunk struct {
	in     *input
	lo, hi int64
	rows   int
	blanks bool // some line holds only spaces
}

func extents(chunks []chunk) []textfile.Chunk {
	all := make([]textfile.Chunk, len(chunks))
	for i, c := range chunks {
		all[i] = textfile.Chunk{File: c.in.File, Lo: c.lo, Hi: c.hi, Rows: c.rows}
	}
	return all
}

func byteSize(chunks []chunk) int64 {
	size, _ := textfile.Measure(extents(chunks))
	return size
}

// block is a run of whole lines, which may begin or end inside a quoted field.
type block struct {
	chunk
	firstBreak   int64 // outside quotes, or hi
	opened       int64 // where the field opens that it ends inside, if that is in the block
	endsInQuotes bool
	problem      string
	problemAt    int64
}

const (
	unclosedQuote = "a quote opens a field and never closes"
	allRows       = math.MaxInt
)

// cut divides the inputs, up to the most rows wanted, into chunks of about size bytes. All cores scan blocks
// on the guess that they start outside quotes; the few for which that proves wrong are scanned again.
func cut(ctx context.Context, inputs []*input, size int, most int64) ([]chunk, error) {
	var blocks []block
	for _, in := range inputs {
		for lo := in.body; lo < in.end; lo += int64(size) {
			blocks = append(blocks, block{chunk: chunk{in: in, lo: lo, hi: min(lo+int64(size), in.end)}})
		}
	}
	var (
		chunks       []chunk
		inQuotes     bool
		opened, rows int64
		aligned      int
	)
	for i := range blocks {
		if i == aligned {
			if aligned = len(blocks); most != allRows { // a few rows need only the first blocks
				aligned = min(aligned, 2*i+1)
			}
			if err := par.Each(ctx, aligned-i, func(_, k int) error { return blocks[i+k].align(ctx) }); err != nil {
				return nil, err
			}
		}
		b := &blocks[i]
		if b.lo < b.hi {
			if inQuotes {
				if err := b.rescanInQuotes(ctx); err != nil {
					return nil, err
				}
				chunks[len(chunks)-1].hi = b.firstBreak
			}
			c := chunk{b.in, b.firstBreak, b.hi, b.rows, b.blanks}
			if rows += int64(c.rows); rows > most {
				if err := c.shorten(ctx, c.rows-int(rows-most)); err != nil {
					return nil, err
				}
			}
			if b.problem != "" && b.problemAt < c.hi {
				return nil, b.in.ErrorAt(ctx, b.problemAt, "%s", b.problem)
			}
			if c.rows > 0 {
				chunks = append(chunks, c)
			}
			if rows > most {
				break
			}
			if inQuotes = b.endsInQuotes; b.opened > 0 {
				opened = b.opened
			}
		}
		if inQuotes && (i+1 == len(blocks) || blocks[i+1].in != b.in) {
			return nil, b.in.ErrorAt(ctx, opened, unclosedQuote)
		}
	}
	return chunks, nil
}

// shorten keeps the first rows of c.
func (c *chunk) shorten(ctx context.Context, rows int) error {
	s := newScanner()
	defer s.free()
	if err := s.load(ctx, c.in, c.lo, c.hi); err != nil {
		return err
	}
	s.mark(c.in.separator, c.in.padded, false)
	s.markBlankLines(c.in.separator)
	s.findFields()
	c.hi, c.rows = c.lo, rows
	for row, rest := s.firstRow(s.fieldEnds); rows > 0; row, rest = s.firstRow(rest) {
		c.hi, rows = s.fileOffset(int(row[len(row)-1])), rows-1
	}
	return nil
}

// align moves each end of the block forward to a line break, and scans it.
func (b *block) align(ctx context.Context) error {
	s := newScanner()
	defer s.free()
	size := int(b.hi - b.lo)
	for extra := 1 << 10; ; extra *= 4 {
		hi := min(b.hi+int64(min(extra, textfile.MaxRow)), b.in.end)
		if err := s.load(ctx, b.in, b.lo, hi); err != nil {
			return err
		}
		first, last := lineEnd(s.text()[:size]), size+lineEnd(s.text()[size:])
		switch {
		case first == size: // all of it belongs to a line of an earlier block
			b.hi = b.lo
			return nil
		case last < len(s.text()) || hi == b.in.end:
			s.trim(first, last)
			b.lo, b.hi = b.lo+int64(first), b.lo+int64(last)
			b.scan(s, false)
			return nil
		case extra >= textfile.MaxRow:
			return b.in.ErrorAt(ctx, b.hi, textfile.HugeRow)
		}
	}
}

// lineEnd returns the position of the first line break, or the length of text.
func lineEnd(text []byte) int {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	line, _, _ = bytes.Cut(line, []byte("\r"))
	return len(line)
}

func (b *block) rescanInQuotes(ctx context.Context) error {
	s := newScanner()
	defer s.free()
	err := s.load(ctx, b.in, b.lo, b.hi)
	if err == nil {
		b.scan(s, true)
	}
	return err
}

func (b *block) scan(s *scanner, inQuotes bool) {
	b.endsInQuotes = s.mark(b.in.separator, b.in.padded, inQuotes)
	b.blanks = s.markBlankLines(b.in.separator)
	b.rows, b.firstBreak, b.opened = s.countRows(), b.hi, 0
	for position := range s.breaks.Ones() {
		b.firstBreak = min(max(s.fileOffset(position), b.lo), b.hi)
		break
	}
	if b.endsInQuotes && s.lastField() > 0 {
		b.opened = s.fileOffset(s.lastField())
	}
	position, problem := s.checkEncoding()
	b.problem, b.problemAt = problem, s.fileOffset(position)
}
