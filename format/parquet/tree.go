package parquet

import (
	"cmp"
	"errors"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/arrowschema"
)

// depth is the levels of an entry for which a field is there: how many optional or repeated fields lead to it, and how many repeated ones.
type depth struct{ defined, repeated uint8 }

// tree reads the schema's elements, each of which its children follow.
type tree struct {
	file     *file
	rest     []element
	position int
}

var errCutSchema = damaged("the schema is cut short")

func (f *file) readSchema() (err error) {
	switch {
	case len(f.Elements) == 0:
		return damaged("the schema is empty")
	case len(f.Elements) > arrowschema.MaxFields:
		return arrowschema.ErrTooWide
	}
	t := tree{file: f, rest: f.Elements[1:]}
	if f.leaves, err = t.fields(int(f.Elements[0].Children), depth{}, 0); err != nil {
		return err
	} else if len(t.rest) > 0 {
		return damaged("the schema has more than its %d columns", len(f.leaves))
	}
	if err := restoreArrowTypes(f.leaves, f.note(arrowKey)); err != nil {
		return err
	}
	for i := range f.leaves {
		if l := &f.leaves[i]; l.settle() != nil {
			l.typ, l.parts = dtype.Binary, nil
		}
	}
	return nil
}

func (t *tree) fields(n int, d depth, nesting int) (all []leaf, _ error) {
	if n < 0 || n > len(t.rest) {
		return nil, errCutSchema
	}
	for range n {
		l, err := t.field(d, nesting, false)
		if err != nil {
			return nil, err
		}
		all = append(all, l)
	}
	return all, nil
}

// field reads the next element. A repeated one is a list, unless it has been counted as the element of one.
func (t *tree) field(d depth, nesting int, counted bool) (l leaf, err error) {
	if len(t.rest) == 0 {
		return l, errCutSchema
	} else if nesting > dtype.MaxDepth {
		return l, arrowschema.ErrTooDeep
	}
	e := &t.rest[0]
	if e.Repetition == format.Optional {
		d.defined++
	} else if e.Repetition != format.Required && e.Repetition != format.Repeated {
		return l, damaged("unknown repetition %d", e.Repetition)
	}
	l = leaf{name: e.Name, depth: d, position: t.position}
	if e.Repetition == format.Repeated && !counted {
		return t.list(l, nesting, true)
	}
	switch t.rest = t.rest[1:]; {
	case e.Children == 0 && e.Type.Valid:
		t.position++
		l.unsupported = l.describe(t.file, e)
	case e.Children == 1 && len(t.rest) > 0 && t.rest[0].Repetition == format.Repeated && (e.isList() || e.isMap()):
		wraps := t.wrapsElement(e)
		if wraps {
			t.rest = t.rest[1:]
		}
		return t.list(l, nesting, !wraps)
	case e.Children == 0:
		l.unsupported = errors.New("a struct without fields is not supported")
	default:
		l.typ = dtype.Struct()
		l.parts, err = t.fields(int(e.Children), d, nesting+1)
	}
	return l, err
}

func (t *tree) list(l leaf, nesting int, counted bool) (leaf, error) {
	element, err := t.field(depth{l.defined + 1, l.repeated + 1}, nesting+1, counted)
	l.typ, l.parts = dtype.List(dtype.Null), []leaf{element}
	return l, err
}

// wrapsElement reports whether the repeated field of a list only holds the element. In lists of the older kinds, it is the element.
func (t *tree) wrapsElement(list *element) bool {
	repeated := &t.rest[0]
	if repeated.Children != 1 || len(t.rest) < 2 {
		return false
	}
	return list.isMap() || t.rest[1].Repetition != format.Repeated && repeated.Name != "array" && repeated.Name != list.Name+"_tuple"
}

func (e *element) isList() bool {
	_, logical := e.Logical.V.Value.(*format.ListType)
	return logical || e.Converted.Valid && e.Converted.V == deprecated.List
}

func (e *element) isMap() bool {
	_, logical := e.Logical.V.Value.(*format.MapType)
	return logical || e.Converted.Valid && (e.Converted.V == deprecated.Map || e.Converted.V == deprecated.MapKeyValue)
}

// settle gives a nested column the types of its parts, and the first reason why one cannot be read.
func (l *leaf) settle() error {
	if l.parts != nil {
		for i := range l.parts {
			l.unsupported = cmp.Or(l.unsupported, l.parts[i].settle())
		}
		l.typ = l.typeFrom(func(part *leaf) dtype.Type { return part.typ })
		l.unsupported = cmp.Or(l.unsupported, dtype.NewSchema(l.typ.Fields()...).CheckNames())
	}
	return l.unsupported
}

// typeFrom returns a list or struct with a type for each of its parts.
func (l *leaf) typeFrom(typeOf func(*leaf) dtype.Type) dtype.Type {
	if l.typ.IsList() {
		return dtype.List(typeOf(&l.parts[0]))
	}
	fields := make([]dtype.Field, len(l.parts))
	for i := range fields {
		fields[i] = dtype.Field{Name: l.parts[i].name, Type: typeOf(&l.parts[i])}
	}
	return dtype.Struct(fields...)
}

// flat returns the parts that have chunks, in their order.
func (l *leaf) flat() (all []*leaf) {
	if l.parts == nil {
		return []*leaf{l}
	}
	for i := range l.parts {
		all = append(all, l.parts[i].flat()...)
	}
	return all
}

func (l *leaf) field() []dtype.Field { return []dtype.Field{{Name: l.name, Type: l.typ}} }
