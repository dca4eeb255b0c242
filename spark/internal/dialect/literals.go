package dialect

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Missing returns the missing value of a type.
func Missing(t dtype.Type) string { return cast("NULL", t) }

// Literal spells one row of c, in the type of its carrier.
func Literal(c *column.Column, row int) string {
	t := c.Type
	switch carrier := Carrier(t); {
	case !c.Has(row):
		return Missing(t)
	case t == dtype.Bool:
		return strconv.FormatBool(c.Bits().Get(row))
	case t == dtype.String:
		return Text(string(c.Bytes(row)))
	case t == dtype.Binary:
		return "X'" + hex.EncodeToString(c.Bytes(row)) + "'"
	case t == dtype.Float64:
		return double(column.Values[float64](c)[row])
	case t == dtype.Float32:
		return cast(double(float64(column.Values[float32](c)[row])), t)
	case isDecimal(carrier):
		return cast(string(text.Of(c)(nil, row))+"BD", t)
	case t.IsList():
		return List(new(c.Children[0].Slice(int(c.Offsets[row]), int(c.Offsets[row+1]))))
	case t.IsStruct():
		fields := make([]string, len(c.Children))
		for i := range fields {
			fields[i] = Literal(&c.Children[i], row)
		}
		return Tuple(fields...)
	case t == dtype.Date:
		if day := c.Time(row); day.Year() >= 1 && day.Year() <= 9999 {
			return day.Format("DATE '2006-01-02'")
		}
		return SQL("date_from_unix_date($1)", column.Values[int32](c)[row])
	default:
		return signed(vec.Int64s(nil, new(c.Slice(row, row+1)))[0], map[dtype.Type]string{dtype.Int8: "Y", dtype.Int16: "S", dtype.Int64: "L"}[carrier])
	}
}

// List spells all rows of c as an array.
func List(c *column.Column) string {
	if c.Len == 0 {
		return cast("array()", dtype.List(c.Type))
	}
	return "array(" + Join(make([]struct{}, c.Len), ", ", func(row int, _ struct{}) string { return Literal(c, row) }) + ")"
}

func signed(n int64, suffix string) string {
	if n < 0 {
		return "(" + strconv.FormatInt(n, 10) + suffix + ")"
	}
	return strconv.FormatInt(n, 10) + suffix
}

func long(n int64) string { return signed(n, "L") }

func double(f float64) string {
	digits := strconv.FormatFloat(f, 'g', -1, 64)
	switch {
	case math.IsInf(f, 0) || f == 0 && math.Signbit(f):
		return "double('" + digits + "')"
	case f < 0:
		return "(" + digits + "D)"
	}
	return digits + "D"
}

var infinity = double(math.Inf(1))

// Text spells a string. It escapes all that Spark might take for more than text, such as ${name}.
func Text(s string) string {
	if !utf8.ValidString(s) {
		return "CAST(X'" + hex.EncodeToString([]byte(s)) + "' AS STRING)"
	}
	out := []byte{'\''}
	for _, r := range s {
		switch {
		case r == '\\' || r == '\'':
			out = append(out, '\\', byte(r))
		case r < ' ' || r == '$':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '\''))
}

// Name spells the name of a column or view.
func Name(s string) string { return "`" + strings.ReplaceAll(s, "`", "``") + "`" }

// texts spells strings as an array.
func texts(all []string) string { return List(new(vec.OfTexts(dtype.String, all, nil))) }
