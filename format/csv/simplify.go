package csv

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// simplify replaces a file that has comments, or fields set off by runs of spaces, by a copy without them
// whose lines have the same numbers. It returns the copy's separator, or 0 if that is yet to be found.
func simplify(ctx context.Context, f *storage.File, separator opt.Separator, comment opt.Comment, skipped int) (byte, error) {
	s := &simplifier{separators: separators, comment: byte(comment), spaces: separator == opt.Spaces, skipped: skipped, atLine: true, atField: true}
	if s.spaces {
		separator = '\t'
	} else if comment == 0 {
		return byte(separator), nil
	}
	if separator != 0 {
		s.separators = string(rune(separator))
	}
	return byte(separator), f.Rewrite(ctx, func(r io.Reader) (io.Reader, error) {
		s.from = bufio.NewReader(r)
		return s, nil
	})
}

type simplifier struct {
	from       *bufio.Reader
	separators string
	comment    byte
	spaces     bool
	skipped    int // lines that remain to pass unchanged

	last                                      byte
	atLine, atField, inQuotes, inComment, gap bool
}

func (s *simplifier) Read(p []byte) (n int, err error) {
	for n < len(p) {
		b, err := s.from.ReadByte()
		if err != nil {
			return n, err
		}
		isBreak, isSpace := b == '\n' || b == '\r', b == ' ' || b == '\t'
		switch {
		case s.skipped > 0:
			if isBreak && (s.last != '\r' || b == '\r') {
				s.skipped--
			}
		case s.inQuotes:
			s.inQuotes, s.atField = b != '"', true // a second quote opens again
		case isBreak:
			s.atLine, s.atField, s.inComment, s.gap = true, true, false, false
		case s.inComment || b == s.comment && b != 0:
			s.inComment = true
			continue
		case isSpace && s.spaces:
			s.gap = !s.atLine
			continue
		case s.gap:
			b, s.gap, s.atField = '\t', false, true
			_ = s.from.UnreadByte() // one was just read
		default:
			s.inQuotes, s.atLine = b == '"' && s.atField, false
			s.atField = isSpace && s.atField || strings.IndexByte(s.separators, b) >= 0
		}
		p[n], s.last = b, b
		n++
	}
	return n, nil
}
