package json

import (
	"encoding/base64"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/lines"
	"github.com/quolldf/quoll/internal/text"
)

// field says how to spell the values of c, after some punctuation.
func field(before string, c *column.Column) lines.Field {
	f := lines.Field{Before: before, Missing: "null", Text: text.AppendJSONString}
	switch {
	case c.Type == dtype.Binary:
		f.Text = appendBase64
	case lines.IsWords(c.Type), c.Type == dtype.Int64:
	case c.Type == dtype.Float64 && !slices.ContainsFunc(column.Values[float64](c), isInfinite):
	default:
		f.Other = text.JSON(c)
	}
	return f
}

func isInfinite(f float64) bool { return math.Abs(f) > math.MaxFloat64 }

func quote(s string) string { return string(text.AppendJSONString(nil, []byte(s))) }

func appendBase64(dst, cell []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), cell), '"')
}
