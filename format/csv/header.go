package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/quolldf/quoll/format/internal/textfile"
)

// separators are the ones that are found without being named, most likely first.
const separators = ",;\t|"

const (
	titleAdvice = "if this line is a title, remove it, and if it is the header, name the separator"
)

// plainName matches names that no writer has to quote.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\pN]*([ _][\pL\pN]+)*$`) })

func needsQuotes(name []byte, separator byte) bool {
	return !plainName().Match(name) || bytes.IndexByte(name, separator) >= 0 || isMarker(name) || string(name) == "None"
}

// readHeader sets the input's separator, names and body.
func (in *input) readHeader(ctx context.Context, separator byte) error {
	s := newScanner()
	defer s.free()
	for size := int64(8 << 10); ; size = min(4*size, maxRow) {
		whole := size >= in.Size
		if err := s.load(ctx, in, 0, min(size, in.Size)); err != nil {
			return err
		}
		if err := in.CheckSignature(s.text()); err != nil {
			return err
		}
		var doubt error
		if in.separator = cmp.Or(separator, s.skipPreamble()); in.separator == 0 {
			in.separator, doubt = s.findSeparator(whole)
		}
		inQuotes := s.mark(in.separator, false)
		s.markBlankLines(in.separator)
		s.findFields()
		header, _ := s.firstRow(s.fieldEnds)
		switch {
		// The header gets room to spare, so that rows below it can confirm the separator.
		case header != nil && (whole || s.fileOffset(int(header[len(header)-1])) < size/2):
			return in.setNames(ctx, s, header, separator == 0, doubt)
		case whole && inQuotes:
			return s.errorAt(ctx, s.lastField(), unclosedQuote)
		case whole:
			return fmt.Errorf("%s is empty: it has no header line", in.Path)
		case size == maxRow:
			return in.ErrorAt(ctx, 0, hugeRow)
		}
	}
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

func (in *input) setNames(ctx context.Context, s *scanner, ends []uint32, guessed bool, doubt error) error {
	start, end := s.rowAfter(0), int(ends[len(ends)-1])
	if position, problem := s.checkEncoding(); problem != "" && position < end {
		return s.errorAt(ctx, position, "%s", problem)
	}
	if doubt != nil {
		return s.errorAt(ctx, int(start), "%w", doubt)
	}
	in.body, in.names = s.fileOffset(end), make([]string, len(ends))
	for i, end := range ends {
		lo, hi, ok := unquote(s.data, start, end)
		if !ok {
			return s.errorAt(ctx, int(start), runawayQuote)
		}
		in.quotesAll = in.quotesAll || lo > start && !needsQuotes(s.data[lo:hi], in.separator)
		in.names[i], start = string(s.data[lo:hi]), end+1
	}
	if guessed && len(in.names) > 2 && in.names[0] != "" && strings.Join(in.names[1:], "") == "" {
		return s.errorAt(ctx, int(ends[0]), "only the first of %d columns has a name; %s", len(in.names), titleAdvice)
	}
	makeUnique(in.names)
	return nil
}

// findSeparator picks, among the candidates in the header, the one that splits the
// most rows, best into as many fields as the header, and then the one with the most fields.
func (s *scanner) findSeparator(whole bool) (byte, error) {
	var (
		best                  = separators[0]
		bestAgreed, bestWidth int
		doubt                 error
	)
	for _, candidate := range []byte(separators) {
		widths := s.rowWidths(candidate, whole)
		if len(widths) == 0 {
			continue
		}
		width, rows := widths[0], widths[1:]
		agreed := 0
		for _, w := range rows {
			if w == width {
				agreed += 2
			} else if w > 1 {
				agreed++
			}
		}
		switch {
		case width > 1 && (agreed > bestAgreed || agreed == bestAgreed && width > bestWidth):
			best, bestAgreed, bestWidth = candidate, agreed, width
		case width == 1 && len(rows) > 1:
			if below := rows[len(rows)/2:]; slices.Min(below) > 1 && slices.Min(below) == slices.Max(below) && (len(below) > 1 || rows[0] == below[0]) {
				doubt = fmt.Errorf("the header has one field, but rows below it have %d separated by %q; %s", below[0], candidate, titleAdvice)
			}
		}
	}
	if bestWidth > 0 {
		return best, nil
	}
	return best, doubt
}

// rowWidths counts the fields of the first rows, or returns nil if the separator is nowhere.
func (s *scanner) rowWidths(separator byte, whole bool) []int {
	const sample = 32
	if bytes.IndexByte(s.data, separator) < 0 {
		return nil
	}
	s.mark(separator, false)
	s.markBlankLines(separator)
	s.findFields()
	var widths []int
	for row, rest := s.firstRow(s.fieldEnds); row != nil && len(widths) < sample; row, rest = s.firstRow(rest) {
		if whole || len(rest) > 0 || widths == nil { // the last row may be cut short
			widths = append(widths, len(row))
		}
	}
	return widths
}

// makeUnique renames as pandas does: an empty name to "Unnamed: 2", repeats to a.1 and a.2.
func makeUnique(names []string) {
	taken := make(map[string]int, len(names)) // the next suffix, or 0 if the name is yet to come
	var named, unnamed []int
	for i, name := range names {
		if name == "" {
			names[i], unnamed = "Unnamed: "+strconv.Itoa(i), append(unnamed, i)
		} else {
			named = append(named, i)
		}
		taken[names[i]] = 0
	}
	for _, i := range append(named, unnamed...) {
		name := names[i]
		suffix := taken[name]
		for clash := suffix > 0; clash; suffix++ {
			names[i] = name + "." + strconv.Itoa(suffix)
			_, clash = taken[names[i]]
		}
		taken[names[i]], taken[name] = 1, max(suffix, 1)
	}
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
