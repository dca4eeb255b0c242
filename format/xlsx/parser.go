package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
)

// parser reads the cells of a book's sheets.
type parser struct {
	*sheet
	book  *book
	texts *loose.Texts
	// The book's shared texts are this stretch of texts.
	firstShared, shared int

	// What the current cell or shared text has inside.
	content                       []byte
	hasValue, hasFormula, hasRuns bool
}

// escaped matches the way in which a workbook spells what XML cannot hold.
var escaped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`) })

func unescape(content []byte) []byte {
	if !bytes.Contains(content, []byte("_x")) {
		return content
	}
	return escaped().ReplaceAllFunc(content, func(run []byte) []byte {
		var units []uint16
		for ; len(run) > 0; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(string(run[2:6]), 16, 16) // it has matched
			units = append(units, uint16(unit))
		}
		return []byte(string(utf16.Decode(units)))
	})
}

// element reads what is inside the element that has just opened.
func (p *parser) element(s *scanner) error {
	p.content, p.hasValue, p.hasFormula, p.hasRuns = p.content[:0], false, false, false
	phonetic := false
	for outside, open := s.depth-1, !s.closes; open && s.next(); open = s.depth > outside {
		switch start := len(p.content); string(s.name) {
		case "v", "t":
			if p.hasValue = true; !s.opens && !phonetic {
				p.content = s.appendText(p.content)
				p.content = append(p.content[:start], unescape(p.content[start:])...)
			}
		case "f":
			p.hasFormula = true
		case "r":
			p.hasRuns = true
		case "rPh":
			phonetic = !s.closes
		}
	}
	return s.err
}

func (p *parser) addText() (loose.Value, error) {
	if !utf8.Valid(p.content) {
		return loose.Value{}, fmt.Errorf("%.80q is not UTF-8", p.content)
	}
	return p.texts.Add(p.content), nil
}

func (p *parser) sharedTexts(s *scanner) error {
	for s.next() {
		if s.opens && string(s.name) == "si" {
			if err := p.element(s); err != nil {
				return err
			} else if _, err := p.addText(); err != nil {
				return err
			}
			p.shared++
		}
	}
	return s.err
}

// whole reads the digits of a small number, or returns -1.
func whole(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	for _, digit := range digits {
		if digit-'0' > 9 {
			return -1
		}
		n = 10*n + int(digit-'0')
	}
	return n
}

// position reads a name such as B7, counting from 0.
func position(name []byte) (row, col int, _ error) {
	letters := 0
	for ; letters < min(len(name), 4) && name[letters]|0x20-'a' < 26; letters++ {
		col = 26*col + int(name[letters]|0x20-'a') + 1
	}
	if row = whole(name[letters:]); row < 1 || row > mostRows || col < 1 || col > mostColumns {
		return 0, 0, fmt.Errorf("%.20q names no cell of a sheet, which ends at XFD%d", name, mostRows)
	}
	return row - 1, col - 1, nil
}

func (p *parser) cells(s *scanner) (err error) {
	row, col := -1, -1
	for err == nil && s.next() {
		switch {
		case !s.opens:
		case s.depth <= 4 && string(s.name) == "c":
			row, col, err = p.cell(s, row, col+1)
		case s.depth <= 3 && string(s.name) == "row": // deeper ones anchor drawings
			row, col = max(whole(s.find("r"))-1, row+1), -1
		case string(s.name) == "mergeCell":
			err = p.merge(s.find("ref"))
		}
	}
	return cmp.Or(err, s.err)
}

func (p *parser) merge(name []byte) error {
	first, last, found := bytes.Cut(name, []byte(":"))
	if !found {
		return nil
	}
	top, left, badFirst := position(first)
	bottom, right, badLast := position(last)
	p.merges = append(p.merges, area{top, left, bottom, right})
	return cmp.Or(badFirst, badLast)
}

// cell reads the cell that has just opened. It lies at row and col unless it names another place.
func (p *parser) cell(s *scanner, row, col int) (_, _ int, err error) {
	kind, shown := byte('n'), plain
	for name, value := s.attribute(); len(name) > 0; name, value = s.attribute() {
		switch string(name) {
		case "r":
			if row, col, err = position(value); err != nil {
				return row, col, err
			}
		case "s":
			if i := whole(value); i >= 0 && i < len(p.book.styles) {
				shown = p.book.styles[i]
			}
		case "t":
			if string(value) == "str" {
				kind = 'f'
			} else if len(value) > 0 {
				kind = value[0]
			}
		}
	}
	if row < 0 || row >= mostRows || col >= mostColumns {
		return row, col, fmt.Errorf("a cell lies outside the sheet, which ends at XFD%d", mostRows)
	}
	if err := p.element(s); err != nil {
		return row, col, err
	}
	v, err := p.value(kind, shown)
	// A missing value that was written as such, or an error, keeps its row from counting as blank.
	if err == nil && (v.Kind != 0 || kind == 'i' || kind == 'e') {
		err = p.put(row, col, v)
	}
	if err != nil {
		return row, col, fmt.Errorf("cell %s: %w", cellName(row, col), err)
	}
	return row, col, nil
}

// value interprets the cell's content by the first letter of its type.
func (p *parser) value(kind byte, shown style) (loose.Value, error) {
	switch content := text.Trim(p.content); {
	case kind == 'e':
		return loose.Value{}, nil
	case len(p.content) == 0 && p.hasFormula && (kind != 'f' || !p.hasValue):
		return loose.Value{Kind: uncalculated}, nil
	case len(p.content) == 0 && !p.hasRuns:
		return loose.Value{}, nil
	case kind == 'n':
		if n := whole(content); n >= 0 && shown <= digits {
			return loose.Value{Kind: loose.Int, Bits: int64(n)}, nil
		}
		f, ok := text.ParseFloat(mem.String(content), 64)
		if !ok {
			return loose.Value{}, fmt.Errorf("it is damaged: %.80q is no number", content)
		} else if v, ok := shown.time(f, p.book.from1904); ok {
			return v, nil
		} else if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return loose.Value{Kind: loose.Int, Bits: int64(f)}, nil
		} else if n, ok := longInteger(content); ok {
			return n, nil
		}
		return loose.OfFloat(f), nil
	case kind == 's':
		i := whole(content)
		if i < 0 || i >= p.shared {
			return loose.Value{}, fmt.Errorf("it is damaged: there is no shared text %.20q", content)
		}
		return p.textOrDigits(loose.Value{Kind: loose.Text, Bits: int64(p.firstShared + i)}, shown), nil
	case kind == 'b':
		if string(content) == "1" || string(content) == "true" {
			return loose.Value{Kind: loose.Bool, Bits: 1}, nil
		}
		return loose.Value{Kind: loose.Bool}, nil
	case kind == 'd':
		if v, ok := isoTime(content); ok {
			return v, nil
		}
	}
	v, err := p.addText()
	if err != nil || len(p.content) == 0 {
		return v, err
	}
	return p.textOrDigits(v, shown), nil
}

// longInteger reads an integer that has more digits than Excel keeps.
func longInteger(content []byte) (loose.Value, bool) {
	if len(content) <= exactDigits || content[0] == '0' || content[0] == '+' {
		return loose.Value{}, false
	}
	n, err := strconv.ParseInt(mem.String(content), 10, 64)
	return loose.Value{Kind: loose.Int, Bits: n}, err == nil
}

// textOrDigits takes text in the format of whole numbers for the long integer that it stands for.
func (p *parser) textOrDigits(v loose.Value, shown style) loose.Value {
	content := p.texts.At(v)
	if len(content) == 0 {
		return loose.Value{}
	} else if shown == digits {
		if n, ok := longInteger(content); ok {
			return n
		}
	}
	return v
}
