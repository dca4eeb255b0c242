package vec

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Structs returns n structs of type t with these fields, which it makes missing wherever the struct is.
func Structs(a *mem.Arena, t dtype.Type, n int, fields []column.Column, valid column.Bitmap) column.Column {
	whole := column.Column{Type: t, Len: n, Valid: valid, Children: fields}
	whole.Children = eachChild(&whole, func(field *column.Column) column.Column { return Masked(a, field, valid) })
	return whole
}

func eachChild(c *column.Column, change func(child *column.Column) column.Column) []column.Column {
	out := make([]column.Column, len(c.Children))
	for i := range out {
		out[i] = change(&c.Children[i])
	}
	return out
}

// Spans lists the positions from each start to its end, and returns where each span begins in that list.
func Spans(a *mem.Arena, starts, ends []int64) (positions []uint32, offsets []int64) {
	const stride = 4 // short spans are written without a branch, with room to overshoot
	offsets = runningSizes(a, starts, ends)
	size := int(offsets[len(starts)])
	positions = mem.Take[uint32](a, size+stride)
	for i, start := range starts {
		for at, from := offsets[i], uint32(start); ; from += stride {
			*(*[stride]uint32)(positions[at:]) = [stride]uint32{from, from + 1, from + 2, from + 3}
			if at += stride; at >= offsets[i+1] {
				break
			}
		}
	}
	return positions[:size], offsets
}

// JoinLists copies each elements[starts[i]:ends[i]] into the child and offsets of a list column.
func JoinLists(a *mem.Arena, elements *column.Column, starts, ends []int64) ([]column.Column, []int64) {
	positions, offsets := Spans(a, starts, ends)
	return []column.Column{Take(a, elements, positions)}, offsets
}

// joinSpans fills out with the spans of a plain text or list column.
func joinSpans(a *mem.Arena, out, c *column.Column, starts, ends []int64) {
	if c.Type.IsList() {
		out.Children, out.Offsets = JoinLists(a, &c.Children[0], starts, ends)
	} else {
		out.Data, out.Offsets = JoinText(a, c.Data, starts, ends)
	}
}

// Rebased returns the offsets of a list or plain text column, counted from its first.
func Rebased(a *mem.Arena, c *column.Column) []int64 {
	out, first := mem.Take[int64](a, c.Len+1), c.Offsets[0]
	for i, offset := range c.Offsets {
		out[i] = offset - first
	}
	return out
}

func (b *Assembler) joinStructs(ctx context.Context, out *column.Column) error {
	fields := b.typ.Fields()
	out.Children = make([]column.Column, len(fields))
	for f, field := range fields {
		var err error
		out.Children[f], err = b.joinChild(ctx, field.Type, b.n, func(i int) piece { return piece{at: b.pieces[i].at, Column: b.pieces[i].Children[f]} })
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Assembler) joinLists(ctx context.Context, out *column.Column) error {
	starts := b.spanStarts()
	n := starts[len(b.pieces)]
	if n > column.MaxRows {
		return fmt.Errorf("%d elements are more than the %d that one process holds in a column of lists", n, column.MaxRows)
	}
	out.Offsets = mem.Make[int64](b.n + 1)
	out.Offsets[0] = 0
	elements, err := b.joinChild(ctx, b.typ.Element(), int(n), func(i int) piece {
		b.pieces[i].putOffsets(out.Offsets, starts[i])
		return piece{at: int(starts[i]), Column: b.pieces[i].Elements()}
	})
	out.Children = []column.Column{elements}
	return err
}

// joinChild assembles n rows from a part of each piece.
func (b *Assembler) joinChild(ctx context.Context, t dtype.Type, n int, part func(i int) piece) (column.Column, error) {
	child := Assembler{KeepCodes: b.KeepCodes, oneBatch: b.oneBatch, typ: t, n: n}
	err := par.Each(serialIfSmall(ctx, max(n, b.n)), len(b.pieces), func(_, i int) error {
		p := part(i)
		child.Adopt(p.at, &p.Column)
		return nil
	})
	if err != nil {
		return column.Column{}, err
	}
	return child.Finish(ctx)
}

// Append returns the rows of one batch's columns, which have one type, one column after another.
func Append(columns ...*column.Column) column.Column {
	b := Assembler{KeepCodes: true, oneBatch: true, typ: columns[0].Type}
	for _, c := range columns {
		b.n += c.Len
	}
	at := 0
	for _, c := range columns {
		b.Adopt(at, c)
		at += c.Len
	}
	out, err := b.Finish(par.WithThreads(context.Background(), 1))
	if err != nil {
		panic(err) // only billions of elements in one batch; the goroutine's guard makes it the query's error
	}
	return out
}

// Owners numbers the lists that offsets cut from first, and repeats each number once for each element, but at least least times. That makes n.
func Owners(a *mem.Arena, offsets []int64, first uint32, least int64, n int) []uint32 {
	owners, at := mem.Zeros[uint32](a, n+1), int64(0)
	for row, end := range offsets[1:] {
		at += max(end-offsets[row], least)
		owners[at]++
	}
	for i, passed := range owners {
		first += passed
		owners[i] = first
	}
	return owners[:n]
}
