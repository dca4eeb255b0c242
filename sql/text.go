package sql

import (
	"github.com/quolldf/quoll/internal/sql/lower"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// The functions in this file serve programs that take statements from people, such as a shell.

// Split returns the statements of a script that a semicolon ends, and what follows them unless that is only blanks and comments.
// Each starts with the blanks and comments before it.
func Split(script string) (statements []string, rest string) {
	parts, last := syntax.Split(script)
	for _, part := range parts {
		statements = append(statements, script[part.At:part.End])
	}
	return statements, script[last.At:last.End]
}

// Quote returns a table's or column's name as a statement must spell it: in double quotes, unless it is a plain word.
func Quote(name string) string { return syntax.Quote(name) }

// Functions returns the names of the dialect's functions, sorted.
func Functions() []string { return lower.Functions() }
