package calendar

import (
	"bytes"
	"slices"
	"strings"

	"github.com/quolldf/quoll/internal/mem"
)

// Order says how to read dates such as 01/02/03. By default the month comes first, then the day.
// A date that cannot be read so is read another way, and one that starts with a year of four digits has the month next.
type Order struct{ DayFirst, YearFirst bool }

// Guess returns the format in which text spells a date, with or without a time, or nil.
func Guess(text []byte, order Order) *Format { return (&Guesser{Order: order}).Guess(text) }

// Guesser guesses the formats of many texts, for one goroutine.
type Guesser struct {
	Order
	// OnlyISO refuses all but ISO 8601, which here allows other separators in a date.
	OnlyISO  bool
	compiled map[string]*Format
	// recent has only formats that would be the guess for any text that they read.
	recent []*Format
}

// Parse reads text in its own format.
func (g *Guesser) Parse(text []byte) (Time, bool) {
	for _, f := range g.recent {
		if t, ok := f.Parse(text); ok {
			return t, true
		}
	}
	f, likeliest := g.guess(text)
	if f == nil {
		return Time{}, false
	}
	if likeliest && !f.runsNumbersTogether() {
		g.recent = slices.Insert(g.recent[:min(len(g.recent), 3)], 0, f)
	}
	return f.Parse(text)
}

func (f *Format) runsNumbersTogether() bool {
	for i := 1; i < len(f.items); i++ {
		if numbers[f.items[i-1].directive].field != noField && numbers[f.items[i].directive].field != noField {
			return true
		}
	}
	return false
}

// Binding reports whether pandas would hold a whole column to a guessed format.
// It guesses none with a short year or a quarter, and then reads each text by itself.
func (f *Format) Binding() bool { return !f.Has("yq") }

func isISO(format string) bool {
	return strings.HasPrefix(format, "%Y") && !strings.ContainsAny(format, "aAbBIqZ,")
}

// Guess returns the format of text, or nil.
func (g *Guesser) Guess(text []byte) *Format {
	f, _ := g.guess(text)
	return f
}

func (g *Guesser) guess(text []byte) (_ *Format, likeliest bool) {
	const mostCompiled = 256
	if len(text) > longestGuessed {
		return nil, false
	}
	var shapeRoom, formatRoom [2 * longestGuessed]byte
	shape, ok := appendShape(shapeRoom[:0], mem.String(text))
	if !ok {
		return nil, false
	}
	for rank, roles := range g.readings(shape) {
		format := appendFormat(formatRoom[:0], shape, roles)
		f := g.compiled[string(format)]
		if f == nil {
			if g.compiled == nil || len(g.compiled) >= mostCompiled {
				g.compiled = map[string]*Format{}
			}
			f, _ = Compile(string(format)) // a shape has only known directives
			g.compiled[f.text] = f
		}
		if _, ok := f.Parse(text); ok && (!g.OnlyISO || isISO(f.text)) {
			return f, rank == 0
		}
	}
	return nil, false
}

const longestGuessed = 100

// Candidates returns the formats that Guess tries in turn. They are the same for texts that differ only in digits.
func (g *Guesser) Candidates(text string) (formats []*Format) {
	shape, ok := appendShape(nil, text)
	if !ok || len(text) > longestGuessed {
		return nil
	}
	for _, roles := range g.readings(shape) {
		if f, _ := Compile(string(appendFormat(nil, shape, roles))); !g.OnlyISO || isISO(f.text) {
			formats = append(formats, f)
		}
	}
	return formats
}

// appendFormat appends a shape with a directive for each of its short numbers.
func appendFormat(format, shape []byte, roles string) []byte {
	for _, b := range shape {
		if b == shortNumber {
			format, roles = append(format, '%', roles[0]), roles[1:]
		} else {
			format = append(format, b)
		}
	}
	return format
}

// shortNumber stands in a shape for a number of one or two digits, which may be a day, a month or a year.
const shortNumber = 0

