package parquet

import (
	"context"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// levels place the entries of a leaf. For each, defined counts the optional and repeated
// fields above it that are there, and repeated says which list it continues, or is 0 for a new row.
type levels struct{ defined, repeated []uint8 }

// strand is a leaf of a nested column, with a row for each entry.
type strand struct {
	levels
	values column.Column
}

var errNesting = damaged("its levels do not fit together")

// readNested decodes the leaves of a nested chunk, and puts its rows together.
func readNested(ctx context.Context, r io.ReaderAt, s span) error {
	a, strands := mem.NewArena(), make([]strand, len(s.strands))
	defer a.Free()
	for i := range strands {
		if err := strands[i].read(ctx, a, r, &s.strands[i]); err != nil {
			return err
		}
	}
	c, err := s.assemble(a, &strands, depth{})
	if err != nil {
		return err
	} else if c.Len != s.n {
		return errNesting
	}
	s.out.Adopt(s.at, &c)
	return nil
}

// read puts the levels in the arena, and the values on the heap.
func (st *strand) read(ctx context.Context, a *mem.Arena, r io.ReaderAt, c *chunk) error {
	whole := span{chunk: c, from: c.start, to: c.end, n: c.rows}
	if _, err := cut(ctx, r, whole, spanRows); err != nil { // before memory is taken on the footer's word
		return err
	}
	assemblers, err := vec.NewAssemblers(c.field(), c.rows)
	if err != nil {
		return err
	}
	aligned := func() []uint8 { return mem.Cast[uint8](mem.Zeros[uint64](a, (c.rows+7)/8))[:c.rows] }
	st.levels = levels{aligned(), aligned()}
	whole.out = &output{Assembler: &assemblers[0], result: &st.values, typ: c.typ, rows: c.rows, levels: &st.levels}
	whole.out.vocabularies, whole.out.KeepCodes = make([]*vocabulary, 1), true
	d := newDecoder(0)
	defer d.free()
	d.scout.start(r, []span{whole})
	d.scout.reached = 0
	if err := d.decode(ctx, r, whole); err != nil {
		return err
	}
	return whole.out.deliver(ctx, c.rows)
}

// readNestedLevels is [decoder.readLevels] for a strand, which keeps them.
func (d *decoder) readNestedLevels(v2, data []byte) (valid column.Bitmap, _ []byte, err error) {
	h, n := &d.pages.header, d.pages.rows
	defined := d.out.levels.defined[d.at:][:n]
	for i, dst := range [][]uint8{d.out.levels.repeated[d.at:][:n], defined} {
		var encoded []byte
		switch most := [...]uint8{d.repeated, d.defined}[i]; {
		case most == 0:
			continue
		case h.Type == format.DataPageV2:
			encoded = [...][]byte{v2[:h.V2.RepetitionSize], v2[h.V2.RepetitionSize:]}[i]
		case [...]format.Encoding{h.V1.RepetitionEncoding, h.V1.LevelEncoding}[i] != format.RLE:
			return nil, nil, unsupportedEncoding(format.BitPacked, d.physical)
		default:
			encoded, data, err = cutSized(data)
		}
		if err == nil {
			err = d.decodeLevels(dst, encoded, [...]uint8{d.repeated, d.defined}[i])
		}
		if err != nil {
			return nil, nil, err
		}
	}
	valid = vec.NewBitmap(&d.perPage, n)
	simd.Match(valid, defined, d.defined, d.defined)
	return valid, data, nil
}

func (d *decoder) decodeLevels(dst []uint8, encoded []byte, most uint8) error {
	r := runs{data: encoded, width: bits.Len8(most), buffer: d.codes[:]}
	if r.start() == nil && r.packed == nil && r.left >= len(dst) && r.value <= uint32(most) && len(dst) > 0 { // one run, as where nothing is missing
		dst[0] = uint8(r.value)
		for done := 1; done < len(dst); done *= 2 {
			copy(dst[done:], dst[:done])
		}
		return nil
	}
	for r = (runs{data: encoded, width: r.width, buffer: r.buffer}); len(dst) > 0; dst = dst[min(len(dst), batchRows):] {
		numbers, err := r.next(min(len(dst), batchRows))
		if err != nil {
			return err
		}
		largest, out := uint32(0), dst[:len(numbers)]
		for i, level := range numbers {
			out[i], largest = uint8(level), max(largest, level)
		}
		if largest > uint32(most) {
			return errNesting
		}
	}
	return nil
}

// assemble returns a row for each element of the enclosing list, whose depth is outer. It uses up the leaf's strands.
func (l *leaf) assemble(a *mem.Arena, strands *[]strand, outer depth) (c column.Column, err error) {
	first := (*strands)[0]
	if !l.typ.IsNested() {
		*strands = (*strands)[1:]
		return first.elements(a, outer), nil
	}
	if c, err = l.outline(a, first.levels, outer); err != nil {
		return c, err
	}
	rows := c.Len
	if l.typ.IsList() {
		rows, outer = int(c.Offsets[c.Len]), depth{l.defined + 1, l.repeated + 1}
	}
	c.Children = make([]column.Column, len(l.parts))
	for i := range l.parts {
		if c.Children[i], err = l.parts[i].assemble(a, strands, outer); err != nil {
			return c, err
		} else if c.Children[i].Len != rows {
			return c, errNesting
		}
	}
	if l.typ.IsStruct() {
		return vec.Structs(nil, l.typ, c.Len, c.Children, c.Valid), nil
	}
	return c, nil
}

// elements leaves out the entries that stand for an empty or missing list.
func (st *strand) elements(a *mem.Arena, outer depth) column.Column {
	if outer.defined == 0 {
		return st.values
	}
	keep := above(a, st.defined, int(outer.defined)-1)
	switch n := keep.Count(); n {
	case st.values.Len:
		return st.values
	case 0:
		return vec.Missing(nil, st.values.Type, 0)
	default:
		return vec.Keep(nil, &st.values, keep, n)
	}
}

// outline returns the rows of a list or struct without their children. Its loops take no branch on the levels.
func (l *leaf) outline(a *mem.Arena, entries levels, outer depth) (column.Column, error) {
	n := len(entries.defined)
	repeats := above(a, entries.repeated, int(outer.repeated))
	starts := vec.Both(a, above(a, entries.defined, int(outer.defined)-1), vec.Not(a, repeats, n))
	c := column.Column{Type: l.typ, Len: starts.Count()}
	c.Valid = vec.NoBits(nil, c.Len)
	if simd.CompressBits(c.Valid, above(a, entries.defined, int(l.defined)-1), starts); c.Missing() == 0 {
		c.Valid = nil
	}
	if !l.typ.IsList() {
		return c, nil
	}
	filled, within := above(a, entries.defined, int(l.defined)), vec.Not(a, above(a, entries.repeated, int(l.repeated)+1), n)
	c.Offsets = mem.Make[int64](c.Len + 1)
	row, elements, carry, broken := 0, 0, uint64(0), uint64(0)
	for w, word := range starts {
		// An entry that goes on with a list must be an element, and follow one.
		goesOn, isElement := within[w]&repeats[w], within[w]&filled[w]
		broken, carry = broken|goesOn&^(filled[w]&(filled[w]<<1|carry)), filled[w]>>63
		for ; word != 0; word, row = word&(word-1), row+1 {
			c.Offsets[row] = int64(elements + bits.OnesCount64(isElement&(word&-word-1)))
		}
		elements += bits.OnesCount64(isElement)
	}
	if c.Offsets[row] = int64(elements); broken != 0 {
		return c, errNesting
	}
	return c, nil
}

// above returns which levels, all below 256, exceed a limit from -1. It adds to eight at a time what makes those carry into their top bit.
func above(a *mem.Arena, levels []uint8, limit int) column.Bitmap {
	out := vec.NewBitmap(a, len(levels))
	if limit < 0 {
		return out.Fill(len(levels))
	}
	const ones, tops, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	bytes, whole := mem.Cast[byte](out), len(levels)/64*64
	if limit >= 128 {
		whole = 0
	}
	for i, word := range mem.Cast[uint64](levels[:whole]) {
		bytes[i] = byte(((word&^tops + uint64(127-limit)*ones) | word) & tops * gather >> 56)
	}
	clear(out[whole/64:])
	for i := whole; i < len(levels); i++ {
		out[i>>6] |= simd.Bit(int(levels[i]) > limit) << (i & 63)
	}
	return out
}
