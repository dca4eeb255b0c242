package calendar

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// Time is what a format reads and writes.
type Time struct {
	// Wall is the clock's reading in seconds, and Nanos the rest.
	Wall, Nanos int64
	// Offset is how many seconds that clock is ahead of UTC, if Zoned.
	Offset int32
	Zoned  bool
}

// Format is a compiled strftime or strptime format. Goroutines may share it.
type Format struct {
	text  string
	items []item
	reads uint32 // a bit for each field
	head  template
}

// item is a directive, or else one byte of literal text.
type item struct {
	directive, literal byte
	flag               byte // '-' drops padding, and ':' puts one into an offset
}

// field is a number that a directive stands for.
type field uint8

const (
	noField field = iota
	year
	month
	dayOfMonth
	hour
	minute
	second
	fraction
	shortYear
	century
	quarter
	halfDayHour
	afternoon
	dayOfYear
	isoYear
	isoWeek
	mondayWeek
	sundayWeek
	isoWeekday
	sundayWeekday
	fields
)

// numbers describes the directives that are digits.
var numbers = [256]struct {
	field              field
	width, least, most int16
}{
	'Y': {year, 4, 0, 9999}, 'm': {month, 2, 1, 12}, 'd': {dayOfMonth, 2, 1, 31}, 'e': {dayOfMonth, 2, 1, 31},
	'H': {hour, 2, 0, 23}, 'M': {minute, 2, 0, 59}, 'S': {second, 2, 0, 61}, 'I': {halfDayHour, 2, 1, 12},
	'y': {shortYear, 2, 0, 99}, 'C': {century, 2, 0, 99}, 'j': {dayOfYear, 3, 1, 366}, 'G': {isoYear, 4, 0, 9999}, 'V': {isoWeek, 2, 1, 53},
	'W': {mondayWeek, 2, 0, 53}, 'U': {sundayWeek, 2, 0, 53}, 'u': {isoWeekday, 1, 1, 7}, 'w': {sundayWeekday, 1, 0, 6},
	'q': {quarter, 1, 1, 4},
}

var shorthands = map[byte]string{
	'F': "%Y-%m-%d", 'T': "%H:%M:%S", 'X': "%H:%M:%S", 'R': "%H:%M", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'r': "%I:%M:%S %p",
	'c': "%a %b %e %H:%M:%S %Y", 'h': "%b", 'n': "\n", 't': "\t",
}

// Compile reads a format of Python's directives, such as "%d/%m/%Y %H:%M".
func Compile(format string) (*Format, error) {
	f := &Format{text: format}
	if err := f.add(format); err != nil {
		return nil, err
	}
	f.head = newTemplate(f.items)
	return f, nil
}

func (f *Format) add(format string) error {
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			f.items = append(f.items, item{literal: format[i]})
			continue
		}
		start, it := i, item{}
		if i++; i < len(format) && (format[i] == '-' || format[i] == ':') {
			it.flag = format[i]
			i++
		}
		if i < len(format) {
			it.directive = format[i]
		}
		switch d := it.directive; {
		case d == '%':
			f.items = append(f.items, item{literal: '%'})
		case shorthands[d] != "":
			_ = f.add(shorthands[d]) // they are well formed
		case numbers[d].field != noField || strings.IndexByte("aAbBfpszZ", d) >= 0:
			f.items, f.reads = append(f.items, it), f.reads|1<<numbers[d].field
		default:
			return fmt.Errorf("format %q has the unknown directive %q", format, strings.ToValidUTF8(format[start:min(i+1, len(format))], ""))
		}
	}
	return nil
}

func (f *Format) String() string { return f.text }

// Has reports whether f has any of these directives.
func (f *Format) Has(directives string) bool {
	for _, it := range f.items {
		if strings.IndexByte(directives, it.directive) >= 0 {
			return true
		}
	}
	return false
}

// template is the start of a format as far as every byte has a fixed place, which lets it be read a word at a time.
type template struct {
	text  []byte // with zeros for digits
	items int
	at    [second + 1]int // of each field, or -1
	words []templateWord
}

// templateWord accepts eight bytes if none exceeds 0x7f once it is xored with text and slack is added.
type templateWord struct {
	at          int
	text, slack uint64
}

func newTemplate(items []item) template {
	t, slack := template{at: [...]int{-1, -1, -1, -1, -1, -1, -1}}, []byte{}
	for _, it := range items {
		n := numbers[it.directive]
		if it.directive != 0 && (n.field == noField || n.field > second || t.at[n.field] >= 0 || it.flag != 0 || it.directive == 'e') {
			break
		}
		if it.directive == 0 {
			t.text, slack = append(t.text, it.literal), append(slack, 0x7f)
		} else {
			t.at[n.field] = len(t.text)
			t.text, slack = append(t.text, "0000"[:n.width]...), append(slack, "\x76\x76\x76\x76"[:n.width]...)
		}
		t.items++
	}
	for at := 0; len(t.text) >= 8 && at < len(t.text); at += 8 {
		from := min(at, len(t.text)-8)
		t.words = append(t.words, templateWord{from, binary.LittleEndian.Uint64(t.text[from:]), binary.LittleEndian.Uint64(slack[from:])})
	}
	return t
}

func (t *template) matches(text []byte) bool {
	if len(text) < len(t.text) || t.words == nil {
		return false
	}
	var over uint64
	for _, w := range t.words {
		x := binary.LittleEndian.Uint64(text[w.at:]) ^ w.text
		over |= x | (x + w.slack)
	}
	return over&0x8080808080808080 == 0
}
