package display

import (
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/term"
)

// Width returns the columns of the terminal that w is, or else no limit.
func Width(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return math.MaxInt
}

// fitted puts dots in place of as many middle columns as it takes to fit some room, and returns their number.
// The columns are aligned, and one character stands between them. The first always stays.
func fitted(columns [][]string, room int, dots string) (_ [][]string, hidden int) {
	width := func(i int) int { return widest(columns[i][:1]) + 1 }
	total := 0
	for i := range columns {
		total += width(i)
	}
	if total <= room || len(columns) < 2 {
		return columns, 0
	}
	left, right := 1, len(columns)
	for room -= width(0) + len(dots) + 1; left < right; {
		if fromRight := len(columns)-right < left; fromRight && width(right-1) <= room {
			right, room = right-1, room-width(right-1)
		} else if width(left) <= room {
			left, room = left+1, room-width(left)
		} else {
			break
		}
	}
	return slices.Concat(columns[:left], [][]string{slices.Repeat([]string{dots}, len(columns[0]))}, columns[right:]), right - left
}
