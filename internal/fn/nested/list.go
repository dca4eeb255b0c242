package nested

import (
	"fmt"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions of a list, which is their first argument. A missing list gives a missing result.
var (
	Len = ofLists("Len", func(*fn.Func, []*fn.Term) (dtype.Type, error) { return dtype.Int64, nil }, lengths)
	// Get takes a position, counted from the end if negative. Beyond either end it is missing.
	Get = ofLists("Get", func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		return args[0].Type.Element(), bindPositions(f, args)
	}, get)
	// Slice takes two literal positions, as Python's slices do.
	Slice = ofLists("Slice", func(f *fn.Func, args []*fn.Term) (dtype.Type, error) { return args[0].Type, bindPositions(f, args) }, slice)
	// Contains takes a value. A missing one finds a missing element.
	Contains = ofLists("Contains", bindContains, contains)
	// Join takes a separator. It is missing if an element is.
	Join = ofLists("Join", bindJoin, join)
	// Sort takes a literal that says whether to descend. Missing elements come last.
	Sort = ofLists("Sort", sameType, sortLists)
	// Unique keeps the first of equal elements.
	Unique = ofLists("Unique", sameType, unique)
)

// ofLists gives run the lists as they are, since repeating a long literal would take much memory.
// Only beside another column can they be one row that stands for all.
func ofLists(name string, bind func(*fn.Func, []*fn.Term) (dtype.Type, error), run func(*fn.Call, *column.Column) column.Column) *fn.Func {
	return Family.Define(&fn.Func{
		Name: "List." + name, Infallible: name != "Sum",
		Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
			if args[0].Type == dtype.Null {
				args[0] = fn.Converted(args[0], dtype.List(dtype.Null))
			}
			if !args[0].Type.IsList() {
				return dtype.Null, fmt.Errorf("%w: %s needs a list, but %s is %s", dtype.ErrType, f.Name, args[0], args[0].Type)
			}
			return bind(f, args)
		},
		Run: func(c *fn.Call) column.Column { return run(c, c.Args[0]) },
	})
}

func sameType(_ *fn.Func, args []*fn.Term) (dtype.Type, error) { return args[0].Type, nil }

func bindPositions(f *fn.Func, args []*fn.Term) error {
	for _, arg := range args[1:] {
		if !arg.Type.IsInteger() && arg.Type != dtype.Null {
			return fn.WrongTypes(f, args)
		}
	}
	fn.ConvertAll(args[1:], dtype.Int64)
	return nil
}

func lengths(c *fn.Call, x *column.Column) column.Column {
	out, starts := mem.Take[int64](c.Arena, c.Len), x.Offsets[:c.Len]
	for row, end := range x.Offsets[1:] {
		out[row] = end - starts[row]
	}
	return column.Of(c.Type, out, x.Valid)
}

func get(c *fn.Call, x *column.Column) column.Column {
	positions, rows := c.Arg(1), mem.Take[uint32](c.Arena, c.Len)
	offsets, own := x.Offsets, -int(simd.Bit(x.Len > 1))
	for row, at := range column.Values[int64](positions) {
		start := offsets[row&own]
		n := offsets[row&own+1] - start
		at += n & (at >> 63)
		rows[row] = uint32(start+at) | -uint32(simd.Bit(uint64(at) >= uint64(n))) // which is NoRow
	}
	for row := range positions.Valid.Zeros(c.Len) {
		rows[row] = vec.NoRow
	}
	return vec.TakeOrMissing(c.Arena, &x.Children[0], rows)
}

func slice(c *fn.Call, x *column.Column) column.Column {
	from, to := integer(c.Args[1]), integer(c.Args[2])
	starts, ends := mem.Take[int64](c.Arena, c.Len), mem.Take[int64](c.Arena, c.Len)
	for row, start := range x.Offsets[:c.Len] {
		n := x.Offsets[row+1] - start
		lo := min(max(from+n&(from>>63), 0), n)
		starts[row], ends[row] = start+lo, start+min(max(to+n&(to>>63), lo), n)
	}
	out := column.Column{Type: c.Type, Len: c.Len, Valid: x.Valid}
	out.Children, out.Offsets = vec.JoinLists(c.Arena, &x.Children[0], starts, ends)
	return out
}

