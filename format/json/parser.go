package json

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// pad zeros surround the text in a parser. No token holds one, so no loop needs to look for the end.
const pad = simd.Margin

// failed is returned for a position once the parser has a problem.
const failed = -1

// parser checks the text of a chunk, and lists where the values at each path lie. It is for one goroutine.
type parser struct {
	tree
	chunk textfile.Chunk
	data  []byte
	// spaces has a bit for each byte that is white space. In a file of lines, line breaks are not.
	spaces uint64
	arena  mem.Arena

	problem   error
	problemAt int
}

const (
	blanks = 1<<' ' | 1<<'\t'
	breaks = 1<<'\n' | 1<<'\r'
)

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(wanted func(name string) bool) *parser {
	p := parsers.Get().(*parser)
	p.wanted = wanted
	return p
}

// free keeps the parser's buffers for another pass, since a scan makes one for each part.
func (p *parser) free() {
	if cap(p.data) > 16<<20 || len(p.nodes) > maxFields {
		return
	}
	spare := p.spare[:0]
	for _, n := range slices.Backward(p.nodes) {
		spare = append(spare, n.entries[:0])
	}
	*p = parser{tree: tree{spare: spare}, data: p.data, arena: p.arena}
	parsers.Put(p)
}

func (p *parser) load(ctx context.Context, c textfile.Chunk) error {
	p.chunk, p.data, p.spaces = c, cells.Resize(p.data, int(c.Hi-c.Lo)+2*pad), blanks|breaks
	clear(p.data[:pad])
	clear(p.data[p.end():])
	if err := c.File.ReadAt(ctx, p.data[pad:p.end()], c.Lo); err != nil {
		return err
	}
	if at := textfile.FirstInvalid(p.data); at >= 0 {
		p.fail(at, textfile.NotUTF8)
	}
	return p.err(ctx)
}

func (p *parser) end() int { return len(p.data) - pad }

func (p *parser) fail(at int, format string, args ...any) int {
	p.problem, p.problemAt = fmt.Errorf(format, args...), at
	return failed
}

func (p *parser) err(ctx context.Context) error {
	if p.problem == nil {
		return nil
	}
	return p.chunk.File.ErrorAt(ctx, p.chunk.Lo+int64(p.problemAt-pad), "%w", p.problem)
}

func (p *parser) expected(at int, what string) int {
	switch r, _ := utf8.DecodeRune(p.data[at:]); {
	case at >= p.end():
		return p.fail(p.end(), "the text ends where %s should follow", what)
	case r == '\n' || r == '\r':
		return p.fail(at, "the line ends where %s should follow", what)
	default:
		return p.fail(at, "%q stands where %s should", r, what)
	}
}

func (p *parser) skip(at int, spaces uint64) int {
	for spaces>>p.data[at]&1 != 0 {
		at++
	}
	return at
}

// rows parses the chunk, whose rows are laid out as given.
func (p *parser) rows(layout layout) {
	p.reset()
	if layout == asLines {
		p.spaces = blanks
	}
	at := pad
	for row := uint32(0); int(row) < p.chunk.Rows; row++ {
		if at = p.skip(at, blanks|breaks); layout == asArray && row > 0 {
			if p.data[at] != ',' {
				p.expected(at, "a comma or ]")
				return
			}
			at = p.skip(at+1, p.spaces)
		}
		if at = p.row(at, row, layout); at == failed {
			return
		}
		if layout == asLines {
			if at = p.skip(at, blanks); at < p.end() && uint64(breaks)>>p.data[at]&1 == 0 {
				p.expected(at, "the end of the line")
				return
			}
		}
	}
	if at = p.skip(at, blanks|breaks); at < p.end() && layout == asArray {
		p.expected(at, "a comma or ]")
	} else if at < p.end() {
		p.expected(at, "a record")
	}
}

