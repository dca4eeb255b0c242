package maths

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	isIn  = Family.Define(&fn.Func{Name: "IsIn", Bind: bindLookup, Run: runIsIn, ReadsText: true, Infallible: true})
	mapTo = Family.Define(&fn.Func{Name: "Map", Bind: bindLookup, Run: runMap, ReadsText: true, Infallible: true})
)

// IsIn returns whether x is among the values of some columns, such as those of literals. It is missing where x is.
// Values that are missing, or that no value of x's type equals, match nothing.
func IsIn(x *fn.Term, values ...*column.Column) (*fn.Term, error) {
	x = fn.AsText(x)
	return fn.Apply(isIn, x, listOf(Fit(x.Type, values...)))
}

// Map returns the value beside the key that equals x, and is missing without one. The keys have the type of fn.AsText(x).
func Map(x *fn.Term, keys, values column.Column) (*fn.Term, error) {
	return fn.Apply(mapTo, fn.AsText(x), listOf(keys), listOf(values))
}

func listOf(values column.Column) *fn.Term {
	return fn.Literal(column.OfLists([]int64{0, int64(values.Len)}, vec.Plain(nil, &values), nil))
}

func elements(list *column.Column) *column.Column { return new(list.Elements()) }

func bindLookup(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	switch {
	case args[0].Type.IsNested():
		return dtype.Null, fn.WrongTypes(f, args[:1])
	case len(args) > 2:
		return args[2].Type.Element(), nil
	}
	return dtype.Bool, nil
}

func runIsIn(c *fn.Call) column.Column {
	x, out := c.Arg(0), vec.NewBitmap(c.Arena, c.Len)
	found := fn.State(c, func() *index { return newIndex(elements(c.Args[1])) }).find(c.Arena, x)
	simd.CompareTo(out, mem.Cast[int32](found), simd.Greater, 0)
	return column.OfBits(c.Len, out, x.Valid)
}

func runMap(c *fn.Call) column.Column {
	type table struct {
		*index
		values column.Column // by position
	}
	t := fn.State(c, func() *table {
		none := vec.Missing(nil, c.Type, 1)
		values := vec.Append(&none, elements(c.Args[2]))
		if c.Type.IsText() {
			values = hashtab.NewInterner(c.Type).Encode(nil, &values)
		}
		return &table{newIndex(elements(c.Args[1])), values}
	})
	return vec.Take(c.Arena, &t.values, t.find(c.Arena, c.Arg(0)))
}

// Fit returns the values of some columns as one column of a type. Those that no value of the type equals are missing.
func Fit(to dtype.Type, values ...*column.Column) column.Column {
	parts := []*column.Column{new(vec.Missing(nil, to, 0))}
	add := func(part column.Column) { parts = append(parts, &part) }
	for _, c := range values {
		switch from := c.Type; {
		case from == to:
			add(*c)
		case from != dtype.Null && to != dtype.Null && isNumber(from) && isNumber(to), from.IsText() && to.IsText():
			add(fitAll(c, to))
		case to.IsTemporal():
			for i := range c.Len {
				add(fitTime(c.Slice(i, i+1), to))
			}
		default:
			add(vec.Missing(nil, to, c.Len))
		}
	}
	return vec.Append(parts...)
}

// fitAll keeps the values that convert back unchanged. As in comparisons, 0.1 beside a float32 is the nearest one.
func fitAll(c *column.Column, to dtype.Type) column.Column {
	out := tryCast(nil, c, to)
	if c.Type.IsFloat() && to.IsFloat() {
		return out
	}
	back, exact := tryCast(nil, &out, c.Type), vec.NoBits(nil, c.Len)
	for i := range vec.Present(nil, &back).Ones() {
		if c.Type.IsText() || back.Value(i) == c.Value(i) {
			exact.Set(i)
		}
	}
	return vec.Masked(nil, &out, exact)
}

func fitTime(value column.Column, to dtype.Type) column.Column {
	literal := fn.Literal(value)
	literal.Weak = true
	if literal = fn.Adapted(literal, to); literal.Type == to && literal.Value != nil {
		return *literal.Value
	}
	return vec.Missing(nil, to, 1)
}
