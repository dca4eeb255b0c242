package vec

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Assembler builds one column of known length from pieces that goroutines
// deliver in any order. Fixed-width values go straight to their final place.
type Assembler struct {
	// KeepCodes leaves text whose pieces share one dictionary unsorted, for results that are used once.
	KeepCodes bool
	// MergeCodes keeps text as codes even if it hardly repeats, where the pieces' dictionaries are sorted and so quick to merge.
	MergeCodes bool
	// Arena, if set, holds the values. Only one goroutine may then deliver them.
	Arena *mem.Arena

	// oneBatch says that the rows are too few to repay merging large dictionaries.
	oneBatch bool
	typ      dtype.Type
	n        int

	mu      sync.Mutex
	data    []byte
	offsets []int64 // of plain text
	text    []byte  // see TextRoom
	pieces  []piece
	laying
}

// piece is what remains to be joined of the rows that start at a position.
type piece struct {
	at int
	column.Column
	planned int64 // its bytes, if it is plain text without offsets
	placed  bool  // they are in their final place
}

// NewAssemblers returns an assembler of n rows for each field.
func NewAssemblers(fields []dtype.Field, n int) ([]Assembler, error) {
	if n > column.MaxRows {
		return nil, fmt.Errorf("%d rows are more than the %d that one process holds in a frame", n, column.MaxRows)
	}
	all := make([]Assembler, len(fields))
	for i, f := range fields {
		all[i].typ, all[i].n = f.Type, n
	}
	return all, nil
}

// Place returns the final memory of n rows from at, which are width bytes each.
// Put copies nothing of a piece that was built there.
func (b *Assembler) Place(at, n, width int) []byte {
	if width == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.data == nil {
		b.data = take64(b.Arena, b.n*width)
	}
	return b.data[at*width : (at+n)*width]
}

// Put copies c to the rows from at.
func (b *Assembler) Put(at int, c *column.Column) {
	if c.Width() > 0 || c.Len == 0 {
		b.Adopt(at, c)
		return
	}
	if plannable(c, c.Len) && b.n >= fewestLaid && c.Len < b.n && b.Arena == nil {
		b.lay(at, c)
		return
	}
	b.Adopt(at, new(Clone(c)))
}

// Adopt is Put for a column whose memory stays unchanged until Finish.
func (b *Assembler) Adopt(at int, c *column.Column) {
	if c.Len == 0 {
		return
	}
	p := piece{at: at, Column: *c}
	if width := c.Width(); width > 0 {
		p.Data, p.Valid = b.Place(at, c.Len, width), mem.Clone(c.Valid)
		if unsafe.SliceData(p.Data) != unsafe.SliceData(c.Data) {
			copy(p.Data, c.Data)
		}
	}
	b.add(p)
}

func (b *Assembler) add(p piece) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pieces = append(b.pieces, p)
}

// PutKept puts the n rows of c whose bit in keep is set, or all if it is nil. Here and below, c's memory must last until Finish.
func (b *Assembler) PutKept(a *mem.Arena, at int, c *column.Column, keep column.Bitmap, n int) {
	if keep == nil {
		b.Adopt(at, c)
		return
	}
	if b.planKept(a, at, c, keep, n) {
		return
	}
	kept := keepInto(a, b.Place(at, n, c.Width()), c, keep, n)
	b.Put(at, &kept)
}

// PutTaken puts the rows of c at the given positions.
func (b *Assembler) PutTaken(a *mem.Arena, at int, c *column.Column, rows []uint32) {
	b.PutFound(a, at, c, rows, nil)
}

// PutFound puts what TakeFound returns.
func (b *Assembler) PutFound(a *mem.Arena, at int, c *column.Column, rows []uint32, found column.Bitmap) {
	if b.planFound(a, at, c, rows, found) {
		return
	}
	taken := takeInto(a, b.Place(at, len(rows), c.Width()), c, rows, found)
	b.Put(at, &taken)
}

// Finish returns the column. Every row must have been put once.
func (b *Assembler) Finish(ctx context.Context) (_ column.Column, err error) {
	for _, p := range b.waiting {
		b.pieces = append(b.pieces, p.piece)
	}
	if len(b.pieces) == 0 {
		return Missing(nil, b.typ, 0), nil
	}
	slices.SortFunc(b.pieces, func(x, y piece) int { return x.at - y.at })
	out := column.Column{Type: b.typ, Len: b.n, Data: b.data}
	bounded, complete := false, true
	for i := range b.pieces {
		p := &b.pieces[i]
		missing := p.Missing()
		complete = complete && missing == 0
		if missing < p.Len {
			if !bounded {
				out.Bounds, bounded = p.Bounds, true
			}
			out.Bounds = out.Bounds.Union(p.Bounds)
		}
	}
	if !complete {
		out.Valid = b.joinBits(func(c *column.Column) column.Bitmap { return Present(nil, c) })
	}
	switch {
	case b.typ == dtype.Bool:
		out.Data = mem.Cast[byte](b.joinBits((*column.Column).Bits))
	case b.typ.IsText():
		err = b.joinText(ctx, &out)
	case b.typ.IsList():
		err = b.joinLists(ctx, &out)
	case b.typ.IsStruct():
		err = b.joinStructs(ctx, &out)
	}
	return out, err
}

// spanStarts returns where the bytes or elements of each piece go, and then their number.
func (b *Assembler) spanStarts() []int64 {
	starts := make([]int64, len(b.pieces)+1)
	for i := range b.pieces {
		p := &b.pieces[i]
		if starts[i+1] = starts[i] + p.planned; p.Offsets != nil {
			starts[i+1] += p.Offsets[p.Len] - p.Offsets[0]
		}
	}
	return starts
}

// putOffsets writes the ends of the piece's rows, whose first begins at start.
func (p *piece) putOffsets(all []int64, start int64) {
	offsets, move := all[p.at+1:], start-p.Offsets[0]
	for row, end := range p.Offsets[1:] {
		offsets[row] = end + move
	}
}

func (b *Assembler) joinBits(of func(*column.Column) column.Bitmap) column.Bitmap {
	out := NoBits(nil, b.n)
	for i := range b.pieces {
		out.OrAt(b.pieces[i].at, of(&b.pieces[i].Column))
	}
	return out
}

// Finish returns the table of n rows that the assemblers hold.
func Finish(ctx context.Context, schema *dtype.Schema, all []Assembler, n int) (*column.Table, error) {
	t := &column.Table{Schema: schema, Columns: make([]column.Column, len(all)), Len: n}
	return t, par.Each(serialIfSmall(ctx, n), len(all), func(_, i int) (err error) {
		t.Columns[i], err = all[i].Finish(ctx)
		return err
	})
}
