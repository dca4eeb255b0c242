package loose

import (
	"bytes"
	"strings"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
)

// Declared returns the parser for a column whose type the user has named. It refuses a value that would lose anything.
func Declared(out *column.Column) text.Parser {
	store := text.Into(out)
	return func(row int, cell []byte) bool {
		return (store(row, cell) || store(row, respell(cell, out.Type))) && !tooFine(cell, out.Type)
	}
}

// tooFine reports whether a type that parses the cell, as a cast would, drops its time of day or its last digits.
func tooFine(cell []byte, t dtype.Type) bool {
	kept := t.Scale()
	switch t.Kind() {
	case dtype.KindDate:
		if len(cell) > len(time.DateOnly) {
			at, _, _ := text.ParseTime(mem.String(cell))
			return column.WallClock(at).Unix()%column.SecondsPerDay != 0 || at.Nanosecond() != 0
		}
		return false
	case dtype.KindTimestamp, dtype.KindDuration:
		kept = 3 * int(t.Unit()-dtype.Second)
	case dtype.KindDecimal:
	default:
		return false
	}
	_, fraction, _ := bytes.Cut(cell, []byte("."))
	after := bytes.TrimLeft(fraction, "0123456789")
	if len(after) > 0 && after[0] >= 'A' && after[0] != 'Z' { // an exponent or a unit moves the point
		return false
	}
	return len(bytes.TrimRight(fraction[:len(fraction)-len(after)], "0")) > kept
}

var booleans = map[string]string{
	"1": "True", "t": "True", "y": "True", "yes": "True", "on": "True",
	"0": "False", "f": "False", "n": "False", "no": "False", "off": "False",
}

// respell gives the other spellings of a declared type: 1 or yes for a boolean, 5.0 for an integer.
func respell(cell []byte, t dtype.Type) []byte {
	switch {
	case t == dtype.Bool:
		return []byte(booleans[strings.ToLower(mem.String(cell))])
	case t.IsInteger():
		if whole, fraction, _ := bytes.Cut(cell, []byte(".")); len(bytes.Trim(fraction, "0")) == 0 {
			return whole
		}
	}
	return cell
}
