package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

const fence = "```"

// input is one file.
type input struct {
	textfile.File
	separator byte
	// padded says that spaces around fields are no part of them.
	padded bool
	names  []string
	// unnamed is how many of the last columns have no name.
	unnamed int
	// quotesAll says that the header has needless quotes, so that "" is just how this file spells an empty field.
	quotesAll bool
	// fromSpreadsheet says that the file may have a row of units, and end in a sheet's unused rows. Our own files never look so.
	fromSpreadsheet bool
	// fenced says that the file starts as a block of code does in Markdown.
	fenced bool
	// marks are the decimal marks that the first rows prove.
	marks evidence
	// headless says that the body starts a byte before the first row, where a header's line break would be.
	headless  bool
	body, end int64 // where the rows lie
	// totals, unless 0, counts the lines from one that is labelled as totals, which starts at totalsAt. So many unused rows follow the end.
	totals, unused int
	totalsAt       int64
}

func checkOptions(options []opt.ForRead) error {
	_, err := format.Narrow[opt.ForReadCSV]("CSV", options)
	separator, comment := option.Get[opt.Separator](options), option.Get[opt.Comment](options)
	decimal, thousands := option.Get[opt.Decimal](options), option.Get[opt.Thousands](options)
	switch {
	case err != nil:
		return err
	case option.Get[opt.SkipRows](options) < 0, option.Get[opt.SkipFooter](options) < 0:
		return fmt.Errorf("opt.SkipRows and opt.SkipFooter cannot be negative")
	case thousands != 0 && (!slices.Contains(numerals.GroupMarks, rune(thousands)) || rune(thousands) == rune(decimal)):
		return fmt.Errorf("the thousands mark %q must be one of %q, and differ from the decimal mark", thousands, numerals.GroupMarks)
	case comment != 0 && rune(comment) == rune(separator):
		return fmt.Errorf("%q cannot be both the separator and the start of a comment", comment)
	case separator == opt.Spaces:
		separator = 0
	}
	return cmp.Or(checkCharacter("separator", rune(separator)), checkCharacter("comment mark", rune(comment)), checkDecimal(decimal))
}

func checkCharacter(role string, r rune) error {
	if r < 0 || r >= utf8.RuneSelf || r == '"' || r == '\n' || r == '\r' {
		return fmt.Errorf("the %s %q must be an ASCII character other than a quote or a line break", role, r)
	}
	return nil
}

func openInput(ctx context.Context, f *storage.File, options []opt.ForRead) (*input, error) {
	text, err := textfile.Open(ctx, f, option.Get[opt.Encoding](options))
	if err != nil {
		return nil, err
	}
	in := &input{File: text}
	skipped := int(option.Get[opt.SkipRows](options))
	if in.separator, err = simplify(ctx, f, option.Get[opt.Separator](options), option.Get[opt.Comment](options), skipped); err != nil {
		return nil, err
	}
	if err := in.skipLines(ctx, skipped); err != nil {
		return nil, err
	}
	if err := in.readHeader(ctx, options); err != nil {
		return nil, err
	}
	in.fromSpreadsheet = !bool(option.Or(options, opt.KeepEmptyEnd(!in.fromSpreadsheet)))
	footer, chosen := option.Find[opt.SkipFooter](options)
	if err := in.findEnd(ctx, int(footer)); err != nil || chosen {
		return in, err
	}
	return in, in.findTotals(ctx)
}

// skipLines moves the body to the break that ends line n.
func (in *input) skipLines(ctx context.Context, n int) error {
	var buffer []byte
	for afterCR := false; n > 0 && in.body < in.Size; {
		buffer = slices.Grow(buffer[:0], 16<<10)[:min(16<<10, in.Size-in.body)]
		if err := in.ReadAt(ctx, buffer, in.body); err != nil {
			return err
		}
		for _, b := range buffer {
			if b == '\r' || b == '\n' && !afterCR {
				if n--; n == 0 {
					return nil
				}
			}
			afterCR = b == '\r'
			in.body++
		}
	}
	return nil
}

// findEnd leaves out a footer of so many lines that are not blank, and then a sheet's unused rows.
func (in *input) findEnd(ctx context.Context, footer int) error {
	const blank = " \t\r\n"
	if in.end = in.Size; footer == 0 && !in.fromSpreadsheet && !in.fenced {
		return nil
	}
	for size := int64(4 << 10); ; size *= 4 {
		start := max(in.body, in.Size-size, 0)
		tail := make([]byte, in.Size-start)
		if err := in.ReadAt(ctx, tail, start); err != nil {
			return err
		}
		for n := 0; n < footer && len(tail) > 0; n++ {
			tail = tail[:max(0, bytes.LastIndexAny(bytes.TrimRight(tail, blank), "\r\n"))]
		}
		if in.fenced {
			tail = bytes.TrimSuffix(bytes.TrimRight(tail, blank), []byte(fence))
		}
		if in.fromSpreadsheet {
			last := len(bytes.TrimRight(tail, blank+string(in.separator)))
			tail = tail[:min(last, 1)*(last+lineEnd(tail[last:]))]
		}
		if len(tail) > 0 || start == max(in.body, 0) {
			if in.end = start + int64(len(tail)); len(tail) == 0 {
				in.end = in.body
			}
			return nil
		}
	}
}
