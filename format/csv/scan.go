package csv

import (
	"bytes"
	"context"
	"math/bits"
	"sync"

	"github.com/quolldf/quoll/format/internal/cells"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// pad line breaks surround the text in a scanner. They read as blank lines, so no loop needs an edge case.
const pad = simd.Margin

// scanner finds the rows and fields in a stretch of a file, 64 bytes at a time.
type scanner struct {
	in     *input
	offset int64 // in the file, of data[pad]
	data   []byte

	// One bit a byte. Separators and line breaks inside quotes are left out.
	separators, breaks, quoted, spare column.Bitmap
	hasQuotes                         bool
	marks                             column.Bitmap
	innerQuotes                       cells.Tally
	swap                              []byte // see swapped

	rowStarts, fieldEnds, grid []uint32
	cells                      fields
	arena                      mem.Arena
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner() *scanner { return scanners.Get().(*scanner) }

func (s *scanner) free() {
	if s.in = nil; cap(s.data) <= 16<<20 {
		scanners.Put(s)
	}
}

var padding = bytes.Repeat([]byte{'\n'}, pad)

func (s *scanner) load(ctx context.Context, in *input, lo, hi int64) error {
	s.in, s.offset, s.data = in, lo, cells.Resize(s.data, int(hi-lo)+2*pad)
	s.trim(0, int(hi-lo))
	if s.swap = s.swap[:0]; in.headless && lo == in.body && lo < hi {
		s.data[pad] = '\n'
		return in.ReadAt(ctx, s.text()[1:], lo+1)
	}
	return in.ReadAt(ctx, s.text(), lo)
}

// trim keeps bytes lo to hi of the text.
func (s *scanner) trim(lo, hi int) {
	s.data = s.data[:hi+2*pad]
	for i := range pad + lo {
		s.data[i] = '\n'
	}
	copy(s.data[pad+hi:], padding)
}

func (s *scanner) text() []byte { return s.data[pad : len(s.data)-pad] }

func (s *scanner) fileOffset(position int) int64 { return s.offset + int64(position-pad) }

func (s *scanner) errorAt(ctx context.Context, position int, format string, args ...any) error {
	return s.in.ErrorAt(ctx, s.fileOffset(position), format, args...)
}

func (s *scanner) match(mask column.Bitmap, a, b byte) column.Bitmap {
	mask = cells.Resize(mask, column.Words(len(s.data)))
	simd.Match(mask, s.data, a, b)
	return mask
}

// mark sets the masks and reports whether the text ends inside quotes.
func (s *scanner) mark(separator byte, padded, inQuotes bool) bool {
	s.separators, s.breaks = s.match(s.separators, separator, separator), s.match(s.breaks, '\n', '\r')
	if s.hasQuotes = inQuotes || bytes.IndexByte(s.data, '"') >= 0; !s.hasQuotes {
		return false
	}
	s.quoted = s.match(s.quoted, '"', '"')
	quoted, separators, breaks := s.quoted, s.separators[:len(s.quoted)], s.breaks[:len(s.quoted)]
	if padded {
		s.spare = s.match(s.spare, ' ', '\t')
	}
	state, carry, afterEnd := -simd.Bit(inQuotes), uint64(0), uint64(0)
	for w, quotes := range quoted {
		ends := separators[w] | breaks[w]
		if padded { // a field starts after its spaces
			spaces := s.spare[w] &^ ends
			ends |= spaces &^ (spaces + (ends<<1|afterEnd)&spaces)
			afterEnd = ends >> 63
		}
		inside := textfile.Parity(quotes) ^ state
		// A quote opens only at the start of a field or as half of a pair. Any other is plain text.
		for bare := quotes & inside &^ ((ends|quotes)<<1 | carry); bare != 0; bare = quotes & inside &^ ((ends|quotes)<<1 | carry) {
			quotes &^= bare & -bare
			inside = textfile.Parity(quotes) ^ state
		}
		quoted[w], separators[w], breaks[w] = inside, separators[w]&^inside, breaks[w]&^inside
		state, carry = uint64(int64(inside)>>63), (ends|quotes)>>63
	}
	return state != 0
}

// lastField returns where the last field starts, or 0 if that is before the text.
func (s *scanner) lastField() int {
	for w := len(s.quoted) - 1; w >= 0; w-- {
		if ends := s.separators[w] | s.breaks[w]; ends != 0 {
			return w*64 + bits.Len64(ends)
		}
	}
	return 0
}

// markBlankLines turns lines of only spaces into breaks, and reports whether there are any.
func (s *scanner) markBlankLines(separator byte) (found bool) {
	space, tab := byte(' '), byte('\t')
	switch separator {
	case space:
		space = tab
	case tab:
		tab = space
	}
	s.spare = s.match(s.spare, space, tab)
	spaces, breaks := s.spare, s.breaks[:len(s.spare)]
	for w := 1; w < len(spaces); w++ { // the first word is padding
		for indented := spaces[w] & (breaks[w]<<1 | breaks[w-1]>>63); indented != 0; indented &= indented - 1 {
			start := w*64 + bits.TrailingZeros64(indented)
			end := start
			for s.spare.Get(end) {
				end++
			}
			for ; start < end && s.breaks.Get(end); start++ {
				s.breaks.Set(start)
				found = true
			}
		}
	}
	return found
}

// countRows returns how many rows start in the marked text.
func (s *scanner) countRows() int {
	rows, afterBreak := 0, uint64(0)
	for _, word := range s.breaks {
		rows += bits.OnesCount64((word<<1 | afterBreak) &^ word)
		afterBreak = word >> 63
	}
	if len(s.data)%64 != 0 && s.breaks.Get(len(s.data)-1) {
		rows-- // the spare bits are no row
	}
	return rows
}

// findFields lists where the fields of the marked text end.
func (s *scanner) findFields() {
	s.spare = cells.Resize(s.spare, len(s.breaks))
	ends, separators, afterBreak := s.spare[:len(s.breaks)], s.separators[:len(s.breaks)], uint64(1)
	for w, word := range s.breaks {
		ends[w] = separators[w] | word&^(word<<1|afterBreak)
		afterBreak = word >> 63
	}
	s.fieldEnds = simd.Positions(cells.Resize(s.fieldEnds, ends.Count()+simd.Margin), ends)
}

// rowAfter returns where the next row starts.
func (s *scanner) rowAfter(position uint32) uint32 {
	for position++; s.breaks.Get(int(position)); {
		position++
	}
	return position
}

// firstRow splits the ends of the first row's fields from the rest.
func (s *scanner) firstRow(ends []uint32) (row, rest []uint32) {
	for i, end := range ends {
		if s.breaks.Get(int(end)) {
			return ends[:i+1], ends[i+1:]
		}
	}
	return nil, nil
}

// checkEncoding refuses marked text that is not UTF-8, or has a NUL outside quotes.
func (s *scanner) checkEncoding() (position int, problem string) {
	if bytes.IndexByte(s.data, 0) >= 0 {
		s.spare = s.match(s.spare, 0, 0)
		for position := range s.spare.Ones() {
			if !s.hasQuotes || !s.quoted.Get(position) {
				return position, "a NUL byte: the file is binary, damaged or UTF-16; save it as UTF-8 text"
			}
		}
	}
	if position = textfile.FirstInvalid(s.data); position >= 0 {
		return position, textfile.NotUTF8
	}
	return 0, ""
}

// swapped returns the scanner's text with points and commas exchanged, so that the loops for plain numbers read decimal commas.
func (s *scanner) swapped() []byte {
	if len(s.swap) == 0 {
		s.swap = append(s.swap, s.data...)
		s.marks = s.match(s.marks, '.', ',')
		for position := range s.marks.Ones() {
			s.swap[position] ^= '.' ^ ','
		}
	}
	return s.swap
}
