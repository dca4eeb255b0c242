package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/transform"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/lines"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/opt"
)

// byteSet has 1 for its members.
type byteSet [256]uint8

// style is how to spell the cells of a file.
type style struct {
	separator byte
	// special bytes need quotes. In a header or a lone column that is any that a reader might take for the separator.
	special, specialInHeader byteSet
	alone                    bool
	missing                  opt.NARep
	missingChosen            bool
	floats                   opt.FloatFormat
	decimal                  opt.Decimal
}

func writerWith(separator opt.Separator) func(context.Context, io.Writer, format.Rows, []opt.ForWrite) error {
	return func(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
		s, err := newStyle(rows.Schema, option.Or(options, separator), options)
		if err != nil {
			return err
		}
		out := lines.Writer{To: w, Schema: rows.Schema, End: "\n", Field: s.field}
		if option.Or(options, opt.Header(true)) {
			out.Head = s.header(rows.Schema)
		}
		name := option.Get[opt.Encoding](options)
		encoding, err := textfile.Encoding(name)
		if err != nil {
			return err
		} else if encoding == nil {
			return out.Write(ctx, rows.Batches)
		}
		encoded := transform.NewWriter(w, encoding.NewEncoder())
		out.To = encoded
		if err := out.Write(ctx, rows.Batches); err != nil {
			return fmt.Errorf("writing %s: %w", name, err)
		}
		return encoded.Close()
	}
}

func newStyle(schema *dtype.Schema, separator opt.Separator, options []opt.ForWrite) (*style, error) {
	s := &style{
		separator: byte(cmp.Or(separator, ',')), alone: len(schema.Fields) == 1,
		floats: option.Get[opt.FloatFormat](options), decimal: option.Get[opt.Decimal](options),
	}
	s.missing, s.missingChosen = option.Find[opt.NARep](options)
	for _, b := range []byte{s.separator, '"', '\n', '\r', 0} {
		s.special[b] = 1
	}
	s.specialInHeader = s.special
	for _, b := range []byte(separators) {
		s.specialInHeader[b] = 1
	}
	if s.alone {
		s.special = s.specialInHeader
	}
	_, err := format.Narrow[opt.ForWriteCSV]("CSV", options)
	return s, cmp.Or(err, checkCharacter("separator", rune(separator)), checkDecimal(s.decimal), lines.CheckFloatFormat(s.floats))
}

func checkDecimal(mark opt.Decimal) error {
	if mark != 0 && mark != '.' && mark != ',' {
		return fmt.Errorf("the decimal mark %q must be '.' or ','", mark)
	}
	return nil
}

func (s *style) header(schema *dtype.Schema) string {
	var line []byte
	for i, f := range schema.Fields {
		if i > 0 {
			line = append(line, s.separator)
		}
		name := []byte(f.Name)
		changed := s.alone && f.Name == "" || len(text.Trim(name)) < len(name) || strings.HasPrefix(f.Name, textfile.ByteOrderMark) || f.Name == "sep="
		line = appendField(line, name, &s.specialInHeader, changed)
	}
	return string(line) + "\n"
}

func (s *style) field(i int, c *column.Column) lines.Field {
	f := lines.Field{Missing: string(s.appendValue(nil, []byte(s.missing))), Text: s.appendText}
	if i > 0 {
		f.Before = string(s.separator)
	}
	// A blank line is no row, so a lone missing value needs a spelling. In what reads back as text, "" is taken.
	if s.alone && s.missing == "" {
		if f.Missing = `""`; !s.missingChosen && !c.Type.IsNumeric() && c.Type != dtype.Bool && c.Type != dtype.Null {
			f.Missing = "NA"
		}
	}
	switch {
	case c.Type == dtype.String && c.Dict == nil && !s.alone && c.Len >= leastQuoted:
		f.Own = func() text.Appender { return (&quoter{style: s, data: c.Data, offsets: c.Offsets}).appendRow }
	case lines.IsWords(c.Type):
	case s.decimal == ',' && c.Type.IsNumeric() && !c.Type.IsInteger():
		f.Other = lines.Escaped(lines.Spelling(c, s.floats), func(dst, cell []byte) []byte {
			if point := bytes.IndexByte(cell, '.'); point >= 0 {
				cell[point] = ','
			}
			return s.appendValue(dst, cell)
		})
	// An unusual separator may be part of a number or a date.
	case c.Type.IsNested(), c.Type.IsFloat() && s.floats != "", strings.IndexByte(separators, s.separator) < 0:
		f.Other = lines.Escaped(lines.Spelling(c, s.floats), s.appendValue)
	case c.Type == dtype.Bool:
		f.Other = lines.Booleans(c, "False", "True")
	case c.Type != dtype.Int64 && c.Type != dtype.Float64:
		f.Other = text.Of(c)
	}
	return f
}

func (s *style) appendValue(dst, cell []byte) []byte {
	return appendField(dst, cell, &s.special, false)
}

// appendText also quotes what would read as a missing value or a blank line.
func (s *style) appendText(dst, cell []byte) []byte {
	return appendField(dst, cell, &s.special, usualMarkers.has(cell) || s.alone && len(text.Trim(cell)) == 0)
}

func appendField(dst, field []byte, special *byteSet, quote bool) []byte {
	found, rest := uint8(0), field
	for ; len(rest) >= 4 && found == 0; rest = rest[4:] {
		found |= special[rest[0]] | special[rest[1]] | special[rest[2]] | special[rest[3]]
	}
	for i := 0; found == 0 && i < len(rest); i++ {
		found |= special[rest[i]]
	}
	if found == 0 && !quote {
		return append(dst, field...)
	}
	return appendQuoted(dst, field)
}

func appendQuoted(dst, field []byte) []byte {
	dst = append(dst, '"')
	for i := bytes.IndexByte(field, '"'); i >= 0; i = bytes.IndexByte(field, '"') {
		dst, field = append(append(dst, field[:i+1]...), '"'), field[i+1:]
	}
	return append(append(dst, field...), '"')
}
