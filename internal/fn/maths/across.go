package maths

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// RowMedian is the median of those of its arguments that are present.
var RowMedian = Family.Define(&fn.Func{Name: "RowMedian", Bind: takesFloats(dtype.Float64), Run: func(c *fn.Call) column.Column {
	args, values := make([]*column.Column, len(c.Args)), make([][]float64, len(c.Args))
	for i := range args {
		args[i] = c.Arg(i)
		values[i] = column.Values[float64](args[i])
	}
	out, row := mem.Take[float64](c.Arena, c.Len), mem.Take[float64](c.Arena, len(args))
	for i := range out {
		n := 0
		for j, arg := range args {
			if arg.Has(i) {
				row[n] = values[j][i]
				n++
			}
		}
		switch slices.Sort(row[:n]); {
		case n == 0:
			out[i] = math.NaN()
		case n%2 == 1:
			out[i] = row[n/2]
		default:
			out[i] = row[n/2-1]/2 + row[n/2]/2
		}
	}
	return fn.Result(c, out, nil)
}})

// RowCount is how many of its arguments are present.
var RowCount = Family.Define(&fn.Func{
	Name: "RowCount", Infallible: true,
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Int64, nil },
	Run: func(c *fn.Call) column.Column {
		all := column.Of(c.Type, []int64{int64(len(c.Args))}, nil)
		out := vec.Repeat(c.Arena, &all, c.Len)
		out.Bounds = column.Bounds{Max: int64(len(c.Args)), Known: true}
		counts := column.Values[int64](&out)
		for i := range c.Args {
			for row := range c.Arg(i).Valid.Zeros(c.Len) {
				counts[row]--
			}
		}
		return out
	},
})
