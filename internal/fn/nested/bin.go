package nested

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// bin is the number of the interval that holds a value, and is missing outside them all. Its literals are
// the rising edges, whether an interval has its right end instead of its left, and whether the first has both.
var bin = Family.Define(&fn.Func{Name: "Cut", Infallible: true, Run: func(c *fn.Call) column.Column {
	x, edges := c.Arg(0), c.Args[1].Elements()
	if x.Type == dtype.Float64 {
		return search(c, column.Values[float64](x), column.Values[float64](&edges))
	}
	return search(c, vec.Int64s(c.Arena, x), vec.Int64s(c.Arena, &edges))
}})

// binOf takes edges of x's type, which is float64 or is stored as signed integers.
func binOf(x *fn.Term, edges *column.Column, right, lowest bool) *fn.Term {
	flag := func(set bool) *fn.Term { return fn.Literal(column.OfBits(1, column.Bitmap{simd.Bit(set)}, nil)) }
	return &fn.Term{Type: dtype.Int32, Func: bin, Args: []*fn.Term{x.Strong(), listLiteral(*edges), flag(right), flag(lowest)}}
}

func listLiteral(elements column.Column) *fn.Term {
	return fn.Literal(column.OfLists([]int64{0, int64(elements.Len)}, elements, nil))
}

// search halves the range of all rows in step, which leaves the processor no branch to guess.
func search[T int64 | float64](c *fn.Call, values, edges []T) column.Column {
	right, lowest := c.Args[2].Bits().Get(0), c.Args[3].Bits().Get(0)
	codes := mem.Zeros[uint32](c.Arena, c.Len)[:len(values)]
	for bins := uint32(len(edges) - 1); bins > 1; bins -= bins / 2 {
		narrowDown(codes, values, edges[bins/2:], bins/2, right)
	}
	outside, beyond := vec.NewBitmap(c.Arena, c.Len), vec.NewBitmap(c.Arena, c.Len)
	simd.CompareTo(outside, values, simd.Less, edges[0])
	simd.CompareTo(beyond, values, simd.Greater, edges[len(edges)-1])
	switch outside = vec.Either(c.Arena, outside, beyond); {
	case !right:
		simd.CompareTo(beyond, values, simd.Equal, edges[len(edges)-1])
	case !lowest:
		simd.CompareTo(beyond, values, simd.Equal, edges[0])
	}
	valid := c.Arg(0).Valid
	if outside = vec.Either(c.Arena, outside, beyond); outside.Count() > 0 {
		valid = vec.Both(c.Arena, valid, vec.Not(c.Arena, outside, c.Len))
	}
	out := fn.Result(c, codes, valid)
	out.Bounds = column.Bounds{Max: int64(len(edges) - 2), Known: true}
	return out
}

//go:noinline
func narrowDown[T int64 | float64](codes []uint32, values, edges []T, half uint32, right bool) {
	codes = codes[:len(values)]
	if right {
		for i, v := range values {
			codes[i] += half & -uint32(simd.Bit(v > edges[codes[i]]))
		}
		return
	}
	for i, v := range values {
		codes[i] += half & -uint32(simd.Bit(v >= edges[codes[i]]))
	}
}
