package csv

import (
	"bytes"
	"context"

	"github.com/quolldf/quoll/internal/par"
)

// chunk is a run of whole rows of a file.
type chunk struct {
	in     *input
	lo, hi int64
	rows   int
	blanks bool // some line holds only spaces
}

func byteSize(chunks []chunk) (size int64) {
	for _, c := range chunks {
		size += c.hi - c.lo
	}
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
	hugeRow       = "the row is longer than the limit of 1 GiB"
)

// cut divides the inputs into chunks of about size bytes. All cores scan blocks on the
// guess that they start outside quotes; the few for which that proves wrong are scanned again.
func cut(ctx context.Context, inputs []*input, size int) ([]chunk, error) {
	var blocks []block
	for _, in := range inputs {
		for lo := in.body; lo < in.Size; lo += int64(size) {
			blocks = append(blocks, block{chunk: chunk{in: in, lo: lo, hi: min(lo+int64(size), in.Size)}})
		}
	}
	if err := par.Each(ctx, len(blocks), func(_, i int) error { return blocks[i].align(ctx) }); err != nil {
		return nil, err
	}
	var (
		chunks   []chunk
		inQuotes bool
		opened   int64
	)
	for i := range blocks {
		b := &blocks[i]
		if b.lo < b.hi {
			if inQuotes {
				if err := b.rescanInQuotes(ctx); err != nil {
					return nil, err
				}
				chunks[len(chunks)-1].hi = b.firstBreak
			}
			if b.problem != "" {
				return nil, b.in.ErrorAt(ctx, b.problemAt, "%s", b.problem)
			}
			if b.rows > 0 {
				chunks = append(chunks, chunk{b.in, b.firstBreak, b.hi, b.rows, b.blanks})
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

// align moves each end of the block forward to a line break, and scans it.
func (b *block) align(ctx context.Context) error {
	s := newScanner()
	defer s.free()
	size := int(b.hi - b.lo)
	for extra := 1 << 10; ; extra *= 4 {
		hi := min(b.hi+int64(min(extra, maxRow)), b.in.Size)
		if err := s.load(ctx, b.in, b.lo, hi); err != nil {
			return err
		}
		first, last := lineEnd(s.text()[:size]), size+lineEnd(s.text()[size:])
		switch {
		case first == size: // all of it belongs to a line of an earlier block
			b.hi = b.lo
			return nil
		case last < len(s.text()) || hi == b.in.Size:
			s.trim(first, last)
			b.lo, b.hi = b.lo+int64(first), b.lo+int64(last)
			b.scan(s, false)
			return nil
		case extra >= maxRow:
			return b.in.ErrorAt(ctx, b.hi, hugeRow)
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
	b.endsInQuotes = s.mark(b.in.separator, inQuotes)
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
