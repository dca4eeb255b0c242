package json

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// absent stands for the entry of a row that has none.
const absent = math.MaxUint32

// converter makes one column of a parsed chunk.
type converter struct {
	*parser
	name  string
	total int // rows of the whole column
	// place returns the final memory of the column's values, of some width.
	place func(width int) []byte
}

// members returns for each of some entries of a node, which has so many, the entry of its field f. Of repeated keys the last counts.
func (c *converter) members(f *node, owners int, picked []uint32) []uint32 {
	byOwner := mem.Take[uint32](&c.arena, owners)
	for i := range byOwner {
		byOwner[i] = absent
	}
	for i := range f.entries {
		byOwner[f.entries[i].owner] = uint32(i)
	}
	if picked == nil {
		return byOwner
	}
	out := mem.Take[uint32](&c.arena, len(picked))
	for row, owner := range picked {
		if out[row] = absent; owner != absent {
			out[row] = byOwner[owner]
		}
	}
	return out
}

func (c *converter) misfit(start, end uint32, t dtype.Type) {
	if c.problem == nil {
		c.fail(int(start), "column %q: %w: %.80s does not fit %s", c.name, dtype.ErrType, c.data[start:end], t)
	}
}

// column returns some entries of n as a column that outlasts the chunk.
func (c *converter) column(n *node, t dtype.Type, picked []uint32, top bool) column.Column {
	out := column.Column{Type: t, Len: len(picked)}
	s := cells.Spans{Data: c.data, Starts: mem.Take[uint32](&c.arena, out.Len), Ends: mem.Take[uint32](&c.arena, out.Len)}
	for row, i := range picked {
		if i != absent && s.Data[n.entries[i].start]|0x20 != 'n' {
			s.Starts[row], s.Ends[row] = n.entries[i].start, n.entries[i].end
		} else {
			s.Starts[row], s.Ends[row], picked[row] = pad, pad, absent
			s.Drop(&out, row)
		}
	}
	memory := func(width int) []byte {
		if top {
			return c.place(width)
		}
		return mem.Cast[byte](mem.Make[uint64]((out.Len*width + 7) / 8))[:out.Len*width]
	}
	switch {
	case out.Missing() == out.Len:
		return vec.Missing(nil, t, out.Len)
	case t.IsNested():
		c.nestedColumn(&out, n, picked)
	case t.IsText():
		c.textColumn(&out, &s, n, memory)
	case t == dtype.Bool:
		out.Data = mem.Cast[byte](vec.NoBits(nil, out.Len))
		c.scalars(&out, &s, n)
	default:
		out.Data = memory(t.Width())
		c.scalars(&out, &s, n)
	}
	return out
}

func (c *converter) nestedColumn(out *column.Column, n *node, picked []uint32) {
	opening := byte('{')
	if out.Type.IsList() {
		opening = '['
	}
	for _, i := range picked {
		if i != absent && c.data[n.entries[i].start] != opening {
			c.misfit(n.entries[i].start, n.entries[i].end, out.Type)
			return
		} else if i != absent && n.opaque {
			c.fail(int(n.entries[i].start), "column %q: its objects have more than the limit of %d keys for a struct", c.name, maxFields)
			return
		}
	}
	for _, f := range out.Type.Fields() {
		child := n.fields[f.Name]
		if child == nil {
			child = &c.sink
		}
		out.Children = append(out.Children, c.column(child, f.Type, c.members(child, len(n.entries), picked), false))
	}
	if !out.Type.IsList() {
		return
	}
	// Picked entries rise, as do the owners of elements.
	all, next := n.element.entries, 0
	elements := mem.Take[uint32](&c.arena, len(all))[:0]
	out.Offsets = make([]int64, out.Len+1)
	for row, owner := range picked {
		for ; owner != absent && next < len(all) && all[next].owner <= owner; next++ {
			if all[next].owner == owner {
				elements = append(elements, uint32(next))
			}
		}
		out.Offsets[row+1] = int64(len(elements))
	}
	out.Children = []column.Column{c.column(n.element, out.Type.Element(), elements, false)}
}

// unquote narrows the strings among s to their text, which it unescapes in place. Other values stay as they are spelled.
func unquote(s *cells.Spans, escaped bool) {
	data, ends := s.Data, s.Ends[:len(s.Starts)]
	for row, start := range s.Starts {
		if end := ends[row]; start < end && data[start] == '"' {
			if s.Starts[row], ends[row] = start+1, end-1; escaped && hasSlash(data, start+1, end) {
				ends[row] = start + 1 + uint32(len(unescape(data[start+1:start+1], s.At(row))))
			}
		}
	}
}

// hasSlash spares short strings a call. It may see a backslash just past the end.
func hasSlash(data []byte, start, end uint32) bool {
	if end-start > 16 {
		return bytes.IndexByte(data[start:end], '\\') >= 0
	}
	a, b := binary.LittleEndian.Uint64(data[start:])^'\\'*eachByte, binary.LittleEndian.Uint64(data[start+8:])^'\\'*eachByte
	return ((a-eachByte)&^a|(b-eachByte)&^b)&(0x80*eachByte) != 0
}

func (c *converter) textColumn(out *column.Column, s *cells.Spans, n *node, memory func(width int) []byte) {
	unquote(s, n.escaped)
	for row := 0; out.Type == dtype.Binary && row < out.Len; row++ {
		decoded, err := base64.StdEncoding.AppendDecode(nil, s.At(row))
		if err != nil {
			c.fail(int(s.Starts[row]), "column %q: %w: binary values must be in base64", c.name, dtype.ErrType)
			return
		}
		s.Ends[row] = s.Starts[row] + uint32(copy(s.At(row), decoded))
	}
	if n.dictionary.Pays(c.total) {
		out.Data = memory(4)
		n.dictionary.Encode(out, s)
	} else {
		out.Data, out.Offsets = vec.JoinText(nil, s.Data, s.Starts, s.Ends)
	}
}

func (c *converter) scalars(out *column.Column, s *cells.Spans, n *node) {
	if n.saw&sawString != 0 {
		unquote(s, n.escaped)
	}
	rest := mem.Take[uint32](&c.arena, out.Len)
	switch {
	case out.Type == dtype.Int64:
		rest = simd.Integers(column.Values[int64](out), rest, s.Data, s.Starts, s.Ends)
	case out.Type == dtype.Float64:
		rest = simd.Floats(column.Values[float64](out), rest, s.Data, s.Starts, s.Ends)
	case out.Type == dtype.Bool && n.saw == sawBool:
		bits := out.Bits()
		for row, start := range s.Starts {
			bits[row>>6] |= simd.Bit(s.Data[start] == 't') << (row & 63)
		}
		rest = nil
	default:
		mem.Iota(rest, 0)
	}
	store, onlyNumbers := loose.Declared(out), out.Type == dtype.Float64 && n.saw&^sawNumber == 0
	for _, row := range rest {
		switch row := int(row); {
		case s.Starts[row] == s.Ends[row]:
			s.Drop(out, row)
		case onlyNumbers:
			column.Values[float64](out)[row], _ = strconv.ParseFloat(mem.String(s.At(row)), 64) // beyond the range is infinite
		case !store(row, s.At(row)):
			c.misfit(s.Starts[row], s.Ends[row], out.Type)
		}
	}
	if vec.ZeroMissing(out); n.saw&sawString != 0 {
		vec.DropNaN(nil, out)
	}
	out.Bounds = vec.Measure(out)
}
