package json

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/quolldf/quoll/internal/text"

	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

const eachByte = 0x0101010101010101

// text returns where the string at a position ends.
func (p *parser) text(n *node, open int) int {
	data := p.data
	for at := open + 1; ; {
		found := text.Unplain(binary.LittleEndian.Uint64(data[at:]))
		if found == 0 {
			at += 8
			continue
		}
		switch at += bits.TrailingZeros64(found) / 8; {
		case data[at] == '"':
			return at + 1
		case data[at] == '\\':
			_, size := escape(data[at:])
			if size == 0 {
				return p.fail(at, `a backslash starts no escape; write \\ for one`)
			}
			n.escaped, at = true, at+size
		case at >= p.end() || data[at] == '\n' || data[at] == '\r':
			return p.fail(open, "a string does not close on its line")
		default:
			return p.fail(at, "the control character %q must be escaped", data[at])
		}
	}
}

func digitsEnd(data []byte, at int) int {
	for ; ; at += 8 {
		word := binary.LittleEndian.Uint64(data[at:]) ^ '0'*eachByte
		if others := (word + 0x76*eachByte | word) & (0x80 * eachByte); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
}

func (p *parser) number(n *node, at int) int {
	data := p.data
	minus := simd.Bit(data[at] == '-')
	start := at + int(minus)
	end := digitsEnd(data, start)
	switch {
	case end == start:
		return p.word(n, at)
	case data[start] == '0' && end > start+1:
		return p.fail(at, "a number cannot start with a zero; put a code in quotes")
	case data[end] != '.' && data[end]|0x20 != 'e':
		if n.saw |= sawInteger | kinds(minus)*sawNegative; end-start > 18 {
			n.saw |= longInteger(data[start:end], minus)
		}
		return end
	}
	if n.saw |= sawFloat; data[end] == '.' {
		if start, end = end+1, digitsEnd(data, end+1); end == start {
			return p.expected(end, "a digit")
		}
	}
	if data[end]|0x20 == 'e' {
		start = end + 1 + int(simd.Bit(data[end+1] == '-' || data[end+1] == '+'))
		if end = digitsEnd(data, start); end == start {
			return p.expected(end, "a digit")
		}
	}
	return end
}

func longInteger(digits []byte, minus uint64) kinds {
	switch size, err := strconv.ParseUint(mem.String(digits[:min(len(digits), 21)]), 10, 64); {
	case err == nil && size <= math.MaxInt64+minus:
		return 0
	case err == nil && minus == 0:
		return sawUnsigned
	}
	return sawHuge
}

// words include those that Python writes for floats.
var words = [...]struct {
	text string
	kind kinds
}{{"null", 0}, {"true", sawBool}, {"false", sawBool}, {"NaN", 0}, {"Infinity", sawFloat}, {"-Infinity", sawFloat}}

func (p *parser) word(n *node, at int) int {
	for i := range words {
		if w := &words[i]; p.data[at] == w.text[0] && string(p.data[at:at+len(w.text)]) == w.text {
			n.saw |= w.kind
			return at + len(w.text)
		}
	}
	return p.expected(at, "a value")
}
