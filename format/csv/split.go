package csv

import (
	"bytes"
	"context"

	"github.com/quolldf/quoll/internal/text"
)

const runawayQuote = "a quoted field runs over several lines and closes in the middle of a field; a quote is missing or not doubled"

// split loads a chunk and lays out its fields as a grid, so that each column can be read on its own.
func (s *scanner) split(ctx context.Context, c chunk) error {
	if c.hi-c.lo > 2*maxRow {
		return c.in.errorAt(ctx, c.lo+1, hugeRow)
	}
	if err := s.load(ctx, c.in, c.lo, c.hi); err != nil {
		return err
	}
	s.mark(c.in.separator, false)
	s.findFields()
	s.rowStarts = resize(s.rowStarts, c.rows)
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
	s.grid = resize(s.grid, len(s.rowStarts)*width)
	ends, rest, end := []uint32(nil), s.fieldEnds, uint32(0)
	for row := range s.rowStarts {
		s.rowStarts[row] = s.rowAfter(end)
		ends, rest = s.firstRow(rest)
		for i := width; i < len(ends); i++ {
			if spare := text.Trim(s.data[ends[i-1]+1 : ends[i]]); len(spare) > 0 && string(spare) != `""` {
				return s.errorAt(ctx, int(s.rowStarts[row]), "the row has %d fields, but the header has %d (separator %q)", len(ends), width, s.in.separator)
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
func (s *scanner) column(ctx context.Context, col int) (*cells, error) {
	c, rows, width := &s.cells, len(s.rowStarts), len(s.in.names)
	s.arena.Reset()
	*c = cells{s.data, resize(c.starts, rows), resize(c.ends, rows), &s.arena}
	if col == 0 {
		copy(c.starts, s.rowStarts)
		for row := range c.ends {
			c.ends[row] = s.fieldEnds[row*width]
		}
	} else {
		neighbours(c.starts, c.ends, s.fieldEnds[col-1:], width)
	}
	for row := 0; s.hasQuotes && row < rows; row++ {
		if start := c.starts[row]; s.data[start] == '"' {
			var ok bool
			if c.starts[row], c.ends[row], ok = unquote(s.data, start, c.ends[row]); !ok {
				return nil, s.errorAt(ctx, int(start), "column %q: %s", s.in.names[col], runawayQuote)
			}
		}
	}
	return c, nil
}

//go:noinline
func neighbours(starts, ends, grid []uint32, width int) {
	ends = ends[:len(starts)]
	for row := range starts {
		end := grid[row*width+1]
		starts[row], ends[row] = min(grid[row*width]+1, end), end
	}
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
