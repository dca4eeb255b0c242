package sql

import (
	"github.com/quolldf/quoll/sql/internal/lower"
	"github.com/quolldf/quoll/sql/internal/syntax"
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

// Keywords returns the dialect's main keywords, sorted.
func Keywords() []string { return syntax.Keywords() }

// Functions returns the names of the dialect's functions, sorted.
func Functions() []string { return lower.Functions() }

// OneLine returns statements without their comments, and with one space for all blanks outside quotes.
func OneLine(script string) string { return syntax.OneLine(script) }

// IsExplain reports whether a statement is an EXPLAIN, whose result is lines of text in the column "plan".
func IsExplain(statement string) bool {
	s, err := syntax.Parse(statement)
	return err == nil && (s.Verb == syntax.Explain || s.Verb == syntax.ExplainAnalyze)
}