// readings returns the directives that the short numbers of a shape may be, likeliest first.
func (o Order) readings(shape []byte) []string {
	yearAt, named := bytes.Index(shape, []byte("%Y")), bytes.Contains(shape, []byte("%b")) || bytes.Contains(shape, []byte("%B"))
	switch short := bytes.Count(shape, []byte{shortNumber}); {
	case yearAt >= 0 && short == 0:
		return []string{""}
	case yearAt >= 0 && short == 1 && named:
		return []string{"d"}
	case yearAt >= 0 && short == 1:
		return []string{"m"}
	case yearAt >= 0 && short == 2 && !named:
		if yearAt < bytes.IndexByte(shape, shortNumber) {
			return []string{"md"}
		} else if o.DayFirst {
			return []string{"dm", "md"}
		}
		return []string{"md", "dm"}
	case yearAt >= 0:
	case short == 2 && named && o.YearFirst:
		return []string{"yd", "dy"}
	case short == 2 && named:
		return []string{"dy", "yd"}
	case short != 3 || named:
	case o.YearFirst && o.DayFirst:
		return []string{"ydm", "ymd", "dmy", "mdy"}
	case o.YearFirst:
		return []string{"ymd", "mdy", "dmy"}
	case o.DayFirst:
		return []string{"dmy", "mdy", "ymd"}
	default:
		return []string{"mdy", "dmy", "ymd"}
	}
	return nil
}

// appendShape appends the format of s, but for its short numbers.
func appendShape(shape []byte, s string) (_ []byte, ok bool) {
	dateParts, hourAt := 0, -1
	for s != "" {
		digits, afterDigits := cutWhile(s, isDigit)
		word, afterWord := cutWhile(s, isLetter)
		_, offsetLength := readOffset(s)
		switch {
		case digits != "" && hourAt < 0 && (dateParts >= 3 || strings.HasPrefix(afterDigits, ":")):
			hourAt = len(shape) + 1
			shape, s = appendClockShape(shape, s)
		case len(digits) == 4:
			shape, s, dateParts = append(shape, "%Y"...), afterDigits, dateParts+1
		case dateParts == 0 && (len(digits) == 8 || len(digits) == 12 || len(digits) == 14):
			shape, s, dateParts = append(shape, "%Y%m%d"...), s[8:], 3
		case dateParts == 0 && len(digits) == 6:
			shape, s, dateParts = append(shape, shortNumber, shortNumber, shortNumber), afterDigits, 3
		case len(digits) > 2:
			return nil, false
		case digits != "":
			shape, s, dateParts = append(shape, shortNumber), afterDigits, dateParts+1
		case hourAt >= 0 && offsetLength > 0 && len(word) <= 1:
			shape, s = append(shape, "%z"...), s[offsetLength:]
		case word == "Q" && len(afterWord) == 1 && dateParts == 1:
			shape, s = append(shape, "Q%q"...), ""
		case word != "":
			directive := wordShape(word, afterWord)
			if directive == "" || directive == "%p" && hourAt < 0 {
				return nil, false
			}
			if directive == "%p" {
				shape[hourAt] = 'I'
			} else if strings.EqualFold(directive, "%b") {
				dateParts++
			}
			shape, s = append(shape, directive...), afterWord
		case isSpace(s[0]) || strings.IndexByte("-/.,", s[0]) >= 0:
			shape, s = append(shape, s[0]), s[1:]
		default:
			return nil, false
		}
	}
	return shape, true
}

func appendClockShape(shape []byte, s string) (_ []byte, rest string) {
	digits, rest := cutWhile(s, isDigit)
	parts := min((len(digits)+1)/2, 3)
	shape = append(shape, "%H%M%S"[:2*parts]...)
	for ; parts < 3 && len(rest) > 1 && rest[0] == ':' && isDigit(rest[1]); parts++ {
		shape = append(shape, ':', '%', "HMS"[parts])
		_, rest = cutWhile(rest[1:], isDigit)
	}
	if parts == 3 && len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
		shape = append(shape, rest[0], '%', 'f')
		_, rest = cutWhile(rest[1:], isDigit)
	}
	return shape, rest
}

// wordShape returns the format of a word in a date, or "".
func wordShape(word, after string) string {
	if _, used := readName(MonthNames, word); used == len(word) {
		return [...]string{"%b", "%B"}[min(used-3, 1)]
	} else if _, used := readName(DayNames, word); used == len(word) {
		return [...]string{"%a", "%A"}[min(used-3, 1)]
	}
	switch word {
	case "AM", "PM", "am", "pm":
		return "%p"
	case "UTC", "GMT":
		if _, used := readOffset(after); used > 0 {
			return word
		}
		return "%Z"
	case "T", "t", "st", "nd", "rd", "th", "of", "at":
		return word
	}
	return ""
}
