package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	pieceBytes = 128 << 10
	// mostToken bounds a tag with the text before it. A full cell in character references takes a quarter of it.
	mostToken = 1 << 20
)

// scanner walks the tags of a sheet without allocating, which encoding/xml would do several times for each cell.
type scanner struct {
	from   io.Reader
	buffer []byte
	rest   []byte
	depth  int
	err    error

	// The current tag, and the text before it as it is spelled. They last until the next call.
	text, name, attributes []byte
	// An empty element both opens and closes.
	opens, closes bool
}

// next moves to the next tag. At the end, err says whether the document was whole.
func (s *scanner) next() bool {
	for s.err == nil {
		if s.cut() {
			return true
		}
		if len(s.rest) > mostToken {
			s.err = fmt.Errorf("a tag or text has more than the limit of %d bytes", mostToken)
			break
		}
		s.buffer = slices.Grow(append(s.buffer[:0], s.rest...), pieceBytes)
		n, err := s.from.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.rest = s.buffer[:len(s.buffer)+n]
		if errors.Is(err, io.EOF) {
			if s.depth != 0 || s.name == nil {
				s.err = errors.New("it is damaged: its XML is cut short")
			}
			break
		}
		s.err = err
	}
	return false
}

// cut takes a tag off rest, if that holds a whole one.
func (s *scanner) cut() bool {
	data, start := s.rest, 0
	for {
		if start < len(data) && data[start] != '<' {
			at := bytes.IndexByte(data[start:], '<')
			if at < 0 {
				return false
			}
			start += at
		}
		if start+2 >= len(data) {
			return false
		} else if data[start+1] != '!' && data[start+1] != '?' {
			break
		}
		n := asideLength(data[start:])
		if n < 0 {
			return false
		}
		start += n
	}
	closing, name := data[start+1] == '/', start+1
	if closing {
		name++
	}
	end := name
	for ; end < len(data) && data[end] > ' ' && data[end] != '>' && data[end] != '/'; end++ {
		if data[end] == ':' {
			name = end + 1
		}
	}
	nameEnd := end
	for quote := byte(0); end < len(data) && (data[end] != '>' || quote != 0); end++ {
		if b := data[end]; b == quote {
			quote = 0
		} else if quote == 0 && (b == '"' || b == '\'') {
			quote = b
		}
	}
	if end == len(data) {
		return false
	}
	s.text, s.name, s.attributes, s.rest = data[:start], data[name:nameEnd], data[nameEnd:end], data[end+1:]
	if s.opens, s.closes = !closing, closing || data[end-1] == '/'; closing {
		s.depth--
	} else if !s.closes {
		s.depth++
	}
	return true
}

// asideLength measures a comment, a CDATA section or a declaration, which count as text here. It is -1 if there is no end.
func asideLength(data []byte) int {
	end := ">"
	switch data[2] {
	case '-':
		end = "-->"
	case '[':
		end = "]]>"
	}
	if at := bytes.Index(data, []byte(end)); at >= 0 {
		return at + len(end)
	}
	return -1
}

// attribute takes the next one off the current tag. After the last, the name is empty.
func (s *scanner) attribute() (name, value []byte) {
	data, at := s.attributes, 0
	for at < len(data) && data[at] <= ' ' {
		at++
	}
	start := at
	for at < len(data) && data[at] != '=' && data[at] > ' ' {
		at++
	}
	name = data[start:at]
	for at < len(data) && data[at] != '"' && data[at] != '\'' {
		at++
	}
	for end := at + 1; end < len(data); end++ {
		if data[end] == data[at] {
			s.attributes = data[end+1:]
			return name, data[at+1 : end]
		}
	}
	return nil, nil
}

func (s *scanner) find(attribute string) []byte {
	for {
		if name, value := s.attribute(); len(name) == 0 || string(name) == attribute {
			return value
		}
	}
}

// appendText appends the text before the current tag.
func (s *scanner) appendText(dst []byte) []byte {
	if !slices.ContainsFunc(s.text, func(b byte) bool { return b == '&' || b == '<' || b == '\r' }) {
		return append(dst, s.text...)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(s.text)); ; {
		token, err := decoder.RawToken()
		if characters, ok := token.(xml.CharData); ok {
			dst = append(dst, characters...)
		} else if errors.Is(err, io.EOF) {
			return dst
		} else if err != nil {
			s.err = fmt.Errorf("it is damaged: %.80q is not XML", s.text)
			return dst
		}
	}
}
