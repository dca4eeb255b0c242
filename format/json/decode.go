package json

import (
	"bytes"
	"errors"
	"reflect"
	"unsafe"

	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
)

// DecodeLines returns a slice with a Go value for each line that is not blank, by the rules of encoding/json.
// After an error it has the values before that line, and at is the byte to blame.
func DecodeLines(text []byte, t reflect.Type) (values reflect.Value, at int, err error) {
	if at = textfile.FirstInvalid(text); at >= 0 {
		text, err = text[:bytes.LastIndexAny(text[:at], "\r\n")+1], errors.New(textfile.NotUTF8)
	}
	d := decoding{parser: newParser(nil)}
	defer d.free()
	d.data, d.spaces = cells.Resize(d.data, len(text)+2*pad), blanks
	clear(d.data[:pad])
	clear(d.data[pad+copy(d.data[pad:], text):])
	d.reset()

	values = reflect.New(reflect.SliceOf(t)).Elem()
	values.Grow(bytes.Count(text, []byte("\n")) + 1)
	decode, n := decoderOf(t), 0
	for next := d.skip(pad, blanks|breaks); next < d.end(); next = d.skip(next, blanks|breaks) {
		if next = decode(&d, next, appended(values, t.Size())); next != failed {
			if next = d.skip(next, blanks); next < d.end() && uint64(breaks)>>d.data[next]&1 == 0 {
				next = d.expected(next, "the end of the line")
			}
		}
		if next == failed {
			at, err = d.problemAt-pad, d.problem
			break
		}
		n++
	}
	return values.Slice(0, n), at, err
}

// decoding is a parser that makes Go values.
type decoding struct {
	*parser
	depth int
	// texts is room for short strings. One allocation serves a few, and none keeps a whole block in memory.
	texts []byte
}

// appended adds an element to an addressable slice, and returns where it lies.
func appended(slice reflect.Value, size uintptr) unsafe.Pointer {
	n := slice.Len()
	if n == slice.Cap() {
		slice.Grow(max(n, 4))
	}
	slice.SetLen(n + 1)
	return unsafe.Add(slice.UnsafePointer(), uintptr(n)*size)
}

// quoted returns the text of the string at a position, which lasts as long as the parser's, and where it ends.
func (d *decoding) quoted(at int) (text []byte, end int) {
	d.sink.escaped = false
	if end = d.text(&d.sink, at); end == failed {
		return nil, failed
	} else if text = d.data[at+1 : end-1]; d.sink.escaped {
		text = unescape(nil, text)
	}
	return text, end
}

func (d *decoding) own(text []byte) string {
	const room = 256
	if len(text) > room/4 {
		return string(text)
	} else if len(text) > cap(d.texts) {
		d.texts = make([]byte, 0, room)
	}
	kept := d.texts[:len(text)]
	d.texts = kept[copy(kept, text):]
	return mem.String(kept)
}

// enter passes an opening bracket, and reports whether anything follows before the closing one.
func (d *decoding) enter(at int, closing byte) (_ int, more bool) {
	const deepest = 10_000
	if at = d.skip(at+1, blanks); d.data[at] == closing {
		return at + 1, false
	} else if d.depth++; d.depth > deepest {
		return d.fail(at, "values nest deeper than the limit of %d", deepest), false
	}
	return at, true
}

// onward passes the comma or closing bracket after a value, which may have failed.
func (d *decoding) onward(at int, closing byte) (_ int, more bool) {
	if at == failed {
		return failed, false
	}
	switch at = d.skip(at, blanks); d.data[at] {
	case ',':
		return d.skip(at+1, blanks), true
	case closing:
		d.depth--
		return at + 1, false
	}
	return d.expected(at, "a comma or "+string(closing)), false
}

// member returns the key at a position, and where its value starts.
func (d *decoding) member(at int) (key []byte, _ int) {
	if d.data[at] != '"' {
		return nil, d.expected(at, "a key in double quotes")
	} else if key, at = d.quoted(at); at == failed {
		return nil, failed
	} else if at = d.skip(at, blanks); d.data[at] != ':' {
		return nil, d.expected(at, "a colon")
	}
	return key, d.skip(at+1, blanks)
}

// pass checks the value at a position, and returns where it ends.
func (d *decoding) pass(at int) int { return d.value(&d.sink, at, 0, 0) }
