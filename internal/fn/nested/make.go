package nested

import (
	"errors"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// ListOf is the list of its arguments, in their common type. It is never missing.
var ListOf = Family.Define(&fn.Func{Name: "ListOf", Infallible: true, Bind: bindElements, Run: func(c *fn.Call) column.Column {
	offsets := mem.Take[int64](c.Arena, c.Len+1)
	for row := range offsets {
		offsets[row] = int64(row * len(c.Args))
	}
	return column.Column{Type: c.Type, Len: c.Len, Offsets: offsets, Children: []column.Column{interleave(c, arguments(c))}}
}})

// bindElements lets literals take the type that the other arguments have in common.
func bindElements(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	common := dtype.Null
	for _, weak := range [...]bool{false, true} {
		fixed := common
		for i, arg := range args {
			if arg.Weak != weak {
				continue
			}
			if weak && fixed != dtype.Null {
				args[i] = fn.Adapted(arg, fixed)
			}
			next, ok := fn.Common(common, args[i].Type)
			if !ok {
				return common, fmt.Errorf("%w: %s needs values of one type, but %s is %s among %s", dtype.ErrType, f.Name, arg, arg.Type, common)
			}
			common = next
		}
	}
	fn.ConvertAll(args, common)
	return dtype.List(common), dtype.List(common).Check()
}

func arguments(c *fn.Call) []*column.Column {
	all := make([]*column.Column, len(c.Args))
	for i := range all {
		all[i] = c.Arg(i)
	}
	return all
}

// interleave returns the first row of each column, then the second of each, and so on.
func interleave(c *fn.Call, all []*column.Column) column.Column {
	t, n := c.Type.Element(), c.Len*len(all)
	if n == 0 {
		return vec.Missing(c.Arena, t, 0)
	}
	if t.Width() != 8 {
		whole, rows := vec.Append(all...), mem.Take[uint32](c.Arena, n)
		for i := range all {
			for row := range c.Len {
				rows[row*len(all)+i] = uint32(i*c.Len + row)
			}
		}
		return vec.Take(c.Arena, &whole, rows)
	}
	values := mem.Take[uint64](c.Arena, n)
	out := column.Of(t, values, nil)
	out.Bounds = all[0].Bounds
	for i, x := range all {
		at := i
		for _, v := range column.Values[uint64](x) {
			values[at] = v
			at += len(all)
		}
		for row := range x.Valid.Zeros(c.Len) {
			out.Valid = vec.Present(c.Arena, &out)
			out.Valid.Clear(row*len(all) + i)
		}
		out.Bounds = out.Bounds.Union(x.Bounds)
	}
	return out
}

// structOf takes the names of its fields from the type of its term.
var structOf = Family.Define(&fn.Func{Name: "StructOf", Infallible: true, Run: func(c *fn.Call) column.Column {
	out := column.Column{Type: c.Type, Len: c.Len}
	for _, field := range arguments(c) {
		out.Children = append(out.Children, *field)
	}
	return out
}})

// StructOf returns the struct of named values. It is never missing.
func StructOf(names []string, values []*fn.Term) (*fn.Term, error) {
	if len(values) == 0 {
		return nil, errors.New("a struct needs at least one field")
	}
	fields := make([]dtype.Field, len(values))
	for i, value := range values {
		fields[i], values[i] = dtype.Field{Name: names[i], Type: value.Type}, value.Strong()
	}
	t := dtype.Struct(fields...)
	return &fn.Term{Type: t, Func: structOf, Args: values}, t.Check()
}

// field takes a struct and the position of one of its fields.
var field = Family.Define(&fn.Func{Name: "Field", Infallible: true, Run: func(c *fn.Call) column.Column { return c.Arg(0).Children[integer(c.Args[1])] }})

// Fields returns each field of a struct.
func Fields(x *fn.Term) (all []*fn.Term, _ error) {
	if !x.Type.IsStruct() {
		return nil, fmt.Errorf("%w: %s is %s, not a struct", dtype.ErrType, x, x.Type)
	}
	for at, f := range x.Type.Fields() {
		all = append(all, &fn.Term{Type: f.Type, Func: field, Args: []*fn.Term{x, integerLiteral(at)}})
	}
	return all, nil
}

// Field returns one field of a struct.
func Field(x *fn.Term, name string) (*fn.Term, error) {
	all, err := Fields(x)
	if err != nil {
		return nil, err
	}
	at, err := dtype.NewSchema(x.Type.Fields()...).Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("in struct %s: %w", x, err)
	}
	return all[at], nil
}

func integerLiteral(n int) *fn.Term {
	return fn.Literal(column.Of(dtype.Int64, []int64{int64(n)}, nil))
}

func integer(literal *column.Column) int64 { return column.Values[int64](literal)[0] }
