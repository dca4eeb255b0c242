package handle

import (
	"fmt"
	"strconv"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/naming"
)

// unusedNumber returns a number from which on [naming.Numbered] gives no name that a field has.
func unusedNumber(fields []dtype.Field) (number int) {
	for _, field := range fields {
		number = max(number, naming.Number(field.Name)+1)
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
