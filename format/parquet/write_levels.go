package parquet

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// A page stays in the cache while it is encoded and compressed.
const (
	pageRows  = 1 << 15
	pageBytes = 512 << 10
)

// encodeColumn returns the chunks of one column of a row group.
func (w *writer) encodeColumn(ctx context.Context, tables []*column.Table, col int) ([]*encoder, error) {
	a, rows := mem.NewArena(), 0
	defer a.Free()
	for _, t := range tables {
		rows += t.Len
	}
	chunks := make([]*encoder, len(w.leaves[col]))
	for i, l := range w.leaves[col] {
		chunks[i] = newEncoder(l, w.codec, a, rows)
	}
	alone := func(yield func(*column.Table, error) bool) {
		for i := 0; i < len(tables) && yield(&column.Table{Schema: w.schema, Columns: tables[i].Columns[col : col+1], Len: tables[i].Len}, nil); i++ {
			continue
		}
	}
	for pieces, err := range dataset.Groups(alone, pageRows, pageBytes) {
		a.Reset()
		s := shredder{a, chunks}
		if err := cmp.Or(err, ctx.Err(), s.page(joined(pieces))); err != nil {
			return nil, err
		}
	}
	for _, e := range chunks {
		a.Reset()
		if err := e.finish(); err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

func joined(pieces []*column.Table) column.Column {
	if len(pieces) == 1 {
		return pieces[0].Columns[0]
	}
	columns := make([]*column.Column, len(pieces))
	for i, t := range pieces {
		columns[i] = &t.Columns[0]
	}
	return vec.Append(columns...)
}

// shredder deals the rows of a page to the chunks of its leaves.
type shredder struct {
	a    *mem.Arena
	left []*encoder
}

func (s *shredder) page(c column.Column) error {
	if c.Type.IsNested() {
		return s.shred(c, levels{mem.Zeros[uint8](s.a, c.Len), mem.Zeros[uint8](s.a, c.Len)}, depth{})
	}
	// The levels of a flat column are one run: of ones, or of its validity as it is.
	run := append(binary.AppendUvarint(nil, uint64(c.Len)<<1), 1)
	if size := (c.Len + 7) / 8; c.Missing() > 0 {
		run = append(binary.AppendUvarint(mem.Take[byte](s.a, size+10)[:0], uint64(size)<<1|1), mem.Cast[byte](c.Valid)[:size]...)
	}
	return s.left[0].addPage(c.Len, s.present(c, c.Valid), run)
}

// present returns the rows that valid has.
func (s *shredder) present(c column.Column, valid column.Bitmap) column.Column {
	if n := valid.Count(); valid != nil && n < c.Len {
		if n == 0 {
			return vec.Missing(nil, c.Type, 0)
		}
		return vec.Keep(s.a, &c, valid, n)
	}
	return c
}

// shred takes a column with a row for each of the entries that are defined as far as d.
func (s *shredder) shred(c column.Column, outer levels, d depth) error {
	l, valid, row := levels{mem.Take[uint8](s.a, len(outer.defined)), outer.repeated}, vec.Present(s.a, &c), 0
	for i, level := range outer.defined {
		if l.defined[i] = level; level == d.defined {
			l.defined[i] += uint8(valid[row>>6] >> (row & 63) & 1)
			row++
		}
	}
	switch d.defined++; {
	case c.Type.IsList():
		return s.shred(c.Elements(), s.expand(&c, l, d), depth{d.defined + 1, d.repeated + 1})
	case c.Type.IsStruct():
		for _, field := range c.Children {
			if err := s.shred(s.present(field, c.Valid), l, d); err != nil {
				return err
			}
		}
		return nil
	}
	e := s.left[0]
	s.left = s.left[1:]
	var runs [][]byte
	for i, all := range [][]uint8{l.repeated, l.defined} {
		if most := []uint8{d.repeated, d.defined}[i]; most > 0 {
			encoded, err := (&rle.Encoding{BitWidth: bits.Len8(most)}).EncodeLevels(mem.Take[byte](s.a, 2*len(all)+padding), all)
			if err != nil {
				return err
			}
			runs = append(runs, encoded)
		}
	}
	return e.addPage(len(l.defined), s.present(c, c.Valid), runs...)
}

// expand turns the entry of each list that has elements into one for each of them. Present lists are defined as far as d.
func (s *shredder) expand(c *column.Column, l levels, d depth) levels {
	most := len(l.defined) + int(c.Offsets[c.Len]-c.Offsets[0])
	out, at, row := levels{mem.Take[uint8](s.a, most), mem.Take[uint8](s.a, most)}, 0, 0
	for i, level := range l.defined {
		size := 0
		if level == d.defined {
			for !c.Has(row) {
				row++
			}
			size, row = int(c.Offsets[row+1]-c.Offsets[row]), row+1
		}
		out.defined[at] = level
		for next := at; next < at+size; next++ {
			out.defined[next], out.repeated[next] = level+1, d.repeated+1
		}
		out.repeated[at], at = l.repeated[i], at+max(size, 1)
	}
	return levels{out.defined[:at], out.repeated[:at]}
}
