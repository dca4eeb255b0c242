package lines

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/opt"
)

var floatVerb = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^%]|%%)*%[-+ 0#]*\d{0,3}(\.\d{1,3})?[eEfFgG]([^%]|%%)*$`)
})

// CheckFloatFormat refuses a format that does not spell one float.
func CheckFloatFormat(format opt.FloatFormat) error {
	if format != "" && !floatVerb().MatchString(string(format)) {
		return fmt.Errorf("the float format %q needs one verb such as %%.2f, %%.3e or %%.6g", format)
	}
	return nil
}

// Spelling returns the appender for the rows of c, which heeds a float format unless that is empty.
func Spelling(c *column.Column, format opt.FloatFormat) text.Appender {
	if c.Type.IsNested() {
		return text.JSON(c)
	}
	plain := text.Of(c)
	if format == "" || !c.Type.IsFloat() {
		return plain
	}
	var digits int
	_, err := fmt.Sscanf(string(format), "%%.%df", &digits)
	fixed := err == nil && string(format) == fmt.Sprintf("%%.%df", digits)
	return func(dst []byte, row int) []byte {
		var f float64
		if c.Type == dtype.Float32 {
			f = float64(column.Values[float32](c)[row])
		} else {
			f = column.Values[float64](c)[row]
		}
		switch {
		case f-f != 0: // an infinity
			return plain(dst, row)
		case fixed:
			return strconv.AppendFloat(dst, f, 'f', digits, 64)
		}
		return fmt.Appendf(dst, string(format), f)
	}
}

// Escaped returns spell with its text passed through escape.
func Escaped(spell text.Appender, escape func(dst, cell []byte) []byte) text.Appender {
	return func(dst []byte, row int) []byte {
		start := len(dst)
		dst = spell(dst, row)
		end := len(dst)
		dst = escape(dst, dst[start:end:end])
		return dst[:start+copy(dst[start:], dst[end:])]
	}
}

// IsWords reports whether a type's values go through [Field.Text].
func IsWords(t dtype.Type) bool { return t.IsText() || t.Kind() == dtype.KindCategory }
