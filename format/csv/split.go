package csv

import (
	"bytes"
	"context"
	"slices"

	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/format/internal/textfile"

	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

const runawayQuote = "a quoted field runs over several lines and closes in the middle of a field; a quote is missing or not doubled"

// split loads a chunk and lays out its fields as a grid, so that each column can be read on its own.
func (s *scanner) split(ctx context.Context, c chunk) error {
	if c.hi-c.lo > 2*textfile.MaxRow {
		return c.in.ErrorAt(ctx, c.lo+1, textfile.HugeRow)
	}
	if err := s.load(ctx, c.in, c.lo, c.hi); err != nil {
		return err
	}
	if s.mark(c.in.separator, c.in.padded, false); c.blanks {
		s.markBlankLines(c.in.separator)
	}
	if s.findFields(); s.hasQuotes {
		s.markInnerQuotes()
	}
	s.rowStarts = cells.Resize(s.rowStarts, c.rows)
	width, end := len(c.in.names), uint32(0)
	regular := len(s.fieldEnds) == c.rows*width
	for row := 0; regular && row < c.rows; row++ {
		s.rowStarts[row] = s.rowAfter(end)
		end = s.fieldEnds[(row+1)*width-1]
		regular = s.breaks.Get(int(end))
	}
	if regular {
		return nil
	}
	return s.even(ctx, width)
}

// even gives short rows empty fields, and drops the empty fields that spare separators leave.
func (s *scanner) even(ctx context.Context, width int) error {
	s.grid = cells.Resize(s.grid, len(s.rowStarts)*width)
	var ends []uint32
	rest, end := s.fieldEnds, uint32(0)
	for row := range s.rowStarts {
		s.rowStarts[row] = s.rowAfter(end)
		ends, rest = s.firstRow(rest)
		for i := width; i < len(ends); i++ {
			if spare := text.Trim(s.data[ends[i-1]+1 : ends[i]]); len(spare) > 0 && string(spare) != `""` {
				return s.errorAt(ctx, int(ends[i-1]+1), "the row has %d fields, but the header has %d (separator %q)", len(ends), width, s.in.separator)
			}
		}
		even := s.grid[row*width:][:width]
		end = ends[len(ends)-1]
		for i := copy(even, ends); i < width; i++ {
			even[i] = pad - 1 // an empty field among the padding
		}
	}
	s.grid, s.fieldEnds = s.fieldEnds, s.grid
	return nil
}

// column returns the cells of one column, which last until the next call. It unquotes
// them in place, so it serves each column once.
func (s *scanner) column(ctx context.Context, col int, d *dialect) (*fields, error) {
	c, rows, width := &s.cells, len(s.rowStarts), len(s.in.names)
	s.arena.Reset()
	*c = fields{cells.Spans{Data: s.data, Starts: cells.Resize(c.Starts, rows), Ends: cells.Resize(c.Ends, rows), Arena: &s.arena}, d, s}
	if col == 0 {
		copy(c.Starts, s.rowStarts)
		for row := range c.Ends {
			c.Ends[row] = s.fieldEnds[row*width]
		}
	} else {
		simd.Neighbours(c.Starts, c.Ends, s.fieldEnds[col-1:], width)
	}
	if s.in.padded {
		c.trim()
	}
	if !s.hasQuotes || !slices.ContainsFunc(c.Starts, func(start uint32) bool { return c.Data[start] == '"' }) {
		return c, nil
	}
	for _, row := range s.stripQuotes(mem.Take[uint32](c.Arena, rows)) {
		var ok bool
		if c.Starts[row], c.Ends[row], ok = unquote(s.data, c.Starts[row]-1, c.Ends[row]+1); !ok {
			return nil, s.errorAt(ctx, int(c.Starts[row]), "column %q: %s", s.in.names[col], runawayQuote)
		}
		s.swap = s.swap[:0] // the text has moved
	}
	return c, nil
}

// markInnerQuotes sets the spare mask to the closing quotes that do not end a field.
func (s *scanner) markInnerQuotes() {
	inner, quoted, separators, breaks := s.spare, s.quoted[:len(s.spare)], s.separators[:len(s.spare)], s.breaks[:len(s.spare)]
	for w := 1; w < len(inner)-1; w++ { // the first and last words are padding
		beforeEnd := (separators[w]|breaks[w])>>1 | (separators[w+1]|breaks[w+1])<<63
		inner[w] = (quoted[w]<<1 | quoted[w-1]>>63) &^ (quoted[w] | beforeEnd)
	}
	s.innerQuotes.Reset(inner)
}

// stripQuotes narrows the quoted cells, and lists those that hold more quotes. It takes no branch on the data.
func (s *scanner) stripQuotes(rest []uint32) []uint32 {
	data, inner, starts, ends, n := s.data, &s.innerQuotes, s.cells.Starts, s.cells.Ends[:len(s.cells.Starts)], uint64(0)
	for row, start := range starts {
		quoted, end := simd.Bit(data[start] == '"'), ends[row]
		starts[row], ends[row] = start+uint32(quoted), end-uint32(quoted)
		rest[n] = uint32(row)
		n += quoted & simd.Bit(inner.Before(start) != inner.Before(end))
	}
	return rest[:n]
}

// unquote strips the quotes from data[lo:hi] and undoubles those within, leaving the opening
// quote in place. As in pandas, text after the closing quote joins the value. But if the value has
// swallowed a line break, that points to a missing quote, and ok is false.
func unquote(data []byte, lo, hi uint32) (start, end uint32, ok bool) {
	if data[lo] != '"' {
		return lo, hi, true
	}
	start = lo + 1
	end = start + uint32(bytes.IndexByte(data[start:hi], '"'))
	if end+1 == hi {
		return start, end, true
	}
	rest := data[end+1 : hi]
	for len(rest) > 0 && rest[0] == '"' {
		n := 1 + bytes.IndexByte(rest[1:], '"')
		end += uint32(copy(data[end:], rest[:n]))
		rest = rest[n+1:]
	}
	ok = len(text.Trim(rest)) == 0 || !bytes.ContainsAny(data[start:end], "\r\n")
	return start, end + uint32(copy(data[end:], rest)), ok
}
