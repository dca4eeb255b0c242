package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

var (
	// Size is the number of rows.
	Size = &Func{Name: "Size", sized: true, start: func(Call) Accumulator { return size{} }}
	// Count is the number of present values.
	Count = &Func{
		Name: "Count", sized: true,
		types: func(t dtype.Type) (_, _ dtype.Type, _ bool) { return t, dtype.Int64, true },
		start: func(Call) Accumulator { return new(count) },
	}
)

// size has no state: all functions share one count of rows.
type size struct{}

func (size) Grow(int)                              {}
func (size) Add([]uint32, []*column.Column, int64) {}
func (size) Merge([]uint32, []column.Column)       {}
func (size) State() []column.Column                { return nil }

func (size) Result(_ context.Context, sizes []int64) (column.Column, error) { return words(sizes), nil }

// count counts the missing values, which are usually few or none.
type count struct{ missing []int64 }

func (c *count) Grow(groups int) { c.missing = mem.Extend(c.missing, groups) }

func (c *count) Add(ids []uint32, args []*column.Column, _ int64) {
	for i := range args[0].Valid.Zeros(len(ids)) {
		c.missing[ids[i]]++
	}
}

func (c *count) Merge(ids []uint32, state []column.Column) {
	simd.AddInto(c.missing, ids, column.Values[int64](&state[0]))
}

func (c *count) State() []column.Column { return []column.Column{words(c.missing)} }

func (c *count) Result(_ context.Context, sizes []int64) (column.Column, error) {
	return words(c.present(sizes)), nil
}

func (c *count) present(sizes []int64) []int64 {
	for id, size := range sizes {
		c.missing[id] = size - c.missing[id]
	}
	return c.missing
}

// CountInto adds one to sizes[id] for each id.
//
//go:noinline
func CountInto(sizes []int64, ids []uint32) {
	if len(sizes) == 1 {
		sizes[0] += int64(len(ids))
		return
	}
	if simd.FewGroups(len(sizes), len(ids)) {
		simd.AddInLanes(sizes, ids, func(sizes []int64, ids []uint32, _ int) { CountInto(sizes, ids) })
		return
	}
	for ; len(ids) >= 4; ids = ids[4:] {
		sizes[ids[0]]++
		sizes[ids[1]]++
		sizes[ids[2]]++
		sizes[ids[3]]++
	}
	for _, id := range ids {
		sizes[id]++
	}
}
