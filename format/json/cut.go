package json

import (
	"bytes"
	"context"
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
)

// layout is how the rows of a file follow one another.
type layout uint8

const (
	asLines    layout = iota // one a line
	asArray                  // in one array
	asSequence               // one after another, on any lines
)

const whiteSpace = " \t\r\n"

// cut finds a file's layout, divides it into chunks of about size bytes and counts their rows.
func cut(ctx context.Context, f textfile.File, size int) (layout, []textfile.Chunk, error) {
	var head, rest []byte
	for n := int64(64 << 10); ; n *= 16 {
		head = make([]byte, min(n, f.Size))
		if err := f.ReadAt(ctx, head, 0); err != nil {
			return 0, nil, err
		}
		rest = bytes.TrimLeft(bytes.TrimPrefix(head, []byte(textfile.ByteOrderMark)), whiteSpace)
		if n >= f.Size || n >= 1<<20 && len(rest) > 0 || bytes.ContainsAny(bytes.TrimRight(rest, whiteSpace), "\r\n") {
			break
		}
	}
	if err := f.CheckSignature(head); err != nil || len(rest) == 0 {
		return asLines, nil, err
	}
	start := int64(len(head) - len(rest))
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 && len(bytes.TrimLeft(rest[end:], whiteSpace)) > 0 && (!opens(rest[0]) || isClosed(rest[:end])) {
		chunks, err := cutLines(ctx, f, start, size)
		return asLines, chunks, err
	}
	c := cutter{chunk: textfile.Chunk{File: f, Lo: start}, layout: asSequence, size: int64(size)}
	if rest[0] == '[' {
		c.chunk.Lo, c.layout = start+1, asArray
	}
	err := c.run(ctx)
	return c.layout, c.chunks, err
}

func opens(b byte) bool { return b == '{' || b == '[' }

// isClosed reports whether a line closes all that it opens.
func isClosed(line []byte) bool {
	var m marks
	m.find(line)
	return m.opens.Count() == m.closes.Count()
}

// cutLines has all cores count the lines that start in each block.
func cutLines(ctx context.Context, f textfile.File, start int64, size int) ([]textfile.Chunk, error) {
	chunks := make([]textfile.Chunk, par.Pieces(int(f.Size-start), size))
	ctx, workers := par.Pin(ctx, len(chunks))
	counters := make([]lineCounter, workers)
	err := par.Each(ctx, len(chunks), func(worker, i int) error {
		lo := start + int64(i)*int64(size)
		chunks[i] = textfile.Chunk{File: f, Lo: lo, Hi: min(lo+int64(size), f.Size)}
		return counters[worker].count(ctx, &chunks[i], i == 0)
	})
	return slices.DeleteFunc(chunks, func(c textfile.Chunk) bool { return c.Rows == 0 }), err
}

type lineCounter struct {
	text   []byte
	breaks column.Bitmap
}

// count moves each end of c forward to a line break, and counts the lines between that are not blank.
func (l *lineCounter) count(ctx context.Context, c *textfile.Chunk, isFirst bool) error {
	size := int(c.Hi - c.Lo)
	for extra := int64(1 << 10); ; extra *= 4 {
		hi := min(c.Hi+min(extra, textfile.MaxRow), c.File.Size)
		l.text = cells.Resize(l.text, int(hi-c.Lo)+1)
		if err := c.File.ReadAt(ctx, l.text[:len(l.text)-1], c.Lo); err != nil {
			return err
		}
		if l.text[len(l.text)-1] = 0; hi == c.File.Size {
			l.text[len(l.text)-1] = '\n'
		}
		l.breaks = cells.Resize(l.breaks, column.Words(len(l.text)))
		simd.Match(l.breaks, l.text, '\n', '\r')
		first, line, rows := int(simd.Bit(isFirst))-1, 0, 0
		for end := range l.breaks.Ones() {
			if first < 0 {
				first = end
			} else if line < end && (l.text[line] > ' ' || len(bytes.Trim(l.text[line:end], " \t")) > 0) {
				rows++
			}
			if line = end + 1; end >= size {
				c.Lo, c.Hi, c.Rows = c.Lo+int64(first), c.Lo+int64(end), rows
				return nil
			}
		}
		if first < 0 { // all of it belongs to a line of an earlier block
			return nil
		} else if extra >= textfile.MaxRow {
			return c.File.ErrorAt(ctx, c.Lo+int64(line), textfile.HugeRow)
		}
	}
}

// marks has a bit for each bracket and comma outside strings. It follows a text block by block.
type marks struct {
	opens, closes, commas, quotes, slashes column.Bitmap
	inString, escaped                      uint64 // at the end of the last block
}

