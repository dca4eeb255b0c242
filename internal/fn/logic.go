package fn

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// The logical functions. A missing value is unknown: false and unknown is false, true or unknown is true.
var (
	And = &Func{Name: "And", symbol: "&", Bind: bindLogic, Run: and, Needs: unsettledBy(falses)}
	Or  = &Func{Name: "Or", symbol: "|", Bind: bindLogic, Run: or, Needs: unsettledBy(trues)}
	Xor = &Func{Name: "Xor", symbol: "^", Bind: bindLogic, Run: xor}
	Not = &Func{Name: "Not", Bind: bindLogic, Run: func(c *Call) column.Column {
		x := c.Arg(0)
		return column.OfBits(c.Len, falses(c, x), x.Valid)
	}}
)

func bindLogic(f *Func, args []*Term) (dtype.Type, error) {
	for _, arg := range args {
		if arg.Type != dtype.Bool && arg.Type != dtype.Null {
			return dtype.Bool, WrongTypes(f, args)
		}
	}
	ConvertAll(args, dtype.Bool)
	return dtype.Bool, nil
}

func trues(_ *Call, x *column.Column) column.Bitmap { return x.Bits() }

func falses(c *Call, x *column.Column) column.Bitmap {
	return vec.Both(c.Arena, vec.Not(c.Arena, x.Bits(), c.Len), x.Valid)
}

// unsettledBy lets the first argument guard the second, as && and || do in Go.
func unsettledBy(settled func(*Call, *column.Column) column.Bitmap) func(*Call, int) column.Bitmap {
	return func(c *Call, arg int) column.Bitmap {
		if arg == 0 {
			return nil
		}
		return vec.Not(c.Arena, settled(c, c.Arg(0)), c.Len)
	}
}

func and(c *Call) column.Column {
	x, y := c.Arg(0), c.Arg(1)
	valid := vec.Both(c.Arena, x.Valid, y.Valid)
	if valid != nil {
		valid = vec.Either(c.Arena, valid, vec.Either(c.Arena, falses(c, x), falses(c, y)))
	}
	return column.OfBits(c.Len, vec.Both(c.Arena, x.Bits(), y.Bits()), valid)
}

func or(c *Call) column.Column {
	x, y := c.Arg(0), c.Arg(1)
	either, valid := vec.Either(c.Arena, x.Bits(), y.Bits()), vec.Both(c.Arena, x.Valid, y.Valid)
	if valid != nil {
		valid = vec.Either(c.Arena, valid, either)
	}
	return column.OfBits(c.Len, either, valid)
}

func xor(c *Call) column.Column {
	x, y := c.Arg(0), c.Arg(1)
	differ := vec.Either(c.Arena, vec.Both(c.Arena, x.Bits(), falses(c, y)), vec.Both(c.Arena, falses(c, x), y.Bits()))
	return column.OfBits(c.Len, differ, vec.Both(c.Arena, x.Valid, y.Valid))
}
