package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ErrUnsupported is matched by errors about SQL that Quoll knows and does not run.
var ErrUnsupported = errors.New("not supported")

// Error is a mistake at one place in a statement.
type Error struct {
	// Line and Column count from 1, the column in characters.
	Line, Column int
	// Token is the text there. It is empty at the end of the statement.
	Token string
	Cause error
}

// ErrorAt returns the error for a part of text.
func ErrorAt(text string, s Span, cause error) *Error {
	before := text[:s.At]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return &Error{strings.Count(before, "\n") + 1, column + 1, Excerpt(text, s), cause}
}

// Excerpt returns a part of text for a message, cut short if it is long.
func Excerpt(text string, s Span) string {
	const longest = 40
	part, n := text[s.At:s.End], 0
	for at := range part {
		if n++; n > longest {
			return part[:at] + "..."
		}
	}
	return part
}

func (e *Error) Error() string {
	if e.Token == "" {
		return fmt.Sprintf("line %d, column %d, at the end: %v", e.Line, e.Column, e.Cause)
	}
	return fmt.Sprintf("line %d, column %d, at %q: %v", e.Line, e.Column, e.Token, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Catch turns a panic with an [Error] into the result of the function that defers it.
// Parsing and lowering stop so at the first mistake, however deep they are.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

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
