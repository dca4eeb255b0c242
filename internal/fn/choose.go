package fn

import (
	"bytes"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions about missing values and choice.
var (
	IsNA = &Func{Name: "IsNA", Bind: bindTest, Run: func(c *Call) column.Column {
		return column.OfBits(c.Len, missing(c, c.Arg(0)), nil)
	}}
	NotNA = &Func{Name: "NotNA", Bind: bindTest, Run: func(c *Call) column.Column {
		return column.OfBits(c.Len, vec.Present(c.Arena, c.Arg(0)), nil)
	}}
	// FillNA is its first argument where that is present, and else its second.
	FillNA = &Func{
		Name: "FillNA", Bind: bindFill,
		Run: func(c *Call) column.Column {
			x, y := c.Arg(0), c.branch(1)
			switch {
			case x.Valid == nil:
				return *x
			case y.Len < x.Len && bytes.Count(y.Data, []byte{0}) == len(y.Data): // the missing rows hold that already
				return column.Column{Type: c.Type, Len: c.Len, Data: x.Data, Bounds: x.Bounds.Union(y.Bounds)}
			}
			return choose(c, x.Valid, x, y)
		},
		Needs: func(c *Call, arg int) column.Bitmap {
			return []column.Bitmap{nil, missing(c, c.Arg(0))}[arg]
		},
	}
	// When is its second argument where the first is true, and else its third.
	When = &Func{
		Name: "When", Bind: bindWhen,
		Run: func(c *Call) column.Column { return choose(c, c.Arg(0).Bits(), c.branch(1), c.branch(2)) },
		Needs: func(c *Call, arg int) column.Bitmap {
			taken := c.Arg(0).Bits()
			return []column.Bitmap{nil, taken, vec.Not(c.Arena, taken, c.Len)}[arg]
		},
	}
)

func bindTest(*Func, []*Term) (dtype.Type, error) { return dtype.Bool, nil }

func missing(c *Call, x *column.Column) column.Bitmap {
	return vec.Not(c.Arena, vec.Present(c.Arena, x), c.Len)
}

// Condition returns t as a boolean, for a call that takes a condition.
func Condition(t *Term) (*Term, error) {
	if t.Type != dtype.Bool && t.Type != dtype.Null {
		return nil, fmt.Errorf("%w: a condition must be bool, but %s is %s", dtype.ErrType, t, t.Type)
	}
	return Converted(t, dtype.Bool), nil
}

func bindWhen(f *Func, args []*Term) (_ dtype.Type, err error) {
	if args[0], err = Condition(args[0]); err != nil {
		return dtype.Null, err
	}
	return bindBranches(f, args[1:])
}

// bindBranches keeps a column of integers one when it meets a whole float such as 0.0: floats would round large ids.
func bindBranches(f *Func, args []*Term) (dtype.Type, error) {
	for i, arg := range args {
		if other := args[1-i]; arg.Weak && arg.Type.IsFloat() && other.Type.IsInteger() && !other.Weak {
			args[i] = eachLiteral(arg, func(literal *Term) *Term { return exactly(literal, other.Type) })
		}
	}
	return Unify(f, args)
}

// branch returns argument i as choose takes it.
func (c *Call) branch(i int) *column.Column {
	if c.Type.Width() > 0 {
		return c.Operand(i)
	}
	return c.Arg(i)
}

// choose returns the rows of x where pick is set and those of y elsewhere.
func choose(c *Call, pick column.Bitmap, x, y *column.Column) column.Column {
	if c.Type.IsNested() {
		return chooseNested(c, pick, x, y)
	}
	out := column.Column{Type: c.Type, Len: c.Len, Bounds: x.Bounds.Union(y.Bounds)}
	if x.Valid != nil || y.Valid != nil {
		present := func(x *column.Column) column.Bitmap {
			return vec.Present(c.Arena, &column.Column{Len: c.Len, Valid: x.Valid})
		}
		out.Valid = blendBits(c, pick, present(x), present(y))
	}
	switch {
	case c.Type == dtype.Bool:
		out.Data = mem.Cast[byte](blendBits(c, pick, x.Bits(), y.Bits()))
	case c.Type.IsText() && fewTexts(x) && fewTexts(y):
		texts := State(c, func() *hashtab.Interner { return hashtab.NewInterner(c.Type) })
		left, right := c.codes(texts, x), c.codes(texts, y)
		if texts.Len() > 4*fewEntries {
			c.state = nil
		}
		out.Data, out.Dict = blend[uint32](c, pick, &left, &right), texts.Dictionary()
	case c.Type.IsText():
		from := [...]*column.Column{y, x}
		return WriteTexts(c.Arena, out, func(dst []byte, row int) []byte {
			return append(dst, from[simd.Bit(pick.Get(row))].Bytes(row)...)
		})
	default:
		out.Data = blenders[c.Type.Width()](c, pick, x, y)
	}
	return out
}

// fewEntries is the largest dictionary that is cheap to merge with another.
const fewEntries = 1 << 12

func fewTexts(x *column.Column) bool {
	return x.Dict != nil && x.Dict.Values.Len <= fewEntries || x.Missing() == x.Len
}

// codes returns x as codes into the call's own dictionary.
func (c *Call) codes(texts *hashtab.Interner, x *column.Column) column.Column {
	if x.Dict == nil {
		return column.Of(dtype.Uint32, mem.Zeros[uint32](c.Arena, c.Len), x.Valid)
	}
	return texts.Encode(c.Arena, x)
}

func blendBits(c *Call, pick, x, y column.Bitmap) column.Bitmap {
	out := vec.NewBitmap(c.Arena, c.Len)
	for w, mask := range pick {
		out[w] = x[w]&mask | y[w]&^mask
	}
	return out
}

var blenders = [...]func(c *Call, pick column.Bitmap, x, y *column.Column) []byte{
	1: blend[uint8], 2: blend[uint16], 4: blend[uint32], 8: blend[uint64], 16: blend[[2]uint64],
}

func blend[T any](c *Call, pick column.Bitmap, x, y *column.Column) []byte {
	out := mem.Take[T](c.Arena, c.Len)
	simd.Blend(out, column.Values[T](x), column.Values[T](y), pick)
	return mem.Cast[byte](out)
}
