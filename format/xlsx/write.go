package xlsx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/opt"
)

const (
	firstSheet = "Sheet1"
	sheetParts = "xl/worksheets/sheet"
)

// draft is a workbook being written. excelize makes all of it but the cells, since it would cut their numbers to 15 digits.
type draft struct {
	*zip.Writer
	file  *excelize.File
	names []string
	// styles are the attributes that give a cell each style.
	styles [exactElapsed + 1]string
}

// Create lets excelize add its parts to the archive, apart from its empty sheets.
func (b *draft) Create(name string) (io.Writer, error) {
	if strings.HasPrefix(name, sheetParts) {
		return io.Discard, nil
	}
	return b.Writer.Create(name)
}

func write(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	return writeBook(w, func(b *draft) error {
		return b.add(ctx, string(option.Or(options, opt.SheetName(firstSheet))), rows, options)
	})
}

func writeBook(w io.Writer, fill func(*draft) error) (err error) {
	b := &draft{Writer: zip.NewWriter(w), file: excelize.NewFile()}
	defer func() { err = errors.Join(err, b.file.Close()) }()
	for shown := digits; shown <= exactElapsed; shown++ {
		if code, ok := codes[shown]; ok {
			id, err := b.file.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return err
			}
			b.styles[shown] = ` s="` + strconv.Itoa(id) + `"`
		}
	}
	if err := fill(b); err != nil {
		return err
	}
	return b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return b }).Write(io.Discard)
}

// adding returns a format that writes to a further sheet.
func (b *draft) adding(name string) format.Format {
	return format.Format{Name: Format.Name, Write: func(ctx context.Context, _ io.Writer, rows format.Rows, options []opt.ForWrite) error {
		return b.add(ctx, name, rows, options)
	}}
}

func (b *draft) newSheet(name string) (_ io.Writer, err error) {
	switch {
	case slices.ContainsFunc(b.names, func(other string) bool { return strings.EqualFold(name, other) }):
		err = errors.New("another sheet has that name")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		err = errors.New("a name must be UTF-8 without control characters")
	case len(b.names) == 0:
		err = b.file.SetSheetName(firstSheet, name)
	default:
		_, err = b.file.NewSheet(name)
	}
	if b.names = append(b.names, name); err != nil {
		return nil, fmt.Errorf("sheet %q: %w", name, err)
	}
	return b.Writer.Create(sheetParts + strconv.Itoa(len(b.names)) + ".xml")
}

func (b *draft) add(ctx context.Context, name string, rows format.Rows, options []opt.ForWrite) (err error) {
	s := sheetWriter{draft: b, fields: rows.Schema.Fields}
	if _, err := format.Narrow[opt.ForWriteExcel]("xlsx", options); err != nil {
		return err
	} else if len(s.fields) > mostColumns {
		return fmt.Errorf("a sheet holds %d columns, and there are %d; write CSV or Parquet", mostColumns, len(s.fields))
	}
	if marker := option.Get[opt.NARep](options); marker != "" {
		if s.missing, err = appendTextCell(nil, []byte(marker)); err != nil {
			return fmt.Errorf("opt.NARep: %w", err)
		}
	}
	if s.out, err = b.newSheet(name); err != nil {
		return err
	}
	if s.start(); option.Or(options, opt.Header(true)) {
		if err := s.header(); err != nil {
			return err
		}
	}
	for t, err := range rows.Batches {
		if err == nil {
			err = s.write(ctx, t)
		}
		if err != nil {
			return err
		}
	}
	_, err = s.out.Write(append(s.pending, "</sheetData></worksheet>"...))
	return err
}

type sheetWriter struct {
	*draft
	out    io.Writer
	fields []dtype.Field
	// starts open a cell of each column, up to the number of its row.
	starts                   []string
	missing, pending, number []byte
	rows                     int
}

func (s *sheetWriter) start() {
	widths := map[dtype.Kind]int{dtype.KindDate: 11, dtype.KindTimestamp: 23, dtype.KindDuration: 14}
	var cols []byte
	for i, f := range s.fields {
		s.starts = append(s.starts, `<c r="`+strings.TrimSuffix(cellName(0, i), "1"))
		if width, ok := widths[f.Type.Kind()]; ok { // in too narrow a column, Excel shows a time as ####
			cols = fmt.Appendf(cols, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
		}
	}
	if cols != nil {
		cols = fmt.Appendf(nil, "<cols>%s</cols>", cols)
	}
	s.pending = fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+"\n"+
		`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">%s<sheetData>`, cols)
}

func (s *sheetWriter) openRow() {
	s.rows++
	s.number = append(text.AppendInt(s.number[:0], int64(s.rows)), '"')
	s.pending = append(append(append(s.pending, `<row r="`...), s.number...), '>')
}

func (s *sheetWriter) openCell(col int) []byte {
	return append(append(s.pending, s.starts[col]...), s.number...)
}

func (s *sheetWriter) header() (err error) {
	s.openRow()
	for i, f := range s.fields {
		if s.pending, err = appendTextCell(s.openCell(i), []byte(f.Name)); err != nil {
			return fmt.Errorf("the name of column %d: %w", i+1, err)
		}
	}
	s.pending = append(s.pending, "</row>"...)
	return nil
}

func (s *sheetWriter) write(ctx context.Context, t *column.Table) (err error) {
	if s.rows+t.Len > mostRows {
		return fmt.Errorf("a sheet holds %d rows with its header, and there are more; write CSV or Parquet, or several sheets", mostRows)
	}
	spellers := make([]cellSpeller, len(t.Columns))
	for i := range spellers {
		spellers[i] = s.cellsOf(&t.Columns[i])
	}
	for row := 0; row < t.Len && len(spellers) > 0; row++ {
		s.openRow()
		start := len(s.pending)
		for i, spell := range spellers {
			if t.Columns[i].Has(row) {
				if s.pending, err = spell(s.openCell(i), row); err != nil {
					return fmt.Errorf("cell %s, in column %q: %w", cellName(s.rows-1, i), s.fields[i].Name, err)
				}
			} else if s.missing != nil {
				s.pending = append(s.openCell(i), s.missing...)
			}
		}
		if len(s.pending) == start { // as pandas writes a missing value; without a cell, the row would not be read
			s.pending = append(s.openCell(0), ` t="inlineStr"><is><t/></is></c>`...)
		}
		if s.pending = append(s.pending, "</row>"...); len(s.pending) > pieceBytes {
			_, err := s.out.Write(s.pending)
			if s.pending, err = s.pending[:0], cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}
