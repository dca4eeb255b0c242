// Package rows defines the functions that the front end composes selection, sampling and reshaping from.
package rows

import (
	"errors"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Family is the functions of this package.
var Family fn.Family

// Require is true, and fails where its first argument is not. The error is the text of the second and then the values of any others.
var Require = Family.Define(&fn.Func{
	Name: "Require",
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Bool, nil },
	Run: func(c *fn.Call) column.Column {
		holds := c.Arg(0).Bits()
		for row := range holds.Zeros(c.Len) {
			message := string(c.Args[1].Bytes(0))
			for _, arg := range c.Args[2:] {
				message += " " + text.Literal(arg, min(row, arg.Len-1))
			}
			c.Failed, c.Err = vec.Not(c.Arena, holds, c.Len), fn.Refusal{Cause: errors.New(message)}
			break
		}
		return column.OfBits(c.Len, holds, nil)
	},
})

// Random is a float from 0 up to 1 that depends only on its two integers: a row's position and a seed.
var Random = Family.Define(&fn.Func{
	Name: "Random",
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Float64, nil },
	Run: func(c *fn.Call) column.Column {
		seed, out := mix(column.Values[uint64](c.Args[1])[0]), mem.Take[float64](c.Arena, c.Len)
		for i, position := range column.Values[uint64](c.Arg(0)) {
			out[i] = float64(mix(seed+position*0x9e3779b97f4a7c15)>>11) / (1 << 53)
		}
		return column.Of(dtype.Float64, out, nil)
	},
})

// Shuffled takes a position, a number of rows above it and a seed. It gives the position's place in a random order of those rows.
var Shuffled = Family.Define(&fn.Func{
	Name: "Shuffled",
	Bind: func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Int64, nil },
	Run: func(c *fn.Call) column.Column {
		seed, out := mix(column.Values[uint64](c.Args[2])[0]), mem.Take[uint64](c.Arena, c.Len)
		counts := column.Values[uint64](c.Arg(1))
		for i, position := range column.Values[uint64](c.Arg(0)) {
			if out[i] = position; position < counts[i] {
				out[i] = permute(position, counts[i], seed)
			}
		}
		return column.Of(dtype.Int64, out, nil)
	},
})

// permute is a Feistel network over at least a byte, applied again until it lands below n.
func permute(x, n, seed uint64) uint64 {
	half := max(4, (bits.Len64(n-1)+1)/2)
	mask := uint64(1)<<half - 1
	for {
		left, right := x>>half, x&mask
		for round := range uint64(6) {
			left, right = right, left^mix(seed+round<<32+right)&mask
		}
		if x = left<<half | right; x < n {
			return x
		}
	}
}

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