func bindContains(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	if element := args[0].Type.Element(); args[1].Weak {
		args[1] = fn.Adapted(args[1], element)
	}
	common, ok := fn.Common(args[0].Type.Element(), args[1].Type)
	if !ok {
		return dtype.Bool, fn.WrongTypes(f, args)
	}
	if common == dtype.Bool {
		common = dtype.Int8
	}
	args[0], args[1] = fn.Converted(args[0], dtype.List(common)), fn.Ordinal(fn.Converted(args[1], common))
	return dtype.Bool, nil
}

func contains(c *fn.Call, x *column.Column) column.Column {
	elements, wanted, out := x.Elements(), *c.Args[1], vec.NoBits(c.Arena, c.Len)
	switch {
	case x.Len < c.Len && !x.Has(0):
		return vec.Missing(c.Arena, dtype.Bool, c.Len)
	case x.Len < c.Len:
		a := mem.NewArena()
		defer a.Free()
		for row := range c.Len {
			value := c.Args[1].Slice(min(row, wanted.Len-1), min(row+1, wanted.Len))
			found := contains(&fn.Call{Arena: a, Len: 1, Args: []*column.Column{x, &value}}, x)
			out[row>>6] |= found.Bits()[0] << (row & 63)
			a.Reset()
		}
		return column.OfBits(c.Len, out, nil)
	case elements.Len == 0:
		return column.OfBits(c.Len, out, x.Valid)
	}
	if elements = vec.Packed(c.Arena, &elements); wanted.Len > 1 || !wanted.Has(0) {
		wanted = vec.Take(c.Arena, c.Arg(1), owners(c, x))
	}
	equal := fn.Eq.Run(&fn.Call{Arena: c.Arena, Type: dtype.Bool, Len: elements.Len, Args: []*column.Column{&elements, &wanted}})
	hits := equal.Bits()
	if elements.Valid != nil && wanted.Valid != nil && wanted.Len == elements.Len {
		hits = vec.Either(c.Arena, hits, vec.Not(c.Arena, vec.Either(c.Arena, elements.Valid, wanted.Valid), elements.Len))
	}
	before := setBefore(c, x, hits)
	for row, after := range before[1:] {
		out[row>>6] |= simd.Bit(after > before[row]) << (row & 63)
	}
	return column.OfBits(c.Len, out, x.Valid)
}

// owners returns the row of each element.
func owners(c *fn.Call, x *column.Column) []uint32 {
	return vec.Owners(c.Arena, x.Offsets, 0, 0, int(x.Offsets[c.Len]-x.Offsets[0]))
}

// setBefore returns, for each offset, how many of the elements before it have their bit set.
func setBefore(c *fn.Call, x *column.Column, set column.Bitmap) []int64 {
	words, earlier := mem.Zeros[uint64](c.Arena, len(set)+1), mem.Zeros[int64](c.Arena, len(set)+1)
	for w, word := range set {
		words[w], earlier[w+1] = word, earlier[w]+int64(bits.OnesCount64(word))
	}
	out := vec.Rebased(c.Arena, x)
	for row, at := range out {
		out[row] = earlier[at>>6] + int64(bits.OnesCount64(words[at>>6]&(1<<(at&63)-1)))
	}
	return out
}

func bindJoin(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	if t := args[0].Type.Element(); t != dtype.String && t != dtype.Null && !t.IsCategory() {
		return dtype.String, fn.WrongTypes(f, args[:1])
	}
	args[0] = fn.Converted(args[0], dtype.List(dtype.String))
	return dtype.String, nil
}

func join(c *fn.Call, x *column.Column) column.Column {
	elements, separator, out := x.Elements(), c.Args[1].Bytes(0), column.Column{Type: c.Type, Len: c.Len, Valid: x.Valid}
	if elements.Valid != nil {
		out.Valid = mem.Clone(vec.Present(c.Arena, x))
		rows := owners(c, x)
		for at := range elements.Valid.Zeros(elements.Len) {
			out.Valid.Clear(int(rows[at]))
		}
	}
	texts := &x.Children[0]
	return fn.WriteTexts(c.Arena, out, func(dst []byte, row int) []byte {
		for at := x.Offsets[row]; at < x.Offsets[row+1]; at++ {
			if at > x.Offsets[row] {
				dst = append(dst, separator...)
			}
			dst = append(dst, texts.Bytes(int(at))...)
		}
		return dst
	})
}