// find takes whole words of text, but for the last block.
func (m *marks) find(text []byte) {
	match := func(mask *column.Bitmap, a, b byte) {
		*mask = cells.Resize(*mask, column.Words(len(text)))
		simd.Match(*mask, text, a, b)
	}
	match(&m.opens, '{', '[')
	match(&m.closes, '}', ']')
	match(&m.commas, ',', ',')
	match(&m.quotes, '"', '"')
	match(&m.slashes, '\\', '\\')
	for w, slashes := range m.slashes {
		escaped := m.escaped
		for slashes, m.escaped = slashes&^escaped, 0; slashes != 0; {
			slash := slashes & -slashes
			escaped, m.escaped, slashes = escaped|slash<<1, slash>>63, slashes&^(slash|slash<<1)
		}
		inside := textfile.Parity(m.quotes[w]&^escaped) ^ m.inString
		m.opens[w], m.closes[w], m.commas[w], m.inString = m.opens[w]&^inside, m.closes[w]&^inside, m.commas[w]&^inside, uint64(int64(inside)>>63)
	}
}

// cutter follows the depth of brackets through a file to find where rows end. The parser checks all else.
type cutter struct {
	marks
	layout layout
	size   int64
	chunks []textfile.Chunk
	chunk  textfile.Chunk // the one that is growing
	depth  int            // -1 after the end of the array, or a stray bracket
}

func (c *cutter) run(ctx context.Context) error {
	const block = 128 << 10
	f := c.chunk.File
	text := make([]byte, min(block, f.Size))
	for at := c.chunk.Lo; at < f.Size && c.depth >= 0; at += block {
		if at-c.chunk.Lo > textfile.MaxRow {
			return f.ErrorAt(ctx, c.chunk.Lo, "a value is longer than the limit of 1 GiB, or never closes")
		}
		text = text[:min(block, f.Size-at)]
		if err := f.ReadAt(ctx, text, at); err != nil {
			return err
		}
		c.find(text)
		for w := 0; w < len(c.opens) && c.depth >= 0; w++ {
			c.follow(w, at+64*int64(w))
		}
	}
	return c.finish(ctx)
}

func (c *cutter) follow(w int, at int64) {
	opens, closes, commas := c.opens[w], c.closes[w], c.commas[w]
	for brackets := opens | closes; ; brackets &= brackets - 1 {
		next := brackets & -brackets
		if between := commas & (next - 1); c.depth == 0 && between != 0 && c.layout == asArray {
			comma := at + int64(bits.Len64(between)) - 1
			c.endRows(bits.OnesCount64(between), comma, comma+1)
		}
		if commas &^= next - 1; next == 0 {
			return
		}
		if opens&next != 0 {
			c.depth++
			continue
		}
		bracket := at + int64(bits.TrailingZeros64(next))
		if c.depth--; c.depth < 0 {
			c.chunk.Hi = bracket
			return
		} else if c.depth == 0 && c.layout == asSequence {
			c.endRows(1, bracket+1, bracket+1)
		}
	}
}

func (c *cutter) endRows(rows int, end, next int64) {
	if c.chunk.Rows += rows; end-c.chunk.Lo >= c.size {
		c.chunk.Hi = end
		c.chunks, c.chunk = append(c.chunks, c.chunk), textfile.Chunk{File: c.chunk.File, Lo: next}
	}
}

// finish adds the last chunk. It may lack rows, and be there only for the parser to find what is wrong with it.
func (c *cutter) finish(ctx context.Context) error {
	f, p := c.chunk.File, new(parser)
	if c.layout == asSequence || c.depth >= 0 {
		c.chunk.Hi = min(f.Size, c.chunk.Lo+2*textfile.MaxRow)
	}
	if c.layout == asSequence {
		if c.depth > 0 || c.inString != 0 {
			c.chunk.Rows++
		}
		c.chunks = append(c.chunks, c.chunk)
		return nil
	}
	c.chunk.Rows++
	if err := p.load(ctx, c.chunk); err != nil {
		return err
	}
	if c.depth < 0 && len(c.chunks) == 0 && p.skip(pad, p.spaces) == p.end() {
		c.chunk.Rows = 0
	}
	c.chunks = append(c.chunks, c.chunk)
	if c.depth >= 0 {
		if p.rows(asArray); p.problem == nil {
			p.expected(p.end(), "a comma or ]")
		}
		return p.err(ctx)
	}
	if err := p.load(ctx, textfile.Chunk{File: f, Lo: c.chunk.Hi, Hi: min(f.Size, c.chunk.Hi+textfile.MaxRow)}); err != nil {
		return err
	}
	if after := p.skip(pad+1, p.spaces); p.data[pad] != ']' {
		p.expected(pad, "a comma or ]")
	} else if after < p.end() {
		p.expected(after, "the end of the file")
	}
	return p.err(ctx)
}
