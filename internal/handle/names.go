package handle

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// A column that only a base has is named after the user's column that it comes from, since errors may show it.

// stem returns the user's part of a name.
func stem(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "#"), "#")
	return name
}

// sourceOf returns the name of the first column that a term reads, if any.
func sourceOf(t *fn.Term) (source string) {
	fn.Columns([]*fn.Term{t}, func(name string) { source = cmp.Or(source, stem(name)) })
	return source
}

func helperName(source string, number int) string { return stem(source) + "#" + strconv.Itoa(number) }

// unusedNumber returns a number from which on helperName gives no name that a field has.
func unusedNumber(fields []dtype.Field) (number int) {
	for _, field := range fields {
		if at := strings.LastIndexByte(field.Name, '#'); at >= 0 {
			if used, err := strconv.ParseInt(field.Name[at+1:], 10, strconv.IntSize-1); err == nil {
				number = max(number, int(used)+1)
			}
		}
	}
	return number
}

// describeColumns tells a user which frame an error that comes only when the work runs is about.
func describeColumns(f *Frame) string {
	if len(f.columns.names) == 1 {
		return "column " + strconv.Quote(f.columns.names[0])
	}
	return fmt.Sprintf("the frame that starts with the columns %q", f.columns.names[:min(len(f.columns.names), 3)])
}
