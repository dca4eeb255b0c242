package naming

import (
	"fmt"
	"strings"
)

// Suggest returns `; did you mean "x"?` for the name that word most likely misspells, or else nothing.
func Suggest(word string, names []string) string {
	const longest = 200
	typed := []rune(strings.ToLower(word))
	best, least := "", min(len(typed)/6, 2)+2
	for _, name := range names {
		if len(typed) > longest || len(name) > 4*longest {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(name)))
		if d < len(typed) && (d < least || d == least && best != "" && name < best) {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
