package csv

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

// separators are the ones that are found without being named, most likely first.
const separators = ",;\t|"

// sampleRow is one of the first rows of a file.
type sampleRow struct {
	fields     [][]byte // as they are spelled
	cells      [][]byte // without padding and quotes
	start, end int
	filled     int
	afterBlank bool
	runaway    bool
}

// sample splits the first rows. Unless the text is whole, its last row may be cut short and is left out.
func (s *scanner) sample(separator byte, padded, whole bool) (rows []sampleRow) {
	s.mark(separator, padded, false)
	s.markBlankLines(separator)
	s.findFields()
	end := uint32(0)
	for ends, rest := s.firstRow(s.fieldEnds); ends != nil && (whole || len(rest) > 0) && len(rows) < heading.Rows; ends, rest = s.firstRow(rest) {
		start, both := s.rowAfter(end), make([][]byte, 2*len(ends))
		between := s.data[end:start]
		row := sampleRow{fields: both[:len(ends)], cells: both[len(ends):], start: int(start)}
		row.afterBlank = len(between) > 1 && string(between) != "\r\n"
		for i := range ends {
			end = ends[i]
			cell := s.data[start:end]
			if row.fields[i] = cell; padded {
				cell = bytes.Trim(cell, " \t")
			}
			if len(cell) > 0 && cell[0] == '"' {
				cell = bytes.Clone(cell)
				lo, hi, ok := unquote(cell, 0, uint32(len(cell)))
				cell, row.runaway = cell[lo:hi], row.runaway || !ok
			}
			row.cells[i], start = cell, end+1
			row.filled += int(simd.Bit(len(cell) > 0))
		}
		row.end = int(end)
		rows = append(rows, row)
	}
	return rows
}

// findSeparator picks the candidate that splits the most rows, best into as many
// fields as the header, and then the one with the most fields.
func (s *scanner) findSeparator(padded, whole, findTitles bool) (best byte, bestRows []sampleRow, doubt error) {
	var bestAgreed, bestWidth int
	best = separators[0]
	for _, candidate := range []byte(separators) {
		if bytes.IndexByte(s.data, candidate) < 0 && candidate != best {
			continue
		}
		all := s.sample(candidate, padded, whole)
		if candidate == separators[0] {
			bestRows = all
		}
		rows, agreed := all, 0
		if findTitles {
			rows = all[heading.CountTitles(headingRows(all)):]
			agreed = min(len(all)-len(rows), 1)
		}
		if len(rows) == 0 {
			continue
		}
		width, widths := len(rows[0].cells), make([]int, len(rows)-1)
		for i, row := range rows[1:] {
			if widths[i] = len(row.cells); widths[i] == width {
				agreed += 2
			} else if widths[i] > 1 {
				agreed++
			}
		}
		switch {
		case width > 1 && (agreed > bestAgreed || agreed == bestAgreed && width > bestWidth):
			best, bestRows, bestAgreed, bestWidth = candidate, all, agreed, width
		case width == 1 && len(widths) > 1:
			if below := widths[len(widths)/2:]; slices.Min(below) > 1 && slices.Min(below) == slices.Max(below) && (len(below) > 1 || widths[0] == below[0]) {
				doubt = fmt.Errorf("the header has one field, but rows below it have %d separated by %q; "+
					"if this line is a title, pass opt.SkipRows, and if it is the header, opt.Separator", below[0], candidate)
			}
		}
	}
	if bestWidth > 0 {
		doubt = nil
	}
	return best, bestRows, doubt
}

func headingRows(rows []sampleRow) []heading.Row {
	out := make([]heading.Row, len(rows))
	for i, r := range rows {
		comment := bytes.HasPrefix(r.fields[0], []byte("#")) || bytes.HasPrefix(r.fields[0], []byte(fence))
		out[i] = heading.Row{Cells: r.cells, Filled: r.filled, AfterBlank: r.afterBlank, Comment: comment}
	}
	return out
}

// provenMarks returns the decimal marks that columns of numbers prove.
func provenMarks(rows []sampleRow) (marks evidence) {
	d := dialect{markers: usualMarkers}
	for col := 0; len(rows) > 0 && col < len(rows[0].cells); col++ {
		var found evidence
		for i := 0; i < len(rows) && found&numerals.Text == 0; i++ {
			if cells := rows[i].cells; col < len(cells) && len(text.Trim(cells[col])) > 1 {
				e, _ := d.classify(cells[col], false)
				found |= e
			}
		}
		if found&(numerals.Text|numerals.Float) == numerals.Float {
			marks |= found & (numerals.Point | numerals.Comma)
		}
	}
	return marks
}
