package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// Bytes is the size of the values without any encoding: a boolean takes a byte, and a text or list eight more than it holds.
var Bytes = &Func{Name: "Bytes", types: Count.types, start: func(Call) Accumulator { return new(byteCount) }}

type byteCount struct{ sizes []int64 }

func (b *byteCount) Grow(groups int) { b.sizes = mem.Extend(b.sizes, groups) }

func (b *byteCount) Add(ids []uint32, args []*column.Column, _ int64) {
	c, each := args[0], int64(max(args[0].Type.Width(), 1))
	switch {
	case c.Type.IsList():
		b.Add(appendOwners(nil, ids, c), []*column.Column{new(c.Elements())}, 0)
		each = 8
	case c.Type.IsStruct():
		for i := range c.Children {
			b.Add(ids, []*column.Column{&c.Children[i]}, 0)
		}
		return
	case c.Type.IsText():
		for i, id := range ids {
			if c.Has(i) {
				b.sizes[id] += int64(len(c.Bytes(i)))
			}
		}
		each = 8
	}
	for _, id := range ids {
		b.sizes[id] += each
	}
}

func (b *byteCount) Merge(ids []uint32, state []column.Column) {
	simd.AddInto(b.sizes, ids, column.Values[int64](&state[0]))
}

func (b *byteCount) State() []column.Column { return []column.Column{words(b.sizes)} }
func (b *byteCount) Result(context.Context, []int64) (column.Column, error) {
	return words(b.sizes), nil
}
