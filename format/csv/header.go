package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"

	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/format/internal/textfile"
)

// maxColumns is the most columns that a file may have.
const maxColumns = 1_000_000

// plainName matches names that no writer has to quote.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\pN]*([ _][\pL\pN]+)*$`) })

func needsQuotes(name []byte, separator byte) bool {
	return !plainName().Match(name) || bytes.IndexByte(name, separator) >= 0 || usualMarkers.isBlank(name)
}

// readHeader learns from the first rows all about the input but its end.
func (in *input) readHeader(ctx context.Context, options []opt.ForRead) error {
	s := newScanner()
	defer s.free()
	names, named := option.Find[opt.Names](options)
	_, skips := option.Find[opt.SkipRows](options)
	hasHeader, padded := bool(option.Or(options, opt.Header(!named))), bool(option.Or(options, opt.TrimSpaces(true)))
	for size := int64(16 << 10); ; size = min(4*size, textfile.MaxRow) {
		whole := in.body+size >= in.Size
		if err := s.load(ctx, in, in.body, min(in.body+size, in.Size)); err != nil {
			return err
		}
		if err := in.CheckSignature(s.text()); err != nil {
			return err
		}
		var (
			rows  []sampleRow
			doubt error
		)
		hinted := s.skipPreamble()
		separator := cmp.Or(in.separator, hinted)
		if separator == 0 {
			separator, rows, doubt = s.findSeparator(padded, whole, hasHeader && !skips)
		} else {
			rows = s.sample(separator, padded, whole)
		}
		switch {
		case len(rows) > 0 && len(rows[0].cells) > maxColumns:
			return s.errorAt(ctx, rows[0].start, "the row has more than the limit of %d columns", maxColumns)
		// A few rows below the header confirm the separator.
		case len(rows) > 4, len(rows) > 0 && (whole || size >= 4<<20):
			in.separator, in.fromSpreadsheet, in.padded = separator, hinted != 0 || s.data[rows[0].end] == '\r', bool(option.Get[opt.TrimSpaces](options))
			if !hasHeader {
				in.headless = true
				in.body, in.names, in.marks = s.fileOffset(rows[0].start)-1, numberedUnless(names, rows), provenMarks(rows)
				return nil
			}
			if err := in.setNames(ctx, s, rows, !skips, padded, doubt); err != nil || !named {
				return err
			} else if len(names) != len(in.names) {
				return fmt.Errorf("%s: opt.Names has %d names for %d columns", in.Path, len(names), len(in.names))
			}
			in.names, in.unnamed = names, 0
			return nil
		case whole && s.mark(separator, padded, false):
			return s.errorAt(ctx, s.lastField(), unclosedQuote)
		case whole && len(names) > 0:
			in.separator, in.names, in.body = separator, names, in.Size
			return nil
		case whole:
			return fmt.Errorf("%s is empty: it has no header line", in.Path)
		case size == textfile.MaxRow:
			return in.ErrorAt(ctx, in.body, textfile.HugeRow)
		}
	}
}

// numberedUnless returns names or, if there are none, a number for each field of the widest row.
func numberedUnless(names []string, rows []sampleRow) []string {
	if len(names) > 0 {
		return names
	}
	for _, row := range rows {
		for len(names) < len(row.cells) {
			names = append(names, strconv.Itoa(len(names)))
		}
	}
	return names
}

// skipPreamble drops a byte order mark and Excel's line "sep=;", and returns that separator or 0.
func (s *scanner) skipPreamble() (separator byte) {
	rest := bytes.TrimPrefix(s.text(), []byte(textfile.ByteOrderMark))
	if line := rest[:lineEnd(rest)]; len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep=")) && strings.IndexByte(separators, line[4]) >= 0 {
		separator, rest = line[4], rest[len(line):]
	}
	s.trim(len(s.text())-len(rest), len(s.text()))
	return separator
}

func (in *input) setNames(ctx context.Context, s *scanner, rows []sampleRow, findTitles, findPadding bool, doubt error) error {
	if titles := heading.CountTitles(headingRows(rows)); findTitles && titles > 0 {
		in.fenced = bytes.HasPrefix(rows[0].fields[0], []byte(fence))
		rows, in.fromSpreadsheet = rows[titles:], true
	}
	header := &rows[0]
	s.mark(in.separator, findPadding, false)
	switch position, problem := s.checkEncoding(); {
	case problem != "" && position < header.end:
		return s.errorAt(ctx, position, "%s", problem)
	case doubt != nil:
		return s.errorAt(ctx, header.start, "%w", doubt)
	case header.runaway:
		return s.errorAt(ctx, header.start, runawayQuote)
	}
	in.names = make([]string, len(header.cells))
	for i, name := range header.cells {
		field := bytes.Trim(header.fields[i], " \t")
		in.padded = in.padded || findPadding && len(field) < len(header.fields[i])
		in.quotesAll = in.quotesAll || bytes.HasPrefix(field, []byte(`"`)) && !needsQuotes(name, in.separator)
		if in.names[i], in.unnamed = string(name), in.unnamed+1; len(name) > 0 {
			in.unnamed = 0
		}
	}
	if findTitles && in.fromSpreadsheet && len(rows) > 2 && rows[1].filled > 1 && heading.StartsWithUnits(headingRows(rows[1:])) {
		rows = rows[1:]
	}
	in.body, in.marks = s.fileOffset(rows[0].end), provenMarks(rows[1:])
	loose.MakeUnique(in.names)
	return nil
}

func (in *input) checkHeader(first *input) error {
	for i := range min(len(in.names), len(first.names)) {
		if in.names[i] != first.names[i] {
			return fmt.Errorf("%s, line 1: the header calls column %d %q, but %s calls it %q", in.Path, i+1, in.names[i], first.Path, first.names[i])
		}
	}
	if len(in.names) != len(first.names) {
		return fmt.Errorf("%s, line 1: the header has %d columns, but %s has %d", in.Path, len(in.names), first.Path, len(first.names))
	}
	return nil
}
