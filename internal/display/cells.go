// Package display draws tables as text, in the styles of pandas and Spark.
package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
)

// terminal measures text the same way in every locale.
var terminal = &runewidth.Condition{StrictEmojiNeutral: true}

func widest(cells []string) (width int) {
	for _, cell := range cells {
		width = max(width, terminal.StringWidth(cell))
	}
	return width
}

// escape spells out what would break a line or steer a terminal.
func escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// plain returns a present row on its own, whatever the others hold.
func plain(c *column.Column, row int) string {
	if c.Type == dtype.Binary {
		return string(text.AppendBinary(nil, c.Bytes(row)))
	}
	return escape(string(text.Printed(c)(nil, row)))
}

// cells formats a column as pandas does: to one precision, and but for times with a place for a sign.
func cells(c *column.Column) []string {
	spell, missing := func(row int) string { return " " + plain(c, row) }, " <NA>"
	switch {
	case c.Type.IsFloat():
		spell, missing = floatSpeller(c), "NaN"
	case c.Type.IsInteger():
		spell = func(row int) string { return fmt.Sprintf("% d", c.Value(row)) }
	case c.Type.IsTemporal():
		spell, missing = timeSpeller(c), "NaT"
	case c.Type == dtype.String || c.Type.IsCategory():
		missing = " NaN"
	case c.Type.IsNested():
		missing = " None"
	}
	out := make([]string, c.Len)
	for row := range out {
		if out[row] = missing; c.Has(row) {
			out[row] = spell(row)
		}
	}
	return out
}

// floatSpeller gives six decimals, less the zeros that all rows end in, or exponents if that hides a value or grows long.
func floatSpeller(c *column.Column) func(row int) string {
	const digits = 6
	value := func(row int) float64 {
		if c.Type == dtype.Float32 {
			return float64(column.Values[float32](c)[row])
		}
		return column.Values[float64](c)[row]
	}
	decimals, whole, small, large := 1, 0, false, false
	for row := range c.Len {
		size := math.Abs(value(row))
		before, after, _ := strings.Cut(strconv.FormatFloat(size, 'f', digits, 64), ".")
		decimals, whole = max(decimals, len(strings.TrimRight(after, "0"))), max(whole, len(before))
		small, large = small || size > 0 && size < 1e-6, large || size > 1e6
	}
	format := "% .*f"
	if small || large && len(" .")+whole+decimals > digits+6 {
		format, decimals = "% .*e", digits
	}
	return func(row int) string {
		if v := value(row); math.IsInf(v, 0) {
			return string(text.AppendFloat(nil, v, 64))
		}
		return fmt.Sprintf(format, decimals, value(row))
	}
}

// timeSpeller leaves out the time of day if no row has one, and shows the fraction that any row needs.
func timeSpeller(c *column.Column) func(row int) string {
	if c.Type == dtype.Date || c.Type.Zone() != "" {
		return func(row int) string { return plain(c, row) }
	}
	ticks, perSecond := column.Values[int64](c), c.Type.Unit().PerSecond()
	wholeDays, digits := true, 0
	for _, v := range ticks {
		wholeDays = wholeDays && v%(perSecond*column.SecondsPerDay) == 0
		for v%perSecond*(1e9/perSecond)%int64(math.Pow10(9-digits)) != 0 {
			digits += 3
		}
	}
	return func(row int) string {
		switch isDuration := c.Type.Kind() == dtype.KindDuration; {
		case isDuration && wholeDays:
			return fmt.Sprint(ticks[row]/(perSecond*column.SecondsPerDay), " days")
		case isDuration:
			return plain(c, row)
		case wholeDays:
			return c.Time(row).Format(time.DateOnly)
		}
		return string(text.AppendTime(nil, c.Time(row), digits, false))
	}
}
