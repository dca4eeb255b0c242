package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/text"
)

// Excel keeps so many digits of a number, and unless told otherwise shows so many.
const exactDigits, shownDigits = 15, 11

// cellSpeller appends the rest of a cell, after its name, for a present row. What a number cannot hold becomes text.
type cellSpeller func(dst []byte, row int) ([]byte, error)

func (b *draft) cellsOf(c *column.Column) cellSpeller {
	t, spell := c.Type, text.Of(c)
	if t.IsNested() {
		spell = text.JSON(c)
	} else if t == dtype.Binary {
		spell = func(dst []byte, row int) []byte { return append(dst, c.Bytes(row)...) }
	}
	var spelled []byte
	asText := func(dst []byte, row int) ([]byte, error) {
		spelled = spell(spelled[:0], row)
		return appendTextCell(dst, spelled)
	}
	switch {
	case t == dtype.Bool:
		return func(dst []byte, row int) ([]byte, error) {
			if c.Bits().Get(row) {
				return append(dst, ` t="b"><v>1</v></c>`...), nil
			}
			return append(dst, ` t="b"><v>0</v></c>`...), nil
		}
	case t.IsNumeric():
		return func(dst []byte, row int) ([]byte, error) {
			spelled = spell(spelled[:0], row)
			if t.IsInteger() && len(spelled) > shownDigits {
				dst = append(dst, b.styles[digits]...)
			}
			if spelled[len(spelled)-1] == 'f' || !t.IsFloat() && tooLong(spelled) { // inf
				return appendTextCell(dst, spelled)
			}
			return appendNumber(dst, spelled), nil
		}
	case t.IsTemporal() && t.Zone() == "":
		return func(dst []byte, row int) ([]byte, error) {
			days, shown, ok := daysOf(c, row)
			if !ok {
				return asText(dst, row)
			}
			spelled = bytes.TrimSuffix(text.AppendFloat64(spelled[:0], days), []byte(".0"))
			return appendNumber(append(dst, b.styles[shown]...), spelled), nil
		}
	}
	return asText
}

func appendNumber(dst, spelled []byte) []byte {
	return append(append(append(dst, "><v>"...), spelled...), "</v></c>"...)
}

func tooLong(number []byte) bool {
	if len(number) <= exactDigits {
		return false
	}
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	return len(bytes.TrimLeft(slices.Concat(whole, bytes.TrimRight(fraction, "0")), "-0")) > exactDigits
}

// daysOf returns a time as a number of days, if that reads back the same.
func daysOf(c *column.Column, row int) (days float64, shown style, ok bool) {
	var at time.Time
	shown, offset := dateAndTime, int64(dayOf1970*microsPerDay)
	switch c.Type.Kind() {
	case dtype.KindDuration:
		at, shown, offset = column.TimeAt(column.Values[int64](c)[row], c.Type.Unit()), elapsed, 0
	case dtype.KindDate:
		at, shown = c.Time(row), date
	default:
		at = c.Time(row)
	}
	if at.Nanosecond()%1e6 != 0 {
		shown++ // to its exact form
	}
	micros, fits := column.Ticks(at, dtype.Microsecond)
	days = float64((micros+offset)/microsPerDay) + float64((micros+offset)%microsPerDay)/microsPerDay
	back, ok := shown.time(days, false)
	return days, shown, ok && fits && back.Bits == micros && at.Nanosecond()%1000 == 0 && (back.Kind == loose.Duration || math.Floor(days) > falseLeapDay)
}

func appendTextCell(dst, s []byte) ([]byte, error) {
	const preserved = `<t xml:space="preserve">`
	switch {
	case !utf8.Valid(s):
		return dst, errors.New("the text is not UTF-8, which a cell cannot hold")
	case len(s) > mostUnits && len(utf16.Encode(bytes.Runes(s))) > mostUnits:
		return dst, fmt.Errorf("a cell holds %d characters, and the text has more", mostUnits)
	}
	dst = append(dst, ` t="inlineStr"><is>`...)
	switch {
	case len(s) == 0 || bytes.Contains(s, []byte("_x")):
		// Cut into runs, nothing in the text looks like an escape. And an empty run tells "" from a missing value.
		for piece := range bytes.SplitAfterSeq(s, []byte("_")) {
			dst = append(appendEscaped(append(dst, "<r>"+preserved...), piece), "</t></r>"...)
		}
		return append(dst, "</is></c>"...), nil
	case s[0] <= ' ' || s[len(s)-1] <= ' ':
		dst = append(dst, preserved...)
	default:
		dst = append(dst, "<t>"...)
	}
	return append(appendEscaped(dst, s), "</t></is></c>"...), nil
}

var entities = [...]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#13;", '\n': "\n", '\t': "\t"}

// appendEscaped spells what XML cannot hold in the workbook's own way. encoding/xml would replace it.
func appendEscaped(dst, s []byte) []byte {
	start := 0
	for i, b := range s {
		switch {
		case int(b) < len(entities) && entities[b] != "":
			dst, start = append(append(dst, s[start:i]...), entities[b]...), i+1
		case b < ' ':
			dst, start = fmt.Appendf(append(dst, s[start:i]...), "_x%04X_", b), i+1
		case b == 0xEF && s[i+1] == 0xBF && s[i+2] >= 0xBE:
			r, size := utf8.DecodeRune(s[i:])
			dst, start = fmt.Appendf(append(dst, s[start:i]...), "_x%04X_", r), i+size
		}
	}
	return append(dst, s[start:]...)
}
