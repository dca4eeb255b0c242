package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// uncalculated is the kind of a formula that was saved without its value.
const uncalculated = loose.Text << 1

// sheet holds only the cells that have something, column by column.
type sheet struct {
	name    string
	texts   *loose.Texts
	columns [][]cell
	rows    []int // that have a cell, rising
	merges  []area

	// The table, once it is found: its rows, and its columns with their names.
	body, used []int
	names      []string
}

type cell struct {
	row  int32
	kind loose.Kind
	bits int64
}

func (c cell) value() loose.Value { return loose.Value{Kind: c.kind, Bits: c.bits} }

// area includes its edges.
type area struct{ top, left, bottom, right int }

func cellName(row, col int) string {
	name, _ := excelize.CoordinatesToCellName(col+1, row+1) // it lies in the sheet
	return name
}

func (s *sheet) put(row, col int, v loose.Value) error {
	for col >= len(s.columns) {
		s.columns = append(s.columns, nil)
	}
	if last := len(s.rows) - 1; last < 0 || s.rows[last] < row {
		s.rows = append(s.rows, row)
	} else if s.rows[last] > row {
		return errors.New("it is damaged: its rows are out of order")
	}
	s.columns[col] = append(s.columns[col], cell{int32(row), v.Kind, v.Bits})
	return nil
}

// from returns a column's cells from a row down.
func (s *sheet) from(row, col int) []cell {
	if col >= len(s.columns) {
		return nil
	}
	i, _ := slices.BinarySearchFunc(s.columns[col], row, func(c cell, row int) int { return cmp.Compare(int(c.row), row) })
	return s.columns[col][i:]
}

func (s *sheet) at(row, col int) loose.Value {
	if cells := s.from(row, col); len(cells) > 0 && int(cells[0].row) == row {
		return cells[0].value()
	}
	return loose.Value{}
}

// spelled returns a cell as text, which is only read.
func (s *sheet) spelled(row, col int) []byte {
	v := s.at(row, col)
	if v.Kind == loose.Text {
		return s.texts.At(v)
	}
	return s.texts.Spell(nil, v)
}

// below returns those of the rising rows that start at first.
func below(rows []int, first int) []int {
	i, _ := slices.BinarySearch(rows, first)
	return rows[i:]
}

// usedBetween returns the columns that have a value in some rows.
func (s *sheet) usedBetween(first, last int) (cols []int) {
	for col := range s.columns {
		cells := s.from(first, col)
		if i := slices.IndexFunc(cells, func(c cell) bool { return c.kind != 0 }); i >= 0 && int(cells[i].row) <= last {
			cols = append(cols, col)
		}
	}
	return cols
}

// findTable sets body, used and names.
func (s *sheet) findTable(options []opt.ForRead) error {
	skip, skips := option.Find[opt.SkipRows](options)
	footer := int(option.Get[opt.SkipFooter](options))
	names, named := option.Find[opt.Names](options)
	if skip < 0 || footer < 0 {
		return errors.New("opt.SkipRows and opt.SkipFooter cannot be negative")
	}
	rows := below(s.rows, int(skip))
	if len(rows) > 0 { // blank rows count, as in pandas
		rows = rows[:len(rows)-len(below(rows, rows[len(rows)-1]+1-footer))]
	}
	if len(rows) == 0 {
		s.names, s.used = names, slices.Repeat([]int{mostColumns}, len(names))
		return nil
	}
	first, last := rows[0], rows[len(rows)-1]
	if s.used = s.usedBetween(first, last); option.Or(options, opt.Header(true)) {
		header := s.findHeader(rows, int(skip), !skips)
		s.used = s.usedBetween(header.top, last)
		s.names, first = s.readNames(header), header.bottom+1
		if !skips && s.startsWithUnits(below(rows, first)) {
			first = below(rows, first)[0] + 1
		}
	} else {
		for i := range s.used {
			s.names = append(s.names, strconv.Itoa(i))
		}
	}
	if s.body = below(rows, first); len(s.used) == 1 { // where a blank row is just a missing value
		s.body = nil
		for row := first; row <= last; row++ {
			s.body = append(s.body, row)
		}
	}
	if n, ok := option.Find[opt.NRows](options); ok {
		s.body = s.body[:min(len(s.body), int(n))]
	}
	if named && len(names) != len(s.names) {
		return fmt.Errorf("opt.Names has %d names for %d columns", len(names), len(s.names))
	} else if named {
		s.names = slices.Clone(names)
	}
	loose.MakeUnique(s.names)
	return nil
}

// isNote reports whether the sheet has just a few lines of text, as a cover does.
func (s *sheet) isNote() bool {
	const mostLines = 5
	used := s.usedBetween(0, mostRows)
	return len(s.rows) <= mostLines && len(used) == 1 && !slices.ContainsFunc(s.columns[used[0]], func(c cell) bool { return c.kind != loose.Text })
}

// values appends a column of the table. A label that is merged down holds for each of its rows.
// A number counts once, unless the column is known to hold labels.
func (s *sheet) values(dst []loose.Value, col int, labels bool) []loose.Value {
	start, cells := len(dst), s.from(0, col)
	dst = slices.Grow(dst, len(s.body))
	for _, row := range s.body {
		var v loose.Value
		for ; len(cells) > 0 && int(cells[0].row) <= row; cells = cells[1:] {
			if int(cells[0].row) == row {
				v = cells[0].value()
			}
		}
		dst = append(dst, v)
	}
	filled := 0 // merges may not overlap, and those that do must not cost more than the rows
	for _, m := range s.merges {
		if m.left != col || len(s.body) == 0 || m.top < s.body[0] {
			continue
		}
		v := s.at(m.top, col)
		for i := len(s.body) - len(below(s.body, m.top)); i < len(s.body) && s.body[i] <= m.bottom && filled < len(s.body); i++ {
			if filled++; labels || v.Kind&(loose.Int|loose.Float|loose.Duration) == 0 {
				dst[start+i] = v
			}
		}
	}
	return dst
}

// totals returns the position in the body of a last row that is labelled as totals, or -1.
func (s *sheet) totals() int {
	for i := len(s.body) - 1; i >= max(0, len(s.body)-heading.FooterRows); i-- {
		if at := slices.IndexFunc(s.used, func(col int) bool { return s.at(s.body[i], col).Kind != 0 }); at >= 0 && heading.IsTotalLabel(s.spelled(s.body[i], s.used[at])) {
			return i
		}
	}
	return -1
}
