package csv

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

// separators are the ones that are found without being named, most likely first.
const separators = ",;\t|"

// sampleRows is how many of the first rows show a file's layout.
const sampleRows = 50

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
	for ends, rest := s.firstRow(s.fieldEnds); ends != nil && (whole || len(rest) > 0) && len(rows) < sampleRows; ends, rest = s.firstRow(rest) {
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
			rows = all[countTitles(all):]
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

// isFigure reports whether a cell looks like a number or a date.
func isFigure(cell []byte) bool {
	cell = bytes.TrimLeft(cell, "+-.")
	return len(cell) > 0 && cell[0]-'0' <= 9 && len(bytes.Trim(cell, "0123456789.,:/+- eETZ")) == 0
}

// holdsFigures reports whether nearly all that the rows have in a column are figures, and at least so many.
func holdsFigures(rows []sampleRow, col, least int) bool {
	figures, others := 0, 0
	for _, row := range rows {
		switch {
		case col >= len(row.cells) || usualMarkers.has(row.cells[col]):
		case isFigure(row.cells[col]):
			figures++
		default:
			others++
		}
	}
	return figures >= least && figures >= 2*others
}

func (r *sampleRow) isCommentAbove(header *sampleRow) bool {
	return (bytes.HasPrefix(r.fields[0], []byte("#")) || bytes.HasPrefix(r.fields[0], []byte(fence))) && (r.filled == 1 || len(r.cells) != len(header.cells))
}

// countTitles returns how many rows stand above the header. The header is the first row that is
// fuller than those above it, if a blank row, spare separators or the figures below it set it off.
func countTitles(rows []sampleRow) int {
	const mostTitles = 30
	for h := 1; h < min(len(rows), mostTitles+1); h++ {
		header, fullest := &rows[h], 1
		for i := range h {
			if !rows[i].isCommentAbove(header) {
				fullest = max(fullest, rows[i].filled)
			}
		}
		if fullest > 2 && h > 1 {
			break
		} else if header.filled > fullest && (h+1 == len(rows) || !header.isCommentAbove(&rows[len(rows)-1])) {
			return h * int(simd.Bit(isHeader(rows, h, fullest)))
		}
	}
	return 0
}

func isHeader(rows []sampleRow, h, fullestAbove int) bool {
	header, top := &rows[h], &rows[0]
	if first := slices.IndexFunc(header.cells, func(cell []byte) bool { return len(cell) > 0 }); isFigure(header.cells[first]) ||
		slices.ContainsFunc(rows[1:h], func(r sampleRow) bool { return r.filled > 1 && isFigure(r.cells[0]) }) {
		return false
	}
	setOff := header.afterBlank || rows[h-1].filled == 0 || rows[h-1].isCommentAbove(header) && !isFigure(header.cells[0])
	allWords, aboveFigures := !slices.ContainsFunc(header.cells, isFigure), false
	for col, name := range header.cells {
		aboveFigures = aboveFigures || !usualMarkers.has(name) && !isFigure(name) && holdsFigures(rows[h+1:], col, 1)
	}
	switch {
	case !setOff && len(top.cells[0]) == 0: // pandas gives row numbers no name
		return false
	case fullestAbove == 1:
		return setOff || aboveFigures || allWords && len(top.cells) > 2
	}
	// Details such as "Exported,2024-01-31", or the names of groups of columns.
	return aboveFigures && allWords && (setOff || h == 1 && len(top.cells) == len(header.cells) && len(top.cells[len(top.cells)-1]) == 0 && top.filled < header.filled-1)
}

// isUnits reports whether a row has words above figures, and nothing where all other rows have something.
func isUnits(row *sampleRow, below []sampleRow) bool {
	gap := false
	for col, cell := range row.cells {
		if len(cell) == 0 {
			gap = gap || !slices.ContainsFunc(below, func(r sampleRow) bool { return col >= len(r.cells) || len(r.cells[col]) == 0 })
		} else if usualMarkers.has(cell) || isFigure(cell) || !holdsFigures(below, col, 3) {
			return false
		}
	}
	return gap && row.filled > 1
}

// provenMarks returns the decimal marks that columns of numbers prove.
func provenMarks(rows []sampleRow) (marks evidence) {
	d := dialect{markers: usualMarkers}
	for col := 0; len(rows) > 0 && col < len(rows[0].cells); col++ {
		var found evidence
		for i := 0; i < len(rows) && found&sawText == 0; i++ {
			if cells := rows[i].cells; col < len(cells) && len(text.Trim(cells[col])) > 1 {
				e, _ := d.classify(cells[col], false)
				found |= e
			}
		}
		if found&(sawText|sawFloat) == sawFloat {
			marks |= found & (sawPoint | sawComma)
		}
	}
	return marks
}
