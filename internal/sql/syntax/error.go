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
