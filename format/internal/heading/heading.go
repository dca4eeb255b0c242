// Package heading tells a table's header from the titles that people put above it, and its rows from the totals below them.
package heading

import (
	"bytes"
	"slices"

	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/simd"
)

// Rows is how many of the first rows show a file's layout.
const Rows = 50

// Row is one of the first rows, as text.
type Row struct {
	Cells [][]byte
	// Filled counts the cells that are not empty.
	Filled int
	// Comment says that the row starts as a comment does.
	AfterBlank, Comment bool
}

func isMarker(cell []byte) bool { return slices.Contains(loose.Markers, string(cell)) }

// isFigure reports whether a cell looks like a number or a date.
func isFigure(cell []byte) bool {
	cell = bytes.TrimLeft(cell, "+-.")
	return len(cell) > 0 && cell[0]-'0' <= 9 && len(bytes.Trim(cell, "0123456789.,:/+- eETZ")) == 0
}

// holdsFigures reports whether nearly all that the rows have in a column are figures, and at least so many.
func holdsFigures(rows []Row, col, least int) bool {
	figures, others := 0, 0
	for _, row := range rows {
		switch {
		case col >= len(row.Cells) || isMarker(row.Cells[col]):
		case isFigure(row.Cells[col]):
			figures++
		default:
			others++
		}
	}
	return figures >= least && figures >= 2*others
}

func (r *Row) isCommentAbove(header *Row) bool {
	return r.Comment && (r.Filled == 1 || len(r.Cells) != len(header.Cells))
}

// CountTitles returns how many rows stand above the header. The header is the first row that is
// fuller than those above it, if a blank row, spare separators or the figures below it set it off.
func CountTitles(rows []Row) int {
	const mostTitles = 30
	for h := 1; h < min(len(rows), mostTitles+1); h++ {
		header, fullest := &rows[h], 1
		for i := range h {
			if !rows[i].isCommentAbove(header) {
				fullest = max(fullest, rows[i].Filled)
			}
		}
		if fullest > 2 && h > 1 {
			break
		} else if header.Filled > fullest && (h+1 == len(rows) || !header.isCommentAbove(&rows[len(rows)-1])) {
			return h * int(simd.Bit(isHeader(rows, h, fullest)))
		}
	}
	return 0
}

func isHeader(rows []Row, h, fullestAbove int) bool {
	header, top := &rows[h], &rows[0]
	if first := slices.IndexFunc(header.Cells, func(cell []byte) bool { return len(cell) > 0 }); isFigure(header.Cells[first]) ||
		slices.ContainsFunc(rows[1:h], func(r Row) bool { return r.Filled > 1 && isFigure(r.Cells[0]) }) {
		return false
	}
	setOff := header.AfterBlank || rows[h-1].Filled == 0 || rows[h-1].isCommentAbove(header) && !isFigure(header.Cells[0])
	allWords, aboveFigures := !slices.ContainsFunc(header.Cells, isFigure), false
	for col, name := range header.Cells {
		aboveFigures = aboveFigures || !isMarker(name) && !isFigure(name) && holdsFigures(rows[h+1:], col, 1)
	}
	switch {
	case !setOff && len(top.Cells[0]) == 0: // pandas gives row numbers no name
		return false
	case fullestAbove == 1:
		return setOff || aboveFigures || allWords && len(top.Cells) > 2
	}
	// Details such as "Exported,2024-01-31", or the names of groups of columns.
	return aboveFigures && allWords && (setOff || h == 1 && len(top.Cells) == len(header.Cells))
}

// StartsWithUnits reports whether the first row has words above figures, and nothing where all other rows have something.
func StartsWithUnits(rows []Row) bool {
	row, below, gap := &rows[0], rows[1:], false
	for col, cell := range row.Cells {
		if len(cell) == 0 {
			gap = gap || !slices.ContainsFunc(below, func(r Row) bool { return col >= len(r.Cells) || len(r.Cells[col]) == 0 })
		} else if isMarker(cell) || isFigure(cell) || !holdsFigures(below, col, 3) {
			return false
		}
	}
	return gap
}
