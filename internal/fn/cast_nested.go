package fn

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// pack turns lists and structs into bytes that compare as they do.
var pack = &Func{Name: "Pack", Run: func(c *Call) column.Column { return vec.Packed(c.Arena, c.Arg(0)) }}

// Ordinal returns a term that sorts as t does and that every comparison takes: the codes of a category, the bytes of a list or struct, or else t.
func Ordinal(t *Term) *Term {
	switch {
	case t.Type.IsCategory():
		return Retyped(t, dtype.Int32)
	case t.Type.IsNested():
		return folded(&Term{Type: dtype.Binary, Func: pack, Args: []*Term{t.Strong()}})
	}
	return t
}

// pairFields returns the fields of struct y in the order of those of x, if both have the same names.
func pairFields(x, y dtype.Type) (ours, theirs []dtype.Field, ok bool) {
	ours, other := x.Fields(), dtype.NewSchema(y.Fields()...)
	for _, f := range ours {
		if at := other.Index(f.Name); at >= 0 {
			theirs = append(theirs, other.Fields[at])
		}
	}
	return ours, theirs, x.IsStruct() && y.IsStruct() && len(theirs) == len(ours) && len(ours) == len(other.Fields)
}

func nestedConverts(from, to dtype.Type) bool {
	if from.IsList() && to.IsList() {
		return converts(from.Element(), to.Element())
	}
	ours, theirs, ok := pairFields(from, to)
	return ok && slices.EqualFunc(ours, theirs, func(x, y dtype.Field) bool { return converts(x.Type, y.Type) })
}

func commonNested(x, y dtype.Type) (dtype.Type, bool) {
	if x.IsList() && y.IsList() {
		element, ok := Common(x.Element(), y.Element())
		return dtype.List(element), ok
	}
	ours, theirs, ok := pairFields(x, y)
	for i := 0; ok && i < len(ours); i++ {
		ours[i].Type, ok = Common(ours[i].Type, theirs[i].Type)
	}
	return dtype.Struct(ours...), ok
}

// convertNested converts a list's elements, or a struct's fields by name. A row fails with any of its parts.
func convertNested(c *Call, x *column.Column) column.Column {
	type part struct {
		Call
		source int
	}
	parts := State(c, func() (parts []*part) {
		if c.Type.IsList() {
			return []*part{{Call: Call{Type: c.Type.Element()}}}
		}
		from := dtype.NewSchema(x.Type.Fields()...)
		for _, f := range c.Type.Fields() {
			parts = append(parts, &part{Call{Type: f.Type}, from.Index(f.Name)})
		}
		return parts
	})
	out := column.Column{Type: c.Type, Len: c.Len, Valid: x.Valid}
	for _, p := range parts {
		values := x.Children[p.source]
		if c.Type.IsList() {
			values, out.Offsets = x.Elements(), vec.Rebased(c.Arena, x)
		}
		p.Arena, p.Len, p.Args, p.Failed = c.Arena, values.Len, []*column.Column{&values}, nil
		if values.Len == 0 {
			values = vec.Missing(c.Arena, p.Type, 0)
		} else if values.Type != p.Type {
			values = convert(&p.Call)
		}
		out.Children = append(out.Children, values)
		for row := range p.Failed.Ones() {
			if c.Type.IsList() {
				row, _ = slices.BinarySearch(out.Offsets[1:], int64(row+1))
			}
			c.Fail(row, "has a value that does not convert for")
		}
	}
	return out
}

func chooseNested(c *Call, pick column.Bitmap, x, y *column.Column) column.Column {
	both, rows := vec.Append(y, x), mem.Iota(mem.Take[uint32](c.Arena, c.Len), 0)
	for row := range pick.Ones() {
		rows[row] += uint32(c.Len)
	}
	return vec.Take(c.Arena, &both, rows)
}
