package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/sql"
)

// completer finishes keywords, functions, tables, columns, and in single quotes paths.
type completer struct {
	catalog *sql.Catalog
	// columns are those of the files that have been read.
	columns []string
}

func (c *completer) learn(columns []string) {
	c.columns = slices.Compact(slices.Sorted(slices.Values(append(c.columns, columns...))))
}

// complete returns the choices for the word before a position in characters, and what surrounds that word.
func (c *completer) complete(line string, at int) (head string, choices []string, tail string) {
	before, tail := string([]rune(line)[:at]), string([]rune(line)[at:])
	if strings.Count(before, "'")%2 == 1 {
		start := strings.LastIndexByte(before, '\'') + 1
		return before[:start], paths(before[start:]), tail
	}
	head = strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	typed := strings.ToLower(before[len(head):])
	offer := func(names []string, spell func(string) string) {
		for _, name := range names {
			if strings.HasPrefix(strings.ToLower(name), typed) {
				choices = append(choices, spell(name))
			}
		}
	}
	offer(c.columns, sql.Quote)
	for _, table := range c.catalog.Names() {
		df, _ := c.catalog.Lookup(table)
		offer(append(df.Columns(), table), sql.Quote)
	}
	if typed != "" && !strings.HasSuffix(head, ".") {
		inCaseTyped := strings.ToUpper
		if before[len(head):] == typed {
			inCaseTyped = strings.ToLower
		}
		offer(syntax.Keywords(), inCaseTyped)
		offer(sql.Functions(), inCaseTyped)
	}
	slices.Sort(choices)
	return head, slices.Compact(choices), tail
}

func paths(typed string) (choices []string) {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(folder + ".") // what cannot be listed has no choices
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !strings.HasPrefix(name, start) || start == "" && name[0] == '.':
		case entry.IsDir():
			choices = append(choices, folder+strings.ReplaceAll(name, "'", "''")+"/")
		default:
			choices = append(choices, folder+strings.ReplaceAll(name, "'", "''")+"'")
		}
	}
	return choices
}
