package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/text"
)

func (s *sheet) sample(rows []int) []heading.Row {
	sample := make([]heading.Row, min(len(rows), heading.Rows))
	for i := range sample {
		row := &sample[i]
		for _, col := range s.used {
			spelled := text.Trim(s.spelled(rows[i], col))
			row.Cells, row.Filled = append(row.Cells, spelled), row.Filled+min(len(spelled), 1)
		}
		// A title that is merged across the table stands apart, as if a blank row followed it.
		row.AfterBlank = i > 0 && (rows[i-1] < rows[i]-1 || sample[i-1].Filled == 1 &&
			slices.ContainsFunc(s.merges, func(m area) bool { return m.top == rows[i-1] && m.right > m.left }))
	}
	return sample
}

// startsWithUnits reports whether the first row has only a few letters or signs, each above cells that are all numbers.
func (s *sheet) startsWithUnits(rows []int) bool {
	const longest = 12
	sample := s.sample(rows)
	if len(sample) < 2 || sample[0].Filled == 0 || !heading.StartsWithUnits(sample) {
		return false
	}
	for i, unit := range sample[0].Cells {
		if _, isNumber := spelledNumber(unit); len(unit) > 0 && (len(unit) > longest || isNumber || s.at(rows[0], s.used[i]).Kind != loose.Text ||
			slices.ContainsFunc(rows[1:len(sample)], func(row int) bool { return s.at(row, s.used[i]).Kind&^(loose.Int|loose.Float) != 0 })) {
			return false
		}
	}
	return true
}

// findHeader returns the header's rows. There are several if one of its cells is merged down,
// or if cells that are merged across name groups of columns whose own names are not enough.
func (s *sheet) findHeader(rows []int, first int, findTitles bool) area {
	row := rows[0]
	if findTitles && len(s.used) > 1 {
		row = rows[heading.CountTitles(s.sample(rows))]
	}
	const mostHeaderRows = 4
	header := area{top: row, bottom: row}
	for _, m := range s.merges {
		if first <= m.top && m.top <= row && row <= m.bottom && m.bottom-m.top < mostHeaderRows {
			header.top, header.bottom = min(header.top, m.top), max(header.bottom, m.bottom)
		}
	}
	switch {
	case header.top < header.bottom || !findTitles:
	case s.namesGroups(below(rows, row)):
		if header.bottom++; s.namesAll(row+1, loose.Text) {
			header.top++
		}
	case !s.namesAll(row, ^loose.Kind(0)) && len(s.groups(row-1)) > 0 && s.sample([]int{row - 1})[0].Filled > 1:
		header.top--
	}
	if findTitles && header.top < header.bottom && s.namesTheRest(header) {
		header.bottom++
	}
	return header
}

// namesTheRest reports whether the next row has only text, and only where the header has none, as pandas names an index.
func (s *sheet) namesTheRest(header area) (found bool) {
	named := s.usedBetween(header.top, header.bottom)
	for _, col := range s.used {
		if v := s.at(header.bottom+1, col); v.Kind != 0 {
			if found = true; v.Kind != loose.Text || slices.Contains(named, col) {
				return false
			}
		}
	}
	return found
}

// groups returns the cells of a row that are merged across.
func (s *sheet) groups(row int) []area {
	return slices.DeleteFunc(slices.Clone(s.merges), func(m area) bool { return m.top != row || m.left == m.right })
}

// namesAll reports whether a row has a different name of some kinds for each column that has cells from it down.
func (s *sheet) namesAll(row int, kinds loose.Kind) bool {
	seen := map[string]bool{}
	for _, col := range s.usedBetween(row, mostRows) {
		name := string(s.spelled(row, col))
		if seen[name] || s.at(row, col).Kind&kinds == 0 {
			return false
		}
		seen[name] = true
	}
	return true
}

// namesGroups reports whether the first row has groups, and the second has names or years that cannot be a row like those below it.
func (s *sheet) namesGroups(rows []int) (differs bool) {
	groups := s.groups(rows[0])
	if len(groups) == 0 || len(rows) < 3 || rows[1] != rows[0]+1 {
		return false
	}
	body := rows[2:min(len(rows), heading.Rows)]
	for _, col := range s.usedBetween(rows[0], mostRows) {
		grouped := slices.ContainsFunc(groups, func(m area) bool { return m.left <= col && col <= m.right })
		kinds, gaps := loose.Kind(0), false
		for _, row := range body {
			kinds, gaps = kinds|s.at(row, col).Kind, gaps || s.at(row, col).Kind == 0
		}
		switch v := s.at(rows[1], col); {
		case v.Kind == loose.Text:
			_, isNumber := spelledNumber(s.texts.At(v))
			unnamed := !grouped && s.at(rows[0], col).Kind == 0
			differs = differs || unnamed || kinds != 0 && kinds&loose.Text == 0 && !isNumber && !isBlank(s.texts.At(v))
		case v.Kind == 0 && !grouped:
			differs = differs || !gaps
		case v.Kind != loose.Int || !grouped || v.Bits < 1900 || v.Bits > 2100:
			return false
		}
	}
	return differs
}

// readNames joins what stands above each column, as "Sales 2024" for a Sales that is merged across several years.
func (s *sheet) readNames(header area) []string {
	names := make([]string, len(s.used))
	for row := header.top; row <= header.bottom; row++ {
		merges := s.groups(row)
		for i, col := range s.used {
			if at := slices.IndexFunc(merges, func(m area) bool { return m.left < col && col <= m.right }); at >= 0 {
				col = merges[at].left
			}
			names[i] = strings.TrimSpace(names[i] + " " + string(s.spelled(row, col)))
		}
	}
	for i, col := range s.used {
		names[i] = cmp.Or(names[i], "Unnamed: "+strconv.Itoa(col))
	}
	return names
}
