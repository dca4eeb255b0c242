package main

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/quolldf/quoll/sql"
)

// statementError keeps a failed statement's text, to show where the mistake is.
type statementError struct {
	error
	text string
}

func (e statementError) Unwrap() error { return e.error }

// goCall matches the name of a library call before a message, which says nothing to a user of the command.
var goCall = regexp.MustCompile(`^(sql|frame: \w+): `)

// flagsFor gives the flag that stands for each option which the library's messages advise.
var flagsFor = strings.NewReplacer(
	"name one with frame.As, or add one with frame.Formats", "name one with --from or --format",
	"opt.Separator", "--separator", `opt.Encoding("windows-1252")`, "--encoding windows-1252", "opt.SkipRows", "--skip-rows",
	"opt.SheetName", "--sheet", "leave it out with opt.UseCols or opt.SkipFooter", "leave its row out with --skip-footer",
	"opt.SkipFooter", "--skip-footer", "opt.DayFirst(true)", "--day-first", "opt.DayFirst(false)", "--month-first",
	" (see opt.Format and opt.Coerce)", "", ", or pass opt.Gzip", "", ", or pass opt.Zstd", "",
)

// withCount matches a flag that still has its number as Go spells it.
var withCount = regexp.MustCompile(`(--skip-\w+)\((\d+)\)`)

// explained returns an error's message, and below it the line of SQL with a mark under the mistake.
func explained(err error) string {
	message := withCount.ReplaceAllString(flagsFor.Replace(goCall.ReplaceAllString(err.Error(), "")), "$1 $2")
	statement, failed := errors.AsType[statementError](err)
	place, placed := errors.AsType[*sql.Error](err)
	if !failed || !placed {
		return message
	}
	const around = 60
	line := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.Split(statement.text, "\n")[place.Line-1]))
	at := place.Column - 1
	before, after := string(line[max(at-around, 0):at]), string(line[at:min(at+around, len(line))])
	return message + "\n  " + before + strings.TrimRight(after, " ") + "\n  " + strings.Repeat(" ", runewidth.StringWidth(before)) + "^"
}

// unnamed is an error without the name of the library's call.
type unnamed struct{ error }

func (e unnamed) Error() string { return goCall.ReplaceAllString(e.error.Error(), "") }
func (e unnamed) Unwrap() error { return e.error }
