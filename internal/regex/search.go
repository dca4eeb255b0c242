package regex

import (
	"iter"
	"slices"
	"unicode/utf8"
)

// slowMove returns the move over the character at i, or over the end, and its bytes.
func (m *Matcher) slowMove(row uint32, text string, i int) (move, int) {
	r, width, symbol := rune(noCharacter), 1, uint32(endOfText)
	switch {
	case i == len(text):
	case text[i] >= utf8.RuneSelf:
		r, width = utf8.DecodeRuneInString(text[i:])
		if symbol = uint32(m.standIn(r)); symbol != 0 {
			break
		}
		key := [2]uint32{row, uint32(r)}
		v := m.wide[key]
		if v == 0 {
			v = m.step(row, r, false)
			m.wide[key] = v
		}
		return v, width
	case i == m.plainEnd(text):
		r, symbol = '\n', finalNewline
	default:
		r, symbol = rune(text[i]), uint32(text[i])
	}
	if m.table[row+symbol] == 0 {
		v := m.step(row, r, symbol == finalNewline)
		m.table[row+symbol] = v
	}
	return m.table[row+symbol], width
}

// plainEnd returns where the characters that are their own symbols end.
func (m *Matcher) plainEnd(text string) int {
	if m.softDollar && len(text) > 0 && text[len(text)-1] == '\n' {
		return len(text) - 1
	}
	return len(text)
}

// startAt returns the row for a search from a position.
func (m *Matcher) startAt(text string, from int) uint32 {
	if from == 0 {
		return m.starts[0]
	}
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	return m.starts[m.kind(before)]
}

// shortText is too few bytes to repay skipping any.
const shortText = 16

// Matches reports whether the pattern matches anywhere in text.
func (m *Matcher) Matches(text string) bool {
	i := 0
	if len(text) > shortText {
		if i = m.firstStart(text, 0); i < 0 {
			return false
		}
	}
	for row, plain := m.startAt(text, i), text[:m.plainEnd(text)]; ; {
		v, table := move(0), m.table
		for ; i < len(plain) && plain[i] < utf8.RuneSelf; i++ {
			if v = table[row+uint32(plain[i])]; v&flags != known {
				break
			}
			row = uint32(v) - uint32(known)
		}
		if i == len(text) {
			v = table[row+endOfText]
		}
		if v&(matched|dead) == 0 {
			if m.size > roomy {
				here := m.states[row/rowLength]
				m.forget()
				row = m.rowOf(here)
			}
			var width int
			v, width = m.slowMove(row, text, i)
			row, i = v.row(), i+width
		}
		if v&(matched|dead) != 0 {
			return v&matched != 0
		}
	}
}

// Find returns where each group of the first match from a position on starts and ends, with -1 for one that took no part.
// It returns nil without a match. The result lasts until the next search.
func (m *Matcher) Find(text string, from int) []int {
	if from = m.firstStart(text, from); from < 0 {
		return nil
	} else if m.chain != nil && m.chain.follow(m.groups, text, from) {
		return m.groups
	}
	if m.size > roomy {
		m.forget()
	}
	row, plain := m.startAt(text, from), text[:m.plainEnd(text)]
	if len(m.path) <= len(text) {
		m.path = slices.Grow(m.path[:0], len(text)+1)
		m.path = m.path[:cap(m.path)]
	}
	path, end := m.path[:len(text)+1], -1 // the edge over each character
	for i, v := from, move(0); v&dead == 0; {
		for table := m.table; i < len(plain) && plain[i] < utf8.RuneSelf; i++ {
			if v = table[row+uint32(plain[i])]; v&(known|dead) != known {
				break
			}
			if row, path[i] = v.row(), v.edge(); v&matched != 0 {
				end = i
			}
		}
		width := 1
		if i == len(text) {
			v = m.table[row+endOfText]
		}
		if v&dead == 0 {
			if v, width = m.slowMove(row, text, i); m.size > largest {
				m.Exhausted = true
				return nil
			}
			clear(path[i : i+width]) // edge 0 stands on a character's further bytes
		}
		if row, path[i] = v.row(), v.edge(); v&matched != 0 {
			end = i
		}
		i += width
	}
	if end < 0 {
		return nil
	}
	return m.retrace(end)
}

// retrace follows the thread that matched back to its start.
func (m *Matcher) retrace(end int) []int {
	groups, origins, path := m.groups, m.origins, m.path
	for i := 2; i < len(groups); i++ {
		groups[i] = -1
	}
	for at, o := end, origins[path[end]]; ; o = origins[path[at]+1+uint32(o.thread)] {
		for i := o.marks; i != 0; i = m.marks[i].previous {
			groups[m.marks[i].boundary] = max(groups[m.marks[i].boundary], at)
		}
		if o.thread == started {
			groups[0], groups[1] = at, end
			return groups
		}
		for at--; path[at] == 0; {
			at--
		}
	}
}

// All yields what Find returns for up to limit matches that do not overlap, or for all if limit is negative.
func (m *Matcher) All(text string, limit int64) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for from, previous := 0, -1; limit != 0 && from <= len(text); {
			groups := m.Find(text, from)
			if groups == nil {
				return
			}
			start, end := groups[0], groups[1]
			if from = end; start == end {
				_, width := utf8.DecodeRuneInString(text[end:])
				from += max(width, 1)
			}
			if end != previous || m.python {
				if limit--; !yield(groups) {
					return
				}
			}
			previous = end
		}
	}
}
