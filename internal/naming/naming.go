// Package naming names the columns that only a plan has after the user's own, and spells names for messages.
package naming

import (
	"strconv"
	"strings"
	"unicode"
)

// mark ends the user's part of a name. It is not #, which real names have.
const mark = "⌗"

// Numbered returns a name for another column that stands for name.
func Numbered(name string, number int) string { return name + mark + strconv.Itoa(number) }

// Number returns the last number that [Numbered] gave a name, or -1.
func Number(name string) int {
	at := strings.LastIndex(name, mark)
	if at < 0 {
		return -1
	}
	number, err := strconv.ParseInt(name[at+len(mark):], 10, strconv.IntSize-1)
	if err != nil {
		return -1
	}
	return int(number)
}

// Result returns the name for what a function makes of a column. With an empty function, it stands for that column.
func Result(name, function string) string { return Source(name) + mark + function }

// Source returns the user's part of a name.
func Source(name string) string {
	name, _, _ = strings.Cut(name, mark)
	return name
}

// Quote returns a name as it stands in a printed plan: in backticks unless it is one word.
func Quote(name string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_#"+mark, r)
	}
	if name != "" && !strings.ContainsFunc(name, odd) && !unicode.IsDigit(rune(name[0])) {
		return name
	}
	quoted := strconv.Quote(name)
	return "`" + quoted[1:len(quoted)-1] + "`"
}

// Shown is [Quote] for a message, which speaks only of the user's columns: qty, or CumSum(qty).
func Shown(name string) string {
	source, tags, derived := strings.Cut(name, mark)
	if source != "" || !derived {
		source = Quote(source)
	}
	if function := Source(tags); function != "" && unicode.IsLetter(rune(function[0])) {
		return function + "(" + source + ")"
	} else if source == "" {
		return "a constant"
	}
	return source
}

// Plain returns the text of a plan with # for each mark, since few fonts have that.
func Plain(plan string) string { return strings.ReplaceAll(plan, mark, "#") }
