package csv

import (
	"slices"
	"strconv"

	"github.com/quolldf/quoll/internal/loose"
)

// sheetErrors are what a spreadsheet saves for a formula that fails.
var sheetErrors = []string{"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}

var usualMarkers = newMarkers(nil, true)

// markers are the spellings of a missing value in a column.
type markers struct {
	// lengths has bit n%64 set for the bytes that begin a marker of n bytes, and from lists those markers.
	lengths [256]uint64
	from    [256][]string
	// named are the user's own, which count in quotes too.
	named             []string
	empty, keepsUsual bool
}

func newMarkers(named []string, keepUsual bool) *markers {
	m := &markers{named: slices.Clone(named), keepsUsual: keepUsual}
	for _, marker := range named {
		if _, err := strconv.Atoi(marker); err == nil {
			m.named = append(m.named, marker+".0", marker+".00", marker+",0", marker+",00")
		}
	}
	all := m.named
	if keepUsual {
		all = slices.Concat(all, loose.Markers)
	}
	for first := range m.lengths {
		m.lengths[first] = 1
	}
	for _, marker := range all {
		if m.empty = m.empty || marker == ""; marker != "" {
			m.lengths[marker[0]] |= 1 << (len(marker) & 63)
			m.from[marker[0]] = append(m.from[marker[0]], marker)
		}
	}
	return m
}

func (m *markers) has(cell []byte) bool {
	if len(cell) == 0 {
		return m.empty
	}
	if m.lengths[cell[0]]>>(len(cell)&63)&1 != 0 {
		for _, marker := range m.from[cell[0]] {
			if marker == string(cell) {
				return true
			}
		}
	}
	return false
}

// isMissing reports whether a cell is missing even among text.
func (m *markers) isMissing(cell []byte, quoted bool) bool {
	return m.has(cell) && (!quoted || slices.Contains(m.named, string(cell)))
}

// isBlank reports whether a trimmed cell is missing among values that are not text.
func (m *markers) isBlank(bare []byte) bool {
	return len(bare) == 0 || m.has(bare) || m.keepsUsual && (string(bare) == "None" || bare[0] == '#' && slices.Contains(sheetErrors, string(bare)))
}