// row takes an object's keys as columns, and an array's positions. Any other value of an array is a column by itself.
func (p *parser) row(at int, row uint32, layout layout) int {
	switch first := p.data[at]; {
	case first == '{':
		return p.object(&p.root, at, row, 0)
	case first == '[':
		return p.array(at, row, 0, func(i int) *node { return p.field(&p.root, []byte(strconv.Itoa(i)), at) })
	case first == 'n' && layout != asSequence:
		return p.value(&p.sink, at, row, 0)
	case layout != asArray:
		return p.expected(at, "a record")
	}
	return p.value(p.field(&p.root, []byte("0"), at), at, row, 0)
}

// value parses the value at a position, which belongs to entry owner of n's parent, and returns where it ends.
func (p *parser) value(n *node, at int, owner uint32, depth int) (end int) {
	switch first := p.data[at]; {
	case first == '"':
		n.saw |= sawString
		end = p.text(n, at)
	case first-'0' <= 9 || first == '-':
		end = p.number(n, at)
	case first == '{' || first == '[':
		end = p.nested(n, at, depth+1)
	case p.spaces>>first&1 != 0:
		return p.value(n, p.skip(at, p.spaces), owner, depth)
	default:
		end = p.word(n, at)
	}
	if n != &p.sink {
		n.entries = append(n.entries, entry{uint32(at), uint32(end), owner})
	}
	return end
}

func (p *parser) nested(n *node, at, depth int) int {
	if depth > dtype.MaxDepth {
		return p.fail(at, "values nest deeper than the limit of %d", dtype.MaxDepth)
	}
	inside, entry := n, uint32(len(n.entries))
	if n.opaque {
		inside = &p.sink
	}
	if p.data[at] == '{' {
		n.saw |= sawObject
		return p.object(inside, at, entry, depth)
	}
	if n.saw |= sawArray; inside.element == nil {
		inside.element = p.newNode(at)
	}
	return p.array(at, entry, depth, func(int) *node { return inside.element })
}

func (p *parser) array(at int, owner uint32, depth int, element func(i int) *node) int {
	if at = p.skip(at+1, p.spaces); p.data[at] == ']' {
		return at + 1
	}
	for i := 0; ; i++ {
		if at = p.value(element(i), at, owner, depth); at == failed {
			return failed
		}
		switch at = p.skip(at, p.spaces); p.data[at] {
		case ']':
			return at + 1
		case ',':
			at++
		default:
			return p.expected(at, "a comma or ]")
		}
	}
}

// object expects each key to follow the one that it followed last time, with the same punctuation.
func (p *parser) object(n *node, at int, owner uint32, depth int) int {
	data, next := p.data, &n.first
	for at++; data[at] != '}'; {
		f := next.to
		if next.matches(data[at:]) {
			at += len(next.lead)
		} else if f, at = p.key(n, next, at); f == nil {
			return at
		} else if f == &p.sink {
			n = f
		}
		if at = p.value(f, at, owner, depth); at == failed {
			return failed
		}
		next = &f.next
	}
	return at + 1
}

// key parses what leads to the next member of n, and remembers it. Without a member, it returns where the object ends.
func (p *parser) key(n *node, next *link, from int) (_ *node, at int) {
	if at = p.skip(from, p.spaces); p.data[at] == '}' {
		return nil, at + 1
	}
	if next != &n.first {
		if p.data[at] != ',' {
			return nil, p.expected(at, "a comma or }")
		}
		at = p.skip(at+1, p.spaces)
	}
	if p.data[at] != '"' {
		return nil, p.expected(at, "a key in double quotes")
	}
	p.sink.escaped = false
	end := p.text(&p.sink, at)
	if end == failed {
		return nil, failed
	}
	name := p.data[at+1 : end-1]
	if p.sink.escaped {
		name = unescape(nil, name)
	}
	if end = p.skip(end, p.spaces); p.data[end] != ':' {
		return nil, p.expected(end, "a colon")
	}
	f := p.field(n, name, at)
	if end = p.skip(end+1, p.spaces); f != &p.sink || n == f {
		next.set(f, p.data[from:end])
	}
	return f, end
}
