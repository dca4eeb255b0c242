package rows

import (
	"errors"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Slots takes a list of distinct integers below a literal n. It gives a list of n, with the place of each integer in that list, or -1.
// A wide frame is then one lookup a cell, however many columns it has.
var Slots = Family.Define(&fn.Func{
	Name: "Slots",
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.List(dtype.Int32), nil },
	Run: func(c *fn.Call) column.Column {
		lists, n := c.Arg(0), int(column.Values[int64](c.Args[1])[0])
		codes, slots, offsets := column.Values[int64](&lists.Children[0]), mem.Take[int32](c.Arena, c.Len*n), mem.Take[int64](c.Arena, c.Len+1)
		for i := range slots {
			slots[i] = -1
		}
		offsets[0] = 0
		for row := range c.Len {
			own := slots[row*n:][:n]
			for place, code := range codes[lists.Offsets[row]:lists.Offsets[row+1]] {
				if own[code] >= 0 {
					c.Fail(row, "")
					c.Err = fn.Refusal{Cause: errRepeats}
				}
				own[code] = int32(place)
			}
			offsets[row+1] = offsets[row] + int64(n)
		}
		return column.OfLists(offsets, column.Of(dtype.Int32, slots, nil), nil)
	},
})

var errRepeats = errors.New("two values have the same labels, so they would share a cell; aggregate them first, as PivotTable does")

// Slotted takes a list, what Slots gave, and a literal integer. It gives the list's value at that integer's place, if it has one.
var Slotted = Family.Define(&fn.Func{
	Name: "Slotted",
	Bind: func(_ *fn.Func, args []*fn.Term) (dtype.Type, error) { return args[0].Type.Element(), nil },
	Run: func(c *fn.Call) column.Column {
		lists, slots, code := c.Arg(0), c.Arg(1), column.Values[int64](c.Args[2])[0]
		places, elements := column.Values[int32](&slots.Children[0]), mem.Take[uint32](c.Arena, c.Len)
		for row := range elements {
			place := places[slots.Offsets[row]+code]
			elements[row] = (uint32(lists.Offsets[row]) + uint32(place)) | uint32(place>>31)
		}
		return vec.TakeOrMissing(c.Arena, &lists.Children[0], elements)
	},
})
